"""Loading the built-in deck, or a user's own."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from api.tables import Row, parse_table, read_table
from api.translations import explain, one_line, say, shortened
from engine.cards.deck import Card, Deck, InvalidDeck, Tier
from engine.cards.traits import InvalidCard, parse_traits
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind

BUILT_IN_DECK = Path(__file__).parents[2] / "data" / "deck.csv"
_COLUMNS = ("tier", "card")
_MORE_TRAITS = ("second_trait", "third_trait")  # a third is read only to be refused


class DeckFile(NamedTuple):
    deck: Deck
    ignored_columns: tuple[str, ...]


def load_deck(path: Path | None, language: Language) -> Deck:
    """The deck in a CSV file with the columns `tier` and `card`, numbered from 1; without a file, our own."""
    if path is None:
        rows = read_table(BUILT_IN_DECK, ("id", "tier", language))
        return Deck(tuple(_card(row, row.whole_number("id"), (language,), language) for row in rows))
    return read_deck_file(path, language).deck


def read_deck_file(path: Path, language: Language) -> DeckFile:
    return _own_deck(read_table(path, _COLUMNS, _MORE_TRAITS, "deck"), str(path), language)


def parse_deck_file(data: bytes, label: str, language: Language) -> DeckFile:
    """For an upload. `label` names it in errors."""
    return _own_deck(parse_table(data, label, _COLUMNS, _MORE_TRAITS, "deck"), label, language)


def deck_warnings(file: DeckFile, knowledge: Knowledge, language: Language) -> Iterator[str]:
    """A slip is best caught before the cards are printed or played."""
    for column in file.ignored_columns:
        yield say("deck.column_ignored", language, column=shortened(one_line(column), 60))
    for tier in Tier:
        if not file.deck.pile(tier):
            yield say("deck.pile_missing", language, tier=say(f"deck.{tier}", language))
    for card in file.deck.cards:
        for trait in card.traits:
            if meant := knowledge.likely_typo(trait.text):
                yield say("deck.likely_typo", language, id=card.id, trait=trait.text, meant=meant)
            if knowledge.meaning(trait.text).kind is TermKind.UNSEEABLE:
                yield say("deck.unseeable", language, id=card.id, trait=trait.text)


def _own_deck(rows: list[Row], label: str, language: Language) -> DeckFile:
    if not rows:
        raise InvalidDeck("deck_file_empty", file=label)
    cards = (_card(row, number, ("card", *_MORE_TRAITS), language) for number, row in enumerate(rows, start=1))
    return DeckFile(Deck(tuple(cards)), tuple(dict.fromkeys(title for row in rows for title in row.ignored)))


def _card(row: Row, card_id: int | None, columns: Sequence[str], language: Language) -> Card:
    row.check_width()
    tier = row.tier()
    if tier is None:
        raise row.problem("table_cell_empty", column="tier")
    written = [row[column] for column in columns if row[column].strip("-–—/")]  # a dash stands for no second trait
    try:
        traits = parse_traits(" + ".join(written) or row.required(columns[0]))
        return Card(card_id, tier, " + ".join(trait.text for trait in traits))
    except InvalidCard as error:
        raise row.problem("table_row", cause=explain(error, language)) from error
