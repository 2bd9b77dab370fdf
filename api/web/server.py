"""The listeners: loopback for the host, and the home network for phones while phones are turned on."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from starlette.types import ASGIApp

from api.services.app.live_app import LiveApp
from api.services.common.errors import Conflict
from api.web.app import create_app
from api.web.demo import Demo
from api.web.listener import Listener
from api.web.networks import home_addresses
from engine.cards.words import Language
from engine.problem import Problem

DEFAULT_PORT = 8642
LOOPBACK = "127.0.0.1"
_PORTS_TRIED = 20
_NETWORK_CHECK = 3.0  # seconds

Networks = Callable[[], Sequence[str]]


def listen(port: int | None) -> Listener:
    """Listens on `port` or fails. If `port` is None, it uses the default port or the next free one."""
    if port is None:
        return _first_free(LOOPBACK, DEFAULT_PORT)
    try:
        return Listener(LOOPBACK, port)
    except OSError as error:
        raise Problem("port_busy", port=port, cause=error.strerror) from None


class Server:
    """Serves the app. Enter its `with` block inside the app's own."""

    def __init__(self, live: LiveApp, listener: Listener, networks: Networks | None = None) -> None:
        self.url = listener.url
        self._live, self._listener, self._app = live, listener, create_app(live)
        self._door = PhoneListeners(self._app, listener.port, networks or home_addresses, live.changes.announce)
        self._demo: Demo | None = None
        self._demo_lock = threading.Lock()
        self._app.state.start_demo = self._start_demo

    def __enter__(self) -> Self:
        phones = self._live.phones
        phones.door = self._door
        if phones.were_on:
            with suppress(Conflict):  # the host can turn phones on once the network is back
                phones.turn_on()
        self._listener.serve(self._app)
        return self

    def __exit__(self, *_: object) -> None:
        self._live.closing.set()
        self._door.close()
        self._listener.close()
        with self._demo_lock:
            if self._demo:
                self._demo.close()

    def _start_demo(self, language: Language, back: str) -> str:
        with self._demo_lock:
            if self._demo:
                self._demo.close()
            self._demo = Demo(self._live, language, listen(0), Server, back)
            return self._demo.url


class PhoneListeners:
    """Keeps a phones' listener on each of the computer's addresses, which may change while a laptop sleeps."""

    def __init__(self, app: ASGIApp, port: int, networks: Networks, on_change: Callable[[], None]) -> None:
        self._app, self._port, self._networks, self._on_change = app, port, networks, on_change
        self._listeners: dict[str, Listener] = {}
        self._closed = threading.Event()
        self._lock = threading.Lock()

    @property
    def addresses(self) -> list[str]:
        return [listener.url for listener in self._listeners.values()]

    def open(self) -> None:
        closed = self._closed = threading.Event()
        self._listen_on(self._networks(), closed)
        if not self._listeners:
            raise Conflict("phones_no_network")
        threading.Thread(target=self._follow_networks, args=[closed], name="networks", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._listen_on((), None)

    def _follow_networks(self, closed: threading.Event) -> None:
        while not closed.wait(_NETWORK_CHECK):
            if (hosts := list(self._networks())) != list(self._listeners):
                self._listen_on(hosts, closed)

    def _listen_on(self, hosts: Sequence[str], unless: threading.Event | None) -> None:
        with self._lock:
            if unless and unless.is_set():
                return
            before, after = self._listeners, {}
            for host in hosts:
                with suppress(OSError):  # the interface has just gone down
                    after[host] = before.get(host) or _first_free(host, self._port)
                    if host not in before:
                        after[host].serve(self._app, for_phones=True)
            self._listeners = after
            for host in before.keys() - after.keys():
                before[host].close()
        self._on_change()


def _first_free(host: str, port: int) -> Listener:
    for candidate in range(port, min(port + _PORTS_TRIED, 2**16)):
        with suppress(OSError):
            return Listener(host, candidate)
    return Listener(host, 0)
