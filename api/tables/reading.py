"""Finding a table's delimiter, header and rows."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from api.tables.encodings import decode_text
from api.tables.rows import Row, TableError
from api.tables.spellings import spellings_of, word_key
from api.tables.workbooks import sheets_of
from api.tables.writing import unguarded
from engine.cards.words import fold

_DELIMITERS = ",;\t|"
_HEADER_SEARCH_ROWS = 50
_LONGEST_CELL = 2**17
# The first signature is that of .xlsx and .ods. The second, of .xls and password-protected files, ends in an error.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Errors that a sheet of notes or an empty sheet raises. They are reported only if no sheet has a more specific one.
_VAGUE = {"table_no_header": 1, "table_empty": 2}
_COMMENT_MARKS = ("# ", "```")
_FIGURE = re.compile(r"[+\-−]?[0-9]|[=#]|[-–—]$")  # "12 objects", a formula, its error, or a dash for none

# With its default limit, the csv module gives the same error for a long cell and for an unclosed quote.
csv.field_size_limit(2**31 - 1)


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), kind: str = "") -> list[Row]:
    """The rows under the header, without blank ones and totals. Columns that were not asked for are ignored.

    A `kind` of table, such as "deck", may have more names for its columns.
    """
    return parse_table(read_file(path), str(path), required, optional, kind)


def read_file(path: Path) -> bytes:
    if path.is_dir():
        raise TableError("table_is_folder", file=path)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise TableError("table_not_found", file=path) from None
    except OSError as error:
        raise TableError("table_unreadable", file=path, cause=error.strerror or error) from error


def parse_table(
    data: bytes,
    label: str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    kind: str = "",
    *,
    totals: bool = False,
) -> list[Row]:
    """Like `read_table`, for an upload that errors call `label`. `totals` keeps rows of totals, as `like_total`."""
    parse = partial(parse_text, label=label, required=required, optional=optional, kind=kind)
    is_workbook = data.startswith(_WORKBOOK_SIGNATURES)
    rows = _only_table(sheets_of(data, label), parse, label) if is_workbook else parse(decode_text(data))
    return [row for row in rows if totals or not row.like_total]


def _only_table(sheets: Mapping[str, str], parse: Callable[[str], list[Row]], label: str) -> list[Row]:
    """The workbook's only table. Sheets of notes are skipped; a second table is an error, to avoid losing rows."""
    tables, errors = {}, []
    for name, text in sheets.items():
        try:
            tables[name] = parse(text)
        except TableError as error:
            errors.append(error)
    filled = [name for name in tables if tables[name]]
    if len(filled) > 1:
        raise TableError("table_several_sheets", file=label, sheets=", ".join(filled))
    if not tables:
        raise min(errors, key=lambda it: _VAGUE.get(it.code, 0), default=TableError("table_empty", file=label))
    return tables[filled[0]] if filled else []


def parse_text(
    text: str, label: str, required: Sequence[str], optional: Sequence[str] = (), kind: str = ""
) -> list[Row]:
    """Parses decoded text. Rows of totals are kept, and marked `like_total`."""
    text = re.sub(r"\r+\n?", "\n", text).lstrip("\ufeff").rstrip("\x1a\x00")
    if re.search(r"[\x00-\x08]", text):
        raise TableError("table_not_text", file=label)
    delimiters = _DELIMITERS
    if hint := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):  # Excel obeys this line, and hides it
        text, delimiters = text[hint.end() :], hint[1].strip('" ') + delimiters
    if not re.search(r"\w", text):
        raise TableError("table_empty", file=label)
    delimiter, header, columns = _find_header(text, delimiters, label, required, optional, kind)
    records = [_unpacked(record, len(required)) for record in _split(text, delimiter, label)]
    titles = {name: unguarded(records[header][at]).lower() for name, at in columns.items()}
    others = {at: it.strip() or f"#{at + 1}" for at, it in enumerate(records[header]) if at not in columns.values()}
    rows = []
    for number, record in enumerate(records[header + 1 :], start=header + 2):
        cells = {name: unguarded(record[at]) for name, at in columns.items() if at < len(record)}
        surplus = next(filter(None, map(str.strip, record[len(records[header]) :])), "")
        ignored = tuple(title for at, title in others.items() if at < len(record) and record[at].strip())
        row = Row(label, number, cells, surplus, ignored)
        if long := next((name for name, cell in cells.items() if len(cell) > _LONGEST_CELL), None):
            raise row.problem("table_cell_too_long", column=long, count=len(cells[long]))
        repeats_header = all(row[name].lower() == title for name, title in titles.items())
        is_comment = _lone_cell(record).startswith(_COMMENT_MARKS)
        if any(row[name] for name in columns) and not (repeats_header or is_comment):
            rows.append(replace(row, like_total=True) if _is_total(row, record) else row)
    return rows


def _lone_cell(record: Sequence[str]) -> str:
    return record[0] if record and not any(map(str.strip, record[1:])) else ""


def _unpacked(record: list[str], needed: int) -> list[str]:
    """Splits a row that is all in one cell, as saved by Excel in another language or pasted with other delimiters."""
    line = _lone_cell(record)
    if needed < 2 or not line or "\n" in line or line.startswith(_COMMENT_MARKS):
        return record
    cells = max((next(iter(_reader(line, delimiter))) for delimiter in _DELIMITERS), key=len)
    return cells if len(cells) >= needed else record


def _is_total(row: Row, record: Sequence[str]) -> bool:
    """True if the row has a word such as "Total" and otherwise only figures. A player named Total has a verdict too."""
    first = next(filter(None, map(str.strip, record)), "")
    texts = [row[name] for name in row.cells if row[name]]
    return any(map(_says_total, [first, *texts[:1]])) and all(_says_total(it) or _FIGURE.match(it) for it in texts)


def _says_total(text: str) -> bool:
    return word_key(text).rstrip("0123456789") in spellings_of("total")


def _reader(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _split(text: str, delimiter: str, label: str) -> list[list[str]]:
    # An unclosed quote would silently swallow every later row. It is detected when it swallows this sentinel row.
    end = "\x00"
    records = list(_reader(f"{text}\n{end}", delimiter))
    if records[-1] != [end]:
        raise TableError("table_open_quote", file=label, row=len(records))
    return records[:-1]


def _find_header(
    text: str, delimiters: str, label: str, required: Sequence[str], optional: Sequence[str], kind: str
) -> tuple[str, int, dict[str, int]]:
    """The delimiter, the header's index among the records, and each known column's place, from the left."""
    top = "\n".join(text.split("\n", _HEADER_SEARCH_ROWS)[:_HEADER_SEARCH_ROWS])[:_LONGEST_CELL]
    candidates = [
        (delimiter, index, record, _columns(record, required, optional, kind))
        # On a tie `max` keeps the first candidate, so lines that need no unpacking are listed first.
        for needed in (0, len(required))
        for delimiter in delimiters
        for index, record in enumerate(_unpacked(record, needed) for record in _reader(top, delimiter))
    ]
    delimiter, index, record, columns = max(
        candidates, key=lambda found: (sum(name in found[3] for name in required), len(found[3]), -found[1])
    )
    if missing := [name for name in required if name not in columns]:
        code = "table_column_missing" if columns else "table_no_header"
        raise TableError(code, file=label, column=", ".join(missing), columns=", ".join(required))
    titles = [fold(cell) for cell in record]
    for name, at in columns.items():
        if titles.count(titles[at]) > 1:
            raise TableError("table_column_twice", file=label, column=name)
    return delimiter, index, dict(sorted(columns.items(), key=lambda column: column[1]))


def _columns(record: Sequence[str], required: Sequence[str], optional: Sequence[str], kind: str) -> dict[str, int]:
    """Finds each column. Its name beats general synonyms; loose ones ("nom") count only for required columns."""
    keys = [word_key(cell) for cell in record]
    wanted = (*required, *optional)
    searches = [(name, spellings_of(f"{kind}.column.{name}")) for name in wanted]
    searches += [(name, (word_key(name),)) for name in wanted]
    searches += [(name, spellings_of(f"column.{name}")) for name in wanted]
    searches += [(name, spellings_of(f"{kind}.loose_column.{name}")) for name in required]
    searches += [(name, spellings_of(f"loose_column.{name}")) for name in required]
    columns: dict[str, int] = {}
    for name, spellings in searches:
        free = (at for word in spellings for at, key in enumerate(keys) if key == word and at not in columns.values())
        if name not in columns and (place := next(free, None)) is not None:
            columns[name] = place
    return columns
