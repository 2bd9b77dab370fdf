"""What the read-out is fitted on: real pictures, masked by SAM from a box, and what is cut from them.

The boxes are model-labelled: those of `data/boxes.csv`, or the naming model's own. Left out, to be measured on:
the spreads, the photos from above, the shared cut-outs, two photos of word cards, the held-out half of the claims and
the stamps, and every clip that `data/boxes.csv` does not name. The shared pictures show no face, so three
freely licensed portraits come from the sample data of scikit-image and Matplotlib.
"""

import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from api.render.faces import render_face
from api.services.cards.deck_files import load_deck
from api.services.check.referee import Referee
from api.settings import Settings
from api.simulator.faces import card_back, card_sprite, text_face
from api.simulator.objects import drawn_objects
from api.simulator.sprites import Rgba, trimmed
from corpus.photos import SHARED, STAMPS, claim_photos, clip_frame, cutout, read_rows, stamps
from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, TABLE
from training.teacher import Teacher
from verifier.imaging import masks
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.resize import fit_within

SIDE = 560
PORTRAITS = 3
"""The number of portraits, which end `data/boxes.csv`. Each has a torso's box, then its head's."""
UNLABELLED_FOLDERS = (
    *("clothes", "food", "hobbies", "household", "medical", "seasonal", "sports", "vehicles"),
    *("animals/birds", "animals/shellfish", "plants/mushrooms", "symbols/chess", "symbols/money"),
)
KINDS = {
    "body": (BODY,),
    "head": (BODY,),
    "hand": (HAND,),
    "object": (OBJECT,),
    "dish": (DISH,),
    "bowl": (OBJECT, DISH),
    "card": (CARD,),
}
UNMASKABLE = {
    "drill",
    "fan",
    "hand_mixer",
    "blender",
    "iron",
    "charger",
    "clogs",
    "slippers",
    "sock",
    "blanket",
    "towel",
}
"""Kinds that one mask cannot cover: it misses a cable or the other of a pair, or the cloth fills the picture."""
DISHES = {"plate": "dish", "tray": "dish", "mat": "bowl", "bowl": "bowl", "oven_dish": "bowl", "frying-pan": "bowl"}


@dataclass(frozen=True, eq=False)
class Scene:
    rgb: Rgb
    labels: NDArray[np.uint8]
    """At each pixel, a bit for each kind that it may be."""
    things: NDArray[np.uint8]
    """At each pixel, the instance number of the thing there, or 0 for the background."""
    is_shown: bool = False
    """True if the scene is shown to a laptop. Its thing then counts as held, however little of the hand is visible."""

    @property
    def held(self) -> Mask:
        """The things, other than people, that a hand touches."""
        is_thing = (self.things > 0) & (self.labels & allowing(HAND, BODY) == 0)
        near = masks.dilate(self.labels == allowing(HAND), max(2, len(self.labels) // 130))
        touched, areas = (np.bincount(self.things[it], minlength=256) for it in (is_thing & near, is_thing))
        return is_thing & (self.is_shown | (touched > 0.4 * np.sqrt(areas))[self.things])


@dataclass(frozen=True)
class Stock:
    scenes: list[Scene]
    peopled: list[Scene]
    tops: list[Rgb]
    real_cutouts: list[Rgba]
    hands: list[Rgba]
    grips: list[tuple[Rgba, float]]
    """Cut-outs of hands, centred on the object that they held, with its length as a share of the cut-out's side."""
    heads: list[Rgba]
    torsos: list[Rgba]
    dishes: list[Rgba]
    word_cards: list[Rgba]
    cutouts: list[Rgba]
    photos: list[Rgb]
    """Photos to print on the covers of books and boxes."""
    cards: list[Rgba]


def allowing(*kinds: int) -> int:
    return sum(1 << kind for kind in kinds)


def load_stock(settings: Settings, with_footage: bool = True) -> Stock:
    teacher = Teacher(settings.cache)
    scenes, boxed = list(_single_objects(Referee.open(settings), teacher)), list(_boxed_scenes(teacher, with_footage))
    peopled = [scene for scene in boxed if np.isin(scene.labels, (allowing(HAND), allowing(BODY))).any()]
    portraits = [scene for scene in peopled if not (scene.labels == allowing(HAND)).any()][-PORTRAITS:]
    deck = load_deck(None, "fr")
    faces = [render_face(card, deck, ("fr", "en")[card.id % 2], 200) for card in deck.cards]
    faces += [text_face(card.text, card.points, card.id).rgb for card in deck.cards[::4]]
    return Stock(
        scenes,
        peopled + [scene for scene in boxed if scene not in peopled] * 3,
        [top for scene in scenes if (top := _bare_top(scene)) is not None],
        list(filter(_is_one_thing, _cut_from(scenes + peopled[::2], OBJECT, whole=True))),
        _cut_from(peopled, HAND, whole=False),
        [grip for scene in peopled for grip in _grips(scene)],
        [_cut_from([scene], BODY, whole=False)[-1] for scene in portraits],
        [torso for scene in peopled for torso in _cut_from([scene], BODY, whole=False)[:1]],
        _cut_from(scenes + peopled, DISH, whole=True),
        _cut_from(boxed, CARD, whole=True),
        list(filter(_is_one_thing, _stamps())),
        [fit_within(scene.rgb, 224) for scene in scenes],
        [_small(sprite.rgba) for sprite in (*map(card_sprite, faces), *map(card_back, (1, 2, 3) * 4))],
    )


def _single_objects(referee: Referee, teacher: Teacher) -> Iterator[Scene]:
    """Yields scenes of only those photos on which the naming model and the segmenter agree where the object is."""
    amateur = read_rows(SHARED / "amateur" / "photos.csv")
    photos = [(SHARED / "amateur" / row["photo"], row["kind"], row["setting"]) for row in amateur]
    photos += [(photo.path, "".join(photo.things[:1]), "other") for photo in claim_photos() if not photo.held_out]
    for path, kind, setting in photos:
        if setting == "hand" or kind in UNMASKABLE:
            continue
        rgb = fit_within(read_picture(path, SIDE).rgb, SIDE)
        seen = referee.observer.observe(rgb)
        mask, quality = teacher.mask_in(rgb, seen.box)
        if quality < 0.8 or masks.iou(masks.fill_holes(mask), masks.polygon(np.array(seen.outline), mask.shape)) < 0.6:
            continue
        labels = np.full(
            mask.shape, allowing(TABLE, DISH) if setting != "other" else allowing(TABLE, OBJECT, DISH), np.uint8
        )
        labels[masks.dilate(mask, 25)] = allowing(TABLE, DISH)  # many lie on a sheet of paper
        labels[masks.fill_holes(mask)] = allowing(TABLE, OBJECT, DISH)
        labels[mask] = allowing(*KINDS[DISHES.get(kind, "object")])
        yield Scene(rgb, labels, masks.as_bytes(mask))


def _boxed_scenes(teacher: Teacher, with_footage: bool) -> Iterator[Scene]:
    rows = defaultdict(list)
    for row in read_rows(Path(__file__).with_name("data") / "boxes.csv"):
        if with_footage or not row["frame"]:
            rows[row["file"], row["frame"]].append(row)
    for (file, frame), boxes in rows.items():
        rgb = fit_within(clip_frame(SHARED / file, int(frame)) if frame else read_picture(_path(file), 1000).rgb, 800)
        labels = np.full(rgb.shape[:2], allowing(TABLE, OBJECT, DISH), np.uint8)
        labels |= allowing(CARD) * any(row["kind"] == "card" for row in boxes)
        things = np.zeros_like(labels)
        for number, row in enumerate(boxes, start=1):
            corners = np.float32([row[side] for side in ("left", "top", "right", "bottom")]) * (rgb.shape[1::-1] * 2)
            left, top, right, bottom = corners.round().astype(int).tolist()
            box = Box(left, top, right - left, bottom - top)
            mask, _ = teacher.mask_in(rgb, box)
            if row["kind"] == "table":
                labels[masks.erode(mask, 3)] = allowing(TABLE)
                continue
            if row["kind"] in ("hand", "body", "head"):  # the mask may have missed a finger or a sleeve
                labels[box.slices][(things[box.slices] == 0) & (labels[box.slices] != allowing(TABLE))] |= allowing(
                    HAND, BODY
                )
            elif frame:
                labels[masks.dilate(mask, 12) & (labels == allowing(TABLE, OBJECT, DISH))] = allowing(TABLE, DISH)
            labels[mask], things[mask] = allowing(*KINDS[row["kind"]]), number
        yield Scene(rgb, labels, things)


def _path(file: str) -> Path:
    """Resolves a path in the shared folder, or `package:path` inside an installed package."""
    package, _, inner = file.rpartition(":")
    if not package:
        return SHARED / file
    found = importlib.util.find_spec(package) or sys.exit(f"Fitting needs the sample pictures of {package}.")
    return Path(found.origin).parent / inner


def _bare_top(scene: Scene) -> Rgb | None:
    """The largest square of bare table or floor in the scene, or None if it is too small."""
    room = cv2.distanceTransform(np.pad(masks.as_bytes(scene.labels == allowing(TABLE, DISH)), 1), cv2.DIST_C, 3)[
        1:-1, 1:-1
    ]
    half, (y, x) = int(room.max()) - 1, np.unravel_index(room.argmax(), room.shape)
    return scene.rgb[y - half : y + half, x - half : x + half].copy() if half > 60 else None


def _cut_from(scenes: Sequence[Scene], kind: int, whole: bool) -> list[Rgba]:
    cutouts = []
    for scene in scenes:
        for number in np.unique(scene.things[scene.labels == allowing(kind)]):
            mask = scene.things == number
            is_cut = masks.area(mask[[0, -1]]) + masks.area(mask[:, [0, -1]]) > 20
            if masks.area(mask) > 900 and not (whole and is_cut):
                cutouts.append(_small(trimmed(_layer(scene, mask))))
    return cutouts


def _layer(scene: Scene, mask: Mask) -> Rgba:
    return np.dstack([scene.rgb, cv2.GaussianBlur(masks.as_bytes(masks.erode(mask, 1)) * 255, (3, 3), 0)])


def _is_one_thing(cutout: Rgba) -> bool:
    return masks.is_one_piece(masks.dilate(cutout[..., 3] > 60, 1))


def _grips(scene: Scene) -> Iterator[tuple[Rgba, float]]:
    for number in np.unique(scene.things[scene.held]):
        thing = scene.things == number
        hand, box = masks.connected_to(scene.labels == allowing(HAND), masks.dilate(thing, 6)), Box.around(thing)
        frame = box.square(2 * np.abs(np.argwhere(hand | thing)[:, ::-1] - box.centre).max())
        centred = Image.fromarray(_layer(scene, hand)).crop((frame.x, frame.y, *np.add(frame[:2], frame[2:])))
        if masks.area(hand) > max(4000, 0.5 * masks.area(thing)):  # skip grips that show only a fingertip
            yield _small(np.array(centred), 400), max(box[2:]) / frame.width


def _stamps() -> list[Rgba]:
    """Tux Paint's stamps and the drawn objects, without the held-out stamps or any that share their names."""
    held_out = {_kind(stamp.path) for stamp in stamps() if stamp.held_out}
    paths = [path for folder in UNLABELLED_FOLDERS for path in sorted((STAMPS / folder).rglob("*.png"))]
    paths = [path for path in paths if _kind(path) not in held_out and "mirror" not in path.stem]
    others = [_small(trimmed(np.array(Image.open(path).convert("RGBA")))) for path in paths]
    household = [cutout(stamp) for stamp in stamps() if not stamp.held_out] + [one.rgba for one in drawn_objects()]
    return others + 2 * [_small(rgba) for rgba in household]


def _kind(path: Path) -> str:
    return path.stem.lower().split("_")[0]


def _small(rgba: Rgba, side: int = 256) -> Rgba:
    image = Image.fromarray(rgba)
    image.thumbnail((side, side))
    return np.array(image)
