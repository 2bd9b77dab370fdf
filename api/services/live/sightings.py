"""From what the watcher saw on the table to a game's actions."""

from contextlib import suppress
from dataclasses import replace

from api.services import watch_events as seen
from api.services.live.cards import read_card
from api.services.live.game import OWN_ID, LiveGame, Spotlight, Stray
from api.services.live.moves import arrival
from api.services.live.pictures import Area, NewPicture, area_of, box_of, in_crop
from api.storage.database import StorageError
from engine.cards.deck import Card, Tier
from engine.cards.traits import parse_traits
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Challenge, Stage
from engine.game.setup import Cards
from engine.game.state import Phase
from verifier.cards.seen import SeenCard

GRACE = 3.0
"""Seconds after play stops in which an object still counts: it was laid in time, and the hand had yet to leave."""
_MOST_STRAYS = 6
_NAMINGS = (actions.StartChallenge, actions.NameChallengeCard)


class Sightings:
    """For one game and one watcher, whose numbers for objects it matches with placements."""

    def __init__(self, game: LiveGame) -> None:
        self.game = game
        self._placements: dict[int, str] = {}
        self._areas: dict[int, Area] = {}
        self._size = (1, 1)

    def take(self, event: seen.Event, size: tuple[int, int]) -> None:
        self._size = size
        picture = picture_of(event.placement, size) if isinstance(event, seen.Placed) else None
        with self.game.lock, suppress(IllegalAction):
            match event:
                case seen.Placed() if picture:
                    self._placed(event.placement, picture)
                case seen.CardRead():
                    self._name_card(self._placements.get(event.placement.id), event.placement.card)
                case seen.CardSeen():
                    self._card_shown(event.card)
                case seen.Moved() if event.id in self._areas:
                    self._areas[event.id] = area_of(event.box, size)
                case seen.Removed() if event.id is not None:
                    self._areas.pop(event.id, None)
        self._show_areas()

    def adopt(self, sighting: int, placement: str) -> None:
        self._placements[sighting] = placement
        self._show_areas()

    def forget_table(self) -> None:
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
        if state.phase is Phase.COUNTING and not self._just_stopped():
            return  # objects are being slid off their cards
        players = state.setup.players
        player = players[placed.seat].name if placed.seat is not None and placed.seat < len(players) else None
        running = state.challenge if state.challenge and state.challenge.stage is Stage.RUNNING else None
        card = None if running else self._card_under(placed.card, player)
        if reason := self._record(placed, picture, player, card):
            stray = Stray(picture, placed.id, player, card, reason, running.line if running else None)
            game.stage.strays = dict([*game.stage.strays.items(), (picture.id, stray)][-_MOST_STRAYS:])
            game.changed()

    def _record(self, placed: seen.Placement, picture: NewPicture, player: str | None, card: Card | None) -> str | None:
        """Why it could not be recorded, if so."""
        game, state = self.game, self.game.state
        if player is None:
            return "no_seat"
        action = arrival(state, player, card)
        if isinstance(action, actions.AddObject):
            if state.ending:
                return "game_stopped"
            if not self._just_stopped():
                return "challenge_on"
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
        return read_card(self.game, card, player, hand.tier if hand else None)

    def _just_stopped(self) -> bool:
        stops = (events.ChallengeCalled, events.Ended)
        history = reversed(self.game.game.history)
        stop = next((entry for entry in history if any(isinstance(event, stops) for event in entry.events)), None)
        return stop is not None and self.game.clock() - stop.at < GRACE

    def _name_card(self, placement_id: str | None, card: SeenCard | None, even_if_known: bool = False) -> None:
        placement = self.game.state.find(placement_id or "")
        wanted = placement and (even_if_known or (placement.card is None and placement.challenge is None))
        if placement and wanted and (named := read_card(self.game, card, placement.player, placement.tier)):
            self.game.play(actions.NameCard(placement.id, named))

    def _card_shown(self, card: SeenCard) -> None:
        game, state = self.game, self.game.state
        if (spotlight := game.stage.spotlight) and spotlight.awaits == "card":
            game.stage.spotlight = Spotlight(spotlight.placement)
            self._name_card(spotlight.placement, card, even_if_known=True)
        elif state.challenge and state.setup.cards is Cards.PAPER:
            if self._is_challenge_card(state.challenge, card):
                named = read_card(game, card, None, state.challenge.tier)
                if named and named != state.challenge.card:
                    game.play(actions.NameChallengeCard(named))
        elif state.phase is Phase.COUNTING and not self._is_in_use(card):
            self._name_card(self._unread_at(card), card)

    def _is_challenge_card(self, challenge: Challenge, card: SeenCard) -> bool:
        one_trait = len(parse_traits(card.text or "")) == 1
        if not (card.tier is challenge.tier if card.tier else one_trait == (challenge.tier is Tier.GREEN)):
            return False
        if challenge.card is None or self._is_in_use(card):
            return not self._is_in_use(card)
        # One that the camera took for it too early gives way, until it has been shown under the running sand.
        history = self.game.game.history
        namings = [entry for entry in history if isinstance(entry.action, _NAMINGS)]
        named_by = next(it for it in reversed(namings) if getattr(it.action, "card", None))
        too_early = challenge.stage is Stage.CALLED or named_by is not namings[-1]
        return named_by.id.startswith(OWN_ID) and too_early and not self.game.state.attempts(challenge.line)

    def _is_in_use(self, card: SeenCard) -> bool:
        cards = (placement.card for placement in self.game.state.placements if placement.card)
        return any(used.text == card.text for used in cards)

    def _unread_at(self, card: SeenCard) -> str | None:
        """The object that lay there, for when the watcher has not followed it: the app was restarted, say."""
        overlaps = {}
        for placement in self.game.state.unread:
            if area := self.game.pictures[placement.picture].area if placement.picture else None:
                box = box_of(area, self._size)
                overlaps[placement.id] = box.intersection(card.box).area / max(1, min(box.area, card.box.area))
        likely = [placement for placement, overlap in overlaps.items() if overlap > 0.3]
        return likely[0] if len(likely) == 1 else None


def picture_of(placed: seen.Placement, size: tuple[int, int]) -> NewPicture:
    observation = placed.observation and in_crop(placed.observation, placed.crop_box[:2])
    white = placed.card.white if placed.card else None
    return NewPicture.of(placed.crop, "camera", placed.mask, observation, area_of(placed.box, size), white)
