"""Loading the built-in deck, or a user's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from api.services.cards.typed import spelt_out
from api.services.common.knowledge import shipped_knowledge
from api.tables import Row, parse_table, parse_text, read_table
from api.translations import explain, one_line, say, shortened
from engine.cards.deck import Card, Deck, InvalidDeck, Tier
from engine.cards.traits import InvalidCard, parse_traits
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.nodes import Fact, Leaf, Prepared, is_read, leaves
from verifier.knowledge.terms import TermKind

BUILT_IN_DECK = Path(__file__).parents[2] / "data" / "deck.csv"
_COLUMNS = ("tier", "card")
_MORE_TRAITS = ("second_trait", "third_trait")  # a third is read only to be refused
_SURE_BELOW = 0.1
"""A trait is flagged if under this share of the things that may fit it surely do. Low, as players bring clear fits."""


class DeckFile(NamedTuple):
    deck: Deck
    ignored_columns: tuple[str, ...]


def load_deck(path: Path | None, language: Language) -> Deck:
    """The deck in a table with the columns `tier` and `card`, numbered from 1; without a file, our own."""
    if path is None:
        rows = parse_text(BUILT_IN_DECK.read_text(encoding="utf-8-sig"), BUILT_IN_DECK.name, ("id", "tier", language))
        return Deck(tuple(_card(row, row.whole_number("id"), (language,), language) for row in rows))
    return read_deck_file(path, language).deck


def read_deck_file(path: Path, language: Language) -> DeckFile:
    return _own_deck(read_table(path, _COLUMNS, _MORE_TRAITS, "deck"), str(path), language)


def parse_deck_file(data: bytes, label: str, language: Language) -> DeckFile:
    """Parses an uploaded deck. `label` is the file's name in error messages."""
    return _own_deck(parse_table(data, label, _COLUMNS, _MORE_TRAITS, "deck"), label, language)


def deck_warnings(file: DeckFile, knowledge: Knowledge, language: Language) -> Iterator[str]:
    """Warnings about likely mistakes in a deck, so that they are caught before it is printed or played."""
    from api.render.lettering import is_printable  # slow to import

    for column in file.ignored_columns:
        yield say("deck.column_ignored", language, column=shortened(one_line(column), 60))
    for tier in Tier:
        if not file.deck.pile(tier):
            yield say("deck.pile_missing", language, tier=say(f"deck.{tier}", language))
    for card in file.deck.cards:
        if not is_printable(card.text.upper()):
            yield say("deck.unprintable", language, id=card.id, card=card.text)
        for trait in card.traits:
            if meant := knowledge.likely_typo(trait.text):
                yield say("deck.likely_typo", language, id=card.id, trait=trait.text, meant=meant)
            elif knowledge.meaning(trait.text).kind is TermKind.UNSEEABLE:
                yield say("deck.unseeable", language, id=card.id, trait=trait.text)
            elif not is_read(node := knowledge.parse(trait.text, language)):
                yield say("deck.not_understood", language, id=card.id, trait=trait.text)
            elif any(_mostly_varies(leaf, knowledge) for leaf in leaves(node)):
                yield say("deck.mostly_unsure", language, id=card.id, trait=trait.text)


def _mostly_varies(leaf: Leaf, knowledge: Knowledge) -> bool:
    """Whether the trait is uncertain for most things that might be brought for it, and no look can settle it."""
    if isinstance(leaf, Fact):
        truths = knowledge.facts.truths(leaf.row)
    elif isinstance(leaf, Prepared) and leaf.meaning.kind is TermKind.PROPERTY and not knowledge.looked(leaf):
        if knowledge.properties[leaf.meaning.key].family == "material":  # the material is judged from the picture
            return False
        truths = knowledge.truths(leaf.meaning.key)
        truths = 1 - truths if leaf.meaning.negated else truths
    else:
        return isinstance(leaf, Prepared) and leaf.meaning.kind is TermKind.UNSEEABLE
    common = np.array([thing.common for thing in knowledge.lexicon.things])
    return bool(common[truths == 1].sum() < _SURE_BELOW * common[truths > 0].sum())


def _own_deck(rows: list[Row], label: str, language: Language) -> DeckFile:
    if not rows:
        raise InvalidDeck("deck_file_empty", file=label)
    cards = (_card(row, number, ("card", *_MORE_TRAITS), language) for number, row in enumerate(rows, start=1))
    knowledge = shipped_knowledge()
    return DeckFile(
        Deck(tuple(_as_typed(card, knowledge) for card in cards)),
        tuple(dict.fromkeys(title for row in rows for title in row.ignored)),
    )


def _as_typed(card: Card, knowledge: Knowledge) -> Card:
    text = spelt_out(card.text, knowledge)
    return card if text == card.text else replace(card, text=text, written=card.text)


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
