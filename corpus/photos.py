"""The labelled pictures behind the fits and the accuracy figures, split so that no kind of object is on both sides."""

import csv
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from api.simulator.sprites import Rgba, trimmed
from verifier.imaging.geometry import Rgb

DATA = Path(__file__).with_name("data")
SHARED = Path(__file__).resolve().parents[2] / "shared"
CLAIMS = SHARED / "claims" / "claims.csv"
AMATEUR_CLAIMS = SHARED / "amateur" / "claims.csv"
STAMPS = Path("/usr/share/tuxpaint/stamps")


@dataclass(frozen=True)
class Labelled:
    path: Path
    things: tuple[str, ...]
    """The lexicon ids that the object may have. It is empty if the kind is not labelled."""
    colour: str = ""
    material: str = ""

    @property
    def half(self) -> int:
        """The split, 0 or 1. It is chosen by kind of object, or by photo where the kind is not labelled."""
        return zlib.crc32((self.things[0] if self.things else self.path.name).encode()) % 2

    @property
    def held_out(self) -> bool:
        """True if the picture is left out of the fits that are too slow to repeat for each half."""
        return self.half == 1


def read_rows(path: Path) -> list[dict[str, str]]:
    if not path.is_file():
        sys.exit(f"{path} is missing. The test pictures are not part of the project: see docs/benchmarks/README.md.")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def claim_photos(claims: Path = CLAIMS) -> list[Labelled]:
    things = {row["kind"]: tuple(row["things"].split("|")) for row in read_rows(DATA / "kinds.csv")}
    return [
        Labelled(claims.parent / row["photo"], things.get(row["kind"], ()), row["colour"], row["material"])
        for row in read_rows(claims.with_name("photos.csv"))
    ]


def clip_frame(clip: Path, number: int) -> Rgb:
    video = cv2.VideoCapture(str(clip))
    video.set(cv2.CAP_PROP_POS_FRAMES, number)
    return cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2RGB)


def stamps() -> list[Labelled]:
    """Tux Paint's cut-outs of household objects. Their kinds and colours are model-labelled."""
    if not STAMPS.is_dir():
        sys.exit("Tux Paint's stamps are missing. On Debian: apt-get install tuxpaint-stamps-default")
    return [
        Labelled(STAMPS / f"{row['stamp']}.png", (row["thing"],), row["colour"])
        for row in read_rows(DATA / "stamps.csv")
    ]


def cutout(stamp: Labelled) -> Rgba:
    return trimmed(np.array(Image.open(stamp.path).convert("RGBA")))
