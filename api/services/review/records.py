"""What was seen in a photo, as JSON values for the cache. A record gives back exactly what went in."""

import base64
from typing import Any

import numpy as np

from engine.cards.deck import Tier
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.observation import Hindrance, Observation, Vector

Record = dict[str, Any]


def observation_record(seen: Observation) -> Record:
    """Without its lesson: what the table teaches later must apply to a photo that was seen earlier."""
    return {
        "vector": _text(seen.vector),
        "things": _text(seen.things),
        "colours": {colour: float(chance) for colour, chance in seen.colours.items()},
        "colour_shares": {colour: float(share) for colour, share in seen.colour_shares.items()},
        "box": [int(side) for side in seen.box],
        "outline": [[int(x), int(y)] for x, y in seen.outline],
        "hindrance": seen.hindrance,
    }


def observation_from(record: Record) -> Observation:
    return Observation(
        vector=_floats(record["vector"]),
        things=_floats(record["things"]),
        colours=record["colours"],
        colour_shares=record["colour_shares"],
        box=Box(*record["box"]),
        outline=tuple((x, y) for x, y in record["outline"]),
        hindrance=Hindrance(record["hindrance"]) if record["hindrance"] else None,
    )


def card_record(card: SeenCard) -> Record:
    return {
        "corners": card.corners.tolist(),
        "text": card.text,
        "tier": card.tier,
        "card_id": None if card.card_id is None else int(card.card_id),
        "read_by": card.read_by,
        "white": card.white and [float(level) for level in card.white],
        "confidence": float(card.confidence),
        "advice": card.advice,
    }


def card_from(record: Record) -> SeenCard:
    typed: Record = {
        "corners": np.array(record["corners"], np.float32),
        "tier": Tier(record["tier"]) if record["tier"] else None,
        "white": record["white"] and tuple(record["white"]),
    }
    return SeenCard(**{**record, **typed})


def _text(vector: Vector) -> str:
    return base64.b64encode(vector.astype("<f4").tobytes()).decode()


def _floats(text: str) -> Vector:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)
