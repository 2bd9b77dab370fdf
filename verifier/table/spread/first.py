"""Objects from the model's own patch features."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.encoder import Encoder
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.locator import Locator
from verifier.table.spread.found import Found


class PatchFinder:
    def __init__(self, encoder: Encoder, locator: Locator) -> None:
        self._encoder, self._locator = encoder, locator

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> list[Found]:
        height, width = rgb.shape[:2]
        chance = np.zeros((height, width), np.float32)
        for row in range(3):
            for column in range(3):
                tile = Box(column * width // 3, row * height // 3, max(1, width // 3), max(1, height // 3))
                layout = self._locator.layout(self._encoder.encode_picture(rgb[tile.slices]).patches)
                chance[tile.slices] = cv2.resize(layout.object, (tile.width, tile.height))
        _, pieces, measures, _ = cv2.connectedComponentsWithStats((chance > 0.5).astype(np.uint8))
        boxes = {number: Box(*map(int, row[:4])) for number, row in enumerate(measures) if number}
        return [Found(box, pieces[box.slices] == n) for n, box in boxes.items() if box.area > chance.size / 500]
