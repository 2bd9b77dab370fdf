"""A learned object's pictures and vectors, as the bytes that are stored."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from api.storage.learned import Crop
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.observe import framing
from verifier.observe.observation import Vector

_CROP_SIDE = 640
"""Room for a later model that looks at more pixels than today's 224."""


def packed(rgb: Rgb, mask: Mask | None) -> Crop:
    if mask is not None and mask.any():
        frame = framing.square_around(Box.around(mask)).clipped(rgb.shape[1], rgb.shape[0])
        rgb, mask = rgb[frame.slices], mask[frame.slices]
    picture = Image.fromarray(rgb)
    picture.thumbnail((_CROP_SIDE, _CROP_SIDE))
    jpeg, png = io.BytesIO(), io.BytesIO()
    picture.save(jpeg, "JPEG", quality=95, subsampling=0)
    if mask is not None and mask.any():
        Image.fromarray(framing.resized_mask(mask, *picture.size)).save(png, "PNG")
    return Crop(jpeg.getvalue(), png.getvalue() or None)


def unpacked(crop: Crop) -> tuple[Rgb, Mask | None]:
    return decode_picture(crop.picture).rgb, decode_picture(crop.mask).rgb[..., 0] > 127 if crop.mask else None


def bytes_of(vectors: Sequence[Vector]) -> bytes:
    file = io.BytesIO()
    np.save(file, np.array(vectors, "<f4"))
    return file.getvalue()


def vectors_in(cached: bytes | None) -> list[Vector]:
    """None of them if the cache is missing or damaged."""
    try:
        return list(np.load(io.BytesIO(cached or b"")))
    except (ValueError, EOFError):
        return []
