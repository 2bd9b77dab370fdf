"""From what the watcher saw on the table to a game's actions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from api.services.live import strays
from api.services.live.cards import read_card
from api.services.live.game import OWN_ID, LiveGame, Spotlight, Stray
from api.services.live.moves import arrival
from api.services.live.pictures import Area, NewPicture, area_of, box_of, in_crop
from api.services.live.shown_cards import card_shown, name_card
from api.storage.database import StorageError
from engine.cards.deck import Card
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Challenge, Stage
from engine.game.setup import Cards
from engine.game.state import Phase
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.learned import same_object
from verifier.track import events as seen

GRACE = 3.0
"""Seconds after play stops in which an object still counts: it was laid in time, and the hand had yet to leave."""
STRAGGLERS = 5.0
"""Seconds after a challenge in which an object on no paper card was likely meant for it, not for the card in hand."""
PUT_BACK_WITHIN = 15.0
"""Seconds in which an object that was lifted and is put down again is no new find."""


class Sightings:
    """For one game and one watcher, whose numbers for objects it matches with placements."""

    def __init__(self, game: LiveGame) -> None:
        self.game = game
        self._placements: dict[int, str] = {}
        self._areas: dict[int, Area] = {}
        self._last_areas: dict[str, Area] = {}
        self._lifted: dict[str, float] = {}
        self._strays: dict[str, int] = {}
        self._size = (1, 1)

    def take(self, event: seen.Event, size: tuple[int, int]) -> None:
        self._size = size
        picture = picture_of(event.placement, size) if isinstance(event, seen.Placed) else None
        with self.game.lock, suppress(IllegalAction):
            match event:
                case seen.Placed() if picture:
                    self._placed(event.placement, picture)
                case seen.CardRead():
                    name_card(self.game, self._placements.get(event.placement.id), event.placement.card)
                case seen.CardSeen():
                    card_shown(self.game, event.card, size)
                case seen.Moved() if event.id in self._areas or event.id in self._placements:
                    self._areas[event.id] = area_of(event.box, size)
                case seen.Removed() if event.id is not None:
                    self._areas.pop(event.id, None)
                    if placement := self._placements.get(event.id):
                        self._lifted[placement] = self.game.clock()
        self._show_areas()

    def adopt(self, stray_id: str, placement: str) -> None:
        with self.game.lock:
            if stray_id in self._strays:  # or an earlier watcher saw it, whose numbers mean nothing here
                self._placements[self._strays.pop(stray_id)] = placement
                self._show_areas()

    def look_for_objects(self, expect: Callable[[list[Box]], list[int]], size: tuple[int, int]) -> None:
        """After a restart or a pause, tells the watcher where the game's objects were last seen, the latest first."""
        with self.game.lock:
            filmed = {it.id: self.game.pictures[it.picture].area for it in self.game.state.placements if it.picture}
            areas = {key: area for key, area in reversed((filmed | self._last_areas).items()) if area}
            lying = {key: area for key, area in areas.items() if key in self._last_areas or key not in self._lifted}
            self._placements = dict(zip(expect([box_of(area, size) for area in lying.values()]), lying, strict=True))

    def forget_table(self) -> None:
        with self.game.lock:
            self._last_areas = self.game.stage.lying or self._last_areas
            self._areas.clear()
            self._show_areas()

    def _show_areas(self) -> None:
        with self.game.lock:
            lying = {self._placements[key]: area for key, area in self._areas.items() if key in self._placements}
            if lying != self.game.stage.lying:
                self.game.stage.lying = lying
                self.game.changed()

    def _placed(self, placed: seen.Placement, picture: NewPicture) -> None:
        game, state = self.game, self.game.state
        self._areas[placed.id] = area_of(placed.box, self._size)
        if (spotlight := game.stage.spotlight) and spotlight.awaits == "object":
            self._placements[placed.id], game.stage.spotlight = spotlight.placement, Spotlight(spotlight.placement)
            game.play(actions.Plead(spotlight.placement, picture=picture.id), picture=picture)
            return
        if state.phase is Phase.CLOSED or (state.ending and not self._just_stopped()):
            return  # objects are being slid off their cards
        players = state.setup.players
        player = players[placed.seat].name if placed.seat is not None and placed.seat < len(players) else None
        running = state.challenge if state.challenge and state.challenge.stage is Stage.RUNNING else None
        card = None if running else self._card_under(placed.card, player)
        challenge = state.challenge or self._challenge_just_over()
        if not running and (former := self._put_back(placed, card)):
            self._placements[placed.id] = former
            # With a new card in hand, it may yet be meant for that one.
            reason = "put_back" if player and state.seat(player).hand else None
        elif state.phase is Phase.PLAYING and challenge and strays.may_be_for(challenge, card):
            reason = "challenge_over"
        elif card and self._is_played(card):
            reason = "card_on_table"
        else:
            reason = self._record(placed, picture, player, card)
        if reason:
            # Before the sand runs, only an object that came too late to be a find may be an attempt.
            line = challenge.line if challenge and (running or reason.startswith("challenge_")) else None
            self._strays[picture.id] = placed.id
            strays.ask(game, Stray(picture, player, card, reason, line))

    def _put_back(self, placed: seen.Placement, card: Card | None) -> str | None:
        """The placement whose object this is, lifted to make room or to show it, and put down again."""
        for placement_id, lifted_at in reversed(self._lifted.items()):
            former = self.game.state.find(placement_id)
            if former is None or not former.counts or placement_id in self.game.stage.lying:
                continue
            if card and card == former.card:
                return placement_id
            looked = self.game.observations.get(former.picture or "")
            is_soon = self.game.clock() - lifted_at < PUT_BACK_WITHIN
            if is_soon and not card and looked and placed.observation and same_object(looked, placed.observation):
                return placement_id
        return None

    def _is_played(self, card: Card) -> bool:
        """A deck may hold the same words twice, but never the same number. A challenge's card stays on the table."""
        played = (it for it in self.game.state.placements if it.counts and it.card)
        return any(it.card == card and (card.id is not None or it.challenge) for it in played)

    def _record(self, placed: seen.Placement, picture: NewPicture, player: str | None, card: Card | None) -> str | None:
        """Why it could not be recorded, if so."""
        game, state = self.game, self.game.state
        if state.challenge and state.challenge.stage is Stage.CALLED and not self._just_stopped():
            return "challenge_on"
        if player is None:
            return "no_seat"
        action = arrival(state, player, card)
        if isinstance(action, actions.AddObject):
            if state.ending:
                return "game_stopped"
            if state.setup.cards is Cards.DEALT and not (card or state.seat(player).hand):
                return "hand_empty"
        action_id = f"{OWN_ID}{picture.id}"
        lying, game.stage.lying = game.stage.lying, {**game.stage.lying, action_id: self._areas[placed.id]}
        try:
            self._placements[placed.id] = game.play(replace(action, picture=picture.id), action_id, picture=picture)
        except (IllegalAction, StorageError) as error:
            game.stage.lying = lying
            known = error.code in ("hand_empty", "sand_ran_out", "card_on_table")
            return error.code if known else "not_saved" if isinstance(error, StorageError) else "refused"
        return None

    def _card_under(self, card: SeenCard | None, player: str | None) -> Card | None:
        """Words read near an object do not beat the card that the app dealt, but one of our markers does."""
        hand = self.game.state.seat(player).hand if player else None
        if hand and self.game.state.setup.cards is Cards.DEALT and card and card.read_by == "text":
            return None
        return read_card(self.game, card, hand.tier if hand else None)

    def _just_stopped(self) -> bool:
        return any(isinstance(event, events.ChallengeCalled | events.Ended) for event in self._recent(GRACE))

    def _challenge_just_over(self) -> Challenge | None:
        ends = [it for it in self._recent(STRAGGLERS) if isinstance(it, events.ChallengeWon | events.ChallengeLost)]
        return self.game.state.challenge_at(ends[-1].line) if ends else None

    def _recent(self, within: float) -> list[events.Event]:
        """Without corrections to a challenge that had ended earlier."""
        since = self.game.clock() - within
        entries = (entry for entry in self.game.game.history if entry.at > since)
        return [event for entry in entries if not _corrects_challenge(entry.action) for event in entry.events]


def _corrects_challenge(action: actions.Action | None) -> bool:
    return isinstance(action, actions.AwardChallenge) and action.line is not None


def picture_of(placed: seen.Placement, size: tuple[int, int]) -> NewPicture:
    observation = placed.observation and in_crop(placed.observation, placed.crop_box[:2])
    white = placed.card.white if placed.card else None
    return NewPicture.of(placed.crop, "camera", placed.mask, observation, area_of(placed.box, size), white)
