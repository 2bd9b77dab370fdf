"""The shipped knowledge, with the user's own things from `lexicon.csv` in their data folder."""

from api.settings import Settings
from verifier.knowledge.knowledge import LEXICON_COLUMNS, Knowledge


def load_knowledge(settings: Settings) -> Knowledge:
    path = settings.home / "lexicon.csv"
    if not path.is_file():
        return Knowledge()
    from api.tables import read_table

    rows = read_table(path, required=("en", "fr"), optional=[c for c in LEXICON_COLUMNS if c not in ("en", "fr")])
    return Knowledge((f"{path}:{row.number}", {column: row[column] for column in LEXICON_COLUMNS}) for row in rows)
