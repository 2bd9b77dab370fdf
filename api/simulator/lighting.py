"""Lamps, exposure, passing shadows and bumps of the camera, at a given time."""

import math
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from api.simulator.camera import Matrix, VirtualCamera, mapped, shift, stretch, turn
from api.simulator.layers import Patch
from api.simulator.motion import eased
from api.simulator.sensor import Gain
from api.simulator.timeline import Bump, LightChange, Shadow
from verifier.imaging.geometry import Box

_SHAKE = 0.3  # seconds
_FADE = 0.4


def gain_at(changes: Sequence[LightChange], time: float) -> Gain:
    gain = np.ones(3)
    for change in changes:
        if time >= change.start:
            gain *= np.power(change.gain, eased(time, change.start, change.start + change.seconds))
    return float(gain[0]), float(gain[1]), float(gain[2])


def view_at(bumps: Sequence[Bump], camera: VirtualCamera, time: float) -> Matrix:
    """The transform from table pixels to picture pixels, including every camera bump up to `time`."""
    view = camera.homography()
    middle = shift(camera.width / 2, camera.height / 2)
    for bump in bumps:
        if bump.start <= time:
            view = shift(*bump.by) @ middle @ turn(bump.degrees) @ np.linalg.inv(middle) @ view
    return view


def shake_at(bumps: Sequence[Bump], time: float) -> Matrix | None:
    """The camera's oscillation around its new position just after a bump, or None if it is steady."""
    for bump in bumps:
        if 0 <= (share := (time - bump.start) / _SHAKE) < 1:
            swing = 0.8 * (1 - share) * math.cos(4 * math.pi * share)
            return shift(bump.by[0] * swing, bump.by[1] * swing)
    return None


def shadow_patch(shadow: Shadow, view: Matrix, time: float) -> Patch:
    end = shadow.start + shadow.seconds
    depth = shadow.depth * min(eased(time, shadow.start, shadow.start + _FADE), 1 - eased(time, end - _FADE, end))
    middle = shadow.spot + (time - shadow.start) / shadow.seconds * np.subtract(shadow.to, shadow.spot)
    extent = view @ shift(*middle) @ stretch(shadow.radius, shadow.radius)
    (left, _), (right, _), (_, top), (_, bottom) = mapped(extent, [(-1, 0), (1, 0), (0, -1), (0, 1)]).round()
    box = Box(int(left), int(top), max(1, int(right - left)), max(1, int(bottom - top)))
    rgba = np.zeros((box.height, box.width, 4), dtype=np.uint8)
    rgba[..., 3] = cv2.resize((_penumbra() * depth).astype(np.uint8), (box.width, box.height))
    return Patch(box, rgba)


@cache
def _penumbra() -> Matrix:
    y, x = np.mgrid[-1:1:96j, -1:1:96j]
    share = np.clip((1 - np.hypot(x, y)) / 0.45, 0, 1)
    return np.asarray(255 * share * share * (3 - 2 * share))
