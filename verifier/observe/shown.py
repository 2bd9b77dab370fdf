"""An object that a player holds up to a camera, with that player and the room behind it."""

from collections.abc import Callable
from dataclasses import replace

from models.errors import NetworkMissing
from verifier.detect.closeup import held_object
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import SURE_NAME, Observer
from verifier.observe.survey import observe_region


def observe_shown(rgb: Rgb, observer: Observer, need_detector: Callable[[], Detector]) -> Observation:
    """One pass of the naming model, and the detector only if that leaves a doubt."""
    seen = observer.observe(rgb)
    return seen if needs_no_detector(seen) else out_of_the_hand(rgb, seen, observer, need_detector)


def needs_no_detector(seen: Observation) -> bool:
    """Whether one pass over the whole picture has said all that there is to say."""
    is_clear = seen.things.max() >= SURE_NAME and seen.hindrance is not Hindrance.BODY
    return is_clear or seen.hindrance is Hindrance.DARK


def out_of_the_hand(
    rgb: Rgb, seen: Observation, observer: Observer, need_detector: Callable[[], Detector]
) -> Observation:
    """`seen` is what one pass made of the whole picture."""
    try:
        detections = need_detector().detect(rgb, None)
    except NetworkMissing:
        return replace(seen, lacks_finder=True)
    held = held_object(detections, Box(0, 0, rgb.shape[1], rgb.shape[0]), larger_than=0)
    return observe_region(rgb, held, [], observer) if held else seen
