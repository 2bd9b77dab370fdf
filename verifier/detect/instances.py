"""From the spots that show some kind of thing to one mask for each thing.

The feature map says where to prompt the segmenter. A small fitted network then rates each mask that it proposes: a
whole thing holds only its kind, ends where the map sees an outline, and has no outline across it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.mask_rating import expected_iou
from models.finders.readout import CARD
from verifier.detect.feature_map import FeatureMap
from verifier.detect.segmenting import Proposal, Window
from verifier.imaging import masks
from verifier.imaging.geometry import Mask
from verifier.imaging.region import Region

SMALLEST_SEED = 3
"""In cells."""
THING_FROM, WHOLE_FROM = 0.4, 0.5
"""The expected IoU, from which a mask is kept; and from which it may be an object by itself."""


class Cues(NamedTuple):
    """What tells a whole thing from a part, a pair or a shadow."""

    quality: float
    stability: float
    is_boxed: float
    """Prompted by a box, which the segmenter will fill with anything."""
    agreement: float
    """Its IoU with the likest mask of the other kind of prompt."""
    purity: float
    """The probability of the kind, inside the mask."""
    is_card: float
    spill: float
    """How much of its edge has more of the kind beyond it, and no outline."""
    neighbours: float
    """How much of its edge has more of the kind beyond it."""
    outlined: float
    weakest_outline: float
    seam: float
    """How much outline runs through its inside."""
    coverage: float
    """Of the piece that prompted it."""
    dominance: float
    """Its share of all that the piece is joined to."""
    log_area: float
    solidity: float
    """Its share of its convex hull."""
    squareness: float
    """Its share of the smallest rectangle around it."""
    scatter: float
    """Its share that lies outside its largest blob."""
    cut: float
    """How much of its edge is the view's."""


@dataclass(frozen=True, eq=False)
class Prospect:
    """One view, searched for one kind of thing."""

    view: FeatureMap
    window: Window
    probability: Floats

    def instances(self, wanted: Mask, known: Sequence[Region], most: int = 8) -> Iterator[tuple[Region, float]]:
        """The things that lie on the `wanted` cells and are not `known`, each with its expected IoU."""
        spots, explained = self.probability > 0.5, masks.dilate(self.view.cells(*known), 1)
        for _ in range(most):
            left = spots & ~explained
            piece = next((it for it in pieces(left, self.view.maps.outline) if _is_seed(it, wanted, explained)), None)
            if piece is None:
                return
            if rated := [pair for pair in self.candidates(piece, left) if pair[1].coverage > 0.2]:
                scores = expected_iou(np.array([cues for _, cues in rated]))
                if (score := float(scores.max())) > THING_FROM:
                    region = rated[int(scores.argmax())][0]
                    explained |= masks.dilate(self.view.cover(region) > 0.15, 1)
                    yield region, score
            if masks.share(explained, piece) < 0.2:
                explained |= piece

    def candidates(self, piece: Mask, spots: Mask) -> list[tuple[Region, Cues]]:
        """From the piece's deepest point, from its box, and from the box of all that it is joined to."""
        view, joined = self.view, masks.connected_to(spots, piece)
        depth = masks.depth(piece) * self.probability * (1.2 - view.maps.outline)
        row, column = np.unravel_index(depth.argmax(), piece.shape)
        pointed = self.window.at_points(
            tuple((column + 0.5, row + 0.5) / np.array(view.size) * view.frame[2:] + view.frame[:2])
        )
        own, whole = (Region.within(view.frame, cells).box for cells in (piece, joined))
        boxed = [it for box in ([own] if whole.overlap(own) > 0.85 else [own, whole]) for it in self.window.in_box(box)]
        covers = {it: view.cover(it.region) for it in (*pointed, *boxed)}
        rated = []
        for proposal, cover in covers.items():
            others = pointed if proposal in boxed else boxed
            agreement = max((masks.iou(cover > 0.3, covers[other] > 0.3) for other in others), default=0)
            if cover.max() > 0.15:
                rated.append(
                    (proposal.region, self._cues(proposal, cover, proposal in boxed, agreement, piece, joined))
                )
        return rated

    @cached_property
    def _near_outline(self) -> Floats:
        return np.asarray(cv2.dilate(self.view.maps.outline, masks.disc(1)), np.float32)

    def _cues(
        self, proposal: Proposal, cover: Floats, is_boxed: bool, agreement: float, piece: Mask, joined: Mask
    ) -> Cues:
        touched, mask = cover > 0.15, proposal.region.mask
        filled, weights = masks.fill_holes(touched), cover**2 / (cover**2).sum()
        edge, beyond, inside = filled & ~masks.erode(filled, 1), masks.ring(filled, 0, 1), masks.erode(touched, 2)
        edge_outline = self._near_outline[edge] if edge.any() else np.zeros(1)
        contours = masks.contours(mask)
        points, areas = np.vstack(contours), [cv2.contourArea(contour) + 1 for contour in contours]
        on_rim = masks.area(filled[[0, -1]]) + masks.area(filled[:, [0, -1]])
        return Cues(
            proposal.quality,
            proposal.stability,
            is_boxed,
            agreement,
            float((weights * self.probability).sum()),
            float((weights * self.view.maps.chances[..., CARD]).sum()),
            float((self.probability * (1 - self._near_outline))[beyond].sum()) / max(1, masks.area(beyond)),
            float(self.probability[beyond].sum()) / max(1, masks.area(beyond)),
            float(edge_outline.mean()),
            float(np.quantile(edge_outline, 0.1)),
            min(2.0, float((self.view.maps.outline[inside] ** 2).sum()) / max(4.0, masks.area(filled) ** 0.5)),
            masks.share(masks.dilate(touched, 1), piece),
            masks.share(masks.dilate(touched, 1), joined),
            float(np.log(cover.sum() + 1) / 5),
            min(1.0, masks.area(mask) / (cv2.contourArea(cv2.convexHull(points)) + 1)),
            min(1.0, masks.area(mask) / (float(np.prod(cv2.minAreaRect(points)[1])) + 1)),
            1 - max(areas) / sum(areas),
            on_rim / max(1, on_rim + masks.area(edge)),
        )


def pieces(spots: Mask, outline: Floats) -> list[Mask]:
    """Blobs, parted along the outlines that cross them. The largest first."""
    cores, parts = masks.blobs(spots & (outline < 0.3), least_area=6), []
    for blob in masks.blobs(spots, SMALLEST_SEED):
        own = [core for core in cores if (core & blob).any()]
        if len(own) < 2:
            parts.append(blob)
            continue
        nearest = np.argmin([cv2.distanceTransform(masks.as_bytes(~core), cv2.DIST_L2, 3) for core in own], axis=0)
        parts += [masks.connected_to(blob & (nearest == number), core) for number, core in enumerate(own)]
    return sorted(parts, key=lambda part: -masks.area(part))


def _is_seed(piece: Mask, wanted: Mask, explained: Mask) -> bool:
    """A mask is tighter than the map, and leaves slivers of it along its edge."""
    is_sliver = not (piece & ~masks.dilate(explained, 2)).any()
    return not is_sliver and masks.area(piece & wanted) >= max(2, 0.2 * min(masks.area(piece), masks.area(wanted)))
