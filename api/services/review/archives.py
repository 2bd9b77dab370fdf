"""A game's photos in a .zip file, which is treated like a folder."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from api.services.review.folders import (
    PHOTO_SUFFIXES,
    STAND_IN_NAME,
    Album,
    PhotoFile,
    as_typed,
    is_hidden,
    natural_order,
    players_of,
)
from engine.problem import Problem
from verifier.imaging.decode import MAX_MEGABYTES, begins_as_picture

MOST_FILES, MOST_GIGABYTES = 2000, 2
"""Limits on an archive's contents, once unpacked."""
_ENCRYPTED = 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError)


@dataclass(frozen=True)
class PackedPhoto:
    name: str
    """Its path inside the archive."""
    player: str | None
    entry: zipfile.ZipInfo | None
    """None for a photo that was still in the cloud."""


class PhotoArchive:
    def __init__(self, archive: zipfile.ZipFile, label: str) -> None:
        self._archive, self.label = archive, label
        entries = [it for it in archive.infolist() if not it.filename.endswith(("/", "\\"))]
        if len(entries) > MOST_FILES or sum(it.file_size for it in entries) > MOST_GIGABYTES * 10**9:
            raise Problem("archive_too_large", file=label, files=MOST_FILES, gigabytes=MOST_GIGABYTES)
        if any(it.flag_bits & _ENCRYPTED for it in entries):
            raise Problem("archive_locked", file=label)
        self.skipped: list[str] = []
        found: dict[tuple[str, ...], zipfile.ZipInfo | None] = {}
        for entry in entries:
            *folders, name = re.split(r"[/\\]", as_typed(entry.filename))
            folders = [it for it in folders if it not in ("", ".", "..")]
            if any(map(is_hidden, folders)):
                continue
            if stand_in := re.fullmatch(STAND_IN_NAME, name, re.IGNORECASE):
                found.setdefault((*folders, stand_in[1]), None)
            elif not is_hidden(name) and self._is_photo(name, entry):
                found[*folders, name] = entry
            elif not is_hidden(name):
                self.skipped.append("/".join((*folders, name)))
        paths = sorted(found, key=lambda path: list(map(natural_order, path)))
        # Zipping a folder puts that folder inside the archive. It is the game's folder, not a player's.
        first = int(len({path[0] for path in paths}) == 1 and all(path[1:] for path in paths))
        players = players_of([path[first:-1] for path in paths])
        self.photos = [PackedPhoto("/".join(it), player, found[it]) for it, player in zip(paths, players, strict=True)]

    def read(self, photo: PackedPhoto) -> bytes:
        label = f"{self.label}/{photo.name}"
        if photo.entry is None:
            raise Problem("review_photo_in_cloud", file=label)
        if photo.entry.file_size > MAX_MEGABYTES * 1_000_000:
            raise Problem("picture_too_heavy", file=label, limit=MAX_MEGABYTES)
        try:
            with self._archive.open(photo.entry) as file:
                return file.read(photo.entry.file_size + 1)
        except _DAMAGE:
            raise Problem("archive_damaged", file=label) from None

    def _is_photo(self, name: str, entry: zipfile.ZipInfo) -> bool:
        if PurePosixPath(name).suffix.lower() in PHOTO_SUFFIXES:
            return True
        try:
            with self._archive.open(entry) as file:
                return begins_as_picture(file.read(12))
        except _DAMAGE:
            return False


@contextmanager
def open_archive(file: Path | IO[bytes], label: str) -> Iterator[PhotoArchive]:
    """Reads names as UTF-8, which macOS writes without flagging it, or else in Windows Explorer's code page."""
    try:
        try:
            archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file, metadata_encoding="cp850")
    except (*_DAMAGE, UnicodeDecodeError):
        raise Problem("archive_damaged", file=label) from None
    with archive:
        yield PhotoArchive(archive, label)


def is_archive(given: PhotoFile) -> bool:
    return given.path.suffix.lower() == ".zip" and not given.problem


def unpacked(album: Album, folder: Path) -> Album:
    """The album with each archive replaced by its photos, which are written to `folder` under numbered names."""
    result = Album([], list(album.skipped))
    archives = list(filter(is_archive, album.photos))
    for given in album.photos:
        if given not in archives:
            result.photos.append(given)
            continue
        try:
            with open_archive(given.path, given.label) as archive:
                if not archive.photos:
                    raise Problem("review_no_photos", folder=given.label)
                result.skipped.extend(f"{given.label}/{name}" for name in archive.skipped)
                owner = players_of([[given.path.stem]])[0] if len(archives) > 1 else None
                for photo in archive.photos:
                    named = PhotoFile(f"{given.label}/{photo.name}", photo.player or owner)
                    result.photos.append(_written(archive, photo, named, folder / str(len(result.photos))))
        except Problem as problem:
            result.photos.append(replace(given, problem=problem))
    return result


def _written(archive: PhotoArchive, photo: PackedPhoto, named: PhotoFile, path: Path) -> PhotoFile:
    try:
        path.write_bytes(archive.read(photo))
    except Problem as problem:
        return replace(named, problem=problem)
    return replace(named, unpacked=path)
