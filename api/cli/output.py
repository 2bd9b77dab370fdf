"""Results go to standard output, everything else to standard error."""

import json
import sys
from collections.abc import Mapping

from api.translations import explain, one_line
from engine.cards.words import Language
from engine.problem import Problem
from models.errors import ModelError

DONE, BAD_INPUT, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130
"""The exit statuses."""


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, ensure_ascii=False), flush=True)


def print_line(text: str) -> None:
    print(one_line(text), flush=True)


def tell(message: str) -> None:
    print(one_line(message), file=sys.stderr, flush=True)


def complain(error: Problem | ModelError, language: Language) -> None:
    tell(explain(error, language))
