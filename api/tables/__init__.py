"""The one reader and writer of tables: decks, score sheets, claims and lexicon additions, as people save them."""

from api.tables.reading import parse_table, parse_text, read_file, read_table
from api.tables.rows import DISCARDED, MISSING, UNJUDGED, Row, TableError
from api.tables.writing import format_table

__all__ = [
    "DISCARDED",
    "MISSING",
    "UNJUDGED",
    "Row",
    "TableError",
    "format_table",
    "parse_table",
    "parse_text",
    "read_file",
    "read_table",
]
