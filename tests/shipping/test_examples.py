"""The examples of the README and of the Python page work as printed."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import api
import engine
import verifier
from api.cli.main import main

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"^\$ python3 run\.py (.+)\n((?:[^$`\n].*\n)*)", (ROOT / "README.md").read_text("utf-8"), re.M)


@pytest.fixture
def checkout(referee, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "images", tmp_path / "docs" / "images")
    monkeypatch.chdir(tmp_path)


def without_figures(text):
    """A confidence may differ by a point from one processor to another."""
    return re.sub(r"\d+", "0", text)


def test_the_readme_has_examples():
    assert len(EXAMPLES) >= 3


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[command for command, _ in EXAMPLES])
def test_a_readme_example_prints_what_is_shown(checkout, capsys, command, shown):
    assert main(shlex.split(command, comments=True)) == 0
    assert without_figures(shown) in without_figures(capsys.readouterr().out)


def test_the_python_page_runs(checkout):
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


@pytest.mark.parametrize("package", [api, engine, verifier])
def test_every_public_name_exists_and_is_documented(package):
    manual = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("python.md", "engine.md"))
    assert all(getattr(package, name) for name in package.__all__)
    assert [name for name in package.__all__ if not re.search(rf"\b{name}\b", manual)] == []
