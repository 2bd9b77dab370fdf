"""Synthetic before-and-after pictures of one place, from real hands, tables and objects, with per-pixel labels."""

import copy
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from api.simulator.arms import arm_picture
from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba
from api.simulator.stage import compressed
from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT
from training.collage import Collage
from training.props import of_shade, one_of, other_card, random_dish, random_thing, random_torso, relative
from training.scenes import any_direction, bare_top, toned
from training.stock import Stock, allowing
from training.tables import random_colour, random_table
from verifier.imaging import masks
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import resize
from verifier.track.decision import HELD, NEW, NEW_CARD, OLD, PUSHED

SIDE = 280
Point = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Piece:
    rgba: Rgba
    centre: Point
    length: float
    degrees: float
    kind: int
    answer: int
    seed: int
    """The random seed of the piece's shadow, so that the shadow is the same in both pictures."""
    gloss: float = 0
    """The strength of the piece's reflection in the table, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Picture:
    rgb: Rgb
    answers: NDArray[np.uint8]


class Pair:
    """A before-and-after pair. Removals are not generated, since training also uses each pair in reverse."""

    def __init__(self, random: Generator, stock: Stock) -> None:
        self.random, self.stock = random, stock
        self.length = SIDE * (random.uniform(0.3, 0.62) if random.random() < 0.62 else random.uniform(0.09, 0.3))
        self.centre = SIDE * random.normal(0.5, 0.04 if random.random() < 0.75 else 0.16, 2)
        self.edges = random.random(2) < (0.3, 0.1)
        """Whether the left and the top are the edge of the camera's picture."""
        self._gloss = random.uniform(0.15, 0.55) if random.random() < 0.16 else 0
        self._tables = [bare_top(random, stock, SIDE, zoom=random.uniform(1, 2.5))] * 2
        self._pieces: tuple[list[Piece], list[Piece]] = [], []
        self._real_answers = np.zeros((SIDE, SIDE), np.uint8)
        if (chance := random.random()) < 0.1:
            self._arrive_in_a_photo()
        else:
            self._furnish(is_photo=chance < 0.32)
            deeds = self._arrive, self._deal, self._push, self._swap, self._carry, self._hold, lambda: None
            deeds[random.choice(len(deeds), p=(0.42, 0.07, 0.06, 0.03, 0.09, 0.13, 0.2))]()
        self._people()

    def pictures(self) -> tuple[Picture, Picture]:
        random = self.random
        seed, pixels = int(random.integers(1 << 30)), int(random.choice((SIDE, random.uniform(75, SIDE))))
        answers = np.zeros_like(self._real_answers), self._real_answers
        before, after = (
            self._picture(*side, seed, pixels) for side in zip(self._tables, self._pieces, answers, strict=True)
        )
        if random.random() < 0.35:
            before = Picture(_patched(random, before.rgb, after, before.answers), before.answers)
        return before, after

    def _piece(self, rgba: Rgba, centre: Point, length: float, kind: int, answer: int = OLD) -> Piece:
        random = self.random
        degrees = random.uniform(0, 360) if random.random() < 0.6 else random.choice((0, 90)) + random.normal(0, 4)
        gloss = self._gloss * (kind == OBJECT)
        return Piece(rgba, centre, length, degrees, kind, answer, int(random.integers(1 << 30)), gloss)

    def _thing(self, centre: Point, length: float, answer: int = OLD) -> Piece:
        random = self.random
        thing = random_thing(random, self.stock)
        if random.random() < 0.08:
            thing = _clear(random, thing)
        elif random.random() < 0.08:
            thing = of_shade(random, thing, np.median(self._tables[0].picture, axis=(0, 1)))
        return self._piece(thing, centre, length, OBJECT, answer)

    def _card(self, answer: int = OLD, length: float | None = None) -> Piece:
        random, stock = self.random, self.stock
        face = one_of(random, stock.cards) if random.random() < 0.5 else other_card(random, stock)
        length = length or max(self.length * np.exp(random.uniform(-0.8, 0.5)), SIDE * random.uniform(0.15, 0.55))
        return self._piece(face, self._beside(random.uniform(0, 0.25) * length), length, CARD, answer)

    def _beside(self, distance: float) -> Point:
        return self.centre + any_direction(self.random) * distance

    def _stays(self, piece: Piece, may_slip: bool = True) -> None:
        """Adds a piece to both pictures. It may shift a little, as things do when something is put on them."""
        slip = self.random.normal(0, 1 + 0.014 * piece.length, 2) * (may_slip and self.random.random() < 0.35)
        self._pieces[0].append(piece)
        self._pieces[1].append(replace(piece, centre=piece.centre + slip))

    def _furnish(self, is_photo: bool) -> None:
        random, length = self.random, self.length
        if is_photo:
            scenes = self.stock.scenes
            self._tables[0].cover(scenes[random.integers(len(scenes))], 0, 0, SIDE, np.exp(random.uniform(-2, 0.2)))
        elif random.random() < 0.27:  # the table ends, and the room shows
            y, x = np.mgrid[:SIDE, :SIDE] / SIDE
            beyond = y + random.normal(0, 0.4) * x < random.uniform(0.1, 0.6)
            room = cv2.resize(one_of(random, self.stock.photos), (SIDE, SIDE))
            room = room if random.random() < 0.6 else random_table(random, SIDE)
            self._tables[0].picture[beyond] = room[beyond] * random.uniform(0.3, 1)
        if (chance := random.random()) < 0.3:
            self._stays(self._card())
        elif chance < 0.45:
            width = length * random.uniform(1, 2.6)
            self._stays(self._piece(random_dish(random, self.stock), self._beside(0.2 * width), width, DISH))
        is_wide = length < 0.3 * SIDE and random.random() < 0.6
        for _ in range(random.integers(2, 8) if is_wide else random.choice((0, 0, 0, 1, 1, 2, 4))):
            size = max(length, 0 if is_wide else 0.25 * SIDE) * random.uniform(0.5, 1.3)
            place = self._beside(random.uniform(0.35, 2 if is_wide else 0.9) * (size + length))
            self._stays(replace(self._card(), centre=place) if random.random() < 0.25 else self._thing(place, size))

    def _arrive(self) -> None:
        random, thing = self.random, self._thing(self.centre, self.length, NEW)
        if (chance := random.random()) < 0.2:  # the object lands on or against a larger thing
            size = self.length * random.uniform(0.9, 2.4)
            self._stays(self._thing(self._beside(size * random.uniform(0.05, 0.55)), size))
        elif chance < 0.38:  # the object lands on or against a look-alike
            twin = relative(random, thing.rgba) if random.random() < 0.5 else thing.rgba
            place = self._beside(self.length * random.uniform(0.45, 1.1))
            self._stays(replace(thing, rgba=twin, centre=place, answer=OLD, seed=thing.seed + 1))
        elif chance < 0.5:
            self._pieces[1].append(self._card(NEW_CARD))
        self._pieces[1].append(thing)
        if (chance := random.random()) < 0.08:
            self._pieces[1].append(self._thing(self._beside(self.length * random.uniform(0.6, 1)), self.length, NEW))
        elif chance < 0.18:  # the object lands partly behind something
            self._stays(self._thing(self._beside(self.length * random.uniform(0.5, 0.8)), self.length), False)

    def _arrive_in_a_photo(self) -> None:
        """Uses an object in a real photo, with its real lighting, and inpaints it out of the first picture."""
        random, table = self.random, self._tables[1]
        table.cover(self.stock.scenes[random.integers(len(self.stock.scenes))], 0, 0, SIDE, random.uniform(0.9, 1.4))
        if not (number := table.things[SIDE // 3 : -SIDE // 3, SIDE // 3 : -SIDE // 3].max()):
            return
        own, self._tables[0] = table.things == number, copy.deepcopy(table)
        hole = masks.dilate(masks.fill_holes(own), 9)
        small = resize(table.picture.clip(0, 255).astype(np.uint8), SIDE // 4, SIDE // 4)
        filled = cv2.inpaint(small, masks.as_bytes(masks.dilate(hole, 3)[2::4, 2::4]), 3, cv2.INPAINT_TELEA)
        self._tables[0].picture[hole] = resize(filled, SIDE, SIDE)[hole]
        self._real_answers[own] = NEW

    def _deal(self) -> None:
        card = self._card(NEW_CARD, SIDE * self.random.uniform(0.25, 0.65))
        self._pieces[1].append(card)
        if self.random.random() < 0.2:  # a neighbouring object overhangs the card
            self._stays(self._thing(self._beside(card.length * 0.8), card.length), False)

    def _push(self) -> None:
        random = self.random
        thing = self._thing(self.centre, self.length, PUSHED)
        by = any_direction(random) * max(9, self.length * random.uniform(0.1, 0.35))
        for piece in [self._card(NEW_CARD), thing] if random.random() < 0.15 else [thing]:
            self._pieces[0].append(piece)
            self._pieces[1].append(
                replace(piece, centre=piece.centre + by, degrees=piece.degrees + random.normal(0, 10))
            )

    def _swap(self) -> None:
        for pieces in self._pieces:
            pieces.append(
                self._thing(self._beside(0.1 * self.length), self.length * self.random.uniform(0.8, 1.1), NEW)
            )

    def _carry(self) -> None:
        thing = self._thing(self.centre, self.length, NEW)
        if self.random.random() < 0.4:  # the object is carried onto an identical one
            self._stays(replace(thing, centre=self._beside(self.length * self.random.uniform(0.5, 0.9)), answer=OLD))
        self._pieces[0].append(replace(thing, centre=self._beside(self.length * self.random.uniform(0.7, 2))))
        self._pieces[1].append(replace(thing, degrees=thing.degrees + self.random.normal(0, 30)))

    def _hold(self) -> None:
        random, thing = self.random, self._thing(self.centre, max(self.length, 0.2 * SIDE), HELD)
        if random.random() < 0.5:
            hand, share = self.stock.grips[random.integers(len(self.stock.grips))]
            width = thing.length / share * random.uniform(0.7, 1)
            hands = [self._piece(toned(random, hand), self.centre, width, HAND, HELD)]
        else:
            away = any_direction(random)
            hands = self._arm(self.centre - away * thing.length * random.uniform(-0.2, 0.25), away)
        self._pieces[1].extend([replace(thing, gloss=0), *hands][:: random.choice((1, 1, -1))])

    def _arm(self, tip: Point, away: Point, is_long: bool = False) -> list[Piece]:
        """An arm or a hand whose fingers end at `tip`, and which extends in the direction `away`."""
        random = self.random
        width = np.clip(self.length * random.uniform(0.7, 1.6), 0.13 * SIDE, 0.75 * SIDE)
        if not is_long and random.random() < 0.3:
            hand = toned(random, one_of(random, self.stock.hands))
            return [self._piece(hand, tip + away * 0.6 * width, 1.5 * width, HAND, HELD)]
        rows = min(1900, round(450 * SIDE / width))
        arm = arm_picture(int(random.integers(18)), bool(random.random() < 0.5))[:rows:2, ::2].copy()
        if random.random() < 0.6:  # vary the sleeve's cloth, so that it is not taken for a held object
            sleeve = arm[random.integers(140, 260) :, :, :3]
            cloth = (
                cv2.resize(random_table(random, 140), None, fx=1, fy=7)
                if random.random() < 0.3
                else np.tile(random_table(random, 140), (7, 1, 1))
            )
            sleeve[:] = cloth[: len(sleeve)].clip(0, 255) * random.uniform(0.6, 1)
        arm[..., 3] = np.clip(4 * (arm[..., 3].astype(int) - 190), 0, 255)  # removes the arm's drawn shadow
        length, degrees = width * rows / 280, float(np.degrees(np.arctan2(*away)))
        return [replace(self._piece(arm, tip + away * length / 2, length, HAND, HELD), degrees=degrees)]

    def _people(self) -> None:
        random = self.random
        if random.random() < 0.15:  # an unchanged object near the middle, under everything else
            place, size = self._beside(0.3 * self.length), SIDE * random.uniform(0.3, 1.1)
            thing = self._thing(place, size)
            for pieces in self._pieces:
                pieces.insert(0, thing)
        if random.random() < 0.2:  # someone sits behind, and sways
            width = SIDE * random.uniform(0.7, 2)
            place = np.array([SIDE * random.uniform(0, 1), SIDE * random.uniform(0.1, 0.6) - 0.45 * width])
            torso = replace(self._piece(random_torso(random, self.stock), place, width, BODY, HELD), degrees=0)
            for pieces in self._pieces[: random.choice((1, 2, 2))]:
                pieces.insert(0, replace(torso, centre=place + random.normal(0, 0.04 * SIDE, 2)))
        if self.edges[0] and random.random() < 0.4:
            self._pieces[random.integers(2)].append(self._sleeve())
        for pieces in self._pieces:
            if random.random() < 0.2:  # an arm near the object, but not over it
                away = any_direction(random)
                pieces.extend(self._arm(self.centre + away * (self.length * random.uniform(0.5, 0.9) + 6), away))
        if random.random() < 0.1:  # an arm reaches across, and only its sleeve may show
            away = any_direction(random)
            beside = self.centre + away[::-1] * (1, -1) * (0.5 * self.length + random.uniform(0.1, 0.3) * SIDE)
            self._pieces[random.integers(2)].extend(
                self._arm(beside - away * SIDE * random.uniform(0.1, 0.9), away, True)
            )
        if random.random() < 0.12:  # a hand in the first picture only, which may hide an object
            away, place = any_direction(random), self.centre
            if random.random() < 0.7:
                place = self._beside(self.length * random.uniform(0.3, 1.2))
                self._stays(self._thing(place + away * 0.1 * SIDE, SIDE * random.uniform(0.1, 0.3)))
            self._pieces[0].extend(self._arm(place - away * self.length * random.uniform(0, 0.7), away))

    def _sleeve(self) -> Piece:
        """An elbow or a belly, mostly cut off by the picture's left edge."""
        random, y, x = self.random, *np.mgrid[-1:1:160j, -1:1:160j]
        cloth = random_table(random, 160) if random.random() < 0.5 else np.full((160, 160, 3), random_colour(random))
        radius = np.hypot(x, y * random.uniform(1, 2)) + 0.04 * clouds(random, x.shape, 30, 30)
        shading = 1 - 0.35 * np.minimum(radius, 1) ** 4 + 0.08 * clouds(random, x.shape, 12, 50)
        rgba = np.dstack([(cloth * shading[..., None]).clip(0, 255), 255 * (radius < 0.92)]).astype(np.uint8)
        length = SIDE * random.uniform(0.4, 1.2)
        return self._piece(rgba, np.array([-length * random.uniform(0, 0.25), self.centre[1]]), length, BODY, HELD)

    def _picture(
        self, base: Collage, pieces: list[Piece], answers: NDArray[np.uint8], seed: int, pixels: int
    ) -> Picture:
        random, table, answers = self.random, copy.deepcopy(base), answers.copy()
        for piece in pieces:
            table.random, things = np.random.default_rng(piece.seed), table.things.copy()
            if piece.gloss:
                _mirror(table, piece)
            table.lay(piece.rgba, piece.centre, piece.length, piece.degrees, piece.kind)
            answers[table.things != things] = piece.answer
        answers[(table.labels == allowing(HAND)) | (table.labels == allowing(BODY))] = HELD
        table.picture = _relit(random, table.picture)
        table.random = np.random.default_rng(seed)
        rgb = _trembled(random, table.photographed().rgb)
        blur = (
            random.uniform(0.5, 1.3)
            if random.random() < 0.1
            else random.uniform(1, 5)
            if random.random() < 0.05
            else 0.1
        )
        rgb = cv2.GaussianBlur(resize(rgb, pixels, pixels), (0, 0), blur)
        if random.random() < 0.025:
            rgb[:] = rgb.mean(axis=2, keepdims=True)
        noise = random.normal(0, random.uniform(0, 3), rgb.shape)
        rgb = compressed((rgb + noise).clip(0, 255).astype(np.uint8), int(random.integers(55, 95)))
        return Picture(resize(rgb, SIDE, SIDE), answers)


def _clear(random: Generator, thing: Rgba) -> Rgba:
    """Makes the object look like glass: translucent, except for its rim and highlights."""
    solid = thing[..., 3] > 127
    rim = np.exp(-masks.depth(solid) / random.uniform(2, 7)) + np.maximum(clouds(random, solid.shape, 14, 40) - 0.8, 0)
    thing = of_shade(random, thing, random.uniform(110, 220) + random.normal(0, 15, 3))
    thing[..., 3] = thing[..., 3] * np.clip(0.42 + 0.5 * rim, 0, 1)
    return thing


def _mirror(table: Collage, piece: Piece) -> None:
    shaped = table.shaped(piece.rgba, piece.length, piece.degrees)[::-1]
    rows = np.flatnonzero(shaped[..., 3].any(axis=1))
    if len(rows):
        corner = np.add(piece.centre, (-shaped.shape[1] / 2, len(shaped) / 2 - 2 * rows[0] - 0.1 * len(rows)))
        image = cv2.warpAffine(np.ascontiguousarray(shaped), np.c_[np.eye(2), corner], (SIDE, SIDE))
        image = cv2.GaussianBlur(image, (0, 0), 0.5 + piece.seed % 4).astype(np.float32)
        table.picture += (image[..., :3] - table.picture) * image[..., 3:] * (piece.gloss / 255)


def _relit(random: Generator, picture: NDArray[np.float32]) -> NDArray[np.float32]:
    """Adds the lighting differences left after exposure matching, and the shadows and highlights that people cause."""
    shape = picture.shape[:2]
    light = 1 + random.normal(0, 0.02) + random.uniform(0, 0.04) * clouds(random, shape, 150, 150)
    if random.random() < 0.25:
        blot = (clouds(random, shape, *random.uniform(40, 160, 2)) - random.uniform(0, 1)) * random.uniform(1.5, 25)
        light *= 1 - random.uniform(0.1, 0.55) * np.clip(blot, 0, 1)
    picture = picture * light[..., None] * random.normal(1, 0.012, 3)
    if random.random() < 0.1:  # shiny metal reflects movement in the room
        blot = np.clip((clouds(random, shape, *random.uniform(15, 70, 2)) - 1.3) * random.uniform(1, 5), 0, 1)
        picture += (random_colour(random) - picture) * blot[..., None] * random.uniform(0.2, 0.6)
    if random.random() < 0.07:
        blot = (clouds(random, shape, *random.uniform(25, 100, 2)) - 1) * random.uniform(1, 5)
        picture += random.uniform(25, 110) * np.clip(blot, 0, 1)[..., None]
    return np.asarray(picture, np.float32)


def _patched(random: Generator, rgb: Rgb, other: Picture, answers: NDArray[np.uint8]) -> Rgb:
    """Imitates a background model, which mixes moments with different light and keeps traces of what passed."""
    patched, shape = rgb.astype(np.float32), answers.shape
    for _ in range(random.integers(1, 4)):
        blot = clouds(random, shape, *random.uniform(25, 130, 2)) + 0.3 * clouds(random, shape, 9, 9)
        share = cv2.GaussianBlur(np.float32(blot > random.uniform(0.2, 1.4)), (0, 0), random.uniform(0.5, 6))[..., None]
        if (chance := random.random()) < 0.6:
            patched *= 1 + share * (random.normal(-0.04, 0.1) + random.normal(0, 0.012, 3))
        elif chance < 0.85:
            share *= ((answers == OLD) & (other.answers == OLD))[..., None]
            patched += (np.roll(other.rgb, random.integers(-2, 3, 2), (0, 1)) - patched) * share
        else:
            ragged = blot + 0.5 * clouds(random, shape, 5, 5) > np.quantile(blot, 0.99) + 0.2
            patched[ragged] = random_colour(random) * random.uniform(0.5, 1)
    return np.asarray(patched.clip(0, 255), np.uint8)


def _trembled(random: Generator, rgb: Rgb) -> Rgb:
    """Warps the picture slightly and unevenly, as a drifting camera shifts near things more than far ones."""
    reach = random.choice((0.3, 0.3, 0.8, 1.6))
    y, x = (it + reach * (random.normal() + clouds(random, it.shape, 200, 200)) for it in np.mgrid[:SIDE, :SIDE])
    return cv2.remap(rgb, np.float32(x), np.float32(y), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
