import unicodedata

import pytest

from api.services.review.folders import find_photos, players_of


@pytest.mark.parametrize(
    ("places", "players"),
    [
        (["", ""], [None, None]),
        (["Gina", "Léo/more", ""], ["Gina", "Léo", None]),
        (["unzipped/Gina", "unzipped/Léo"], ["Gina", "Léo"]),
        (["DCIM/100APPLE", "DCIM/101APPLE"], [None, None]),
        (["Gina/DCIM/Camera"], ["Gina"]),
        ([unicodedata.normalize("NFD", " Léo  B ")], ["Léo B"]),
    ],
)
def test_sub_folders_name_the_players(places, players):
    assert players_of([place.split("/") if place else [] for place in places]) == players


def test_photos_come_in_natural_order_and_are_told_by_name_or_content(tmp_path):
    files = {"10.JPG": b"", "2.heic": b"", "export": b"\xff\xd8\xff\xe0", "Thumbs.db": b"", "clip.mov": b"...."}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "loop").symlink_to(tmp_path)
    album = find_photos([str(tmp_path)])
    assert [photo.path.name for photo in album.photos] == ["2.heic", "10.JPG", "export"]
    assert album.skipped == [str(tmp_path / "clip.mov")]


def test_each_of_several_folders_is_a_players(tmp_path):
    for player in ("Gina", "Léo"):
        (tmp_path / player).mkdir()
        (tmp_path / player / "a.jpg").touch()
    album = find_photos([str(tmp_path / "Gina"), str(tmp_path / "Léo"), "loose.jpg"])
    assert [photo.player for photo in album.photos] == ["Gina", "Léo", None]


@pytest.mark.parametrize(
    "name",
    ["#recycle", "#snapshot", "@Recycle", "$RECYCLE.BIN", ".Trash-1000", "~snapshot", "@GMT-2026.03.14-20.00.00"],
)
def test_bins_and_snapshots_are_no_players(tmp_path, name):
    for folder in ("Gina", "Léo", f"{name}/Gina", f"Léo/{name}", "#1 fan"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a.jpg").touch()
    for given in ([tmp_path], sorted(tmp_path.glob("*/"))):
        assert [photo.player for photo in find_photos(list(map(str, given))).photos] == ["#1 fan", "Gina", "Léo"]
    assert len(find_photos([str(tmp_path / name)]).photos) == 1
