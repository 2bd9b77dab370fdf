"""Numbers and their bounds as cards write them: "au moins 1,5", "under half a", "twenty-five"."""

import re

from engine.cards.words import fold

_SMALL = (
    "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
)
_TENS = ("vingt trente quarante cinquante soixante", "twenty thirty forty fifty sixty seventy eighty ninety")
_ADDED = {
    **{word: value for words in _SMALL for value, word in enumerate(words.split())},
    **{word: 20 + 10 * at for words in _TENS for at, word in enumerate(words.split())},
    **{"une": 1, "a": 1, "an": 1},
}
_FACTORS = {"cent": 100, "cents": 100, "hundred": 100, "mille": 1000, "thousand": 1000, "demi": 0.5, "half": 0.5}
_WORD = "|".join(sorted([*_ADDED, *_FACTORS], key=len, reverse=True))

NUMBER = rf"(?:\d{{1,9}}(?:\.\d{{1,9}})?|(?:{_WORD})(?: (?:{_WORD})){{0,4}})"
MORE = r"plus (?:de|d|que|qu)|more than|over|above|depasse|superieure? a|exceeds?"
LESS = r"moins (?:de|d|que|qu)|less than|fewer than|under|below|inferieure? a"
AT_LEAST = r"au moins|at least|(?:au )?minimum|min|ou plus|et plus|or more|or longer|or over"
AT_MOST = r"au plus|at most|(?:au )?maximum|max|up to|jusqu a|ou moins|or less|or fewer|or shorter|or under"


def with_numbers(text: str) -> str:
    """Folds the text but keeps decimal points, and separates each number from its unit."""
    text = text.replace("<", " under ").replace(">", " over ").replace("≤", " at most ").replace("≥", " at least ")
    text = re.sub(r"(?<=\d)\s(?=\d{3}\b)|(?<=\d),(?=000\b)", "", text)
    pieces = re.split(r"((?<![^\W\d])[0-9]+(?:[.,][0-9]+)?)", text)
    return " ".join(
        filter(None, (piece.replace(",", ".") if at % 2 else fold(piece) for at, piece in enumerate(pieces)))
    )


def value_of(number: str) -> float:
    """The value of a text that matches `NUMBER`."""
    if number[0].isdigit():
        return float(number)
    total = 0.0
    for word in number.replace("half an", "half").replace("half a", "half").replace("quatre vingt", "eighty").split():
        total = (total or 1) * _FACTORS[word] if word in _FACTORS else total + _ADDED[word]
    return total
