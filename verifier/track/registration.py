"""Finding how the picture has shifted when the camera or the table is knocked."""

import cv2
import numpy as np

from verifier.imaging.geometry import Mask, Rgb
from verifier.imaging.masks import Array, area, as_bytes, dilate, erode, local_range
from verifier.track.view import View

LEAST_SHIFT = 0.3  # coarse pixels; the frame comparison tolerates smaller shifts
LEAST_POINTS = 6
RETRIED_AFTER = 4  # frames


class Landmarks:
    """Corners of the remembered table, to be found again in later frames."""

    def __init__(self, remembered: Rgb) -> None:
        self._relief = relief_of(remembered)
        self._edges = local_range(self._relief, 1) > 24
        self._unexplained = self._rest = 0

    def shift(self, frame: Rgb, changed: Mask) -> Array | None:
        """The 3x3 motion from the remembered table to the frame, if the whole picture has moved.

        `changed` is the previous foreground, which says nothing about the camera's motion.
        """
        relief = relief_of(frame)
        error = cv2.absdiff(relief, self._relief)
        clear = ~dilate(erode(changed, 3), 7)  # the erosion drops the slivers that a small shift causes
        if area(edges := self._edges & clear) < 0.2 * area(self._edges):
            edges, clear = self._edges, np.ones_like(clear)
        upset, self._rest = area(edges & (error > 10)), self._rest - 1
        # A person who stays in view disturbs as many edges in every frame, so a failed search is not retried at once.
        if upset < max(40.0, 0.2 * area(edges), 1.3 * self._unexplained * (self._rest > 0)):
            return None
        self._unexplained, self._rest = upset, RETRIED_AFTER
        for guess in (np.zeros(2, np.float32), None):
            motion = self._follow(relief, self._slide(relief) if guess is None else guess, clear)
            if motion is not None and self._explains(motion, relief, error * clear, clear):
                return np.vstack([motion, [0, 0, 1]])
        return None

    def _slide(self, relief: Array) -> Array:
        """A first guess for a long jump, which tracking alone would mistake on a repeating pattern."""
        old, new = (cv2.pyrDown(picture).astype(np.float32) - 128 for picture in (self._relief, relief))
        return 2 * np.array(cv2.phaseCorrelate(old, new)[0], np.float32)

    def _follow(self, relief: Array, guess: Array, clear: Mask) -> Array | None:
        points = cv2.goodFeaturesToTrack(self._relief, 120, 0.01, 12, mask=as_bytes(clear))
        if points is None or len(points) < LEAST_POINTS:
            return None
        found, status, _ = cv2.calcOpticalFlowPyrLK(
            self._relief,
            relief,
            points,
            points + guess,
            winSize=(15, 15),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        old, new = points[status > 0], found[status > 0]
        if len(old) < LEAST_POINTS:
            return None
        motion, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=0.7)
        if motion is None or agree.sum() < max(LEAST_POINTS, 0.3 * len(old)):
            return None
        height, width = relief.shape
        # One object sliding on a plain table moves every corner, but those corners are close together.
        if np.ptp(old[agree.ravel() > 0], axis=0).max() < 0.3 * max(width, height):
            return None
        if agree.sum() >= 30:  # enough inliers for a full affine fit, which can model a tilt
            affine, fitting = cv2.estimateAffine2D(old, new, ransacReprojThreshold=0.7)
            motion = affine if affine is not None and fitting.sum() > 1.1 * agree.sum() else motion
        corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]])
        return motion if np.abs(corners @ motion.T - corners[:, :2]).max() >= LEAST_SHIFT else None

    def _explains(self, motion: Array, relief: Array, error: Array, clear: Mask) -> bool:
        moved = cv2.warpAffine(self._relief, motion, relief.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        remaining = cv2.absdiff(relief, moved) * clear
        mended = np.count_nonzero((error > 10) & (remaining < 0.5 * error))
        broken = np.count_nonzero((remaining > 10) & (error < 0.5 * remaining))
        # An arm that slides an object moves the strong edges, but the table's faint grain stays.
        suits_the_grain = np.minimum(remaining, 10).mean() < np.minimum(error, 10).mean()
        return bool(mended > 2.5 * broken + 20 and suits_the_grain)


def warped(picture: Rgb, shift: Array, frame: Rgb) -> Rgb:
    """Warps a picture by `shift`. The strip that comes into view is filled from `frame`."""
    moved = cv2.warpAffine(picture, shift[:2], picture.shape[1::-1], frame.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    return np.asarray(moved, np.uint8)


def scaled(shift: Array, view: View) -> Array:
    """Converts a transform from coarse to full-size pixel coordinates."""
    zoom = np.diag([*np.divide(view.full.shape[1::-1], view.coarse.shape[1::-1]), 1])
    return np.asarray(zoom @ shift @ np.linalg.inv(zoom))


def relief_of(rgb: Rgb) -> Array:
    """The relief: local contrast of log brightness, which is unaffected by a change of light."""
    level = cv2.log(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) + 20)
    return cv2.addWeighted(level, 200, cv2.blur(level, (15, 15)), -200, 128, dtype=cv2.CV_8U)
