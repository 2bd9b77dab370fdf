"""A picture that is composed from cut-outs, with a label for every pixel."""

import io

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from api.simulator.cloths import clouds
from api.simulator.sprites import Rgba
from models.finders.readout import BODY, CARD, HAND, OBJECT, TABLE
from training.stock import Scene, allowing
from training.tables import Canvas, random_table
from verifier.imaging import masks
from verifier.imaging.geometry import Box


class Collage:
    def __init__(self, random: Generator, side: int, zoom: float) -> None:
        self.random, self.side = random, side
        self.picture = cv2.resize(random_table(random, round(side / zoom)), (side, side), interpolation=cv2.INTER_CUBIC)
        self.labels = np.full((side, side), allowing(TABLE), np.uint8)
        self.things = np.zeros((side, side), np.uint8)
        # Shadows are tinted by light from the room and from the object.
        self.shadow_tint = np.float32([1 - random.uniform(0, 0.3), 0.95, 1.05])
        self.squeeze = random.choice((1, 1, random.uniform(0.55, 1)))
        self.sun, self.shade = random.normal(0, 0.09, 2), random.uniform(0, 0.75)

    def cover(self, scene: Scene, left: int, top: int, side: int, reach: float) -> None:
        """Covers a square with a rotated crop of a real picture. `reach` is the visible share of its shorter side."""
        random, (height, width) = self.random, scene.labels.shape
        shown = np.argwhere(scene.things if random.random() < 0.6 else scene.labels)
        span = reach * min(height, width)
        near = shown[random.integers(len(shown))][::-1] + random.normal(0, span / 8, 2)
        centre = np.clip(near, min(span, width, height) / 2, np.array([width, height]) - min(span, width, height) / 2)
        turn = random.choice((0, 0, 90, 180, 270)) + random.normal(0, 8)
        to_view = cv2.getRotationMatrix2D(centre.tolist(), turn, side / span)
        to_view[:, 2] += side / 2 - centre
        rgb = cv2.GaussianBlur(scene.rgb, (0, 0), max(0.1, 0.35 * span / side)).astype(np.float32)
        if random.random() < 0.4:  # vary the skin tone, since the real hands are all pale
            rgb[scene.labels == allowing(HAND)] *= skin_tone(random)
        if random.random() < 0.6:  # vary the colour of clothes, since there are few real ones
            worn = scene.labels == allowing(BODY)
            rgb[worn] = np.minimum(255, rgb[worn][:, random.permutation(3)] * random.uniform(0.5, 1.5))
        where, size = (slice(top, top + side), slice(left, left + side)), (side, side)
        self.picture[where] = cv2.warpAffine(rgb, to_view, size, borderMode=cv2.BORDER_REFLECT)
        self.labels[where], things = (
            cv2.warpAffine(theirs, to_view, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)
            for theirs in (scene.labels, scene.things)
        )
        # The picture is mirrored beyond its edges, so each mirror image of a thing gets its own instance number.
        for own in (things == number for number in np.unique(things) if number):
            for blob in masks.blobs(masks.dilate(own, 2)):
                self.things[where][blob & own] = self._next_number()

    def _next_number(self) -> int:
        return min(255, int(self.things.max()) + 1)

    def shaped(self, rgba: Rgba, length: float, degrees: float) -> Rgba:
        """The cut-out as it will appear: resized, rotated, and foreshortened by the picture's slant."""
        size = [max(2, round(side * length / max(rgba.shape[:2]))) for side in rgba.shape[1::-1]]
        image = Image.fromarray(rgba).resize(size, Image.Resampling.BILINEAR, reducing_gap=2)
        image = image.rotate(degrees, Image.Resampling.BILINEAR, expand=True)
        squeezed = image.width, max(1, round(image.height * self.squeeze))
        return np.asarray(image.resize(squeezed, Image.Resampling.BILINEAR))

    def lay(self, rgba: Rgba, centre: NDArray[np.float64], length: float, degrees: float, kind: int) -> None:
        shaped = self.shaped(rgba, length, degrees)
        relief = length * (
            self.random.uniform(0.2, 1.3)
            if kind == OBJECT
            else 0.1
            if kind == CARD
            else self.random.choice((0.02, 0.4))
        )
        height, width = shaped.shape[:2]
        own = Box(round(centre[0] - width / 2), round(centre[1] - height / 2), width, height)
        window = own.grown(round(0.35 * relief)).clipped(self.side, self.side)
        if not window.area:
            return
        layer = Image.new("RGBA", window[2:])
        layer.paste(Image.fromarray(shaped), (own.x - window.x, own.y - window.y))
        pixels, picture = np.asarray(layer), self.picture[window.slices]
        cover = pixels[..., 3] / np.float32(255)
        shadow = cv2.warpAffine(cover, np.c_[np.eye(2), self.sun * relief], window[2:])
        shadow = cv2.blur(shadow, (1 + int(relief * self.random.uniform(0.03, 0.2)),) * 2)
        picture *= 1 - np.float32(self.shade) * shadow[..., None] * self.shadow_tint
        picture += (pixels[..., :3] - picture) * cover[..., None]
        number = self._next_number()
        self.labels[window.slices][cover > 0.4], self.things[window.slices][cover > 0.4] = allowing(kind), number

    def photographed(self) -> Scene:
        random, shape = self.random, self.labels.shape
        light = 1 + random.uniform(0, 0.14) * clouds(random, shape, self.side / 1.5, self.side / 1.5)
        if random.random() < 0.25:  # the photographer's shadow
            light *= 1 - random.uniform(0.1, 0.4) * np.clip(4 * clouds(random, shape, 200, 200) - 3, 0, 1)
        if random.random() < 0.2:  # a lamp's reflection
            self.picture += random.uniform(20, 110) * np.clip(clouds(random, shape, 130, 130) - 0.7, 0, 1)[..., None]
        tint = np.exp(random.normal(0, 0.08) * np.float32([1, 0, -1])) * random.uniform(0.65, 1.15)
        picture = cv2.GaussianBlur(np.float32(self.picture * light[..., None] * tint), (0, 0), random.uniform(0.2, 0.8))
        if random.random() < 0.2:  # the blur of an enlarged low-resolution webcam picture
            picture = cv2.GaussianBlur(picture, (0, 0), random.uniform(1, 2.2))
        if random.random() < 0.06:
            picture[:] = picture.mean(axis=2, keepdims=True)
        picture += random.standard_normal((*shape, 1), np.float32) * random.uniform(0, 3)
        saved = io.BytesIO()
        Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save(saved, "JPEG", quality=int(random.integers(80, 98)))
        return Scene(np.array(Image.open(saved)), self.labels, self.things)


def skin_tone(random: Generator) -> Canvas:
    return np.float32([1, 0.92, 0.85]) ** random.uniform(0, 2) * random.uniform(0.35, 0.9)
