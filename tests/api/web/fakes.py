"""Stand-ins for the model and the webcam, for tests of the layers above them."""

import io
import itertools
import threading
import time
import zlib
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from api.capture.playback import Playback
from api.capture.source import Frame
from api.services.check.referee import Networks, load_photo
from engine.cards.traits import parse_traits
from engine.outcome import Outcome
from models.network import Role
from models.on_demand import OnDemand
from verifier.imaging.geometry import Box
from verifier.judge.judge import check_name
from verifier.judge.verdict import Reason, SeenObject, TraitVerdict, Verdict
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.observation import Observation, PictureFault
from verifier.observe.subject import Subject

PAINTS = {"yes": (40, 170, 60), "no": (200, 40, 40), "unsure": (50, 70, 200)}
_OUTCOMES = {"red": Outcome.NO, "green": Outcome.YES, "blue": Outcome.UNSURE}
_DARK = 20
_seeds = itertools.count()
knowledge = cache(Knowledge)


def photo(verdict="yes", size=(320, 240), **options):
    """A JPEG of an object never seen before, to which `FakeReferee` gives this verdict."""
    speckles = np.random.default_rng(next(_seeds)).integers(-30, 30, (12, 16, 1))
    encoded = io.BytesIO()
    Image.fromarray((speckles + PAINTS[verdict]).astype(np.uint8)).resize(size).save(encoded, "JPEG", **options)
    return encoded.getvalue()


class FakeReferee:
    """Everything is a spoon. Green matches any card, red none, and blue is unsure; a plea or a lesson is believed."""

    fingerprint = model_fingerprint = "fake"

    def __init__(self):
        self.knowledge, self.observer, self.judge = knowledge(), self, self
        self.networks = Networks(
            *(OnDemand(role, bool, lambda progress: object()) for role in (Role.TEXT, Role.FINDER, Role.ANSWERER)), None
        )
        self.looks = 0
        self.free = threading.Event()
        """Clear it to make every look last until it is set again."""
        self.free.set()

    def observe(self, rgb, mask=None, white=None, is_held=False):
        self.looks += 1
        self.free.wait(60)
        pixels = rgb[mask] if mask is not None and mask.any() else rgb.reshape(-1, 3)
        colour = list(_OUTCOMES)[int(pixels.mean(axis=0).argmax())]
        vector = np.random.default_rng(zlib.crc32(rgb.tobytes())).normal(size=64).astype(np.float32)
        things = np.zeros(len(self.knowledge.lexicon.things), np.float32)
        things[self.knowledge.lexicon.position["spoon"]] = 1
        height, width = rgb.shape[:2]
        box = Box(width // 4, height // 4, width // 2, height // 2)
        outline = tuple((box.x + x * box.width, box.y + y * box.height) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1)))
        fault, shares = PictureFault.DARK if pixels.max() < _DARK else None, {colour: 1.0}
        return Observation(vector / np.linalg.norm(vector), things, shares, shares, box, outline, fault)

    def observe_picture(self, picture):
        return self.observe(picture.rgb)

    def subject_in(self, rgb, detect=None, may_glance=True, room=None):
        return Subject(self.observe(rgb))

    def decide(self, observation, card, language, name=None, spot=None):
        check_name(name)
        (colour,) = observation.colours
        outcome = Outcome.YES if name or observation.lesson else _OUTCOMES[colour]
        reason = Reason("taught_no" if outcome is Outcome.NO else "taught_yes")
        traits = tuple(
            TraitVerdict(trait.text, outcome, 0.9, Reason(reason.code, {"text": trait.text}))
            for trait in (parse_traits(card) if card is not None else ())
        )
        seen = SeenObject("spoon", colour, observation.box, observation.outline, (("spoon", 1.0),), ((colour, 1.0),))
        return Verdict(card, outcome if traits else None, seen, traits)

    def check(self, photo, card, language, name=None):
        return self.decide(self.observe_picture(load_photo(photo)), card, language, name)


class SeesThings(FakeReferee):
    """Green things are spoons, and blue ones are what the test says."""

    def __init__(self, **blue_things):
        super().__init__()
        self._likely = tuple((thing.replace("_", "-"), odds) for thing, odds in blue_things.items())

    def decide(self, observation, card, language, name=None, spot=None):
        verdict = super().decide(observation, card, language, name)
        if verdict.seen.colour != "blue":
            return verdict
        return replace(verdict, seen=replace(verdict.seen, thing=self._likely[0][0], likely_things=self._likely))


class HandCamera(Playback):
    """Films whatever it was last shown, ten times a second."""

    def __init__(self, rgb=None):
        self._rgb = np.full((360, 640, 3), (150, 120, 90), np.uint8) if rgb is None else rgb
        super().__init__(self._film(), "Test camera")

    def _film(self):
        yield Frame(self._rgb, 0, 0)
        for index in itertools.count(1):  # the clock starts when the first frame is asked for
            yield Frame(self._rgb, max(index / 10, time.monotonic() - self.started_at), index)

    def show(self, rgb):
        self._rgb = rgb
