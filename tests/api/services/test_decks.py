import numpy as np
import pytest

from api.services.cards.deck_files import deck_warnings, load_deck, parse_deck_file
from api.translations import explain
from engine import Card, Problem, Tier
from engine.cards.deck import Deck
from tests.api.web.fakes import knowledge
from verifier.cards.codes import markings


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


@pytest.mark.parametrize(
    "sheet",
    [
        "Points,Trait 1,Trait 2\n1,rond,\n3,C,violet",
        "tier,card,card2\ngreen,rond,-\nred,C,violet",
        "niveau;carte;critère 2\nvert;rond\nrouge;C;violet",
        "Carte;Critère 1;Critère 2;Valeur\n1;;rond;1 pt\n2;C;violet;3 points",
        "Points;Critère 1;Critère 2\n1,00;rond;\n3.0;C;violet",
        "Carte,Points\nrond,1\nC + violet,3",
    ],
)
def test_traits_may_have_a_column_each(sheet):
    deck = parse_deck_file(sheet.encode(), "deck.csv", "fr").deck
    assert deck.cards == (Card(1, Tier.GREEN, "rond"), Card(2, Tier.RED, "C + violet"))


def test_a_third_trait_is_refused_by_its_row():
    with pytest.raises(Problem, match="row=2"):
        parse_deck_file(b"Points,Trait 1,Trait 2,Trait 3\n3,C,violet,rond", "deck.csv", "en")


def test_nothing_is_dropped_or_missing_without_a_warning():
    file = parse_deck_file(b"tier,card,and,notes\ngreen,smells good,,\nred,violett,C,", "deck.csv", "en")
    column, pile, unseeable, typo = deck_warnings(file, knowledge(), "en")
    assert "“and” is not used" in column and "no yellow card" in pile
    assert "cannot tell “smells good”" in unseeable and "Card 2" in typo


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (f"{'x' * 100_000},B", "row 2: “xxx"),
        (f"red,B,{'x' * 100_000}", "beyond the last column"),
        (f"red,{'x' * 200_000}", "row 2: the cell in the column card is too long"),
        ('red,"B\n' + "red,C\n" * 40_000, "row 2: a quotation mark is never closed"),
    ],
    ids=["tier", "surplus", "long", "quote"],
)
def test_a_huge_cell_gets_a_short_message_with_its_true_cause(row, words):
    with pytest.raises(Problem) as error:
        parse_deck_file(f"tier,card\n{row}".encode(), "deck.csv", "en")
    assert words in (message := explain(error.value, "en")) and len(message) < 300


def test_two_traits_need_no_plus_sign_and_keep_the_markers_that_they_were_printed_with():
    deck = parse_deck_file(b"tier,card\nyellow,rond bleu\ngreen,bleu clair", "deck.csv", "fr").deck
    assert [card.text for card in deck.cards] == ["rond + bleu", "bleu clair"]
    printed = Deck((Card(1, Tier.YELLOW, "rond bleu"), Card(2, Tier.GREEN, "bleu clair")))
    now, before = ([(it.ids, np.array(it.bits).tolist()) for it in markings(one).values()] for one in (deck, printed))
    assert now == before


def test_a_deck_says_which_cards_the_table_will_mostly_judge():
    cards = ["blue + round", "found in a kitchen", "useful on a desert island", "reminds me of grandma", "red + 赤い"]
    sheet = "tier,card\n" + "".join(f"{tier},{card}\n" for tier, card in zip("12311", cards, strict=True))
    varies, unknown, sign, _ = deck_warnings(parse_deck_file(sheet.encode(), "deck.csv", "en"), knowledge(), "en")
    assert varies.startswith("Card 3") and "mostly" in varies
    assert unknown.startswith("Card 4") and "table will decide" in unknown
    assert sign.startswith("Card 5") and "typeface" in sign
