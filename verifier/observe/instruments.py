"""The models and readers that examine one object closely. Each result is cached on the object's view."""

from dataclasses import dataclass, replace

import numpy as np

from models.blip.answerer import Answerer
from models.encoder import Encoder, Floats
from models.ocr import Ocr
from models.on_demand import OnDemand
from verifier.imaging.geometry import Point
from verifier.knowledge.details import Detail
from verifier.observe.colour import ColourReader
from verifier.observe.concepts import Concepts
from verifier.observe.observation import Observation
from verifier.observe.palette import Palette, read_palette
from verifier.observe.view import Contour, ObjectView
from verifier.observe.writing import Writing, find_codes, read_writing


@dataclass(frozen=True)
class Instruments:
    encoder: Encoder
    concepts: Concepts
    colours: ColourReader
    ocr: Ocr
    answerer: OnDemand[Answerer]

    def captions(self, detail: Detail, name: str) -> Floats:
        """The embedding of the caption with the detail, minus that of the caption without it."""
        having, lacking = self.concepts.captions(detail, name)
        return np.asarray(having - lacking)

    def answer(self, view: ObjectView, question: str) -> float:
        """The log-odds that the question-answering model (BLIP) says yes."""

        def ask() -> float:
            answerer = self.answerer.need()
            return answerer.ask(view.once("patches", lambda: answerer.encode(view.shown)), question)

        return view.once(("answer", question), ask)

    def writing(self, view: ObjectView) -> Writing:
        return view.once("writing", lambda: read_writing(self.ocr, view))

    def codes(self, view: ObjectView, square: bool) -> tuple[Contour, ...]:
        return view.once(("codes", square), lambda: find_codes(view, square))

    def palette(self, view: ObjectView) -> Palette:
        return view.once("palette", lambda: read_palette(self.colours, view))

    def close_to(self, seen: Observation, spot: Point) -> Observation | None:
        """The observation, cropped to the part around a tapped spot. None if the spot is not on the object."""
        view = seen.view and seen.view.at(spot)
        return self._through(view, seen) if view else None

    def alone(self, seen: Observation) -> Observation | None:
        """The observation with the background painted out. None if it has no view, or is already cut out."""
        if (view := seen.view) is None or view.is_cut_out:
            return None
        return self._through(view.alone, seen)

    def _through(self, view: ObjectView, seen: Observation) -> Observation:
        vector = view.once("vector", lambda: self.encoder.encode_picture(view.shown).vector)
        return replace(seen, view=view, vector=vector)
