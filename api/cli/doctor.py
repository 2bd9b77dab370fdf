"""referee doctor"""

from argparse import ArgumentParser, Namespace

from api.cli.output import BAD_INPUT, DONE, print_json, print_line
from api.services.doctor import examination
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language

MARKS = {"problem": "✗", "warning": "!", "ok": "✓"}
"""The symbol for each status, ordered from worst to best."""


def add_arguments(parser: ArgumentParser, language: Language) -> None:
    """This command has no arguments of its own."""


def run(arguments: Namespace, settings: Settings) -> int:
    labels = {topic: say(f"doctor.topic.{topic}", settings.language) for topic in examination.CHECKS}
    width = max(map(len, labels.values()))
    statuses = set()
    for report in examination.examine(settings):
        statuses.add(report["status"])
        if arguments.json:
            print_json(report)
            continue
        print_line(f"{MARKS[report['status']]} {labels[report['topic']]:{width}}  {report['found']}")
        if report["mend"]:
            print_line(f"  {'→':>{width}}  {report['mend']}")
    if not arguments.json:
        worst = next(status for status in MARKS if status in statuses)
        print_line("")
        print_line(say(f"doctor.summary.{worst}", settings.language))
    return BAD_INPUT if "problem" in statuses else DONE
