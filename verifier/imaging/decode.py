"""The one decoder: any ordinary photo file becomes upright 8-bit sRGB."""

import io
import math
import re
import warnings
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from engine.problem import Problem
from verifier.imaging.geometry import Rgb

MAX_MEGAPIXELS = 200
MAX_MEGABYTES = 100

# Pillow opens many more, some by running other programs. These are the ones that photos come in.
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


class PictureError(Problem):
    """The file cannot be used as a picture."""


@dataclass(frozen=True, eq=False)
class Picture:
    rgb: Rgb
    full_size: tuple[int, int]
    """Width and height of the upright picture, before any shrinking."""
    taken_at: datetime | None = None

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


def decode_picture(data: bytes, max_side: int | None = None, label: str = "photo") -> Picture:
    """The format is told by content. `label` names the file in errors."""
    if not data:
        raise PictureError("picture_empty", file=label)
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise PictureError("picture_too_heavy", file=label, limit=MAX_MEGABYTES)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of damaged metadata, which we do without
            return _decode(data, max_side)
    except Image.DecompressionBombError:
        raise PictureError("picture_too_large", file=label, limit=MAX_MEGAPIXELS) from None
    except UnidentifiedImageError:
        raise PictureError("picture_damaged" if begins_as_picture(data) else "picture_unknown", file=label) from None
    except Exception as error:  # each codec has its own ways to fail on damaged bytes
        raise PictureError("picture_damaged", file=label) from error


def begins_as_picture(data: bytes) -> bool:
    """Twelve bytes are enough. BMP is left out: text may start with its two letters."""
    return bool(_SIGNATURE.match(data))


def _decode(data: bytes, max_side: int | None) -> Picture:
    image: Image.Image = Image.open(io.BytesIO(data), formats=_formats_for(data))
    width, height = image.size
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise Image.DecompressionBombError
    shrink = min(1.0, max_side / max(width, height)) if max_side else 1.0
    image.draft(None, (math.ceil(width * shrink), math.ceil(height * shrink)))  # JPEG shrinks while it decodes
    image.load()
    if image.format == "TIFF":  # Pillow turns these upright as it loads them
        width, height = image.size
    orientation, taken_at = _metadata(image)
    profile = image.info.get("icc_profile")
    image = _flattened(image)
    if shrink < 1:
        size = (max(1, round(width * shrink)), max(1, round(height * shrink)))
        image = image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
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
    except Exception:  # damaged metadata costs nothing but itself
        return orientation, None


def _flattened(image: Image.Image) -> Image.Image:
    """Eight bits a channel, with any transparency laid on white."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, dtype=np.float32)
        white = 1 if image.mode == "F" and levels.max() <= 1 else 255 if image.mode == "F" else 65535
        grey = np.rint(np.clip(levels / white, 0, 1) * 255).astype(np.uint8)
        grey[levels == image.info.get("transparency", -1)] = 255
        return Image.fromarray(grey).convert("RGB")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones save Display P3, and print shops CMYK: the same numbers would be other colours."""
    if profile and b"sRGB" not in profile[:1024]:
        from PIL import ImageCms

        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
        except (ImageCms.PyCMSError, OSError):
            pass  # a damaged profile, or one for grey pictures
    return image if image.mode == "RGB" else image.convert("RGB")
