"""From the lines printed on a card to its points and traits."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from engine.cards.deck import Tier
from engine.cards.traits import MAX_CARD_LENGTH
from engine.cards.words import fold
from verifier.cards.lines import TextLine
from verifier.cards.spelling import MAX_DOUBT, KnownTraits, LineReading, is_in_dictionary

LEGIBLE = 0.6  # the minimum mean probability of a line's characters; artwork read as text scores less
FREE_TEXT_CONFIDENCE = 0.9  # free text is checked against no word list, so the OCR must be confident
FREE_TEXT_WEAKEST = 0.75  # the minimum for each character: mirrored or smudged print reads as nonsense at about 0.6
NON_WORD_WEAKEST = 0.9  # the minimum for each character of text that is in no dictionary
MOST_LINES = 2  # the most lines of one trait on a card with no points; a booklet's cover has more
SMALL_PRINT = 0.6  # text under this fraction of the points' height is small print

_TIERS = {tier.points: tier for tier in Tier}
_POINT_WORDS = ("point", "points", "pts")
_CAPTIONS = ("commencepar", "startswith", "beginswith", "lettre", "letter", "couleur", "colour", "color")
_TITLE = ("sensdessusdessous", "sensdessus", "dessusdessous", "sens", "dessus", "dessous")
_CAPTIONED_LETTER = re.compile(rf"(?:{'|'.join(_CAPTIONS[:5])})([a-z])")
_CUT_HEADING = re.compile("[123]p(o(in?)?)?")
_GARBLED = re.compile(r"(?!\d+(?:[cm]?m|k?g|[cm]?l|d)$)(?=.*\d)(?=.*[a-z]).{3,}")
"""Matches digits mixed with letters, except in a measure such as 10cm."""
_LINKING_WORD = re.compile("an?|the|of|to|in|for|with|than|and|une?|l[ea]|les|d[eu]|des|en|pour|avec|que|et")


@dataclass(frozen=True)
class Wording:
    tier: Tier | None
    traits: tuple[str, ...]
    """Empty unless all the traits are legible."""
    confidence: float = 0.0
    covered: bool = False


@dataclass(frozen=True)
class _Phrase:
    text: str
    known: bool
    confidence: float


def points_of(line: TextLine, lines: Sequence[TextLine]) -> int | None:
    """The points that a line states. The digit may be on the line itself, or alone just before it."""
    if line.spelling.points or not says_points(line.spelling):
        return line.spelling.points
    figure = _figure_of(line, lines)
    return {"1": 1, "2": 2, "3": 3}.get(figure.spelling.key.replace("i", "1").replace("l", "1")) if figure else None


def says_points(spelling: LineReading) -> bool:
    """Whether the line says "points", with or without a digit."""
    return bool(spelling.points) or spelling.key[1:] in _POINT_WORDS[:2] or _says(spelling, _POINT_WORDS)


def interpret(lines: Sequence[TextLine], known: KnownTraits, is_card: bool = False) -> Wording | None:
    """What a card says, or None if the lines are not a card's. `is_card` means that it clearly looks like one."""
    headings = [line for line in lines if says_points(line.spelling)]
    if not headings and (cut := next((it for it in lines if _CUT_HEADING.fullmatch(it.spelling.key)), None)):
        return Wording(_TIERS[int(cut.spelling.key[0])], (), covered=True) if is_card else None
    figures = [_figure_of(line, lines) for line in headings if not line.spelling.points]
    tier = next((_TIERS[points] for line in headings if (points := points_of(line, lines))), None)
    smallest = SMALL_PRINT * min((line.box.height for line in headings), default=0)
    body = [
        dataclasses.replace(line, spelling=part, is_part="+" in line.spelling.text)
        for line in lines
        if line not in headings and line not in figures
        for part in line.spelling.split()
        if _bears_a_trait(part, known, large=line.box.height >= smallest)
    ]
    tier, body = _bare_figure(tier, _once_each(body))
    heading = headings[0] if headings else None
    pair = _two_traits(body, known, heading)
    if tier is None and is_card and not headings:
        single = _phrase(body, known, None, is_whole=True) if len(body) <= MOST_LINES else None
        if pair and any(phrase.known for phrase in pair) and (len(body) == 2 or all(it.known for it in pair)):
            return _wording(None, pair)
        is_all = single and (len(single.text) > 1 or len(lines) == 1)  # an unread line may be a second trait
        return _wording(None, [single]) if single and is_all and len(single.text) <= MAX_CARD_LENGTH else None
    if tier is not None and not headings and not is_card and not (pair and all(phrase.known for phrase in pair)):
        return None  # a packet may have a digit on it too
    if tier is None:
        # With no points to go by, "VITAMIN / C" and "BIG / RED" must stay the labels of objects.
        if not pair or not all(phrase.known for phrase in pair):
            return None
        lettered = min(len(phrase.text) for phrase in pair) == 1 and len({line.box for line in body}) == len(lines)
        clear = all(phrase.confidence > FREE_TEXT_CONFIDENCE for phrase in pair if len(phrase.text) > 1)
        return _wording(None, pair) if headings or (lettered and clear) else None
    if tier is Tier.GREEN:  # R2: one trait
        single = _phrase(body, known, heading)
        if pair and all(phrase.known for phrase in pair) and not (single and single.known):
            return _wording(None, pair)  # two traits mean that the points were misread
        pair = [single] if single else None
    if pair and sum(len(phrase.text) + 3 for phrase in pair) <= MAX_CARD_LENGTH:
        return _wording(tier, pair)
    return Wording(
        tier, (), covered=len(body) < min(tier.points, 2) or any(_may_be_cut(line, heading) for line in body)
    )


def _wording(tier: Tier | None, phrases: Sequence[_Phrase]) -> Wording:
    confidence = min(phrase.confidence * (0.9 if phrase.known else 0.7) for phrase in phrases)
    return Wording(tier, tuple(phrase.text for phrase in phrases), confidence)


def _once_each(body: Sequence[TextLine]) -> list[TextLine]:
    """Drops repeated lines. A card may repeat its words for the player opposite, and the fainter may be misread."""
    kept: list[TextLine] = []
    for line in sorted(body, key=lambda line: -line.spelling.confidence):
        if all(SequenceMatcher(None, line.spelling.key, other.spelling.key).ratio() < 0.8 for other in kept):
            kept.append(line)
    return [line for line in body if line in kept]


def _bare_figure(tier: Tier | None, body: list[TextLine]) -> tuple[Tier | None, list[TextLine]]:
    """Takes a lone 1, 2 or 3 for the points rather than an I or a Z, unless the card would then lack a trait."""
    for line in body:
        said, rest = _TIERS.get(line.spelling.figure or 0), [other for other in body if other is not line]
        if said and tier in (None, said) and (tier is None or len(rest) >= min(said.points, 2)):
            return said, rest
    return tier, body


def _says(spelling: LineReading, keys: Sequence[str]) -> bool:
    near = [key for key in keys if abs(len(key) - len(spelling.key)) < 2]
    return len(spelling.key) > 2 and bool(near) and float(spelling.doubts(near).min()) < MAX_DOUBT / 2


def _figure_of(heading: TextLine, lines: Sequence[TextLine]) -> TextLine | None:
    before = [
        line
        for line in lines
        if line.spelling.key in ("1", "2", "3", "i", "l")
        and line.box.centre[1] < heading.box.y + heading.box.height
        and line.box.intersection(heading.box.grown(heading.box.height)).area
    ]
    return before[-1] if before else None


def _bears_a_trait(spelling: LineReading, known: KnownTraits, large: bool) -> bool:
    if len(spelling.key) == 1:
        return spelling.letter is not None or spelling.figure is not None
    if _says(spelling, (*_CAPTIONS, *_TITLE)):
        return False
    return (large and spelling.confidence > LEGIBLE) or known.match(spelling) is not None


def _may_be_cut(line: TextLine, heading: TextLine | None) -> bool:
    """Whether an object may hide part of a line. A border may touch it too, but then the text stays aligned."""
    if line.crossed or heading is None or heading.crossed:
        return line.crossed or line.hemmed_left or line.hemmed_right
    slack = 0.3 * line.box.height
    if line.hemmed_left and line.hemmed_right:
        return abs(line.box.centre[0] - heading.box.centre[0]) > slack
    flush_left = abs(line.box.x - heading.box.x) < slack and heading.spelling.points is not None
    return line.hemmed_right or (line.hemmed_left and not flush_left)


def _two_traits(body: Sequence[TextLine], known: KnownTraits, heading: TextLine | None) -> list[_Phrase] | None:
    """The best place to cut the lines in two: most known traits first, then the widest gap."""
    if len(body) < 2:
        return None
    whole = LineReading.joined([line.spelling for line in body])
    if all(len(line.spelling.key) > 1 for line in body) and known.match(whole):  # one trait, on two lines
        return None
    cuts = []
    for cut, (above, below) in enumerate(pairwise(body), start=1):
        first, second = _phrase(body[:cut], known, heading), _phrase(body[cut:], known, heading)
        if first and second and max(len(first.text), len(second.text)) > 1:  # no name starts with two letters
            cuts.append((first.known + second.known, below.box.y - above.box.y - above.box.height, [first, second]))
    return max(cuts, key=lambda cut: cut[:2])[2] if cuts else None


def _phrase(
    lines: Sequence[TextLine], known: KnownTraits, heading: TextLine | None, is_whole: bool = False
) -> _Phrase | None:
    """Reads one trait from its lines, or None if it may be hidden or misread. `is_whole`: the whole card shows."""
    if not lines:
        return None
    spelling = LineReading.joined([line.spelling for line in lines])
    if len(spelling.key) == 1:
        letter = lines[0].spelling.letter
        is_wide = lines[0].box.width > 0.8 * lines[0].box.height and not lines[0].is_part
        scrap = letter == "I" and is_wide  # any slanting stroke reads as an I
        usable = letter and not scrap and not lines[0].crossed
        return _Phrase(letter, True, max(spelling.confidence, LEGIBLE)) if letter and usable else None
    if captioned := _CAPTIONED_LETTER.fullmatch(spelling.key):
        return _Phrase(captioned[1].upper(), True, spelling.confidence)
    if any(len(line.spelling.key) == 1 for line in lines) and spelling.key not in known:
        return None
    cut_short = any(line.crossed if is_whole else _may_be_cut(line, heading) for line in lines)
    if trait := known.match(spelling):
        if heading is None and trait.endswith("points"):  # a blurred "2 POINTS" can read as "à points"
            return None
        return None if cut_short and len(spelling.key) < 4 else _Phrase(trait, True, spelling.confidence)
    words = fold(spelling.text).split()
    if (
        cut_short
        or spelling.confidence < FREE_TEXT_CONFIDENCE
        or spelling.weakest < FREE_TEXT_WEAKEST
        or len(spelling.key) < 3
        or any(map(_GARBLED.fullmatch, words))
        or _LINKING_WORD.fullmatch(words[-1])
        or (known.is_unfinished(spelling.text) and not is_whole)
        or (spelling.weakest < NON_WORD_WEAKEST and not is_in_dictionary(spelling.text))
    ):
        return None
    return _Phrase(spelling.text.lower(), False, spelling.confidence)
