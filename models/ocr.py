"""Finding and reading lines of text, with the two networks that ship inside RapidOCR.

They are run directly on OpenVINO. RapidOCR's own pipeline keeps only the best spelling, while callers need the
probabilities of the others. It also logs, and downloads whatever it finds missing.
"""

import importlib.util
import math
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from models.compiled import Compiled
from models.errors import ModelError
from models.runtime import FLOAT32, core

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
LINE_HEIGHT = 48  # pixels, as the recogniser was trained
MAX_LINE_WIDTH = 960
STRIDE = 32  # the detector needs multiples of this; for the recogniser, few sizes keep OpenVINO's caches small
TILE, TILE_OVERLAP = 640, 32  # a large picture is searched in tiles, which bounds memory
KEPT_KERNELS = 200  # cached kernels; these networks see more input sizes than the others
TEXT_PROBABILITY, LINE_PROBABILITY, UNCLIP = 0.3, 0.5, 1.6  # RapidOCR's defaults
LAST_LATIN = "\u017f"
OTHER = "\ufffd"


@dataclass(frozen=True, eq=False)
class Transcript:
    """The CTC output for one line: the probability of each character at each step, from left to right."""

    odds: NDArray[np.float32]
    """steps x characters; each row adds up to 1."""
    characters: tuple[str, ...]
    """The character of each column. The first is "", the CTC blank; the last is `OTHER`, for all non-Latin ones."""


class Ocr:
    """Loads nothing until it is first used. Thread-safe."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads
        self._lock = threading.Lock()

    def find_lines(self, rgb: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        """A rectangle (4 x 2, clockwise, long side first) around each line. Letters should be 10 to 80 pixels high."""
        probability = self._text_probability(rgb)
        found = (probability > TEXT_PROBABILITY).astype(np.uint8)
        lines = []
        for contour in cv2.findContours(found, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, columns, rows = cv2.boundingRect(contour)
            window = slice(y, y + rows), slice(x, x + columns)
            centre, (width, height), angle = cv2.minAreaRect(contour)
            if min(width, height) < 2 or probability[window][found[window] > 0].mean() < LINE_PROBABILITY:
                continue
            if width < height:
                width, height, angle = height, width, angle + 90
            # The network marks only the core of a line, so the rectangle is enlarged.
            growth = 1 + UNCLIP * (width + 1) * (height + 1) / (width + height + 2)
            lines.append(np.roll(cv2.boxPoints((centre, (width + growth, height + growth), angle)), -1, axis=0))
        return [line.astype(np.float32) for line in lines]

    def read_line(self, rgb: NDArray[np.uint8]) -> Transcript:
        """Reads a picture of one upright line."""
        width = int(np.clip(round(rgb.shape[1] * LINE_HEIGHT / rgb.shape[0]), 8, MAX_LINE_WIDTH))
        line = _normalised(cv2.resize(rgb, (width, LINE_HEIGHT)))
        line = np.pad(line, ((0, 0), (0, 0), (0, 0), (0, -width % STRIDE)))
        with self._lock:
            graph, columns, characters = self._recogniser
            odds = graph.infer(line)[0][0][:, columns]
        return Transcript(np.column_stack([odds, np.clip(1 - odds.sum(axis=1), 0, 1)]), characters)

    def _text_probability(self, rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
        probability = np.zeros(rgb.shape[:2], np.float32)
        for rows in _tiles(rgb.shape[0]):
            for columns in _tiles(rgb.shape[1]):
                tile = rgb[rows, columns]
                height, width = tile.shape[:2]
                padded = cv2.copyMakeBorder(tile, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
                with self._lock:
                    found = self._detector.infer(_normalised(padded))[0][0, 0, :height, :width]
                probability[rows, columns] = np.maximum(probability[rows, columns], found)
        return probability

    @cached_property
    def _detector(self) -> Compiled:
        return self._compiled(DETECTOR)

    @cached_property
    def _recogniser(self) -> tuple[Compiled, list[int], tuple[str, ...]]:
        graph, facts = self._compiled(RECOGNISER), core().read_model(_file(RECOGNISER)).get_rt_info()
        characters = ["", *facts["framework"]["character"].value.splitlines(), " "]
        columns = [column for column, character in enumerate(characters) if character <= LAST_LATIN or character == "’"]
        return graph, columns, (*(characters[column] for column in columns), OTHER)

    def _compiled(self, name: str) -> Compiled:
        try:
            return Compiled(_file(name), self.threads, FLOAT32, kernels=KEPT_KERNELS)
        except RuntimeError as error:
            raise ModelError("ocr_missing", file=name) from error


def _file(name: str) -> Path:
    package = importlib.util.find_spec("rapidocr")
    if package is None or package.origin is None:
        raise ModelError("ocr_missing", file=name)
    return Path(package.origin).with_name("models") / name


def _tiles(length: int) -> list[slice]:
    count = max(1, math.ceil((length - TILE_OVERLAP) / (TILE - TILE_OVERLAP)))
    size = math.ceil((length + (count - 1) * TILE_OVERLAP) / count)
    return [slice(rank * (size - TILE_OVERLAP), rank * (size - TILE_OVERLAP) + size) for rank in range(count)]


def _normalised(rgb: NDArray[Any]) -> NDArray[np.float32]:
    """Converts to a 1 x 3 x height x width batch in BGR order, with values from -1 to 1."""
    return np.ascontiguousarray(rgb[None, :, :, ::-1].transpose(0, 3, 1, 2), np.float32) / np.float32(127.5) - 1
