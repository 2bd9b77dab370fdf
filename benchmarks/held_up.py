"""Simulated pictures of a player at a laptop, put together from real rooms, hands, objects and word cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.check.referee import Referee, load_photo
from api.simulator.faces import card_sprite
from corpus.photos import AMATEUR_CLAIMS, SHARED, read_rows
from engine.cards.words import fold
from verifier.cards.lines import CardView
from verifier.imaging import masks
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region

SIZE = 1280, 720
ROOMS = ("kitchen_person", "kitchen_full", "torso_dark", "torso_orange", "room_door", "room_office", "room_kitchen")
EMPTY_HANDS = ("fist", "hand_shirt", "hand_wall", "hands2")


@dataclass(frozen=True, eq=False)
class Grip:
    """A photo of a hand that comes from its lower edge, and holds something."""

    rgb: Rgb
    hand: Mask
    thing: Mask

    @property
    def picture(self) -> Image.Image:
        return _cut(self.rgb, self.hand | self.thing)

    def holding(self, other: Image.Image, random: Generator, size: float = 1) -> Image.Image:
        """In place of what it held. Fingers come over the edges, and leave the middle clear."""
        held = Box.around(self.thing)
        scale = size * random.uniform(1.35, 1.6) * max(held[2:]) / max(other.size)
        other = other.resize((round(scale * other.width), round(scale * other.height)), Image.Resampling.LANCZOS)
        inner = Image.new("L", other.size)
        inner.paste(255, tuple(round(share * side) for share in (0.1, 0.9) for side in other.size))
        angle, (x, y) = random.uniform(-14, 14), held.centre
        other, inner = (it.rotate(angle, Image.Resampling.BICUBIC, expand=True) for it in (other, inner))
        corner = max(4, round(x - other.width / 2)), max(4, round(y - other.height / 2))
        height, width = self.hand.shape
        picture, clear = Image.new("RGBA", (width * 3 // 2, height)), Image.new("L", (width, height))
        picture.alpha_composite(_cut(self.rgb, self.hand))
        picture.alpha_composite(other, corner)
        clear.paste(inner, corner)
        picture.alpha_composite(_cut(self.rgb, self.hand & (np.array(clear) < 128)))
        return picture

    def holding_card(self, face: Rgb, random: Generator) -> Image.Image:
        return self.holding(Image.fromarray(card_sprite(face).rgba), random)


class Props:
    """The product's own detector cuts them out."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._detector = referee, referee.networks.finder.get(wait=True)
        self._readers = card_readers(load_deck(None, "en"), "en", referee.knowledge)
        self._photos = read_rows(AMATEUR_CLAIMS.with_name("photos.csv"))

    @cached_property
    def palms(self) -> list[Grip]:
        """Open hands, in which a card hides what they held."""
        grips = (self.grip(AMATEUR_CLAIMS.parent / row["photo"]) for row in self._photos if row["setting"] == "hand")
        whole = (it for it in grips if it and it.hand[-8:].any() and it.hand.mean() > 0.1)
        return [it for it in whole if max(Box.around(it.thing)[2:]) < 0.55 * len(it.rgb)]

    def grip(self, photo: Path) -> Grip | None:
        rgb = load_photo(photo).rgb
        whole, found = Box(0, 0, *rgb.shape[1::-1]), self._detector.detect(rgb, self._readers, 6)
        if not (found.held and found.hands):
            return None
        hand, thing = (Region.union(*it).drawn(whole, *whole[2:]) for it in (found.hands, found.held))
        return Grip(rgb, masks.closing(hand | thing, len(rgb) // 40) & ~thing, thing)

    def objects(self, random: Generator) -> Iterator[tuple[dict[str, str], Image.Image]]:
        """From photos taken at home, each of another kind, with its row of labels."""
        kinds = set()
        for row in (self._photos[at] for at in random.permutation(len(self._photos))):
            if row["kind"] not in kinds:
                rgb = load_photo(AMATEUR_CLAIMS.parent / row["photo"]).rgb
                whole, found = Box(0, 0, *rgb.shape[1::-1]), self._detector.detect(rgb, self._readers, 6).objects
                if len(found) == 1 and found[0].box.intersection(whole.grown(-4)) == (box := found[0].box):
                    kinds.add(row["kind"])
                    yield row, _cut(rgb[box.slices], found[0].drawn(box, *box[2:]))

    def word_cards(self, photo: str) -> dict[str, Rgb]:
        """Those that are read rightly where they lie."""
        words = {row["word"] for row in read_rows(SHARED / "word-cards" / "words.csv") if row["photo"] == photo}
        rgb = read_picture(SHARED / "word-cards" / photo).rgb
        cards = (it for it in self._detector.detect(rgb, self._readers).cards if fold(it.text or "") in words)
        return {fold(card.text): CardView.of(rgb, card.corners, 252).rgb for card in cards}


def room(name: str) -> Rgb:
    """Out of focus, as it is behind what is held up."""
    rgb = load_photo(SHARED / "reports" / "nothing-held" / f"{name}.jpg").rgb
    height = min(len(rgb), rgb.shape[1] * SIZE[1] // SIZE[0])
    return cv2.resize(rgb[:height], SIZE, interpolation=cv2.INTER_CUBIC)


def scene(behind: Rgb, left: Image.Image | None, right: Image.Image | None, random: Generator) -> Rgb:
    """With a webcam's softness and noise. The right hand is a left one in a mirror."""
    picture = Image.fromarray(behind).convert("RGBA")
    for hand in (left, right):
        if hand:
            height = round(random.uniform(0.7, 0.85) * SIZE[1])
            hand = hand.resize((hand.width * height // hand.height, height), Image.Resampling.BICUBIC)
            picture.alpha_composite(hand, (round(random.uniform(0, 0.08) * SIZE[0]), SIZE[1] - height))
        picture = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    noise = random.standard_normal((*SIZE[::-1], 1), np.float32) * 3
    return np.clip(cv2.GaussianBlur(np.array(picture)[..., :3], (0, 0), 0.8) + noise, 0, 255).astype(np.uint8)


def _cut(rgb: Rgb, mask: Mask) -> Image.Image:
    picture = Image.fromarray(rgb)
    picture.putalpha(Image.fromarray(mask * np.uint8(255)).filter(ImageFilter.GaussianBlur(1.5)))
    return picture
