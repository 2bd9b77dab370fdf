import ast
import ctypes
import json
import os
import runpy
import shutil
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import run
from tests.shipping.conftest import ROOT

CPU_TORCH, PROJECT = "pip torch==2.13.0+cpu", "pip ."


def wait_for_the_long_install(checkout, process):
    while "--editable" not in checkout.notes.read_text():
        assert process.poll() is None
        time.sleep(0.02)


def test_the_first_run_sets_up_then_hands_over_arguments_folder_output_and_status(checkout):
    words = ["check", "clé à molette.jpg", "--card", "C + violet; $HOME", "--json"]
    result = checkout.run(*words, STATUS="2")
    assert json.loads(result.stdout) == {
        "arguments": words,
        "folder": str(checkout.desk),
        "code": str(checkout.folder / "api/cli/main.py"),
    }
    assert result.returncode == 2
    assert "Installing" in result.stderr
    assert checkout.installs() == [CPU_TORCH, PROJECT]


def test_a_later_run_is_silent_and_needs_no_network(ready):
    result = ready.run(PRETEND="offline")
    assert (json.loads(result.stdout)["arguments"], result.stderr, ready.installs()) == ([], "", [])


def test_the_tests_get_their_tools_once_and_their_arguments(ready):
    called = json.loads(ready.run("test", "-k", "a and b").stdout)
    assert (called["arguments"], called["folder"]) == (["-k", "a and b"], str(ready.folder))
    assert ready.run("test", STATUS="5").returncode == 5
    assert ready.run().returncode == 0
    assert ready.installs() == ["pip .[dev]"]


def test_the_app_still_starts_after_the_tests_tools_could_not_be_had(ready):
    assert ready.run("test", PRETEND="offline").returncode == 1
    assert ready.run(PRETEND="offline").returncode == 0


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_a_change_of_recipe_installs_again(ready, name):
    with (ready.folder / name).open("a") as file:
        file.write("# changed\n")
    assert ready.run().returncode == 0
    assert ready.installs() == [PROJECT]


@pytest.mark.parametrize("carry", [shutil.move, lambda old, new: shutil.copytree(old, new, symlinks=True)])
def test_a_moved_or_copied_folder_runs_its_own_code_offline(ready, carry):
    ready.folder = carry(ready.folder, ready.folder.with_name("ailleurs"))
    assert json.loads(ready.run(PRETEND="offline").stdout)["code"] == str(ready.folder / "api/cli/main.py")


def test_an_environment_whose_python_is_gone_is_made_again(ready):
    python = ready.folder / ".venv/bin/python"
    python.unlink()
    python.symlink_to(ready.folder / "uninstalled")
    assert ready.run().returncode == 0
    assert ready.installs() == [CPU_TORCH, PROJECT]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_set_up_goes_on_from_where_it_was(checkout, stop):
    process = checkout.start(PRETEND="slow")
    wait_for_the_long_install(checkout, process)
    os.killpg(process.pid, stop)
    messages = process.communicate()[1]
    if stop == signal.SIGINT:
        assert (process.returncode, "Start again" in messages) == (130, True)
    assert checkout.run().returncode == 0
    assert checkout.installs() == [CPU_TORCH, PROJECT, PROJECT]


@pytest.mark.parametrize("emptied", ["torch.py", "torch-*/RECORD"])
def test_a_half_written_package_is_installed_again(ready, emptied):
    next(ready.folder.glob(".venv/ready-*")).unlink()
    next(ready.folder.glob(f".venv/lib/*/site-packages/{emptied}")).write_text("")
    assert ready.run().returncode == 0
    assert ready.installs() == [CPU_TORCH, PROJECT]


def test_two_copies_at_once_install_once(checkout):
    first = checkout.start(PRETEND="slow")
    wait_for_the_long_install(checkout, first)
    second = checkout.start()
    waiting = second.stderr.readline()
    checkout.notes.with_name("go").touch()
    assert [json.loads(process.communicate()[0])["arguments"] for process in (first, second)] == [[], []]
    assert "Waiting" in waiting
    assert checkout.installs() == [CPU_TORCH, PROJECT]


@pytest.mark.parametrize(("pretend", "warned"), [("no-cpu-torch", False), ("no-cpu-torch no-uv", True)])
def test_the_large_torch_is_the_last_resort(checkout, pretend, warned):
    result = checkout.run(PRETEND=pretend)
    assert (result.returncode, "3 GB" in result.stderr) == (0, warned)
    assert checkout.installs() == [CPU_TORCH, "pip uv", "uv torch==2.13.0", PROJECT]


def test_a_failed_set_up_is_explained_in_the_language_of_the_game_and_tried_again(checkout):
    result = checkout.run("deck", "--language=fr", PRETEND="offline")
    assert (result.returncode, result.stdout) == (1, "")
    assert "Vérifiez la connexion" in result.stderr.splitlines()[-1]
    assert checkout.run().returncode == 0


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "Make room"),
        ("HINT: This error might have occurred since this system does not have Windows Long Path support", "too long"),
        ("Retrying (Retry(total=0)) after SSLError: [SSL: CERTIFICATE_VERIFY_FAILED]", "the computer's date"),
        ("ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE.", "damaged"),
        ("ERROR: Could not install packages due to an OSError: [WinError 32] The process cannot", "other windows"),
        ("ERROR: No matching distribution found for openvino", "constraints.txt"),
        ("Segmentation fault", "The set-up failed"),
    ],
)
def test_a_failure_is_shown_and_blamed_on_its_real_cause(ready, complaint, advice):
    *_, shown, told = ready.run("test", PRETEND="offline", COMPLAINT=complaint).stderr.splitlines()
    assert (shown, advice in told, "internet" in told) == (complaint, True, False)


@pytest.fixture
def on_windows(monkeypatch):
    """run.py as Windows loads it, for a user of this name."""

    def loaded(user="Éloïse", has_runtime=True):
        def library(name):
            if not has_runtime:
                raise FileNotFoundError(name)

        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            patch.setattr(os.path, "expanduser", lambda _: f"/c/Users/{user}")
            patch.delenv("REFEREE_INSTALL", raising=False)
            names = runpy.run_path(str(ROOT / "run.py"))
        monkeypatch.setattr(ctypes, "CDLL", library)
        return SimpleNamespace(**names)

    return loaded


def test_on_windows_the_environment_is_short_wherever_the_folder_was_unzipped(on_windows):
    script = on_windows()
    script.refuse_unready_windows()
    assert Path(script.VENV) == Path("/c/Users/Éloïse/.sens-dessus-dessous/venv").absolute()


@pytest.mark.parametrize(("case", "named"), [({"user": "x" * 50}, "REFEREE_INSTALL"), ({"has_runtime": False}, "vc_r")])
def test_what_windows_lacks_is_named(on_windows, case, named):
    with pytest.raises(SystemExit, match=named):
        on_windows(**case).refuse_unready_windows()


def mac(release, machine):
    return f"p.system = lambda: 'Darwin'; p.mac_ver = lambda: ['{release}']; p.machine = lambda: '{machine}'"


def windows(build):
    return f"p.system = lambda: 'Windows'; sysconfig.get_platform = lambda: '{build}'"


def changed(code):
    return f"import platform as p, shutil, sys, sysconfig, types; {code}\n"


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("sys.version_info = 3, 9, 6; p.python_version = lambda: '3.9.6'", "Python 3.9.6"),
        ("sys.version_info = 3, 15, 0; p.python_version = lambda: '3.15.0'", "Python 3.15.0"),
        ("p.python_implementation = lambda: 'PyPy'", "PyPy"),
        ("sysconfig.get_config_var = lambda name: 1", "free-threaded"),
        ("sys.maxsize = 2**31 - 1", "32-bit"),
        ("p.libc_ver = lambda: ('', '')", "without glibc"),
        ("p.libc_ver = lambda: ('glibc', '2.27')", "glibc 2.27"),
        ("p.libc_ver = lambda: ('glibc', '2.31'); p.machine = lambda: 'aarch64'", "aarch64, glibc 2.31"),
        (mac("15.1", "x86_64"), "macos x86_64"),
        (mac("14.7.1", "arm64"), "14.7.1"),
        (windows("win-arm64"), "windows arm64"),
        ("p.system = lambda: 'FreeBSD'", "freebsd"),
        ("sys.modules['ensurepip'] = None", "sudo apt install python3."),
        ("shutil.disk_usage = lambda path: types.SimpleNamespace(free=10**8)", "3 GB free"),
    ],
)
def test_what_cannot_work_is_named_in_one_line_before_any_download(checkout, change, named):
    result = checkout.run(before=changed(change))
    [line] = result.stderr.splitlines()
    assert named in line
    assert (result.returncode, checkout.installs(), (checkout.folder / ".venv").exists()) == (1, [], False)


@pytest.mark.parametrize("change", [mac("15.0", "arm64"), mac("26.1", "arm64"), windows("win-amd64")])
def test_supported_systems_are_let_through(checkout, change):
    assert checkout.run(before=changed(change)).returncode == 0


def test_a_folder_that_cannot_be_written_to_is_named(checkout):
    (checkout.folder / ".venv.lock").mkdir()  # root may write anywhere, but not over a folder
    [line] = checkout.run().stderr.splitlines()
    assert line.startswith(f"Cannot set up in {checkout.folder}")


def test_run_py_alone_asks_for_the_whole_folder(checkout):
    (checkout.folder / "pyproject.toml").unlink()
    assert "Unzip the whole folder" in checkout.run().stderr


def test_it_uses_no_syntax_that_python_2_lacks():
    tree = ast.parse((ROOT / "run.py").read_bytes(), feature_version=(3, 4))
    too_new = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.YieldFrom)
    fields = ("returns", "annotation", "kwonlyargs", "cause")
    assert not [node for node in ast.walk(tree) if isinstance(node, too_new)]
    assert not [node for node in ast.walk(tree) if any(getattr(node, field, None) for field in fields)]


def test_its_pythons_are_those_of_the_package():
    (_, oldest), (_, newest) = run.OLDEST_PYTHON, run.NEWEST_PYTHON
    assert f'requires-python = ">=3.{oldest},<3.{newest + 1}"' in (ROOT / "pyproject.toml").read_text()
    assert all(f"3.{oldest}" in sentence and f"3.{newest}" in sentence for sentence in run.SENTENCES["python"])
