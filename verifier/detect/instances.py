"""Proposes and scores candidate masks for the thing on some cells of the map.

The read-out's own mask is the first candidate. Where it is in doubt, the segmenter proposes more. A small fitted
network predicts each one's IoU: a good mask holds one kind, is coherent, and ends where the map shows an outline.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from models.encoder import Floats
from models.finders.heads import RATING_FILE, predicted
from models.finders.readout import CARD, HAND, affinity
from verifier.detect.feature_map import FeatureMap
from verifier.detect.segmenting import GRID, Proposal, Window
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask
from verifier.imaging.region import Region

THING_FROM, WHOLE_FROM, PLAIN_FROM = 0.3, 0.5, 0.92
"""Thresholds of predicted IoU: to keep a mask, to accept it as a whole object, and to skip the segmenter."""
_SAME_MASK = 0.94
_LOOSE = 0.5
"""Pixels whose logits are less than this far below zero still connect two pieces of a mask."""


class Instance(NamedTuple):
    region: Region
    score: float
    """The mask's predicted IoU with a whole thing."""
    kinds: Floats
    """The mean probability of each of the read-out's kinds, inside the mask."""
    appearance: Floats
    embedding: Floats

    @staticmethod
    def seen_in(view: FeatureMap, region: Region, score: float) -> "Instance":
        return Instance(region, score, view.kinds_in(region), view.appearance(region), view.embedding_in(region))


class MaskCues(NamedTuple):
    """The rating network's input features, which tell a whole thing from a part, a pair or a shadow."""

    is_pointed: float
    is_boxed: float
    """1 for a box prompt, which the segmenter will fill with anything. The read-out's own mask has neither flag."""
    quality: float
    stability: float
    agreement: float
    """The mask's best IoU with a mask from the other kind of prompt."""
    purity: float
    """The mean probability of the wanted kind inside the mask."""
    is_card: float
    is_hand: float
    cohesion: float
    """The mean affinity of the mask's cells to their mean embedding."""
    least_cohesion: float
    support: float
    """The mask's soft IoU with all the cells of the wanted kind that have a similar embedding."""
    spill: float
    """The fraction of a ring around the mask that has the wanted kind and a similar embedding."""
    neighbours: float
    """The fraction of that ring that has the wanted kind, whatever its embedding."""
    outlined: float
    weakest_outline: float
    seam: float
    """How much predicted outline runs through the mask's interior."""
    coverage: float
    """The fraction of the prompting cells that the mask covers."""
    taken: float
    """The fraction of the mask that belongs to things already found."""
    log_area: float
    """The scaled logarithm of the mask's area in cells."""
    fill: float
    """The fraction of its window that the mask fills."""
    solidity: float
    """The mask's area over that of its convex hull."""
    squareness: float
    """The mask's area over that of its smallest enclosing rectangle."""
    second_lobe: float
    """The thickness of the mask's second lobe over that of its first, or 0. Two touching things make two lobes."""
    cut: float
    """The fraction of the mask's edge that the window cuts, not counting the picture's own edge."""


class Candidate(NamedTuple):
    proposal: Proposal
    cues: MaskCues
    score: float


class Candidates:
    """The candidate masks for one thing in one window. The maps are resampled to the segmenter's output grid."""

    def __init__(
        self, view: FeatureMap, window: Window, bounds: Box, probability: Floats, cells: Mask, taken: Mask
    ) -> None:
        """`cells` marks the thing on the view's map, and `probability` is the map of the wanted kind."""
        self._window, frame, maps = window, window.frame, view.maps
        layers = [probability, cells, taken, maps.kinds[..., CARD], maps.kinds[..., HAND], maps.outline]
        self._probability, own, self._taken, self._card, self._hand, self._outline = view.over(frame, GRID, layers)
        self._embedding = view.embedding_over(frame, GRID)
        self._own, self._box = own >= own.max() / 2, Region.within(view.frame, cells).box
        self._cell = GRID * view.cell_side / frame.area**0.5
        self._reach = int(np.clip(round(self._cell), 1, 6))
        self._near_outline = cv2.dilate(self._outline, masks.disc(self._reach))
        self._rim = np.zeros((GRID, GRID), bool)
        self._rim[0], self._rim[-1] = frame.y > bounds.y, frame.y + frame.height < bounds.y + bounds.height
        self._rim[:, 0], self._rim[:, -1] = frame.x > bounds.x, frame.x + frame.width < bounds.x + bounds.width

    def from_map(self) -> list[Candidate]:
        near = masks.dilate(self._own, self._reach)
        logits = 8 * (self._probability * self._affinity_to(self._own) ** 0.5 * near - 0.5)
        return _rated(
            [(it, self._cues(it, False, False, 0)) for it in self._distinct([Proposal(self._window.frame, logits, 0)])]
        )

    def from_segmenter(self, wider: Box | None = None) -> list[Candidate]:
        """Prompts with the cells' deepest point and their box, and with `wider` in case they are only a part."""
        frame, depth = self._window.frame, masks.depth(self._own) * self._probability * (1.2 - self._outline)
        row, column = np.unravel_index(depth.argmax(), depth.shape)
        point = frame.x + (column + 0.5) / GRID * frame.width, frame.y + (row + 0.5) / GRID * frame.height
        boxes = [self._box, wider] if wider and wider.iou(self._box) < 0.85 else [self._box]
        pointed = self._distinct(self._window.at_point((float(point[0]), float(point[1]))))
        boxed = self._distinct([it for box in boxes for it in self._window.in_box(box.intersection(frame))])
        described = []
        for proposals, others in ((pointed, boxed), (boxed, pointed)):
            for proposal in proposals:
                agreement = max((masks.iou(proposal.mask, other.mask) for other in others), default=0)
                described.append((proposal, self._cues(proposal, proposals is pointed, proposals is boxed, agreement)))
        return _rated(described)

    def _distinct(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """Drops duplicates, and keeps only each mask's piece on the cells. `joining` decides about other pieces."""
        kept: list[Proposal] = []
        for proposal in sorted(proposals, key=lambda it: -it.quality):
            pieces = masks.blobs(masks.closing(proposal.logits > -_LOOSE, 1) | proposal.mask)
            if piece := max(((masks.share(it, self._own), rank) for rank, it in enumerate(pieces)), default=None):
                own = replace(
                    proposal, logits=np.where(pieces[piece[1]], proposal.logits, np.minimum(proposal.logits, -_LOOSE))
                )
                is_new = all(masks.iou(own.mask, other.mask) < _SAME_MASK for other in kept)
                kept += [own] if piece[0] > 0.1 and own.logits.max() > 0.1 and is_new else []
        return kept

    def _affinity_to(self, mask: Mask) -> Floats:
        weights = self._probability[mask] + 1e-3
        return affinity(self._embedding, weights @ self._embedding[mask] / weights.sum())

    def _cues(self, proposal: Proposal, is_pointed: bool, is_boxed: bool, agreement: float) -> MaskCues:
        mask, reach = proposal.mask, self._reach
        filled, alike, area = masks.fill_holes(mask), self._affinity_to(mask), masks.area(mask)
        edge, beyond = filled & ~masks.erode(filled, 1), masks.ring(filled, reach - 1, 2 * reach)
        edge_outline = np.sort(self._near_outline[edge]) if edge.any() else np.zeros(1)
        kin, points = self._probability * alike, np.vstack(masks.contours(mask))
        on_rim, shared = masks.area(filled & self._rim), float(kin[mask].sum())
        seam = float(np.square(self._outline[masks.erode(mask, 2 * reach)]).sum()) / self._cell / max(4.0, area**0.5)
        return MaskCues(
            is_pointed,
            is_boxed,
            proposal.quality,
            proposal.stability,
            agreement,
            float(self._probability[mask].mean()),
            float(self._card[mask].mean()),
            float(self._hand[mask].mean()),
            float(alike[mask].mean()),
            float(np.partition(alike[mask], area // 10)[area // 10]),
            shared / (area + float(kin.sum()) - shared),
            float(kin[beyond].sum()) / max(1, masks.area(beyond)),
            float(self._probability[beyond].sum()) / max(1, masks.area(beyond)),
            float(edge_outline.mean()),
            float(edge_outline[len(edge_outline) // 10]),
            min(2.0, seam),
            masks.share(masks.dilate(mask, reach), self._own),
            float(self._taken[mask].mean()),
            float(np.log(area / self._cell**2 + 1) / 5),
            area / mask.size,
            min(1.0, area / (cv2.contourArea(cv2.convexHull(points)) + 1)),
            min(1.0, area / (float(np.prod(cv2.minAreaRect(points)[1])) + 1)),
            _second_lobe(mask),
            on_rim / max(1, on_rim + masks.area(edge)),
        )


def _second_lobe(mask: Mask) -> float:
    depth = masks.depth(mask)
    peaks = sorted(float(depth[lobe].max()) for lobe in masks.blobs(depth > 0.4 * depth.max()))
    return peaks[-2] / peaks[-1] if len(peaks) > 1 else 0.0


def _rated(described: Sequence[tuple[Proposal, MaskCues]]) -> list[Candidate]:
    scores = predicted(RATING_FILE, [cues for _, cues in described]).tolist() if described else []
    return [Candidate(*pair, score) for pair, score in zip(described, scores, strict=True)]
