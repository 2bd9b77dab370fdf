"""All that each release stored opens whole."""

import io
import json
import shutil
import zipfile

import pytest

from api.cli.main import main
from api.services.doctor import examination
from api.services.review.draft import reading
from tests.api.web.fakes import FakeReferee
from tests.api.web.serving import eventually, serve  # noqa: F401
from verifier.observe.survey import Pairing

HOMES = {"cc33d63": ("played", "reviewed"), "2cdfbcc": ("laptop", "phones", "reviewed")}


@pytest.fixture
def copied(shared, home):
    def copy(release, name):
        folder = shared / "released" / release
        shutil.copytree(folder / name, home, copy_function=shutil.copyfile)
        for path in (home, *home.glob("*/")):
            path.chmod(0o700)
        return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))

    return copy


@pytest.mark.parametrize("kept", [(release, name) for release, names in HOMES.items() for name in names], ids="-".join)
def test_games_their_exports_and_learned_objects(copied, serve, kept, tmp_path, capsys, monkeypatch):  # noqa: F811
    then = copied(*kept)
    monkeypatch.setattr(examination, "CHECKS", {it: examination.CHECKS[it] for it in ("games", "learned", "review")})
    assert main(["doctor"]) == 0
    client = serve().client
    client.get("/api/review").raise_for_status()  # its migration must leave every score alone
    assert {it["id"]: it["phase"] for it in client.get("/api/games").json()["games"]} == {
        key: game["phase"] for key, game in then["games"].items()
    }
    for key, shown in then["games"].items():
        game = client.get(f"/api/games/{key}").raise_for_status().json()
        assert (game["phase"], [it["name"] for it in game["players"]]) == (shown["phase"], shown["players"])
        addresses = (it[key] for it in game["placements"] for key in ("picture", "former_picture"))
        pictures = [client.get(address).content[:2] for address in addresses if address]
        assert (key, pictures) == (key, [b"\xff\xd8"] * shown["pictures"])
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


@pytest.fixture
def open_draft(serve, monkeypatch):  # noqa: F811
    """With a reader that sees one object a photo, and so otherwise than the release did."""
    referee = FakeReferee()

    class OneObject:
        fingerprint = "one object"

        def read(self, picture):
            return [Pairing(referee.observe(picture.rgb), None)]

    def opened():
        client = serve(referee).client
        (game,) = eventually(lambda: (draft := client.get("/api/review").json())["waiting"] == 0 and draft)["games"]
        assert all(client.get(it["picture"]).status_code == 200 for it in game["photos"])
        return client, game

    monkeypatch.setattr(reading, "SpreadReader", lambda *_, **__: OneObject())
    monkeypatch.setattr("api.services.learning.memory.HomeMemory.recognise", lambda self, seen, language: seen)
    return opened


def counted_cards(game):
    return sorted(
        (it["player"], (it["card"] or {"text": ""})["text"])
        for photo in game["photos"]
        for it in photo["spots"]
        if it["counts"]
    )


def placed_cards(client, game_id):
    return sorted(
        (it["player"], (it["card"] or {"text": ""})["text"])
        for it in client.get(f"/api/games/{game_id}").json()["placements"]
    )


@pytest.mark.parametrize(
    ("release", "game_id", "photos"),
    [
        ("cc33d63", "f94c4457aa0e", [("IMG_1.jpg", "Gina", "20:00"), ("IMG_2.jpg", "Léo", "20:01")]),
        ("2cdfbcc", "4976c4e707a8", [("gina.jpg", "Eve", None), ("leo.jpg", "Fay", None)]),
    ],
)
def test_the_draft_keeps_its_photos_and_its_count(copied, open_draft, release, game_id, photos):
    then, (client, game) = copied(release, "reviewed"), open_draft()
    assert [(it["name"], it["player"], it["time"]) for it in game["photos"]] == photos
    assert (game["counted"], counted_cards(game)) == (True, placed_cards(client, game_id))
    assert client.post("/api/review/games/1/count").json() == {"id": game_id}
    assert {it["id"]: it["phase"] for it in client.get("/api/games").json()["games"]} == {
        key: game["phase"] for key, game in then["games"].items()
    }


def test_mends_that_were_waiting_in_a_draft_reach_its_count_however_often_it_is_migrated(copied, open_draft, home):
    copied("2cdfbcc", "reviewed")
    file = home / "review" / "draft.json"
    record = json.loads(file.read_text(encoding="utf-8").replace('"Fay"', '"Faye"'))
    record["draft"]["counts"][0]["seats"][1] = ["Fay", "Faye"]
    record["draft"]["photos"][0]["fixes"][0]["card"]["text"] = "shiny"
    record["draft"]["photos"][1]["fixes"] = [{"anchor": [262, 258, 182, 184], "counts": False}]
    for _ in range(2):
        file.write_text(json.dumps(record), encoding="utf-8")
        client, game = open_draft()
        assert json.loads(file.read_text(encoding="utf-8"))["version"] == 3
        assert counted_cards(game) == (cards := placed_cards(client, "4976c4e707a8"))
        assert (len(cards), cards[2], cards[-2:]) == (6, ("Eve", "shiny"), [("Faye", "C + orange"), ("Faye", "round")])


@pytest.mark.parametrize("release", HOMES)
def test_printed_cards_keep_their_numbers_and_are_still_read(shared, release, capsys):
    from api.services.cards.deck_files import load_deck
    from api.services.cards.readers import card_readers
    from tests.api.web.fakes import knowledge
    from verifier.imaging.decode import read_picture

    folder = shared / "released" / release
    then = [json.loads(line) for line in (folder / "deck-fr.jsonl").read_text(encoding="utf-8").splitlines()]
    assert main(["deck", "--language", "fr", "--json"]) == 0
    now = {card["id"]: card for card in map(json.loads, capsys.readouterr().out.splitlines())}
    assert [card for card in then if not card.items() <= now[card["id"]].items()] == []
    markers = card_readers(load_deck(None, "fr"), "fr", knowledge(), None).markers
    seen = markers.read(read_picture(folder / "cards.jpg").rgb)
    assert {it.card_id: it.text for it in seen} == {it: now[it]["card"] for it in (1, 27, 52, 73, 108)}
