"""The demo started from the home screen: a second app on another loopback port, which shares the main app's model."""

import dataclasses
import tempfile
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from api.services.app.live_app import LiveApp
from api.services.demo.director import Director
from api.services.demo.film import Film
from api.services.demo.scenario import scenario
from api.translations import say
from api.web.listener import Listener
from engine.cards.words import Language

Serve = Callable[[LiveApp, Listener], AbstractContextManager[object]]

UNWATCHED = 30
"""Seconds with no page open after which a demo is closed."""


class Demo:
    """Like `referee demo`, it uses a temporary home folder, stays out of the history and leaves the camera alone."""

    def __init__(self, host: LiveApp, language: Language, listener: Listener, serve: Serve, back: str) -> None:
        script = scenario(language)
        with ExitStack() as stack:
            stack.enter_context(listener)
            referee = host.model.require_ready().referee
            home = stack.enter_context(tempfile.TemporaryDirectory(prefix="referee-demo-", ignore_cleanup_errors=True))
            settings = dataclasses.replace(host.settings, home=Path(home), language=language)
            film = Film(script.clip, say("demo.camera", language), paced=True)
            self._app = stack.enter_context(LiveApp(settings, lambda *_: referee, film, demo=True, started_from=back))
            director = Director(self._app, script, film, audience=True)
            stack.enter_context(serve(self._app, listener))
            self._open, self._lock = stack.pop_all(), threading.Lock()
        self.url = f"{listener.url}/#/game/{director.game.id}"
        for job in (director.play, self._close_when_unwatched):
            threading.Thread(target=job, name="demo", daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._open.close()

    def _close_when_unwatched(self) -> None:
        unwatched = 0
        while unwatched < UNWATCHED and not self._app.closing.wait(1):
            unwatched = 0 if self._app.changes.are_followed else unwatched + 1
        self.close()
