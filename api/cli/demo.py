"""`referee demo`: a short game on a simulated table, in the browser or in the terminal."""

import argparse
import dataclasses
import tempfile
import threading
from pathlib import Path

from api.cli.hosting import add_hosting_options, announce, open_browser, stay_up
from api.cli.output import DONE, print_json, print_line, tell
from api.cli.progress import open_referee
from api.services.app.live_app import LiveApp
from api.services.check.score import standings_json
from api.services.demo.director import Director
from api.services.demo.film import Film
from api.services.demo.scenario import Scenario, scenario
from api.services.demo.story import Story
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    add_hosting_options(parser, language, no_browser=say("help.demo.no_browser", language))


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    in_terminal = arguments.no_browser or arguments.json
    # A temporary home folder keeps the demo out of the game history and away from the learned objects.
    with tempfile.TemporaryDirectory(prefix="referee-demo-", ignore_cleanup_errors=True) as home:
        settings, script = dataclasses.replace(settings, home=Path(home)), scenario(settings.language)
        film = Film(script.clip, say("demo.camera", settings.language), paced=not in_terminal)
        if in_terminal:
            _in_terminal(settings, script, film, arguments.json)
        else:
            _in_browser(settings, script, film, arguments.port)
    return DONE


def _in_terminal(settings: Settings, script: Scenario, film: Film, as_json: bool) -> None:
    referee, show = open_referee(settings), tell if as_json else print_line
    with LiveApp(settings, lambda *_: referee, film, demo=True) as app:
        director = Director(app, script, film, audience=False)
        story = Story(director.game, app.model.knowledge)
        show(say("demo.introduction", settings.language))
        for _ in director.steps():
            for line in story.news():
                show(line)
        if as_json:
            print_json(standings_json(director.game.state.ledger))


def _in_browser(settings: Settings, script: Scenario, film: Film, port: int | None) -> None:
    from api.web.server import Server, listen  # imported late, so that the terminal demo does not load FastAPI

    with listen(port) as listener, LiveApp(settings, camera=film, demo=True) as app:
        director = Director(app, script, film, audience=True)
        with Server(app, listener):
            threading.Thread(target=director.play, name="director", daemon=True).start()
            announce(app, listener.url, as_json=False)
            open_browser(listener.url)
            stay_up(app)
