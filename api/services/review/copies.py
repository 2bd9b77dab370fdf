"""Detecting copies of a photo: the same bytes, or the same picture saved again, smaller or in another format."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import cv2
import numpy as np

from api.services.review.looks import remembered
from api.storage.review_cache import ReviewCache
from engine.problem import Problem
from verifier.imaging.decode import decode_picture, read_picture, read_picture_bytes
from verifier.imaging.geometry import Rgb

THUMBNAIL_SIDE = 24
SKETCH_SIDE = 8 * THUMBNAIL_SIDE
CLOSE_LOOK_SIDE = 640
"""At this size, one letter changed on one card of a spread of 16 still shows."""
# In levels out of 255. `python -m benchmarks.batch copies` gives the margins on both sides.
THUMBNAILS_DIFFER_FROM = 12
PICTURES_DIFFER_FROM = 26
_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Sketch:
    """A cheap summary of a photo: enough to find copies and to date it before it is analysed."""

    path: Path
    digest: str
    size: tuple[int, int]
    taken_at: datetime | None
    thumbnail: bytes


def sketch(path: Path, store: ReviewCache) -> Sketch:
    data = read_picture_bytes(path)

    def draw() -> object:
        picture = decode_picture(data, SKETCH_SIDE, str(path))
        taken_at = picture.taken_at and picture.taken_at.isoformat()
        return [picture.full_size, taken_at, base64.b64encode(thumbnail(picture.rgb)).decode()]

    look = remembered(path, data, "sketch", draw, store)
    (width, height), taken_at, small = look.seen
    return Sketch(
        path, look.digest, (width, height), taken_at and datetime.fromisoformat(taken_at), base64.b64decode(small)
    )


def thumbnail(rgb: Rgb) -> bytes:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (THUMBNAIL_SIDE, THUMBNAIL_SIDE), interpolation=cv2.INTER_AREA).tobytes()


class Originals:
    """The distinct photos met so far."""

    def __init__(self, known: Iterable[Sketch] = ()) -> None:
        self._sketches = list(known)
        self._by_digest = {it.digest: it for it in self._sketches}
        self._thumbnails = bytearray(b"".join(it.thumbnail for it in self._sketches))

    def original_of(self, one: Sketch) -> Sketch | None:
        """The earlier photo that this one is a copy of. If there is none, this one is remembered as an original."""
        original = self._by_digest.get(one.digest) or next((it for it in self._near(one) if _look_alike(one, it)), None)
        self._by_digest[one.digest] = original or one
        if not original:
            self._sketches.append(one)
            self._thumbnails += one.thumbnail
        return original

    def _near(self, one: Sketch) -> list[Sketch]:
        if not self._sketches:
            return []
        known = np.frombuffer(self._thumbnails, np.uint8).reshape(-1, THUMBNAIL_SIDE**2)
        gaps = np.abs(known - np.frombuffer(one.thumbnail, np.uint8).astype(np.int16))
        near = sorted(np.flatnonzero(gaps.max(axis=1) < THUMBNAILS_DIFFER_FROM), key=lambda at: gaps[at].sum())
        return [self._sketches[at] for at in near if _may_be_one(one, self._sketches[at])][:_CANDIDATES]


def difference(one: Rgb, other: Rgb) -> float:
    """The greatest local difference. A mean would hide a changed card on an unchanged table."""
    height, width = min(one.shape[:2], other.shape[:2])
    first, second = (
        cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32) for rgb in (one, other)
    )
    gap = cv2.cvtColor(first, cv2.COLOR_RGB2YCrCb) - cv2.cvtColor(second, cv2.COLOR_RGB2YCrCb)
    # JPEG keeps colour more coarsely than brightness.
    brightness, colour = cv2.GaussianBlur(gap[..., 0], (0, 0), 1), cv2.GaussianBlur(gap[..., 1:], (0, 0), 3)
    return float(max(np.abs(brightness).max(), np.abs(colour).max()))


def _may_be_one(one: Sketch, other: Sketch) -> bool:
    """Whether times and aspect ratios allow a copy. Messaging apps shrink a photo and drop its time, never alter it."""
    if one.taken_at and other.taken_at and one.taken_at != other.taken_at:
        return False
    return abs(one.size[0] * other.size[1] / (one.size[1] * other.size[0]) - 1) < 0.01


def _look_alike(one: Sketch, other: Sketch) -> bool:
    try:
        first, second = (read_picture(it.path, CLOSE_LOOK_SIDE).rgb for it in (one, other))
    except Problem:  # the file has gone, which is reported when it is read
        return False
    return difference(first, second) < PICTURES_DIFFER_FROM
