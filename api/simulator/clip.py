"""Renders a script as video. Frames are drawn on demand, in any order, and are the same every time."""

import math
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from api.capture.recording import write_video
from api.capture.source import Frame
from api.simulator.camera import OVERHEAD, Matrix, VirtualCamera, mapped
from api.simulator.layers import Patch, Pose, sprite_patch
from api.simulator.lighting import gain_at, shadow_patch, shake_at, view_at
from api.simulator.motion import Arm
from api.simulator.script import Script
from api.simulator.sensor import Gain, Sensor
from api.simulator.stage import TableTop, compressed
from api.simulator.timeline import Piece
from api.simulator.truth import Truth, truth_of
from verifier.imaging.geometry import Box, Rgb

_TAIL = 1.5  # seconds filmed after the last action, so that the watcher has time to report it


class Clip:
    """The video of a finished script; not thread-safe. `cloth` is one of `CLOTHS`, or a picture in table pixels."""

    def __init__(
        self, script: Script, camera: VirtualCamera = OVERHEAD, cloth: str | Rgb = "oak", seconds: float | None = None
    ) -> None:
        self.script, self.camera, self.cloth = script, camera, cloth
        self.seconds = script.end + _TAIL if seconds is None else seconds
        self._arms = [
            Arm(gesture, script.seats[gesture.player], (script.seed + gesture.player) % 60, camera)
            for gesture in script.gestures
        ]
        self._pieces = sorted(script.pieces, key=lambda piece: piece.rests[0].start)
        self._sensor = Sensor(camera, script.seed)
        self._set_up(camera.homography())

    def __len__(self) -> int:
        return math.ceil(self.seconds * self.camera.fps)

    def __iter__(self) -> Iterator[Frame]:
        return (self.frame(index) for index in range(len(self)))

    @cached_property
    def truth(self) -> list[Truth]:
        return truth_of(self.script, self._arms, self.camera)

    @property
    def zones(self) -> list[list[tuple[float, float]]]:
        """Each player's zone, as a polygon in fractions of the picture."""
        return [self.outline(seat.zone) for seat in self.script.seats]

    def outline(self, area: Box) -> list[tuple[float, float]]:
        """An area of the table, as a polygon in fractions of the picture."""
        left, top, right, bottom = area.x, area.y, area.x + area.width, area.y + area.height
        points = mapped(self.camera.homography(), [(left, top), (right, top), (right, bottom), (left, bottom)])
        return [(float(x), float(y)) for x, y in (points / (self.camera.width, self.camera.height)).clip(0, 1)]

    def at(self, time: float) -> Rgb:
        return self.frame(round(time * self.camera.fps)).rgb

    def frame(self, index: int) -> Frame:
        """Past the clip's end, the table stays as the script left it."""
        time, script = index / self.camera.fps, self.script
        if not np.array_equal(view := view_at(script.bumps, self.camera, time), self._view):
            self._set_up(view)
        gain, noise = gain_at(script.lights, time), self._sensor.noise(index)
        rgb = np.asarray(cv2.add(self._still(time, gain), noise), dtype=np.uint8)
        moving = list(self._moving(time))
        regions = [patch.box.clipped(self.camera.width, self.camera.height) for patch in moving]
        regions = [region for region in regions if region.area]
        for region in regions:
            self._scratch[region.slices] = self._stage.rgb[region.slices]
        whole = Box(0, 0, self.camera.width, self.camera.height)
        for patch in moving:
            patch.paint(self._scratch, whole)
        for region in regions:
            cv2.add(self._sensor.exposed(self._scratch[region.slices], gain), noise[region.slices], rgb[region.slices])
        if (shake := shake_at(script.bumps, time)) is not None:
            shaken = cv2.warpAffine(rgb, shake[:2], rgb.shape[1::-1], borderMode=cv2.BORDER_REFLECT)
            rgb = np.asarray(shaken, dtype=np.uint8)
        for trouble in script.troubles:
            rgb = trouble.applied(rgb, time)
        return Frame(rgb, time, index)

    def as_mjpeg(self) -> Iterator[Frame]:
        """Slower but more realistic frames: each is compressed whole after noise is added, as in a USB webcam."""
        return (Frame(compressed(frame.rgb, self.camera.quality), frame.time, frame.index) for frame in self)

    def write(self, path: Path) -> Path:
        """Writes the clip as an .mp4 (MPEG-4) or .avi (Motion JPEG) file."""
        write_video(path, (frame.rgb for frame in self), self.camera.fps)
        return path

    def _set_up(self, view: Matrix) -> None:
        self._view = view
        self._stage = TableTop(self.cloth, self.camera, view)
        self._scratch = np.empty_like(self._stage.rgb)
        self._patches: dict[tuple[Piece, Pose], Patch] = {}
        self._lit: tuple[Gain, Rgb] | None = None

    def _still(self, time: float, gain: Gain) -> Rgb:
        self._patches = {
            (piece, pose): self._patches.get((piece, pose))
            or sprite_patch(piece.sprite, piece.size, pose, self.camera, self._view)
            for piece in self._pieces
            if (pose := piece.pose_at(time))
        }
        changed = self._stage.show(list(self._patches.values()))
        if self._lit is None or self._lit[0] != gain:
            self._lit = gain, self._sensor.exposed(self._stage.rgb, gain)
        for region in changed:
            self._lit[1][region.slices] = self._sensor.exposed(self._stage.rgb[region.slices], gain)
        return self._lit[1]

    def _moving(self, time: float) -> Iterator[Patch]:
        for arm in self._arms:
            if arm.gesture.start <= time < arm.gesture.end:
                yield from arm.patches(time, self._view)
        for shadow in self.script.shadows:
            if shadow.start <= time < shadow.start + shadow.seconds:
                yield shadow_patch(shadow, self._view, time)
