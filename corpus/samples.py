"""Every picture that the fits and the accuracy benchmarks observe, with its ground truth."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from api.services.check.referee import load_photo
from api.simulator.objects import drawn_objects
from api.simulator.sprites import Rgba
from api.simulator.stills import still_photo
from corpus.photos import AMATEUR_CLAIMS, Labelled, claim_photos, cutout, stamps
from corpus.pictured import CARRIERS, pictured
from corpus.scenes import NOTE_WORDS, OBJECT, compose, random_card, random_note
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Mask, Rgb

PAINTS = {
    "black": (30, 30, 33),
    "white": (240, 240, 236),
    "grey": (135, 135, 138),
    "red": (200, 35, 40),
    "orange": (240, 125, 30),
    "yellow": (240, 210, 40),
    "green": (50, 150, 70),
    "blue": (40, 90, 200),
    "purple": (125, 55, 165),
    "pink": (245, 140, 180),
    "brown": (115, 70, 40),
}
PATTERNS = ("striped", "spotted", "checked")


@dataclass(frozen=True, eq=False)
class Sample:
    group: str
    half: int
    rgb: Rgb
    label: Labelled | None = None
    """None where there is no object."""
    mask: Mask | None = None
    paints: tuple[str, ...] = ()
    """The object's colours, if it was repainted."""
    pattern: str = ""
    carrier: str = ""
    """Set if the labelled thing is only pictured on something: a phone, a tablet, a page or a packet."""


def _lit(rgb: Rgb, gains: tuple[float, float, float], noise: float) -> Rgb:
    grain = np.random.default_rng(0).normal(0, noise, (*rgb.shape[:2], 1))
    return np.clip(rgb * np.array(gains) + grain, 0, 255).astype(np.uint8)


def _shrunk(rgb: Rgb, side: int) -> Rgb:
    return cv2.resize(rgb, None, fx=side / max(rgb.shape), fy=side / max(rgb.shape), interpolation=cv2.INTER_AREA)


CONDITIONS: dict[str, Callable[[Rgb], Rgb]] = {
    "dim lamp": lambda rgb: _lit(rgb, (0.33, 0.3, 0.26), noise=3),
    "warm tint": lambda rgb: _lit(rgb, (1.05, 0.92, 0.72), noise=0),
    "blur": lambda rgb: cv2.GaussianBlur(rgb, (0, 0), max(rgb.shape) / 150),
    "120 pixels": lambda rgb: _shrunk(rgb, 120),
}


def everything() -> Iterator[Sample]:
    yield from photos()
    yield from amateur_photos()
    yield from spoiled()
    yield from composed()
    yield from repainted()
    yield from only_pictured()
    yield from without_object()


def photos() -> Iterator[Sample]:
    for photo in claim_photos():
        yield Sample("photo", photo.half, read_picture(photo.path).rgb, photo)


def amateur_photos() -> Iterator[Sample]:
    for photo in claim_photos(AMATEUR_CLAIMS):
        yield Sample("amateur photo", photo.half, load_photo(photo.path).rgb, photo)


def drawn() -> Iterator[Sample]:
    """The simulator's objects, for use when the test photos are not available."""
    for sprite in drawn_objects():
        yield Sample("drawn", 0, still_photo(sprite).rgb, Labelled(Path(sprite.name), (sprite.name,), sprite.colour))


def spoiled() -> Iterator[Sample]:
    """Each photo under each poor condition."""
    for photo in photos():
        for condition, spoil in CONDITIONS.items():
            yield Sample(condition, photo.half, spoil(photo.rgb), photo.label)


def composed() -> Iterator[Sample]:
    """Each cut-out on a table, on a card that names some other colour, and with its mask as the watcher gives it."""
    for stamp, random in _seeded_stamps(0):
        rgba = cutout(stamp)
        yield Sample("on a table", stamp.half, compose(random, rgba, None).rgb, stamp)
        yield Sample("on a card", stamp.half, compose(random, rgba, random_card(random)).rgb, stamp)
        scene = compose(random, rgba, None, tint=0.02)
        yield Sample("masked", stamp.half, scene.rgb, stamp, scene.labels == OBJECT)


def repainted() -> Iterator[Sample]:
    """Cut-outs in two colours, by halves and in patterns."""
    for stamp, random in _seeded_stamps(1):
        for pattern in ("", str(random.choice(PATTERNS))):
            paints = tuple(map(str, random.choice(list(PAINTS), 2, replace=False)))
            scene = compose(random, _painted(cutout(stamp), paints, pattern, random), None, tint=0.03)
            yield Sample("repainted", stamp.half, scene.rgb, stamp, paints=paints, pattern=pattern)


def only_pictured() -> Iterator[Sample]:
    """Each cut-out, and some whole photos, on two kinds of carrier: as a photo, and with the carrier's mask."""
    whole = [photo for photo in claim_photos() if photo.things][::4]
    shown = [(stamp, cutout(stamp)) for stamp in stamps()]
    shown += [(photo, cv2.cvtColor(read_picture(photo.path, 400).rgb, cv2.COLOR_RGB2RGBA)) for photo in whole]
    for label, rgba in shown:
        if {"smartphone", "keypad-phone", "laptop", "notepad"}.isdisjoint(label.things):
            random = np.random.default_rng([2, zlib.crc32(label.path.name.encode())])
            for masked, carrier in enumerate(map(str, random.choice(CARRIERS, 2, replace=False))):
                scene = compose(random, pictured(carrier, rgba, random), None, tint=0.03)
                mask = scene.labels == OBJECT if masked else None
                yield Sample(
                    "pictured, masked" if masked else "pictured", label.half, scene.rgb, label, mask, carrier=carrier
                )


def without_object() -> Iterator[Sample]:
    random = np.random.default_rng(0)
    for index in range(48):
        card, note = random_card(random), random_note(random, NOTE_WORDS[index % len(NOTE_WORDS)])
        half = index // 24
        yield Sample("empty table", half, compose(random, None, None).rgb)
        yield Sample("bare card", half, card[..., :3].copy() if index % 4 == 0 else compose(random, None, card).rgb)
        yield Sample("note", half, note[..., :3].copy() if index % 3 == 0 else compose(random, None, note).rgb)


def _seeded_stamps(seed: int) -> Iterator[tuple[Labelled, np.random.Generator]]:
    for stamp in stamps():
        yield stamp, np.random.default_rng([seed, zlib.crc32(stamp.path.name.encode())])


def _painted(rgba: Rgba, paints: tuple[str, ...], pattern: str, random: np.random.Generator) -> Rgba:
    rgba = cv2.resize(rgba, None, fx=300 / max(rgba.shape), fy=300 / max(rgba.shape))
    down, across = np.indices(rgba.shape[:2])
    along, period = down if rgba.shape[0] > rgba.shape[1] else across, int(random.integers(16, 28))
    second = {
        "": along > np.quantile(along[rgba[..., 3] > 127], random.uniform(0.35, 0.65)),
        "striped": along // period % 2 == 0,
        "checked": (down // period + across // period) % 2 == 0,
        "spotted": np.hypot(down % (2 * period) - period, across % (2 * period) - period) < 0.6 * period,
    }[pattern]
    grey = rgba[..., :3].mean(axis=2)
    shading = np.clip(1 + 0.35 * np.log((grey + 20) / (np.median(grey[rgba[..., 3] > 127]) + 20)), 0.6, 1.25)
    paint = np.where(second[..., None], PAINTS[paints[1]], PAINTS[paints[0]]) * shading[..., None]
    return np.dstack([np.clip(paint, 0, 255).astype(np.uint8), rgba[..., 3]])
