"""Whether two regions of one table show the same object, a moment apart."""

from models.encoder import Floats
from verifier.imaging.region import Region

ALIKE_FROM = 0.7
"""A threshold on the cosine of mean patch features. A moved object gives over 0.8, and different kinds under 0.6."""
SIZES_WITHIN = 2.0


def same_look(one: Region, its_look: Floats | None, other: Region, other_look: Floats | None) -> bool:
    if its_look is None or other_look is None:
        return False
    return (
        max(one.area, other.area) < SIZES_WITHIN * min(one.area, other.area)
        and float(its_look @ other_look) > ALIKE_FROM
    )
