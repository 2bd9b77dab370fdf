"""What a camera changes by itself is no foreground, and an object stays foreground through it."""

import numpy as np
import pytest

from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from api.simulator.troubles import Trouble
from verifier.imaging import masks
from verifier.track.comparison import FramePair
from verifier.track.settings import LEAST_AREA
from verifier.track.shadows import without_shadows


def foreground(before, after):
    compared = FramePair.of(before, after, np.zeros(before.shape[:2], bool))
    return without_shadows(compared.foreground, compared.before, compared.now, compared.noise)


@pytest.mark.parametrize("cloth", ["oak", "gingham"])
@pytest.mark.parametrize("kind", ["refocus", "flicker", "grey"])
def test_the_camera_changes_nothing_either_way(kind, cloth):
    laid = still_photo(drawn_object("calculator"), None, cloth, size=(480, 270))
    troubled = Trouble(kind, 0, 2).applied(laid.rgb, 1)
    assert masks.blobs(foreground(laid.rgb, troubled), LEAST_AREA) == []
    assert masks.blobs(foreground(troubled, laid.rgb), LEAST_AREA) == []
    troubled[20:60, 20:60] = 15
    assert foreground(laid.rgb, troubled)[25:55, 25:55].all()
