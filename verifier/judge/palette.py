"""Traits of every colour on the object, and not just of its main one: "some red", "three colours"."""

import math

import numpy as np

from engine.outcome import Outcome
from verifier.judge.cascade import Cascade, Stage
from verifier.judge.case import Case
from verifier.judge.evidence import Features
from verifier.judge.properties import Properties
from verifier.judge.verdict import Reason
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.instruments import Instruments
from verifier.observe.palette import Palette

_TRACE = 0.002
"""A colour on less than this fraction of the object cannot be told from noise."""
_NAMED_FROM = 0.03
_NEUTRALS = ("black", "white", "grey", "beige", "brown")
"""Shadows, highlights and a rough outline put some of these colours on any object."""


class PaletteEvidence:
    def __init__(self, knowledge: Knowledge, instruments: Instruments, properties: Properties) -> None:
        self._terms, self._instruments, self._properties = knowledge.colours, instruments, properties

    def some(self, case: Case, colour: str) -> Cascade:
        seen, view, instruments = case.seen, case.seen.view, self._instruments
        assert view
        term, palette = self._terms[colour], instruments.palette(view)
        painted = term.pixel_colour
        share, likeness = palette.shares[painted], 100 * instruments.concepts.colours @ seen.vector

        def pixels() -> Features:
            return (
                math.log(share + _TRACE),
                math.log(palette.clear_shares[painted] + _TRACE),
                palette.around[painted] ** 0.5,
                float(painted in _NEUTRALS),
                float(likeness[list(self._terms).index(colour)] - np.median(likeness)),
            )

        def asked() -> Features:
            return (*pixels(), instruments.answer(view, f"is there any {colour} on the {case.subject}?"))

        def explain(outcome: Outcome) -> Reason:
            # The page shows the main reading's shares beside the reason, so quote the same figure when it is close.
            quoted = shown if abs((shown := seen.colour_shares.get(painted, share)) - share) < _NAMED_FROM else share
            values = {"colour": colour, "percent": str(max(1, round(100 * quoted)))}
            if outcome is Outcome.NO:
                return Reason("some_colour_no", {"colour": colour, "shares": _listed(palette, without=painted)})
            return Reason(f"some_colour_{outcome}" if share >= _TRACE else "some_colour_hidden", values)

        stages = [Stage("some colour", pixels)] if term.swatches else []
        stages.append(Stage("some colour, asked", asked))
        return Cascade(stages, explain, lambda: palette.patches(painted, view), lambda: share >= _TRACE)

    def many(self, case: Case, least: int) -> Cascade:
        seen, view, instruments = case.seen, case.seen.view, self._instruments
        assert view
        palette = instruments.palette(view)

        def nth(shares: dict[str, float]) -> float:
            return [*sorted(shares.values(), reverse=True), 0.0][min(least - 1, len(shares))]

        def pixels() -> Features:
            """The only stage, since the question-answering model cannot count."""
            own = {name: share * (1 - palette.around[name] ** 0.5) for name, share in palette.shares.items()}
            vivid = {name: share for name, share in own.items() if name not in _NEUTRALS}
            pairs, plain = instruments.concepts.pairs @ seen.vector, instruments.concepts.plain_colours @ seen.vector
            motley = self._properties.sight(seen, instruments.concepts.properties["multicoloured"])
            return (
                math.log(least),
                math.log(nth({**vivid, "neutral": max(own[name] for name in _NEUTRALS)}) + _TRACE),
                math.log(nth(palette.clear_shares) + _TRACE),
                sum(min(1.0, share / _NAMED_FROM) for share in vivid.values()),
                sum(min(1.0, share / _NAMED_FROM) for share in palette.clear_shares.values()),
                motley * (least > 2),
                100 * float(pairs.max() - plain.max()) * (least == 2),
                100 * float(pairs.max() - plain.max()),
                float(least == 2),
            )

        def explain(outcome: Outcome) -> Reason:
            return Reason(f"many_colours_{outcome}", {"shares": _listed(palette, least + (outcome is not Outcome.NO))})

        return Cascade([Stage("many colours", pixels)], explain)


def _listed(palette: Palette, most: int = 3, without: str = "") -> str:
    """The main colours and their percentages as text, such as "red 62 white 30"."""
    ranked = sorted(palette.shares.items(), key=lambda entry: -entry[1])
    named = [(name, share) for name, share in ranked if name != without]
    shown = [entry for at, entry in enumerate(named[:most]) if not at or entry[1] >= _NAMED_FROM]
    return " ".join(f"{name} {round(100 * share)}" for name, share in shown)
