"""One damaged item is set aside and named, the rest is served, and `referee doctor` sees the same."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest

from api.cli.main import main
from api.services.doctor import examination
from api.storage.database import FILE_NAME, Database, StorageError
from api.storage.games import GameStore
from engine import Problem
from tests.api.storage.test_games import SAMPLE, run
from tests.api.web.fakes import FakeReferee
from tests.api.web.serving import serve  # noqa: F401
from tests.api.web.table import Table

PAGE = 4096


@pytest.fixture
def doctor(monkeypatch, capsys, home):
    """What it finds wrong with the stored files, which it must leave as they are."""

    def files():
        return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}

    def faults():
        before, status = files(), main(["doctor", "--json"])
        found = [it for it in map(json.loads, capsys.readouterr().out.splitlines()) if it["status"] != "ok"]
        assert (status, files()) == (bool(found), before)
        return " ".join(f"{it['found']} {it['mend']}" for it in found)

    checks = {topic: examination.CHECKS[topic] for topic in ("games", "learned", "review")}
    monkeypatch.setattr(examination, "CHECKS", checks)
    return faults


def told(client):
    return " ".join(client.get("/api/app").json()["set_aside"])


def spoil(file, page):
    with file.open("r+b") as opened:
        opened.seek(page * PAGE)
        opened.write(b"\xa5" * PAGE)


def two_games(serve):  # noqa: F811
    served = serve(FakeReferee())
    past = Table(served.client)
    past.find("Gina", tier="red"), past.judged(), past.do("end_game"), past.do("close")
    current = Table(served.client, ["Ana", "Bo"])
    for _ in range(12):
        current.do("draw", player="Ana", tier="green"), current.do("discard", player="Ana")
    current.do("add_object", player="Bo", card={"text": "the last entry"})
    current.judged()
    served.close()
    return past.id, current.id


def test_a_damaged_page_in_the_current_game_costs_that_game_only(serve, home, doctor):  # noqa: F811
    past, current = two_games(serve)
    assert doctor() == ""
    file = home / FILE_NAME
    spoil(file, file.read_bytes().rindex(b"the last entry") // PAGE)
    damaged = file.read_bytes()
    assert "partly damaged" in doctor()

    client = serve(FakeReferee()).client
    assert "was set aside as" in told(client) and "You can delete it" in told(client)
    assert [kept.read_bytes() for kept in home.glob("games.damaged-*")] == [damaged]
    listed = client.get("/api/games").json()["games"]
    assert [(it["id"], it.get("damaged"), it["winners"]) for it in listed] == [
        (current, True, []),
        (past, None, ["Gina"]),
    ]
    assert client.get(f"/api/games/{past}/export").status_code == 200
    table = Table(client)
    table.find("Léo")
    assert table.squares() == [0, 1]
    assert client.delete(f"/api/games/{current}").status_code == 204
    assert "You can delete it" not in told(client)


def test_whichever_page_is_damaged_a_game_is_whole_or_refused_and_the_file_is_sound_again(serve, home):  # noqa: F811
    ids = two_games(serve)
    file = home / FILE_NAME

    def entries(store, game_id):
        try:
            return store.load(game_id).entries
        except Problem:
            return []

    with closing(Database(home)) as database:
        whole = [entries(GameStore(database), it) for it in ids]
    sound, kept = file.read_bytes(), 0
    for page in range(1, len(sound) // PAGE):
        file.write_bytes(sound)
        spoil(file, page)
        with closing(Database(home)) as database:
            found = [entries(GameStore(database), it) for it in ids]
        assert all(it in (before, []) for it, before in zip(found, whole, strict=True)), page
        kept += sum(map(bool, found))
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)], page
    assert kept > 1.3 * len(sound) // PAGE


@pytest.mark.parametrize("summary", ["'{'", "'{}'", "'[]'", "x'ff00'", "CAST(x'ff' AS TEXT)"])
def test_a_bad_summary_is_written_again(serve, home, doctor, summary):  # noqa: F811
    run(home, f"{SAMPLE.read_text(encoding='utf-8')} UPDATE games SET summary = {summary}")
    assert "list of past games" in doctor()
    served = serve()
    (listed,) = served.client.get("/api/games").json()["games"]
    assert [(it["name"], it["points"]) for it in listed["players"]] == [("Gina", 3), ("Léo", 0)]
    served.close()
    assert doctor() == ""


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        ("REPLACE INTO preferences VALUES ('zones', '{')", "zones are damaged"),
        ("""REPLACE INTO preferences VALUES ('zones', '{"seats": [[[0, 9]]], "ignored": []}')""", "zones are damaged"),
        ("""REPLACE INTO preferences VALUES ('phones', '{"secret": "a", "phones": [{}]}')""", "phones is damaged"),
        ("REPLACE INTO preferences VALUES ('camera', '7')", "camera is damaged"),
        ("REPLACE INTO preferences VALUES ('current_game', '[1]')", "which game"),
        ("UPDATE decks SET cards = '{}'", "“mine” is damaged"),
        ("DELETE FROM entries WHERE number = 1", "You can delete it"),
        ("DELETE FROM verdicts", "You can delete it"),
        ("UPDATE games SET options = '[]'", "You can delete it"),
        ("UPDATE verdicts SET record = json_set(record, '$.version', 99)", "newer version"),
    ],
)
def test_a_bad_item_is_named_and_a_game_can_be_played(serve, home, doctor, harm, words):  # noqa: F811
    run(home, f"{SAMPLE.read_text(encoding='utf-8')}{harm}")
    assert words in doctor()
    client = serve().client
    assert words in told(client)
    assert [client.get(f"/api/{path}").status_code for path in ("games", "decks", "review")] == [200] * 3
    assert Table(client).game["phase"] == "playing"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (FILE_NAME, "PRAGMA user_version = 99", "newer version"),
        (FILE_NAME, b"not a database" * 99, "is damaged"),
        ("learned.sqlite3", "PRAGMA user_version = 99", "newer referee"),
        ("learned.sqlite3", b"not a database" * 99, "is damaged"),
        ("review/draft.json", b'{"version": 99}', "newer"),
        ("review/draft.json", b"{", "is damaged"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "bytes",
)
def test_the_doctor_opens_every_stored_file(home, doctor, name, content, words):
    (home / "review").mkdir(parents=True)
    if isinstance(content, bytes):
        (home / name).write_bytes(content)
    else:
        with closing(sqlite3.connect(home / name)) as connection:
            connection.execute(content)
    assert words in doctor()


def test_a_damaged_lesson_is_listed_to_be_forgotten(serve, home, doctor):  # noqa: F811
    home.mkdir()
    (home / "learned.sqlite3").write_bytes(SAMPLE.with_name("learned_version_1.sqlite3").read_bytes())
    with closing(sqlite3.connect(home / "learned.sqlite3")) as connection:
        connection.executescript("INSERT INTO objects VALUES ('bad', NULL, NULL, NULL, NULL, '{', '{}', '2020')")
    assert "--forget bad" in doctor()
    client = serve().client
    *sound, bad = client.get("/api/learned").json()["objects"]
    assert bad["damaged"] and sound and not any("damaged" in it for it in sound)
    assert client.delete("/api/learned/bad").status_code == 204


@pytest.mark.parametrize("spoilt", [b"the last entry", b"JFIF"], ids=["another game's page", "its own page"])
def test_a_deleted_game_leaves_no_picture_in_the_copy_of_a_damaged_file(serve, home, spoilt):  # noqa: F811
    past, _ = two_games(serve)
    file = home / FILE_NAME
    with closing(sqlite3.connect(file)) as connection:
        trace = connection.execute("SELECT jpeg FROM pictures").fetchone()[0][-200:-150]
    spoil(file, file.read_bytes().index(spoilt) // PAGE)
    client = serve(FakeReferee()).client
    assert any(trace in copy.read_bytes() for copy in home.glob("games.damaged-*"))
    assert client.delete(f"/api/games/{past}").status_code == 204
    assert not any(trace in kept.read_bytes() for kept in home.glob("games.*"))


def test_a_game_is_deleted_on_a_full_disk(serve, home, monkeypatch):  # noqa: F811
    """The disk is full for as long as the reserve is on it, and then has room for one picture at a time."""
    served = serve(FakeReferee())
    table, writing = Table(served.client), Database.writing
    table.find("Gina"), table.find("Léo"), table.judged()

    @contextmanager
    def cramped(database):
        with writing(database) as connection:
            size = "SELECT count(*) FROM pictures WHERE length(jpeg)"
            (before,) = connection.execute(size).fetchone()
            yield connection
            if (home / "games.reserve").exists() or before - connection.execute(size).fetchone()[0] > 1:
                raise StorageError("disk_full", folder=home)

    monkeypatch.setattr(Database, "writing", cramped)
    assert served.client.delete(table.path).status_code == 204
    assert (served.client.get("/api/games").json()["games"], (home / "games.reserve").exists()) == ([], True)
