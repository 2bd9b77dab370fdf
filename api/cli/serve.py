"""`referee serve`: start the app."""

import argparse

from api.cli.hosting import add_hosting_options, announce, open_browser, stay_up
from api.cli.output import DONE, complain, tell
from api.services.app.live_app import LiveApp
from api.services.common.errors import Conflict
from api.settings import Settings
from api.storage.home_lock import AlreadyRunning, HomeLock
from api.translations import say
from api.web.server import Server, listen
from engine.cards.words import Language


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    add_hosting_options(parser, language, no_browser=say("help.serve.no_browser", language))
    parser.add_argument("--camera", metavar="SOURCE", help=say("help.serve.camera", language))
    parser.add_argument("--lan", action="store_true", help=say("help.serve.lan", language))


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    try:
        with HomeLock(settings.home) as lock:
            _serve(arguments, settings, lock)
    except AlreadyRunning as running:
        if arguments.no_browser or running.url is None or arguments.camera or arguments.lan or arguments.port:
            raise
        # The user probably double-clicked the launcher again, so open the running app's page.
        complain(running, settings.language)
        open_browser(running.url)
    return DONE


def _serve(arguments: argparse.Namespace, settings: Settings, lock: HomeLock) -> None:
    language = settings.language
    with listen(arguments.port) as listener, LiveApp(settings, camera=arguments.camera) as app, Server(app, listener):
        lock.publish(listener.port)
        app.model.load_detector()
        if arguments.lan:
            try:
                app.phones.turn_on()
            except Conflict as error:  # the game can be played without phones
                complain(error, language)
        announce(app, listener.url, arguments.json)
        for problem in list(app.database.set_aside.values()):
            complain(problem, language)
        if app.resumes_game:
            tell(say("serve.resumed", language))
        if not arguments.no_browser:
            open_browser(listener.url)
        stay_up(app)
    tell(say("serve.stopped", language))
