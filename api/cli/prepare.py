"""referee prepare"""

from argparse import ArgumentParser, Namespace

from api.cli.output import print_json, print_line
from api.cli.progress import open_referee
from api.settings import Settings
from api.translations import say


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(arguments: Namespace, settings: Settings) -> int:
    encoder = open_referee(settings).encoder
    ready = {"model": encoder.record.name, "backend": encoder.backend}
    if arguments.json:
        print_json(ready)
    else:
        print_line(say("preparing.done", settings.language, **ready))
    return 0
