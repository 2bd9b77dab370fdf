"""An object's own picture, cut from its photo for the final count."""

import cv2
import numpy as np

from api.render.pictures import frame_around
from api.services.common.pictures import NewPicture, in_crop
from api.services.review.draft.spots import Spot
from api.storage.review_draft import DraftPhoto
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import fit_within

_CROP_SIDE = 900


def picture_of(spot: Spot, photo: DraftPhoto, rgb: Rgb) -> NewPicture | None:
    """None for a card that the table vouches for, with nothing to look at."""
    if (box := spot.box) is None:
        return None
    if (seen := spot.observation) and spot.card:
        frame = frame_around(box, (), photo.size)
    else:  # this picture will be searched, and must not offer the neighbour's card or object
        frame = box.grown(max(box.width, box.height) // 20).clipped(*photo.size)
    crop = fit_within(rgb[frame.slices], _CROP_SIDE).copy()
    scale, mask = max(crop.shape[:2]) / max(frame.width, frame.height), None
    if seen and len(seen.outline) > 2:
        corners = np.rint((np.array(seen.outline) - frame[:2]) * scale).astype(np.int32)
        mask = np.asarray(cv2.fillPoly(np.zeros(crop.shape[:2], np.uint8), [corners], (1,)) > 0)
    return NewPicture.of(crop, "photo", mask, seen and in_crop(seen, (frame.x, frame.y), scale), scene=photo.id)
