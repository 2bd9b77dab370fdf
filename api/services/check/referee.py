"""The single entry point from a picture to a verdict."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers, shared_ocr
from api.services.check.wording import verdict_json
from api.services.common.detecting import detected, detector_on_demand
from api.services.common.knowledge import load_knowledge
from api.settings import Settings
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from models.backends import open_encoder
from models.blip.answerer import Answerer, is_answerer_prepared
from models.encoder import Encoder, EncodeTexts, Progress, no_progress
from models.errors import ModelError, NetworkMissing
from models.network import Role
from models.ocr import Ocr
from models.on_demand import OnDemand
from models.prepared import PreparedFolder
from models.record import find_record
from models.text_vectors import TextVectors
from verifier.cards.reading import CardReaders
from verifier.detect.detection import Detected
from verifier.detect.detector import Detector
from verifier.imaging.decode import Picture, decode_picture, read_picture
from verifier.imaging.geometry import Box, Rgb
from verifier.judge.judge import Judge, check_name
from verifier.judge.verdict import Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.observe import framing
from verifier.observe.concepts import Concepts
from verifier.observe.cutouts import placed
from verifier.observe.instruments import Instruments
from verifier.observe.observation import Observation
from verifier.observe.observer import Observer
from verifier.observe.room import Room
from verifier.observe.subject import MOST_CANDIDATES, Subject, choose_subject

PHOTO_SIDE = 1000
"""Pixels: enough to look closely at an object a fifth of the photo wide. A 12-megapixel JPEG decodes at 1/4 size."""


def load_photo(photo: Path | str | bytes) -> Picture:
    return decode_picture(photo, PHOTO_SIDE) if isinstance(photo, bytes) else read_picture(Path(photo), PHOTO_SIDE)


@dataclass
class Networks:
    """The networks that a verdict may need, besides the image encoder."""

    text: OnDemand[EncodeTexts]
    finder: OnDemand[Detector]
    answerer: OnDemand[Answerer]
    ocr: Ocr

    @property
    def on_demand(self) -> list[OnDemand[Any]]:
        return [self.finder, self.text, self.answerer]

    @property
    def failures(self) -> list[ModelError]:
        return [network.failure for network in self.on_demand if network.failure]


class Referee:
    """Safe to share between threads. Its public members are `open`, `check` and `describe`."""

    def __init__(
        self,
        encoder: Encoder,
        knowledge: Knowledge,
        concepts: Concepts,
        thresholds: Mapping[str, Any],
        networks: Networks,
    ) -> None:
        self.encoder, self.knowledge, self.concepts, self.networks = encoder, knowledge, concepts, networks
        self.observer = Observer(encoder, knowledge, concepts, thresholds)
        instruments = Instruments(encoder, concepts, self.observer.colours, networks.ocr, networks.answerer)
        self.judge = Judge(knowledge, instruments, thresholds)
        model = PreparedFolder.of(encoder.record, Path()).path.name
        self.model_fingerprint = f"{model}-{encoder.backend}-{framing.RECIPE}"
        """Vectors can be compared only while this stays the same."""
        parts = json.dumps([self.model_fingerprint, knowledge.fingerprint, thresholds])
        self.fingerprint = hashlib.sha256(parts.encode()).hexdigest()[:16]
        """Changes with anything that could change an observation."""

    @classmethod
    def open(cls, settings: Settings | None = None, progress: Progress | None = None) -> "Referee":
        """The first time, this downloads and prepares the image encoder."""
        settings, progress = settings or Settings.read(), progress or no_progress
        record, knowledge = find_record(settings.model), load_knowledge(settings)
        folder = PreparedFolder.of(record, settings.cache)
        encoder = open_encoder(record, folder, settings.backend, settings.threads, progress)
        texts, cache, threads = TextVectors(encoder, folder, progress), settings.cache, settings.threads
        answerer = OnDemand(
            Role.ANSWERER, partial(is_answerer_prepared, cache), partial(Answerer, cache, threads), progress
        )
        networks = Networks(texts.network, detector_on_demand(settings, progress), answerer, shared_ocr(threads))
        try:
            concepts = Concepts(knowledge, texts, progress)
        except NetworkMissing as missing:  # the user's own lexicon entries need the text encoder
            raise texts.network.failure or missing from None
        return cls(encoder, knowledge, concepts, record.thresholds(), networks)

    def observe_picture(self, picture: Picture) -> Observation:
        """The photo's main object, placed in the pixels of the full-size picture."""
        seen = self.subject_in(picture.rgb).seen
        return placed(seen, Box(0, 0, *picture.full_size), picture.scale).in_picture(lambda: picture)

    def subject_in(
        self, rgb: Rgb, detect: Callable[[], Detected] | None = None, may_glance: bool = True, room: Room | None = None
    ) -> Subject:
        """A game passes its own `detect`, which knows its deck."""

        def with_own_deck() -> Detected:
            return detected(rgb, self._readers, self.networks.finder, MOST_CANDIDATES)

        return choose_subject(rgb, self.observer, detect or with_own_deck, may_glance, room)

    def check(self, photo: Path | str | bytes, card: str, language: Language, name: str | None = None) -> Verdict:
        parse_traits(card)
        check_name(name)
        return self.judge.decide(self.observe_picture(load_photo(photo)), card, language, name)

    def describe(self, verdict: Verdict, language: Language) -> dict[str, Any]:
        """The verdict in words, as `referee check --json` prints it."""
        return verdict_json(verdict, self.knowledge, language)

    @cached_property
    def _readers(self) -> CardReaders:
        """Card readers that only keep a card in the photo out of the verdict. The card to judge is given as text."""
        return card_readers(load_deck(None, "en"), "en", self.knowledge, self.networks.ocr.threads)
