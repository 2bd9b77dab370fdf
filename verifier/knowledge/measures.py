"""Traits of size and weight: "plus lourd qu'une pomme", "under 10 cm". They are read, then calculated."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from verifier.knowledge.lexicon import Thing
from verifier.knowledge.numbers import AT_LEAST, AT_MOST, LESS, MORE, NUMBER, value_of, with_numbers
from verifier.knowledge.sizes import SPREAD, Answer
from verifier.knowledge.yardsticks import Yardstick


class Measure(Enum):
    LENGTH = auto()
    WEIGHT = auto()
    BULK = auto()
    """Overall size, big or small. The length decides, unless the weight says the opposite."""
    SIDE = auto()
    """A height, width or thickness. Only the longest side is known, and none of these exceeds it."""


class Relation(Enum):
    MORE = auto()
    LESS = auto()
    ABOUT = auto()
    FITS = auto()


@dataclass(frozen=True)
class Comparison:
    measure: Measure
    relation: Relation
    limit: float | None
    """In centimetres or grams. None if the reference object is unknown."""
    than: Thing | Yardstick | None = None
    words: str = ""
    """The reference object, in the card's own words."""

    def of(self, thing: Thing) -> float | None:
        return thing.grams if self.measure is Measure.WEIGHT else thing.cm

    def holds_of(self, thing: Thing) -> Answer:
        own = self.of(thing)
        if not own or not self.limit:
            return None
        # The ratio is measured in steps of the spread within a kind, which is wider for weights and reference objects.
        spread = SPREAD ** ((2 if self.measure is Measure.WEIGHT else 1) * (1.15 if self.than else 1))
        steps = math.log(own / self.limit) / math.log(spread)
        if self.relation is Relation.ABOUT:
            return True if abs(steps) < 0.7 else False if abs(steps) > 2.5 else None
        if self.relation is Relation.FITS:
            folds = "flexible" in thing.is_ and steps < 7 and (thing.grams or 0) < 0.02 * self.limit**3
            return True if steps < -2.5 else False if steps > 1 and not folds else None
        if abs(steps) < 1 or (self.measure is Measure.SIDE and steps > 0) or self._is_arguable(thing, steps):
            return None
        return (steps > 0) == (self.relation is Relation.MORE)

    def _is_arguable(self, thing: Thing, steps: float) -> bool:
        """Whether length and weight disagree, as for a pencil and an apple. Yardsticks are compared by length only."""
        if self.measure is not Measure.BULK or not isinstance(self.than, Thing) or abs(steps) > 5:
            return False
        ratio = thing.grams / self.than.grams if thing.grams and self.than.grams else 1
        return ratio < 1 / 4 if steps > 0 else ratio > 4


_ADJECTIVES = {
    (Measure.BULK, True): r"grande?s?|grosse?s?|gros|volumineu(?:x|ses?)|big(?:ger)?|larger",
    (Measure.BULK, False): r"petite?s?|small(?:er)?|tinier|littler",
    (Measure.LENGTH, True): r"long(?:ue)?s?|longer",
    (Measure.LENGTH, False): r"courte?s?|short(?:er)?",
    (Measure.WEIGHT, True): r"lourde?s?|heavy|heavier",
    (Measure.WEIGHT, False): r"legere?s?|light(?:er)?",
    (Measure.SIDE, True): r"haute?s?|larges?|epais(?:ses?)?|tall(?:er)?|high(?:er)?|wider?|thick(?:er)?",
    (Measure.SIDE, False): r"fine?s?|minces?|etroite?s?|thin(?:ner)?|narrow(?:er)?",
}
_UNITS = {
    (Measure.LENGTH, 0.1): r"mm|millimet(?:re|er)s?",
    (Measure.LENGTH, 1): r"cms?|centimet(?:re|er)s?",
    (Measure.LENGTH, 100): r"m|met(?:re|er)s?",
    (Measure.LENGTH, 2.54): r"inch(?:es)?|in|pouces",
    (Measure.LENGTH, 30.48): r"foot|feet|ft|pieds",
    (Measure.WEIGHT, 1): r"gr?|gram(?:me)?s?",
    (Measure.WEIGHT, 1000): r"kgs?|kilos?|kilogram(?:me)?s?",
    (Measure.WEIGHT, 28.35): r"oz|ounces?",
    (Measure.WEIGHT, 453.6): r"lbs?|pounds?",
}
_ADJECTIVE, _UNIT = "|".join(_ADJECTIVES.values()), "|".join(_UNITS.values())
_VERB = r"mesur(?:e|ent|ant)|fait|font|faisant|measur(?:es|ing)|(?:d une )?(?:taille|longueur)|poids|size|length|weight"
_WEIGHS = r"pes(?:e|ent|ant)|weigh(?:s|ing)?"
_LEAD = rf"(?:(?:{_VERB}|{_WEIGHS}|(?:{_ADJECTIVE}) (?=de )|de|of) ?)*"
_SIDE = r"de (?:haut|large|hauteur|largeur|diametre)|d epaisseur|tall|high|wide|thick|across"
_AMOUNT = re.compile(
    rf"{_LEAD}(?:(?P<before>{MORE}|{LESS}|{AT_LEAST}|{AT_MOST}|environ|a peu pres|about|around|roughly) )?"
    rf"(?P<number>{NUMBER}) (?P<unit>{_UNIT})(?: (?:de long(?:ueur)?|long|in length|environ|(?P<side>{_SIDE})))?"
    rf"(?: (?P<after>{AT_LEAST}|{AT_MOST}))?"
)
_BETWEEN = re.compile(
    rf"{_LEAD}(?:entre|between|de|from) (?P<low>{NUMBER})(?: (?P<unit>{_UNIT}))? (?:et|and|a|to) (?P<high>.+)"
)
_COMPARED = re.compile(
    r"(?:(?:un peu|beaucoup|bien|much|a bit|a little|a lot|au moins|at least) )?"
    rf"(?:(?:(?P<degree>plus|moins|aussi|more|less|as) )?(?P<adjective>{_ADJECTIVE})"
    rf"|(?:{_WEIGHS}) (?P<weighs>plus|moins|autant|more|less|as much|the same)(?: lourd)?)"
    r" (?P<link>que|qu|than|as|comme|de|d) (?P<than>.+)"
)
_SAME_SIZE = re.compile(
    r"(?:(?:de |a )?la (?:meme )?taille (?:de?|que?)|(?:about )?(?:the )?(?:same )?size (?:of|as)) (.+)"
)
_FITS = re.compile(
    r"(?:(?:peut|can|could|would|will) )?(?:tient|tenir|r?entrer?|loge|fits?) (?:dans|in|into|inside) (.+)"
)

Finder = Callable[[str], Thing | Yardstick | None]


def comparisons(text: str, find: Finder) -> tuple[Comparison, ...]:
    """The comparisons that the text asks for, all of which must hold; empty if none. `find` looks up a noun."""
    plain = with_numbers(text)
    if amount := _amount(plain):
        return (amount,)
    if (found := _BETWEEN.fullmatch(plain)) and (high := _AMOUNT.fullmatch(found["high"])):
        ends = (f"over {found['low']} {found['unit'] or high['unit']}", f"under {found['high']}")
        return tuple(filter(None, map(_amount, ends)))
    if found := _COMPARED.fullmatch(plain):
        return _compared(found, find)
    if found := _SAME_SIZE.fullmatch(plain):
        return (_with(Measure.BULK, Relation.ABOUT, found[1], find),)
    if (found := _FITS.fullmatch(plain)) and find(found[1]):
        return (_with(Measure.LENGTH, Relation.FITS, found[1], find),)
    return ()


def _amount(plain: str) -> Comparison | None:
    if not (found := _AMOUNT.fullmatch(plain)):
        return None
    measure, factor = next(key for key, units in _UNITS.items() if re.fullmatch(units, found["unit"]))
    bound = found["before"] or found["after"] or ""
    more, less = re.fullmatch(f"{MORE}|{AT_LEAST}", bound), re.fullmatch(f"{LESS}|{AT_MOST}", bound)
    relation = Relation.MORE if more else Relation.LESS if less else Relation.ABOUT
    limit = factor * value_of(found["number"])
    return Comparison(Measure.SIDE if found["side"] else measure, relation, limit) if limit else None


def _compared(found: re.Match[str], find: Finder) -> tuple[Comparison, ...]:
    measure, upwards = Measure.WEIGHT, True
    if adjective := found["adjective"]:
        measure, upwards = next(key for key, words in _ADJECTIVES.items() if re.fullmatch(words, adjective))
    degree = found["degree"] or found["weighs"]
    lessened = degree in ("moins", "less")
    relation = Relation.MORE if upwards != lessened else Relation.LESS
    if degree in ("autant", "as much", "the same") or found["link"] == "comme":
        relation = Relation.ABOUT
    if amount := _amount(found["than"]):
        side = measure is Measure.SIDE and amount.measure is Measure.LENGTH
        return (Comparison(measure if side else amount.measure, relation, amount.limit),)
    if found["link"] in ("de", "d") or not (degree or found["link"] in ("than", "comme")):
        return ()
    if (several := re.fullmatch(rf"({NUMBER}) (.+)", found["than"])) and value_of(several[1]) > 1:
        one = _with(measure, relation, several[2], find)
        return (Comparison(measure, relation, one.limit and one.limit * value_of(several[1]), words=found["than"]),)
    if re.fullmatch(_ADJECTIVE, found["than"]):  # "plus long que large" is about its shape
        return ()
    return (_with(measure, relation, found["than"], find),)


def _with(measure: Measure, relation: Relation, words: str, find: Finder) -> Comparison:
    than = find(words)
    limit = than and (than.grams if measure is Measure.WEIGHT else than.cm)
    return Comparison(measure, relation, limit or None, than, words)
