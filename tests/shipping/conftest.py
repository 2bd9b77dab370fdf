import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.shipping import stand_ins

ROOT = Path(__file__).resolve().parents[2]

ECHO = """
import json, os, sys
print(json.dumps({"arguments": sys.argv[1:], "folder": os.getcwd(), "code": __file__}))
sys.exit(int(os.environ.get("STATUS", 0)))
"""
# The real run.py and the real uv, on tiny wheels in a folder. Only pip's part is played, so nothing is downloaded.
START = """
import pathlib, runpy, shutil, subprocess, sys, venv
def popen(command, real=subprocess.Popen, **options):
    if command[1:4] != ["-I", "-m", "venv"]:
        return real(command, **options)
    venv.create(command[-1], symlinks=True)
    [libraries] = pathlib.Path(command[-1]).glob("lib/python*/site-packages")
    shutil.copytree(STAND_INS, libraries, dirs_exist_ok=True)
    return real(["true"], **options)
STAND_INS, sys.argv = sys.argv[1], sys.argv[2:]
subprocess.Popen = popen
runpy.run_path(sys.argv[0], run_name="__main__")
"""
RECIPE = """
[build-system]
requires = []
build-backend = "stand_ins"
backend-path = ["."]

[project]
name = "sens-dessus-dessous-referee"
version = "1"
dependencies = ["library"]
optional-dependencies.dev = ["pytest", "torch"]
"""


class Checkout:
    """A copy of run.py with a tiny recipe, whose `referee` and `pytest` only say how they were called."""

    def __init__(self, scratch):
        self.folder, self.desk, self.notes = scratch / "Soirée d'été [1]", scratch / "desk", scratch / "notes"
        self._stand_ins, self._wheels = scratch / "stand-ins", scratch / "wheels"
        files = {
            self.folder / "api/cli/main.py": "import library; assert library.VERSION == 1" + ECHO,
            self.folder / "pyproject.toml": RECIPE,
            self.folder / "constraints.txt": "library==1\ntorch==2.13.0\n",
            self.desk / "api/__init__.py": "raise SystemExit('the user has a package of the same name')",
            self._stand_ins / "pip.py": "import stand_ins; stand_ins.pip()",
            self._stand_ins / "uv.py": "import stand_ins; stand_ins.uv()",
            self.notes: "",
        }
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        for folder in (self._stand_ins, self.folder):
            shutil.copy(stand_ins.__file__, folder)
        shutil.copy(ROOT / "run.py", self.folder)
        self._wheels.mkdir()
        for name, version, text in [
            *(("library", version, f"VERSION = {version}") for version in "12"),
            *(("pip", "1", ""), ("pytest", "1", ECHO), ("torch", "2.13.0", "")),
        ]:
            stand_ins.write_wheel(self._wheels, name, version, {f"{name}.py": text})

    def start(self, *arguments, before="", **variables):
        command = [sys.executable, "-S", "-P", "-c", before + START, self._stand_ins, self.folder / "run.py"]
        places = {"NOTES": str(self.notes), "WHEELS": str(self._wheels), "REAL_UV": find_uv_bin()}
        return subprocess.Popen(
            [*command, *arguments],
            cwd=self.desk,
            env={**os.environ, "PYTHONPATH": "", **places, **variables},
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
        """The tool and the last word of each installation since the last time that this was asked."""
        calls = [json.loads(line) for line in self.notes.read_text().splitlines()]
        self.notes.write_text("")
        return [f"{call[0]} {call[-1]}" for call in calls if "install" in call]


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
