import codecs
import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.tables import Row, TableError, format_table, parse_table, read_table
from api.translations import explain

CLEAN = 'player,card\nLéo,clé\nZoë,"œuf; à plat"\n'
FRENCH = 'Joueur;Carte\r\nLéo;clé\r\nZoë;"œuf; à plat"\r\n'
ROWS = [("Léo", "clé"), ("Zoë", "œuf; à plat")]


def parse(data):
    return parse_table(data.encode() if isinstance(data, str) else data, "t.csv", ("player", "card"), ("name",))


def cell(text):
    return Row("t.csv", 7, dict.fromkeys(("tier", "verdict", "language", "pawn"), text))


TOO_SHORT = pytest.mark.xfail(strict=True, reason="chardet needs more than this one sign, in a table of one row")
SAVED = {
    **{name: FRENCH.encode(name) for name in ("cp1252", "mac_roman", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")},
    "clean": CLEAN,
    "old Mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "tabs": "PLAYER\tCard\nLéo\tclé\nZoë\tœuf; à plat",
    "sep line": "sep=;\n" + FRENCH,
    "title": "Soirée, chez Léo;\n;\nJoueur;\n" + FRENCH,
    "blank and ragged": 'n,player,card,name\n\n,,,\n1,Léo,clé\n\n2,Zoë,"œuf; à plat",,,\n',
    "spaces": 'player , card\n\xa0Léo , clé\u200b\nZoë, "œuf;\xa0à  plat"\n',
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "header repeated": CLEAN.replace("Zoë", "\ufeffplayer,card\nZoë"),
    "pasted": f"```csv\n{CLEAN}```\n",
    "one column": '"player,""card"""\n"Léo,clé"\n"Zoë,""œuf; à plat"""\n',
    "one column, quoted where needed": 'Joueur;Carte\nLéo;clé\n"Zoë;""œuf; à plat"""\n',
    "a pasted row": CLEAN.replace("Léo,clé", "Léo\tclé"),
    "remarks": CLEAN.replace("player,card", "Nom du joueur,Carte (texte)"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_gives_the_same_rows(form):
    assert [(row["player"], row["card"]) for row in parse(SAVED[form])] == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize("name", ["Léo", "Élise", "ZOÉ", "François", "Inès", "Anaïs", "Jérôme", "Noël"])
def test_one_accent_is_enough_to_tell_the_encoding(encoding, name, request):
    if (encoding, name) in {("mac_roman", "ZOÉ"), ("mac_roman", "Noël"), ("cp850", "ZOÉ"), ("cp850", "Inès")}:
        request.applymarker(TOO_SHORT)
    assert parse(f"player;card\n{name};B".encode(encoding))[0]["player"] == name


@pytest.mark.parametrize(
    "text",
    [
        "Œuf",
        pytest.param("l’eau", marks=TOO_SHORT),
        "10 €",
        "A – B",
        "“B”",
        "etc…",
        "Iñaki",
        "João",
        "Jürgen",
        pytest.param("Ça", marks=TOO_SHORT),
    ],
)
def test_windows_punctuation_and_foreign_names_are_not_taken_for_another_encoding(text):
    assert parse(f"player;card\nA;{text}".encode("cp1252"))[0]["card"] == text


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = parse('sep=,\nTitle\n\nplayer,card\nA,"two\nlines"\n\nB,x\n')
    assert [(row.number, row["card"], row["name"]) for row in rows] == [(4, "two lines", ""), (6, "x", "")]


def test_nom_is_the_player_only_where_no_other_column_is():
    assert parse_table(b"nom,carte\nGina,B", "t", ("player", "card"))[0]["player"] == "Gina"
    row = parse("nom,joueur,carte\nbol,Gina,B")[0]
    assert (row["player"], row["name"]) == ("Gina", "bol")


def test_any_column_can_be_asked_for_and_a_file_name_is_kept_as_written():
    name = "e\u0301te\u0301  9\u202fPM.jpg"
    row = parse_table(f"My_Column,photo\n1,{name}".encode(), "t", ("my column", "photo"))[0]
    assert (row["my column"], row.raw("photo")) == ("1", name)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (codecs.BOM_UTF8 + b"\n;;\n", "is empty"),
        (b"PK\x03\x04\x14\x00", "save it as .xlsx, .ods or CSV"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01", "not a table"),
        ("player;tier\nGina;red", "lacks the column card"),
        ("Gina,B", "no row of column names"),
        ("player,card,Card\nGina,B,C", "column card twice"),
        ('player,card\nGina,B\nLéo,"C\nAna,D\n', "row 3: a quotation mark"),
    ],
)
def test_an_unusable_table_is_named_with_its_cause(data, words):
    with pytest.raises(TableError) as error:
        parse(data)
    assert words in explain(error.value, "en")
    assert "t.csv" in explain(error.value, "fr")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    for path, code in ((tmp_path / "no.csv", "table_not_found"), (tmp_path, "table_is_folder")):
        with pytest.raises(TableError, match=code):
            read_table(path, ("card",))


def test_values_are_read_in_both_languages():
    assert [cell(text).tier() for text in ("Verte", "JAUNE", "red.", "3", "")] == [
        "green",
        "yellow",
        "red",
        "red",
        None,
    ]
    assert [cell(text).verdict() for text in ("OUI", "FAUX", "?", "Défaussée")] == ["yes", "no", "unsure", "discarded"]
    assert [cell(text).language() for text in ("Français", "EN", "fr_FR", "anglais")] == ["fr", "en", "fr", "en"]
    assert {cell(text).whole_number("pawn") for text in ("14", "14,0", "14.00", "+14", "1.4E+01", "１４")} == {14}


@pytest.mark.parametrize("text", ["14,5", "1,000", "inf", "blue", "1e999", "-1.5"])
def test_a_bad_value_is_named_with_its_row(text):
    row = cell(text)
    for read in (row.tier, row.verdict, row.language, lambda: row.whole_number("pawn")):
        with pytest.raises(TableError) as error:
            read()
        assert f"t.csv, row 7: “{text}”" in explain(error.value, "en")


CELLS = st.text("=+-@'\";, \t\néœ1a", max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=3), st.sampled_from(["fr", "en"]))
def test_written_tables_hold_no_formula_and_read_back(cells, language):
    data = format_table(("player", "card", "name"), [{"player": a, "card": b, "name": -1} for a, b in cells], language)
    assert data.startswith(codecs.BOM_UTF8)
    for delimiter in ",;":
        shown = [text for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter) for text in row]
        assert all(text == "-1" or not text.lstrip().startswith(tuple("=+-@")) for text in shown)
    tidy = [(" ".join(a.split()), " ".join(b.split()), "-1") for a, b in cells]
    assert [(row["player"], row["card"], row["name"]) for row in parse(data)] == tidy


@given(st.sampled_from([b"", b"player,card\n"]), st.binary(max_size=40))
def test_any_bytes_give_rows_or_a_worded_error(header, data):
    try:
        assert all(row.number > 1 for row in parse(header + data))
    except TableError as error:
        assert "t.csv" in explain(error, "en")


@pytest.mark.parametrize(
    "footer", [",Total,2", ",TOTAL :,", ",Total : 2,", "Sous-total,,2 cartes", "9,Somme,=SUM(C:C)"]
)
def test_a_total_is_not_a_row(footer):
    assert [row["player"] for row in parse(f"n,player,card\n1,Léo,clé\n{footer}\n2,Zoë,B\n")] == ["Léo", "Zoë"]


@pytest.mark.parametrize("line", ["Total,B", "1,total", "Totally,2"])
def test_a_row_that_only_resembles_a_total_is_kept(line):
    assert [f"{row['player']},{row['card']}" for row in parse(f"player,card\n{line}")] == [line]


def test_a_table_of_one_column_keeps_its_commas():
    assert parse_table(b"fr;en\ntasse, mug\n", "t", ("fr",))[0]["fr"] == "tasse, mug"


def test_a_text_beyond_the_header_is_named_and_one_under_an_unnamed_column_is_not():
    (cut,), (noted,) = parse("player,card\nLéo,rond, plat\n"), parse("player,card,\nLéo,rond,bravo\n")
    noted.check_width()
    with pytest.raises(TableError) as error:
        cut.check_width()
    assert "row 2: “plat” lies beyond the last column" in explain(error.value, "en")
