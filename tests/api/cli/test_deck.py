import errno
import json

import pytest

from api.cli.main import main
from api.services.cards.deck_files import load_deck
from verifier.cards.markers import MarkerReader
from verifier.imaging.decode import read_picture


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mon paquet.csv"
    path.write_bytes("Niveau;Carte\r\nverte;épais\r\nrouge;C+violet\r\n".encode("cp1252"))
    return path


def deck(*words):
    return main(["deck", *map(str, words)])


def test_json_lists_each_card_in_the_games_language(capsys):
    assert deck("--json", "--language", "fr") == 0
    cards = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len(cards) == 108
    assert cards[51] == {"id": 52, "tier": "yellow", "card": "rouge + rond", "points": 2, "pictured": True}
    assert [card["id"] for card in cards if not card["pictured"]] == [*range(1, 8), *range(37, 52), *range(73, 91)]


def test_a_users_deck_is_printed_and_its_faces_are_read_back(mine, tmp_path, capsys):
    folder = tmp_path / "Soirée d'été"
    assert deck("--deck", mine, "--pdf", folder / "cartes.pdf", "--png", folder, "--json") == 0
    assert [json.loads(line)["card"] for line in capsys.readouterr().out.splitlines()] == ["épais", "C + violet"]
    assert (folder / "cartes.pdf").read_bytes().startswith(b"%PDF")
    reader = MarkerReader(load_deck(mine, "fr"))
    for card_id in (1, 2):
        assert [seen.card_id for seen in reader.read(read_picture(folder / f"{card_id}.png").rgb)] == [card_id]


def test_slips_are_pointed_out_before_printing(tmp_path, capsys):
    path = tmp_path / "deck.csv"
    path.write_text("tier,card\ngreen,transparant\nyellow,赤い\nred,smells good\n", encoding="utf-8")
    assert deck("--deck", path, "--pdf", tmp_path / "cards.pdf") == 0
    typo, letters, unknown, unseeable, _ = capsys.readouterr().err.splitlines()
    assert unknown.startswith("Card 2") and "do not understand" in unknown
    assert typo.startswith("Card 1") and "“transparent”" in typo
    assert letters.startswith("Card 2") and "typeface" in letters
    assert unseeable.startswith("Card 3") and "table" in unseeable


@pytest.mark.parametrize(("option", "words"), [("--pdf", "left alone"), ("--png", "this is a file")])
def test_a_deck_given_as_the_output_is_not_overwritten(mine, capsys, option, words):
    before = mine.read_bytes()
    assert deck(option, mine) == 1
    assert words in capsys.readouterr().err
    assert mine.read_bytes() == before


@pytest.mark.parametrize("content", [None, "", "tier,card\n", "name,age\nGina,9\n"])
def test_an_unusable_deck_is_named(tmp_path, capsys, content):
    path = tmp_path / "deck.csv"
    if content is not None:
        path.write_text(content)
    assert deck("--deck", path, "--json") == 1
    output = capsys.readouterr()
    assert output.out == ""
    assert "deck.csv" in output.err


def test_a_full_disk_leaves_the_earlier_pdf_whole(tmp_path, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (deck := tmp_path / "deck.csv").write_text("tier,card\ngreen,B\n")
    (pdf := tmp_path / "cards.pdf").write_bytes(b"%PDF earlier")
    monkeypatch.setattr("os.fsync", full)
    assert main(["deck", "--deck", str(deck), "--pdf", str(pdf)]) == 1
    assert "cards.pdf" in (message := capsys.readouterr().err) and "No space left" in message
    assert (pdf.read_bytes(), sorted(tmp_path.iterdir())) == (b"%PDF earlier", [pdf, deck])
