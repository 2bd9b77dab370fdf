import json
import re
from pathlib import Path

import pytest

from api.cli.main import main

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text("utf-8")
SHEET = re.search(r"```csv\n(.*?)```", MANUAL, re.DOTALL)[1]
RESULT = json.loads(re.search(r'\{"standings".*', MANUAL)[0])


@pytest.fixture
def score(tmp_path, capsys):
    def run(text, *options, encoding="utf-8"):
        path = tmp_path / "soirée.csv"
        path.write_bytes(text.encode(encoding))
        status = main(["score", str(path), *options])
        return status, *capsys.readouterr()

    return run


def test_the_manuals_sheet_gives_the_manuals_count(score):
    status, out, err = score(SHEET, "--json")
    assert (status, json.loads(out), err) == (0, RESULT, "")


def test_french_excel_with_extra_columns_gives_the_same_count(score):
    sheet = (
        "Soirée jeux;;;;\r\n;;;;\r\nPhoto;Joueur;Niveau;Verdict;Pion\r\na.jpg;Gina;Rouge;OUI;\r\n"
        ";Léo;rouge;oui;\r\n;GINA ;jaune;incertain;5,0\r\n;gina;verte;non;5\r\n;Leo;;défaussée;\r\n;Total;;;10\r\n"
    )
    assert json.loads(score(sheet, "--json", encoding="cp1252")[1]) == RESULT


def test_ties_share_the_win_and_scores_go_below_zero(score):
    sheet = "player,tier,verdict,pawn\nAna,red,no,1\nLéo 🦊,green,yes,9\nLéo 🐻,green,yes,\nBob,,,0\n"
    result = json.loads(score(sheet, "--json")[1])
    assert [tuple(it.values()) for it in result["standings"]] == [("Léo 🦊", 1), ("Léo 🐻", 1), ("Bob", 0), ("Ana", -2)]
    assert result["winners"] == ["Léo 🦊", "Léo 🐻"]
    assert score(sheet)[1].endswith("Léo 🦊 and Léo 🐻 share the win!\n")


def test_the_count_is_explained_in_the_games_language(score):
    out = score(SHEET, "--language", "fr")[1]
    assert "-1  Objet refusé (ligne 4)" in out
    assert out.endswith("Gina gagne !\n")


def test_every_bad_row_is_named_and_nobody_is_crowned(score):
    rows = "Gina,red,yes,4\nGina,blue,yes,\nGina,red,,\n,red,no,\nGina,red,yes,5\nLéo,red,yes,-1\nLéo,,yes,\n"
    status, out, err = score("player,tier,verdict,pawn\n" + rows, "--json")
    assert (status, out) == (1, "")
    assert re.findall(r", row (\d+):", err) == ["3", "4", "5", "6", "7", "8"]


def test_a_sheet_without_cards_says_so(score):
    status, _, err = score("player,tier,verdict\n")
    assert status == 1
    assert "no cards to count" in err


def test_a_card_with_one_trait_needs_no_tier_and_one_with_two_does(score):
    assert '"points": 1' in score("player,card,tier,verdict\nGina,red,,yes\n", "--json")[1]
    for card in ("C + red", "C ＋ red"):
        assert "row 2: the column tier is empty" in score(f"player,card,tier,verdict\nGina,{card},,yes\n")[2]


def test_the_tiers_may_stand_under_card(score):
    assert '"points": 3' in score("player,card,verdict\nGina,red,yes\n", "--json")[1]


def test_a_row_with_another_delimiter_is_counted(score):
    assert json.loads(score(SHEET.replace("Léo,red,yes,", "Léo;red;yes;"), "--json")[1]) == RESULT


@pytest.mark.parametrize("title", ["Pion final", "Position du pion", "Final square"])
def test_the_pawns_column_is_known_by_its_usual_titles(score, title):
    assert json.loads(score(SHEET.replace("pawn", title), "--json")[1]) == RESULT


def test_a_pawn_without_its_column_is_not_passed_over(score):
    status, out, err = score("player,tier,verdict\nGina,red,yes,2\n")
    assert (status, out) == (1, "")
    assert "row 2: “2” lies beyond the last column" in err


def test_a_remark_that_would_count_as_a_player_is_pointed_out(score):
    status, _, err = score(SHEET + "Gina,,,\nZoë,,,0\nMerci à tous !\n", "--json")
    assert status == 0
    assert re.findall(r"Row (\d+): “(.*)” is counted as a player", err) == [("9", "Merci à tous !")]


@pytest.mark.parametrize(("card", "status"), [("rond", 0), ("en bois", 0), ("rond bleu", 1), ("S, bleu", 1)])
def test_only_a_card_of_one_trait_needs_no_tier(score, card, status):
    assert score(f"player;tier;verdict;card\nGina;;yes;{card}\n")[0] == status


def test_an_exports_columns_are_checked_like_the_others(score):
    status, _, err = score("player,tier,verdict,counted_as\nGina,red,yes,99\n")
    assert (status, "counted_as must be from 0 to 16" in err) == (1, True)


@pytest.mark.parametrize(
    "sheet",
    [
        "player,tier,verdict,pawn,level,head_start\nZoé,green,yes,9,child,3\nZoé,,discarded,,,\n"
        "Léo,red,yes,,,\nLéo,,discarded,,expert,\n",
        "Joueur;Niveau;Verdict;Pion;Niveau du joueur;Avance\nZoé;vert;oui;9;Enfant;3\nZoé;;défaussée;;;\n"
        "Léo;rouge;oui;;;\nLéo;;défaussée;;;\n",
    ],
    ids=["en", "fr"],
)
def test_a_head_start_joins_the_sum_and_a_child_discards_for_free(score, sheet):
    standings = json.loads(score(sheet, "--json")[1])["standings"]
    assert standings == [{"player": "Zoé", "points": 4}, {"player": "Léo", "points": 2}]
    assert "The cards and the head start add up to only 4" in score(sheet)[1]


def test_a_column_called_level_may_still_hold_the_tiers(score):
    assert json.loads(score(SHEET.replace("tier", "level"), "--json")[1]) == RESULT


@pytest.mark.parametrize(("cells", "words"), [("baby,", "not a player's level"), (",5", "row 3"), (",2", "only one")])
def test_a_bad_level_or_head_start_is_named(score, cells, words):
    status, out, err = score(f"player,tier,verdict,level,head_start\nZoé,red,yes,,1\nZoé,red,yes,{cells}\n")
    assert (status, out, words in err) == (1, "", True)
