"""`referee serve` as a real process: killed, started twice, and short of its port."""

import json
import random
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from api.cli.main import main
from api.web import server
from tests.api.web.fakes import photo
from tests.api.web.serving import eventually
from tests.api.web.table import Table

COMMAND = [sys.executable, "-m", "tests.api.web.fake_process", "serve", "--no-browser", "--json"]


@pytest.fixture
def start():
    with ExitStack() as stack:

        def started(*options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
            process = stack.enter_context(
                subprocess.Popen([*COMMAND, *options], cwd=Path(__file__).parents[3], **pipes)
            )
            stack.callback(process.kill)
            line = process.stdout.readline()
            assert line, process.stderr.read()
            addresses = json.loads(line)
            client = stack.enter_context(httpx.Client(base_url=addresses["url"], timeout=60, trust_env=False))
            return process, client, addresses["join_url"]

        yield started


def listening(process):
    return [it.laddr.ip for it in psutil.Process(process.pid).net_connections() if it.status == psutil.CONN_LISTEN]


def test_whatever_was_acknowledged_outlives_kill_9(start, home):
    process, client, join_url = start("--port", "0", "--lan")
    port, acknowledged = str(client.base_url.port), {}
    table = Table(client, cards="paper", pawns="players", verdicts="instant")
    with httpx.Client(base_url=join_url.partition("/join/")[0], timeout=60, trust_env=False) as phone:
        phone.get(join_url)
        phone.put("/api/phone/seat", json={"player": "Léo"}).raise_for_status()

        def keep_playing(sender, player):
            with suppress(httpx.TransportError):
                while True:
                    name = f"photo-{random.getrandbits(64)}"
                    table.send(photo(), sender, id=name, player=player, card="long").raise_for_status()
                    acknowledged[name] = player

        for moment in (0.0, 0.013):
            wanted = len(acknowledged) + 6
            players = [threading.Thread(target=keep_playing, args=it) for it in ((client, "Gina"), (phone, "Léo"))]
            for thread in players:
                thread.start()
            eventually(lambda wanted=wanted: len(acknowledged) >= wanted)
            time.sleep(moment)
            process.kill(), process.wait()
            for thread in players:
                thread.join()
            process, *_ = start("--port", port)
            placements = table.judged()["placements"]
            assert acknowledged.items() <= {it["id"]: it["player"] for it in placements}.items()
            assert {it["verdict"] for it in placements} == {"yes"}
            assert all(phone.get(it["picture"]).content.endswith(b"\xff\xd9") for it in placements)

    table.do("call_challenge"), table.do("start_challenge", card={"text": "rond"})
    process.kill(), process.wait()
    with closing(sqlite3.connect(home / "games.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    start("--port", port)
    assert (table.game["challenge"]["paused"], table.game["challenge"]["seconds_left"]) == (True, 40)
    assert table.do("resume_hourglass")["challenge"]["deadline"]


def test_it_listens_on_loopback_alone_and_a_second_copy_leads_to_the_first(start, capsys, monkeypatch):
    process, client, join_url = start("--port", "0")
    table, opened = Table(client), []
    assert (listening(process), join_url) == (["127.0.0.1"], None)
    monkeypatch.setattr("webbrowser.open", opened.append)
    assert [main(["serve", "--no-browser"]), main(["serve"])] == [1, 0]
    assert opened == [str(client.base_url).rstrip("/")]
    assert f"already running, at {opened[0]}" in capsys.readouterr().err
    assert table.game["phase"] == "playing"

    if sys.platform != "win32":
        with client.stream("GET", "/api/events"):
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        assert process.stderr.read().endswith("Stopped. Everything is saved.\n")


def test_a_busy_port_is_named_if_it_was_asked_for_and_passed_over_if_not(capsys, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port), "--no-browser"]) == 1
        assert f"Port {port} cannot be used" in capsys.readouterr().err
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.listen(None) as listener:
            assert listener.port != port


def test_a_camera_that_cannot_be_used_is_named(capsys, tmp_path):
    assert main(["serve", "--port", "0", "--no-browser", "--camera", str(tmp_path / "nothing.mp4")]) == 1
    assert "nothing.mp4: file not found" in capsys.readouterr().err


@pytest.mark.parametrize("after", [0, 0.3])
def test_it_stops_cleanly_while_the_detector_loads(referee, after):
    command = [sys.executable, "-m", "api.cli.main", "serve", "--no-browser", "--port", "0", "--language", "en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8") as process:
        assert "The model is ready.\n" in process.stdout
        time.sleep(after)
        process.terminate()
        assert process.stdout.read() == "Stopped. Everything is saved.\n"
    assert process.returncode == 0
