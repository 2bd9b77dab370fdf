"""Every sentence exists in both languages, and every error has the sentence that its values fit."""

import ast
import csv
import re
import sys
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

from api.translations import catalogue, say

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "api/translations/data").glob("*.csv"))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name is not None}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


@pytest.fixture(scope="module")
def nodes():
    paths = (path for package in ("api", "engine", "models", "verifier") for path in (ROOT / package).rglob("*.py"))
    return [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]


def faults(call, key, given=()):
    """What would go wrong in wording `key` with this call's values."""
    if key not in catalogue("en"):
        return [f"{key} has no sentence"]
    names = {keyword.arg for keyword in call.keywords}
    missing = set() if None in names else placeholders(catalogue("en")[key]) - names - {*given, "pip"}
    return [f"{key} is not given {name}" for name in missing]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_sentence_has_both_languages_with_the_same_placeholders(path):
    header, *rows = rows_of(path)
    assert header == ["key", "en", "fr"]
    assert [row for row in rows if len(row) != 3 or not all(map(str.strip, row))] == []
    assert [key for key, english, french in rows if placeholders(english) != placeholders(french)] == []


def test_no_key_stands_twice():
    keys = Counter(row[0] for path in FILES for row in rows_of(path)[1:])
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_error_that_is_raised_can_be_worded(nodes):
    errors = {"Problem", "ModelError"}
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    while more := {node.name for node in classes if errors & set(map(name_of, node.bases))} - errors:
        errors |= more
    # Where the code stands among the arguments, and the values that the callee adds.
    makers = dict.fromkeys(errors, (0, ())) | {"IllegalAction": (1, ("rule",)), "problem": (0, ("file", "row"))}
    found = [
        faults(call, f"error.{code}", maker[1])
        for call in nodes
        if isinstance(call, ast.Call) and (maker := makers.get(name_of(call.func))) and len(call.args) > maker[0]
        for code in literals(call.args[maker[0]])
    ]
    assert len(found) > 200
    assert [fault for of_call in found for fault in of_call] == []


def test_every_sentence_that_is_said_exists_and_gets_its_values(nodes):
    calls = [node for node in nodes if isinstance(node, ast.Call) and name_of(node.func) == "say"]
    found = [faults(call, key) for call in calls for key in literals(call.args[0])]
    assert len(found) > 50
    assert [fault for of_call in found for fault in of_call] == []


@pytest.mark.parametrize("language", ["en", "fr"])
def test_advice_to_install_names_this_environments_pip(language):
    assert [key for key, sentence in catalogue(language).items() if re.search(r"\bpip (un)?install", sentence)] == []
    assert sys.executable in say("error.yolo_missing", language)
