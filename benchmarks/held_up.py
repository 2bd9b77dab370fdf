"""Simulated pictures of a player at a laptop, put together from real rooms, hands, objects and word cards."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.check.referee import Referee, load_photo
from api.simulator.faces import card_sprite
from benchmarks.photos import AMATEUR_CLAIMS, SHARED, Labelled, claim_photos, read_rows
from engine.cards.words import fold
from verifier.cards.lines import CardView
from verifier.imaging import masks
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region

SIZE = 1280, 720
ROOMS = ("kitchen_person", "kitchen_full", "torso_dark", "torso_orange", "room_door", "room_office", "room_kitchen")
EMPTY_HANDS = ("fist", "hand_shirt", "hand_wall", "hands2")
NOTHING_HELD = SHARED / "reports" / "nothing-held"


@dataclass(frozen=True, eq=False)
class Grip:
    """A photo of a hand that comes from its left or lower edge, and holds something."""

    rgb: Rgb
    hand: Mask
    thing: Mask
    label: Labelled

    @property
    def is_palm(self) -> bool:
        """Then a card hides what it holds."""
        return max(Box.around(self.thing)[2:]) < 0.55 * len(self.rgb) and masks.area(self.hand) > 0.1 * self.hand.size


class Props:
    """The product's own detector cuts them out."""

    def __init__(self, referee: Referee) -> None:
        self._detector = referee.networks.finder.need()
        self._readers = card_readers(load_deck(None, "en"), "en", referee.knowledge)

    @cached_property
    def grips(self) -> list[Grip]:
        rows = read_rows(AMATEUR_CLAIMS.with_name("photos.csv"))
        photos = (it for it, row in zip(claim_photos(AMATEUR_CLAIMS), rows, strict=True) if row["setting"] == "hand")
        return list(filter(None, map(self._grip, photos)))

    def word_cards(self, photo: str) -> Iterator[tuple[str, Rgb]]:
        """Those that are read rightly where they lie."""
        words = {row["word"] for row in read_rows(SHARED / "word-cards" / "words.csv") if row["photo"] == photo}
        rgb = read_picture(SHARED / "word-cards" / photo).rgb
        for card in self._detector.detect(rgb, self._readers).cards:
            if card.text and fold(card.text) in words:
                yield fold(card.text), CardView.of(rgb, card.corners, 252).rgb

    def _grip(self, photo: Labelled) -> Grip | None:
        rgb = load_photo(photo.path).rgb
        whole, found = Box(0, 0, *rgb.shape[1::-1]), self._detector.detect(rgb, self._readers, 6)
        if not (found.held and found.hands):
            return None
        rough = Region.union(*found.hands).drawn(whole, *whole[2:])
        if rough.mean() < 0.03 or not (rough[-8:].any() or rough[:, :8].any()):
            return None
        thing = Region.union(*found.held).drawn(whole, *whole[2:])
        return Grip(rgb, masks.closing(rough | thing, len(rgb) // 40) & ~thing, thing, photo)


def room(name: str) -> Rgb:
    """Out of focus, as it is behind what is held up."""
    rgb = load_photo(NOTHING_HELD / f"{name}.jpg").rgb
    height = min(len(rgb), rgb.shape[1] * SIZE[1] // SIZE[0])
    return cv2.resize(rgb[:height], SIZE, interpolation=cv2.INTER_CUBIC)


def with_card(grip: Grip, face: Rgb, random: Generator) -> Image.Image:
    """The card takes the place of what the hand held. Fingers come over its edges, and leave its words clear."""
    held, card = Box.around(grip.thing), Image.fromarray(card_sprite(face).rgba)
    scale = random.uniform(1.05, 1.25) * max(held[2:]) / min(card.size)
    card = card.resize((round(scale * card.width), round(scale * card.height)), Image.Resampling.LANCZOS)
    inner = Image.new("L", card.size)
    inner.paste(255, tuple(round(share * side) for share in (0.1, 0.9) for side in card.size))
    angle, (x, y) = random.uniform(-14, 14), held.centre
    card, inner = (it.rotate(angle, Image.Resampling.BICUBIC, expand=True) for it in (card, inner))
    corner = max(4, round(x - card.width / 2)), max(4, round(y - card.height / 2))
    picture, kept_clear = Image.new("RGBA", (len(grip.rgb[0]) * 3 // 2, len(grip.rgb))), Image.new("L", grip.rgb.shape[1::-1])
    picture.alpha_composite(_cut(grip.rgb, grip.hand))
    picture.alpha_composite(card, corner)
    kept_clear.paste(inner, corner)
    picture.alpha_composite(_cut(grip.rgb, grip.hand & (np.array(kept_clear) < 128)))
    return picture


def scene(behind: Rgb, grip: Grip | None, card: tuple[Grip, Rgb] | None, random: Generator) -> tuple[Rgb, Box | None]:
    """An object in one hand, a card's face in the other, or only one of them. With the object's box."""
    picture, box = Image.fromarray(behind).convert("RGBA"), None
    if card:
        _raise(picture, with_card(*card, random), card[0], random)
    if grip:
        picture = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        scale, x, y = _raise(picture, _cut(grip.rgb, grip.hand | grip.thing), grip, random)
        box = Box.around(grip.thing).scaled(scale).moved(x, y)
        picture, box = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT), box._replace(x=SIZE[0] - box.x - box.width)
    return filmed(np.array(picture.convert("RGB")), random), box


def _raise(picture: Image.Image, hand: Image.Image, grip: Grip, random: Generator) -> tuple[float, int, int]:
    """In the picture's left half. Returns its scale and its corner."""
    scale = random.uniform(0.7, 0.9) * SIZE[1] / hand.height
    hand = hand.resize((round(scale * hand.width), round(scale * hand.height)), Image.Resampling.BICUBIC)
    corner = round(random.uniform(0, 0.12) * SIZE[0] * grip.hand[-8:].any()), SIZE[1] - hand.height
    picture.alpha_composite(hand, corner)
    return scale, *corner


def filmed(rgb: Rgb, random: Generator) -> Rgb:
    """With a webcam's softness and noise."""
    noise = random.standard_normal((*rgb.shape[:2], 1), np.float32) * 3
    return np.clip(cv2.GaussianBlur(rgb, (0, 0), 0.8) + noise, 0, 255).astype(np.uint8)


def _cut(rgb: Rgb, mask: Mask) -> Image.Image:
    picture = Image.fromarray(rgb)
    picture.putalpha(Image.fromarray(mask * np.uint8(255)).filter(ImageFilter.GaussianBlur(1.5)))
    return picture
