"""What the detector gives."""

from dataclasses import dataclass
from enum import StrEnum

from verifier.cards.seen import SeenCard
from verifier.imaging.region import Region


class Kind(StrEnum):
    OBJECT = "object"
    CARD = "card"
    PERSON = "person"


@dataclass(frozen=True, eq=False)
class Detection(Region):
    kind: Kind
    card: SeenCard | None = None
    """Set for every card, even one that could not be read."""

    @staticmethod
    def of(region: Region, kind: Kind) -> "Detection":
        return Detection(region.box, region.mask, kind)

    @staticmethod
    def of_card(card: SeenCard) -> "Detection":
        """Its region is the whole card, hidden parts included."""
        return Detection(card.region.box, card.region.mask, Kind.CARD, card=card)
