"""An object that a player holds up to a camera, with that player and the room behind it."""

from collections.abc import Callable

from verifier.detect.closeup import held_object
from verifier.detect.detector import Detector
from verifier.imaging.geometry import Box, Rgb
from verifier.observe.observation import Hindrance, Observation
from verifier.observe.observer import SURE_NAME, Observer
from verifier.observe.survey import observe_region


def observe_shown(rgb: Rgb, observer: Observer, find_detector: Callable[[], Detector | None]) -> Observation:
    """One pass of the naming model, and the detector only if that leaves a doubt."""
    seen, whole = observer.observe(rgb), Box(0, 0, rgb.shape[1], rgb.shape[0])
    is_clear = seen.things.max() >= SURE_NAME and seen.hindrance is not Hindrance.BODY
    if is_clear or seen.hindrance is Hindrance.DARK or (detector := find_detector()) is None:
        return seen
    held = held_object(detector.detect(rgb, None), whole, larger_than=0)
    return observe_region(rgb, held, [], observer) if held else seen
