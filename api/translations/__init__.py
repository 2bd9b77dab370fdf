"""Every sentence that users read, in French and English. Each file in `data/` has the columns key, en and fr."""

import csv
import sys
from functools import cache
from pathlib import Path

from engine.cards.words import Language
from engine.problem import Problem
from models.errors import ModelError

USER_ERRORS = (Problem, ModelError)
"""The errors that `explain` can word. Any other is a fault of ours."""
_PIP = f'"{sys.executable}" -m pip' if " " in sys.executable else f"{sys.executable} -m pip"
_QUOTED = 400
"""The most characters of any one particular in an error: room for a path, or for another error's sentence."""
_LONGEST = {"value": 80, "cause": 1000}


@cache
def catalogue(language: Language) -> dict[str, str]:
    sentences: dict[str, str] = {}
    for path in sorted(Path(__file__).with_name("data").glob("*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            sentences.update((row["key"], row[language]) for row in csv.DictReader(file))
    return sentences


def say(key: str, language: Language, /, **values: object) -> str:
    """Any sentence may use `{environment}`, this Python's folder, and `{pip}`, the command that installs there."""
    return catalogue(language)[key].format(pip=_PIP, environment=sys.prefix, **values)


def explain(error: Problem | ModelError, language: Language) -> str:
    """One line that names the cause and what to do."""
    values = {
        name: shortened(it, _LONGEST.get(name, _QUOTED)) if isinstance(it, str | Path) else it
        for name, it in error.values.items()
    }
    return one_line(say(f"error.{error.code}", language, **values))


def shortened(text: str | Path, limit: int = _QUOTED) -> str:
    """Both its ends, which is enough to find it again."""
    text = str(text)
    return text if len(text) <= limit else f"{text[: limit // 2]}…{text[-(limit // 2) :]}"


def one_line(text: str) -> str:
    """Users' text may hold line breaks or terminal escapes."""
    return "".join(character if character.isprintable() or character in "\xa0\u202f" else " " for character in text)
