"""Finding the photos among what was given, and whose they are."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.cards.words import visible
from engine.problem import Problem
from verifier.imaging.decode import begins_as_picture

PHOTO_SUFFIXES = frozenset(
    f".{it}"
    for it in ("jpg", "jpeg", "jpe", "jfif", "png", "heic", "heif", "hif", "avif", "webp", "gif", "bmp", "tif", "tiff")
)
_SYSTEM_NAMES = (
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "recycler", "recycled", "system volume information"),
    *("__macosx", "icon\r", "network trash folder", "temporary items", "backups.backupdb", "lost+found", "lost.dir"),
    *("#recycle", "#snapshot", "@eadir", "@tmp", "@sharesnap", "@sharebin"),  # Synology
    *("@recycle", "@recently-snapshot", "@__thumb", "@transcode", "network recycle bin"),  # QNAP
    *("~snapshot", "~snapshots", "trashbox", "recycle bin", "recycle.bin", "_recycle", "trash", "corbeille"),
)
HIDDEN_NAME = "|".join([r"\..*", r"@gmt-[0-9.-]+", *(re.sub(r"[$.+]", r"\\\g<0>", name) for name in _SYSTEM_NAMES)])
"""Hidden files, and the bins, snapshots and thumbnails of systems and drives. The page reads this pattern too."""
STAND_IN_NAME = rf"\.(.+\.(?:{'|'.join(sorted(it[1:] for it in PHOTO_SUFFIXES))}))\.icloud"
"""Matches iCloud's placeholder for a photo not on this computer, and captures its name. The page uses it too."""
_CAMERA_FOLDER = re.compile(r"DCIM|Camera|\d{3}[A-Z_][A-Z_0-9]{4}")


@dataclass(frozen=True, slots=True)
class PhotoFile:
    label: str
    """The photo's path, starting with the file or folder name as the user gave it."""
    player: str | None = None
    problem: Problem | None = None
    """Set for a folder that cannot be used, or a path that leads nowhere."""
    unpacked: Path | None = None
    """The temporary file, if the photo came in an archive."""

    @property
    def path(self) -> Path:
        return self.unpacked or Path(self.label)


@dataclass(frozen=True)
class Album:
    photos: list[PhotoFile]
    skipped: list[str]
    """Visible files that are not photos: notes, videos, an earlier report."""


def is_photo(path: Path) -> bool:
    """By its name, so that a damaged photo is reported; or by its content, so that a misnamed one is not missed."""
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return begins_as_picture(file.read(12))
    except OSError:
        return False


def find_photos(given: Sequence[str]) -> Album:
    """A file named outright is always tried. Of several folders, each is a player's unless it has sub-folders."""
    album = Album([], [])
    given = list(dict.fromkeys(given))
    folders = [name for name in given if os.path.isdir(name)]  # noqa: PTH112 (Path.is_dir raises on a bad name)
    # A glob such as `evening/*` also matches the recycle bin.
    if shown := [name for name in folders if not is_hidden(Path(name).resolve().name)]:
        given, folders = [name for name in given if name in shown or name not in folders], shown
    for name in given:
        if name in folders:
            owner = _player(Path(name).resolve().name) if len(folders) > 1 else None
            album.photos.extend(_in_folder(name, owner, album.skipped))
        elif os.path.exists(name):  # noqa: PTH110
            album.photos.append(PhotoFile(name))
        else:
            album.photos.append(PhotoFile(name, problem=Problem("picture_missing", file=name)))
    return album


def players_of(places: Sequence[Sequence[str]]) -> list[str | None]:
    """Whose each photo is, from the sub-folders that lead to it."""
    places = [[name for name in place if not _CAMERA_FOLDER.fullmatch(name)] for place in places]
    # Unzipping often wraps the players' folders in one more.
    while len({tuple(place[:1]) for place in places}) == 1 and any(len(place) > 1 for place in places):
        places = [place[1:] for place in places]
    return [_player(place[0]) if place else None for place in places]


def is_hidden(name: str) -> bool:
    return bool(re.fullmatch(HIDDEN_NAME, name, re.IGNORECASE | re.DOTALL))


def as_typed(name: str) -> str:
    """macOS stores "Léo" with a separate accent, and an ASCII locale hands over its bytes undecoded."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def natural_order(name: str) -> tuple[list[str | int], str]:
    """ "2" comes before "10", and "a.jpg" before "a (copy).jpg"."""
    pieces = re.split(r"([0-9]+)", Path(name).stem.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


def _in_folder(folder: str, owner: str | None, skipped: list[str]) -> list[PhotoFile]:
    found = list(_walk(folder, (), {os.path.realpath(folder)}, skipped))
    if not found:
        return [PhotoFile(folder, problem=Problem("review_no_photos", folder=folder))]
    players = players_of([place for _, place in found])
    return [PhotoFile(it.label, player or owner, it.problem) for (it, _), player in zip(found, players, strict=True)]


def _walk(
    folder: str, place: tuple[str, ...], visited: set[str], skipped: list[str]
) -> Iterator[tuple[PhotoFile, tuple[str, ...]]]:
    try:
        with os.scandir(folder) as listing:
            listed = list(listing)
        entries = [entry for entry in listed if not is_hidden(entry.name) and not _hidden_by_windows(entry)]
    except OSError as error:
        yield PhotoFile(folder, problem=Problem("review_folder_unreadable", folder=folder, cause=error.strerror)), place
        return
    stand_ins = filter(None, (re.fullmatch(STAND_IN_NAME, entry.name, re.IGNORECASE) for entry in listed))
    for name in sorted({it[1] for it in stand_ins} - {entry.name for entry in entries}):
        label = os.path.join(folder, name)  # noqa: PTH118 (a label begins as it was given)
        yield PhotoFile(label, problem=Problem("review_photo_in_cloud", file=label)), place
    for entry in sorted(entries, key=lambda entry: natural_order(entry.name)):
        if os.path.isdir(entry.path):  # noqa: PTH112
            if (real := os.path.realpath(entry.path)) not in visited:  # a symbolic link may form a cycle
                visited.add(real)
                yield from _walk(entry.path, (*place, entry.name), visited, skipped)
        elif (entry.is_symlink() or entry.is_file()) and is_photo(Path(entry.path)):
            yield PhotoFile(entry.path), place
        else:
            skipped.append(entry.path)


def _hidden_by_windows(entry: os.DirEntry[str]) -> bool:
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) if os.name == "nt" else 0
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _player(folder: str) -> str | None:
    return visible(as_typed(folder)) or None
