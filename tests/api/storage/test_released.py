"""All that each release stored opens whole."""

import io
import json
import shutil
import zipfile

import pytest

from api.cli.main import main
from api.services.check.spreads import Pairing
from api.services.doctor import examination
from api.services.review.draft import reading
from tests.api.web.fakes import FakeReferee
from tests.api.web.serving import eventually, serve  # noqa: F401

RELEASE = "cc33d63"


@pytest.fixture
def copied(shared, home):
    def copy(name):
        folder = shared / "released" / RELEASE
        shutil.copytree(folder / name, home, copy_function=shutil.copyfile)
        for path in (home, *home.glob("*/")):
            path.chmod(0o700)
        return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))

    return copy


@pytest.mark.parametrize("name", ["played", "reviewed"])
def test_games_their_exports_and_learned_objects(copied, serve, name, tmp_path, capsys, monkeypatch):  # noqa: F811
    then = copied(name)
    monkeypatch.setattr(examination, "CHECKS", {it: examination.CHECKS[it] for it in ("games", "learned", "review")})
    assert main(["doctor"]) == 0
    client = serve().client
    assert {it["id"]: it["phase"] for it in client.get("/api/games").json()["games"]} == {
        key: game["phase"] for key, game in then["games"].items()
    }
    for key, shown in then["games"].items():
        game = client.get(f"/api/games/{key}").raise_for_status().json()
        assert (game["phase"], [it["name"] for it in game["players"]]) == (shown["phase"], shown["players"])
        pictures = [client.get(it["picture"]).content[:2] for it in game["placements"] if it["picture"]]
        assert pictures == [b"\xff\xd8"] * shown["pictures"]
        export = zipfile.ZipFile(io.BytesIO(client.get(f"/api/games/{key}/export").content))
        assert sum(file.endswith(".jpg") for file in export.namelist()) >= shown["pictures"]
        if shown["standings"]:
            capsys.readouterr()
            assert main(["score", export.extract("score.csv", tmp_path), "--json"]) == 0
            assert json.loads(capsys.readouterr().out)["standings"] == game["standings"] == shown["standings"]
    learned = client.get("/api/learned").json()["objects"]
    assert [[it[key] for key in ("id", "name", "colour", "views")] for it in learned] == then["learned"]
    assert all(client.get(f"/api/learned/{it['id']}/picture.jpg").content[:2] == b"\xff\xd8" for it in learned)
    assert client.get("/api/app").json()["set_aside"] == []


def test_the_draft_keeps_its_photos_and_its_count(copied, serve, monkeypatch):  # noqa: F811
    class OneObject:
        fingerprint = "one object"

        def read(self, picture):
            return [Pairing(referee.observe(picture.rgb), None)]

    then, referee = copied("reviewed"), FakeReferee()
    monkeypatch.setattr(reading, "SpreadReader", lambda *_, **__: OneObject())
    monkeypatch.setattr("api.services.learning.memory.HomeMemory.recognise", lambda self, seen, language: seen)
    client = serve(referee).client
    (game,) = eventually(lambda: (draft := client.get("/api/review").json())["waiting"] == 0 and draft)["games"]
    assert [(it["name"], it["player"], it["time"]) for it in game["photos"]] == [
        ("IMG_1.jpg", "Gina", "20:00"),
        ("IMG_2.jpg", "Léo", "20:01"),
    ]
    assert all(client.get(it["picture"]).status_code == 200 for it in game["photos"])
    closed = "f94c4457aa0e"
    assert client.get(f"/api/games/{closed}").json()["standings"] == then["games"][closed]["standings"]
    assert game["reopens"]  # this reader sees otherwise
    assert client.post("/api/review/games/1/count").json() == {"id": closed}
    assert len(client.get("/api/games").json()["games"]) == len(then["games"])


def test_printed_cards_keep_their_numbers_and_are_still_read(shared, capsys):
    from api.services.cards.deck_files import load_deck
    from api.services.cards.readers import card_readers
    from tests.api.web.fakes import knowledge
    from verifier.imaging.decode import read_picture

    folder = shared / "released" / RELEASE
    then = [json.loads(line) for line in (folder / "deck-fr.jsonl").read_text(encoding="utf-8").splitlines()]
    assert main(["deck", "--language", "fr", "--json"]) == 0
    now = {card["id"]: card for card in map(json.loads, capsys.readouterr().out.splitlines())}
    assert [card for card in then if not card.items() <= now[card["id"]].items()] == []
    markers = card_readers(load_deck(None, "fr"), "fr", knowledge(), None).markers
    seen = markers.read(read_picture(folder / "cards.jpg").rgb)
    assert {it.card_id: it.text for it in seen} == {it: now[it]["card"] for it in (1, 27, 52, 73, 108)}
