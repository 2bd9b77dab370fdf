"""Show and count: a card and its object, shown together or one after the other, join the count as one pair."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from api.services.cards.box import words
from api.services.cards.decks import Decks
from api.services.common.errors import Conflict, NotReady
from api.services.common.pictures import NewPicture, in_crop
from api.services.game.cards import read_card
from api.services.game.live_game import LiveGame, PartialPair, Remark
from api.services.game.running_order import Stage, examined
from api.services.game.shots import MISSES, object_alone
from api.services.worker import Tools
from engine.cards.deck import Card
from engine.game import actions
from engine.game.pieces import Placement
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.learned import same_object
from verifier.observe.observation import PictureFault
from verifier.observe.pair import chief_cards, with_shown_cards
from verifier.observe.room import Room
from verifier.observe.subject import ALIKE_FROM

PAIR_SIDE = 1280
"""The longest side in pixels: a card at arm's length needs a laptop camera's full resolution."""
HELD_FOR, KEPT_FOR = 20.0, 120.0
"""Seconds that half a pair is kept: `HELD_FOR` at the laptop, `KEPT_FOR` if someone must type or take a photo."""

_REMARKS: dict[PictureFault | None, Remark] = {
    PictureFault.DARK: "dark",
    PictureFault.BLURRED: "blurred",
    PictureFault.SEVERAL: "several",
}
_numbers = itertools.count(1)


@dataclass(frozen=True)
class Shown:
    """What one picture shows of a pair."""

    card: Card | None = None
    picture: NewPicture | None = None
    """A picture of the object alone."""
    has_unread_card: bool = False
    miss: PictureFault | None = None
    is_photo: bool = False
    """True for a photo taken on purpose, False for a frame from the laptop's camera."""


def look_at_pair(decks: Decks, game: LiveGame, rgb: Rgb, earlier: Sequence[Rgb] | None, tools: Tools) -> Shown:
    """Must run on the model's thread. `earlier` frames show the laptop's room; it is None for a phone's photo."""
    whole, room = Box(0, 0, *rgb.shape[1::-1]), None if earlier is None else Room(rgb, earlier)
    found = with_shown_cards(decks.detect(rgb, game.deck, game.state.setup.language), whole, room)
    if found.lacks_finder:
        raise NotReady("model_preparing")
    shown, cards = Shown(is_photo=room is None), chief_cards(found, whole)
    if found.objects or not found.cards:
        subject = tools.referee.subject_in(rgb, lambda: found, may_glance=False, room=room)
        cards = [subject.card] if subject.card and (room is None or subject.card in cards) else cards
        if subject.seen.fault in (*MISSES, PictureFault.CARD):
            shown = replace(shown, miss=subject.seen.fault)
        else:
            crop, frame = object_alone(rgb, subject.seen)
            shown = replace(shown, picture=NewPicture.of(crop, "photo", observation=in_crop(subject.seen, frame[:2])))
    if len(cards) > 1:
        return replace(shown, picture=None, miss=PictureFault.SEVERAL)
    return replace(
        shown, card=read_card(game, cards[0]) if cards else None, has_unread_card=bool(found.cards and not cards)
    )


def require_showing(game: LiveGame, player: str) -> None:
    game.state.seat(player)
    if not (game.cursor and game.cursor.stage is Stage.PAIRS):
        raise Conflict("pairs_over")


def show(game: LiveGame, player: str, shown: Shown, action_id: str | None) -> Remark | None:
    """Counts the pair if it is whole and new. Otherwise its player is told what is missing."""
    with game.lock:
        if action_id and game.game.entry(action_id):
            return None
        require_showing(game, player)
        former = game.stage.halves.get(player)
        waiting = former if former and former.remark != "counted" else None
        card = shown.card or (waiting.card if waiting else None)
        picture = shown.picture or (waiting.picture if waiting else None)
        if not (shown.card or shown.picture or shown.has_unread_card):
            remark = _REMARKS.get(shown.miss, "nothing")
            return remark if waiting and not shown.is_photo else _hold(game, player, shown, remark, card, picture)
        if shown.card and _has_counted(game, player, shown.card, picture):
            return _hold(game, player, shown, "counted", shown.card, picture)
        if shown.picture and _is_still_up(game, player, shown.picture, has_card=bool(card)):
            return _hold(game, player, shown, "object_counted" if card else "counted", card, shown.picture)
        if card and picture:
            _count(game, player, card, picture, action_id)
            return None
        is_unread = shown.has_unread_card or bool(waiting and waiting.remark == "unread")
        return _hold(game, player, shown, "no_object" if card else "unread" if is_unread else "no_card", card, picture)


def give_card(game: LiveGame, player: str, card: Card, action_id: str | None) -> None:
    """Supplies by hand a card that could not be read."""
    show(game, player, Shown(card, is_photo=True), action_id)


def insist(game: LiveGame, player: str, action_id: str | None) -> None:
    """Counts a pair that was refused as a repeat: the box may hold a card twice, and the house two spoons."""
    with game.lock:
        require_showing(game, player)
        if (half := game.stage.halves.get(player)) and half.card and half.refused:
            _count(game, player, half.card, half.refused, action_id)


def forget(game: LiveGame, player: str) -> None:
    with game.lock:
        game.stage.halves = {name: half for name, half in game.stage.halves.items() if name != player}
        game.changed()


def _count(game: LiveGame, player: str, card: Card, picture: NewPicture, action_id: str | None) -> None:
    action_id = game.play(actions.AddObject(player, card, picture=picture.id), action_id, picture=picture)
    assert game.cursor
    game.move_cursor(examined(game.state, game.cursor, action_id))
    forget(game, player)


def _hold(
    game: LiveGame, player: str, shown: Shown, remark: Remark, card: Card | None, picture: NewPicture | None
) -> Remark:
    """Keeps half a pair until the rest is shown. A card or object already counted is kept only for `insist`."""
    is_refused, former = remark in ("counted", "object_counted"), game.stage.halves.get(player)
    is_old = not shown.is_photo and former and (former.remark, former.card) == (remark, card)
    half = PartialPair(
        remark,
        former.number if former and is_old else next(_numbers),
        game.clock() + (KEPT_FOR if shown.is_photo or remark == "unread" else HELD_FOR),
        card,
        None if is_refused else picture,
        picture if is_refused else None,
    )
    game.stage.halves = game.stage.halves | {player: half}
    game.changed()
    return remark


def _has_counted(game: LiveGame, player: str, card: Card, picture: NewPicture | None) -> bool:
    """Whether the card is already counted for this player, or was just counted for the previous player."""
    same = [it for it in game.state.placements if it.card and words(it.card.text) == words(card.text)]
    return any(it.player == player or _is_fresh(game, it, picture, ALIKE_FROM) for it in same)


def _is_still_up(game: LiveGame, player: str, picture: NewPicture, has_card: bool) -> bool:
    """Whether this is the object counted last. Beside a new card, a mere look-alike is a new object."""
    last = next((it for it in reversed(game.state.placements) if it.player == player), None)
    lasts = filter(None, (last, *game.state.placements[-1:]))
    return any(_is_fresh(game, it, picture, None if has_card else ALIKE_FROM) for it in lasts)


def _is_fresh(game: LiveGame, placement: Placement, picture: NewPicture | None, alike_from: float | None) -> bool:
    """Whether the placement is recent and shows this object. With `alike_from`, a similar object matches too."""
    counted = game.observations.get(placement.picture or "")
    if game.clock() - placement.at > KEPT_FOR or counted is None:
        return False
    if picture is None or (seen := picture.observation) is None:
        return game.clock() - placement.at < HELD_FOR and placement is game.state.placements[-1]
    return same_object(counted, seen) or (alike_from is not None and float(counted.vector @ seen.vector) > alike_from)
