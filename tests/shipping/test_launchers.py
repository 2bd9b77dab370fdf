import hashlib
import io
import json
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from uv import find_uv_bin

import run
from tests.shipping.conftest import ROOT

MAC, WINDOWS = "start-macos.command", "start-windows.bat"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="on a Mac the launcher would find the real Python")
PYTHON = '#!/bin/sh\n[ "$1" = -c ] || [ "$2" = --check-python ] && exit 0\necho "{} started $1"; exit {}\n'


@pytest.fixture
def programs(tmp_path):
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("cat", "curl", "dirname", "gzip", "mkdir", "rm", "tar", "uname"):
        (folder / name).symlink_to(shutil.which(name) or pytest.skip(f"needs {name}"))
    return folder


def double_click(programs, files=(MAC, "run.py"), **variables):
    folder = programs.with_name("Soirée d'été")
    folder.mkdir(exist_ok=True)
    for name in files:
        shutil.copy(ROOT / name, folder)
    variables = {"PATH": str(programs), "HOME": str(programs.with_name("Éloïse")), **variables}
    variables.setdefault("UV_DOWNLOAD_URL", (programs / "nothing").as_uri())
    return subprocess.run([folder / MAC], env=variables, input="\n", capture_output=True, text=True)


def add_program(programs, name, script):
    (programs / name).write_text(script)
    (programs / name).chmod(0o755)


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text.encode()), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))


@pytest.fixture
def publisher(tmp_path):
    """The variables that lead to a stand-in on loopback. It serves the real uv, and a Python that is a script."""
    site, machine = tmp_path / "site", platform.machine()
    site.mkdir()
    build = f"uv-{machine}-unknown-linux-gnu"
    pack(site / f"{build}.tar.gz", {f"{build}/uv": f'#!/bin/sh\nexec "{find_uv_bin()}" "$@"\n'})
    settings = "# system configuration generated and used by the sysconfig module\nbuild_time_vars = {}\n"
    python = {"bin/python3.13": PYTHON.format("downloaded", 0), "lib/python3.13/_sysconfigdata__linux.py": settings}
    pack(site / "python.tar.gz", {f"python/{name}": text for name, text in python.items()})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        release = {
            **{"name": "cpython", "major": 3, "minor": 13, "patch": 1, "prerelease": "", "variant": None},
            **{"arch": {"family": machine, "variant": None}, "os": "linux", "libc": "gnu"},
            "url": f"{url}/python.tar.gz",
            "sha256": hashlib.sha256((site / "python.tar.gz").read_bytes()).hexdigest(),
        }
        (site / "list.json").write_text(json.dumps({f"cpython-3.13.1-linux-{machine}-gnu": release}))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield {"UV_DOWNLOAD_URL": url, "UV_PYTHON_DOWNLOADS_JSON_URL": str(site / "list.json")}
        server.shutdown()


@on_linux
def test_a_missing_python_is_announced_in_both_languages_and_downloaded_once(programs, publisher):
    add_program(programs, "python3", "#!/bin/sh\necho the developer tools were offered")
    first, later = double_click(programs, **publisher), double_click(programs)
    assert "Je vais télécharger Python" in first.stderr and "I will download Python" in first.stderr
    assert first.stdout == later.stdout == f"downloaded started {programs.parent}/Soirée d'été/run.py\n"
    assert (first.returncode, later.returncode, later.stderr) == (0, 0, "")
    assert [path.name for path in programs.with_name("Éloïse").glob("*/*")] == ["python"]


@on_linux
@pytest.mark.parametrize("pattern", ["uv-*", "python.*"])
def test_a_download_that_was_cut_short_is_said_to_be_so_and_made_again(programs, publisher, pattern):
    [archive] = programs.with_name("site").glob(pattern)
    whole = archive.read_bytes()
    archive.write_bytes(whole[:60])
    failed = double_click(programs, **publisher)
    assert (failed.returncode, "could not be downloaded" in failed.stderr) == (1, True)
    archive.write_bytes(whole)
    assert double_click(programs, **publisher).stdout.startswith("downloaded started")


@on_linux
@pytest.mark.parametrize("status", [0, 3])
def test_the_best_python_that_works_is_used_and_an_error_stays_on_screen(programs, status):
    add_program(programs, "python3.13", "#!/bin/sh\nexit 127")
    for version in ("3.11", "3.12"):
        add_program(programs, f"python{version}", PYTHON.format(version, status))
    result = double_click(programs)
    assert result.stdout.splitlines()[0] == f"3.12 started {programs.parent}/Soirée d'été/run.py"
    assert (result.returncode, "Press Return" in result.stdout) == (status, status != 0)


@on_linux
def test_a_launcher_taken_out_of_its_folder_says_so(programs):
    assert "beside run.py" in double_click(programs, files=[MAC]).stderr


@pytest.mark.parametrize("name", [MAC, WINDOWS])
def test_a_launcher_gets_the_uv_that_was_tested(name):
    [version] = re.findall(r"^uv==(\S+)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)
    assert f"/releases/download/{version}" in (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [MAC, WINDOWS])
def test_a_launcher_looks_for_the_pythons_that_run_py_accepts(name):
    versions = {int(minor) for minor in re.findall(r"(?<![\d.])3\.(\d+)", (ROOT / name).read_text(encoding="utf-8"))}
    assert versions == set(range(run.OLDEST_PYTHON[1], run.NEWEST_PYTHON[1] + 1))


def test_the_windows_launcher_is_written_as_cmd_needs():
    content = (ROOT / WINDOWS).read_bytes()
    assert content.count(b"\n") == content.count(b"\r\n")
    assert content.partition(b"chcp 65001")[0].isascii()
    assert set(re.findall(rb"(?:goto |call :)(\w+)", content)) == set(re.findall(rb"^:(\w+)", content, re.MULTILINE))
