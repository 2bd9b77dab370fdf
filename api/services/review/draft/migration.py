"""Bringing drafts of versions 1 and 2 up to date. Both kept a copy of what they had counted, and counted it again.

The draft and the games share no transaction, so this may run twice: it only ever makes a count agree with the draft.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from api.services.common.errors import NotFound
from api.services.game.games import Games
from api.services.game.live_game import LiveGame
from api.services.review.draft.counting import Mend
from api.services.review.draft.spots import SAME_PLACE_FROM, taken_back
from api.storage.review_draft import Draft, DraftPhoto, Fix, Rectangle
from engine.cards.deck import Card, Tier
from engine.game import actions
from engine.game.errors import IllegalAction, InvalidRecord
from engine.game.records import from_record
from verifier.imaging.geometry import Box


@dataclass(frozen=True)
class _CountedSpot:
    """An object as the review last gave it to a final count."""

    placement: str
    photo: str
    place: Rectangle | None
    area: Rectangle | None
    player: str | None
    card: Card | None
    tier: Tier | None
    name: str | None
    lesson: str = ""


@dataclass(frozen=True)
class _Count:
    game: str
    photos: tuple[str, ...]
    seats: tuple[tuple[str, str | None], ...]
    """Each player's name in the count, and in the draft. None for one who has left."""
    spots: tuple[_CountedSpot, ...]
    revision: int = 0


def migrated(games: Games, draft: Draft, former: dict[str, Any]) -> Draft:
    """Applies pending fixes to their counts. A finished game keeps its score: its fixed photos await a new count."""
    counts = [from_record(_Count, record) for record in former["counts"]]
    for count in (*counts, *_counts_of_version_1(games, former["counted"])):
        photos = [it for it in draft.photos if it.id in count.photos and not it.counted_in]
        with suppress(NotFound, InvalidRecord):  # the game was deleted, or is damaged
            live = games.get(count.game)
            with suppress(IllegalAction), live.lock:  # a game that already has a winner refuses changes
                linked = {it.id: it for it in _linked(games, live, draft, count, photos)} if photos else {}
                draft = replace(draft, photos=tuple(linked.get(it.id, it) for it in draft.photos))
    return draft


def _linked(
    games: Games, live: LiveGame, draft: Draft, count: _Count, photos: Sequence[DraftPhoto]
) -> list[DraftPhoto]:
    mend, linked = Mend(live.game, games.clock()), []
    if not mend.game.state.ending:  # version 1 let such a count be resumed
        mend.arrange(actions.EndGame())
    for old, new in count.seats:
        if new and new != old and any(seat.player == old for seat in mend.game.state.seats):
            mend.arrange(actions.RenamePlayer(old, new))
    for spot in count.spots:
        if all(photo.id != spot.photo for photo in draft.photos) and mend.game.state.find(spot.placement):
            mend.arrange(actions.RemoveObject(spot.placement))
    for photo in photos:
        spots = [it for it in count.spots if it.photo == photo.id]
        linked.append(_photo_linked(mend, replace(photo, counted_in=live.id), spots))
    for old, new in count.seats:
        if new is None and any(seat.player == old for seat in mend.game.state.seats):
            mend.arrange(actions.RemovePlayer(old))
    cards = None
    if draft.language and (draft.language, draft.deck) != (live.state.setup.language, live.options.deck):
        cards = draft.deck, games.decks.load(draft.deck, draft.language)
        mend.set_cards(draft.language, cards[1])
    if mend.game is not live.game:
        live.advance(mend.game, cards=cards)
    return linked


def _photo_linked(mend: Mend, photo: DraftPhoto, spots: Sequence[_CountedSpot]) -> DraftPhoto:
    """Links a photo to its count, or withdraws it for recounting if an object is missing there, moved or unowned."""
    unused, fixes, is_whole = list(photo.fixes), [], True
    for spot in spots:
        fix = next((it for it in unused if _is_of(it, spot)), None) or Fix(
            spot.place, card=None if spot.place else spot.card
        )
        unused = [it for it in unused if it is not fix]
        said = {"counts": fix.counts, "card": fix.card, "player": fix.player or photo.player, "name": fix.name}
        before = {"counts": True, "card": spot.card, "player": spot.player, "name": spot.name}
        if placement := mend.game.state.find(spot.placement):
            mend.apply(placement, {key: value for key, value in said.items() if value != before[key]})
        is_whole &= bool(said["player"]) and (spot.place is None or fix.area == spot.area)
        fixes.append(replace(fix, placement=spot.placement, lesson=spot.lesson))
    photo = replace(photo, fixes=(*fixes, *unused))
    if is_whole and not any(fix.counts or (fix.area and fix.counts is None) for fix in unused):
        return photo
    photo = taken_back(photo, mend.game.state)
    for placement in filter(None, (mend.game.state.find(spot.placement) for spot in spots)):
        mend.arrange(actions.RemoveObject(placement.id))
    return photo


def _is_of(fix: Fix, spot: _CountedSpot) -> bool:
    place = fix.anchor or fix.area
    if place and spot.place:
        return Box(*place).iou(Box(*spot.place)) >= SAME_PLACE_FROM
    return fix.card is not None and fix.card == spot.card


def _counts_of_version_1(games: Games, counted: Sequence[Sequence[str]]) -> Iterator[_Count]:
    """Version 1 stored only game ids, so the photos are found from the games' pictures. The last count comes first."""
    for _, game_id in reversed(counted):
        with suppress(NotFound, InvalidRecord):
            live = games.get(game_id)
            spots = tuple(_spots_of_version_1(live))
            yield _Count(game_id, tuple(spot.photo for spot in spots), (), spots)


def _spots_of_version_1(live: LiveGame) -> Iterator[_CountedSpot]:
    photo = ""
    for entry in live.game.entries:
        if isinstance(it := entry.action, actions.AddObject) and entry.at == live.game.entries[0].at:
            photo = (it.picture and live.pictures[it.picture].scene) or photo
            yield _CountedSpot(entry.id, photo, None, None, it.player, it.card, it.tier, it.claimed_name)
