"""docs/commands.md stays complete as commands, options and settings are added."""

import argparse
import importlib
import re

import pytest

from api.cli.main import COMMANDS
from tests.shipping.conftest import ROOT

MANUAL = (ROOT / "docs/commands.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_usage_has_exactly_its_options(command):
    parser = argparse.ArgumentParser(add_help=False)
    importlib.import_module(f"api.cli.{command}").add_arguments(parser, "en")
    usage = " ".join(re.findall(rf"^referee {command}\b.*", MANUAL, re.MULTILINE))
    assert f"[`{command}`]" in MANUAL
    assert set(re.findall(r"--[a-z-]+", usage)) == set(re.findall(r"--[a-z-]+", parser.format_usage()))


def test_every_setting_is_described():
    code = (ROOT / "api/settings.py").read_text(encoding="utf-8")
    assert set(re.findall(r"REFEREE_[A-Z_]+", MANUAL)) == set(re.findall(r"REFEREE_[A-Z_]+", code))
