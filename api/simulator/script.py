"""A scripted game: who puts what where, and when. Times are in seconds, places in table pixels."""

import math
import random
from collections.abc import Sequence

from api.simulator.camera import Spot
from api.simulator.faces import Face, card_back, card_sprite
from api.simulator.layers import Pose
from api.simulator.props import board_sprite, pawn_sprite
from api.simulator.sensor import Gain
from api.simulator.sprites import Sprite
from api.simulator.timeline import Bump, Gesture, LightChange, Piece, SeatPosition, Shadow, StillSpan, default_seats
from api.simulator.troubles import Kind, Trouble

# Seconds that an unhurried adult takes to reach in, hold still and withdraw.
REACH, HOLD, WITHDRAW = 0.5, 0.25, 0.45
GESTURE = REACH + HOLD + WITHDRAW


class Script:
    """An action's `at` is when the arm starts to reach in. The arm is gone `GESTURE` seconds later by default."""

    def __init__(self, players: int | Sequence[SeatPosition] = 2, seed: int = 0) -> None:
        self.seats = default_seats(players) if isinstance(players, int) else tuple(players)
        self.seed = seed
        self.pieces: list[Piece] = []
        self.gestures: list[Gesture] = []
        self.lights: list[LightChange] = []
        self.shadows: list[Shadow] = []
        self.troubles: list[Trouble] = []
        self.bumps: list[Bump] = []
        self._random = random.Random(seed)

    @property
    def end(self) -> float:
        """When the last action is over."""
        spans: list[LightChange | Shadow] = [*self.lights, *self.shadows]
        ends = [gesture.end for gesture in self.gestures] + [bump.start + 0.5 for bump in self.bumps]
        return max([0, *ends, *(span.start + span.seconds for span in spans)])

    def scenery(self, sprite: Sprite, spot: Spot, size: float | None = None, angle: float = 0) -> Piece:
        """An object that is there from the start."""
        return self._add(Piece("object", sprite, size or sprite.size, [StillSpan(Pose(*spot, angle))]))

    def card(self, face: Face, spot: Spot, angle: float = 0) -> Piece:
        """A card that is there from the start."""
        sprite = card_sprite(face.rgb)
        return self._add(Piece("card", sprite, sprite.size, [StillSpan(Pose(*spot, angle))], face=face))

    def board(self, spot: Spot) -> Piece:
        return self._add(Piece("board", board_sprite(), board_sprite().size, [StillSpan(Pose(*spot))]))

    def pawn(self, player: int, spot: Spot, at: float | None = None) -> Piece:
        """Adds a pawn that is there from the start, or is brought at time `at`."""
        pawn = self._add(Piece("pawn", pawn_sprite(player), pawn_sprite(player).size, [StillSpan(Pose(*spot))], player))
        if at is not None:
            self._bring(at, player, [pawn])
        return pawn

    def piles(self, spot: Spot, at: float | None = None, player: int = 0) -> list[Piece]:
        """Adds three piles, there from the start or brought one by one from time `at`. Returns their top cards."""
        tops = []
        for points in (1, 2, 3):
            back, x = card_back(points), spot[0] + 125 * (points - 2)
            poses = [Pose(x - layer, spot[1] - layer, self._random.uniform(-4, 4)) for layer in range(4)]
            pile = [self._add(Piece("pile", back, back.size, [StillSpan(pose)])) for pose in poses]
            if at is not None:
                self._bring(at + (points - 1) * GESTURE, player, pile)
            tops.append(pile[-1])
        return tops

    def lay_card(self, at: float, player: int, face: Face, spot: Spot, angle: float | None = None) -> Piece:
        card = self._new_card(player, face, spot, angle)
        self._bring(at, player, [card])
        return card

    def place(
        self,
        at: float,
        player: int,
        sprite: Sprite,
        on: Piece | Spot,
        size: float | None = None,
        angle: float | None = None,
        offset: Spot = (0, 0),
        hold: float = HOLD,
    ) -> Piece:
        """Places an object on a card or on the bare table. `offset` is measured from the card's centre."""
        piece = self._new_object(player, sprite, on, size, angle, offset)
        self._bring(at, player, [piece], hold)
        return piece

    def place_with_card(
        self,
        at: float,
        player: int,
        sprite: Sprite,
        face: Face,
        spot: Spot,
        size: float | None = None,
        angle: float | None = None,
        offset: Spot = (0, 0),
    ) -> Piece:
        """Card and object in one gesture, as children do. Returns the object; its card is `.card`."""
        card = self._new_card(player, face, spot, None)
        piece = self._new_object(player, sprite, card, size, angle, offset)
        self._bring(at, player, [card, piece])
        return piece

    def discard(self, at: float, player: int, spot: Spot, points: int = 1) -> Piece:
        back = card_back(points)
        piece = self._add(Piece("discard", back, back.size, [StillSpan(Pose(*spot, self._angle(None)))], player))
        self._bring(at, player, [piece])
        return piece

    def remove(self, at: float, piece: Piece, player: int | None = None, with_card: bool = False) -> None:
        gesture = self._reach(at, self._owner(piece, player), piece.pose[:2])
        for taken in [piece.card, piece] if with_card and piece.card else [piece]:
            self._end_rest(taken, gesture.leaves)
            gesture.takes.append((taken, taken.pose))

    def nudge(self, at: float, piece: Piece, by: Spot, degrees: float = 0, player: int | None = None) -> None:
        """Slides anything: an object by a little, a pawn by a few squares, an object off its card."""
        before = piece.pose
        after = Pose(before.x + by[0], before.y + by[1], before.angle + degrees)
        gesture = self._reach(at, self._owner(piece, player), before[:2], to=after[:2])
        gesture.slides.append((piece, before, after))
        self._end_rest(piece, gesture.arrives)
        piece.rests.append(StillSpan(after, gesture.leaves))

    def rest_hand(self, at: float, player: int, spot: Spot, seconds: float = 3) -> None:
        self._reach(at, player, spot, seconds)

    def lamp(self, at: float, gain: float = 1.4, tint: Gain = (1, 1, 1)) -> None:
        """Changes the light instantly. Gains multiply, so a gain of 1 / 1.4 undoes the default one."""
        self.lights.append(LightChange(at, 0, (gain * tint[0], gain * tint[1], gain * tint[2])))

    def exposure(self, at: float, gain: float, seconds: float = 1) -> None:
        self.lights.append(LightChange(at, seconds, (gain, gain, gain)))

    def shadow(
        self,
        at: float,
        spot: Spot,
        to: Spot | None = None,
        seconds: float = 3,
        radius: float = 260,
        depth: float = 0.35,
    ) -> None:
        """Someone leans over the table, or with `to` walks past the lamp."""
        self.shadows.append(Shadow(at, seconds, spot, to or spot, radius, depth))

    def bump(self, at: float, by: Spot = (9, -6), degrees: float = 0.3) -> None:
        """The camera shakes, and stays displaced by `by`, in picture pixels."""
        self.bumps.append(Bump(at, by, degrees))

    def trouble(self, kind: Kind, at: float = 0, seconds: float = math.inf) -> None:
        """Adds a camera or room disturbance. It does not extend the script's `end`."""
        self.troubles.append(Trouble(kind, at, seconds))

    def _add(self, piece: Piece) -> Piece:
        self.pieces.append(piece)
        return piece

    def _angle(self, angle: float | None) -> float:
        return self._random.uniform(0, 360) if angle is None else angle

    def _new_card(self, player: int, face: Face, spot: Spot, angle: float | None) -> Piece:
        card = self.card(face, spot, self._angle(angle))
        card.player = player
        return card

    def _new_object(
        self, player: int, sprite: Sprite, on: Piece | Spot, size: float | None, angle: float | None, offset: Spot
    ) -> Piece:
        x, y = on.pose[:2] if isinstance(on, Piece) else on
        piece = self.scenery(sprite, (x + offset[0], y + offset[1]), size, self._angle(angle))
        piece.player, piece.card = player, on if isinstance(on, Piece) else None
        return piece

    def _owner(self, piece: Piece, player: int | None) -> int:
        return (piece.player or 0) if player is None else player

    def _reach(self, at: float, player: int, spot: Spot, hold: float = HOLD, to: Spot | None = None) -> Gesture:
        if not 0 <= player < len(self.seats):
            raise ValueError(f"player must be from 0 to {len(self.seats) - 1}, not {player}")
        gesture = Gesture(player, spot, to or spot, at, at + REACH, at + REACH + hold, at + REACH + hold + WITHDRAW)
        self.gestures.append(gesture)
        return gesture

    def _bring(self, at: float, player: int, pieces: Sequence[Piece], hold: float = HOLD) -> None:
        gesture = self._reach(at, player, pieces[-1].pose[:2], hold)
        for piece in pieces:
            piece.rests[0].start = gesture.arrives
            gesture.brings.append((piece, piece.pose))

    def _end_rest(self, piece: Piece, time: float) -> None:
        rest = piece.rests[-1]
        if not rest.start <= time < rest.end:
            raise ValueError(f"the {piece.sprite.name} is not on the table at {time:.2f} s")
        rest.end = time
