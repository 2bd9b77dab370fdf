"""referee prepare"""

from argparse import ArgumentParser, Namespace

from api.cli.output import DONE, print_json, print_line
from api.cli.progress import progress_display
from api.services.check.referee import Referee
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language


def add_arguments(parser: ArgumentParser, language: Language) -> None:
    """This command has no arguments of its own."""


def run(arguments: Namespace, settings: Settings) -> int:
    with progress_display(settings.language) as progress:
        referee = Referee.open(settings, progress)
        for network in referee.networks.on_demand:
            network.open()  # a network's files are checked and repaired only when it is opened
    ready = {"model": referee.encoder.record.name, "backend": referee.encoder.backend}
    if arguments.json:
        print_json(ready)
    else:
        print_line(say("preparing.done", settings.language, **ready))
    return DONE
