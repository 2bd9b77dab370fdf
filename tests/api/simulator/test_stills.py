import numpy as np
import pytest
from PIL import Image

from api.simulator.cloths import CLOTHS
from api.simulator.faces import text_face
from api.simulator.sprites import load_cutouts
from api.simulator.stills import spread, still_photo
from api.translations import explain
from engine.problem import Problem
from tests.api.simulator.test_clip import BLOCK, blue
from verifier.imaging.geometry import Box

FACE = text_face("C + violet", 3)


@pytest.mark.parametrize("cloth", CLOTHS)
def test_a_photo_comes_with_its_objects_box_and_mask(cloth):
    still = still_photo(BLOCK, FACE, cloth, angle=25, size=(400, 300))
    (pair,) = still.pairs
    assert Box.around(still.mask()) == pair.box
    assert blue(still.rgb)[still.mask()].mean() > 0.97
    assert pair.card == "C + violet"
    assert 0.1 < pair.card_visible < 0.5


def test_a_card_can_be_beside_its_object_or_alone():
    assert still_photo(BLOCK, FACE, beside=True).pairs[0].card_visible == 1
    alone = still_photo(None, FACE)
    assert (alone.pairs[0].box, alone.mask().any()) == (None, False)


@pytest.mark.parametrize(("count", "slant"), [(1, 0), (7, 45), (16, 0), (16, 35)])
def test_a_spread_is_whole_in_its_photo_and_each_card_is_nearest_to_its_own_object(count, slant):
    still = spread([(BLOCK, FACE)] * count, arrangement="beside", size=(1000, 750), slant=slant, seed=count)
    for index, pair in enumerate(still.pairs):
        assert pair.box.grown(2).clipped(1000, 750) == pair.box.grown(2)
        assert ((pair.card_corners > 0) & (pair.card_corners < (1000, 750))).all()
        assert pair.card_visible > 0.97
        assert blue(still.rgb)[still.mask(index)].mean() > 0.85
        pixels = [np.argwhere(other.patch.mask)[:, ::-1] + other.patch.box[:2] for other in still.pairs]
        assert np.argmin([np.hypot(*(one - pair.card_corners.mean(axis=0)).T).min() for one in pixels]) == index


def test_cutouts_are_trimmed_and_other_files_are_skipped(tmp_path):
    image = Image.new("RGBA", (50, 50))
    image.paste((200, 0, 0, 255), (10, 10, 40, 30))
    image.save(tmp_path / "clé.PNG")
    (tmp_path / "._clé.png").write_bytes(b"metadata")
    (tmp_path / "notes.txt").write_text("mine")
    assert [(sprite.name, sprite.rgba.shape) for sprite in load_cutouts(tmp_path)] == [("clé", (20, 30, 4))]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "no cut-out found"),
        (lambda path: Image.new("RGB", (9, 9)).save(path), "transparent background"),
        (lambda path: path.write_bytes(b"\x89PNG"), "damaged"),
    ],
)
def test_a_bad_folder_of_cutouts_is_explained(tmp_path, make, words):
    make(tmp_path / "a.png")
    with pytest.raises(Problem) as raised:
        load_cutouts(tmp_path)
    assert words in explain(raised.value, "en")
