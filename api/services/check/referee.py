"""The one way from a picture to a verdict."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from api.services.check.wording import verdict_json
from api.services.common.detecting import detector_if_prepared
from api.services.common.knowledge import load_knowledge
from api.settings import Settings
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from models.backends import open_encoder
from models.encoder import Encoder, Progress, no_progress
from models.prepared import PreparedFolder
from models.record import find_record
from models.text_vectors import TextVectors
from verifier.detect.closeup import held_object
from verifier.detect.detector import Detector
from verifier.imaging.decode import Picture, decode_picture, read_picture
from verifier.imaging.geometry import Box
from verifier.judge.judge import Judge, check_name
from verifier.judge.verdict import Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import Observer
from verifier.observe.survey import observe_region

PHOTO_SIDE = 1000
"""Enough for a closer look at an object a fifth of the photo wide. A 12-megapixel JPEG decodes at a quarter size."""


def load_photo(photo: Path | str | bytes) -> Picture:
    return decode_picture(photo, PHOTO_SIDE) if isinstance(photo, bytes) else read_picture(Path(photo), PHOTO_SIDE)


class Referee:
    """Safe to share between threads. Its public members are `open`, `check` and `describe`."""

    def __init__(
        self, encoder: Encoder, knowledge: Knowledge, concepts: Concepts, thresholds: Mapping[str, Any]
    ) -> None:
        self.encoder, self.knowledge, self.concepts = encoder, knowledge, concepts
        self.observer = Observer(encoder, knowledge, concepts, thresholds)
        self.find_detector: Callable[[], Detector | None] = lambda: None
        """It cuts out an object that is lost in the hand that holds it."""
        self.prepare_behind: Callable[[Callable[[], object]], None] = lambda first: None
        """Fetches the text encoder on a thread, after `first`. Meanwhile, free text is left to the table."""
        self.judge = Judge(knowledge, concepts, thresholds)
        model = PreparedFolder.of(encoder.record, Path()).path.name
        self.model_fingerprint = f"{model}-{encoder.backend}"
        """Vectors can be compared only while this stays the same."""
        parts = json.dumps([self.model_fingerprint, knowledge.fingerprint, thresholds])
        self.fingerprint = hashlib.sha256(parts.encode()).hexdigest()[:16]
        """Changes with anything that could change a verdict."""

    @classmethod
    def open(cls, settings: Settings | None = None, progress: Progress | None = None) -> "Referee":
        """The first time, this downloads and prepares the image encoder."""
        settings, progress = settings or Settings.read(), progress or no_progress
        record, knowledge = find_record(settings.model), load_knowledge(settings)
        folder = PreparedFolder.of(record, settings.cache)
        encoder = open_encoder(record, folder, settings.backend, settings.threads, progress)
        texts = TextVectors(encoder, folder)
        referee = cls(encoder, knowledge, Concepts(knowledge, texts, progress), record.thresholds())
        referee.prepare_behind = texts.prepare_behind
        referee.find_detector = partial(detector_if_prepared, settings)
        return referee

    def observe_picture(self, picture: Picture) -> Observation:
        """The photo's main object, placed in the pixels of the full-size picture."""
        seen, scale = self.observer.observe(picture.rgb), picture.scale
        if seen.hindrance is Hindrance.BODY and (detector := self.find_detector()):
            whole = Box(0, 0, picture.rgb.shape[1], picture.rgb.shape[0])
            held = held_object(detector.detect(picture.rgb, None), whole, larger_than=0)
            seen = observe_region(picture.rgb, held, [], self.observer) if held else seen
        if scale == 1:
            return seen
        outline = tuple((int(x * scale), int(y * scale)) for x, y in seen.outline)
        return replace(seen, box=seen.box.scaled(scale).clipped(*picture.full_size), outline=outline)

    def check(self, photo: Path | str | bytes, card: str, language: Language, name: str | None = None) -> Verdict:
        parse_traits(card)
        check_name(name)
        return self.judge.decide(self.observe_picture(load_photo(photo)), card, language, name)

    def describe(self, verdict: Verdict, language: Language) -> dict[str, Any]:
        """The verdict in words, as `referee check --json` prints it."""
        return verdict_json(verdict, self.knowledge, language)
