"""The entry point. Each command is a module here with `add_arguments(parser)` and `run(arguments, settings)`."""

import argparse
import dataclasses
import importlib
import io
import os
import sys
from collections.abc import Sequence

from api.cli.output import BAD_INPUT, DONE, INTERRUPTED, WRONG_CALL, complain, tell
from api.settings import DISTRIBUTION, Settings, system_language
from api.translations import USER_ERRORS, say
from engine.cards.traits import InvalidCard
from engine.cards.words import LANGUAGES
from engine.problem import Problem

COMMANDS = {
    "check": "judge one photo against a card",
    "review": "judge a claims file, or the photos of a game",
    "watch": "judge each object as it lands under a camera or in a video",
    "score": "give the final count from a score sheet",
    "deck": "list or print the cards",
    "serve": "start the app",
    "demo": "watch a simulated game",
    "learned": "list or forget the objects that the referee has been taught",
    "prepare": "download and prepare the model ahead of a game",
    "doctor": "say what was found on this computer, and how to mend what is wrong",
}


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would otherwise get a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = _parse(list(sys.argv[1:] if words is None else words))
    language = arguments.language or system_language()
    try:
        status: int = arguments.run(arguments, dataclasses.replace(Settings.read(), language=language))
        return status
    except USER_ERRORS as error:
        complain(error, language)
        return WRONG_CALL if isinstance(error, InvalidCard) else BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        complain(Problem("system", file=error.filename or "referee", cause=error.strerror or error), language)
        return BAD_INPUT
    except KeyboardInterrupt:
        tell(say("interrupted", language))
        return INTERRUPTED


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="referee", description="A camera referee for Sens Dessus Dessous.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_common_options(parser)
    parser.set_defaults(language=None, json=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    chosen = next((word for word in words if word in COMMANDS), None)
    if not chosen and (not words or words[0].startswith("-")) and not {"-h", "--help", "--version"} & set(words):
        chosen, words = "serve", ["serve", *words]
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == chosen:  # importing the others would slow every start
            module = importlib.import_module(f"api.cli.{name}")
            module.add_arguments(command)
            _add_common_options(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to import, so not for every start

        print(version(DISTRIBUTION))
        parser.exit()


def _add_common_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        type=str.lower,
        default=argparse.SUPPRESS,
        help="the language of the game (default: the system's)",
    )
    parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print one JSON object a line")


if __name__ == "__main__":
    sys.exit(main())
