"""Which markers each card carries. Printed cards are a stored format: this scheme never changes.

A built-in card has four ArUco markers of its own, so any one corner names it. At each end, a user's card has a marker
from another range and a seal: a marker-like pattern hashed from the card's tier and text. It is read only if a seal
agrees, so another deck's card is not taken for it, and editing one row of a deck leaves the other printed cards valid.
"""

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.cards.deck import Card, Deck
from engine.cards.traits import parse_traits
from engine.cards.words import fold

Bits = NDArray[np.bool_]
"""A marker's cells without its dark border, true where white."""

DICTIONARY = "DICT_5X5_1000"  # 4 × 4 has too few mirror-safe ids, and 6 × 6 is illegible when small
FIRST_USER_ID = 500
MIRROR_DISTANCE = 3
"""An id is left unused if its mirror image is within fewer than this many bits of any marker."""
SEAL_DISTANCE_BUILT_IN, SEAL_DISTANCE_USER = 5, 3
"""The minimum Hamming distance from a seal to built-in and to users' markers. More would leave too few seals."""

BUILT_IN_DIGESTS = frozenset({"2dd545b3478e6646", "37e1117b4c46d429"})
"""`digest` of the built-in deck in each language. An edited copy is a user's deck, and gets other markers."""


@dataclass(frozen=True, eq=False)
class Family:
    """An ArUco dictionary as arrays."""

    bits: NDArray[np.bool_]
    """The markers' cells, as ids x side x side."""
    views: NDArray[np.float32]
    """Each marker as a camera may see it, in cells of 1 or -1. Row 8 x id + 4 x mirrored + quarter turns."""

    @property
    def side(self) -> int:
        return int(self.bits.shape[1])

    def distances(self, bits: Bits) -> NDArray[np.float32]:
        """The Hamming distance from `bits` to each marker's 8 rotations and reflections, as ids x 8."""
        return np.asarray((bits.size - self.views @ signs(bits).ravel()).reshape(-1, 8) / 2, np.float32)

    def mirror_proof_ids(self) -> list[int]:
        return [marker for marker, bits in enumerate(self.bits) if self.distances(bits)[:, 4:].min() >= MIRROR_DISTANCE]


@dataclass(frozen=True, eq=False)
class Marking:
    """What one card carries in its four slots. A slot whose id is None holds a seal."""

    card: Card
    ids: tuple[int | None, ...]
    bits: tuple[Bits, ...]


def signs(bits: Bits) -> NDArray[np.float32]:
    return np.where(bits, np.float32(1), np.float32(-1))


@cache
def family(name: str = DICTIONARY) -> Family:
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, name))
    cells = dictionary.markerSize + 2
    images = [dictionary.generateImageMarker(marker, cells) for marker in range(len(dictionary.bytesList))]
    bits = np.array(images)[:, 1:-1, 1:-1] > 0
    views = [np.rot90(side, turns, (1, 2)) for side in (bits, bits.transpose(0, 2, 1)) for turns in range(4)]
    return Family(bits, signs(np.stack(views, axis=1)).reshape(8 * len(bits), -1))


@cache
def id_ranges() -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The ids for built-in cards, four a card, and those for users' cards."""
    ids = family().mirror_proof_ids()
    return tuple(i for i in ids if i < FIRST_USER_ID), tuple(i for i in ids if i >= FIRST_USER_ID)


@cache
def slots_by_id() -> Mapping[int, int]:
    """The slot in which each id is printed, whatever the deck."""
    built_in, users = id_ranges()
    return {i: rank % 4 for rank, i in enumerate(built_in)} | {i: rank % 2 * 2 for rank, i in enumerate(users)}


def digest(deck: Deck) -> str:
    return hashlib.sha256("\n".join(f"{card.id} {_content(card)}" for card in deck.cards).encode()).hexdigest()[:16]


@lru_cache(maxsize=8)
def markings(deck: Deck) -> Mapping[Card, Marking]:
    """The markers of each card. Pass the whole deck as it was loaded, since they depend on all of it."""
    if digest(deck) in BUILT_IN_DIGESTS:
        return {card: _numbered(card, rank) for rank, card in enumerate(deck.cards)}
    copies: Counter[str] = Counter()
    result = {}
    for card in deck.cards:
        content = _content(card)
        copies[content] += 1
        result[card] = _sealed(card, f"{content} #{copies[content]}")
    return result


def _content(card: Card) -> str:
    return f"{card.tier.value} {'+'.join(fold(trait.text) for trait in parse_traits(card.written or card.text))}"


def _numbered(card: Card, rank: int) -> Marking:
    ids = id_ranges()[0][4 * rank : 4 * rank + 4]
    return Marking(card, ids, tuple(family().bits[marker] for marker in ids))


def _sealed(card: Card, content: str) -> Marking:
    numbers = _hashed_numbers(content)
    top, bottom = (ids[next(numbers) % len(ids)] for ids in (id_ranges()[1][0::2], id_ranges()[1][1::2]))
    seals = filter(_makes_a_good_seal, map(_pattern, numbers))
    bits = family().bits
    return Marking(card, (top, None, bottom, None), (bits[top], next(seals), bits[bottom], next(seals)))


def _hashed_numbers(content: str) -> Iterator[int]:
    for attempt in itertools.count():
        yield int.from_bytes(hashlib.sha256(f"{attempt} {content}".encode()).digest()[:8], "big")


def _pattern(number: int) -> Bits:
    side = family().side
    return np.array([number >> cell & 1 for cell in range(side * side)], bool).reshape(side, side)


def _makes_a_good_seal(bits: Bits) -> bool:
    if not bits.size / 3 < bits.sum() < bits.size * 2 / 3:  # a shadow or a glare spot is nearly all one shade
        return False
    distances = family().distances(bits)
    return bool(distances[:FIRST_USER_ID].min() >= SEAL_DISTANCE_BUILT_IN and distances.min() >= SEAL_DISTANCE_USER)
