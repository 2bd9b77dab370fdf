"""Tables in .xlsx and .ods files read as their CSV does."""

import io
import zipfile

import openpyxl
import pytest

from api.services.cards.deck_files import parse_deck_file
from api.tables import TableError, parse_table

ROWS = [["Mon paquet"], [], ["Points", "Carte"], [1, "épais"], [3, 'C + "violet", foncé'], [2.0, "B + rond"]]
CSV = 'Mon paquet\n\nPoints,Carte\n1,épais\n3,"C + ""violet"", foncé"\n2,B + rond'.encode()
_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def xlsx(*sheets, hidden=(), cells=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Feuille{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for address in cells:
            sheet[address] = "x"
    book.save(data)
    return data.getvalue()


def ods(rows, more=""):
    """Padded to the sheet's very end, as LibreOffice does."""

    def cell(value):
        kind = 'string"' if isinstance(value, str) else f'float" office:value="{value}"'
        return f'<table:table-cell office:value-type="{kind}><text:p>{value}</text:p></table:table-cell>'

    rest = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{rest}</table:table-row>" for row in rows)
    body += f'{more}<table:table-row table:number-rows-repeated="1000000">{rest}</table:table-row>'
    content = (
        f"<office:document-content {_SPACES}><office:body><office:spreadsheet>"
        f'<table:table table:name="A">{body}</table:table></office:spreadsheet></office:body></office:document-content>'
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


REPEATED = (
    '<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value-type="float" office:value="1"'
    ' table:number-columns-repeated="1000"/></table:table-row>'
)


@pytest.mark.parametrize(
    "data",
    [xlsx(ROWS), ods(ROWS), xlsx([["Notes"]], [], ROWS), xlsx(ROWS[:4], ROWS, hidden=[0])],
    ids=["xlsx", "ods", "after notes", "after a hidden one"],
)
def test_a_workbook_gives_the_same_cards_and_row_numbers_as_its_csv(data):
    assert parse_deck_file(data, "deck", "fr") == parse_deck_file(CSV, "deck", "fr")
    assert [row.number for row in parse_table(data, "t", ("card",))] == [4, 5, 6]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (xlsx(ROWS, ROWS), "table_several_sheets"),
        (xlsx([["Notes"]], [["Carte"], ["B"]]), "table_column_missing"),
        (xlsx([]), "table_empty"),
        (xlsx(ROWS)[:900], "table_is_workbook"),
        (zipped({"Index/Document.iwa": "Numbers"}), "table_is_workbook"),
        (b"\xd0\xcf\x11\xe0 a password", "table_is_workbook"),
        (xlsx(ROWS, cells=["CZ900000"]), "table_workbook_too_large"),
        (ods(ROWS, REPEATED), "table_workbook_too_large"),
        (zipped({"content.xml": " " * 51_000_000}), "table_workbook_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_workbook_is_refused_with_its_cause(data, code):
    with pytest.raises(TableError) as error:
        parse_deck_file(data, "deck", "fr")
    assert error.value.code == code
