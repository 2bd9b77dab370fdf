"""The shipped knowledge, with the user's own things from `lexicon.csv` in their data folder."""

from functools import cache
from pathlib import Path

from api.settings import Settings
from verifier.knowledge.additions import LEXICON_COLUMNS
from verifier.knowledge.knowledge import Knowledge


def load_knowledge(settings: Settings) -> Knowledge:
    path = settings.home / "lexicon.csv"
    return Knowledge(_additions(path)) if path.is_file() else shipped_knowledge()


@cache
def shipped_knowledge() -> Knowledge:
    return Knowledge()


def _additions(path: Path) -> list[tuple[str, dict[str, str]]]:
    from api.tables import TableError, read_table

    # A family that plays in one language needs only its column.
    for language in ("fr", "en"):
        try:
            rows = read_table(path, [language], [column for column in LEXICON_COLUMNS if column != language])
        except TableError as error:
            if error.code == "table_empty":
                return []
            if error.code not in ("table_column_missing", "table_no_header"):
                raise
        else:
            return [(f"{path}:{row.number}", {column: row[column] for column in LEXICON_COLUMNS}) for row in rows]
    raise TableError("lexicon_no_header", file=path)
