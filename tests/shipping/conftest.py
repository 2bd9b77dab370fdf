import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

ECHO = """
import json, os, sys
print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd(), "code": __file__}))
sys.exit(int(os.environ.get("STATUS", 0)))
"""
# The real run.py, with one change: its new environment gets stand-ins for pip, uv and pytest, so nothing is downloaded.
START = """
import pathlib, runpy, shutil, subprocess, sys
def call(command, real=subprocess.call, **options):
    if command[1:4] != ["-I", "-m", "venv"]:
        return real(command, **options)
    status = real([*command, "--without-pip"], **options)
    [libraries] = pathlib.Path(command[-1]).glob("lib/python*/site-packages")
    shutil.copytree(STAND_INS, libraries, dirs_exist_ok=True)
    return status
STAND_INS, sys.argv = sys.argv[1], sys.argv[2:]
subprocess.call = call
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Checkout:
    """A copy of run.py and its recipe, whose `referee` and `pytest` only say how they were called."""

    def __init__(self, scratch):
        self.folder, self.desk, self.notes = scratch / "Soirée d'été [1]", scratch / "desk", scratch / "notes"
        self._stand_ins = scratch / "stand-ins"
        files = {
            self.folder / "api/cli/main.py": ECHO,
            self.desk / "api/__init__.py": "raise SystemExit('the user has a package of the same name')",
            self._stand_ins / "pytest.py": ECHO,
            self._stand_ins / "pip.py": "import stand_in_pip; stand_in_pip.main('pip')",
            self._stand_ins / "uv.py": "import stand_in_pip; stand_in_pip.main('uv')",
            self._stand_ins / "pip-1.dist-info/METADATA": "Name: pip\nVersion: 1\n",
            self._stand_ins / "pip-1.dist-info/INSTALLER": "pip",
            self._stand_ins / "pip-1.dist-info/RECORD": "pip-1.dist-info/INSTALLER,,3\n",
            self.notes: "",
        }
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        shutil.copy(Path(__file__).with_name("stand_in_pip.py"), self._stand_ins)
        for name in ("run.py", "pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / name, self.folder)

    def start(self, *arguments, before="", **variables):
        command = [sys.executable, "-S", "-P", "-c", before + START, self._stand_ins, self.folder / "run.py"]
        return subprocess.Popen(
            [*command, *arguments],
            cwd=self.desk,
            env={**os.environ, "PYTHONPATH": "", "NOTES": str(self.notes), **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    def run(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output, messages = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output, messages)

    def installs(self):
        """The tool and the last word of each call since the last time that this was asked."""
        calls = [json.loads(line) for line in self.notes.read_text().splitlines()]
        self.notes.write_text("")
        return [f"{call[0]} {call[-1]}" for call in calls]


@pytest.fixture
def checkout(tmp_path):
    if sys.platform != "linux":
        pytest.skip("the stand-ins follow the set-up on Linux")
    return Checkout(tmp_path)


@pytest.fixture
def ready(checkout):
    assert checkout.run().returncode == 0
    checkout.installs()
    return checkout
