"""A count from photos, and the fixes that are made in the review afterwards."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from api.storage import review_cache
from api.storage.database import StorageError
from api.storage.games import GameStore
from api.storage.review_draft import DraftStore
from tests.api.services.review.scenes import card, close_up
from tests.api.web.table import refused
from tests.api.web.test_review import editor  # noqa: F401


class Evening:
    """Gina has a banana on B and an apple on S, which the table accepted. Léo has a mug on M, and one discard."""

    def __init__(self, editor):  # noqa: F811
        self.editor, self.client = editor, editor.served.client
        self.gina = editor.add("Gina", ("banana", "B"), ("apple", "S"))
        self.leo = editor.add("Léo", ("mug", "M"))
        game = editor.count()
        self.id, self.placements = game["id"], [it["id"] for it in game["placements"]]
        self.do("declare_pawn", player="Gina", square=2)
        self.do("declare_discards", player="Léo", count=1)
        self.do("rule", placement=self.placements[1], accept=True)

    def attempt(self, kind, **fields):
        return self.client.post(f"/api/games/{self.id}/actions", json={"type": kind, **fields})

    def do(self, kind, **fields):
        return self.attempt(kind, **fields).raise_for_status().json()

    def again(self):
        game = self.editor.count()
        assert [it["id"] for it in self.client.get("/api/games").json()["games"]] == [game["id"]] == [self.id]
        assert self.editor.send("GET").json()["games"][0]["counted"]
        return game


@pytest.fixture
def evening(editor):  # noqa: F811
    return Evening(editor)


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
    evening.editor.send("PUT", f"{evening.leo}/spots/1", card={"text": "blue + M", "tier": "red"})
    evening.editor.send("PUT", f"{evening.gina}/spots/2", area=[0.1, 0.1, 0.3, 0.3])
    evening.editor.served.restart()
    evening.editor.photos()
    game = evening.again()
    assert cards(game) == [("Gina", "B", None), ("Gina", "S", True), ("Léo", "blue + M", None)]
    assert (declared(game), game["undo"]) == ([("Gina", 2, 0), ("Léo", None, 1)], None)
    evening.editor.served.restart()
    assert evening.client.get(f"/api/games/{evening.id}").json()["standings"] == game["standings"]


def test_a_ruling_does_not_pass_to_another_card(evening):
    evening.editor.send("PUT", f"{evening.gina}/spots/2", card={"id": card("P").id})
    assert ("Gina", "P", None) in cards(evening.again())


def test_what_was_corrected_in_the_count_stands_unless_the_review_says_otherwise(evening):
    banana, _, mug = evening.placements
    evening.do("remove_object", placement=mug)
    evening.do("name_card", placement=banana, card={"text": "yellow"})
    evening.do("add_object", player="Léo", card={"text": "round"})
    evening.editor.send("PUT", f"{evening.gina}/spots/1", player="Léo")
    evening.editor.send("PUT", f"{evening.gina}/spots/2", counts=False)
    assert cards(evening.again()) == [("Léo", "round", None), ("Léo", "yellow", None)]


def test_players_may_be_renamed_added_and_removed_afterwards(evening):
    send = evening.editor.send
    send("PUT", "/players", name="Gina", new_name="Ginette")
    evening.editor.add("Tom", ("lemon", "L"))
    game = evening.again()
    assert cards(game) == [("Ginette", "B", None), ("Ginette", "S", True), ("Léo", "M", None), ("Tom", "L", None)]
    assert declared(game) == [("Ginette", 2, 0), ("Léo", None, 1), ("Tom", None, 0)]
    send("PUT", "/players", name="Ginette", new_name=None)
    send("PUT", f"{evening.gina}/player", player="Tom")
    game = evening.again()
    assert cards(game) == [("Léo", "M", None), ("Tom", "B", None), ("Tom", "L", None), ("Tom", "S", True)]
    assert declared(game) == [("Léo", None, 1), ("Tom", None, 0)]


def test_another_language_has_the_objects_judged_anew(evening):
    evening.editor.send("PUT", "/cards", language="fr")
    evening.editor.photos()
    game = evening.again()
    assert (game["language"], game["placements"][1]["ruling"]) == ("fr", True)
    assert [it["judgement"]["object"]["name"] for it in game["placements"]] == ["banane", "pomme", "tasse"]


def test_a_finished_count_is_reopened_only_by_a_fix_that_was_confirmed(evening):
    evening.do("leave_to_camera"), evening.do("close")
    evening.editor.send("PUT", "/players", name="Léo", new_name="Léon")
    assert refused(evening.editor.send("PUT", f"{evening.gina}/spots/1", counts=False)) == (409, "review_reopens")
    game = evening.again()
    assert (game["phase"], [it["player"] for it in game["standings"]]) == ("closed", ["Gina", "Léon"])
    evening.editor.send("PUT", f"{evening.gina}/spots/1?confirmed=review_reopens", counts=False)
    game = evening.again()
    assert (game["phase"], cards(game)) == ("counting", [("Gina", "S", True), ("Léon", "M", None)])


def test_regrouping_is_a_new_count_that_says_so_first_and_keeps_the_rulings(evening):
    editor = evening.editor  # noqa: F811
    for photo in (editor.add("Gina", ("lemon", "P")), editor.add("Léo", ("lemon", "L"))):
        editor.send("PUT", f"{photo}/game", game=2)
    second = editor.count(2)
    ruling = {"type": "rule", "placement": second["placements"][0]["id"], "accept": True}
    evening.client.post(f"/api/games/{second['id']}/actions", json=ruling).raise_for_status()
    assert refused(editor.send("POST", "/games/join")) == (409, "review_new_count")
    editor.send("POST", "/games/join?confirmed=review_new_count")
    joined = editor.count()
    assert joined["id"] not in (evening.id, second["id"])
    assert [ruled for *_, ruled in cards(joined)] == [None, True, True, None, None]


def test_a_deleted_count_takes_its_photos_along_and_no_others(evening, home):
    other = evening.editor.add("Léo", ("lemon", "L"))
    aside = home / "review.damaged-20260101-000000"
    shutil.copytree(home / "review", aside)
    evening.client.delete(f"/api/games/{evening.id}").raise_for_status()
    for folder in (home / "review", aside):
        assert {file.name.partition(".")[0] for file in folder.glob("*.jpg")} == {other.rpartition("/")[2]}
    assert evening.editor.spots("name") == ["lemon"]
    with closing(sqlite3.connect(home / review_cache.FILE_NAME)) as cache:
        assert len({key.split()[0] for (key,) in cache.execute("SELECT key FROM entries")}) == 1


@pytest.mark.parametrize("writing", [(DraftStore, "save"), (GameStore, "add")], ids=["the draft", "the game"])
def test_a_late_photo_counts_once_when_the_disk_fills_half_way(evening, monkeypatch, writing):
    def full(*_):
        raise StorageError("disk_full", folder="home")

    evening.editor.add("Léo", ("lemon", "L"))
    with monkeypatch.context() as patch:
        patch.setattr(*writing, full)
        assert refused(evening.editor.send("POST", "/games/1/count")) == (424, "disk_full")
    assert cards(evening.again()) == [("Gina", "B", None), ("Gina", "S", True), ("Léo", "L", None), ("Léo", "M", None)]


def test_an_object_removed_in_the_count_stays_out_when_photos_change_hands(evening):
    evening.do("remove_object", placement=evening.placements[0])
    evening.editor.send("PUT", f"{evening.gina}/player", player="Léo")
    evening.editor.send("PUT", f"{evening.leo}/player", player="Gina")
    assert cards(evening.again()) == [("Gina", "M", None), ("Léo", "S", True)]


def test_the_review_draws_what_the_count_has_corrected(evening):
    banana, apple, mug = evening.placements
    evening.do("remove_object", placement=mug), evening.do("name_card", placement=banana, card={"text": "yellow"})
    evening.do("reassign", placement=apple, player="Léo"), evening.do("add_object", player="Léo", card={"text": "R"})
    spots = evening.editor.spots
    assert [it["text"] for it in spots("card")] == ["yellow", "S", "M"]
    assert (spots("counts"), spots("player")[:2], spots("ruling")[1]) == ([True, True, False], ["Gina", "Léo"], True)
    (added,) = evening.editor.send("GET").json()["games"][0]["added"]
    assert (added["player"], added["card"]["text"]) == ("Léo", "R")


def test_the_show_goes_on_when_players_are_renamed_removed_and_added(evening):
    def move():
        return evening.client.post(f"/api/games/{evening.id}/count", json={"move": "next"}).json()["count"]

    def turns():
        beats = evening.client.get(f"/api/games/{evening.id}").json()["count"]["beats"]
        return [beat["player"] for beat in beats if beat["kind"] == "haul"]

    assert move()["beat"] == {"kind": "haul", "player": "Léo", "id": None}
    evening.editor.send("PUT", "/players", name="Léo", new_name="Léon")
    assert evening.again()["count"]["beat"]["player"] == "Léon"
    evening.editor.send("POST", "/players", name="Tom")
    evening.again(), move()
    assert turns() == ["Tom", "Léon", "Gina"]
    evening.editor.send("PUT", "/players", name="Tom", new_name=None)
    assert (turns(), evening.again()["count"]["beat"]["player"]) == (["Léon", "Gina"], "Léon")


def test_a_mended_card_moves_a_pawn_that_was_left_as_offered(evening):
    assert evening.client.post(f"/api/games/{evening.id}/count", json={"move": "next"}).json()["count"]["beat"]
    evening.editor.send("PUT", f"{evening.leo}/spots/1", card={"text": "blue + M", "tier": "red"})
    evening.do("rule", placement=evening.placements[2], accept=True)
    assert {"player": "Léo", "points": 2} in evening.again()["standings"]


def test_look_alikes_are_twins_in_one_photo_and_used_twice_in_two(editor):  # noqa: F811
    editor.add("Ana", ("banana", "B"), ("banana", "yellow")), editor.add("Bo", ("banana", "edible"))
    assert [bool(placement["same_object_as"]) for placement in editor.count()["placements"]] == [False, False, True]


def test_no_winner_is_crowned_on_objects_without_a_card(editor):  # noqa: F811
    editor.add("Ana", ("banana", "B")), editor.add("Bo", ("mug", None), ("apple", None))
    game = editor.count()
    actions, (mug, apple) = f"/api/games/{game['id']}/actions", game["unjudged"]
    assert (game["standings"][1], game["winners"]) == ({"player": "Bo", "points": 0}, [])
    assert refused(editor.served.client.post(actions, json={"type": "leave_to_camera"})) == (409, "count_unjudged")
    for placement in (mug, apple):
        game = editor.served.client.post(actions, json={"type": "rule", "placement": placement, "accept": True}).json()
    assert game["winners"] == ["Bo"]


def test_a_missing_photo_holds_the_count_until_it_comes_or_the_table_gives_it_up(editor):  # noqa: F811
    editor.add("Ana", ("banana", "B"))
    for name in ("IMG.HEIC", "other.jpg"):
        editor.send("POST", "/missing", name=name, player="Bob")
    editor.add("Bob", ("mug", "M"))
    refusal = editor.send("POST", "/games/1/count")
    assert (refused(refusal), refusal.json()["detail"][-12:]) == ((409, "review_photos_missing"), ": other.jpg.")
    assert editor.send("POST", "/games/1/count?confirmed=review_photos_missing").is_success
    assert editor.send("GET").json()["missing"] == []


def test_a_lesson_reaches_an_open_review_and_its_count(evening):
    shown = evening.client.post("/api/desk/photos", files={"photo": close_up("mug")}).json()
    evening.client.post(f"{shown['url']}/lesson", json={"name": "zigomar"}).raise_for_status()
    assert evening.editor.spots("name") == ["banana", "apple", "zigomar"]
    assert evening.again()["placements"][-1]["judgement"]["object"]["name"] == "zigomar"


def test_an_evening_in_players_folders_is_sorted_into_games(editor):  # noqa: F811
    for player, time in (("Gina", "20:00"), ("Gina", "21:00"), ("Léo", "20:01"), ("Léo", "21:01")):
        editor.add(player, ("banana", "B"), taken_at=time)
    games = editor.send("GET").json()["games"]
    assert [[photo["time"] for photo in game["photos"]] for game in games] == [["20:00", "20:01"], ["21:00", "21:01"]]


@pytest.mark.parametrize(("typed", "text", "points"), [("round", "round", 1), ("L + black", "L + black", 3)])
def test_a_mended_card_has_its_own_points(editor, typed, text, points):  # noqa: F811
    photo = editor.add("Gina", ("banana", "red + round"))
    editor.send("PUT", f"{photo}/spots/1", card={"text": typed})
    assert [(it["text"], it["points"]) for it in editor.spots("card")] == [(text, points)]


@pytest.mark.parametrize(("typed", "text"), [("rond bleu", "rond + bleu"), ("S, bleu", "S + bleu")])
def test_two_traits_need_no_plus_sign_and_their_points_are_not_guessed(editor, typed, text):  # noqa: F811
    spot = f"{editor.add('Gina', ('banana', 'B'))}/spots/1"
    assert refused(editor.send("PUT", spot, card={"text": typed})) == (422, "card_tier_needed")
    editor.send("PUT", spot, card={"text": typed, "tier": "red"})
    assert [(it["text"], it["points"]) for it in editor.spots("card")] == [(text, 3)]


def test_points_that_were_not_seen_are_asked_for(editor, monkeypatch):  # noqa: F811
    read = editor.reader._card
    monkeypatch.setattr(editor.reader, "_card", lambda *it: replace(read(*it), tier=None, card_id=None))
    photo = editor.add("Gina", ("banana", "B"), ("apple", "red + round"))
    editor.send("POST", "/players", name="Léo")
    editor.send("PUT", f"{photo}/spots/1", counts=True)
    assert (editor.spots("asks_points"), editor.spots("tier")) == ([True, True], [None, None])
    assert [it["tier"] for it in editor.count()["placements"]] == [None, None]
    editor.send("PUT", f"{photo}/spots/2", card={"text": "red + round", "tier": "red"})
    assert (editor.spots("asks_points"), editor.spots("tier")) == ([True, False], [None, "red"])
    assert [it["tier"] for it in editor.count()["placements"]] == [None, "red"]
