"""Compares the candidate object finders, alone, on the same pictures."""

import argparse
import time
from collections.abc import Sequence

import cv2
import numpy as np

from api.services.decks import load_deck
from api.services.referee import Referee
from api.services.spreads import open_finder
from api.settings import Settings
from benchmarks.photos import SHARED
from benchmarks.spread_cases import LANGUAGE, make_case
from benchmarks.spreads import MIN_OVERLAP, overhead_boxes
from models.finders.detection import Detection
from verifier.cards.markers import MarkerReader
from verifier.cards.seen import SeenCard
from verifier.imaging.decode import decode_picture, read_picture
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.locator import Locator
from verifier.table.spread.detector_finder import DetectorFinder
from verifier.table.spread.found import Finder, Finds, Found

Sample = tuple[Rgb, list[SeenCard], list[Box], list[Box]]
"""A picture, its cards, the boxes to find, and others that are no fault to find."""


class Tiles:
    """The naming model's own patch features, on nine tiles: nothing more to download."""

    def __init__(self, referee: Referee) -> None:
        self._encoder, self._locator = referee.encoder, Locator(referee.encoder.record.thresholds()["locator"])

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Finds:
        height, width = rgb.shape[:2]
        chance = np.zeros((height, width), np.float32)
        for row, column in np.ndindex(3, 3):
            tile = Box(column * width // 3, row * height // 3, width // 3, height // 3)
            layout = self._locator.layout(self._encoder.encode_picture(rgb[tile.slices]).patches)
            chance[tile.slices] = cv2.resize(layout.object, (tile.width, tile.height))
        _, pieces, measures, _ = cv2.connectedComponentsWithStats((chance > 0.5).astype(np.uint8))
        boxes = {number: Box(*map(int, row[:4])) for number, row in enumerate(measures) if number}
        return Finds([Found(box, pieces[box.slices] == n) for n, box in boxes.items() if box.area > chance.size / 500])


class Detr:
    """On torch, with any of COCO's labels. It needs timm, which the product does not install."""

    fingerprint = "facebook/detr-resnet-50"
    MIN_SCORE = 0.3

    def __init__(self) -> None:
        import transformers

        self._model = transformers.DetrForObjectDetection.from_pretrained(self.fingerprint).eval()

    def detect(self, rgb: Rgb) -> list[Detection]:
        import torch

        scale = 800 / min(rgb.shape[:2])
        pixels = (cv2.resize(rgb, None, fx=scale, fy=scale) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        with torch.inference_mode():
            output = self._model(pixel_values=torch.from_numpy(pixels).float().permute(2, 0, 1)[None])
        scores, labels = output.logits[0].softmax(dim=1)[:, :-1].max(dim=1)
        return [
            Detection(self._model.config.id2label[label], score, (x - w / 2, y - h / 2, x + w / 2, y + h / 2))
            for score, label, (x, y, w, h) in zip(
                *(v.tolist() for v in (scores, labels, output.pred_boxes[0])), strict=True
            )
            if score > self.MIN_SCORE
        ]


def samples(spreads: int) -> dict[str, list[Sample]]:
    reader, simulated, real = MarkerReader(load_deck(None, LANGUAGE)), [], []
    for seed in range(spreads):
        case = make_case(seed, False, (2000, 1500))
        rgb = decode_picture(case.jpeg).rgb
        simulated.append((rgb, reader.read(rgb), [truth.box for truth in case.truths if truth.box], []))
    for photo, laid in overhead_boxes().items():
        foods, coins = ([box for label, box in laid if (label == "coin") is wanted] for wanted in (False, True))
        real.append((read_picture(SHARED / "overhead" / photo).rgb, [], foods, coins))
    return {"simulated spreads": simulated, "overhead foods": real}


def measure(finder: Finder, pictures: Sequence[Sample]) -> str:
    hits, false, seconds = [], 0, []
    for rgb, cards, wanted, allowed in pictures:
        start = time.process_time()
        boxes = [found.box for found in finder.find(rgb, cards).objects]
        seconds.append(time.process_time() - start)
        hits += [any(box.overlap(truth) >= MIN_OVERLAP for box in boxes) for truth in wanted]
        false += sum(all(box.overlap(truth) < MIN_OVERLAP for truth in wanted + allowed) for box in boxes)
    return f"{sum(hits)} of {len(hits)} found, {false} false boxes, {np.median(seconds):.2f} s of processor time"


def main() -> None:
    settings = Settings.read()
    makers = {
        "dinov2": lambda: open_finder(settings),
        "tiles": lambda: Tiles(Referee.open(settings)),
        "detr": lambda: DetectorFinder(Detr()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(makers), default=list(makers))
    parser.add_argument("--spreads", type=int, default=12)
    arguments = parser.parse_args()
    pictures = samples(arguments.spreads)
    for name in arguments.only:
        finder = makers[name]()
        for kind, of_kind in pictures.items():
            print(f"{name}, {kind}: {measure(finder, of_kind)}", flush=True)


if __name__ == "__main__":
    main()
