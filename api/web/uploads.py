"""Decodes uploaded photos. Every route goes through here, so that together they stay within one memory budget."""

from fastapi import UploadFile

from api.translations import one_line
from verifier.imaging.decode import Picture, decode_picture

_LONGEST_LABEL = 120


def label_of(photo: UploadFile) -> str:
    return one_line(photo.filename or "photo")[-_LONGEST_LABEL:]


def decoded(photo: UploadFile, max_side: int) -> Picture:
    """May block waiting for memory, so call it off the event loop. `Guard` has already refused oversized uploads."""
    return decode_picture(photo.file.read(), max_side, label_of(photo), within_budget=True)
