"""Reading the cards of our printed deck by their markers."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.cards.deck import Card, Deck
from verifier.cards.codes import Family, Marking, family, markings, signs, slots_by_id
from verifier.cards.layout import OUTLINE, QUIET, SLOTS, Quad, rectangle
from verifier.cards.seen import Advice, SeenCard
from verifier.cards.squares import (
    Grey,
    Guess,
    MarkerMatch,
    find_squares,
    guess_marker,
    match_marker,
    project,
    shows_a_marker,
)
from verifier.imaging.geometry import Rgb

# The three limits below were set with `benchmarks.markers`, for no wrong card and no false one on clutter.
MIN_LIKENESS = 0.7
MIN_LIKENESS_ALONE = 0.88
"""The correlation that a lone marker needs. A bold C reaches 0.84; a small, blurred marker is rarely under 0.93."""
MIN_LEAD_ALONE = 2.0
"""How far a lone marker must be ahead of every other, in cells that are clearly in its favour."""
MAX_ERRORS = 3
"""The most wrong cells in a marker that another corner of the card confirms."""
MAX_SEAL_ERRORS = 1
TYPICAL_SLANT = 7e-4
"""The change of scale over a millimetre of card: a slant of 30 degrees seen from 70 cm."""


@dataclass(frozen=True, eq=False)
class _Find:
    card: Card | None
    matches: Mapping[int, MarkerMatch]
    """The matched markers, by slot."""
    advice: Advice | None


class MarkerReader:
    """Reads one deck's cards at any rotation, in a crop or a whole photo. Thread-safe."""

    def __init__(self, deck: Deck) -> None:
        self._markers = family()
        self._slots = slots_by_id()
        self._markings: dict[int, list[Marking]] = defaultdict(list)
        for marking in markings(deck).values():
            for marker in marking.ids:
                if marker is not None:
                    self._markings[marker].append(marking)

    def read(self, rgb: Rgb) -> list[SeenCard]:
        if not rgb.size:
            return []
        grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.uint8, copy=False)
        guesses = filter(None, (guess_marker(grey, square, self._markers) for square in find_squares(grey)))
        finds: list[_Find] = []
        explained: list[Quad] = []
        for guess in sorted(guesses, key=lambda guess: -guess.likeness):
            if not _lies_in(guess.corners, explained) and (find := self._follow(grey, guess)):
                finds.append(find)
                explained += [match.corners for match in find.matches.values()]
        return [_seen(rgb, find) for find in _without_repeats(finds)]

    def _follow(self, grey: Grey, guess: Guess) -> _Find | None:
        """From one likely marker to its card, by looking for the other three where they should be."""
        slot = self._slots.get(guess.marker)
        if slot is None:
            return None
        first = match_marker(grey, guess.corners, self._markers.bits[guess.marker])
        if first is None or first.errors > MAX_ERRORS or first.likeness < MIN_LIKENESS:
            return None
        sure = stands_alone(first, guess.marker, self._markers)
        candidates = self._markings.get(guess.marker, [])
        readings = [(marking, _other_corners(grey, marking, {slot: first})) for marking in candidates]
        if proven := [reading for reading in readings if _is_proven(*reading, sure)]:
            marking, matches = max(proven, key=lambda reading: _support(reading[1]))
            return _Find(marking.card, matches, "mirrored" if guess.mirrored else None)
        if not sure:
            return None
        seal = project(_placement({slot: first}), SLOTS[slot ^ 1])
        hidden = bool(candidates) and not shows_a_marker(grey, seal, self._markers.side)
        return _Find(None, {slot: first}, "covered" if hidden else "other_deck")


def _is_proven(marking: Marking, matches: Mapping[int, MarkerMatch], sure: bool) -> bool:
    if None not in marking.ids:
        return sure or len(matches) > 1
    # Users' cards share marker ids, so if only one end of the card shows, its seal must match exactly.
    allowed = MAX_SEAL_ERRORS if len(matches) > 2 else 0
    return any(marking.ids[slot] is None and match.errors <= allowed for slot, match in matches.items())


def _support(matches: Mapping[int, MarkerMatch]) -> float:
    return sum(match.likeness for match in matches.values())


def stands_alone(match: MarkerMatch, marker: int, markers: Family) -> bool:
    """Whether this one marker is clear enough to be believed with no other."""
    agreement = markers.views @ match.cells.ravel()
    own = float(signs(markers.bits[marker]).ravel() @ match.cells.ravel())
    agreement[8 * marker] = -np.inf
    lead = (own - float(agreement.max())) / 2
    return match.errors <= 1 and match.likeness >= MIN_LIKENESS_ALONE and lead >= MIN_LEAD_ALONE


def _other_corners(grey: Grey, marking: Marking, matches: dict[int, MarkerMatch]) -> dict[int, MarkerMatch]:
    (first,) = matches
    for slot in (first ^ 1, 3 - first, first ^ 2):  # nearest first, as each match improves the next one's position
        found = match_marker(grey, project(_placement(matches), SLOTS[slot]), marking.bits[slot])
        allowed = MAX_SEAL_ERRORS if marking.ids[slot] is None else MAX_ERRORS
        if found and found.errors <= allowed and found.likeness >= MIN_LIKENESS:
            matches[slot] = found
    return matches


def _placement(matches: Mapping[int, MarkerMatch]) -> NDArray[np.float64]:
    """The homography from the card's millimetres to the picture.

    One small marker barely constrains perspective, and a free fit would misplace the far corners, so the
    perspective terms are regularised towards zero in proportion to the corners' noise.
    """
    printed = np.concatenate([SLOTS[slot] for slot in matches]).astype(np.float64)
    seen = np.concatenate([match.corners for match in matches.values()]).astype(np.float64)
    (x0, y0), (u0, v0) = printed.mean(axis=0), seen.mean(axis=0)
    (x, y), (u, v) = (printed - (x0, y0)).T, (seen - (u0, v0)).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    noise = max(0.25, 0.006 * float(np.linalg.norm(seen[0] - seen[1])))  # pixels
    equations = np.concatenate(
        [
            np.stack([x, y, one, zero, zero, zero, -u * x, -u * y], axis=1),
            np.stack([zero, zero, zero, x, y, one, -v * x, -v * y], axis=1),
            np.eye(8)[6:] * noise / TYPICAL_SLANT,
        ]
    )
    centred = np.append(np.linalg.lstsq(equations, np.concatenate([u, v, (0, 0)]))[0], 1).reshape(3, 3)
    to_centre = np.array([[1, 0, -x0], [0, 1, -y0], [0, 0, 1]])
    from_centre = np.array([[1, 0, u0], [0, 1, v0], [0, 0, 1]])
    return np.asarray(from_centre @ centred @ to_centre, np.float64)


def _lies_in(square: Quad, places: list[Quad]) -> bool:
    x, y = square.mean(axis=0)
    return any(cv2.pointPolygonTest(place, (float(x), float(y)), False) >= 0 for place in places)


def _without_repeats(finds: list[_Find]) -> list[_Find]:
    """Drops a find whose markers all lie where a better find has its own."""
    kept: list[_Find] = []
    taken: list[Quad] = []
    for find in sorted(finds, key=lambda find: (find.card is None, -len(find.matches))):
        if not all(_lies_in(match.corners, taken) for match in find.matches.values()):
            kept.append(find)
            placement = _placement(find.matches)
            taken += [project(placement, slot) for slot in SLOTS]
    return kept


def _seen(rgb: Rgb, find: _Find) -> SeenCard:
    placement = _placement(find.matches)
    card = find.card
    return SeenCard(
        corners=project(placement, OUTLINE),
        text=card.text if card else None,
        tier=card.tier if card else None,
        card_id=card.id if card else None,
        read_by="marker",
        white=_paper(rgb, placement, list(find.matches)),
        confidence=0.0 if card is None else 1.0 if len(find.matches) > 1 else 0.95,
        advice=find.advice,
    )


def _paper(rgb: Rgb, placement: NDArray[np.float64], slots: list[int]) -> tuple[float, float, float] | None:
    """The colour of the margin around the markers that show."""
    steps = np.linspace(0, 1, 8, endpoint=False)[:, None, None]
    reach = 0.6 * QUIET
    rings = [SLOTS[slot] + rectangle(-reach, -reach, 2 * reach, 2 * reach) for slot in slots]
    points = np.concatenate([(ring + steps * (np.roll(ring, 1, axis=0) - ring)).reshape(-1, 2) for ring in rings])
    x, y = project(placement, points).round().astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < rgb.shape[1]) & (y < rgb.shape[0])
    samples = rgb[y[inside], x[inside]].astype(np.float32)
    if not len(samples):
        return None
    brightness = samples.sum(axis=1)
    red, green, blue = np.median(samples[brightness >= np.median(brightness)], axis=0)  # darker ones are mixed with ink
    return float(red), float(green), float(blue)
