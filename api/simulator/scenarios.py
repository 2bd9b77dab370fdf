"""Seeded random games, with everything that a watcher must not take for a placement."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from api.simulator.camera import TABLE_HEIGHT, TABLE_WIDTH, Spot
from api.simulator.faces import Face
from api.simulator.script import GESTURE, Script
from api.simulator.sprites import Sprite
from api.simulator.timeline import Piece, SeatPosition
from verifier.imaging.geometry import Box

Dealer = Callable[[Sprite, random.Random], Face]
"""Chooses the card that an object is laid on."""

BOARD_AREA = Box(370, TABLE_HEIGHT // 2 - 80, 1180, 160)
"""Where a random game has its board, pawns and piles."""

_CARD_RADIUS = 86
_SETTLE = 2.0  # seconds for which an object lies undisturbed


@dataclass(frozen=True)
class Habits:
    """How the simulated players behave. Probabilities are per placement."""

    sizes: tuple[float, float] | None = (100, 300)
    """The range of the objects' lengths in table pixels. With None, each sprite keeps its own size."""
    card_shown: tuple[float, float] = (0.2, 1.2)
    """Seconds from the arm leaving the card to the arm coming back with the object."""
    pause: tuple[float, float] = (0.6, 3)
    one_gesture: float = 0.1
    touching: float = 0.15
    distractions: float = 0.5
    """The probability of a nudge, a resting hand, a pawn's move or a discard."""
    disturbances: float = 0.15
    """The rate of lamp changes, exposure ramps, shadows and camera bumps."""
    pile_up: bool = False
    """If True, nothing is removed, so objects crowd and overlap on a full table."""
    board: bool = True
    lingering: float = 0
    """The probability that the player's other hand comes to rest beside the object."""
    troubles: bool = False
    """If True, someone stands at the table, the lamp glares, and the camera refocuses every ten seconds."""


def random_script(
    sprites: Sequence[Sprite],
    faces: Sequence[Face] | Dealer,
    placements: int = 20,
    players: int | Sequence[SeatPosition] = 6,
    seed: int = 0,
    habits: Habits | None = None,
) -> Script:
    """All the players play at once. A player whose zone is full takes their oldest object away."""
    game = _Game(Script(players, seed), habits or Habits(), random.Random(seed))
    for _ in range(placements):
        sprite = game.random.choice(sprites)
        game.play(sprite, faces(sprite, game.random) if callable(faces) else game.random.choice(faces))
    game.disturb(round(placements * game.habits.disturbances))
    if game.habits.troubles:
        game.script.trouble("bystander")
        game.script.trouble("glare", game.script.end / 3, game.script.end / 3)
        for second in range(5, int(game.script.end), 10):
            game.script.trouble("refocus", second, 1)
    return game.script


class _Game:
    def __init__(self, script: Script, habits: Habits, chance: random.Random) -> None:
        self.script, self.habits, self.random = script, habits, chance
        self._free_at = [1 + chance.uniform(0, 1.5) for _ in script.seats]
        self._lying: list[list[Piece]] = [[] for _ in script.seats]
        self._discards: dict[int, Spot] = {}
        self._pawns: list[Piece] = []
        if habits.board:
            middle = TABLE_HEIGHT / 2
            script.board((760, middle))
            script.piles((1360, middle))
            self._pawns = [
                script.pawn(player, (408 + 44 * (player // 3), middle + 32 * (player % 3 - 1)))
                for player in range(len(script.seats))
            ]

    def play(self, sprite: Sprite, face: Face) -> None:
        chance, habits, script = self.random, self.habits, self.script
        player = self._free_at.index(min(self._free_at))
        size = chance.uniform(*habits.sizes) if habits.sizes else sprite.size
        spot = self._make_room(player, max(_CARD_RADIUS, size / 2))
        offset = chance.uniform(-18, 18), chance.uniform(-18, 18)
        if chance.random() < habits.one_gesture:
            piece = script.place_with_card(self._turn(player), player, sprite, face, spot, size, offset=offset)
        else:
            card = script.lay_card(self._turn(player, chance.uniform(*habits.card_shown)), player, face, spot)
            piece = script.place(self._turn(player), player, sprite, card, size, offset=offset)
        self._lying[player].append(piece)
        if habits.lingering and chance.random() < habits.lingering:
            script.rest_hand(self._turn(player, 2) - GESTURE / 2, player, (spot[0] + size / 2 + 110, spot[1]), 2)
        self._free_at[player] += chance.uniform(*habits.pause)
        if chance.random() < habits.distractions:
            self._distract(player)

    def disturb(self, count: int) -> None:
        chance, script = self.random, self.script
        end, level = script.end, 1.0
        first = chance.randrange(4)
        for number in range(count):
            at = 1 + (end - 1) * (number + chance.uniform(0.1, 0.9)) / count
            kind = (first + number) % 4
            gain = chance.uniform(0.7, 0.85) if level >= 1 else min(1.4, 1.1 / level)
            if kind == 0:
                warmth = 1.04 if gain > 1 else 1 / 1.04
                script.lamp(at, gain, (warmth, 1, 1 / warmth))
            elif kind == 1:
                start, stop = ((x, chance.uniform(0, TABLE_HEIGHT)) for x in chance.sample((200, TABLE_WIDTH - 200), 2))
                script.shadow(at, start, stop, chance.uniform(2, 4), chance.uniform(200, 340))
            elif kind == 2:
                script.exposure(at, gain, chance.uniform(0.7, 2))
            else:
                script.bump(at, (chance.uniform(-12, 12), chance.uniform(-12, 12)), chance.uniform(-0.4, 0.4))
            level *= gain if kind in (0, 2) else 1

    def _turn(self, player: int, pause: float = 0) -> float:
        """Reserves time for the player's next gesture, and returns when it starts."""
        at = self._free_at[player]
        self._free_at[player] += GESTURE + pause
        return at

    def _let_settle(self, player: int, piece: Piece) -> None:
        self._free_at[player] = max(self._free_at[player], piece.rests[-1].start + _SETTLE)

    def _make_room(self, player: int, radius: float) -> Spot:
        lying = self._lying[player]
        touch = self.random.random() < self.habits.touching
        while True:
            spots = [self._anywhere(player, radius) for _ in range(60)]
            gaps = {spot: self._gap(player, spot, radius) for spot in spots}
            roomiest = max(gaps, key=gaps.__getitem__)
            if touch and lying and gaps[roomiest] > -0.4 * radius:
                return min(gaps, key=lambda spot: abs(gaps[spot] + 0.4 * radius))
            if gaps[roomiest] > 0 or self.habits.pile_up or not lying:
                return roomiest
            oldest = lying.pop(0)
            self._let_settle(player, oldest)
            self.script.remove(self._turn(player, 0.8), oldest, with_card=True)

    def _anywhere(self, player: int, radius: float) -> Spot:
        zone = self.script.seats[player].zone
        for _ in range(30):
            x, y = (
                self.random.uniform(start + min(radius + 20, length / 2), start + length - min(radius + 20, length / 2))
                for start, length in ((zone.x, zone.width), (zone.y, zone.height))
            )
            if not (self.habits.board and BOARD_AREA.grown(round(radius)).intersection(Box(int(x), int(y), 1, 1)).area):
                break
        return x, y

    def _gap(self, player: int, spot: Spot, radius: float) -> float:
        taken = [(piece.pose[:2], max(_CARD_RADIUS, piece.size / 2)) for piece in self._lying[player]]
        taken += [(self._discards[player], _CARD_RADIUS)] if player in self._discards else []
        return min((math.dist(spot, other) - radius - reach for other, reach in taken), default=math.inf)

    def _distract(self, player: int) -> None:
        chance, script = self.random, self.script
        piece = chance.choice(self._lying[player])
        kind = chance.choice(("nudge", "hand", "hide", "pawn", "discard"))
        if kind == "nudge":
            self._let_settle(player, piece)
            by = chance.uniform(-22, 22), chance.uniform(-22, 22)
            script.nudge(self._turn(player, 0.4), piece, by, chance.uniform(-12, 12))
        elif kind == "pawn" and self._pawns and self._pawns[player].pose.x < 1000:
            script.nudge(self._turn(player), self._pawns[player], (44 * chance.randint(1, 3), 0))
        elif kind == "discard":
            if player not in self._discards:
                self._discards[player] = self._make_room(player, _CARD_RADIUS)
            script.discard(self._turn(player, 0.3), player, self._discards[player], chance.randint(1, 3))
        else:
            self._let_settle(player, self._lying[player][-1])
            seconds = chance.uniform(1.5, 4)
            spot = piece.pose[:2] if kind == "hide" else self._anywhere(player, 60)
            script.rest_hand(self._turn(player, seconds), player, spot, seconds)
