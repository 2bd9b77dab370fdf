"""A learned object's pictures and vectors, as the bytes that are stored."""

import io
import json
from collections.abc import Sequence

import numpy as np
from PIL import Image

from api.storage.learned import Crop
from verifier.imaging.decode import decode_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.resize import resize_mask
from verifier.observe import framing
from verifier.observe.learned import Appearance

_CROP_SIDE = 640
"""The longest side in pixels. It leaves room for a model with a larger input than the current 224."""


def packed(rgb: Rgb, mask: Mask | None) -> Crop:
    if mask is not None and mask.any():
        frame = framing.square_around(Box.around(mask)).clipped(rgb.shape[1], rgb.shape[0])
        rgb, mask = rgb[frame.slices], mask[frame.slices]
    picture = Image.fromarray(rgb)
    picture.thumbnail((_CROP_SIDE, _CROP_SIDE))
    jpeg, png = io.BytesIO(), io.BytesIO()
    picture.save(jpeg, "JPEG", quality=95, subsampling=0)
    if mask is not None and mask.any():
        Image.fromarray(resize_mask(mask, *picture.size)).save(png, "PNG")
    return Crop(jpeg.getvalue(), png.getvalue() or None)


def unpacked(crop: Crop) -> tuple[Rgb, Mask | None]:
    return decode_picture(crop.picture).rgb, decode_picture(crop.mask).rgb[..., 0] > 127 if crop.mask else None


def bytes_of(appearances: Sequence[Appearance]) -> bytes:
    """A line of JSON with the colours, then the vectors."""
    colours = json.dumps([dict(appearance.colour_shares) for appearance in appearances])
    return colours.encode() + b"\n" + np.array([appearance.vector for appearance in appearances], "<f4").tobytes()


def appearances_in(cached: bytes | None) -> list[Appearance]:
    """Decodes what `bytes_of` wrote. Returns an empty list if the cache is missing or damaged."""
    line, _, vectors = (cached or b"").partition(b"\n")
    try:
        colours = json.loads(line)
        return list(map(Appearance, np.frombuffer(vectors, "<f4").reshape(len(colours), -1), colours))
    except ValueError:
        return []
