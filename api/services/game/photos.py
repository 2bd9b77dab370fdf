"""Photos sent to a game, from a phone, the laptop's camera or the webcam's frozen picture."""

from dataclasses import dataclass, replace
from typing import Literal

from api.services.cards.decks import Decks
from api.services.common.errors import Conflict
from api.services.common.pictures import KEPT_SIDE, NewPicture, box_of
from api.services.game import arriving, unassigned
from api.services.game.cards import read_card
from api.services.game.live_game import LiveGame, UnassignedObject, own_id
from api.services.game.moves import Seats, play_for, require_allowed, require_seat
from engine.cards.deck import Card, Tier
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction
from engine.game.state import State
from engine.problem import Problem
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import fit_within

_SMALLEST_SIDE = 8  # pixels

TRUSTED_FOR = 10.0
"""Seconds. If a phone's photo is older than this, the table is asked wherever its timestamp would matter."""

Purpose = Literal["card", "card_anyway", "green", "yellow", "red"]
"""What a photo is for: the player's card, that card even just after a challenge, or that line's challenge."""


@dataclass(frozen=True)
class Timing:
    """Times in seconds on the app's clock. None means now."""

    taken: float | None = None
    asked_for: float | None = None
    """When a phone's camera was opened."""


class Photo:
    def __init__(
        self,
        game: LiveGame,
        decks: Decks,
        rgb: Rgb,
        action_id: str | None,
        seats: Seats,
        occasion: actions.Occasion | None = None,
        crop: NewPicture | None = None,
    ) -> None:
        """A `crop`, if given, is stored instead of the whole photo."""
        self._game, self._decks, self._rgb, self._id, self._seats = game, decks, rgb, action_id, seats
        self._occasion, self._crop = occasion, crop

    def of_new_object(
        self, player: str, card: Card | None, tier: Tier | None, name: str | None, meant_for: Purpose | None
    ) -> None:
        """Adds an object that was missed. `meant_for` keeps it off the wrong card if a challenge began or ended."""
        picture = self._picture()
        with self._game.lock:
            if not self._was_played():
                action = _meant(self._game.state, player, card, tier, meant_for)
                self._play(replace(action, picture=picture.id, claimed_name=name), picture)

    def of_find(
        self,
        player: str,
        card: Card | None,
        tier: Tier | None,
        name: str | None,
        meant_for: Purpose | None,
        when: Timing,
    ) -> None:
        """A player's own photo or shot, which is judged by the game as it was when it was taken."""
        game, picture = self._game, self._picture()
        with game.lock:
            if self._was_played():
                return
            taken = arriving.moment_of(game, when.taken)
            asked_for = min(taken, arriving.moment_of(game, when.asked_for))
            then = game.game.as_of(taken)
            action = _meant(then.state, player, card, tier, meant_for)
            if meant_for == "card" and arrivals.may_be_a_straggler(game.game, player, asked_for):
                raise Conflict("challenge_just_over")
            if self._seats is not None and isinstance(action, actions.AddObject):
                # Refused with its rule: only the table may add objects afterwards.
                action = actions.Place(player, card, tier)
            action = replace(action, claimed_name=name, occasion=self._occasion)
            require_allowed(game, action, self._seats)
            then.play(action, id=own_id(), at=taken)  # a dry run, which raises if the action was illegal at that time
            self._record(action, taken, picture)

    def _record(self, action: arrivals.Arrival, taken: float, picture: NewPicture) -> None:
        game, meant = self._game, arrivals.dated(self._game.game, action, taken)
        if self._seats is None:
            arriving.reopen(game)
        elif game.state.result:
            raise IllegalAction("R16", "game_closed")
        elif meant.action and game.clock() - taken > TRUSTED_FOR:
            meant = arrivals.with_untrusted_time(game.state, meant.action)
        if meant.action:
            game.play(replace(meant.action, picture=picture.id), self._id, picture=picture)
        elif meant.question:
            game.stage.asked_about.add(self._id or own_id())
            unassigned.ask(game, UnassignedObject(picture, meant.question))

    def of_placement(self, placement_id: str, name: str | None, meant_for: Purpose | None) -> None:
        """Treats the photo as a plea, or as the card if that is unknown. A photo `meant_for` the card is no plea."""
        placement = self._game.state.placement(placement_id)
        require_seat(self._seats, placement.player)
        if self._was_played():
            return
        if placement.card is None:
            self._play(actions.NameCard(placement.id, self._card(placement.tier)))
        elif meant_for == "card":
            raise Conflict("card_known", card=placement.card.text)
        else:
            picture = self._picture()
            self._play(actions.Plead(placement.id, name, picture.id), picture)

    def of_challenge_card(self) -> None:
        if self._was_played():
            return
        if (challenge := self._game.state.challenge) is None:
            raise IllegalAction("R11", "challenge_none")
        self._play(actions.NameChallengeCard(self._card(challenge.tier)))

    def _play(self, action: actions.Action, picture: NewPicture | None = None) -> None:
        with self._game.lock:
            if not self._was_played():
                play_for(self._game, replace(action, occasion=self._occasion), self._id, self._seats, picture)

    def _was_played(self) -> bool:
        """Whether this photo was already handled. A phone that got no response sends it again."""
        return self._id is not None and (
            self._id in self._game.stage.asked_about or bool(self._game.game.entry(self._id))
        )

    def _picture(self) -> NewPicture:
        return self._crop or NewPicture.of(fit_within(self._rgb, KEPT_SIDE), "photo")

    def _card(self, known_tier: Tier | None) -> Card:
        cards = self._decks.detect(self._rgb, self._game.deck, self._game.state.setup.language).cards
        legible = [card for card in cards if card.text]
        largest = max(legible, key=lambda card: card.box.area, default=None)
        if (card := read_card(self._game, largest, known_tier)) is None:
            raise Problem("card_not_in_photo")
        return card


def _meant(
    state: State, player: str, card: Card | None, tier: Tier | None, purpose: Purpose | None
) -> arrivals.Arrival:
    action = arrivals.arrival(state, player, card, tier)
    if purpose in (None, "card", "card_anyway"):
        return actions.AddObject(player, card, tier) if purpose and isinstance(action, actions.Bring) else action
    if not (state.challenge and state.challenge.line == purpose):
        raise Conflict("challenge_over")
    return action


def cut_out(rgb: Rgb, area: str) -> Rgb:
    """`area` is "x,y,width,height" in fractions of the picture. People draw boxes tight, so it gets a margin."""
    try:
        x, y, width, height = map(float, area.split(","))
    except ValueError:
        raise Problem("area_invalid") from None
    size = rgb.shape[1], rgb.shape[0]
    if not all(0 <= share <= 1 for share in (x, y, width, height)):
        raise Problem("area_invalid")
    box = box_of((x, y, width, height), size)
    if min(box.width, box.height) < _SMALLEST_SIDE:
        raise Problem("area_invalid")
    return rgb[box.grown(max(box.width, box.height) // 8).clipped(*size).slices].copy()
