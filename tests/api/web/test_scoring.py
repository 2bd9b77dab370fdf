"""The right player wins on the side paths too, through the routes."""

import io
import json
import shutil
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import pytest

from api.cli.main import main
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table, refused


class DoubtsNames(FakeReferee):
    """Any name that is pleaded is one that it does not know."""

    def decide(self, observation, card, language, name=None, spot=None):
        return super().decide(replace(observation, colours={"blue": 1.0}) if name else observation, card, language)


@pytest.fixture
def served(serve):
    return serve(DoubtsNames())


@pytest.fixture
def scored(tmp_path, capsys):
    """What `referee score` makes of a game's export."""

    def score(table):
        export = zipfile.ZipFile(io.BytesIO(table.client.get(f"{table.path}/export").content))
        assert main(["score", export.extract("score.csv", tmp_path), "--json"]) == 0
        return {it["player"]: it["points"] for it in json.loads(capsys.readouterr().out)["standings"]}

    return score


def test_unread_cards_must_get_their_colours_and_then_cost_their_points(served, scored):
    table = Table(served.client, cards="paper", pawns="players")
    table.do("place", player="Gina"), table.do("place", player="Gina"), table.do("end_game")
    first, second = table.do("declare_pawn", player="Gina", square=6)["unpriced"]
    table.do("rule", placement=first, accept=False), table.do("rule", placement=second, accept=True)
    assert scored(table)["Gina"] == table.game["standings"][0]["points"]
    assert refused(table.attempt("close")) == (409, "card_points_needed")
    table.do("name_card", placement=first, tier="red"), table.do("name_card", placement=second, tier="red")
    assert table.do("close")["standings"][0] == {"player": "Gina", "points": 3}
    assert scored(table) == {"Gina": 3, "Léo": 0}


def test_a_no_that_a_plea_made_unsure_is_lost_in_the_export_until_the_table_accepts_it(served, scored):
    table = Table(served.client)
    placement = table.find("Gina", "no", "red")
    table.judged(), table.do("end_game"), table.do("plead", placement=placement, claimed_name="zorglub")
    assert (table.placement(placement)["verdict"], scored(table)["Gina"]) == ("unsure", 0)
    table.do("rule", placement=placement, accept=True)
    assert scored(table)["Gina"] == 3


def test_both_pictures_of_a_plea_are_shown_and_exported(served):
    table = Table(served.client, verdicts="instant")
    first = table.placement(table.find("Gina", "no", "red"))
    table.send(photo("yes"), served.phone("Gina"), placement=first["id"]).raise_for_status()
    now = table.placement(first["id"])
    assert (now["verdict"], now["former_picture"], table.squares()) == ("yes", first["picture"], [0, 0])
    export = zipfile.ZipFile(io.BytesIO(served.client.get(f"{table.path}/export").content))
    (kept,) = json.loads(export.read("game.json"))["placements"]
    assert export.read(kept["former_picture"]) == served.client.get(first["picture"]).content


@pytest.mark.parametrize(
    ("typed", "card"),
    [("rond", ("rond", 1)), ("noir, L", ("noir + L", 3)), ("rond bleu", ("rond + bleu", None))],
)
def test_a_typed_card_does_not_inherit_the_points_of_a_misread_one(served, typed, card):
    table = Table(served.client, cards="paper", language="fr")
    (misread,) = table.do("place", player="Gina", card={"text": "Z + doré", "tier": "yellow"})["placements"]
    answer = table.attempt("name_card", placement=misread["id"], card={"text": typed})
    if card[1] is None:
        assert (refused(answer), card[0] in answer.json()["detail"]) == ((422, "card_tier_needed"), True)
    else:
        assert [(it["card"]["text"], it["points"]) for it in answer.json()["placements"]] == [card]


def test_a_photo_taken_for_a_card_that_a_team_mate_discarded_is_refused(served):
    table = Table(served.client)
    seen = json.dumps({"card": table.do("draw", player="Gina", tier="green")["players"][0]["hand"]["card"]["id"]})
    table.do("discard", player="Gina"), table.do("draw", player="Gina", tier="red")
    assert refused(table.send(photo(), served.phone("Gina"), player="Gina", occasion=seen)) == (409, "card_changed")
    for nonsense in ("{", "[]", '{"card": "x"}'):
        assert table.send(photo(), player="Gina", occasion=nonsense).status_code == 422


def test_the_photo_of_a_card_that_was_read_meanwhile_is_no_plea(served):
    table = Table(served.client, cards="paper", verdicts="instant")
    (placement,) = table.do("place", player="Gina", card={"text": "round"})["placements"]
    assert refused(table.send(photo(), placement=placement["id"], meant_for="card")) == (409, "card_known")


def test_a_set_up_error_quotes_no_rule_number(served):
    answer = served.client.post("/api/games", json={"players": ["Gina"]})
    assert answer.json()["detail"] == "A game takes 2 to 6 players or teams, not 1."


def test_the_games_that_the_last_release_closed_keep_their_scores(serve, shared, home, scored):
    release = shared / "released" / "cc33d63"
    shutil.copytree(release / "played", home)
    client = serve().client
    games = json.loads((release / "played.json").read_text(encoding="utf-8"))["games"]
    assert sum(game["phase"] == "closed" for game in games.values()) == 2
    for game_id, then in games.items():
        path = f"/api/games/{game_id}"
        assert client.get(path).json()["phase"] == then["phase"]
        if then["phase"] == "closed":
            assert client.get(path).json()["standings"] == then["standings"]
            points = {it["player"]: it["points"] for it in then["standings"]}
            assert scored(SimpleNamespace(client=client, path=path)) == points
            assert client.post(f"{path}/actions", json={"type": "undo"}).json()["standings"] == then["standings"]
