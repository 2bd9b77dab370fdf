"""An object's picture as a game keeps it: pixels only, so a photo's position and other metadata are left behind."""

import io
import secrets
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeVar

from PIL import Image

from api.storage.games import Json, StoredPicture
from verifier.imaging.geometry import Box, Mask, Point, Rgb
from verifier.imaging.resize import fit_within
from verifier.judge.verdict import SeenObject
from verifier.observe.observation import Observation

KEPT_SIDE = 1600
"""A stored photo's longest side, in pixels: enough to read a card that lies beside the object."""
_THUMBNAIL_SIDE = 320

Area = tuple[float, float, float, float]
"""Left, top, width and height, in fractions of a picture."""
Located = TypeVar("Located", Observation, SeenObject)


@dataclass(frozen=True)
class PictureFacts:
    source: Literal["camera", "photo"]
    size: tuple[int, int]
    area: Area | None = None
    """Where the object was in the camera's frame."""
    white: tuple[float, float, float] | None = None
    scene: str | None = None
    """The id of the source photo, shared by all the objects that were cut from it."""

    @classmethod
    def from_record(cls, record: Json) -> "PictureFacts":
        area, white, scene = record["area"], record["white"], record.get("scene")
        return cls(record["source"], tuple(record["size"]), area and tuple(area), white and tuple(white), scene)


@dataclass(frozen=True, eq=False)
class NewPicture:
    """A picture that is encoded before any game is locked, then stored with the action that refers to it."""

    stored: StoredPicture
    facts: PictureFacts
    observation: Observation | None = None

    @property
    def id(self) -> str:
        return self.stored.id

    @classmethod
    def of(
        cls,
        rgb: Rgb,
        source: Literal["camera", "photo"],
        mask: Mask | None = None,
        observation: Observation | None = None,
        area: Area | None = None,
        white: tuple[float, float, float] | None = None,
        scene: str | None = None,
    ) -> "NewPicture":
        """`observation` is in the pixels of `rgb`."""
        facts = PictureFacts(source, (rgb.shape[1], rgb.shape[0]), area, white and _plain(white), scene)
        png = io.BytesIO()
        if mask is not None:
            Image.fromarray(mask).save(png, "PNG", compress_level=1)
        thumbnail, whole = jpeg(rgb, _THUMBNAIL_SIDE), jpeg(rgb, quality=92)
        stored = StoredPicture(secrets.token_hex(8), asdict(facts), thumbnail, png.getvalue() or None, whole)
        return cls(stored, facts, observation)


def jpeg(rgb: Rgb, max_side: int | None = None, quality: int = 82) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(fit_within(rgb, max_side) if max_side else rgb).save(encoded, "JPEG", quality=quality)
    return encoded.getvalue()


def in_crop(seen: Located, origin: tuple[int, int], scale: float = 1) -> Located:
    """From the pixels of a whole picture to those of a crop that starts at `origin`."""
    x, y = origin
    box = Box(seen.box.x - x, seen.box.y - y, seen.box.width, seen.box.height).scaled(scale)
    outline = tuple((round((across - x) * scale), round((down - y) * scale)) for across, down in seen.outline)
    return replace(seen, box=box, outline=outline)


def area_of(box: Box, size: tuple[int, int]) -> Area:
    width, height = size
    x, y, across, down = box.clipped(width, height)
    return round(x / width, 4), round(y / height, 4), round(across / width, 4), round(down / height, 4)


def box_of(area: Area, size: tuple[int, int]) -> Box:
    return Box(*(round(share * side) for share, side in zip(area, size * 2, strict=True))).clipped(*size)


def point_of(spot: tuple[float, float], size: tuple[int, int]) -> Point:
    """From fractions of a picture to its pixels."""
    return round(spot[0] * size[0]), round(spot[1] * size[1])


def _plain(white: tuple[float, float, float]) -> tuple[float, float, float]:
    return float(white[0]), float(white[1]), float(white[2])
