"""The rules of recognition, on made-up vectors. tests/api/services/test_learning.py uses the model."""

import numpy as np
import pytest

from verifier.imaging.geometry import Box
from verifier.observe.learned import Appearance, Gallery, KnownObject, contradict, same_object
from verifier.observe.observation import Lesson, Observation, PictureFault

MUG, BOWL = Lesson("mug"), Lesson("bowl")


def seen(degrees, colour="red", fault=None):
    vector = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], np.float32)
    return Observation(vector, np.zeros(1, np.float32), {colour: 1.0}, {colour: 1.0}, Box(0, 0, 1, 1), (), fault)


def known(name, lesson, *degrees):
    return KnownObject(name, lesson, [Appearance.of(seen(angle)) for angle in degrees])


@pytest.mark.parametrize(
    ("shown", "recognised"),
    [(seen(15), True), (seen(100), True), (seen(45), False), (seen(0, "blue"), False)],
    ids=["first view", "second view", "neither", "another colour"],
)
def test_an_object_is_known_by_its_nearest_view(shown, recognised):
    mug = known("a", MUG, 0, 90)
    assert (Gallery([mug]).recognise(shown) is mug) == recognised


@pytest.mark.parametrize("fault", [PictureFault.DARK, PictureFault.BLURRED, PictureFault.EMPTY, PictureFault.CARD])
def test_a_poor_picture_is_nobody(fault):
    assert Gallery([known("a", MUG, 0)]).recognise(seen(0, fault=fault)) is None
    assert not same_object(seen(0, fault=fault), seen(0, fault=fault))


def test_between_two_look_alikes_that_disagree_no_lesson_applies():
    gallery = Gallery([known("a", MUG, 0), known("b", BOWL, 20)])
    assert gallery.recognise(seen(10)) is None
    assert gallery.recognise(seen(1)).id == "a"
    assert Gallery([known("a", MUG, 0), known("b", MUG, 20)]).recognise(seen(10)).lesson == MUG


def test_correcting_a_look_alike_does_not_overwrite_the_original():
    gallery = Gallery([known("a", MUG, 0)])
    assert gallery.owner_of(seen(20), BOWL) is None
    assert gallery.owner_of(seen(20), Lesson(colour="red")).id == "a"
    assert gallery.owner_of(seen(2), BOWL).id == "a"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (Lesson("mug", properties={"light": True}), False),
        (Lesson(colour="blue"), True),
        (Lesson(name="Bob"), True),
        (Lesson(properties={"thick": False}), True),
        (Lesson(), False),
    ],
)
def test_lessons_contradict_only_where_both_speak(other, expected):
    assert contradict(Lesson("mug", None, "red", {"thick": True}), other) is expected
