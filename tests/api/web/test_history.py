"""Past games, the user's decks, and what a game teaches."""

import io
import json
import zipfile

import pytest

from api.cli.main import main
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table, refused


@pytest.fixture
def served(serve):
    return serve(FakeReferee())


def test_a_past_game_is_listed_and_reopened(served):
    past = Table(served.client)
    past.find("Gina", tier="red"), past.judged(), past.do("end_game"), past.do("close")
    Table(served.client, ["Ana", "Bo"])
    served.restart()
    newest, oldest = served.client.get("/api/games").json()["games"]
    assert (newest["current"], newest["phase"], oldest["winners"], oldest["objects"]) == (True, "playing", ["Gina"], 1)
    assert served.client.get(oldest["thumbnails"][0]).headers["content-type"] == "image/jpeg"
    assert served.client.post(f"{past.path}/open").json()["current"]
    assert past.do("undo")["phase"] == "counting"


def test_a_deleted_game_leaves_no_picture_on_the_disk(served, home):
    table = Table(served.client)
    url = table.placement(table.find("Gina"))["picture"]
    trace = served.client.get(url).content[-200:-150]

    def is_on_disk():
        return any(trace in file.read_bytes() for file in home.glob("games.*"))

    assert is_on_disk()
    assert served.client.delete(table.path).status_code == 204
    assert not is_on_disk()
    assert [served.client.get(path).status_code for path in (table.path, url)] == [404, 404]
    assert refused(served.client.delete(table.path)) == (404, "game_unknown")
    served.restart()
    assert served.client.get("/api/app").json()["current_game"] is None


@pytest.mark.parametrize("verdicts", ["classic", "instant"])
def test_an_export_holds_the_pictures_and_a_sheet_that_scores_the_same(served, tmp_path, capsys, verdicts):
    table = Table(served.client, ["=Gina", "Léo", "Ana"], language="fr", verdicts=verdicts)
    table.find("=Gina", tier="red"), table.find("Léo", "no", tier="yellow"), table.find("Léo", "unsure")
    table.do("draw", player="Léo", tier="red"), table.do("discard", player="Léo")
    table.judged()
    game = table.do("end_game")
    zipfile.ZipFile(io.BytesIO(served.client.get(f"{table.path}/export").content)).extractall(tmp_path)
    exported = json.loads((tmp_path / "game.json").read_text(encoding="utf-8"))
    assert (exported["version"], exported["ledger"]) == (1, game["ledger"])
    for kept, shown in zip(exported["placements"], game["placements"], strict=True):
        assert (tmp_path / kept["picture"]).read_bytes() == served.client.get(shown["picture"]).content
    assert '"=Gina"' not in (tmp_path / "score.csv").read_text(encoding="utf-8")
    assert main(["score", str(tmp_path / "score.csv"), "--json"]) == 0
    scored = json.loads(capsys.readouterr().out)
    assert (scored["standings"], scored["winners"]) == (game["standings"], game["winners"])


def test_a_game_is_played_with_the_users_deck_and_outlives_it(served):
    sheet = "tier;card\r\nvert;épais\r\nrouge;C + violett\r\n".encode("cp1252")
    deck = served.client.post("/api/decks", files={"file": ("C:\\Jeux\\Noël.csv", sheet)}).json()
    assert (deck["name"], deck["cards"], len(deck["warnings"])) == ("Noël", 2, 2)
    assert served.client.get(f"/api/decks/{deck['id']}/cards.pdf").content.startswith(b"%PDF")
    table = Table(served.client, deck=deck["id"])
    served.client.delete(f"/api/decks/{deck['id']}")
    served.restart()
    assert table.do("draw", player="Gina", tier="green")["players"][0]["hand"]["card"]["text"] == "épais"
    assert len(served.client.get(f"{table.path}/cards").json()["cards"]) == 2
    assert refused(served.client.post("/api/games", json={"players": ["A", "B"], "deck": deck["id"]}))[0] == 404
    assert "tier" in served.client.post("/api/decks", files={"file": ("a.csv", b"card\nB")}).json()["detail"]
    assert served.client.get("/api/decks").json() == {"decks": []}


def test_a_correction_is_remembered_and_the_object_judged_anew(served):
    table = Table(served.client, verdicts="instant")
    placement = table.find("Gina", "no")
    lesson = f"{table.path}/placements/{placement}/lesson"
    assert refused(served.client.post(lesson, json={})) == (422, "lesson_empty")
    assert served.client.post(lesson, json={"name": "fork", "colour": "violet"}).status_code == 200
    assert table.placement(placement)["verdict"] == "yes"
    (learned,) = served.app.memory.objects()
    assert (learned.thing, learned.colour) == ("fork", "purple")


def test_a_ruling_holds_for_its_game_only(served):
    table, picture = Table(served.client), photo("no")
    lenient = table.find("Gina", picture=picture)
    table.do("name_card", placement=lenient, card={"text": "thick"})
    table.judged(), table.do("end_game"), table.do("rule", placement=lenient, accept=True), table.do("close")
    later = Table(served.client, verdicts="instant")
    assert later.placement(later.find("Gina", picture=picture))["verdict"] == "no"
    served.restart()
    assert table.placement(lenient)["stands"]
    served.app.model.submit(lambda tools: None).result()
    assert served.app.memory.objects() == []
