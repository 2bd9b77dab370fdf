"""Observing a photo, the slow part of a review. Results are cached by file content and by model and settings.

Only what was seen is cached, and no verdict, so a corrected card or a new lesson applies at once.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Generic, TypeVar

import models
import verifier
from api.services.check.referee import PHOTO_SIDE, Referee
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.services.review.records import card_from, card_record, observation_from, observation_record
from api.storage.review_cache import ReviewCache, digest_of
from api.translations import USER_ERRORS
from engine.problem import Problem
from verifier.imaging.decode import decode_picture, read_picture_bytes
from verifier.observe.observation import Observation
from verifier.observe.survey import Pairing

Seen = TypeVar("Seen")


@dataclass(frozen=True)
class SeenPhoto(Generic[Seen]):
    seen: Seen
    digest: str
    """The digest of the file's content."""
    is_fresh: bool
    """False if it came from the cache."""


def look_at_object(path: Path, referee: Referee, store: ReviewCache) -> SeenPhoto[Observation]:
    data = read_picture_bytes(path)
    load = cache(partial(decode_picture, data, PHOTO_SIDE, str(path)))

    def observe() -> object:
        return observation_record(referee.observe_picture(load()))

    look = remembered(path, data, f"object {referee.fingerprint}", observe, store, lambda it: not it["lacks_finder"])
    return replace(look, seen=observation_from(look.seen).in_picture(load))


def look_at_spread(path: Path, reader: SpreadReader, store: ReviewCache) -> SeenPhoto[list[Pairing]]:
    data = read_picture_bytes(path)
    load = cache(partial(decode_picture, data, SPREAD_SIDE, str(path)))

    def read() -> object:
        return [
            [pair.observation and observation_record(pair.observation), pair.card and card_record(pair.card)]
            for pair in reader.read(load())
        ]

    look = remembered(path, data, f"spread {reader.fingerprint}", read, store)
    pairs = [Pairing(it and observation_from(it).in_picture(load), card and card_from(card)) for it, card in look.seen]
    return replace(look, seen=pairs)


def remembered(
    path: Path,
    data: bytes,
    way: str,
    look: Callable[[], object],
    store: ReviewCache,
    is_final: Callable[[Any], bool] = lambda record: True,
) -> SeenPhoto[Any]:
    """Calls `look` through the cache. A result that is not final, because a network was missing, is not cached."""
    digest = digest_of(data)
    key = f"{digest} {way} {_code_fingerprint()}"
    if (record := store.get(key)) is not None:
        return SeenPhoto(record, digest, is_fresh=False)
    with _blamed_on(path):
        record = look()
    if is_final(record):
        store.put(key, record)
    return SeenPhoto(record, digest, is_fresh=True)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Turns a crash on one odd picture into a `Problem`, so that it does not end a run of hundreds."""
    try:
        yield
    except USER_ERRORS:
        raise
    except Exception as error:
        raise Problem("review_photo_failed", file=str(path), cause=f"{type(error).__name__}: {error}") from error


@cache
def _code_fingerprint() -> str:
    """A hash of the vision code, for cache keys: an update may change results with the same model and lexicon."""
    here = Path(__file__).parent
    files = [file for package in (models, verifier) for file in sorted(Path(package.__path__[0]).rglob("*.py"))]
    files += sorted(Path(models.__path__[0], "finders").glob("*.npz"))
    files += [here / "records.py", here / "copies.py", *sorted(here.with_name("check").glob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
