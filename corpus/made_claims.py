"""True and false claims about a labelled picture, made from its labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from api.services.check.referee import Referee
from corpus.photos import AMATEUR_CLAIMS, CLAIMS, DATA, read_rows
from corpus.samples import PAINTS, Sample
from engine.cards.words import LANGUAGES, Language, initial
from verifier.knowledge.lexicon import Thing
from verifier.knowledge.nodes import is_read, leaves
from verifier.knowledge.terms import TermKind


@dataclass(frozen=True)
class Claim:
    group: str
    card: str
    language: Language
    holds: bool
    name: str | None = None
    weight: float = 1.0
    """The sample weight, used only in fitting."""


def given_claims(sample: Sample) -> Iterator[Claim]:
    """The claims about this sample that are listed in the claims files."""
    for row in _given().get(sample.label.path.name, ()):
        yield Claim(row["group"], row["card"], row["language"], row["expected"] == "yes", row["name"] or None)


def made_claims(sample: Sample, referee: Referee, random: np.random.Generator) -> Iterator[Claim]:
    label, lexicon = sample.label, referee.knowledge.lexicon
    if sample.paints:
        yield from _paint_claims(sample, random)
        return
    if label.things:
        things = [lexicon[thing] for thing in label.things]
        yield from _name_claims(things, referee, random)
        yield from _free_text_claims(things[0].id, referee)
    if label.colour:
        terms = referee.knowledge.colours
        arguable = {label.colour, *terms[label.colour].near}
        wrong = [c for c in PAINTS if c not in arguable and label.colour not in terms[c].near + terms[c].includes]
        yield Claim("colour", label.colour, "en", True)
        yield from (Claim("colour", str(colour), "en", False) for colour in random.choice(wrong, 3, replace=False))
        if label.colour in PAINTS:
            yield Claim("two colours", f"{label.colour} + {random.choice(wrong)}", "en", False)


def pictured_claims(sample: Sample, referee: Referee) -> Iterator[Claim]:
    """False claims that a phone, page or packet is the thing pictured on it."""
    thing = referee.knowledge.lexicon[sample.label.things[0]]
    yield Claim("noun", thing.introduced["fr"], "fr", False)
    yield Claim("name", initial(thing.names["en"][0], "en"), "en", False, thing.names["en"][0])
    if "edible" in thing.is_:
        yield Claim("property", "edible", "en", False)


def _name_claims(things: list[Thing], referee: Referee, random: np.random.Generator) -> Iterator[Claim]:
    """Letter and name claims. The false ones use the name of a look-alike, or of a random common thing."""
    lexicon, vectors = referee.knowledge.lexicon, referee.concepts.things
    alike = np.argsort(-vectors @ vectors[lexicon.position[things[0].id]])[:25]
    common = [thing for thing in lexicon.things if thing.common == 3]
    for language in LANGUAGES:
        own = [name for thing in things for name in (*thing.names[language], *thing.arguable[language])]
        letters = {initial(name, language) for name in own}
        # Players mostly go by the everyday name.
        for name, weight in ((things[0].names[language][0], 1), (str(random.choice(things[0].names[language])), 0.3)):
            yield Claim("letter", initial(name, language), language, True, weight=weight)
            yield Claim("name", initial(name, language), language, True, name, weight)
        for other in (
            lexicon.things[random.choice(alike)],
            *(common[at] for at in random.integers(len(common), size=2)),
        ):
            name = other.names[language][0]
            if initial(name, language) not in letters:
                yield Claim("letter", initial(name, language), language, False)
            if not set(other.names[language]) & set(own):
                yield Claim("name", initial(name, language), language, False, name)


def _paint_claims(sample: Sample, random: np.random.Generator) -> Iterator[Claim]:
    first, second = sample.paints
    if sample.pattern != "spotted":
        other = random.choice([colour for colour in PAINTS if colour not in sample.paints])
        yield Claim("two colours", f"{first} + {second}", "en", True)
        yield Claim("two colours", f"{first} + {other}", "en", False)


def _free_text_claims(thing: str, referee: Referee) -> Iterator[Claim]:
    """Free-text claims, grouped by whether the facts or grammar cover them. `benchmarks.looks` has the visual ones."""
    for row, answer, language in product(_free_texts(), ("yes", "no"), LANGUAGES):
        if thing in row[answer].split() and referee.knowledge.meaning(row[language]).kind is TermKind.FREE:
            node = referee.knowledge.parse(row[language], language)
            if not any(map(referee.knowledge.looked, leaves(node))):
                group = "free text, stated" if is_read(node) else "free text, new"
                yield Claim(group, row[language], language, answer == "yes")


@cache
def _free_texts() -> list[dict[str, str]]:
    return read_rows(DATA / "free_text.csv")


@cache
def _given() -> dict[str, list[dict[str, str]]]:
    claims: dict[str, list[dict[str, str]]] = {}
    for row in (row for file in (CLAIMS, AMATEUR_CLAIMS) if file.is_file() for row in read_rows(file)):
        claims.setdefault(row["photo"].rpartition("/")[2], []).append(row)
    return claims
