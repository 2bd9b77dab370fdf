"""Where a gesture's hand is at a given time, and what it holds."""

import math
from collections.abc import Iterator

import numpy as np

from api.simulator import arms
from api.simulator.camera import Matrix, Spot, VirtualCamera, mapped, shift, stretch, turn
from api.simulator.layers import Patch, Pose, banded_patches, smeared, sprite_patch
from api.simulator.timeline import Gesture, Piece, SeatPosition

_SHUTTER = 1 / 120
_CARRIED_AT = 14  # table pixels above the table


def eased(time: float, start: float, end: float) -> float:
    """Progress from 0 at `start` to 1 at `end`, with smoothstep easing."""
    share = float(time >= end) if end <= start else min(1, max(0, (time - start) / (end - start)))
    return share * share * (3 - 2 * share)


class Arm:
    def __init__(self, gesture: Gesture, seat: SeatPosition, look: int, camera: VirtualCamera) -> None:
        self.gesture = gesture
        self._look, self._camera = look, camera
        back = np.subtract(seat.shoulder, gesture.spot)
        self._back = back / np.linalg.norm(back)
        self._in_view = self._distance_to_edge()
        held = [piece.size for piece, _ in gesture.brings + gesture.takes]
        self._travel = self._in_view + 110 + max(held, default=0) / 2

    def _distance_to_edge(self) -> float:
        steps = np.arange(0, arms.LENGTH - 400, 20.0)
        seen = mapped(self._camera.homography(), self.gesture.spot + steps[:, None] * self._back)
        outside = ((seen < 0) | (seen > (self._camera.width, self._camera.height))).any(axis=1)
        return float(steps[outside.argmax() if outside.any() else -1])

    def _withdrawn(self, time: float) -> float:
        gesture = self.gesture
        return 1 - eased(time, gesture.start, gesture.arrives) + eased(time, gesture.leaves, gesture.end)

    def hand(self, time: float) -> Spot:
        gesture = self.gesture
        slid = eased(time, gesture.arrives, gesture.leaves) * np.subtract(gesture.to, gesture.spot)
        x, y = gesture.spot + slid + self._back * self._travel * self._withdrawn(time)
        return float(x), float(y)

    def covers(self, points: Matrix, time: float) -> bool:
        """Whether the arm, or what it carries away, is over any of these points of the table."""
        if not self.gesture.start <= time < self.gesture.end:
            return False
        offsets = points - self.hand(time)
        along, across = offsets @ self._back, offsets @ (self._back[1], -self._back[0])
        carried = self.gesture.takes if time >= self.gesture.leaves else []
        radius = max((0.6 * piece.size for piece, _ in carried), default=0)
        return bool(((along > -50) & (np.abs(across) < arms.HALF_WIDTH) | (np.hypot(along, across) < radius)).any())

    def patches(self, time: float, view: Matrix) -> Iterator[Patch]:
        """Yields the patches of the held pieces, then those of the arm, which is painted over them."""
        gesture = self.gesture
        x, y = self.hand(time)
        across, down = np.diff(mapped(view, [(x, y), self.hand(time + _SHUTTER)]), axis=0)[0]
        held = list(self._held(time))
        for piece, pose in held:
            lift = _CARRIED_AT * min(1, 6 * self._withdrawn(time))
            yield smeared(sprite_patch(piece.sprite, piece.size, pose, self._camera, view, lift), across, down)
        closed = bool(held or (gesture.brings and time < gesture.leaves))
        shown = round(self._in_view - self._travel * self._withdrawn(time) + math.dist(gesture.spot, gesture.to)) + 500
        if shown <= 0:
            return
        tremor = 0.8 * math.sin(2.1 * time + self._look), 0.6 * math.sin(3.3 * time)  # no hand is quite still
        size = (1, 0.8, 0.92, 1.05)[self._look % 4]
        matrix = (
            shift(x + tremor[0], y + tremor[1])
            @ turn(math.degrees(math.atan2(-self._back[0], self._back[1])))
            @ stretch(-size if self._look % 5 == 3 else size, size)
            @ shift(-arms.GRIP[0], -arms.GRIP[1])
        )
        picture = arms.arm_picture(self._look, closed)[: round(shown / size)]
        yield from banded_patches(picture, view @ matrix, self._camera)

    def _held(self, time: float) -> Iterator[tuple[Piece, Pose]]:
        gesture = self.gesture
        if gesture.arrives <= time < gesture.leaves:
            share = eased(time, gesture.arrives, gesture.leaves)
            for piece, before, after in gesture.slides:
                yield piece, Pose(*(old + share * (new - old) for old, new in zip(before, after, strict=True)))
            return
        x, y = np.subtract(self.hand(time), gesture.spot)
        for piece, pose in gesture.brings if time < gesture.arrives else gesture.takes:
            yield piece, Pose(pose.x + x, pose.y + y, pose.angle + 20 * self._withdrawn(time))
