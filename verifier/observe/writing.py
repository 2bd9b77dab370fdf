"""What is written on an object."""

from dataclasses import dataclass

import cv2
import numpy as np

from engine.cards.words import fold
from models.ocr import Ocr
from verifier.cards.layout import Quad, side_lengths
from verifier.cards.lines import is_word, read_any_way
from verifier.imaging import masks
from verifier.imaging.geometry import Mask, Rgb
from verifier.imaging.resize import zoomed
from verifier.observe.view import Contour, ObjectView

PASSES = ((448, True), (1000, False))
"""Each OCR pass's side in pixels, and whether it is turned a quarter: for large or vertical print, then small."""
MOST_LINES = 12
"""The most lines read per pass, largest first. More would take over a second, and add only small print."""
ON_IT_FROM = 0.6
"""A line is on the object if at least this fraction of its area is inside the outline."""
LEGIBLE_FROM = 0.8
"""The mean character probability from which a line is legible."""
_LONE_FROM = 0.97
_ROUGH_OUTLINE = 0.03  # the margin around an outline that is not the detector's, in object lengths


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float
    contour: Contour


@dataclass(frozen=True)
class Writing:
    lines: tuple[Line, ...]
    """The lines that were read, large print first."""
    unread: int
    """The number of lines that were found but were illegible, or beyond `MOST_LINES`."""

    @property
    def legible(self) -> list[Line]:
        return [line for line in self.lines if line.confidence >= LEGIBLE_FROM]


def read_writing(ocr: Ocr, view: ObjectView) -> Writing:
    rgb, mask, box = view.crop
    own = mask if view.is_cut_out else masks.dilate(mask, max(1, round(_ROUGH_OUTLINE * min(max(box[2:]), len(rgb)))))
    # Paint out the background, or the text detector takes the silhouette for a huge letter and reads the card below.
    weight = cv2.blur(own.astype(np.float32), (9, 9))
    ground = np.full_like(rgb, np.median(rgb[mask], axis=0))
    alone = np.asarray(cv2.blendLinear(rgb, ground, weight, 1 - weight), np.uint8)
    lines: list[Line] = []
    unread = []
    for side, is_turned in PASSES:
        quads = [quad for quad in _found(ocr, alone, side, is_turned) if _is_on(quad, own)]
        quads.sort(key=lambda quad: -side_lengths(quad)[1])
        read = [_read(ocr, alone, quad, view) for quad in quads[:MOST_LINES]]
        unread.append(len(quads) - sum(line.confidence >= LEGIBLE_FROM for line in read))
        known = [fold(line.text) for line in lines if line.confidence >= LEGIBLE_FROM]
        lines += [line for line in read if not any(fold(line.text) in text for text in known)]
    return Writing(tuple(lines), max(unread))


def find_codes(view: ObjectView, square: bool) -> tuple[Contour, ...]:
    """Barcodes, or with `square` QR codes."""
    rgb, mask, _ = view.crop
    finder = cv2.QRCodeDetector() if square else cv2.barcode.BarcodeDetector()
    is_found, quads = finder.detectMulti(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
    return tuple(view.contour(quad) for quad in (quads if is_found else ()) if _is_on(quad, mask))


def _found(ocr: Ocr, rgb: Rgb, side: int, is_turned: bool) -> list[Quad]:
    """The text lines that one pass finds, as quadrilaterals in the pixels of `rgb`."""
    zoom = side / max(rgb.shape[:2])
    sized = zoomed(rgb, zoom)
    if not is_turned:
        return [quad / np.float32(zoom) for quad in ocr.find_lines(sized)]
    turned = ocr.find_lines(np.ascontiguousarray(np.rot90(sized)))
    return [np.array([(sized.shape[1] - y, x) for x, y in quad], np.float32) / np.float32(zoom) for quad in turned]


def _is_on(quad: Quad, mask: Mask) -> bool:
    return masks.share(mask, masks.polygon(quad, mask.shape)) >= ON_IT_FROM


def _read(ocr: Ocr, rgb: Rgb, quad: Quad, view: ObjectView) -> Line:
    ways = [quad] if is_word(quad) else [quad, np.roll(quad, 1, axis=0)]  # a lone letter has no long side
    reading = max((read_any_way(ocr, rgb, way)[1] for way in ways), key=lambda it: it.confidence)
    # Turned four ways, any wheel, button or curl reads as some character.
    is_shape = len(reading.key) == 1 and (reading.key in "o0" or reading.confidence < _LONE_FROM)
    return Line("", 0.0, ()) if is_shape else Line(reading.text, reading.confidence, view.contour(quad))
