"""The phones that have joined, and the seats that each may act for."""

import hashlib
import secrets
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Protocol

from api.services.common.changes import Changes
from api.services.common.errors import Conflict, NotFound, NotJoined
from api.services.game.games import Games
from api.services.game.running_order import Stage
from api.storage.database import StorageError
from api.storage.preferences import Preferences
from engine.game.state import Phase, State

MOST_PHONES = 24


class PhoneListener(Protocol):
    """The network listener that phones connect to."""

    @property
    def addresses(self) -> Sequence[str]:
        """Its URLs, such as "http://192.168.1.20:8642", the likeliest first. Empty while it is closed."""

    def open(self) -> None: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Phone:
    id: str
    number: int
    token_hash: str
    seats: Sequence[str] = ()
    """Seats are players' names, so that they carry over to a rematch."""


class Phones:
    def __init__(self, games: Games, preferences: Preferences, changes: Changes) -> None:
        self.door: PhoneListener | None = None
        self.on = False
        self._games, self._preferences, self._changes = games, preferences, changes
        saved = preferences.get("phones") or {"secret": None, "phones": []}
        self._secret: str | None = saved["secret"]
        self._phones = tuple(Phone(**phone) for phone in saved["phones"])
        self._streams: Counter[str] = Counter()
        self._lock = threading.RLock()
        self._counting = threading.Lock()

    @property
    def were_on(self) -> bool:
        """Whether the host had turned them on when the app last stopped."""
        return self._secret is not None

    @property
    def all(self) -> tuple[Phone, ...]:
        return self._phones if self.on else ()

    @property
    def join_urls(self) -> list[str]:
        return [f"{address}/join/{self._secret}" for address in self.door.addresses] if self.on and self.door else []

    def forget_all(self) -> None:
        """Revokes the phones and the QR code of an earlier evening."""
        had_any, self._secret, self._phones = self._secret is not None, None, ()
        if had_any:
            self._save(None, ())

    def turn_on(self) -> None:
        with self._lock:
            if self.on:
                return
            if self.door is None:
                raise Conflict("phones_no_network")
            self.door.open()
            try:
                if self._secret is None:
                    self._save(secrets.token_urlsafe(16), ())
            except StorageError:
                self.door.close()
                raise
            self.on = True
        self._changes.announce()

    def turn_off(self) -> None:
        """Shuts the phones out before anything is saved, so that a storage error cannot prevent it."""
        with self._lock:
            self.on = False
            self._changes.announce()
            if self.door:
                self.door.close()
            self.forget_all()

    def join(self, secret: str, token: str | None) -> str:
        """Returns the phone's token. A phone that scans the code again keeps its token and its seats."""
        with self._lock:
            if token and self.find(token):
                return token
            if not (self.on and self._secret and secrets.compare_digest(_hash(secret), _hash(self._secret))):
                raise NotJoined("not_joined")
            phones = list(self._phones)
            if len(phones) >= MOST_PHONES:
                idle = [phone for phone in phones if not (self.seats_of(phone) or self.is_connected(phone))]
                if not idle:
                    raise Conflict("phones_too_many", limit=MOST_PHONES)
                phones.remove(idle[0])
            token, number = secrets.token_urlsafe(24), max((phone.number for phone in phones), default=0) + 1
            self._save(self._secret, [*phones, Phone(secrets.token_hex(4), number, _hash(token))])
            return token

    def find(self, token: str | None) -> Phone | None:
        wanted = _hash(token or "")
        return next((phone for phone in self.all if secrets.compare_digest(phone.token_hash, wanted)), None)

    def seats_of(self, phone: Phone) -> list[str]:
        game = self._games.current
        return [seat.player for seat in game.state.seats if seat.player in phone.seats] if game else []

    def taken_seats(self) -> list[str]:
        """A team's seat has room for both members' phones."""
        players = game.state.setup.players if (game := self._games.current) else ()
        holders = Counter(seat for phone in self.all for seat in phone.seats)
        return [player.name for player in players if holders[player.name] >= max(1, len(player.members))]

    def claim(self, phone_id: str, player: str) -> Phone:
        with self._lock:
            phone, state = self._get(phone_id), self._state()
            state.seat(player)
            if player in phone.seats:
                return phone
            cursor = self._games.current.cursor if self._games.current else None
            goes_round = cursor is not None and cursor.stage is Stage.PAIRS  # one phone may photograph for all
            if self.seats_of(phone) and state.phase not in (Phase.READY, Phase.CLOSED) and not goes_round:
                raise Conflict("seat_fixed")
            if player in self.taken_seats():
                raise Conflict("seat_taken", player=player)
            self._save(self._secret, [replace(it, seats=[player]) if it is phone else it for it in self._phones])
            return self._get(phone_id)

    def assign(self, phone_id: str, players: Sequence[str]) -> None:
        """Sets a phone's seats for the host. A full seat is taken from another phone, a disconnected one first."""
        with self._lock:
            phone, seats = self._get(phone_id), list(dict.fromkeys(players))
            phones = {it.id: it for it in self._phones} | {phone.id: replace(phone, seats=seats)}
            for player in seats:
                self._state().seat(player)
                if player in self.taken_seats() and player not in phone.seats:
                    former = phones[min((it for it in self._phones if player in it.seats), key=self.is_connected).id]
                    phones[former.id] = replace(former, seats=[seat for seat in former.seats if seat != player])
            self._save(self._secret, list(phones.values()))

    def remove(self, phone_id: str) -> None:
        with self._lock:
            removed = self._get(phone_id)
            self._save(self._secret, [phone for phone in self._phones if phone is not removed])

    def is_connected(self, phone: Phone) -> bool:
        return self._streams[phone.id] > 0

    @contextmanager
    def connected(self, phone: Phone) -> Iterator[None]:
        self._count(phone, 1)
        try:
            yield
        finally:
            self._count(phone, -1)

    def _count(self, phone: Phone, step: int) -> None:
        with self._counting:
            self._streams[phone.id] += step
        self._changes.announce()

    def _get(self, phone_id: str) -> Phone:
        if (phone := next((phone for phone in self.all if phone.id == phone_id), None)) is None:
            raise NotFound("phone_unknown")
        return phone

    def _state(self) -> State:
        if (game := self._games.current) is None:
            raise Conflict("game_none")
        return game.state

    def _save(self, secret: str | None, phones: Sequence[Phone]) -> None:
        self._preferences.set("phones", {"secret": secret, "phones": [asdict(phone) for phone in phones]})
        self._secret, self._phones = secret, tuple(phones)
        self._changes.announce()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
