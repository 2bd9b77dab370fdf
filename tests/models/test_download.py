import dataclasses
import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from models.download import source_folder
from models.encoder import no_progress
from models.errors import ModelError
from models.record import find_record
from models.runtime import silence_telemetry

FILES = {"config.json": b'{"a": {}}', "tokenizer.json": b'{"b": {}}', "model.safetensors": b"weights" * 1000}
RECORD = dataclasses.replace(find_record(None), weights_sha256=hashlib.sha256(FILES["model.safetensors"]).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, name))
        self.server.agents.add(self.headers["User-Agent"])
        content = self.server.files.get(name, b"")
        self.send_response(self.server.status if content else 404)
        self.send_header("X-Repo-Commit", RECORD.revision)
        self.send_header("ETag", hashlib.sha256(name.encode()).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for Hugging Face on loopback, and an empty cache."""
    silence_telemetry()
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.status, server.requests, server.agents = dict(FILES), 200, [], set()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refusal():
    with pytest.raises(ModelError) as caught:
        source_folder(RECORD, no_progress)
    return caught.value.code


def test_files_are_downloaded_once_with_progress_and_nothing_about_the_user(hub):
    fractions = []
    assert contents(source_folder(RECORD, lambda step, fraction: fractions.append(fraction))) == FILES
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)
    assert {name for _, name in hub.requests} == set(FILES)
    assert not any("torch" in agent or "agent/" in agent for agent in hub.agents)
    hub.requests.clear()
    source_folder(RECORD, no_progress)
    assert hub.requests == []


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_alone_is_downloaded_again(hub, name):
    (source_folder(RECORD, no_progress) / name).write_bytes(FILES[name][:-1])
    hub.requests.clear()
    assert contents(source_folder(RECORD, no_progress)) == FILES
    assert [file for method, file in hub.requests if method == "GET"] == [name]


def test_weights_that_keep_arriving_damaged_are_refused(hub):
    hub.files["model.safetensors"] = b"the login page of a hotel"
    assert refusal() == "model_download_damaged"


@pytest.mark.parametrize("status", [403, 503])
def test_a_hub_that_does_not_serve_is_asked_once(hub, status):
    hub.status = status
    assert (refusal(), len(hub.requests)) == ("model_unreachable", 1)


def test_what_a_killed_download_left_is_removed_but_not_one_under_way(hub):
    folder = source_folder(RECORD, no_progress)
    abandoned, under_way = (folder.parents[1] / "blobs" / f"{name}.incomplete" for name in "ab")
    abandoned.touch()
    under_way.touch()
    os.utime(abandoned, (0, 0))
    (folder / "model.safetensors").unlink()
    source_folder(RECORD, no_progress)
    assert (abandoned.exists(), under_way.exists()) == (False, True)


def test_a_full_disk_is_not_taken_for_a_missing_network(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(OSError, match="space") as caught:
        source_folder(RECORD, no_progress)
    assert caught.value.filename == str(tmp_path / "hub")


def test_a_missing_model_and_no_network_give_one_line_without_waiting(tmp_path):
    start = "import sys, time; time.sleep = sys.exit; from api.cli.main import main; sys.exit(main())"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        variables = {
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "REFEREE_CACHE": str(tmp_path / "cache"),
        }
        result = subprocess.run(
            [sys.executable, "-c", start, "prepare"], env=os.environ | variables, capture_output=True, text=True
        )
    [line] = result.stderr.splitlines()
    assert "Connect to the internet once" in line
    assert (result.returncode, result.stdout) == (1, "")
