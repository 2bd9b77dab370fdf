"""The one way in for a photo that is sent to any route, so that together they keep within a bound of memory."""

from fastapi import UploadFile

from api.translations import one_line
from verifier.imaging.decode import Picture, decode_picture

_LONGEST_LABEL = 120


def label_of(photo: UploadFile) -> str:
    return one_line(photo.filename or "photo")[-_LONGEST_LABEL:]


def decoded(photo: UploadFile, max_side: int) -> Picture:
    """It may wait for its turn: call it off the event loop. The guard has refused what is too heavy."""
    return decode_picture(photo.file.read(), max_side, label_of(photo), within_budget=True)
