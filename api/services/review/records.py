"""What was seen in a photo, as JSON values for the cache. A record gives back exactly what went in."""

import base64
from dataclasses import fields
from typing import Annotated, Any, Generic, TypeVar, get_type_hints

import numpy as np
from pydantic import PlainSerializer, PlainValidator, create_model

from verifier.cards.seen import SeenCard
from verifier.observe.observation import Observation

Record = dict[str, Any]
Seen = TypeVar("Seen", Observation, SeenCard)

_Packed = Annotated[
    Any,
    PlainValidator(lambda it: np.frombuffer(base64.b64decode(it), "<f4").astype(np.float32) if type(it) is str else it),
    PlainSerializer(lambda vector: base64.b64encode(vector.astype("<f4").tobytes()).decode()),
]
_Listed = Annotated[Any, PlainValidator(lambda it: np.array(it, np.float32)), PlainSerializer(lambda it: it.tolist())]


class _Codec(Generic[Seen]):
    """Converts a dataclass to and from JSON values. Each field uses its own type, or the one given in `arrays`."""

    def __init__(self, kind: type[Seen], left_out: tuple[str, ...] = (), **arrays: Any) -> None:
        hints = get_type_hints(kind) | arrays
        kept: Record = {it.name: (hints[it.name], ...) for it in fields(kind) if it.name not in left_out}
        self._kind: type[Seen] = kind
        self._model = create_model(kind.__name__, **kept)

    def dump(self, value: Seen) -> Record:
        record: Record = self._model.model_validate(value, from_attributes=True).model_dump(mode="json")
        return record

    def load(self, record: Record) -> Seen:
        return self._kind(**dict(self._model.model_validate(record)))


# The lesson is left out, so that what the table teaches later also applies to a cached photo.
_OBSERVATIONS = _Codec(Observation, left_out=("lesson", "view"), vector=_Packed, things=_Packed)
_CARDS = _Codec(SeenCard, corners=_Listed)
observation_record, observation_from = _OBSERVATIONS.dump, _OBSERVATIONS.load
card_record, card_from = _CARDS.dump, _CARDS.load
