"""One game's only writer: it validates an action, stores it, and only then lets anyone see it."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from api.services.cards.box import MyBox
from api.services.common.errors import Conflict, NotFound
from api.services.common.pictures import Area, NewPicture, PictureFacts
from api.services.game.running_order import Cursor, followed
from api.storage.database import StorageError
from api.storage.games import Addition, GameStore, Json, StoredGame, StoredPicture
from engine.cards.deck import Card, Deck
from engine.game import actions
from engine.game.arrivals import Question
from engine.game.errors import InvalidRecord
from engine.game.finish import overtaken
from engine.game.game import Entry, Game
from engine.game.records import from_record, to_record
from engine.game.state import Phase, State
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Mask, Rgb
from verifier.judge.verdict import RECORD_VERSION, Verdict
from verifier.observe.observation import Observation

OWN_ID = "app~"
"""The id prefix of actions that the app plays itself. A caller's id never contains a tilde."""
_SHOWN_IN_HISTORY = 4

Clock = Callable[[], float]


@dataclass(frozen=True)
class Options:
    """A game's settings that the app needs and the rules do not."""

    origin: Literal["live", "review", "shown"] = "live"
    """"live" is played with the app. "review" is counted from photos, and "shown" by showing each pair."""
    deck: str | None = None
    webcam: bool = True
    laptop: bool = False
    """Players show their objects to the laptop's own camera."""
    record: int | None = None
    """For a hunt: the most finds in an earlier hunt of the same length."""


@dataclass(frozen=True)
class UnassignedObject:
    """An object that the camera saw but could not assign to a player."""

    picture: NewPicture
    question: Question

    def to_record(self) -> Json:
        return {"version": 1, **to_record(self.question)}

    @classmethod
    def from_record(cls, record: Json, stored: StoredPicture) -> "UnassignedObject":
        if record["version"] > 1:
            raise InvalidRecord("record_newer")
        question = from_record(Question, {key: value for key, value in record.items() if key != "version"})
        return cls(NewPicture(stored, PictureFacts.from_record(stored.facts)), question)


@dataclass(frozen=True)
class Showing:
    """The webcam waits for this placement's object, or its card."""

    placement: str
    awaits: Literal["object", "card"]


@dataclass(frozen=True)
class Expected:
    """An object that arrived at `moment` and is still queued or being analysed. It is awaited until `until`."""

    moment: float
    until: float


Remark = Literal["no_object", "no_card", "unread", "counted", "object_counted", "nothing", "dark", "blurred", "several"]


@dataclass(frozen=True)
class PartialPair:
    """The part of a card-and-object pair that a player has shown so far, and why the pair is not counted."""

    remark: Remark
    number: int
    """Increases whenever the screen has something new to announce."""
    until: float
    card: Card | None
    picture: NewPicture | None
    refused: NewPicture | None
    """The picture of an object that seems to be counted already."""


@dataclass
class Display:
    """Screen state besides the game itself. It does not affect the score, and only `unassigned` is stored."""

    starts_at: float | None = None
    showing: Showing | None = None
    unassigned: dict[str, UnassignedObject] = field(default_factory=dict)
    lying: dict[str, Area] = field(default_factory=dict)
    """The area of each placement that is under the camera now."""
    expected: dict[str, Expected] = field(default_factory=dict)
    is_catching_up: bool = False
    """Whether time is up or play has stopped, while an object that arrived earlier is still to be reported."""
    pleading: dict[str, float] = field(default_factory=dict)
    """The placements whose players are making a plea, and until when the count waits for each."""
    halves: dict[str, PartialPair] = field(default_factory=dict)
    """Each player's incomplete pair."""
    asked_about: set[str] = field(default_factory=set)
    """The action ids of photos that became questions, so that a photo sent twice is asked about once."""


class LiveGame:
    """Reading `game` needs no lock. To read and then act atomically, hold `lock`."""

    def __init__(
        self,
        game_id: str,
        stored: StoredGame,
        store: GameStore,
        box: MyBox,
        clock: Clock,
        on_change: Callable[["LiveGame"], None],
    ) -> None:
        if any(record["version"] > RECORD_VERSION for record in stored.verdicts.values()):
            raise InvalidRecord("record_newer")
        self.id, self.clock = game_id, clock
        self.options, self.deck = Options(**stored.options), from_record(Deck, stored.deck)
        game = Game.replay(map(Entry.from_record, stored.entries))
        self.snapshot = game, followed(game, _cursor(stored.cursor), self.options.origin == "shown")
        """The game and its final count's cursor, in one tuple so that readers get a consistent pair."""
        self.known_cards = box.cards(self.state.setup.language)
        """The family's box when the game was loaded, so that a card misread in this game does not bias later reads."""
        self.pictures = {key: PictureFacts.from_record(facts) for key, facts in stored.picture_facts.items()}
        """The facts of each picture by id, in order of arrival."""
        self.verdicts = {key: Verdict.from_record(record) for key, record in stored.verdicts.items()}
        self.observations: dict[str, Observation] = {}
        """A cache of observations by picture id. After a restart, stored pictures are observed again."""
        self.stage = Display(
            unassigned={
                picture.id: UnassignedObject.from_record(record, picture) for record, picture in stored.unassigned
            }
        )
        self.entries_when_loaded = self.entries_when_alive = len(self.game.entries)
        self.alive_at = self.game.entries[-1].at
        """The last moment at which the app is known to have been running this game."""
        self.lock = threading.RLock()
        self.deleted = False
        self.version = _milliseconds()
        self._store, self._box, self._on_change = store, box, on_change

    @property
    def game(self) -> Game:
        return self.snapshot[0]

    @property
    def cursor(self) -> Cursor | None:
        return self.snapshot[1]

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def is_whole(self) -> bool:
        """Whether it has every picture and verdict that its objects name."""
        pictures, verdicts = {None, *self.pictures}, {None, *self.verdicts}
        return all(it.picture in pictures and it.evidence in verdicts for it in self.state.placements)

    def play(
        self,
        action: actions.Action,
        action_id: str | None = None,
        *,
        picture: NewPicture | None = None,
        verdict: Verdict | None = None,
        at: float | None = None,
    ) -> str:
        """Returns the action's id once it is on disk, with the `picture` or the `verdict` that it names."""
        action_id = action_id or own_id()
        with self.lock:
            if self.deleted:
                raise NotFound("game_unknown")
            at = self.clock() if at is None else at
            after = self.game.play(action, id=action_id, at=at)
            if after is self.game:
                return action_id
            if lateness := overtaken(after):
                after = after.play(lateness, id=own_id(), at=at)
            self.advance(after, [picture] if picture else [], {action_id: verdict} if verdict else {})
        return action_id

    def advance(
        self,
        after: Game,
        pictures: Sequence[NewPicture] = (),
        verdicts: Mapping[str, Verdict] | None = None,
        cards: tuple[str | None, Deck] | None = None,
    ) -> None:
        """Stores and adopts a game with more entries, in one transaction. `cards` is a new (deck id, deck)."""
        with self.lock:
            if self.deleted:
                raise NotFound("game_unknown")
            before, verdicts = self.game, verdicts or {}
            if self.options.origin != "live" and before.state.ending and not after.state.ending:
                raise Conflict("count_has_no_play")
            options, deck = (replace(self.options, deck=cards[0]), cards[1]) if cards else (self.options, self.deck)
            cursor = followed(after, self.cursor, options.origin == "shown", after.entries[len(before.entries) :])
            added = replace(addition(after, len(before.entries), options, pictures, verdicts), cursor=to_record(cursor))
            self._store.add(self.id, added, self.clock(), (asdict(options), to_record(deck)) if cards else None)
            self.remember(pictures, verdicts)
            self._box.follow(self.id, before.state, after.state)
            self.snapshot, self.options, self.deck = (after, cursor), options, deck
            self.changed()

    def move_cursor(self, cursor: Cursor) -> None:
        with self.lock:
            with suppress(StorageError):  # on a full disk the count goes on, and a restart resumes it a little earlier
                self._store.set_cursor(self.id, to_record(cursor))
            self.snapshot = self.game, cursor
            self.changed()

    def remember(self, pictures: Sequence[NewPicture], verdicts: Mapping[str, Verdict]) -> None:
        self.verdicts.update(verdicts)
        for picture in pictures:
            self.pictures[picture.id] = picture.facts
            self.stage.unassigned = {key: thing for key, thing in self.stage.unassigned.items() if key != picture.id}
            if picture.observation:
                self.observations[picture.id] = replace(picture.observation, view=None)

    def changed(self) -> None:
        """Call it after changing `stage`."""
        with self.lock:
            self.version = max(self.version + 1, _milliseconds())
            self._on_change(self)

    def store_unassigned(self, thing: UnassignedObject) -> None:
        self._store.add_unassigned(self.id, thing.to_record(), thing.picture.stored)

    def forget_unassigned(self, object_id: str) -> None:
        self._store.delete_unassigned(self.id, object_id)
        self.stage.unassigned = {key: thing for key, thing in self.stage.unassigned.items() if key != object_id}

    def picture_file(self, picture_id: str, thumbnail: bool = False) -> bytes:
        unassigned, halves = self.stage.unassigned.values(), self.stage.halves.values()
        for picture in (*(it.picture for it in unassigned), *(it.picture for it in halves)):
            if picture and picture.id == picture_id:
                return picture.stored.thumbnail if thumbnail else picture.stored.jpeg
        data = self._store.picture(self.id, picture_id, "thumbnail" if thumbnail else "jpeg")
        if not data:
            raise NotFound("picture_not_in_game")
        return data

    def pixels(self, picture_id: str) -> tuple[Rgb, Mask | None]:
        rgb, mask = decode_picture(self.picture_file(picture_id)).rgb, self._store.picture(self.id, picture_id, "mask")
        return rgb, decode_picture(mask).rgb[..., 0] > 127 if mask else None


def own_id() -> str:
    return OWN_ID + secrets.token_hex(6)


def addition(
    game: Game, first: int, options: Options, pictures: Sequence[NewPicture], verdicts: Mapping[str, Verdict]
) -> Addition:
    return Addition(
        first,
        [entry.to_record() for entry in game.entries[first:]],
        summary(game.state, options),
        [picture.stored for picture in pictures],
        {key: verdict.to_record() for key, verdict in verdicts.items()},
    )


def as_stored(game: Game, options: Options, deck: Deck) -> StoredGame:
    return StoredGame(asdict(options), to_record(deck), [entry.to_record() for entry in game.entries], {}, {})


def summary(state: State, options: Options) -> Json:
    points = {account.player: account.points for account in state.ledger.accounts} if state.ending else {}
    counted = [placement for placement in state.placements if placement.counts]
    return {
        "phase": state.phase.value,
        "language": state.setup.language,
        "origin": options.origin,
        "players": [
            {"name": player.name, "colour": player.colour, "points": points.get(player.name)}
            for player in state.setup.players
        ],
        "winners": list(state.ledger.winners) if state.phase is Phase.CLOSED else [],
        "objects": len(counted),
        **({"hunt": {"seconds": state.setup.house.hunt_seconds, "finds": state.finds}} if state.setup.is_hunt else {}),
        "pictures": [placement.picture for placement in counted if placement.picture][:_SHOWN_IN_HISTORY],
    }


def _cursor(record: Json | None) -> Cursor | None:
    """The stored cursor. It does not affect the score, so a damaged one just restarts the count."""
    with suppress(InvalidRecord):
        return from_record(Cursor, record)
    return None


def _milliseconds() -> int:
    """Versions start from the time, so that they also grow from one run of the app to the next."""
    return time.time_ns() // 1_000_000
