"""How many answers each card of a deck has in an ordinary home, by the lexicon."""

import argparse
import math
import statistics
from pathlib import Path

from api.services.cards.deck_files import load_deck
from engine.cards.deck import Tier
from engine.cards.words import LANGUAGES, initial
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind

# Our own estimates. They rank cards; they are not a survey.
IN_A_HOME = {3: 1.0, 2: 0.4, 1: 0.1}
SOMETIMES = 0.25
COLOUR_SHARES = {
    **{"white": 0.18, "black": 0.17, "blue": 0.15, "red": 0.1, "grey": 0.09, "green": 0.08},
    **{"pink": 0.05, "yellow": 0.05, "brown": 0.05, "orange": 0.03, "purple": 0.03},
}
"""Among things that come in any colour."""
HAZARDS = {"dangerous", "sharp", "pointed", "heats", "heavy", "fragile", "glass", "electric", "tool", "cleaning"}
"""No card of ours asks for one of these."""


def is_safe(thing):
    """A child may run with it."""
    return not {"dangerous", "sharp"} & (thing.is_ | thing.may_be) and not {"heavy", "heats"} & thing.is_


def odds(thing, meaning, language):
    """That one thing of this kind has the trait. Only its everyday name counts for a letter."""
    if meaning.kind is TermKind.LETTER:
        return float(initial(thing.introduced[language], language) == meaning.key)
    if meaning.kind is TermKind.COLOUR:
        if thing.colours:
            return (meaning.key in thing.colours) / len(thing.colours)
        return COLOUR_SHARES.get(meaning.key, 0.01)
    return 1.0 if meaning.key in thing.is_ else SOMETIMES * (meaning.key in thing.may_be)


def answers(card, knowledge, language):
    """Each kind of thing that may answer the card, with the odds that a home has one that does."""
    meanings = [knowledge.meaning(trait.text) for trait in card.traits]
    probabilities = (
        (thing, IN_A_HOME[thing.common] * math.prod(odds(thing, meaning, language) for meaning in meanings))
        for thing in knowledge.lexicon.things
    )
    return {thing: chance for thing, chance in probabilities if chance}


def safe_answers(card, knowledge, language):
    """How many different safe things answer the card in an average home."""
    return sum(chance for thing, chance in answers(card, knowledge, language).items() if is_safe(thing))


def safe_share(card, knowledge, language):
    return safe_answers(card, knowledge, language) / (sum(answers(card, knowledge, language).values()) or 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deck", type=Path)
    arguments = parser.parse_args()
    knowledge = Knowledge()
    print("| Language | Tier | Fewest | Median | Most | Hardest card | Least safe card |", "|---" * 7 + "|", sep="\n")
    for language in LANGUAGES:
        deck = load_deck(arguments.deck, language)
        for tier in Tier:
            if counts := {card.text: safe_answers(card, knowledge, language) for card in deck.pile(tier)}:
                figures = " | ".join(f"{of(counts.values()):.0f}" for of in (min, statistics.median, max))
                share, risky = min((safe_share(card, knowledge, language), card.text) for card in deck.pile(tier))
                print(
                    f"| {language} | {tier.value} | {figures} | {min(counts, key=counts.get)} | {risky}, {share:.0%} |"
                )


if __name__ == "__main__":
    main()
