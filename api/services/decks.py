"""Loading the built-in deck, or a user's own."""

from pathlib import Path

from api.tables import Row, parse_table, read_table
from api.translations import explain
from engine.cards.deck import Card, Deck, InvalidDeck
from engine.cards.traits import InvalidCard, parse_traits
from engine.cards.words import Language

BUILT_IN_DECK = Path(__file__).parents[1] / "data" / "deck.csv"
_COLUMNS = ("tier", "card")


def load_deck(path: Path | None, language: Language) -> Deck:
    """The deck in a CSV file with the columns `tier` and `card`, numbered from 1; without a file, our own."""
    if path is None:
        rows = read_table(BUILT_IN_DECK, ("id", "tier", language))
        return Deck(tuple(_card(row, row.whole_number("id"), language, language) for row in rows))
    return _own_deck(read_table(path, _COLUMNS), str(path), language)


def parse_deck(data: bytes, label: str, language: Language) -> Deck:
    """As `load_deck`, for an upload. `label` names it in errors."""
    return _own_deck(parse_table(data, label, _COLUMNS), label, language)


def _own_deck(rows: list[Row], label: str, language: Language) -> Deck:
    if not rows:
        raise InvalidDeck("deck_file_empty", file=label)
    return Deck(tuple(_card(row, number, "card", language) for number, row in enumerate(rows, start=1)))


def _card(row: Row, card_id: int | None, column: str, language: Language) -> Card:
    row.check_width()
    tier = row.tier()
    if tier is None:
        raise row.problem("table_cell_empty", column="tier")
    try:
        traits = parse_traits(row.required(column))
        return Card(card_id, tier, " + ".join(trait.text for trait in traits))
    except InvalidCard as error:
        raise row.problem("table_row", cause=explain(error, language)) from error
