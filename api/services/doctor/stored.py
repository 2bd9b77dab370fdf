"""Checks of what the user has stored. Each opens it as the app would, and changes nothing."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress

from api.services.doctor.findings import Diagnosis
from api.settings import Settings
from engine.problem import Problem


def games(settings: Settings) -> Iterator[Diagnosis]:
    from api.services.cards.box import MyBox
    from api.services.cards.decks import Decks
    from api.services.common.detecting import detector_on_demand
    from api.services.game.games import Games
    from api.storage.database import FILE_NAME, Database
    from api.storage.games import GameStore
    from api.storage.preferences import DeckStore, Preferences
    from verifier.knowledge.knowledge import Knowledge

    if not (settings.home / FILE_NAME).exists():
        yield Diagnosis("ok", "games", {"games": 0, "decks": 0})
        return
    with closing(Database(settings.home, on_copy=True)) as database:
        store, preferences = GameStore(database), Preferences(database)
        decks = Decks(DeckStore(database), MyBox(preferences), Knowledge(), settings, detector_on_demand(settings))
        stored, found = Games(store, preferences, decks, time.time, lambda game: None), {}
        try:
            found["decks"], found["games"] = len(decks.listed()), len(listed := store.summaries())
            for summary in listed:
                with suppress(Problem):  # the damage is recorded in `database.set_aside`
                    stored.read(summary["id"])
                    if summary.get("damaged"):
                        yield Diagnosis("problem", "summary_damaged")
        except Problem:
            if not database.set_aside:
                raise
        yield from (Diagnosis("problem", "damaged", error=problem) for problem in database.set_aside.values())
        if not (database.set_aside or any(summary.get("damaged") for summary in listed)):
            yield Diagnosis("ok", "games", dict(found))


def learned(settings: Settings) -> Iterator[Diagnosis]:
    from api.storage.learned import LearnedStore

    store, objects = LearnedStore(settings.home), []
    if store.exists():
        with store.transaction() as records:
            records.check()
            objects = records.objects()
    damage = [Diagnosis("problem", "damaged", error=Problem("aside_lesson", id=it.id)) for it in objects if it.damaged]
    yield from damage or [Diagnosis("ok", "learned", {"count": len(objects)})]


def review(settings: Settings) -> Iterator[Diagnosis]:
    from api.storage.review_draft import DraftStore

    yield Diagnosis("ok", "review", {"count": len(DraftStore(settings.home).read().photos)})
