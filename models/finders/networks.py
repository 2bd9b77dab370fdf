"""The detector's two pretrained networks."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.agreement import Answers, Variant, agreement, float_variants, is_prepared, open_checked
from models.encoder import Progress
from models.network import Network, Role
from models.record import Published

RECIPE = 4
"""Raise this when a conversion changes: the networks are then prepared afresh."""

Opened = TypeVar("Opened")

FEATURES = Published(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    download_megabytes=88,
)
SEGMENTER = Published(
    "facebook/sam2.1-hiera-tiny",
    "de431c4043854a71d8101e17995dfe596bf101a5",
    "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    download_megabytes=156,
)
NETWORKS = {"features": FEATURES, "segmenter": SEGMENTER}
"""By the part that is made of each."""


def finder_network(part: str, cache: Path) -> Network:
    return Network.published(Role.FINDER, NETWORKS[part], "models.finders.conversion", RECIPE, cache)


def unprepared(cache: Path) -> list[Published]:
    return [NETWORKS[part] for part in NETWORKS if not is_prepared(finder_network(part, cache), float_variants(part))]


def open_finder(
    part: str,
    cache: Path,
    progress: Progress,
    open_variant: Callable[[Path, Variant], Opened],
    answers: Callable[[Opened], Answers],
) -> Opened:
    """Its answers are held against those that torch gave when it was converted."""
    network = finder_network(part, cache)
    folder = network.folder.path

    def measure(opened: Opened) -> float:
        with np.load(folder / "reference.npz") as reference:
            return agreement(answers(opened), reference)

    return open_checked(network, float_variants(part), lambda way: open_variant(folder, way), measure, progress)
