"""The detector's two pretrained networks."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.agreement import Answers, Variant, agreement, integer_variants, is_prepared, open_checked
from models.encoder import Progress
from models.network import Network, Role
from models.record import RECORDS, Published

RECIPE = 5
"""Raise this when a conversion changes: the networks are then prepared afresh."""
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
"""ImageNet's normalisation, which both networks were trained with."""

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
_FLOAT_PARTS = {"features": "positions", "segmenter": "decoder"}
"""The part that each network needs beside its image encoder. It is never quantised."""


def ranges_file(name: str) -> Path:
    """Written by `training.shipped finders`."""
    return RECORDS / f"{NETWORKS[name].repository.partition('/')[2]}.ranges.npz"


def recipe(name: str) -> str:
    return f"{RECIPE}-{zlib.crc32(ranges_file(name).read_bytes()):08x}"


def finder_network(name: str, cache: Path) -> Network:
    return Network.published(Role.FINDER, NETWORKS[name], "models.finders.conversion", recipe(name), cache, name)


def unprepared(cache: Path) -> list[Published]:
    return [NETWORKS[name] for name in NETWORKS if not is_prepared(finder_network(name, cache), _variants(name))]


def open_finder(
    name: str,
    cache: Path,
    progress: Progress,
    open_variant: Callable[[Path, Variant], Opened],
    answers: Callable[[Opened], Answers],
) -> Opened:
    """Opens a network, checking its outputs against the float32 outputs that were saved at conversion."""
    network = finder_network(name, cache)
    folder = network.folder.path

    def measure(opened: Opened) -> float:
        with np.load(folder / "reference.npz") as reference:
            return agreement(answers(opened), reference)

    return open_checked(network, _variants(name), partial(open_variant, folder), measure, progress)


def _variants(name: str) -> list[Variant]:
    return integer_variants(_FLOAT_PARTS[name])
