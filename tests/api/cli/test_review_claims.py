# ruff: noqa: F811
import unicodedata

import pytest

from api.services.check.referee import Referee
from tests.api.cli.reviewing import run  # noqa: F401
from tests.api.services.review.scenes import close_up


@pytest.fixture
def fruit():
    return {"banana.jpg": close_up("banana"), "apple.jpg": close_up("apple")}


@pytest.fixture
def looks(monkeypatch):
    seen, observe = [], Referee.observe_picture
    monkeypatch.setattr(Referee, "observe_picture", lambda self, it: seen.append(1) or observe(self, it))
    return seen


def test_each_row_gets_its_own_line_in_order_and_each_photo_one_look(run, fruit, looks):
    rows = "banana.jpg,yellow,\napple.jpg,jaune,fr\nbanana.jpg,yellow,\nbanana.jpg,B + blue,\n"
    ran = run("review", "c.csv", "--json", files={**fruit, "c.csv": "photo,card,language\n" + rows})
    assert ran.status == 0
    assert ran.column("verdict") == ["yes", "no", "yes", "no"]
    assert ran.column("card") == ["yellow", "jaune", "yellow", "B + blue"]
    assert [it["name"] for it in ran.column("object")] == ["banana", "pomme", "banana", "banana"]
    assert len(looks) == 2


def test_a_review_agrees_with_check_fresh_and_from_the_cache(run, fruit, referee, monkeypatch):
    monkeypatch.setattr("api.cli.check.Referee.open", lambda *_: referee)
    checked = run("check", "banana.jpg", "--card", "B + edible", "--name", "banana", "--json", files=fruit).lines
    for _ in range(2):
        ran = run("review", "c.csv", "--json", files={"c.csv": "photo,card,name\nbanana.jpg,B + edible,banana\n"})
        assert ran.lines == checked


def test_a_bad_row_costs_only_itself(run, fruit):
    rows = "gone.jpg,C,\nbanana.jpg,,\nbanana.jpg,a + b + c,\nbanana.jpg,B,de\nhalf.jpg,B,\n,B,\nbanana.jpg,yellow,\n"
    files = {**fruit, "half.jpg": fruit["apple.jpg"][:4000], "c.csv": "photo,card,language\n" + rows}
    ran = run("review", "c.csv", "--json", files=files)
    assert ran.status == 1
    assert ran.column("verdict") == [None] * 6 + ["yes"]
    causes = ("gone.jpg", "row 3", "row 4", "“de”", "half.jpg", "row 7")
    assert all(cause in error for cause, error in zip(causes, ran.column("error"), strict=False))


@pytest.mark.parametrize("title", ["object", "Objet"])
def test_a_column_that_describes_the_object_claims_no_name(run, fruit, title):
    ran = run("review", "c.csv", "--json", files={**fruit, "c.csv": f"photo,card,{title}\nbanana.jpg,B,snack 1\n"})
    assert (ran.column("verdict"), ran.column("claim")) == (["yes"], [None])


def test_a_card_cut_by_a_comma_is_not_judged_by_its_half(run, fruit):
    ran = run("review", "c.csv", "--json", files={**fruit, "c.csv": "photo,card\nbanana.jpg,B, blue\nbanana.jpg,B,\n"})
    assert ran.column("verdict") == [None, "yes"]
    assert "row 2: “blue”" in ran.lines[0]["error"]


def test_french_excel_and_plain_utf8_give_identical_rows(run, fruit):
    rows = [("photo", "card", "name"), ("clé.jpg", "O", "œuf"), ('"a;b.jpg"', "jaune", "")]
    files = {"clé.jpg": fruit["apple.jpg"], "a;b.jpg": fruit["banana.jpg"]}
    results = []
    for delimiter, encoding in ((";", "cp1252"), (",", "utf-8-sig"), (",", "utf-8")):
        data = "".join(delimiter.join(row) + "\r\n" for row in rows).encode(encoding)
        results.append(run("review", "c.csv", "--json", "--language", "fr", files={**files, "c.csv": data}).lines)
    assert results[0] == results[1] == results[2]
    assert [(it["photo"], it["verdict"]) for it in results[0]] == [("clé.jpg", "no"), ("a;b.jpg", "yes")]
    assert results[0][0]["claim"]["name"] == "œuf"


def test_photos_are_found_as_windows_and_macos_name_them(run, fruit):
    stored = unicodedata.normalize("NFD", "jeu/Soirée d'été/CLÉ.JPG")
    files = {stored: fruit["banana.jpg"], "jeu/c.csv": "photo,card\n.\\Soirée d'été\\clé.jpg,yellow\n"}
    ran = run("review", "jeu/c.csv", "--json", files=files)
    assert [(it["photo"], it["verdict"]) for it in ran.lines] == [(".\\Soirée d'été\\clé.jpg", "yes")]


@pytest.mark.parametrize(
    ("content", "cause"), [("photo,name\na.jpg,x\n", "column card"), ("photo,card\n", "no claims"), ("", "is empty")]
)
def test_an_unusable_file_names_its_cause(run, content, cause):
    ran = run("review", "c.csv", "--json", files={"c.csv": content})
    assert (ran.status, ran.out) == (1, "")
    assert cause in ran.err


def test_two_claims_files_are_a_wrong_call(run):
    assert run("review", "a.csv", "b.csv").status == 2


def test_players_and_tiers_give_standings_and_a_copy_does_not_score_twice(run, fruit):
    rows = (
        "banana.jpg,yellow,Gina,green,\ncopy.jpg,yellow,Gina,green,\n"
        "apple.jpg,red + edible,Léo,red,2\napple.jpg,blue,leo,green,\n"
    )
    files = {**fruit, "copy.jpg": fruit["banana.jpg"], "c.csv": "photo,card,player,tier,pawn\n" + rows}
    ran = run("review", "c.csv", "--report", "out", "--json", files=files)
    assert ran.column("duplicate_of") == [None, "banana.jpg", None, None]
    assert "Gina and Léo share the win!" in ran.err
    standings = run("score", "out/scores.csv", "--json").lines[0]["standings"]
    assert standings == [{"player": "Gina", "points": 1}, {"player": "Léo", "points": 1}]


def test_a_bad_tier_keeps_its_verdict_but_crowns_nobody(run, fruit):
    ran = run("review", "c.csv", files={**fruit, "c.csv": "photo,card,player,tier\nbanana.jpg,yellow,Gina,blue\n"})
    assert ran.status == 1
    assert "YES" in ran.out
    assert "wins" not in ran.out
    assert "row 2: “blue” is not a tier" in ran.err


def test_only_a_changed_photo_model_or_lexicon_is_looked_at_again(run, fruit, looks, referee, monkeypatch):
    files = {**fruit, "c.csv": "photo,card\nbanana.jpg,yellow\napple.jpg,yellow\n"}
    run("review", "c.csv", files=files)
    run("review", "c.csv", files={"c.csv": "photo,card\napple.jpg,red\nbanana.jpg,yellow\n"})
    assert len(looks) == 2
    assert run("review", "c.csv", "--json", files={"apple.jpg": close_up("mug")}).column("verdict") == ["no", "yes"]
    assert len(looks) == 3
    monkeypatch.setattr(referee, "fingerprint", "another model or lexicon")
    run("review", "c.csv")
    assert len(looks) == 5
