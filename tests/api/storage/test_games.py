"""The file of games: its versions, and a disk that lets it down."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from api.storage.database import FILE_NAME, MIGRATIONS, Database, StorageError
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import eventually, serve  # noqa: F401
from tests.api.web.table import Table, refused

SAMPLE = Path(__file__).with_name("games_version_1.sql")


def run(home, script):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / FILE_NAME)) as connection:
        connection.executescript(script)


def test_a_file_of_version_1_opens(home, serve):  # noqa: F811
    run(home, SAMPLE.read_text(encoding="utf-8"))
    client = serve().client
    (listed,) = client.get("/api/games").json()["games"]
    game = client.get(f"/api/games/{listed['id']}").json()
    assert game["standings"] == [{"player": "Gina", "points": 3}, {"player": "Léo", "points": 0}]
    assert [it["judgement"]["traits"][0]["verdict"] for it in game["placements"]] == ["yes", "no"]
    assert client.get(game["placements"][0]["picture"]).content.startswith(b"\xff\xd8")
    assert client.get("/api/decks").json()["decks"][0]["name"] == "mine"
    assert client.get("/api/app").json()["camera"]["zones"]["ignored"] == [[[0, 0], [0.5, 0], [0, 0.5]]]


def test_a_migration_is_all_or_nothing(home):
    run(home, SAMPLE.read_text(encoding="utf-8"))
    step = ["ALTER TABLE games ADD COLUMN title TEXT DEFAULT 'none'"]
    with pytest.raises(StorageError):
        Database(home, [*MIGRATIONS, [*step, "SELECT * FROM nowhere"]])
    Database(home).close()
    with closing(Database(home, [*MIGRATIONS, step])) as database, database.reading() as connection:
        assert connection.execute("SELECT title FROM games").fetchall() == [("none",)]


@pytest.mark.parametrize("code", ["games_newer", "games_damaged"])
def test_a_newer_or_damaged_file_is_refused_untouched(home, code):
    run(home, f"CREATE TABLE future (thing); PRAGMA user_version = {len(MIGRATIONS) + 1}")
    if code == "games_damaged":
        (home / FILE_NAME).write_bytes(b"not a database" * 100)
    before = (home / FILE_NAME).read_bytes()
    with pytest.raises(StorageError) as refusal:
        Database(home)
    assert refusal.value.code == code
    assert [(file.name, file.read_bytes()) for file in home.iterdir()] == [(FILE_NAME, before)]


@pytest.mark.parametrize(
    ("harm", "code"),
    [
        ("UPDATE entries SET record = '{' WHERE number = 2", "record_invalid"),
        ("UPDATE pictures SET facts = '{}'", "record_invalid"),
        ("UPDATE verdicts SET record = json_set(record, '$.version', 99)", "record_newer"),
    ],
)
def test_an_unreadable_game_keeps_no_other_from_being_played(home, serve, harm, code):  # noqa: F811
    run(home, f"{SAMPLE.read_text(encoding='utf-8')}{harm}")
    client = serve().client
    path = f"/api/games/{client.get('/api/games').json()['games'][0]['id']}"
    assert refused(client.get(path)) == (422, code)
    assert Table(client).game["phase"] == "playing"
    assert client.delete(path).status_code == 204


def test_on_a_full_disk_a_move_is_refused_whole_and_verdicts_wait(serve):  # noqa: F811
    referee = FakeReferee()
    referee.free.clear()
    served = serve(referee)
    table = Table(served.client, verdicts="instant")
    table.find("Gina")
    table.do("draw", player="Léo", tier="red")

    def allow(pages):
        with served.app.database.reading() as connection:
            connection.execute(f"PRAGMA max_page_count = {pages}")

    allow(1)  # it stays at its present size
    before = table.game
    assert refused(table.send(photo(), player="Léo", id="again")) == (424, "disk_full")
    assert table.game["version"] == before["version"]
    with served.app.database.reading() as connection:  # a verdict is small enough to fit in a page that has room
        connection.execute("PRAGMA query_only = ON")
    referee.free.set()
    eventually(lambda: served.client.get("/api/app").json()["problem"])

    with served.app.database.reading() as connection:
        connection.execute("PRAGMA query_only = OFF")
    allow(10**6)
    assert table.squares() == [1, 0]
    table.send(photo(), player="Léo", id="again").raise_for_status()
    eventually(lambda: served.client.get("/api/app").json()["problem"] is None)
    served.restart()
    assert table.squares() == [1, 3]
