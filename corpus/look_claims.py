"""Claims that need a look at the object: its writing, colours, patterns, parts and states, and free-text traits."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from api.services.check.referee import Referee, load_photo
from api.services.common.pictures import point_of
from corpus.made_claims import Claim
from corpus.photos import AMATEUR_CLAIMS, CLAIMS, DATA, SHARED, claim_photos, read_rows
from verifier.imaging.geometry import Point
from verifier.observe.observation import Observation

FOLDS = 4
FITTED = ("amateur", "claims", "counts_and_marks", "wordings")


@dataclass(frozen=True)
class LookClaim:
    photo: Path
    claim: Claim
    trait: str
    """An id shared by all wordings of a card, its negation and its opposite."""
    spot: tuple[float, float] | None = None
    """Where a player would point, in fractions of the photo. Only some true claims have it."""

    @property
    def folds(self) -> tuple[int, int]:
        """The claim's cross-validation fold by trait, and by kind of object (by photo if the kind is unlabelled)."""
        kind = _kinds().get(self.photo) or self.photo.name
        return zlib.crc32(self.trait.encode()) % FOLDS, zlib.crc32(kind.encode()) % FOLDS


def fitted_claims() -> list[LookClaim]:
    spots = {
        (row["photo"], row["card"]): (float(row["x"]), float(row["y"])) for row in read_rows(DATA / "looks/spots.csv")
    }
    rows = [row for name in FITTED for row in read_rows(DATA / f"looks/{name}.csv")]
    return [_claim(SHARED, row, spots.get((row["photo"], row["card"]))) for row in rows]


def blind_claims() -> list[LookClaim]:
    """The held-out claims: nothing is fitted on them, and no vocabulary was added to suit them."""
    return [_claim(SHARED, row) for row in read_rows(DATA / "looks/blind.csv")]


def given_claims() -> list[LookClaim]:
    return [_claim(SHARED / "amateur", row) for row in read_rows(SHARED / "amateur/looks.csv")]


class Observed:
    """Caches each photo's observation, and with it whatever has been measured in the photo."""

    def __init__(self, referee: Referee) -> None:
        self._referee, self._seen = referee, {}

    def __call__(self, photo: Path) -> Observation:
        return self._of(photo)[0]

    def point(self, photo: Path, spot: tuple[float, float]) -> Point:
        return point_of(spot, self._of(photo)[1])

    def _of(self, photo: Path) -> tuple[Observation, tuple[int, int]]:
        if photo not in self._seen:
            picture = load_photo(photo)
            self._seen[photo] = self._referee.observe_picture(picture), picture.full_size
        return self._seen[photo]


def _claim(folder: Path, row: dict[str, str], spot: tuple[float, float] | None = None) -> LookClaim:
    claim = Claim(row["group"], row["card"], row["language"], row["expected"] == "yes")
    return LookClaim(folder / row["photo"], claim, row.get("trait", row["card"]), spot)


@cache
def _kinds() -> dict[Path, str]:
    return {it.path: it.things[0] for file in (CLAIMS, AMATEUR_CLAIMS) for it in claim_photos(file) if it.things}
