"""Fits the linear read-outs that find objects, cards and people in the model's patch features."""

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression

from api.simulator.sprites import Rgba, load_cutouts
from corpus.photos import SHARED, claim_photos, cutout, stamps
from corpus.scenes import NOTE_WORDS, OBJECT, TABLE, Scene, compose, random_card, random_note
from models.encoder import Encoder, Floats
from models.finders.readout import BODY, HAND
from training.scenes import any_scene
from training.stock import Stock, allowing
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Rgb

SCENES, PERSON_SCENES = 450, 900
PATCHES_KEPT = 90


def fit_locator(encoder: Encoder) -> dict[str, list]:
    """Fits on composed scenes, outlines the real photos with that read-out and GrabCut, then refits on both."""
    random = np.random.default_rng(0)
    cutouts = [cutout(stamp) for stamp in stamps() if not stamp.held_out]
    cutouts += [sprite.rgba for sprite in load_cutouts(SHARED / "cutouts")]
    composed = [_examples(encoder, _scene(random, cutouts), random) for _ in range(SCENES)]
    readout = _fit(composed)
    photos = [read_picture(photo.path, 320).rgb for photo in claim_photos() if not photo.held_out]
    outlined = [_outlined(rgb, encoder.encode_picture(rgb).patches, readout) for rgb in photos]
    real = [_examples(encoder, view, random) for scene in outlined for view in (scene, _reframed(scene, random))]
    readout = _fit(composed + real)
    weights, bias = readout.coef_[1:] - readout.coef_[0], readout.intercept_[1:] - readout.intercept_[0]
    return {"weights": weights.astype(float).round(4).tolist(), "bias": bias.astype(float).round(4).tolist()}


def fit_person(encoder: Encoder, stock: Stock) -> list[float]:
    """Fits a read-out for hands, faces and worn clothes on the detector's scenes. Returns weights, then bias."""
    features, labels = [], []
    for seed in range(PERSON_SCENES):
        random = np.random.default_rng(seed)
        scene = (
            any_scene(random, stock, encoder.record.image_side, is_close=True)
            if seed % 4
            else stock.scenes[seed // 4 % len(stock.scenes)]
        )
        patches = encoder.encode_picture(scene.rgb).patches
        is_person = np.float32(scene.labels & ~np.uint8(allowing(HAND, BODY)) == 0)
        cover = cv2.resize(is_person, patches.shape[:2], interpolation=cv2.INTER_AREA).ravel()
        kept = random.permutation(np.flatnonzero((cover > 0.6) | (cover == 0)))[:PATCHES_KEPT]
        features.append(patches.reshape(len(cover), -1)[kept])
        labels.append(cover[kept] > 0)
    readout = _fit(list(zip(features, labels, strict=True)))
    return np.append(readout.coef_[0], readout.intercept_).astype(float).round(4).tolist()


def _scene(random: np.random.Generator, cutouts: list[Rgba]) -> Scene:
    thing = cutouts[random.integers(len(cutouts))] if random.random() < 0.8 else None
    if thing is not None and random.random() < 0.4:  # shuffle the channels, so that colour is no cue
        thing = thing[..., [*random.permutation(3), 3]]
    chance = random.random()
    note = random_note(random, str(random.choice(NOTE_WORDS)))
    return compose(random, thing, random_card(random) if chance < 0.45 else note if chance < 0.55 else None)


def _examples(encoder: Encoder, scene: Scene, random: np.random.Generator) -> tuple[Floats, np.ndarray]:
    patches = encoder.encode_picture(scene.rgb).patches
    cover = cv2.resize(np.eye(3, dtype=np.float32)[scene.labels], patches.shape[:2], interpolation=cv2.INTER_AREA)
    cover = cover.reshape(-1, 3)
    # The threshold is low because a pen covers a third of a patch at most.
    labels = np.where(cover[:, OBJECT] > 0.3, OBJECT, cover.argmax(axis=1))
    weights = np.where(labels == TABLE, 1.0, 3.0)
    kept = random.choice(len(labels), PATCHES_KEPT, replace=False, p=weights / weights.sum())
    return patches.reshape(len(labels), -1)[kept], labels[kept]


def _fit(examples: list[tuple[Floats, np.ndarray]]) -> LogisticRegression:
    features, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
    return LogisticRegression(C=0.003, max_iter=300).fit(features, labels)


def _outlined(rgb: Rgb, patches: Floats, readout: LogisticRegression) -> Scene:
    """Labels a real photo with GrabCut. It assumes that there is no card, and that the object is near the middle."""
    size = (128, 128)
    chance = 1 - readout.predict_proba(patches.reshape(-1, patches.shape[-1]))[:, TABLE].reshape(patches.shape[:2])
    chance = cv2.resize(cv2.GaussianBlur(chance, (3, 3), 0.6), size)
    distance = np.hypot(*np.mgrid[-1:1:128j, -1:1:128j])
    chance = chance / chance.max() * np.clip(1.6 - distance, 0, 1)
    guess = np.select([chance > 0.9, chance > 0.4, chance > 0.05], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD])
    guess = guess.astype(np.uint8)
    cv2.setRNGSeed(0)
    if (guess & 1).any():
        small = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
        cv2.grabCut(small, guess, None, np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    return Scene(rgb, cv2.resize(guess & 1, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST))


def _reframed(scene: Scene, random: np.random.Generator) -> Scene:
    """Pads the scene unevenly, so that the read-out cannot learn that objects are in the middle."""
    height, width = scene.labels.shape
    margins = [int(side * random.uniform(0, 0.7)) for side in (height, height, width, width)]
    rgb = cv2.copyMakeBorder(scene.rgb, *margins, cv2.BORDER_REPLICATE)
    return Scene(rgb, cv2.copyMakeBorder(scene.labels, *margins, cv2.BORDER_CONSTANT, value=TABLE))
