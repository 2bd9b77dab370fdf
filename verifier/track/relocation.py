"""Finding the table again after a large move: a tugged cloth, a picture that turns over, a camera that is carried."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.masks import Array
from verifier.imaging.resize import zoomed
from verifier.track import settings
from verifier.track.registration import relief_of, warped
from verifier.track.scene import Scene

LEAST_MATCHES = 12
LEAST_SPREAD = 0.08
"""The fraction of the picture that a change's convex hull must exceed. One slid object and its card span less."""
EXPLAINED_BELOW = 0.45
"""A motion is accepted if it leaves less than this fraction of the difference."""
STRONG_EDGE = 18
"""In levels of local contrast. A table's grain is weaker, and the background absorbs it unaided."""
FAR = 0.1
"""After a move of more than this fraction of the picture's width, the seats' zones no longer fit."""


class Relocation(NamedTuple):
    shift: Array
    """The 3 x 3 transform, in coarse pixels."""
    beyond: Mask | None
    """What did not move with the rest, such as the floor around a cloth, and what has come out from under it."""


def is_far(shift: Array, shape: tuple[int, ...]) -> bool:
    return _distance(shift, shape) > FAR


def _distance(shift: Array, shape: tuple[int, ...]) -> float:
    """The largest displacement of the picture's corners, in picture widths."""
    corners = np.array([[0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]) * (shape[1], shape[0], 1)
    return float(np.abs(corners @ shift.T - corners).max() / shape[1])


def is_widespread(changed: Mask) -> bool:
    return bool(
        masks.area(changed) > 4 * settings.PLAIN_AREA
        and masks.convex_hull(masks.opening(changed, 2)).mean() > LEAST_SPREAD
    )


def relocated(scene: Scene, changed: Mask) -> Relocation | None:
    """The one motion that explains most of what has changed, if there is one."""
    old, new = relief_of(scene.compared.before), relief_of(scene.compared.now)
    error = _error(old, new)
    for shift in _guesses(scene, changed):
        remaining = _error(warped(old, shift, new), new)
        if remaining[changed].mean() < EXPLAINED_BELOW * error[changed].mean():
            stays = masks.opening(2 * error + STRONG_EDGE < remaining, 2)
            if masks.area(stays) < 0.25 * masks.area(changed):
                return Relocation(shift, None)
            if np.abs(shift[:2, :2] - np.eye(2)).max() < 0.3:  # a cloth does not turn over
                return Relocation(
                    shift, masks.dilate(stays, round(min(_distance(shift, changed.shape), FAR) * changed.shape[1]))
                )
    return None


def _guesses(scene: Scene, changed: Mask) -> Iterator[Array]:
    """Candidate transforms: a half turn, the two mirror flips, then a fit to ORB matches in the changed area."""
    height, width = changed.shape
    across, down = (
        np.array([[-1.0, 0, width - 1], [0, 1, 0], [0, 0, 1]]),
        np.array([[1.0, 0, 0], [0, -1, height - 1], [0, 0, 1]]),
    )
    yield from (across @ down, across, down)
    finder = cv2.ORB.create(400, nlevels=3, edgeThreshold=12, patchSize=19, fastThreshold=8)
    (old, its_look), (new, look) = (
        finder.detectAndCompute(cv2.cvtColor(it, cv2.COLOR_RGB2GRAY), masks.as_bytes(masks.dilate(changed, 4)))
        for it in (scene.compared.before, scene.compared.now)
    )
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(its_look, look) if old and new else ()
    pairs = np.array([(old[it.queryIdx].pt, new[it.trainIdx].pt) for it in matches]).reshape(-1, 2, 2)
    pairs = pairs[np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1) > 2]
    if len(pairs) >= LEAST_MATCHES:
        motion, agree = cv2.estimateAffinePartial2D(pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=2)
        agreeing = pairs[agree.ravel() > 0, 0].astype(np.float32)
        if len(agreeing) >= LEAST_MATCHES and cv2.contourArea(cv2.convexHull(agreeing)) > LEAST_SPREAD * changed.size:
            yield np.vstack([motion, [0, 0, 1]])


def is_another_view(scene: Scene, changed: Mask) -> bool:
    """Whether the camera shows another place: edges and texture do not match, and no single occluder explains it."""
    if changed.mean() < 0.6 and len(masks.blobs(masks.dilate(changed, 4), settings.PLAIN_AREA)) < 4:
        return False
    old, new = (
        relief_of(zoomed(it, 0.35)).astype(np.float32) - 128 for it in (scene.compared.before, scene.compared.now)
    )
    edges = np.abs(old) > 20
    likeness = (
        np.corrcoef(old.clip(-10, 10).ravel(), new.clip(-10, 10).ravel())[0, 1] if edges.any() and new.any() else 1
    )
    return bool(likeness < 0.15 and masks.share(np.abs(old - new) > 10, edges) > 0.7)


def _error(one: Array, other: Array) -> Array:
    return np.asarray(cv2.blur(cv2.absdiff(one, other).astype(np.float32), (7, 7)))
