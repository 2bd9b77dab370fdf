"""The stored form: the engine's values as plain JSON values, and back with every type checked."""

import re
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, cast, get_args, get_origin, get_type_hints

from engine.game import actions, events
from engine.game.errors import InvalidRecord

T = TypeVar("T")


@cache
def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


def _type_name(kind: type) -> str:
    return _snake_case(kind.__name__)


_FAMILIES: dict[type, dict[str, type]] = {
    base: {
        _type_name(kind): kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, base) and kind not in (base, actions.Automatic, actions.Dated)
    }
    for base, module in ((actions.Action, actions), (events.Event, events))
}


def to_record(value: object) -> Any:
    """Any value of the engine, as JSON values. An action or an event gains a `type`, such as "pawn_moved"."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple | list):
        return [to_record(item) for item in value]
    if not is_dataclass(value):
        return value
    written = _written_fields(cast(Any, type(value)))
    record = {name: to_record(item) for name, omitted in written if (item := getattr(value, name)) != omitted}
    return {"type": _type_name(type(value)), **record} if isinstance(value, actions.Action | events.Event) else record


def from_record(kind: type[T], record: object) -> T:
    """The reverse of `to_record`. Fields with a default may be left out; unknown or ill-typed ones are refused."""
    return cast(T, _read(kind, record, _type_name(kind)))


def _read(kind: Any, value: object, where: str) -> object:
    origin, arguments = _shape(kind)
    if origin is UnionType:
        return None if value is None else _read(next(it for it in arguments if it is not NoneType), value, where)
    if origin is Literal:
        if value in arguments:
            return value
    elif origin is tuple:
        if isinstance(value, list | tuple):
            kinds = arguments[:1] * len(value) if arguments[-1] is ... else arguments
            if len(kinds) == len(value):
                return tuple(_read(it, item, where) for it, item in zip(kinds, value, strict=True))
    elif kind is float:
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e18:
            return value
    elif kind in (int, bool, str):
        # JSON can spell half of a surrogate pair, which no database or screen accepts.
        if type(value) is kind and not (isinstance(value, str) and re.search("[\ud800-\udfff]", value)):
            return value
    elif issubclass(kind, Enum):
        if value in [member.value for member in kind]:
            return kind(value)
    elif isinstance(value, Mapping):
        return _read_fields(kind, dict(value), where)
    raise InvalidRecord("record_invalid", field=where)


def _read_fields(kind: type, record: dict[str, object], where: str) -> object:
    if kind in _FAMILIES:
        name = record.pop("type", None)
        if not isinstance(name, str) or name not in _FAMILIES[kind]:
            raise InvalidRecord("record_invalid", field=f"{where}.type")
        kind = _FAMILIES[kind][name]
    hints, needed = _fields(kind)
    if wrong := (record.keys() - hints.keys()) | (needed - record.keys()):
        raise InvalidRecord("record_invalid", field=f"{where}.{min(map(str, wrong))!a:.40}")
    return kind(**{name: _read(hints[name], item, f"{where}.{name}") for name, item in record.items()})


@cache
def _written_fields(kind: Any) -> tuple[tuple[str, object], ...]:
    """Each field's name, and the value to omit. Later fields omit their default, so that old records are unchanged."""
    return tuple(
        (it.name, it.default if it.metadata.get("omit_default") else MISSING) for it in fields(kind) if it.compare
    )


@cache
def _shape(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(kind), get_args(kind)


@cache
def _fields(kind: Any) -> tuple[dict[str, Any], set[str]]:
    needed = {it.name for it in fields(kind) if it.default is MISSING and it.default_factory is MISSING}
    return get_type_hints(kind), needed
