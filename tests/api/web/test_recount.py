"""A count from photos, and the fixes that are made in the review afterwards."""

from dataclasses import replace

import pytest

from api.storage.database import StorageError
from api.storage.review_draft import DraftStore
from tests.api.services.review.scenes import card, close_up
from tests.api.web.table import refused
from tests.api.web.test_review import bench  # noqa: F401


class Evening:
    """Gina has a banana on B and an apple on S, which the table accepted. Léo has a mug on M, and one discard."""

    def __init__(self, bench):  # noqa: F811
        self.bench, self.client = bench, bench.served.client
        self.gina = bench.add("Gina", ("banana", "B"), ("apple", "S"))
        self.leo = bench.add("Léo", ("mug", "M"))
        game = bench.count()
        self.id, self.placements = game["id"], [it["id"] for it in game["placements"]]
        self.do("declare_pawn", player="Gina", square=2)
        self.do("declare_discards", player="Léo", count=1)
        self.do("rule", placement=self.placements[1], accept=True)

    def attempt(self, kind, **fields):
        return self.client.post(f"/api/games/{self.id}/actions", json={"type": kind, **fields})

    def do(self, kind, **fields):
        return self.attempt(kind, **fields).raise_for_status().json()

    def again(self):
        game = self.bench.count()
        assert [it["id"] for it in self.client.get("/api/games").json()["games"]] == [game["id"]] == [self.id]
        assert self.bench.send("GET").json()["games"][0]["counted"]
        return game


@pytest.fixture
def evening(bench):  # noqa: F811
    return Evening(bench)


def cards(game):
    return sorted((it["player"], it["card"]["text"], it["ruling"]) for it in game["placements"])


def declared(game):
    return [(it["name"], it["declared_pawn"], it["discards"]) for it in game["players"]]


def test_a_count_from_photos_never_becomes_a_game_to_play(evening):
    assert refused(evening.attempt("resume_game")) == (409, "count_has_no_play")
    answers = [evening.attempt("undo") for _ in range(9)]
    assert refused(answers[-1]) == (409, "count_has_no_play")
    assert evening.client.get(f"/api/games/{evening.id}").json()["phase"] == "counting"


def test_a_later_fix_keeps_the_pawns_the_discards_and_the_rulings(evening):
    evening.bench.send("PUT", f"{evening.leo}/spots/1", card={"text": "blue + M", "tier": "red"})
    evening.bench.send("PUT", f"{evening.gina}/spots/2", area=[0.1, 0.1, 0.3, 0.3])
    assert not evening.bench.send("GET").json()["games"][0]["counted"]
    evening.bench.served.restart()
    evening.bench.photos()
    game = evening.again()
    assert cards(game) == [("Gina", "B", None), ("Gina", "S", True), ("Léo", "blue + M", None)]
    assert (declared(game), game["undo"]) == ([("Gina", 2, 0), ("Léo", None, 1)], None)
    evening.bench.served.restart()
    assert evening.client.get(f"/api/games/{evening.id}").json()["standings"] == game["standings"]


def test_a_ruling_does_not_pass_to_another_card(evening):
    evening.bench.send("PUT", f"{evening.gina}/spots/2", card={"id": card("P").id})
    assert ("Gina", "P", None) in cards(evening.again())


def test_what_was_corrected_in_the_count_stands_unless_the_review_says_otherwise(evening):
    banana, _, mug = evening.placements
    evening.do("remove_object", placement=mug)
    evening.do("name_card", placement=banana, card={"text": "yellow"})
    evening.do("add_object", player="Léo", card={"text": "round"})
    evening.bench.send("PUT", f"{evening.gina}/spots/1", player="Léo")
    evening.bench.send("PUT", f"{evening.gina}/spots/2", counts=False)
    assert cards(evening.again()) == [("Léo", "round", None), ("Léo", "yellow", None)]


def test_players_may_be_renamed_added_and_removed_afterwards(evening):
    send = evening.bench.send
    send("PUT", "/players", name="Gina", new_name="Ginette")
    evening.bench.add("Tom", ("lemon", "L"))
    game = evening.again()
    assert cards(game) == [("Ginette", "B", None), ("Ginette", "S", True), ("Léo", "M", None), ("Tom", "L", None)]
    assert declared(game) == [("Ginette", 2, 0), ("Léo", None, 1), ("Tom", None, 0)]
    send("PUT", "/players", name="Ginette", new_name=None)
    send("PUT", f"{evening.gina}/player", player="Tom")
    game = evening.again()
    assert cards(game) == [("Léo", "M", None), ("Tom", "B", None), ("Tom", "L", None), ("Tom", "S", True)]
    assert declared(game) == [("Léo", None, 1), ("Tom", None, 0)]


def test_another_language_has_the_objects_judged_anew(evening):
    evening.bench.send("PUT", "/cards", language="fr")
    evening.bench.photos()
    game = evening.again()
    assert (game["language"], game["placements"][1]["ruling"]) == ("fr", True)
    assert [it["judgement"]["object"]["name"] for it in game["placements"]] == ["banane", "pomme", "tasse"]


def test_a_finished_count_is_reopened_only_by_a_fix(evening):
    evening.do("leave_to_camera"), evening.do("close")
    assert evening.again()["phase"] == "closed"
    evening.bench.send("PUT", f"{evening.gina}/spots/1", counts=False)
    assert evening.bench.send("GET").json()["games"][0]["reopens"]
    game = evening.again()
    assert (game["phase"], cards(game)) == ("counting", [("Gina", "S", True), ("Léo", "M", None)])


def test_two_counts_that_were_one_game_become_one(evening):
    bench = evening.bench  # noqa: F811
    for photo in (bench.add("Gina", ("lemon", "P")), bench.add("Léo", ("lemon", "L"))):
        bench.send("PUT", f"{photo}/game", game=2)
    second = bench.count(2)
    ruling = {"type": "rule", "placement": second["placements"][0]["id"], "accept": True}
    evening.client.post(f"/api/games/{second['id']}/actions", json=ruling).raise_for_status()
    bench.send("POST", "/games/join")
    assert [ruled for *_, ruled in cards(evening.again())] == [None, True, True, None, None]


def test_a_deleted_count_is_made_again(evening):
    evening.client.delete(f"/api/games/{evening.id}")
    assert not evening.bench.send("GET").json()["games"][0]["counted"]
    assert len(evening.bench.count()["placements"]) == 3


def test_a_fix_counts_once_when_the_disk_fills_half_way(evening, monkeypatch):
    def full(*_):
        raise StorageError("disk_full", folder="home")

    evening.bench.send("PUT", f"{evening.leo}/spots/1", card={"text": "blue"})
    with monkeypatch.context() as patch:
        patch.setattr(DraftStore, "save", full)
        assert refused(evening.bench.send("POST", "/games/1/count")) == (424, "disk_full")
    assert cards(evening.again()) == [("Gina", "B", None), ("Gina", "S", True), ("Léo", "blue", None)]


def test_a_lesson_reaches_an_open_review_and_its_count(evening):
    shown = evening.client.post("/api/desk/photos", files={"photo": close_up("mug")}).json()
    evening.client.post(f"{shown['url']}/lesson", json={"name": "zigomar"}).raise_for_status()
    assert evening.bench.spots("name") == ["banana", "apple", "zigomar"]
    assert evening.again()["placements"][-1]["judgement"]["object"]["name"] == "zigomar"


def test_an_evening_in_players_folders_is_sorted_into_games(bench):  # noqa: F811
    for player, time in (("Gina", "20:00"), ("Gina", "21:00"), ("Léo", "20:01"), ("Léo", "21:01")):
        bench.add(player, ("banana", "B"), taken_at=time)
    games = bench.send("GET").json()["games"]
    assert [[photo["time"] for photo in game["photos"]] for game in games] == [["20:00", "20:01"], ["21:00", "21:01"]]


@pytest.mark.parametrize(("typed", "text", "points"), [("round", "round", 1), ("L + black", "L + black", 3)])
def test_a_mended_card_has_its_own_points(bench, typed, text, points):  # noqa: F811
    photo = bench.add("Gina", ("banana", "red + round"))
    bench.send("PUT", f"{photo}/spots/1", card={"text": typed})
    assert [(it["text"], it["points"]) for it in bench.spots("card")] == [(text, points)]


@pytest.mark.parametrize(("typed", "text"), [("rond bleu", "rond + bleu"), ("S, bleu", "S + bleu")])
def test_two_traits_need_no_plus_sign_and_their_points_are_not_guessed(bench, typed, text):  # noqa: F811
    spot = f"{bench.add('Gina', ('banana', 'B'))}/spots/1"
    assert refused(bench.send("PUT", spot, card={"text": typed})) == (422, "card_tier_needed")
    bench.send("PUT", spot, card={"text": typed, "tier": "red"})
    assert [(it["text"], it["points"]) for it in bench.spots("card")] == [(text, 3)]


def test_points_that_were_not_seen_are_asked_for(bench, monkeypatch):  # noqa: F811
    read = bench.reader._card
    monkeypatch.setattr(bench.reader, "_card", lambda *it: replace(read(*it), tier=None, card_id=None))
    photo = bench.add("Gina", ("banana", "B"), ("apple", "red + round"))
    bench.send("POST", "/players", name="Léo")
    bench.send("PUT", f"{photo}/spots/1", counts=True)
    assert (bench.spots("asks_points"), bench.spots("tier")) == ([True, True], [None, None])
    assert [it["tier"] for it in bench.count()["placements"]] == [None, None]
    bench.send("PUT", f"{photo}/spots/2", card={"text": "red + round", "tier": "red"})
    assert (bench.spots("asks_points"), bench.spots("tier")) == ([True, False], [None, "red"])
    assert [it["tier"] for it in bench.count()["placements"]] == [None, "red"]
