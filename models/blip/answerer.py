"""BLIP on OpenVINO. A picture is encoded once, so each further question about it is cheap."""

import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.agreement import Answers, Variant, agreement, integer_variants, is_prepared, open_checked
from models.compiled import Compiled
from models.encoder import Floats, Progress, no_progress
from models.network import Network, Role
from models.record import RECORDS, Published
from models.runtime import FLOAT32
from models.tokens import embedded

SOURCE = Published(
    "Salesforce/blip-vqa-base",
    "787b3d35d57e49572baabd22884b3d5a05acf072",
    "33786eed34def0c95fa948128cb4386be9b9219aa2c2e25f1c9c744692121bb7",
    download_megabytes=1539,
    other_files={"tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
)
RANGES_FILE = RECORDS / "blip-vqa-base.ranges.npz"
"""Written by `training.shipped answerer`."""
RECIPE = 2
"""Raise this when the conversion changes."""
SIDE = 384
QUESTION_LENGTH = 32
"""In tokens; our questions need up to 20. A fixed length lets OpenVINO keep one copy of the weights, not three."""
MIN_AGREEMENT = 0.95
"""The lowest accepted agreement of patch features. Correct int8 gives about 0.98: they err more than pooled vectors."""


def square(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Resizes a picture to a square without cropping, as in the network's training, and adds a batch axis."""
    return np.array(Image.fromarray(rgb).resize((SIDE, SIDE), Image.Resampling.BICUBIC))[None]


def check_answers(encode: Callable[[NDArray[np.uint8]], Floats]) -> Answers:
    from models.drawn_pictures import check_squares

    return {"patches": np.array([encode(rgb[None]) for rgb in check_squares(SIDE)])}


def is_answerer_prepared(cache: Path) -> bool:
    return is_prepared(_network(cache), integer_variants("questions"))


class Answerer:
    """Answers yes-or-no questions in English. Thread-safe. The first use downloads and converts the network."""

    def __init__(self, cache: Path, threads: int | None = None, progress: Progress = no_progress) -> None:
        import tokenizers

        network = _network(cache)
        self._folder = folder = network.folder.path

        def open_variant(variant: Variant) -> Compiled:
            return Compiled(folder / f"{variant.name}.xml", threads, variant.precision)

        def measure(graph: Compiled) -> float:
            with np.load(folder / "reference.npz") as reference:
                return agreement(check_answers(lambda pixels: graph.infer(pixels)[0]), reference)

        variants = integer_variants("questions")
        self._pictures = open_checked(network, variants, open_variant, measure, progress, MIN_AGREEMENT)
        self._questions = Compiled(folder / "questions.xml", threads, FLOAT32)
        self._tokenizer = tokenizers.Tokenizer.from_buffer((folder / "tokenizer").read_bytes())
        self._tokenizer.enable_truncation(QUESTION_LENGTH)
        self._tokenizer.enable_padding(length=QUESTION_LENGTH)

    def encode(self, rgb: NDArray[np.uint8]) -> Floats:
        return np.asarray(self._pictures.infer(square(rgb))[0], np.float32)

    def ask(self, patches: Floats, question: str) -> float:
        """The log-odds that the answer is yes."""
        tokens = self._tokenizer.encode(question)
        words = embedded(self._folder / "tokens.npy", np.array([tokens.ids]))
        mask = np.where(tokens.attention_mask, 0, -1e4).astype(np.float32)[None, None, None]
        return float(self._questions.infer(patches, words, mask)[0].item())


def _network(cache: Path) -> Network:
    recipe = f"{RECIPE}-{zlib.crc32(RANGES_FILE.read_bytes()):08x}"
    return Network.published(Role.ANSWERER, SOURCE, "models.blip.conversion", recipe, cache)
