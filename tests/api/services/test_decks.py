import pytest

from api.services.decks import load_deck
from api.translations import explain
from engine import Card, Problem, Tier


def test_a_deck_from_french_excel_is_numbered_from_1(tmp_path):
    path = tmp_path / "paquet.csv"
    path.write_bytes("Mon paquet;\r\n\r\nNiveau;Carte\r\nVerte;épais\r\n;\r\nROUGE;C+violet\r\n".encode("cp1252"))
    assert load_deck(path, "fr").cards == (Card(1, Tier.GREEN, "épais"), Card(2, Tier.RED, "C + violet"))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("blue,B", "row 3: “blue”"),
        (",B", "row 3: the column tier"),
        ("red,", "row 3: the column card"),
        ("red,A+B+C", "row 3: "),
        ("red,rond, plat", "row 3: “plat”"),
    ],
)
def test_a_bad_row_is_named_by_its_number(tmp_path, row, words):
    path = tmp_path / "deck.csv"
    path.write_text(f"tier,card\ngreen,B\n{row}\n", encoding="utf-8")
    with pytest.raises(Problem) as error:
        load_deck(path, "en")
    assert words in explain(error.value, "en")
