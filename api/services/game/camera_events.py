"""From what the watcher saw on the table to a game's actions."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from api.services.common.pictures import Area, NewPicture, area_of, box_of, in_crop
from api.services.game import arriving, unassigned
from api.services.game.cards import read_card
from api.services.game.live_game import OWN_ID, LiveGame, UnassignedObject
from api.services.game.shown_cards import card_shown, name_card
from engine.cards.deck import Card
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction
from engine.game.setup import Cards
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.learned import same_object
from verifier.track import events as seen


class CameraEvents:
    """Serves one game and one watcher, and maps the watcher's object ids to the game's placements."""

    def __init__(self, game: LiveGame) -> None:
        self.game = game
        self._placements: dict[int, str] = {}
        self._areas: dict[int, Area] = {}
        self._last_areas: dict[str, Area] = {}
        self._lifted: dict[str, float] = {}
        self._unassigned: dict[str, int] = {}
        self._size = (1, 1)
        self._moment_of: Callable[[float], float] = float

    def take(self, event: seen.Event, size: tuple[int, int], moment_of: Callable[[float], float] | None = None) -> None:
        """`moment_of` turns the source's time into the game's. Without it, the event's own time is now."""
        self._size, self._moment_of = size, moment_of or (lambda time: self.game.clock() + time - event.time)
        picture = picture_of(event.placement, size) if isinstance(event, seen.Placed | seen.Doubted) else None
        with self.game.lock, suppress(IllegalAction):
            match event:
                case seen.Placed() if picture:
                    self._placed(event.placement, picture)
                case seen.Doubted() if picture:
                    self._doubted(event.placement, picture)
                case seen.CardRead():
                    name_card(self.game, self._placements.get(event.placement.id), event.placement.card)
                case seen.CardSeen():
                    card_shown(self.game, event.card, size)
                case seen.Moved() if event.id in self._areas or event.id in self._placements:
                    self._areas[event.id] = area_of(event.box, size)
                case seen.Removed() if event.id is not None:
                    self._areas.pop(event.id, None)
                    if placement := self._placements.get(event.id):
                        self._lifted[placement] = self._moment(event.time)
        self._show_areas()

    def adopt(self, object_id: str, placement: str) -> None:
        with self.game.lock:
            if object_id in self._unassigned:  # otherwise an earlier watcher saw it, and its ids mean nothing here
                self._placements[self._unassigned.pop(object_id)] = placement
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
        game = self.game
        self._areas[placed.id] = area_of(placed.box, self._size)
        if (showing := game.stage.showing) and showing.awaits == "object":
            self._placements[placed.id], game.stage.showing = showing.placement, None
            game.play(actions.Plead(showing.placement, picture=picture.id), picture=picture)
            return
        player, laid = self._player_at(placed.seat), self._moment(placed.laid)
        card = self._card_under(placed.card, player, laid)
        meant = arrivals.interpret(game.game, player, card, self._still_lifted(placed), laid)
        if meant.put_back:
            self._placements[placed.id] = meant.put_back
        if question := self._record(placed, picture, meant.action) if meant.action else meant.question:
            self._unassigned[picture.id] = placed.id
            unassigned.ask(game, UnassignedObject(picture, question))

    def _doubted(self, placed: seen.Placement, picture: NewPicture) -> None:
        player, laid = self._player_at(placed.seat), self._moment(placed.laid)
        if (showing := self.game.stage.showing) and showing.awaits == "object":
            self._placed(placed, picture)
        elif question := arrivals.about_a_doubtful_thing(self.game.game, player, laid):
            unassigned.ask(self.game, UnassignedObject(picture, question))

    def _moment(self, source_time: float) -> float:
        return arriving.moment_of(self.game, self._moment_of(source_time))

    def _player_at(self, seat: int | None) -> str | None:
        players = self.game.state.setup.players
        return players[seat].name if seat is not None and seat < len(players) else None

    def _still_lifted(self, placed: seen.Placement) -> Iterator[arrivals.Lifted]:
        for placement_id, lifted_at in reversed(self._lifted.items()):
            if (former := self.game.state.find(placement_id)) and placement_id not in self.game.stage.lying:
                looked = self.game.observations.get(former.picture or "")
                is_same = bool(looked and placed.observation and same_object(looked, placed.observation))
                yield arrivals.Lifted(placement_id, lifted_at, is_same)

    def _record(
        self, placed: seen.Placement, picture: NewPicture, action: arrivals.Arrival
    ) -> arrivals.Question | None:
        game, action_id = self.game, f"{OWN_ID}{picture.id}"
        lying, game.stage.lying = game.stage.lying, {**game.stage.lying, action_id: self._areas[placed.id]}
        if question := arriving.record(game, action, action_id, picture):
            game.stage.lying = lying
        else:
            self._placements[placed.id] = action_id
        return question

    def _card_under(self, card: SeenCard | None, player: str | None, laid: float) -> Card | None:
        """The card under an object. Text read nearby never overrides the dealt card, but a printed marker does."""
        hand = self.game.game.as_of(laid).state.holder(player).hand if player else None
        if hand and self.game.state.setup.cards is Cards.DEALT and card and card.read_by == "text":
            return None
        return read_card(self.game, card, hand.tier if hand else None)


def picture_of(placed: seen.Placement, size: tuple[int, int]) -> NewPicture:
    observation = placed.observation and in_crop(placed.observation, placed.crop_box[:2])
    white = placed.card.white if placed.card else None
    return NewPicture.of(placed.crop, "camera", placed.mask, observation, area_of(placed.box, size), white)
