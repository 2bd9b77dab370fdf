"""Shared by `serve` and `demo`: printing the app's address, and keeping the app running until it is stopped."""

import argparse
import signal
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from functools import partial

from api.capture.macos import notice_plugged_cameras
from api.cli.output import print_json, tell
from api.services.app.live_app import LiveApp
from api.translations import say
from engine.cards.words import Language

_SWITCH_SECONDS = 0.001
"""The GIL switch interval. A request releases the GIL a dozen times, and by default waits 5 ms each time to get it
back from the camera's thread.
"""


def add_hosting_options(parser: argparse.ArgumentParser, language: Language, no_browser: str) -> None:
    parser.add_argument("--port", type=partial(_port, language), metavar="N", help=say("help.hosting.port", language))
    parser.add_argument("--no-browser", action="store_true", help=no_browser)


def announce(app: LiveApp, url: str, as_json: bool) -> None:
    join_url = next(iter(app.phones.join_urls), None)
    tell(say("serve.running", app.settings.language, url=url))
    if join_url:
        tell(say("serve.phones", app.settings.language, url=join_url))
    if as_json:
        print_json({"url": url, "join_url": join_url})


def open_browser(url: str) -> None:
    """Opens the URL from another thread, since some browsers do not return until they are closed."""
    opening = threading.Thread(target=webbrowser.open, args=[url], name="browser", daemon=True)
    opening.start()
    opening.join(2)


def stay_up(app: LiveApp) -> None:
    """Blocks until Ctrl+C or SIGTERM, and prints each step of the model's preparation."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    language, told = app.settings.language, say("app.model_loading", app.settings.language)
    with suppress(KeyboardInterrupt):
        while True:
            if told != (told := app.model.status(language)["text"] or say("serve.ready", language)):
                tell(told)
            notice_plugged_cameras()
            time.sleep(0.25)


def _port(language: Language, text: str) -> int:
    if not (text.isascii() and text.isdecimal() and int(text) < 2**16):
        raise argparse.ArgumentTypeError(say("help.hosting.port_invalid", language))
    return int(text)
