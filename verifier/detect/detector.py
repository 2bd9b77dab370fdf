"""From a picture to its objects, cards and people."""

import hashlib
from collections.abc import Sequence

import numpy as np

from models.finders.features import PATCH_SIDE, FeatureNetwork
from models.finders.labelled_boxes import BoxNetwork
from models.finders.mask_rating import RATING_FILE
from models.finders.networks import NETWORKS, RECIPE
from models.finders.readout import BODY, CARD, DISH, HAND, OBJECT, READOUT_FILE
from models.finders.segmenter import Segmenter
from verifier.cards.reading import CardReaders
from verifier.cards.seen import SeenCard
from verifier.detect import labelled
from verifier.detect.cards import marked_cards, outline_of, read_cards, unread_card
from verifier.detect.closeup import is_cut
from verifier.detect.detection import Detection, Kind
from verifier.detect.feature_map import FeatureMapper
from verifier.detect.instances import WHOLE_FROM
from verifier.detect.search import Instance, Search
from verifier.imaging import masks
from verifier.imaging.geometry import Box, Rgb
from verifier.imaging.region import Region

FEWEST_PATCHES, MOST_PATCHES = 900, 2000
SMALL_BELOW = 40
"""Cells of the first view. If the things are this small, the picture is looked at again in full detail."""
SMALLEST_SIDE = 16
"""Pixels. A narrower picture shows nothing."""
SMALLEST_DISH, WHOLE_DISH = 30, 0.7
"""In cells; and the score that tells a plate from a stretch of its rim."""
RIM_FROM = 0.15
"""Of a dish's outline. If an object touches more, it is what shows of the dish under that object."""
MAX_OBJECTS = 40


class Detector:
    """Thread-safe. With `boxes`, that network says where the objects are, and all else stays the same."""

    def __init__(self, features: FeatureNetwork, segmenter: Segmenter, boxes: BoxNetwork | None = None) -> None:
        self.mapper, self._segmenter, self._boxes = FeatureMapper(features), segmenter, boxes
        weights = hashlib.sha256(READOUT_FILE.read_bytes() + RATING_FILE.read_bytes()).hexdigest()
        self.fingerprint = repr([NETWORKS, RECIPE, weights, boxes and boxes.fingerprint])

    def search(self, rgb: Rgb, frame: Box, patches: float) -> Search:
        """For a caller who knows where to look. The segmenter runs only when something is to be cut out."""
        return Search(self.mapper, self._segmenter, rgb, self.mapper.map(rgb, frame, patches))

    def detect(self, rgb: Rgb, readers: CardReaders | None) -> list[Detection]:
        """Without `readers`, cards are not looked for."""
        if min(rgb.shape[:2]) < SMALLEST_SIDE:
            return []
        search = self._whole(rgb)
        marked = marked_cards(readers.markers, rgb, search.bounds) if readers else []
        people = [Detection.of(it.region, Kind.PERSON) for it in search.find([HAND, BODY], among=search.people)]
        if self._boxes:
            things = labelled.objects(self._boxes, search)
        else:
            things = search.assembled(search.find([OBJECT, BODY], people, among=~search.people))
            things = _with_dishes(search, [it for it in things if it.score > WHOLE_FROM], marked)
        if readers is None:
            return [*(Detection.of(it.region, Kind.OBJECT) for it in things[:MAX_OBJECTS]), *people]
        papers = search.find([CARD], [*(card.region for card in marked), *(it.region for it in things)])
        objects, cards = _with_blanks(*read_cards(things, papers, marked, readers, rgb))
        found = [Detection.of(it.region, Kind.OBJECT) for it in objects[:MAX_OBJECTS]]
        return [*found, *map(Detection.of_card, cards), *people]

    def cards(self, rgb: Rgb, readers: CardReaders) -> list[SeenCard]:
        return [found.card for found in self.detect(rgb, readers) if found.card]

    def in_box(self, rgb: Rgb, box: Box) -> Detection | None:
        """The object that someone drew a box around."""
        frame = box.square(1.5 * max(box[2:])).slid_into(Box(0, 0, rgb.shape[1], rgb.shape[0]))
        region = self.search(rgb, frame, 64).cut_out(box)
        return Detection.of(region, Kind.OBJECT) if region else None

    def close(self) -> None:
        if self._boxes:
            self._boxes.close()

    def _whole(self, rgb: Rgb) -> Search:
        whole = Box(0, 0, rgb.shape[1], rgb.shape[0])
        search = self.search(rgb, whole, FEWEST_PATCHES)
        areas = [masks.area(blob) for blob in masks.blobs(search.wide.probability(OBJECT, CARD) > 0.5, 2)]
        has_detail = whole.area > 2 * FEWEST_PATCHES * PATCH_SIDE**2
        if has_detail and (not areas or np.median(areas) < SMALL_BELOW):
            return self.search(rgb, whole, MOST_PATCHES)
        return search


def _with_dishes(search: Search, objects: list[Instance], cards: Sequence[SeenCard]) -> list[Instance]:
    """A plate, a tray or a sheet is part of the table if it carries something, and else an object."""
    wide, borne = search.wide, [*(it.region for it in objects), *(card.region for card in cards)]
    empty = np.zeros(wide.size[::-1], bool)
    for blob in masks.blobs(masks.closing(wide.probability(DISH) > 0.3, 2), SMALLEST_DISH):
        top = Region.within(wide.frame, masks.convex_hull(blob))
        if not is_cut(top, wide.frame) and not any(it.share_in(top) > 0.2 for it in borne):
            empty |= blob
    dishes = [it for it in search.find([DISH], borne, empty) if it.score > WHOLE_DISH]
    return [*objects, *(it for it in dishes if all(it.region.contact_with(other) < RIM_FROM for other in borne))]


def _with_blanks(
    objects: list[Instance], cards: list[SeenCard], blanks: list[Instance]
) -> tuple[list[Instance], list[SeenCard]]:
    """What looks like a card and bears nothing legible is one if it has the others' size, and else an object."""
    usual = float(np.median([card.region.area for card in cards])) if cards else None
    for blank in blanks:
        is_under = any(it.region.box.overlap(blank.region.box) for it in objects) and not outline_of(blank.region)[1]
        if usual and 0.45 * usual <= blank.region.area <= 2 * usual:
            cards.append(unread_card(blank.region))
        elif not is_under and not (usual and blank.region.area < usual):
            objects.append(blank)
    return objects, cards
