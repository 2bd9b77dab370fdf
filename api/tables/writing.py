"""Writing a table that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from engine.cards.words import Language

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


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
    # Excel in the other language splits at the other delimiter, even within quotes, so a formula could start there.
    text = re.sub(r"[\x00-\x1f]", " ", "" if value is None else str(value)).strip()
    return re.sub(rf"(^|[,;])(?={_FORMULA.pattern})", r"\1'", text)


def unguarded(text: str) -> str:
    """Removes the escaping that we, or another program, added to stop a spreadsheet from evaluating the cell."""
    text = text.strip()
    if quoted := re.fullmatch(r'="([^"]*)"', text):  # how exports keep Excel from reading text as a number
        return quoted[1].strip()
    return re.sub(rf"(^|[,;])'(?={_FORMULA.pattern})", r"\1", text)
