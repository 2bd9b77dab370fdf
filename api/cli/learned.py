"""`referee learned`: list the objects that the referee has been taught, or forget them."""

import argparse
from typing import Any

from api.cli.output import DONE, print_json, print_line, tell
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language
from engine.problem import Problem


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    forgetting = parser.add_mutually_exclusive_group()
    forgetting.add_argument("--forget", metavar="ID", help=say("help.learned.forget", language))
    forgetting.add_argument("--forget-all", action="store_true", help=say("help.learned.forget_all", language))


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    memory, language = HomeMemory(settings), settings.language
    if arguments.forget is not None:
        if not memory.forget(arguments.forget.strip().lower()):
            raise Problem("learned_id_unknown", id=arguments.forget)
        tell(say("learned.forgotten_count", language, count=1))
    elif arguments.forget_all:
        tell(say("learned.forgotten_count", language, count=memory.forget_all()))
    elif objects := memory.described(language):
        for learned in objects:
            if arguments.json:
                print_json(learned)
            else:
                print_line(_line(learned, language))
    else:
        tell(say("learned.empty", language))
    return DONE


def _line(learned: dict[str, Any], language: Language) -> str:
    traits = [f"{'✓' if said['holds'] else '✗'} {said['trait']}" for said in learned["properties"]]
    nameless = say("learned.damaged" if learned.get("damaged") else "learned.unnamed", language)
    facts = filter(None, [learned["name"] or nameless, learned["colour_name"], *traits])
    return f"{learned['id']}  {learned['taught_at'][:10]}  {', '.join(facts)}"
