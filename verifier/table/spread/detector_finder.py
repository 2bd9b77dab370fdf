"""A finder made of any detector that gives labelled boxes, with or without outlines."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.finders.detection import Detection, Detector
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.table.spread.cutting import fitted, view
from verifier.table.spread.found import MAX_OBJECTS, Finds, Found

DETECTED_SIDE = 1280
SURROUNDINGS = frozenset({"person", "dining table", "table", "chair", "couch", "bed", "bench", "card"})
"""Labels, in COCO's words or the user's, of what nobody lays on a card."""
_CUT_SIDE = 128


class DetectorFinder:
    def __init__(self, detector: Detector) -> None:
        self._detector, self.fingerprint = detector, detector.fingerprint

    def find(self, rgb: Rgb, cards: Sequence[SeenCard]) -> Finds:
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        small, _ = fitted(rgb, whole, DETECTED_SIDE)
        kept: list[tuple[Box, Detection]] = []
        for detection in sorted(self._detector.detect(small), key=lambda detection: -detection.score):
            left, top, right, bottom = (np.array(detection.corners) * (whole[2:] * 2)).round().astype(int).tolist()
            box = Box(left, top, right - left, bottom - top).intersection(whole)
            is_card = any(box.overlap(card.box) > 0.8 for card in cards)
            is_repeat = any(box.overlap(other) > 0.5 for other, _ in kept)
            if box.area and not (is_card or is_repeat or detection.label.lower() in SURROUNDINGS):
                kept.append((box, detection))
        boxes = [box for box, _ in kept]
        things = [(box, detection) for box, detection in kept if not _carries_others(box, boxes)]
        return Finds([_cut_out(rgb, box, detection, whole) for box, detection in things[:MAX_OBJECTS]])

    def close(self) -> None:
        self._detector.close()


def _carries_others(box: Box, boxes: Sequence[Box]) -> bool:
    """A plate, a tray, or one box around a group."""
    return sum(other != box and box.intersection(other).area > 0.9 * other.area for other in boxes) > 1


def _cut_out(rgb: Rgb, box: Box, detection: Detection, whole: Box) -> Found:
    frame = box.grown(max(2, max(box[2:]) // 6)).intersection(whole)
    if detection.outline and len(detection.outline) > 2:
        points = (np.array(detection.outline) * whole[2:] - frame[:2]) / frame[2:] * 2 * _CUT_SIDE
        mask = cv2.fillPoly(np.zeros((2 * _CUT_SIDE,) * 2, np.uint8), [points.round().astype(np.int32)], (1,)) > 0
    else:
        mask = _by_colour(view(rgb, frame, _CUT_SIDE, _CUT_SIDE), Found(box, np.ones((64, 64), bool)), frame)
    return Found.within(frame, mask) if mask.any() else Found(box, np.ones((64, 64), bool))


def _by_colour(picture: Rgb, boxed: Found, frame: Box) -> Mask:
    """What differs inside the box from the table and the card around it; failing that, the whole box."""
    inside = boxed.drawn(frame, _CUT_SIDE, _CUT_SIDE)
    if min(inside.sum(), (~inside).sum()) < 100:
        return inside
    guess = np.where(inside, cv2.GC_PR_FGD, cv2.GC_BGD).astype(np.uint8)
    cv2.setRNGSeed(0)
    cv2.grabCut(picture, guess, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    cut = (guess & 1) > 0
    return cut if Box.around(cut).area > 0.6 * inside.sum() else inside
