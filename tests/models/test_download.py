import dataclasses
import hashlib
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy

from models.download import shard_header, source_folder, tokenizer_file
from models.encoder import no_progress
from models.errors import ModelError
from models.graphs.weights import Weights
from models.record import PICTURE, TEXT, find_record
from models.runtime import silence_telemetry

TENSORS = {"logit_scale": np.ones(1), "text_model.w": np.arange(9000.0), "vision_model.w": -np.arange(3000.0)}
WEIGHTS = safetensors.numpy.save(TENSORS)
FILES = {
    "config.json": b'{"vision_config": {}, "text_config": {}}',
    "tokenizer.model": b"ab",
    "model.safetensors": WEIGHTS,
}


def digest(content):
    return hashlib.sha256(content).hexdigest()


def shard(tower):
    end = 8 + int.from_bytes(WEIGHTS[:8], "little")
    header, _, _ = shard_header(json.loads(WEIGHTS[8:end]), tower)
    return {"megabytes": 1, "sha256": digest(header + TENSORS[f"{tower}_model.w"].tobytes())}


RECORD = dataclasses.replace(
    find_record(None),
    weights_sha256=digest(WEIGHTS),
    tokenizer_sha256=digest(b"ab"),
    towers={tower: shard(tower) for tower in (PICTURE, TEXT)},
)
WHOLE = dataclasses.replace(RECORD, towers={})


class Hub(BaseHTTPRequestHandler):
    """It goes silent once it has sent `allowance` bytes."""

    def do_HEAD(self):
        name, server = self.path.rpartition("/")[2], self.server
        server.requests.append((self.command, name))
        server.agents.add(self.headers["User-Agent"])
        whole = content = server.files.get(name, b"")
        if span := server.serves_ranges and self.headers["Range"]:
            first, last = span.removeprefix("bytes=").split("-")
            content = whole[int(first) : int(last or len(whole)) + 1]
        if stumble := (server.stumbles.get(self.command) or [None]).pop(0):
            content = b""
        self.send_response(stumble or server.status or (404 if not whole else 206 if span else 200))
        self.send_header("X-Repo-Commit", RECORD.revision)
        self.send_header("ETag", digest(name.encode()))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()[: self.server.allowance - self.server.sent]
        self.server.sent += len(content)
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A stand-in for Hugging Face on loopback, and an empty cache."""
    silence_telemetry()
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.status, server.requests, server.agents = dict(FILES), None, [], set()
        server.serves_ranges, server.sent, server.allowance = True, 0, 10**9
        server.stumbles = {}
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(hub, tmp_path):
    return lambda *towers, record=RECORD, progress=no_progress: source_folder(
        record, tmp_path / "ours", progress, towers
    )


def refusal(fetch, **options):
    with pytest.raises(ModelError) as caught:
        fetch(PICTURE, **options)
    return caught.value.code


def holds(folder, tower):
    return np.array_equal(Weights(folder, tower)["w"], TENSORS[f"{tower}_model.w"])


def test_the_image_encoder_comes_alone_once_with_progress_and_nothing_about_the_user(hub, fetch):
    fractions = []
    assert holds(fetch(PICTURE, progress=lambda step, fraction: fractions.append(fraction)), PICTURE)
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)
    assert hub.sent < 1.05 * TENSORS["vision_model.w"].nbytes
    assert not any("torch" in agent or "agent/" in agent for agent in hub.agents)
    hub.requests.clear()
    fetch(PICTURE)
    assert hub.requests == []


def test_the_rest_follows_without_a_byte_twice_and_the_shards_make_one_model(hub, fetch, tmp_path):
    fetch(PICTURE)
    folder = fetch()
    assert holds(folder, TEXT) and hub.sent < 1.05 * len(WEIGHTS)
    shards = json.loads((folder / "model.safetensors.index.json").read_bytes())["weight_map"]
    assert shards == {"text_model.w": "text.safetensors", "vision_model.w": "vision.safetensors"}
    assert tokenizer_file(RECORD, tmp_path / "ours", no_progress).read_bytes() == b"ab"
    assert not (tmp_path / "hub").exists()


@pytest.mark.parametrize("record", [RECORD, WHOLE], ids=["a tower", "a whole file"])
def test_a_broken_download_goes_on_from_where_it_was(hub, fetch, monkeypatch, record):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    hub.allowance = 15000
    assert refusal(fetch, record=record) == "model_unreachable"
    hub.allowance = 10**9
    assert holds(fetch(PICTURE, record=record), PICTURE)
    assert hub.sent < 2000 + (TENSORS["vision_model.w"].nbytes if record.towers else len(WEIGHTS))


def test_a_mirror_that_serves_only_whole_files_will_do(hub, fetch):
    hub.serves_ranges = False
    assert holds(fetch(PICTURE), PICTURE)
    hub.requests.clear()
    assert holds(fetch(TEXT), TEXT) and hub.requests == []


def test_the_model_that_an_earlier_release_downloaded_is_used(hub, fetch, tmp_path):
    earlier = tmp_path / "hub" / f"models--{RECORD.repository.replace('/', '--')}" / "snapshots" / RECORD.revision
    earlier.mkdir(parents=True)
    for name, content in FILES.items():
        (earlier / name).write_bytes(content)
    assert (fetch(PICTURE), hub.requests) == (earlier, [])


@pytest.mark.parametrize(
    ("name", "published"), [("config.json", "config.json"), ("vision.safetensors", "model.safetensors")]
)
def test_a_damaged_file_alone_is_downloaded_again(hub, fetch, name, published):
    file = fetch(PICTURE) / name
    file.write_bytes(file.read_bytes()[:-1])
    hub.requests.clear()
    assert holds(fetch(PICTURE), PICTURE)
    assert {file for _, file in hub.requests} == {published}


def test_a_damaged_beginning_is_not_built_on_for_ever(fetch):
    file = fetch(PICTURE) / "vision.safetensors"
    file.rename(file.with_name("vision.safetensors.part")).write_bytes(b"?" * 5000)
    assert holds(fetch(PICTURE), PICTURE)


@pytest.mark.parametrize("record", [RECORD, WHOLE], ids=["a tower", "a whole file"])
def test_weights_that_keep_arriving_damaged_are_refused(hub, fetch, record):
    hub.files["model.safetensors"] = WEIGHTS[:-1] + b"?"
    assert refusal(fetch, record=record) == "model_download_damaged"


def test_a_hub_that_refuses_is_asked_once(hub, fetch):
    hub.status = 403
    assert (refusal(fetch), len(hub.requests)) == ("download_refused", 1)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_asked_again_and_then_named(hub, fetch, monkeypatch, status):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    hub.status = status
    assert refusal(fetch) == "download_busy"
    hub.status, hub.stumbles = None, {"HEAD": [status] * 2, "GET": [None, status, None, status]}
    assert holds(fetch(PICTURE), PICTURE)


def test_an_untrusted_certificate_and_a_proxy_are_named(hub, fetch, monkeypatch):
    import httpx2

    for cause, code in (
        (ssl.SSLCertVerificationError("self-signed"), "download_certificate"),
        (httpx2.ProxyError("407"), "download_proxy"),
    ):

        def fail(*_, cause=cause, **__):
            raise httpx2.ConnectError("no") from cause

        monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", fail)
        assert refusal(fetch) == code


def test_a_full_disk_is_not_taken_for_a_missing_network(fetch, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(OSError, match="space") as caught:
        fetch(PICTURE)
    assert caught.value.filename.startswith(str(tmp_path / "ours"))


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
