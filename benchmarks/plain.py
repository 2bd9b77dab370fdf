"""The script to beat: transformers, torch in float32, the best prompt wins. It prints a verdict for each claim."""

import csv
import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from api.settings import Settings
from engine.cards.traits import parse_traits
from engine.cards.words import initial
from models.download import source_folder, tokenizer_file
from models.encoder import no_progress
from models.prepared import PreparedFolder
from models.record import find_record
from models.runtime import silence_telemetry
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import TermKind


class Plain:
    """It keeps its text vectors on disk and encodes each photo once, so that only real work is timed."""

    def __init__(self) -> None:
        silence_telemetry()
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_grad_enabled(False)
        settings = Settings.read()
        self._record = find_record(settings.model)
        self._downloads = PreparedFolder.of(self._record, settings.cache).downloads
        folder = source_folder(self._record, self._downloads, no_progress)
        self._model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
        self._knowledge = Knowledge()
        self._things = [thing for thing in self._knowledge.lexicon.things if thing.common == 3]
        self._file = settings.cache / f"plain-{self._record.name}.npz"
        self._texts: dict[str, np.ndarray] = {}
        if self._file.exists():
            with np.load(self._file) as kept:
                self._texts = dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
        self._vectors = cache(self._list_vectors)
        self._kinds = tuple(f"a photo of a {thing.looks[0]}." for thing in self._things)

    def encode(self, photo: Path) -> np.ndarray:
        import torch

        side = self._record.image_side
        image = (
            ImageOps.exif_transpose(Image.open(photo)).convert("RGB").resize((side, side), Image.Resampling.BILINEAR)
        )
        pixels = torch.from_numpy(np.asarray(image, np.float32) / 127.5 - 1).permute(2, 0, 1)[None]
        return self._model.vision_model(pixel_values=pixels).pooler_output[0].numpy()

    def holds(self, vector: np.ndarray, card: str, language: str, name: str) -> bool:
        return all(self._trait_holds(vector, trait.text, language, name) for trait in parse_traits(card))

    def _trait_holds(self, vector: np.ndarray, trait: str, language: str, name: str) -> bool:
        meaning = self._knowledge.meaning(trait)
        if meaning.kind is TermKind.LETTER:
            thing = self._things[self._best(vector, self._kinds)]
            if name:
                return initial(name, language) == meaning.key and thing in self._knowledge.lexicon.named(name, language)
            return any(initial(known, language) == meaning.key for known in thing.names[language])
        if meaning.kind is TermKind.COLOUR:
            colours = list(self._knowledge.colours)
            return colours[self._best(vector, tuple(f"a photo of a {c} object." for c in colours))] == meaning.key
        return self._best(vector, (f"an object that is {meaning.key}", f"an object that is not {meaning.key}")) == 0

    def _best(self, vector: np.ndarray, prompts: tuple[str, ...]) -> int:
        return int(np.argmax(self._vectors(prompts) @ vector))

    def _list_vectors(self, prompts: Sequence[str]) -> np.ndarray:
        if missing := [prompt for prompt in prompts if prompt not in self._texts]:
            import torch

            tokens = torch.from_numpy(self._tokenizer()(missing))
            vectors = torch.cat([self._model.text_model(input_ids=part).pooler_output for part in tokens.split(32)])
            self._texts.update(zip(missing, torch.nn.functional.normalize(vectors).numpy(), strict=True))
            np.savez(self._file, texts=list(self._texts), vectors=list(self._texts.values()))
        return np.array([self._texts[prompt] for prompt in prompts])

    @cache  # noqa: B019 - there is one of these in a process
    def _tokenizer(self):
        from models.tokens import Tokenizer

        return Tokenizer(tokenizer_file(self._record, self._downloads, no_progress), self._record)


def main(claims: Path) -> None:
    plain = Plain()
    encode = cache(plain.encode)
    with claims.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            holds = plain.holds(encode(claims.parent / row["photo"]), row["card"], row["language"], row.get("name", ""))
            print(json.dumps({"photo": row["photo"], "card": row["card"], "verdict": "yes" if holds else "no"}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
