"""What the referee says that it sees, and reasons that agree with it."""

import numpy as np

from verifier.judge.colours import main_colour
from verifier.judge.verdict import Reason, SeenObject
from verifier.knowledge.lexicon import Lexicon
from verifier.observe.observation import Observation


def summary(seen: Observation, lexicon: Lexicon) -> SeenObject:
    ranked = sorted(np.argpartition(-seen.things, 5)[:5], key=lambda at: (-seen.things[at], at))
    likely = tuple(
        (lexicon.things[at].id, round(float(seen.things[at]), 3))
        for at in ranked
        if seen.things[at] >= 0.01 and not seen.fault
    )
    shares = sorted(_corrected_shares(seen).items(), key=lambda entry: -entry[1])
    return SeenObject(
        thing=likely[0][0] if likely and seen.things.sum() > 0.5 else None,
        colour=main_colour(seen),
        box=seen.box,
        outline=seen.outline,
        likely_things=likely,
        colour_shares=tuple((colour, round(share, 3)) for colour, share in shares if share >= 0.03),
        taught_name=seen.lesson.name if seen.lesson else None,
    )


def agreeing(reason: Reason, shown: SeenObject) -> Reason:
    """Adapts a reason to the displayed name: it names both things if they differ, and hedges if none is known."""
    values = reason.values
    if "thing" in values:
        if shown.taught_name:
            values = {**values, "called": shown.taught_name}
        elif values["thing"] != shown.thing:
            values = {**values, "heading": shown.thing or ""}
    elif shown.thing and not shown.taught_name and reason.code in _ABOUT_THE_OBJECT:
        values = {**values, "heading": shown.thing}
    return Reason(reason.code, values, tuple(agreeing(other, shown) for other in reason.also))


_ABOUT_THE_OBJECT = {"colour_yes", "colour_no", "colour_main", "looks_yes", "looks_no"}
"""The reasons that would only repeat the card if they did not name the object."""


def _corrected_shares(seen: Observation) -> dict[str, float]:
    """The pixels' colour shares, blended with just enough of the colour probabilities for the main one to lead."""
    main, pixels = main_colour(seen), seen.colour_shares
    for weight in np.linspace(0, 1, 11).tolist():
        shares = {
            name: (1 - weight) * pixels.get(name, 0) + weight * seen.colours.get(name, 0)
            for name in {**pixels, **seen.colours}
        }
        if all(shares[main] > share + 0.01 for name, share in shares.items() if name != main):
            break
    return shares
