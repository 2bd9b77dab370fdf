"""The one reader and writer of tables: decks, score sheets, claims and lexicon additions, as people save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final, Literal, cast

from api.translations import catalogue
from engine.cards.deck import Tier
from engine.cards.words import LANGUAGES, Language, fold
from engine.outcome import Outcome
from engine.problem import Problem

DISCARDED: Final = "discarded"
_DELIMITERS = ",;\t|"
_HEADER_SEARCH_ROWS = 50
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .ods and .numbers; .xls
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LEGACY_ENCODINGS = ("cp1252", "mac_roman", "cp850")  # Excel's "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)"
# How common each sign is in French or English text, roughly ranked. Any other letter counts 1.
_COMMONNESS = {"é": 4, **dict.fromkeys("èàêçëœ’“”«»–—…€\xa0", 3), **dict.fromkeys("âîïôùû", 2)}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"))
_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


class TableError(Problem):
    """A table, or one of its rows, cannot be used."""


@dataclass(frozen=True)
class Row:
    """`row["card"]` is a cell's tidied text, or "" if it is absent. The value readers give None for an empty cell."""

    label: str
    number: int
    """As a spreadsheet shows it."""
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return " ".join(unicodedata.normalize("NFC", self.raw(column)).translate(_INVISIBLE).split())

    def raw(self, column: str) -> str:
        """Stripped but otherwise as written, for a file name, in which the kind of space or accent matters."""
        return self.cells.get(column, "")

    def required(self, column: str) -> str:
        if not self[column]:
            raise self.problem("table_cell_empty", column=column)
        return self[column]

    def problem(self, code: str, /, **values: object) -> TableError:
        """An error whose sentence can name `{file}` and `{row}`."""
        return TableError(code, file=self.label, row=self.number, **values)

    def tier(self, column: str = "tier") -> Tier | None:
        word = self._choice(column, "tier", tuple(Tier))
        return Tier(word) if word else None

    def verdict(self, column: str = "verdict") -> Outcome | Literal["discarded"] | None:
        word = self._choice(column, "verdict", (*Outcome, DISCARDED))
        if word == DISCARDED:
            return DISCARDED
        return Outcome(word) if word else None

    def language(self, column: str = "language") -> Language | None:
        return cast(Language | None, self._choice(column, "language", LANGUAGES))

    def whole_number(self, column: str) -> int | None:
        text = unicodedata.normalize("NFKC", self[column]).replace("−", "-").replace(",", ".").lstrip("'").lower()
        if text in ("", "-", "–", "—", "na", "n/a"):
            return None
        # Three decimals are refused, since "1,000" may be one or a thousand.
        written = re.fullmatch(r"[+-]?[0-9]{1,9}(\.(?![0-9]{3}$)[0-9]{0,9})?(e\+?0?[0-9])?", text)
        if not written or not float(text).is_integer():
            raise self.problem("table_bad_number", column=column, value=self[column])
        return int(float(text))

    def _choice(self, column: str, kind: str, choices: Sequence[str]) -> str | None:
        if not self[column]:
            return None
        word = _key(self[column])
        for choice in choices:
            if word in _spellings(f"{kind}.{choice}"):
                return choice
        raise self.problem(f"table_bad_{kind}", value=self[column])


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """The rows under the header, without the blank ones. Columns that were not asked for are ignored."""
    if path.is_dir():
        raise TableError("table_is_folder", file=path)
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise TableError("table_not_found", file=path) from None
    except OSError as error:
        raise TableError("table_unreadable", file=path, cause=error.strerror or error) from error
    return parse_table(data, str(path), required, optional)


def parse_table(data: bytes, label: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[Row]:
    """As `read_table`, for an upload. `label` names it in errors."""
    text = re.sub(r"\r+\n?", "\n", _decode(data, label)).lstrip("\ufeff").rstrip("\x1a\x00")
    if re.search(r"[\x00-\x08]", text):
        raise TableError("table_not_text", file=label)
    delimiters = _DELIMITERS
    if hint := re.match(r'"?sep=(.)"?[,;\t ]*\n', text, re.IGNORECASE):  # Excel obeys this line, and hides it
        text, delimiters = text[hint.end() :], hint[1].strip('" ') + delimiters
    if not re.search(r"\w", text):
        raise TableError("table_empty", file=label)
    delimiter, header, columns = _find_header(text, delimiters, label, required, optional)
    records = _split(text, delimiter, label)
    rows = []
    for number, record in enumerate(records[header + 1 :], start=header + 2):
        row = Row(label, number, {name: _cell(record[at]) for name, at in columns.items() if at < len(record)})
        repeats_header = all(row[name].lower() == _cell(records[header][at]).lower() for name, at in columns.items())
        is_comment = bool(record) and record[0].startswith(("# ", "```")) and not any(map(str.strip, record[1:]))
        if any(row[name] for name in columns) and not repeats_header and not is_comment:
            rows.append(row)
    return rows


def format_table(columns: Sequence[str], rows: Iterable[Mapping[str, object]], language: Language) -> bytes:
    """A CSV file that this language's Excel opens with its accents and columns, and with no cell as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if language == "fr" else ",", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(value: object) -> str | int:
    if type(value) is int:
        return value
    # Excel set to the other language splits at the other delimiter, quotes or not, and would start a cell there.
    text = re.sub(r"[\x00-\x1f]", " ", "" if value is None else str(value)).strip()
    return re.sub(rf"(^|[,;])(?={_FORMULA.pattern})", r"\1'", text)


def _cell(text: str) -> str:
    text = text.strip()
    if quoted := re.fullmatch(r'="([^"]*)"', text):  # how exports keep Excel from reading text as a number
        return quoted[1].strip()
    return re.sub(rf"(^|[,;])'(?={_FORMULA.pattern})", r"\1", text)


def _decode(data: bytes, label: str) -> str:
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise TableError("table_is_workbook", file=label)
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    for encoding, high_bytes in (("utf-16-le", data[1:200:2]), ("utf-16-be", data[:200:2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return data.decode(encoding, errors="replace")
    # Line by line, because rows added with another editor may be in another encoding than the rest.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    legacy = b"".join(line for line in lines if not _is_utf8(line))
    encoding = max(_LEGACY_ENCODINGS, key=lambda name: _plausibility(legacy.decode(name, "replace")))
    return "".join(_mended(line.decode()) if _is_utf8(line) else line.decode(encoding, "replace") for line in lines)


def _plausibility(text: str) -> int:
    """A wrong encoding gives rare signs, or puts them out of place: "LŽo", "ZOê", "In–s"."""
    score = 0
    for found in re.finditer(r"(?<=(.)(.))([^\x00-\x7f])(?=(.))", f"  {text} ", re.DOTALL):
        earlier, before, sign, after = found.groups()
        if sign.isupper():
            fits = not before.islower() and not (before.isupper() and after.islower())
        elif sign.islower():
            fits = not (earlier.isupper() and before.isupper())
        else:
            fits = sign in "’\xa0" or not (before.isalpha() and after.isalpha())
        score += fits * _COMMONNESS.get(sign.lower(), sign.isalpha())
    return score


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _mended(line: str) -> str:
    """Excel opens unmarked UTF-8 as cp1252, and then saves "clé" as "clÃ©"."""
    try:
        return line.encode("cp1252").decode() if re.search("[ÃÅÂ]|â€|ï»¿", line) else line
    except UnicodeError:
        return line


def _reader(text: str, delimiter: str) -> Iterable[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _split(text: str, delimiter: str, label: str) -> list[list[str]]:
    # A quote that is never closed would silently swallow every later row. It shows by swallowing this last one.
    end = "\x00"
    records: list[list[str]] = []
    try:
        for record in _reader(f"{text}\n{end}", delimiter):
            records.append(record)
    except csv.Error:
        raise TableError("table_open_quote", file=label, row=len(records) + 1) from None
    if records[-1] != [end]:
        raise TableError("table_open_quote", file=label, row=len(records))
    return records[:-1]


def _find_header(
    text: str, delimiters: str, label: str, required: Sequence[str], optional: Sequence[str]
) -> tuple[str, int, dict[str, int]]:
    """The delimiter, the header's index among the records, and each known column's place."""
    top = "\n".join(text.split("\n", _HEADER_SEARCH_ROWS)[:_HEADER_SEARCH_ROWS])[: csv.field_size_limit() - 1]
    candidates = [
        (delimiter, index, record, _columns(record, required, optional))
        for delimiter in delimiters
        for index, record in enumerate(_reader(top, delimiter))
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
    return delimiter, index, columns


def _columns(record: Sequence[str], required: Sequence[str], optional: Sequence[str]) -> dict[str, int]:
    """A column's own name beats its other spellings. Loose ones ("nom" for the player) only stand in for a need."""
    keys = [_key(cell) for cell in record]
    wanted = (*required, *optional)
    searches: list[tuple[str, tuple[str, ...]]] = [(name, (_key(name),)) for name in wanted]
    searches += [(name, _spellings(f"column.{name}")) for name in wanted]
    searches += [(name, _spellings(f"loose_column.{name}")) for name in required]
    columns: dict[str, int] = {}
    for name, spellings in searches:
        free = (at for word in spellings for at, key in enumerate(keys) if key == word and at not in columns.values())
        if name not in columns and (place := next(free, None)) is not None:
            columns[name] = place
    return columns


@cache
def _spellings(key: str) -> tuple[str, ...]:
    """The words that mean `key` in either language, from the translations."""
    lists = (catalogue(language).get(f"table.{key}", "") for language in LANGUAGES)
    return tuple(_key(word) for words in lists for word in words.split("|") if word)


def _key(text: str) -> str:
    """A word without its case, accents or bracketed remark; a sign such as "?" stays as it is."""
    text = text.translate(_INVISIBLE)
    return fold(re.sub(r"\([^()]*\)", " ", text)).replace(" ", "") or text.strip().rstrip("\ufe0f")
