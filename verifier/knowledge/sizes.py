"""What players mean by small, big, light and heavy, for something that they can carry to the table."""

from collections.abc import Set

Answer = bool | None
"""None if players would disagree, or if the measure is unknown."""

SPREAD = 1.25
"""Things of one kind differ in length by about this factor: nearer than that to a limit, some pass and some do not."""


def sizes(cm: float | None, grams: float | None, is_: Set[str]) -> dict[str, Answer]:
    """`cm` is the longest side, and `is_` holds the thing's other properties."""
    small, big = _scale(cm, true_from=11, false_from=25), _scale(cm, true_from=45, false_from=22)
    pocket = _scale(cm, true_from=11, false_from=21)
    if cm is not None and grams is not None:
        slight = grams <= 60
        if slight and cm <= 16:  # a pen
            small = pocket = True
        elif slight and "flexible" in is_:  # a shoelace: long, but it folds to nothing
            small = pocket = None
        if grams <= 150 and cm < 35:  # a whisk
            big = False
        elif big and grams < 400:  # a T-shirt
            big = False if slight and "flexible" in is_ else None
    return {
        "small": small,
        "big": big,
        "pocket": pocket,
        "short": False if "long" in is_ and (cm or 0) > 12 else _scale(cm, true_from=8, false_from=22),
        "light": _scale(grams, true_from=200, false_from=800),
        "heavy": _scale(grams, true_from=1500, false_from=500),
    }


def _scale(measure: float | None, true_from: float, false_from: float) -> Answer:
    if measure is None:
        return None
    share = (measure - false_from) / (true_from - false_from)
    return True if share >= 1 else False if share <= 0 else None
