"""Adding an archive's photos to the draft."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from api.services.check.spreads import SPREAD_SIDE
from api.services.review.archives import PhotoArchive
from api.services.review.draft.editor import MOST_PHOTOS, DraftEditor
from api.translations import explain, one_line, say
from engine.cards.words import Language
from engine.game.setup import MAX_NAME_LENGTH
from engine.problem import Problem
from verifier.imaging.decode import decode_picture

_NAMES_SHOWN = 5


def add_photos_of(archive: PhotoArchive, editor: DraftEditor, language: Language) -> Iterator[str]:
    """Yields a sentence for what is left out. A photo that cannot be used is noted as missing."""
    if not archive.photos:
        raise Problem("review_no_photos", folder=archive.label)
    if len(editor.draft.photos) + len(archive.photos) > MOST_PHOTOS:
        raise Problem("review_too_many_photos", limit=MOST_PHOTOS)
    if skipped := archive.skipped:
        names = ", ".join(skipped[:_NAMES_SHOWN]) + "…" * (len(skipped) > _NAMES_SHOWN)
        yield say("review.skipped", language, count=len(skipped), names=one_line(names))
    for photo in archive.photos:
        name = one_line(PurePosixPath(photo.name).name)[-120:]
        try:
            picture = decode_picture(archive.read(photo), SPREAD_SIDE, name, within_budget=True)
        except Problem as problem:
            editor.note_missing(name, photo.player and photo.player[:MAX_NAME_LENGTH])
            yield explain(problem, language)
        else:
            if original := editor.add_photo(picture, name, photo.player, language):
                yield say("review.copy_left_out", language, photo=name, original=original)
