"""What a perfect watcher would report of a simulated clip."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from api.simulator.camera import Matrix, VirtualCamera, mapped
from api.simulator.layers import Pose, placement, sprite_patch
from api.simulator.lighting import view_at
from api.simulator.motion import Arm
from api.simulator.script import Script
from api.simulator.timeline import Piece
from verifier.imaging.geometry import Box


@dataclass(frozen=True, eq=False)
class Truth:
    event: Literal["placed", "removed"]
    touched: float
    """When the object touched the table, or left it. The watcher must not report the event earlier."""
    hand_left: float
    """When the hand that moved the object stopped covering its place."""
    in_view: float
    """When no arm at all covered the object's place any more."""
    box: Box
    """The object's box in picture pixels, without its shadow."""
    player: int
    piece: Piece
    card_box: Box | None
    card_shown: float
    """For how many seconds its card lay in plain view beforehand. 0 if both came in one gesture."""

    @property
    def name(self) -> str:
        return self.piece.sprite.name

    @property
    def colour(self) -> str | None:
        return self.piece.sprite.colour

    @property
    def card(self) -> str | None:
        card = self.piece.card
        return card.face.card if card and card.face else None


def truth_of(script: Script, arms: Sequence[Arm], camera: VirtualCamera) -> list[Truth]:
    """Every placement and removal of an object, sorted by `hand_left`."""
    step = 1 / camera.fps

    def box(piece: Piece, pose: Pose, time: float) -> Box:
        view = view_at(script.bumps, camera, time)
        return sprite_patch(piece.sprite, piece.size, pose, camera, view).visible_box(camera)

    def clear(of: Sequence[Arm], points: Matrix, time: float) -> float:
        while any(arm.covers(points, time) for arm in of):
            time += step
        return time

    def shown(card: Piece, until: float) -> float:
        start = max(0, card.rests[0].start)
        points, near = _points(card, card.rests[0].pose), [arm for arm in arms if arm.gesture.end > start]
        times = np.arange(start, until, step)
        near = [arm for arm in near if arm.gesture.start < until]
        return step * sum(not any(arm.covers(points, float(time)) for arm in near) for time in times)

    events = []
    for arm in arms:
        gesture = arm.gesture
        for piece, pose in gesture.brings + gesture.takes:
            if piece.kind != "object":
                continue
            points, card = _points(piece, pose), piece.card
            hand_left = clear([arm], points, gesture.leaves)
            events.append(
                Truth(
                    "placed" if gesture.brings else "removed",
                    gesture.arrives if gesture.brings else gesture.leaves,
                    hand_left,
                    clear(arms, points, hand_left),
                    box(piece, pose, hand_left),
                    gesture.player if piece.player is None else piece.player,
                    piece,
                    box(card, card.pose_at(gesture.arrives) or card.pose, hand_left) if card else None,
                    shown(card, piece.rests[0].start) if card else 0,
                )
            )
    return sorted(events, key=lambda event: event.hand_left)


def _points(piece: Piece, pose: Pose) -> Matrix:
    """A sample of the table points that the piece covers."""
    height, width = piece.sprite.rgba.shape[:2]
    coarse = cv2.resize(piece.sprite.rgba[..., 3], (16, 16), interpolation=cv2.INTER_AREA)
    cells = np.argwhere(coarse > 32)[:, ::-1] + 0.5
    return mapped(placement(piece.sprite, piece.size, pose), cells * (width / 16, height / 16))
