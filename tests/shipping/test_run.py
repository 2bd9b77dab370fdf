import ast
import ctypes
import json
import os
import runpy
import shutil
import signal
import socket
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import run
from tests.shipping.conftest import ROOT

APP, CPU_TORCH = ["pip uv", "uv ."], "pip torch==2.13.0+cpu"


def wait_for_the_long_install(checkout, process):
    while not checkout.notes.with_name("building").exists():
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
    assert checkout.installs() == APP
    assert not list(checkout.folder.glob(".venv/tmp*")) + list(checkout.folder.glob(".venv/downloads/*/*"))
    assert not list(checkout.folder.glob(".venv/lib/*/site-packages/torch*"))


def test_a_later_run_is_silent_and_needs_no_network(ready):
    result = ready.run(PRETEND="offline")
    assert (json.loads(result.stdout)["arguments"], result.stderr, ready.installs()) == ([], "", [])


def test_the_tests_get_their_tools_once_and_their_arguments(ready):
    called = json.loads(ready.run("test", "-k", "a and b").stdout)
    assert (called["arguments"], called["folder"]) == (["-k", "a and b"], str(ready.folder))
    assert ready.run("test", STATUS="5").returncode == 5
    assert ready.run().returncode == 0
    assert ready.installs() == ["pip uv", CPU_TORCH, "uv .[dev]"]


def test_the_app_still_starts_after_the_tests_tools_could_not_be_had(ready):
    assert ready.run("test", PRETEND="offline").returncode == 1
    assert ready.run(PRETEND="offline").returncode == 0


@pytest.mark.parametrize("name", ["pyproject.toml", "constraints.txt"])
def test_a_change_of_recipe_installs_again(ready, name):
    with (ready.folder / name).open("a") as file:
        file.write("# changed\n")
    assert ready.run().returncode == 0
    assert ready.installs() == APP


@pytest.mark.parametrize("carry", [shutil.move, lambda old, new: shutil.copytree(old, new, symlinks=True)])
def test_a_moved_or_copied_folder_runs_its_own_code_offline(ready, carry):
    ready.folder = carry(ready.folder, ready.folder.with_name("ailleurs"))
    assert json.loads(ready.run(PRETEND="offline").stdout)["code"] == str(ready.folder / "api/cli/main.py")


def test_an_environment_whose_python_is_gone_is_made_again(ready):
    python = ready.folder / ".venv/bin/python"
    python.unlink()
    python.symlink_to(ready.folder / "uninstalled")
    assert ready.run().returncode == 0
    assert ready.installs() == APP


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_set_up_goes_on_from_where_it_was(checkout, stop):
    process = checkout.start(PRETEND="slow")
    wait_for_the_long_install(checkout, process)
    os.killpg(process.pid, stop)
    messages = process.communicate()[1]
    if stop == signal.SIGINT:
        assert (process.returncode, "Start again" in messages) == (130, True)
    assert checkout.run().returncode == 0
    assert checkout.installs() == APP * 2


@pytest.mark.parametrize("also_missing", [[], ["RECORD"], ["METADATA", "RECORD", "WHEEL"]])
def test_a_half_written_package_is_installed_again(ready, also_missing):
    [libraries] = ready.folder.glob(".venv/lib/*/site-packages")
    next(ready.folder.glob(".venv/ready-*")).unlink()
    (libraries / "library.py").unlink()
    for name in ["INSTALLER", *also_missing]:
        (libraries / "library-1.dist-info" / name).unlink()
    result = ready.run()
    assert result.returncode == 0, result.stderr


def test_two_copies_at_once_both_start_and_install_once(checkout):
    first = checkout.start(PRETEND="slow")
    wait_for_the_long_install(checkout, first)
    second = checkout.start()
    while checkout.notes.read_text().count("--editable") < 2:
        assert second.poll() is None
        time.sleep(0.02)
    checkout.notes.with_name("go").touch()
    outputs, messages = zip(*(process.communicate() for process in (first, second)), strict=True)
    assert [json.loads(output)["arguments"] for output in outputs] == [[], []]
    assert "".join(messages).count("+ library==1") == 1


@pytest.mark.parametrize(("pretend", "warned"), [("no-cpu-torch", False), ("no-cpu-torch no-pytorch-site", True)])
def test_the_large_torch_is_the_last_resort(checkout, pretend, warned):
    result = checkout.run("test", PRETEND=pretend)
    assert (result.returncode, "about 3 GB" in result.stderr) == (0, warned)
    assert checkout.installs() == ["pip uv", CPU_TORCH, "uv torch==2.13.0", "uv .[dev]"]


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
        ("error: failed to remove file `cv2.pyd`: Access is denied. (os error 5)", "other windows"),
        ("Segmentation fault", "The set-up failed"),
    ],
)
def test_a_failure_is_shown_and_blamed_on_its_real_cause(ready, complaint, advice):
    *_, shown, told = ready.run("test", PRETEND="offline", COMPLAINT=complaint).stderr.splitlines()
    assert (shown, advice in told, "internet" in told) == (complaint, True, False)


def test_uvs_own_words_for_no_connection_and_for_a_missing_version_are_understood(checkout):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        offline = checkout.run(INDEX=f"http://127.0.0.1:{closed.getsockname()[1]}", UV_HTTP_RETRIES="0")
    assert "internet connection" in offline.stderr.splitlines()[-1]
    (checkout.folder / "constraints.txt").write_text("library==3\n")
    assert "constraints.txt" in checkout.run().stderr.splitlines()[-1]


def test_on_a_mac_nothing_is_installed_in_a_folder_that_icloud_may_hold(checkout, tmp_path):
    on_a_mac = {"before": "import sys, subprocess, sysconfig, venv; sysconfig.get_paths(); sys.platform = 'darwin'\n"}
    on_a_mac |= {"HOME": str(tmp_path / "Éloïse"), "REFEREE_INSTALL": ""}
    assert checkout.run(**on_a_mac).returncode == 0
    assert (list(checkout.folder.glob(".venv*")), (tmp_path / "Éloïse/.sens-dessus-dessous/venv").is_dir()) == (
        [],
        True,
    )
    checkout.folder = shutil.move(checkout.folder, tmp_path / "Bureau")
    moved = checkout.run(PRETEND="offline", **on_a_mac)
    assert json.loads(moved.stdout)["code"] == str(tmp_path / "Bureau/api/cli/main.py")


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
        (mac("13.7.1", "arm64"), "13.7.1"),
        (windows("win-arm64"), "windows arm64"),
        ("p.system = lambda: 'FreeBSD'", "freebsd"),
        ("sys.modules['ensurepip'] = None", "sudo apt install python3."),
        ("shutil.disk_usage = lambda path: types.SimpleNamespace(free=10**8)", "2 GB free"),
    ],
)
def test_what_cannot_work_is_named_in_one_line_before_any_download(checkout, change, named):
    result = checkout.run(before=changed(change))
    [line] = result.stderr.splitlines()
    assert named in line
    assert (result.returncode, checkout.installs(), (checkout.folder / ".venv").exists()) == (1, [], False)


@pytest.mark.parametrize("change", [mac("14.0", "arm64"), mac("26.1", "arm64"), windows("win-amd64")])
def test_supported_systems_are_let_through(checkout, change):
    assert checkout.run(before=changed(change)).returncode == 0


def test_a_folder_that_cannot_be_written_to_is_named(checkout):
    refused = "import os\ndef mkdir(*_): raise PermissionError(13, 'Permission denied')\nos.mkdir = mkdir\n"
    [line] = checkout.run(before=refused).stderr.splitlines()  # root may write anywhere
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
