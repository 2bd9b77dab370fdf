"""From a picture to its objects, cards and people."""

import hashlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.heads import JOINING_FILE, RATING_FILE
from models.finders.labelled_boxes import BoxNetwork
from models.finders.networks import NETWORKS, recipe
from models.finders.readout import CARD, OBJECT, READOUT_FILE
from models.finders.segmenter import Segmenter
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect import labelled
from verifier.detect.cards import is_print, marked_cards, outline_of, read_cards, unread_card
from verifier.detect.detection import Detected
from verifier.detect.feature_map import FeatureMapper
from verifier.detect.instances import Instance
from verifier.detect.objects import Objects, is_held
from verifier.detect.pairing import pair_up
from verifier.detect.search import MOST_THINGS, SURE_FROM, Search, cut_out
from verifier.detect.segmenting import Window, framed
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Mask, Rgb
from verifier.imaging.region import Region

SUBJECT_PATCHES, TABLE_PATCHES, MOST_PATCHES = 600, 1100, 2300
"""Patch budgets: for a picture of one object, for a table of many, and for a second pass on tiny or crowded objects."""
TINY_BELOW, CROWDED_FROM = 10, 25
"""A second pass runs if the typical object covers fewer cells than this, or if there are at least this many objects."""
SCRAP_SCORE, SCRAP_AREA = 0.65, 0.5
"""A mask may be dropped as a scrap if it is under both this predicted IoU and this fraction of the median area."""
SMALLEST_SIDE = 16
"""In pixels. Nothing is detected in a picture with a shorter side."""
SMALLEST_PERSON = 6
"""The minimum area of a hand or a body, in map cells."""


class Detector:
    """Thread-safe. If `boxes` is given, that network locates the objects, and the other steps are unchanged."""

    def __init__(self, features: FeatureNetwork, segmenter: Segmenter, boxes: BoxNetwork | None = None) -> None:
        self.mapper, self._segmenter, self._boxes = FeatureMapper(features), segmenter, boxes
        weights = hashlib.sha256(
            b"".join(it.read_bytes() for it in (READOUT_FILE, RATING_FILE, JOINING_FILE))
        ).hexdigest()
        self.fingerprint = repr([NETWORKS, *map(recipe, NETWORKS), weights, boxes and boxes.fingerprint])

    def search(self, rgb: Rgb, frame: Box, patches: float) -> Search:
        """Maps one part of a picture, for a caller that knows where to look. The segmenter only runs on demand."""
        return Search(self._segmenter, rgb, self.mapper.map(rgb, frame, patches))

    def detect(self, rgb: Rgb, readers: CardReaders, most: int = MOST_THINGS) -> Detected:
        """Finds up to `most` objects, held ones first and then the thickest. For one subject, pass a small `most`."""
        if min(rgb.shape[:2]) < SMALLEST_SIDE:
            return Detected()
        with ThreadPoolExecutor(1) as beside:
            wide = beside.submit(self._whole, rgb, TABLE_PATCHES if most == MOST_THINGS else SUBJECT_PATCHES)
            marked, search = marked_cards(readers.markers, rgb, Box(0, 0, *rgb.shape[1::-1])), wide.result()

        if self._boxes:
            things = [
                it for it in labelled.objects(self._boxes, search) if not is_print(readers.faces, marked, search, it)
            ]
            paper, is_complete = search.probability(CARD), len(things) <= most
        else:
            found = Objects(search, self.mapper, readers.faces, marked, most)
            things, is_complete = [*found.found, *found.dishes(marked)], found.is_complete
            paper = np.maximum(search.probability(CARD), search.wide.cells(*found.printed))
        papers = search.find(paper, [*(it.region for it in marked), *(it.region for it in things)], most=most + 1)
        hands = _regions(search, search.hands)
        things, cards, blanks = read_cards(things, papers, marked, hands, readers, rgb)
        objects, cards = _with_blanks(things, cards, blanks)
        objects = _without_scraps(search, objects, cards)
        return Detected(
            objects=[it.region for it in objects],
            cards=cards,
            held=[it.region for it in objects if is_held(search, it.region)],
            blanks=[it.region for it in objects if any(it is blank for blank in blanks)],
            hands=hands,
            bodies=_regions(search, search.people & ~search.hands),
            is_complete=is_complete and len(papers) <= most,
        )

    def in_box(self, rgb: Rgb, box: Box) -> Region | None:
        """The object that someone drew a box around."""
        return cut_out(Window(self._segmenter, rgb, framed(box, Box(0, 0, rgb.shape[1], rgb.shape[0]))), box)

    def close(self) -> None:
        if self._boxes:
            self._boxes.close()

    def _whole(self, rgb: Rgb, patches: int) -> Search:
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        search = self.search(rgb, whole, patches)
        areas = [
            masks.area(it) for it in masks.blobs((search.wide.probability(OBJECT, CARD) > SURE_FROM) | search.hands, 2)
        ]
        inner = (search.wide.probability(OBJECT) > SURE_FROM) & (search.wide.maps.outline < 0.5)
        has_detail = whole.area > 2 * patches * PATCH_SIDE**2
        is_crowded = patches == TABLE_PATCHES and len(masks.blobs(inner, 3)) >= CROWDED_FROM
        usual = np.median if patches == TABLE_PATCHES else np.max  # a subject is the largest thing
        if has_detail and areas and (is_crowded or usual(areas) < TINY_BELOW):
            return self.search(rgb, whole, MOST_PATCHES)
        return search


def _without_scraps(search: Search, objects: list[Instance], cards: list[SeenCard]) -> list[Instance]:
    """Drops small, low-scoring masks, usually bits of cord or stains, unless they are held or paired with a card."""
    paired = pair_up(regions := [it.region for it in objects], cards)
    small = SCRAP_AREA * float(np.median([it.area for it in regions] or [0]))
    return [
        it
        for at, it in enumerate(objects)
        if it.score > SCRAP_SCORE or it.region.area > small or at in paired or is_held(search, it.region)
    ]


def _regions(search: Search, cells: Mask) -> list[Region]:
    return [Region.within(search.bounds, blob) for blob in masks.blobs(cells, SMALLEST_PERSON)]


def _with_blanks(
    objects: list[Instance], cards: list[SeenCard], blanks: list[Instance]
) -> tuple[list[Instance], list[SeenCard]]:
    """An illegible paper of the other cards' size becomes an unread card. Any other may become an object."""
    usual = float(np.median([card.region.area for card in cards])) if cards else None
    for blank in blanks:
        corners, is_straight = outline_of(blank.region)
        top = Region.of_polygon(corners)
        is_under = any(it.region.share_in(top) > (0.5 if is_straight else 0) for it in objects)
        if usual and 0.45 * usual <= blank.region.area <= 2 * usual:
            cards.append(unread_card(blank.region))
        elif not is_under and not (usual and blank.region.area < usual):
            objects.append(blank)
    return objects, cards
