"""Which colours are on an object, however little of each, and where."""

from dataclasses import dataclass

import cv2
import numpy as np

from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.resize import fit_within, resize_mask
from verifier.observe import light
from verifier.observe.colour import ColourReader
from verifier.observe.view import Contour, ObjectView

SIDE = 160
CLEAR_FROM = 0.75
"""The vote above which a pixel is clearly of one colour. Shadows and edges fall between colours, and score less."""
MOST_PATCHES = 6


@dataclass(frozen=True, eq=False)
class Palette:
    shares: dict[str, float]
    clear_shares: dict[str, float]
    """The fraction of the object that is clearly of each colour, in patches wider than an edge."""
    around: dict[str, float]
    """The shares just outside the outline. The table's colour leaks in through a handle or a rough outline."""
    pixels: dict[str, Mask]
    zoom: float

    def patches(self, colour: str, view: ObjectView) -> tuple[Contour, ...]:
        found = sorted(masks.contours(masks.closing(self.pixels[colour], 1)), key=cv2.contourArea, reverse=True)
        large = [it for it in found[:MOST_PATCHES] if cv2.contourArea(it) >= max(3, 0.05 * cv2.contourArea(found[0]))]
        return tuple(view.contour((cv2.approxPolyDP(it, 1, closed=True) + 0.5) * self.zoom) for it in large)


def read_palette(reader: ColourReader, view: ObjectView) -> Palette:
    rgb, mask, _ = view.crop
    small = fit_within(rgb, SIDE)
    mask = resize_mask(mask, *small.shape[1::-1])
    inner = masks.erode(mask, 1 if view.is_cut_out else 2)
    inner, ring = inner if inner.sum() > 0.3 * mask.sum() else mask, masks.ring(mask, 3, 9)
    # A tinted white and a pale colour have the same pixels, so both readings are averaged, as for the main colour.
    readings = [small] if view.white or view.is_cut_out else [small, light.relit(small, light.guessed_gains(small))]
    votes = np.mean([reader.votes(it.reshape(-1, 3)) for it in readings], axis=0).reshape(*mask.shape, -1)
    names, best = reader.pixel_names, votes.argmax(axis=2)
    clear = [masks.opening((votes[..., at] > CLEAR_FROM) & inner, 1) for at in range(len(names))]
    return Palette(
        shares=dict(zip(names, votes[inner].mean(axis=0).tolist(), strict=True)),
        clear_shares={name: masks.share(it, inner) for name, it in zip(names, clear, strict=True)},
        around=dict(zip(names, (votes[ring].sum(axis=0) / max(1, ring.sum())).tolist(), strict=True)),
        pixels={name: (best == at) & inner for at, name in enumerate(names)},
        zoom=len(rgb) / len(small),
    )
