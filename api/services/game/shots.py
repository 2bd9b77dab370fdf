"""Objects that are shown to the laptop. The picture has a player in it, so only the object's part is kept."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from api.services.cards.decks import Decks
from api.services.common.pictures import NewPicture, in_crop
from api.services.game.live_game import LiveGame
from api.services.worker import Tools
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.resize import resize
from verifier.observe.observation import Observation, PictureFault
from verifier.observe.room import Room

SHOT_SIDE = 720
MOST_MOMENTS = 8
MISSES = (PictureFault.BODY, PictureFault.EMPTY, PictureFault.DARK, PictureFault.BLURRED, PictureFault.SEVERAL)
"""Faults that another try can fix, so they do not use up the player's card."""
_MARGIN, _FRINGE = 0.12, 0.04  # fractions of the object's length: the crop's margin, and the sharp edge kept
_GROUND_CELLS = 4


def look_at_shot(
    decks: Decks, game: LiveGame, rgb: Rgb, earlier: Sequence[Rgb], anyway: bool, tools: Tools
) -> NewPicture | PictureFault:
    """Must run on the model's thread. `earlier` frames show the room behind the object."""
    detect = partial(decks.detect, rgb, game.deck, game.state.setup.language)
    room = None if anyway else Room(rgb, earlier)
    seen = tools.referee.subject_in(rgb, detect, may_glance=False, room=room).seen
    if seen.fault in MISSES and not anyway:
        return seen.fault
    crop, frame = object_alone(rgb, seen)
    return NewPicture.of(crop, "photo", observation=in_crop(seen, frame[:2]))


def moments(strip: Rgb) -> list[Rgb]:
    """The page sends its earlier pictures as squares, side by side."""
    side = len(strip)
    return [strip[:, left : left + side] for left in range(0, strip.shape[1] - side + 1, side)][:MOST_MOMENTS]


def object_alone(rgb: Rgb, seen: Observation) -> tuple[Rgb, Box]:
    """The object's crop and its box. The background is blurred away, as a face may show behind a thin object."""
    length = max(seen.box[2:])
    frame = seen.box.square(length * (1 + 2 * _MARGIN)).slid_into(Box(0, 0, rgb.shape[1], rgb.shape[0]))
    crop, fringe = rgb[frame.slices], max(1, round(length * _FRINGE))
    own = masks.dilate(masks.polygon(np.subtract(seen.outline, frame[:2]), crop.shape[:2]), fringe)
    weight = cv2.blur(own.astype(np.float32), (fringe, fringe))
    wash = resize(resize(crop, _GROUND_CELLS, _GROUND_CELLS), frame.width, frame.height)
    return np.asarray(cv2.blendLinear(crop, wash, weight, 1 - weight), np.uint8), frame
