"""A game's objects as the screens show them. They are most of a view, so each is rebuilt only when it changes."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from api.services.cards.view import CardViews, Json
from api.services.check.wording import verdict_json
from api.services.common.pictures import Area
from api.services.game.dangers import warning
from api.services.game.live_game import LiveGame
from api.translations import say
from engine.cards.words import Language
from engine.game.pieces import Placement
from engine.game.records import to_record
from engine.game.state import State
from verifier.knowledge.knowledge import Knowledge


class PlacementView(NamedTuple):
    made_from: object
    version: int
    """The game version at which this view last changed."""
    json: Json
    text: str
    id_text: str


class PlacementViews:
    def __init__(self, cards: CardViews, knowledge: Knowledge) -> None:
        self._cards, self._knowledge = cards, knowledge

    def of(
        self, live: LiveGame, state: State, version: int, before: Mapping[str, PlacementView]
    ) -> dict[str, PlacementView]:
        views, language, lying = {}, state.setup.language, live.stage.lying
        awaiting = {placement.id for placement in state.awaiting_verdict if placement.picture}
        for it in state.placements:
            made_from = it, language, state.shows_verdict(it), it.id in awaiting, lying.get(it.id)
            if (view := before.get(it.id)) is None or view.made_from != made_from:
                built = self._build(live, *made_from)
                view = PlacementView(made_from, version, built, compact(built), compact(it.id))
            views[it.id] = view
        return views

    def _build(
        self, live: LiveGame, placement: Placement, language: Language, shown: bool, awaiting: bool, area: Area | None
    ) -> Json:
        facts = live.pictures.get(placement.picture or "")
        return {
            "id": placement.id,
            "player": placement.player,
            "card": self._cards.of(placement.card),
            "tier": to_record(placement.tier),
            "points": placement.points,
            "at": placement.at,
            "picture": picture_url(live.id, placement.picture),
            "thumbnail": picture_url(live.id, placement.picture, thumbnail=True),
            "former_picture": picture_url(live.id, placement.former_picture),
            "picture_size": facts and facts.size,
            "source": facts and facts.source,
            "area": area,
            "claimed_name": placement.claimed_name,
            "spot": placement.spot,
            "challenge": to_record(placement.challenge),
            "won": placement.won,
            "counts": placement.counts,
            "held_back": placement.held_back,
            "awaiting": awaiting,
            "danger": placement.danger and warning(placement.danger, self._knowledge.lexicon, language),
            "secret": not shown,
            **(self._outcome(live, placement, language) if shown else _SECRET),
        }

    def _outcome(self, live: LiveGame, placement: Placement, language: Language) -> Json:
        unexplained = placement.verdict is not None and placement.evidence is None
        verdict = live.verdicts[placement.evidence] if placement.evidence else None
        note = "app.not_judged" if placement.picture else "app.no_picture"
        return {
            "revision": placement.revision,
            "verdict": to_record(placement.verdict),
            "stands": placement.stands,
            "ruling": placement.ruling,
            "left_to_camera": placement.left_to_camera,
            "disputed": placement.is_disputed,
            "contested": placement.contested,
            "settled": placement.is_settled,
            "votes": dict(placement.votes),
            "same_object_as": placement.same_object_as,
            "same_card_as": placement.same_card_as,
            "after_the_finish": placement.after_the_finish,
            "needs_consent": placement.needs_consent,
            "doubt_forfeited": placement.doubt_forfeited,
            "judgement": verdict and verdict_json(verdict, self._knowledge, language, details=True),
            "note": say(note, language) if unexplained else None,
        }


_SECRET: Json = {
    **dict.fromkeys(("revision", "verdict", "stands", "ruling", "same_object_as", "same_card_as", "judgement", "note")),
    **dict.fromkeys(("left_to_camera", "disputed", "contested", "settled", "needs_consent", "doubt_forfeited"), False),
    "after_the_finish": False,
    "votes": {},
}


def picture_url(game_id: str, picture_id: str | None, thumbnail: bool = False) -> str | None:
    return picture_id and f"/api/games/{game_id}/{'thumbnails' if thumbnail else 'pictures'}/{picture_id}.jpg"


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
