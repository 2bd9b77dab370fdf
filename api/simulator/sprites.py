"""Things that can lie on the simulated table, as pictures with a transparent background."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from engine.problem import Problem
from verifier.imaging.decode import PictureError, read_picture_bytes
from verifier.imaging.geometry import Box

Rgba = NDArray[np.uint8]
"""Height x width x 4."""

Colour = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Sprite:
    rgba: Rgba
    name: str
    """A lexicon id for a drawn object, the file's stem for a cut-out."""
    colour: str | None = None
    """The id of the main colour, where it is known."""
    size: float = 200
    """Its longest side on the table, in table pixels, unless the script says otherwise."""
    relief: float = 0.5
    """From 0 for paper to 1 for a ball. More relief gives a longer shadow and less foreshortening."""


def trimmed(rgba: Rgba) -> Rgba:
    return np.ascontiguousarray(rgba[Box.around(rgba[..., 3] > 8).slices])


def load_cutouts(folder: Path) -> list[Sprite]:
    """The folder's PNG and WebP cut-outs, in the order of their names."""
    paths = [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in (".png", ".webp")]
    if not paths:
        raise Problem("cutouts_missing", folder=str(folder))
    return [Sprite(_read_cutout(path), path.stem) for path in paths]


def _read_cutout(path: Path) -> Rgba:
    # The app's own decoder flattens transparency onto white, but a cut-out needs its alpha channel.
    data = read_picture_bytes(path)
    try:
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=("PNG", "WEBP")))
        rgba = np.array(image.convert("RGBA"))
    except Exception as error:  # each codec has its own ways to fail on damaged bytes
        raise PictureError("picture_damaged", file=str(path)) from error
    if rgba[..., 3].min() > 127 or rgba[..., 3].max() <= 127:
        raise Problem("cutout_unusable", file=str(path))
    return trimmed(rgba)
