"""Short scripted games, filmed small and slowly so that they are quick to watch."""

from functools import cache

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.common.detecting import open_detector
from api.services.watch import Watch
from api.settings import Settings
from api.simulator.camera import VirtualCamera
from api.simulator.clip import Clip
from api.simulator.faces import printed_face
from verifier.track.events import Placed, Removed

CAMERA = VirtualCamera(800, 450, span=1060, aim=(530, 780), fps=8)
"""It sees the bottom left of the table. A card is 75 pixels wide."""
SPOT, BESIDE = (420, 760), (760, 740)
DECK = load_deck(None, "en")


@cache
def face(number=1):
    return printed_face(DECK.card(number), DECK, "en")


def film(script, cloth="oak", **options):
    return Clip(script, CAMERA, cloth, **{"seconds": script.end + 0.9, **options})


@cache
def detector():
    return open_detector(Settings.read())


@cache
def readers(referee):
    return card_readers(DECK, "en", referee.knowledge, threads=1)


def open_watch(referee, **options):
    return Watch(
        DECK,
        referee.knowledge,
        "en",
        **{"referee": referee, "detector": detector(), "readers": readers(referee), **options},
    )


def watched(referee, frames, **options):
    with open_watch(referee, **options) as watch:
        return [*(event for frame in frames for event in watch.feed(frame)), *watch.finish()]


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


def story(events):
    """The name of each object placed, and "removed" for each that left."""
    return [
        event.placement.verdict.seen.thing if isinstance(event, Placed) else "removed"
        for event in of_kind(events, Placed | Removed)
    ]
