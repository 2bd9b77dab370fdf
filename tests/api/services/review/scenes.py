"""Simulated photos of a game, and a reader that knows what they show, for testing what lies above the finder."""

import io
from functools import cache

import numpy as np
from PIL import ExifTags, Image

from api.services.cards.deck_files import load_deck
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.stills import spread, still_photo
from verifier.cards.seen import SeenCard
from verifier.imaging.geometry import Box
from verifier.observe.observation import Observation
from verifier.observe.survey import Pairing

DECK = load_deck(None, "en")
_WIDTH, _HEIGHT = 640, 480


def card(text):
    return next(it for it in DECK.cards if it.text == text)


@cache
def close_up(thing):
    return still_photo(drawn_object(thing), size=(400, 300)).jpeg()


@cache
def real_spread(*pairs, seed=0):
    """Of (thing or None, card's text or None), for the real finder."""
    laid = [(thing and drawn_object(thing), text and printed_face(card(text), DECK, "en")) for thing, text in pairs]
    return spread(laid, arrangement="beside", size=(1600, 1200), sizes=(150, 220), seed=seed).jpeg()


def saved(data, kind="JPEG", side=None, taken_at=None):
    """`taken_at` is a time of one evening, such as "20:15"."""
    image, exif, again = Image.open(io.BytesIO(data)), Image.Exif(), io.BytesIO()
    image.thumbnail((side or max(image.size),) * 2)
    if taken_at:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:03:14 {taken_at}:00"
    image.save(again, kind, quality=90, exif=exif)
    return again.getvalue()


class ScriptedReader:
    """Stands in for `SpreadReader`. It tells its photos apart by their grey, and its objects are beyond doubt."""

    fingerprint = "scripted"

    def __init__(self, referee):
        self._referee, self._scripts = referee, []
        self.reads = 0

    def photo(self, *pairs, taken_at=None):
        """Of (thing or None, card's text or None), side by side."""
        self._scripts.append(pairs)
        data = io.BytesIO()
        Image.new("RGB", (_WIDTH, _HEIGHT), (20 * len(self._scripts),) * 3).save(data, "JPEG")
        return saved(data.getvalue(), taken_at=taken_at)

    def read(self, picture):
        self.reads += 1
        pairs = self._scripts[round(picture.rgb.mean() / 20) - 1]
        return [
            Pairing(thing and self._seen(thing, 120 * at), text and self._card(text, 120 * at))
            for at, (thing, text) in enumerate(pairs)
        ]

    def close(self):
        pass

    def _seen(self, thing, x):
        seen = _observed(self._referee, thing)
        return Observation(**{**vars(seen), "box": Box(x + 10, 100, 90, 90), "outline": ()})

    def _card(self, text, x):
        corners = np.float32([(10, 200), (80, 200), (80, 300), (10, 300)]) + np.float32((x, 0))
        return SeenCard(corners, text, card(text).tier, card(text).id, "marker")


@cache
def _observed(referee, thing):
    still = still_photo(drawn_object(thing), size=(400, 300))
    return referee.observer.observe(still.rgb, still.mask())
