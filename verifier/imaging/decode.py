"""The project's only picture decoder, which turns any ordinary photo file into upright 8-bit sRGB."""

import io
import itertools
import math
import re
import warnings
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from engine.problem import Problem
from verifier.imaging.budget import MemoryBudget
from verifier.imaging.geometry import Rgb

MAX_MEGAPIXELS = 200
MAX_MEGABYTES = 100
BUDGET = MemoryBudget(1_000_000_000)
"""The memory shared by all the decodes in this process. A picture of `MAX_MEGAPIXELS` takes 800 MB."""

# Each codec's own buffers, in bytes per pixel, in the worst case: with transparency and deep colour.
_CODEC_BYTES = {"WEBP": 13, "AVIF": 14, "HEIF": 14, "TIFF": 8}
_PLAIN_HEIF_BYTES = 5  # for 8-bit 4:2:0 HEIF as phones save it, so that their 108 megapixels fit
_RESULT_BYTES = 14  # per output pixel, for the resized, sRGB, upright and array copies
_TILED_FROM = 20_000_000  # pixels
_TILE_SIDE = 1024

# Only photo formats are allowed. Pillow opens many more, some by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei[cx]|mif1|avif)", re.DOTALL)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Our own limit is checked from the header, with a message that states it.
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 1_000_000
# glibc keeps Pillow's default 16 MB blocks for the thread that freed them. Larger blocks are returned to the system.
Image.core.set_block_size(256 * 2**20)  # type: ignore[attr-defined]


class PictureError(Problem):
    """The file cannot be used as a picture."""


class NoMemory(PictureError):
    """There was not enough memory to decode the picture. The file itself may be fine."""


@dataclass(frozen=True, eq=False)
class Picture:
    rgb: Rgb
    full_size: tuple[int, int]
    """Width and height of the upright picture, before any shrinking."""
    taken_at: datetime | None = None

    @classmethod
    def of(cls, rgb: Rgb) -> "Picture":
        return cls(rgb, (rgb.shape[1], rgb.shape[0]))

    @property
    def scale(self) -> float:
        """Full-size pixels per pixel of `rgb`."""
        return max(self.full_size) / int(max(self.rgb.shape[:2]))


def read_picture(path: Path, max_side: int | None = None) -> Picture:
    return decode_picture(read_picture_bytes(path), max_side, label=str(path))


def read_picture_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PictureError("picture_is_folder", file=str(path))
        if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise PictureError("picture_too_heavy", file=str(path), limit=MAX_MEGABYTES)
        with path.open("rb") as file:
            return file.read(MAX_MEGABYTES * 1_000_000 + 1)  # a pipe has no size to check
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise PictureError("picture_missing", file=str(path)) from None
    except OSError as error:
        raise PictureError("picture_unreadable", file=str(path), cause=error.strerror) from None


def decode_picture(
    data: bytes, max_side: int | None = None, label: str = "photo", *, within_budget: bool = False
) -> Picture:
    """Decodes a picture, detecting its format from the content. `label` names the file in errors.

    It waits while other threads' pictures fill `BUDGET`. A picture that needs more than that is decoded alone or, with
    `within_budget`, refused.
    """
    if not data:
        raise PictureError("picture_empty", file=label)
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise PictureError("picture_too_heavy", file=label, limit=MAX_MEGABYTES)
    need = 0
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of damaged metadata, which is optional
            image, full_size, shrink = _opened(data, max_side)
            need = _memory_needed(image, full_size, shrink)
            if within_budget and need > BUDGET.total:
                limit = math.prod(full_size) * BUDGET.total // need // 1_000_000
                raise PictureError("picture_format_too_large", file=label, limit=limit)
            with BUDGET.holding(need), closing(image):
                return _decode(image, full_size, shrink)
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError("picture_too_large", file=label, limit=MAX_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise PictureError("picture_damaged" if begins_as_picture(data) else "picture_unknown", file=label) from None
    except Exception as error:  # each codec has its own exceptions, for damaged data and lack of memory alike
        if isinstance(error, MemoryError) or "out of memory" in str(error).lower() or not _can_allocate(need):
            raise NoMemory("picture_no_memory", file=label) from None
        raise PictureError("picture_damaged", file=label) from error


def begins_as_picture(data: bytes) -> bool:
    """Whether the first 12 bytes are a picture's signature. BMP is left out, since text may start with "BM" too."""
    return bool(_SIGNATURE.match(data))


def _opened(data: bytes, max_side: int | None) -> tuple[Image.Image, tuple[int, int], float]:
    """Reads only the header. Returns the undecoded image, its full size, and the factor to shrink it by."""
    image: Image.Image = Image.open(io.BytesIO(data), formats=_formats_for(data))
    width, height = image.size
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise Image.DecompressionBombError
    shrink = min(1.0, max_side / max(width, height)) if max_side else 1.0
    image.draft(None, (math.ceil(width * shrink), math.ceil(height * shrink)))  # JPEG shrinks while it decodes
    return image, (width, height), shrink


def _memory_needed(image: Image.Image, full_size: tuple[int, int], shrink: float) -> int:
    """Peak memory in bytes: Pillow's four per pixel plus the codec's buffers, or our own copies if they take more."""
    pixels, full = math.prod(image.size), math.prod(full_size)
    codec = _CODEC_BYTES.get(image.format or "", 0) * full
    if image.format == "HEIF" and (image.mode, image.info.get("bit_depth"), image.info.get("chroma")) == (
        "RGB",
        8,
        420,
    ):
        codec = _PLAIN_HEIF_BYTES * full
    if image.format in ("JPEG", "MPO") and image.info.get("progressive"):  # the decoder keeps all coefficients
        samples = [across * down for _, across, down, _ in image.layer]  # type: ignore[attr-defined]
        codec = 2 * full * sum(samples) // max(samples)
    result = round(_RESULT_BYTES * full * shrink**2)
    if pixels > _TILED_FROM:  # the full-size picture is freed before the result is made
        reduced = 4 * pixels // _reduction(image, full * shrink**2) ** 2
        ours = max(4 * pixels + reduced, 2 * reduced + result)
    else:
        ours = (4 if image.mode == "RGB" else 20) * pixels + result
    rows = 24 * sum(image.size)  # per-line overhead, which matters for a very long, thin picture
    return max(4 * pixels + codec, ours) + rows


def _can_allocate(size: int) -> bool:
    try:
        np.empty(size, np.uint8)
    except MemoryError:
        return False
    return True


def _decode(image: Image.Image, full_size: tuple[int, int], shrink: float) -> Picture:
    image.load()
    width, height = image.size if image.format == "TIFF" else full_size  # Pillow turns a TIFF upright as it loads it
    size = (max(1, round(width * shrink)), max(1, round(height * shrink)))
    orientation, taken_at = _metadata(image)
    profile, white = image.info.get("icc_profile"), _white(image)
    if math.prod(image.size) > _TILED_FROM:
        image, box = _flattened_by_tiles(image, white, _reduction(image, math.prod(full_size) * shrink**2))
    else:
        image, box = _flattened(image, white), None
    if shrink < 1:
        image = image.resize(size, Image.Resampling.BILINEAR, box, reducing_gap=2)
    image = _in_srgb(image, profile)
    if orientation in _UPRIGHT:
        image = image.transpose(_UPRIGHT[orientation])
    return Picture(np.array(image), (height, width) if orientation in (5, 6, 7, 8) else (width, height), taken_at)


def _formats_for(data: bytes) -> tuple[str, ...]:
    if data.startswith(b"BM") and any(data[6:10]):  # two letters are a weak signature: text may start with them
        return ()
    if data[4:8] != b"ftyp":
        return _FORMATS
    _register_heif()
    return (*_FORMATS, "HEIF")


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False)


def _metadata(image: Image.Image) -> tuple[int, datetime | None]:
    orientation = 1
    try:
        exif = image.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        stamp = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal) or exif.get(ExifTags.Base.DateTime)
        return orientation, datetime.strptime(stamp[:19], "%Y:%m:%d %H:%M:%S") if stamp else None
    except Exception:  # damaged metadata must not fail the picture
        return orientation, None


def _reduction(image: Image.Image, wanted_pixels: float) -> int:
    """The largest integer reduction factor that leaves at least `wanted_pixels`."""
    return max(1, int(math.sqrt(math.prod(image.size) / wanted_pixels)))


def _flattened_by_tiles(
    image: Image.Image, white: int, factor: int
) -> tuple[Image.Image, tuple[float, float, float, float]]:
    """Reduces by `factor` with no full-size copy, and closes `image`. Also returns the box that the picture fills."""
    (width, height), step = image.size, factor * math.ceil(_TILE_SIDE / factor)
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    reduced = Image.new(mode, (math.ceil(width / factor), math.ceil(height / factor)))
    for x, y in itertools.product(range(0, width, step), range(0, height, step)):
        tile = image.crop((x, y, min(x + step, width), min(y + step, height)))
        reduced.paste(_flattened(tile, white).reduce(factor), (x // factor, y // factor))
    image.close()
    return reduced, (0, 0, width / factor, height / factor)


def _white(image: Image.Image) -> int:
    """The level of white in a grey picture of more than eight bits."""
    if image.mode != "F":
        return 65535
    return 1 if cast(float, image.getextrema()[1]) <= 1 else 255


def _flattened(image: Image.Image, white: int) -> Image.Image:
    """Converts to eight bits per channel, compositing any transparency over white."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, dtype=np.float32)
        grey = np.rint(np.clip(levels / white, 0, 1) * 255).astype(np.uint8)
        grey[levels == image.info.get("transparency", -1)] = 255
        return Image.fromarray(grey).convert("RGB")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Converts from the embedded ICC profile to sRGB. Phones save Display P3, and print shops CMYK."""
    if profile and b"sRGB" not in profile[:1024]:
        from PIL import ImageCms

        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
        except (ImageCms.PyCMSError, OSError):
            pass  # a damaged profile, or one for grey pictures
    return image if image.mode == "RGB" else image.convert("RGB")
