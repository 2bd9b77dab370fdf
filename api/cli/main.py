"""The entry point. A command is a module with `add_arguments(parser, language)` and `run(arguments, settings)`."""

import argparse
import atexit
import dataclasses
import gc
import importlib
import io
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from api.cli.output import BAD_INPUT, DONE, INTERRUPTED, WRONG_CALL, complain, tell
from api.settings import DISTRIBUTION, Settings, system_language
from api.translations import USER_ERRORS, catalogue, say
from engine.cards.traits import InvalidCard
from engine.cards.words import LANGUAGES, Language
from engine.problem import Problem

COMMANDS = ("check", "review", "watch", "score", "deck", "serve", "demo", "learned", "prepare", "doctor")


def program() -> int:
    """Runs `main` as the whole process.

    Networks load and download on daemon threads, which exit does not wait for. Python's teardown aborts the process
    if such a thread is in native code, so the teardown is skipped.
    """
    status: int | None = None
    # OpenVINO starts quicker without its converter, which we do not use. A program that imports us keeps it.
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

    @atexit.register  # registered first, so that it runs after the command's exit handlers
    def skip_teardown() -> None:
        if status is not None and threading.active_count() > 1:
            with suppress(OSError):
                sys.stdout.flush()
            os._exit(status)

    status = main()
    gc.freeze()  # or else the teardown would search every loaded object for cycles
    return status


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would otherwise get a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if words is None else words)
    language = _asked_language(words) or system_language()
    with _argparse_speaking(language):
        arguments = _parse(words, language)
    language = arguments.language or language
    try:
        status: int = arguments.run(arguments, dataclasses.replace(Settings.read(), language=language))
        return status
    except USER_ERRORS as error:
        complain(error, language)
        return WRONG_CALL if isinstance(error, InvalidCard) else BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        complain(Problem("system", file=error.filename or "referee", cause=error.strerror or error), language)
        return BAD_INPUT
    except KeyboardInterrupt:
        tell(say("interrupted", language))
        return INTERRUPTED


def _asked_language(words: list[str]) -> Language | None:
    """Finds `--language` before the parser is built, since the parser's help is written in that language."""
    call = " ".join(words).lower().replace("=", " ")
    return next((language for language in LANGUAGES if f"--language {language}" in call), None)


@contextmanager
def _argparse_speaking(language: Language) -> Iterator[None]:
    """Translates argparse's own messages by replacing its gettext function, for which Python ships no catalogue."""
    ours = {english: key for key, english in catalogue("en").items() if key.startswith("argparse.")}

    def translated(text: str) -> str:
        key = ours.get(text.strip())
        return text.replace(text.strip(), say(key, language)) if key else text

    names = vars(argparse)
    gettext, names["_"] = names["_"], translated
    try:
        yield
    finally:
        names["_"] = gettext


def _parse(words: list[str], language: Language) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="referee", description=say("help.referee", language))
    commands = parser.add_subparsers(required=True, metavar=say("help.value.command", language))
    _add_common_options(parser, language)
    parser.set_defaults(language=None, json=False)
    parser.add_argument("--version", action=_Version, nargs=0, help=say("help.version", language))
    chosen = next((word for word in words if word in COMMANDS), None)
    if not chosen and (not words or words[0].startswith("-")) and not {"-h", "--help", "--version"} & set(words):
        chosen, words = "serve", ["serve", *words]
    for name in COMMANDS:
        summary = say(f"help.{name}", language)
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name == chosen:  # importing the others would slow every start
            module = importlib.import_module(f"api.cli.{name}")
            module.add_arguments(command, language)
            _add_common_options(command, language)
            command.set_defaults(run=module.run)
    return parser.parse_args(words)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # imported late because it is slow to import

        print(version(DISTRIBUTION))
        parser.exit()


def _add_common_options(parser: argparse.ArgumentParser, language: Language) -> None:
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        type=str.lower,
        default=argparse.SUPPRESS,
        help=say("help.language", language),
    )
    parser.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help=say("help.json", language))


if __name__ == "__main__":
    sys.exit(program())
