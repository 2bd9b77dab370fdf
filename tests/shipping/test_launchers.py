import re
import shutil
import subprocess
import sys

import pytest

import run
from tests.shipping.conftest import ROOT

MAC, WINDOWS = "start-macos.command", "start-windows.bat"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="on a Mac the launcher would find the real Python")


@pytest.fixture
def programs(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("dirname", "cat"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def double_click(programs, files=(MAC, "run.py")):
    folder = programs.with_name("Soirée d'été")
    folder.mkdir()
    for name in files:
        shutil.copy(ROOT / name, folder)
    return subprocess.run([folder / MAC], env={"PATH": str(programs)}, input="\n", capture_output=True, text=True)


def add_python(programs, name, script):
    (programs / name).write_text(f"#!/bin/sh\n{script}\n")
    (programs / name).chmod(0o755)


@on_linux
def test_a_missing_python_is_explained_in_both_languages(programs):
    add_python(programs, "python3", "echo the developer tools were offered")
    result = double_click(programs)
    assert "a besoin de Python" in result.stdout and "needs Python" in result.stdout
    assert "offered" not in result.stdout
    assert result.returncode == 1


@on_linux
@pytest.mark.parametrize("status", [0, 3])
def test_the_first_python_that_works_is_used_and_an_error_stays_on_screen(programs, status):
    add_python(programs, "python3.14", "exit 127")
    add_python(programs, "python3.12", f'[ "$1" = -c ] && exit 0; echo "started $1"; exit {status}')
    result = double_click(programs)
    assert result.stdout.splitlines()[0] == f"started {programs.parent}/Soirée d'été/run.py"
    assert (result.returncode, "Press Return" in result.stdout) == (status, status != 0)


@on_linux
def test_a_launcher_taken_out_of_its_folder_says_so(programs):
    assert "beside run.py" in double_click(programs, files=[MAC]).stdout


@pytest.mark.parametrize("name", [MAC, WINDOWS])
def test_a_launcher_looks_for_the_pythons_that_run_py_accepts(name):
    versions = {int(minor) for minor in re.findall(r"\b3\.(\d+)", (ROOT / name).read_text(encoding="utf-8"))}
    assert versions == set(range(run.OLDEST_PYTHON[1], run.NEWEST_PYTHON[1] + 1))


def test_the_windows_launcher_is_written_as_cmd_needs():
    content = (ROOT / WINDOWS).read_bytes()
    assert content.count(b"\n") == content.count(b"\r\n")
    assert content.partition(b"chcp 65001")[0].isascii()
    assert set(re.findall(rb"(?:goto |call :)(\w+)", content)) == set(re.findall(rb"^:(\w+)", content, re.MULTILINE))
