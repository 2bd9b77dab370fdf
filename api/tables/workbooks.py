"""The sheets of an .xlsx or .ods file, each as the CSV text that it would be saved as."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO
from xml.etree.ElementTree import ParseError, iterparse

from api.tables.rows import TableError

MOST_MEGABYTES, MOST_CELLS = 50, 2_000_000
"""Limits on a workbook: its unzipped size, and the cells from A1 to the last filled one, summed over all sheets."""
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def sheets_of(data: bytes, label: str) -> dict[str, str]:
    """Maps the name of each visible sheet to its CSV text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(data, label)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        return {sheet.name: _as_csv(sheet.to_python(skip_empty_area=False)) for sheet in sheets}
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, ValueError, EOFError):
        raise TableError("table_is_workbook", file=label) from None


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Whole numbers are written without a decimal part, since a workbook stores 3 as 3.0."""
    text = io.StringIO()
    cells = ((int(it) if isinstance(it, float) and it.is_integer() else it for it in row) for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()


def _check_size(data: bytes, label: str) -> None:
    """Refuses huge workbooks. Calamine allocates every cell up to the last, which may be a million rows down."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [it for it in archive.infolist() if not re.search("(media|Pictures|Thumbnails)/", it.filename)]
        if sum(it.file_size for it in parts) > MOST_MEGABYTES * 1_000_000:
            raise TableError("table_workbook_too_large", file=label, megabytes=MOST_MEGABYTES, cells=MOST_CELLS)
        if not any(it.filename in ("xl/workbook.xml", "content.xml") for it in parts):
            raise TableError("table_is_workbook", file=label)
        sheets = (it for it in parts if it.filename.endswith(".xml"))
        if sum(_extent(archive.open(it)) for it in sheets) > MOST_CELLS:
            raise TableError("table_workbook_too_large", file=label, megabytes=MOST_MEGABYTES, cells=MOST_CELLS)


def _extent(xml: IO[bytes]) -> int:
    """Counts rows times columns in a sheet's XML. Excel gives each cell an address; LibreOffice uses repeat counts."""
    row = column = rows = columns = total = 0
    is_filled = False
    for _, element in iterparse(xml):
        match element.tag.rpartition("}")[2]:
            case "c" if len(element) and (address := re.fullmatch("([A-Z]+)([0-9]+)", element.get("r", ""))):
                letters = sum((ord(it) - ord("@")) * 26**rank for rank, it in enumerate(address[1][::-1]))
                rows, columns = max(rows, int(address[2])), max(columns, letters)
            case "table-cell" | "covered-table-cell":
                column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
                if len(element) or any(key.endswith("}value-type") for key in element.attrib):
                    columns, is_filled = max(columns, column), True
            case "table-row":
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                rows, column, is_filled = row if is_filled else rows, 0, False
                element.clear()
            case "row":
                element.clear()
            case "table":
                total, row, rows, columns = total + rows * columns, 0, 0, 0
    return total + rows * columns
