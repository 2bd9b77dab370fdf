"""The real app on a free loopback port, with a referee and a camera of the test's choosing."""

import dataclasses
import json
import random
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from api.services.app.live_app import LiveApp
from api.settings import Settings
from api.web.server import LOOPBACK, Server, _first_free, listen

_PORTS = range(20_000, 30_000)
"""Below those that the system lends to outgoing connections, which could take one during a restart."""


class Served:
    def __init__(self, home, referee, camera, language, options):
        self.settings = dataclasses.replace(Settings.read(), home=home, language=language)
        self._referee, self._camera, self._options = referee, camera, options
        self._prepared, self._clients, self._port = threading.Event(), ExitStack(), None
        self.networks = [LOOPBACK]
        if referee:
            self._prepared.set()
        self._start()
        self.client = self._client(self.url)

    def finish_preparing(self, referee):
        """With an error in place of a referee, the preparation fails."""
        self._referee = referee
        self._prepared.set()

    def join_url(self):
        """Turns phones on. Their listener is on loopback too, on another port."""
        return self.client.put("/api/phones", json={"on": True}).raise_for_status().json()["url"]

    def stranger(self):
        """A client on the phones' network that has not scanned the code."""
        return self._client(self.join_url().partition("/join/")[0])

    def phone(self, seat=None):
        phone = self.stranger()
        phone.get(self.join_url())
        if seat:
            phone.put("/api/phone/seat", json={"player": seat}).raise_for_status()
        return phone

    def restart(self, camera=None):
        """On the same home and ports. A source that has been closed cannot film again: give a new one."""
        self._running.close()
        self._camera = camera
        self._start()

    def close(self):
        self._clients.close()
        self._running.close()

    def _start(self):
        with ExitStack() as stack:
            listener = stack.enter_context(
                listen(self._port) if self._port else _first_free(LOOPBACK, random.choice(_PORTS))
            )
            self.app = stack.enter_context(LiveApp(self.settings, self._open_referee, self._camera, **self._options))
            stack.enter_context(Server(self.app, listener, lambda: list(self.networks)))
            self.url, self._port, self._running = listener.url, listener.port, stack.pop_all()
        if self._prepared.is_set():
            eventually(lambda: self.app.model.tools or self.app.model.failure)

    def _open_referee(self, settings, progress):
        progress("download", 0.4)
        while not self._prepared.wait(0.02):
            progress("download", 0.4)
        if isinstance(self._referee, Exception):
            raise self._referee
        return self._referee

    def _client(self, url):
        return self._clients.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False))


@pytest.fixture
def serve(home, monkeypatch):
    """`serve(referee, camera)`. Without a referee, the model is being prepared until `finish_preparing`."""
    monkeypatch.setattr("api.services.game.timekeeping.ABSENCE", 3600)  # a stalled computer is no sleeping laptop
    with ExitStack() as stack:

        def start(referee=None, camera=None, language="en", **options):
            served = Served(home, referee, camera, language, options)
            stack.callback(served.close)
            return served

        yield start


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@contextmanager
def events(client, path="/api/events"):
    """The stream's events, as (name, data)."""

    def parsed(lines):
        name = None
        for line in lines:
            if line.startswith("event: "):
                name = line.removeprefix("event: ")
            elif line.startswith("data: "):
                yield name, json.loads(line.removeprefix("data: "))

    with client.stream("GET", path) as response:
        yield parsed(response.raise_for_status().iter_lines())
