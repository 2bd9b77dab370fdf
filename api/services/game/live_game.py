"""One game's only writer: it validates an action, stores it, and only then lets anyone see it."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from api.services.cards.box import MyBox
from api.services.common.errors import Conflict, NotFound
from api.services.common.pictures import Area, NewPicture, PictureFacts
from api.storage.games import Addition, GameStore, Json, StoredGame, StoredPicture
from engine.cards.deck import Deck
from engine.game import actions
from engine.game.arrivals import Question
from engine.game.errors import InvalidRecord
from engine.game.game import Entry, Game
from engine.game.records import from_record, to_record
from engine.game.state import Phase, State
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Mask, Rgb
from verifier.judge.verdict import RECORD_VERSION, Verdict
from verifier.observe.observation import Observation

OWN_ID = "app~"
"""Starts the id of each action that the app plays by itself. No caller's id has a tilde."""
_SHOWN_IN_HISTORY = 4

Clock = Callable[[], float]


@dataclass(frozen=True)
class Options:
    """What the app must know of a game, and the rules need not."""

    origin: Literal["live", "review"] = "live"
    deck: str | None = None
    webcam: bool = True
    laptop: bool = False
    """Players show their objects to the laptop's own camera."""
    record: int | None = None
    """For a hunt: the most finds in an earlier one of its length."""


@dataclass(frozen=True)
class Stray:
    """An object that the camera saw, and could give to nobody."""

    picture: NewPicture
    question: Question

    def to_record(self) -> Json:
        return {"version": 1, **to_record(self.question)}

    @classmethod
    def from_record(cls, record: Json, stored: StoredPicture) -> "Stray":
        question = from_record(Question, {key: value for key, value in record.items() if key != "version"})
        return cls(NewPicture(stored, PictureFacts.from_record(stored.facts)), question)


@dataclass(frozen=True)
class Spotlight:
    placement: str
    awaits: Literal["object", "card"] | None = None


@dataclass
class Display:
    """What the screens show besides the game. It is no part of the score, and only the strays are stored."""

    starts_at: float | None = None
    spotlight: Spotlight | None = None
    strays: dict[str, Stray] = field(default_factory=dict)
    lying: dict[str, Area] = field(default_factory=dict)
    """The placements that are under the camera now."""
    squares: Mapping[str, int] | None = None
    """Where the big screen has the pawns, at this point of the final count."""


class LiveGame:
    """Readers take `game` as it is, without a lock. To decide and act as one step, hold `lock`."""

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
        self.game = Game.replay(map(Entry.from_record, stored.entries))
        self.known_cards = box.cards(self.state.setup.language)
        """The family's box before this game, so that a card that it misreads does not mislead it again."""
        self.pictures = {key: PictureFacts.from_record(facts) for key, facts in stored.picture_facts.items()}
        self.verdicts = {key: Verdict.from_record(record) for key, record in stored.verdicts.items()}
        self.observations: dict[str, Observation] = {}
        """By picture. Only a cache: a stored picture is looked at again after a restart."""
        self.stage = Display(
            strays={picture.id: Stray.from_record(record, picture) for record, picture in stored.strays}
        )
        self.entries_when_loaded = self.entries_when_alive = len(self.game.entries)
        self.alive_at = self.game.entries[-1].at
        """The last moment at which the app is known to have been running this game."""
        self.lock = threading.RLock()
        self.deleted = False
        self.version = _milliseconds()
        self._store, self._box, self._on_change = store, box, on_change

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
            before, now = self.game, self.clock()
            after = before.play(action, id=action_id, at=now if at is None else at)
            if after is before:
                return action_id
            if self.options.origin == "review" and before.state.ending and not after.state.ending:
                raise Conflict("count_has_no_play")
            pictures = [picture] if picture else []
            verdicts = {action_id: verdict} if verdict else {}
            self._store.add(self.id, addition(after, len(before.entries), self.options, pictures, verdicts), now)
            self.remember(pictures, verdicts)
            self._box.follow(self.id, before.state, after.state)
            self.game = after
            self.changed()
        return action_id

    def rewrite(self, game: Game, options: Options, deck: Deck, pictures: Sequence[NewPicture]) -> None:
        """Other entries in place of its own, all or nothing. It keeps its id, its pictures and its verdicts."""
        with self.lock:
            if self.deleted:
                raise NotFound("game_unknown")
            whole = addition(game, 0, options, pictures, {})
            self._store.rewrite(self.id, asdict(options), to_record(deck), whole, self.clock())
            self.remember(pictures, {})
            self._box.follow(self.id, self.state, game.state)
            self.game, self.options, self.deck = game, options, deck
            self.changed()

    def remember(self, pictures: Sequence[NewPicture], verdicts: Mapping[str, Verdict]) -> None:
        self.verdicts.update(verdicts)
        for picture in pictures:
            self.pictures[picture.id] = picture.facts
            self.stage.strays = {key: stray for key, stray in self.stage.strays.items() if key != picture.id}
            if picture.observation:
                self.observations[picture.id] = replace(picture.observation, view=None)

    def changed(self) -> None:
        """Call it after changing `stage`."""
        with self.lock:
            self.version = max(self.version + 1, _milliseconds())
            self._on_change(self)

    def store_stray(self, stray: Stray) -> None:
        self._store.add_stray(self.id, stray.to_record(), stray.picture.stored)

    def forget_stray(self, stray_id: str) -> None:
        self._store.delete_stray(self.id, stray_id)
        self.stage.strays = {key: stray for key, stray in self.stage.strays.items() if key != stray_id}

    def picture_file(self, picture_id: str, thumbnail: bool = False) -> bytes:
        if stray := self.stage.strays.get(picture_id):
            return stray.picture.stored.thumbnail if thumbnail else stray.picture.stored.jpeg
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


def _milliseconds() -> int:
    """Versions start from the time, so that they also grow from one run of the app to the next."""
    return time.time_ns() // 1_000_000
