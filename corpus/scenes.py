"""Close photos of one object on a table, composed from cut-outs, with a label for every pixel."""

import io
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from api.render.faces import render_face
from api.services.cards.deck_files import load_deck
from api.simulator.cloths import CLOTHS, cloth_picture
from api.simulator.faces import card_sprite, text_face
from api.simulator.sprites import Rgba
from verifier.imaging.geometry import Rgb

TABLE, OBJECT, CARD = 0, 1, 2
_COLOUR_WORDS = ("BLEU", "ROUGE", "VERT", "JAUNE", "VIOLET", "NOIR", "BLUE", "RED", "GREEN", "PINK", "WHITE", "ORANGE")
NOTE_WORDS = ("CARROT", "BANANA", "cuillère", "Apple", "PHONE", "clé", "SOCK", "Tasse", "spoon", "LIVRE", "hammer")


@dataclass(frozen=True, eq=False)
class Scene:
    rgb: Rgb
    labels: NDArray[np.uint8]
    """TABLE, OBJECT or CARD at each pixel."""


def compose(random: np.random.Generator, cutout: Rgba | None, paper: Rgba | None, tint: float = 0.06) -> Scene:
    """The object lies on the paper or beside it, anywhere in the picture and at any size."""
    width, height = [(640, 480), (480, 640), (560, 560)][random.integers(3)]
    picture, labels = _table(random, width, height), np.zeros((height, width), np.uint8)
    size = random.uniform(0.22, 0.85) * min(width, height)
    room = (np.array([width, height]) - size) / 2
    centre = np.array([width, height]) / 2 + random.uniform(-0.8, 0.8, 2) * room
    if paper is not None:
        beside = cutout is not None and random.random() < 0.35
        away = random.normal(0, 1, 2)
        offset = away / np.linalg.norm(away) * size * (0.85 if beside else random.uniform(0, 0.3))
        length = min(size * random.uniform(0.7, 1.7), 0.95 * min(width, height))
        labels[_lay(picture, paper, centre + offset, length, random.normal(0, 25), shadow=0.1)] = CARD
    if cutout is not None:
        labels[_lay(picture, cutout, centre, size, random.normal(0, 35), shadow=random.uniform(0, 0.5))] = OBJECT
    slope = 1 + random.uniform(-0.15, 0.15) * np.linspace(-1, 1, width, dtype=np.float32)[:, None]
    picture *= slope * np.exp(random.normal(0, tint) * np.float32([1, 0, -1])) * random.uniform(0.8, 1.05)
    picture += random.standard_normal((height, width, 1), np.float32) * random.uniform(0, 4)
    saved = io.BytesIO()
    Image.fromarray(np.clip(picture, 0, 255).astype(np.uint8)).save(saved, "JPEG", quality=85)
    return Scene(np.array(Image.open(saved)), labels)


def random_card(random: np.random.Generator) -> Rgba:
    """A card of our deck, or a text card whose colour word has nothing to do with the object."""
    if random.random() < 0.35:
        deck = load_deck(None, "fr")
        face = render_face(deck.cards[random.integers(len(deck.cards))], deck, "fr", 300)
    else:
        text = f"{random.choice(list('ABCDFLMPST'))} + {random.choice(_COLOUR_WORDS)}"
        face = text_face(text, int(random.integers(1, 4)), int(random.integers(1000))).rgb
    if random.random() < 0.3:  # other editions of the game use other colours
        face = face[..., random.permutation(3)]
    return card_sprite(face).rgba


def random_note(random: np.random.Generator, word: str) -> Rgba:
    paper = ["white", "#fdf6a0", "#f4efe2"][random.integers(3)]
    note = Image.new("RGBA", (400, int(random.integers(200, 400))), paper)
    ink = ["black", "navy", "#c02020"][random.integers(3)]
    font = ImageFont.load_default(int(random.integers(50, 85)))
    ImageDraw.Draw(note).text((200, note.height / 2), word, ink, font, "mm", stroke_width=int(random.integers(2)))
    return np.array(note)


@cache
def _cloth(name: str) -> Rgb:
    return cloth_picture(name)


def _table(random: np.random.Generator, width: int, height: int) -> NDArray[np.float32]:
    if random.random() < 0.35:
        grey = random.uniform(40, 255)
        return np.full((height, width, 3), grey + random.random() * (random.uniform(0, 255, 3) - grey), np.float32)
    cloth, zoom = _cloth(str(random.choice(CLOTHS))), random.uniform(0.5, 1.4)
    across, down = int(width * zoom), int(height * zoom)
    x, y = random.integers(cloth.shape[1] - across), random.integers(cloth.shape[0] - down)
    table = cv2.resize(cloth[y : y + down, x : x + across], (width, height)).astype(np.float32)
    return table[..., random.permutation(3)] if random.random() < 0.25 else table


def _lay(
    picture: NDArray[np.float32], rgba: Rgba, centre: NDArray[np.float64], size: float, degrees: float, shadow: float
) -> NDArray[np.bool_]:
    scale = size / max(rgba.shape[:2])
    image = Image.fromarray(rgba).resize([max(1, round(side * scale)) for side in rgba.shape[1::-1]])
    image = image.rotate(degrees, Image.Resampling.BILINEAR, expand=True)
    layer = Image.new("RGBA", picture.shape[1::-1])
    layer.paste(image, (round(centre[0] - image.width / 2), round(centre[1] - image.height / 2)))
    pixels = np.asarray(layer, np.float32)
    cover = pixels[..., 3] / 255
    picture *= 1 - shadow * cv2.blur(np.roll(cover, (int(size / 25), int(size / 35)), (0, 1)), (15, 15))[..., None]
    picture += (pixels[..., :3] - picture) * cover[..., None]
    return cover > 0.4
