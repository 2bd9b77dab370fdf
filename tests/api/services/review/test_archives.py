import io
import zipfile

import pytest

from api.services.review.archives import MOST_FILES, unpacked
from api.services.review.folders import find_photos
from tests.api.test_workbooks import zipped
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import serve  # noqa: F401
from tests.api.web.table import refused

FILES = {
    "soirée/Léo/10.jpg": photo(),
    "soirée/Léo/2.JPG": photo(),
    "soirée/Gina/sans nom": photo(),
    "soirée/Gina/.3.heic.icloud": b"",
    "soirée/notes.txt": b"...",
    "soirée/.DS_Store": b"",
}


def album_of(tmp_path, data):
    (path := tmp_path / "game.zip").write_bytes(data)
    (scratch := tmp_path / "scratch").mkdir()
    return unpacked(find_photos([str(path)]), scratch)


def unflagged(files, encoding, slash="/"):
    """As macOS and Windows write names: with no word of their encoding."""
    names = {name.replace("/", slash).encode(encoding): content for name, content in files.items()}
    masks = {bytes(it if it < 128 else ord("~") for it in name): name for name in names}
    data = zipped({mask.decode(): names[name] for mask, name in masks.items()})
    for mask in sorted(masks, key=len, reverse=True):
        data = data.replace(mask, masks[mask])
    return data


@pytest.mark.parametrize(
    "data",
    [zipped(FILES | {"__MACOSX/soirée/._2.JPG": b"x"}), unflagged(FILES, "utf-8"), unflagged(FILES, "cp850", "\\")],
    ids=["flagged", "macOS", "Windows"],
)
def test_an_archive_gives_what_its_folder_would(tmp_path, data):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    folder, archive = find_photos([str(tmp_path / "soirée")]), album_of(tmp_path, data)

    def facts(album):
        return [
            (it.label.partition("soirée")[2], it.player, it.problem.code if it.problem else it.path.read_bytes())
            for it in album.photos
        ]

    assert facts(archive) == facts(folder) and len(archive.photos) == 4
    assert archive.skipped == [f"{tmp_path}/game.zip/soirée/notes.txt"]


def test_no_name_leads_out_of_the_scratch_folder(tmp_path):
    album = album_of(tmp_path, zipped({"../../out.jpg": photo(), "/root.jpg": photo(), "..": b""}))
    assert {it.path.parent for it in album.photos} == {tmp_path / "scratch"}


def locked():
    data = bytearray(zipped({"a.jpg": photo()}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (zipped(FILES)[:3000], "archive_damaged"),
        (locked(), "archive_locked"),
        (zipped({"notes.txt": b""}), "review_no_photos"),
        (zipped({f"{number}.jpg": b"" for number in range(MOST_FILES + 1)}), "archive_too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_archive_is_refused_with_its_cause(tmp_path, data, code):
    assert [it.problem.code for it in album_of(tmp_path, data).photos] == [code]


def test_the_review_takes_an_archive_from_the_host_alone(serve):  # noqa: F811
    served, data = serve(FakeReferee()), io.BytesIO(zipped(FILES | {"soirée/Gina/cut.jpg": b"\xff\xd8"}))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("soirée/film.mp4", bytes(41_000_000))  # more than a photo may weigh
    sent = {"archive": ("game.zip", data.getvalue())}
    asides = served.client.post("/api/review/archives", files=sent).raise_for_status().json()["asides"]
    draft = served.client.get("/api/review").json()
    assert [(it["name"], it["player"]) for it in draft["games"][0]["photos"]] == [
        ("sans nom", "Gina"),
        ("2.JPG", "Léo"),
        ("10.jpg", "Léo"),
    ]
    assert [it["name"] for it in draft["missing"]] == ["3.heic", "cut.jpg"] and "film.mp4" in asides[0]
    small = {"archive": ("game.zip", zipped(FILES))}
    assert refused(served.phone().post("/api/review/archives", files=small)) == (403, "host_only")
