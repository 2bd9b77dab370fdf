import pytest

from api.simulator.objects import DRAWN, drawn_object
from api.simulator.stills import still_photo


@pytest.mark.parametrize("thing", DRAWN)
def test_the_real_model_names_each_drawn_object_and_gives_its_colour(referee, thing):
    sprite = drawn_object(thing)
    still = still_photo(sprite, angle=20, size=(400, 300))
    seen = referee.observer.observe(still.rgb, still.mask())
    assert referee.knowledge.lexicon.things[seen.things.argmax()].id == thing
    assert max(seen.colours, key=seen.colours.get) == sprite.colour
    assert seen.fault is None
