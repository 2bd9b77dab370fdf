"""Whole games over HTTP, with photos for objects."""

import json

import pytest

from models.errors import ModelError
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import events, eventually
from tests.api.web.table import Table, refused


@pytest.fixture
def client(serve):
    return serve(FakeReferee()).client


def test_names_are_enough_to_create_a_game(client):
    created = client.post("/api/games", json={"players": ["Gina", "Léo"]})
    game = client.get(f"/api/games/{created.json()['id']}").json()
    assert created.status_code == 201
    assert [(it["name"], it["colour"], it["square"]) for it in game["players"]] == [
        ("Gina", "red", 0),
        ("Léo", "blue", 0),
    ]
    assert (game["phase"], game["language"], game["piles"]["red"]) == ("ready", "en", 36)


def test_a_game_from_the_countdown_to_the_winner(client):
    table = Table(client, start=False)
    client.post(f"{table.path}/countdown", json={"seconds": 0.1}).raise_for_status()
    table.until(lambda game: game["phase"] == "playing" and game["starts_at"] is None)
    table.find("Gina", tier="red")
    false_match = table.find("Léo", "no", tier="yellow")
    table.find("Gina", tier="yellow")
    assert table.game["challenge"]["caller"] == "Gina"

    assert table.do("start_challenge")["challenge"]["seconds_left"] > 0
    table.send(photo("no"), player="Gina")
    table.send(photo("yes"), player="Léo")
    assert table.until(lambda game: game["phase"] == "playing")["challenges"][0]["winner"] == "Léo"

    table.do("draw", player="Gina", tier="green")
    table.do("discard", player="Gina")
    assert table.do("end_game")["unsettled"] == [false_match]
    assert refused(table.attempt("close")) == (409, "matches_unsettled")
    table.do("rule", placement=false_match, accept=False)
    game = table.do("close")
    assert game["standings"] == [{"player": "Gina", "points": 4}, {"player": "Léo", "points": 1}]
    assert (game["phase"], game["winners"]) == ("closed", ["Gina"])


def test_classic_mode_tells_nothing_of_a_verdict_before_the_end(client):
    table = Table(client)
    table.find("Gina", "yes")
    table.find("Léo", "no")
    game = table.judged()
    own = ("id", "player", "card", "at", "picture", "thumbnail")
    good, bad = ({key: it for key, it in placement.items() if key not in own} for placement in game["placements"])
    assert good == bad
    assert (good["secret"], good["verdict"], good["judgement"]) == (True, None, None)
    assert (game["ledger"], game["standings"], game["unsettled"], table.squares()) == (None, None, [], [1, 1])
    with events(client) as stream:
        assert "spoon" not in json.dumps(next(data for name, data in stream if name == "game"))
    assert b"score.csv" not in client.get(f"{table.path}/export").content
    assert client.get("/api/games").json()["games"][0]["players"][1]["points"] is None
    lesson = client.post(f"{table.path}/placements/{game['placements'][1]['id']}/lesson", json={"name": "fork"})
    assert refused(lesson) == (409, "argument_too_early")

    revealed = table.do("end_game")["placements"]
    assert [(it["verdict"], it["judgement"]["object"]["name"]) for it in revealed] == [
        ("yes", "spoon"),
        ("no", "spoon"),
    ]


def test_the_order_of_the_deal_is_never_shown(client):
    table = Table(client, start=False)
    assert "+" not in json.dumps(table.game)


def test_verdicts_catch_up_once_the_model_is_ready(serve):
    served = serve()
    table = Table(served.client, verdicts="instant")
    table.find("Gina", "yes")
    table.find("Léo", "no")
    assert refused(served.client.get("/api/health")) == (503, "model_preparing")
    model = served.client.get("/api/app?language=fr").json()["model"]
    assert model == {"status": "preparing", "step": "download", "fraction": 0.4, "text": "Téléchargement du modèle"}
    assert table.game["awaiting"] == 2

    served.finish_preparing(FakeReferee())
    assert table.squares() == [1, 0]
    assert served.client.get("/api/health").status_code == 200


def test_a_failed_preparation_is_explained_and_can_be_retried(serve):
    served = serve(ModelError("model_broken", cause="no network"))
    table = Table(served.client, verdicts="instant")
    table.find("Gina")
    assert "no network" in served.client.get("/api/app").json()["model"]["text"]
    served.finish_preparing(FakeReferee())
    served.client.post("/api/model/retry")
    assert table.squares() == [1, 0]


def test_play_goes_on_while_the_referee_is_thinking_and_a_challenge_comes_first(serve):
    referee = FakeReferee()
    referee.free.clear()
    served = serve(referee)
    table = Table(served.client)
    for _ in range(4):
        table.find("Gina")
    eventually(lambda: referee.looks)
    table.do("call_challenge")
    table.do("start_challenge")
    attempt = table.send(photo(), player="Léo").json()["placements"][-1]["id"]
    referee.free.set()
    table.judged()
    judged = [entry.action.placement for entry in served.app.games.current.game.entries[-5:]]
    assert judged.index(attempt) == 1


def test_a_picture_that_breaks_the_model_is_left_to_the_table(serve, monkeypatch):
    referee = FakeReferee()
    monkeypatch.setattr(referee, "decide", lambda *_: 1 / 0)
    table = Table(serve(referee).client, verdicts="instant")
    placement = table.placement(table.find("Gina"))
    assert (placement["verdict"], placement["judgement"]) == ("unsure", None)
    assert "could not judge" in placement["note"]


def test_a_missed_object_counts_at_once_even_without_a_model(serve):
    table = Table(serve().client, verdicts="instant")
    table.do("draw", player="Gina", tier="red")
    game = table.do("add_object", player="Gina")
    assert (game["players"][0]["square"], game["placements"][0]["verdict"]) == (3, "unsure")
    assert "no picture" in game["placements"][0]["note"]


def test_corrections_can_be_undone(client):
    table = Table(client, cards="paper")
    placed = table.do("place", player="Gina", card={"text": "C+violet", "tier": "red"})["placements"][0]
    assert placed["card"]["traits"][1] == {"text": "violet", "kind": "colour", "colour": "purple", "pictogram": None}
    table.do("reassign", placement=placed["id"], player="Léo")
    table.do("name_card", placement=placed["id"], card={"id": 1})
    assert table.squares() == [0, 1]
    assert table.do("remove_object", placement=placed["id"])["undo"]["type"] == "remove_object"
    for squares in ([0, 1], [0, 3], [3, 0]):
        table.do("undo")
        assert table.squares() == squares


@pytest.mark.parametrize(
    ("card", "answer"),
    [
        ({"text": "Z + doré"}, (422, "card_tier_needed")),
        ({"id": 9999}, (422, "card_not_in_deck")),
        ({"text": " + "}, (422, "card_empty")),
        ({"text": "a" * 121}, (422, "card_too_long")),
        ("épais", (422, "record_invalid")),
    ],
)
def test_a_card_that_cannot_be_used_is_named(client, card, answer):
    assert refused(Table(client, cards="paper").attempt("place", player="Gina", card=card)) == answer


def test_the_boxs_own_board_and_hourglass(client):
    table = Table(client, cards="paper", pawns="players", house={"hourglass_seconds": None})
    table.do("place", player="Gina", card={"text": "épais"})
    table.do("call_challenge")
    assert table.do("start_challenge", card={"text": "rond"})["challenge"]["deadline"] is None
    assert table.do("award_challenge", player="Léo")["awaiting"] == 0
    table.do("end_game")
    table.do("declare_pawn", player="Gina", square=4)
    table.do("declare_discards", player="Léo", count=2)
    table.do("leave_to_camera")
    assert table.do("close")["standings"] == [{"player": "Gina", "points": 1}, {"player": "Léo", "points": -1}]


def test_an_action_or_a_photo_sent_twice_counts_once(client):
    table, picture = Table(client), photo()
    for _ in range(2):
        table.do("draw", id="first", player="Gina", tier="red")
    for _ in range(2):
        game = table.send(picture, player="Gina", id="second").json()
    assert (game["piles"]["red"], len(game["placements"])) == (35, 1)
    assert refused(table.attempt("discard", id="first", player="Gina")) == (409, "action_id_reused")


def test_a_plea_is_judged_anew_without_a_second_look(serve):
    referee = FakeReferee()
    table = Table(serve(referee).client, verdicts="instant")
    named = table.find("Gina", "no")
    assert table.placement(named)["verdict"] == "no"
    table.do("plead", placement=named, claimed_name="cuillère")
    assert (table.placement(named)["verdict"], referee.looks) == ("yes", 1)


def test_an_object_shown_again_is_judged_on_its_new_picture(client):
    table = Table(client, verdicts="instant")
    before = table.placement(table.find("Gina", "unsure"))
    table.send(photo("yes"), placement=before["id"])
    after = table.placement(before["id"])
    assert (before["verdict"], after["verdict"]) == ("unsure", "yes")
    assert after["picture"] != before["picture"]


def test_an_object_used_twice_is_pointed_out_at_the_count_even_after_a_restart(serve):
    served, picture = serve(FakeReferee()), photo()
    table = Table(served.client)
    first = table.find("Gina", picture=picture)
    table.judged()
    served.restart()
    table.find("Gina")
    again = table.find("Léo", picture=picture)
    assert table.placement(again)["same_object_as"] is None
    assert table.do("end_game")["unsettled"] == [again]
    assert table.placement(again)["same_object_as"] == first


def test_a_stream_starts_with_the_whole_state_and_follows_it(client):
    table = Table(client)
    with events(client) as stream:
        assert [next(stream)[0], next(stream)[1]["phase"]] == ["app", "playing"]
    table.find("Gina", tier="red")  # while the screen is away
    with events(client) as stream:
        games = (data for name, data in stream if name == "game")
        assert next(games)["players"][0]["square"] == 3
        version = table.do("draw", player="Léo", tier="green")["version"]
        assert next(game for game in games if game["version"] >= version)["players"][1]["hand"]
        client.delete(table.path)
        assert None in games


def test_a_quiet_stream_shows_that_it_is_alive(client, monkeypatch):
    monkeypatch.setattr("api.web.routes.status.PING_SECONDS", 0.1)
    with events(client) as stream:
        assert eventually(lambda: next(stream)[0] == "ping")


def test_a_screen_is_sent_only_the_objects_that_changed(serve):
    served = serve(FakeReferee())
    table = Table(served.client, verdicts="instant")
    first, second = table.find("Gina"), table.find("Léo")
    version = table.judged()["version"]
    with events(served.client, "/api/events?brief=true") as stream:
        games = (data for name, data in stream if name == "game")
        assert next(games)["placements"] == table.game["placements"]
        answer = table.do("dispute", placement=second, since=version)
        assert answer["placements"] == next(games)["placements"] == [first, table.placement(second)]
        table.do("remove_object", placement=first)
        assert next(games)["placements"] == [second]
        table.do("undo")
        assert next(games)["placements"] == [table.placement(first), second]
