"""Filling in the report's template, one photo at a time so that memory does not grow with their number."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TextIO

import jinja2
from markupsafe import Markup

from api.render.lettering import FONT_FILE
from api.render.pictures import as_jpeg, cut, frame_around
from api.render.report.contents import Podium, ReportEntry, ReportPhoto
from api.translations import say
from engine.cards.words import Language
from verifier.imaging.decode import Picture
from verifier.imaging.geometry import Box

SPREAD_SIDE, OBJECT_SIDE = 1600, 480
"""The longer side in pixels of a spread's photo, and of a single object's photo."""
_CROP_SIDE = 280


@dataclass(frozen=True)
class PhotoHtml:
    """The HTML for one photo: its doubtful entries, and its own section."""

    doubts: str
    section: str


def render_photo(shot: ReportPhoto, picture: Picture | None, anchor: int, language: Language) -> PhotoHtml:
    """Renders one photo's HTML. If `picture` is None, only the text is rendered."""

    @cache
    def crop_of(frame: Box) -> str:
        assert picture
        return _address(as_jpeg(cut(picture, frame), _CROP_SIDE, 75))

    def crop(entry: ReportEntry) -> str | None:
        return crop_of(frame_around(entry.box, entry.card_corners, picture.full_size)) if picture else None

    parts = _parts(language)
    whole = picture and _address(as_jpeg(picture.rgb, SPREAD_SIDE if shot.is_spread else OBJECT_SIDE, 75))
    return PhotoHtml(
        "".join(parts.entry(it, shot, anchor, crop(it), True) for it in shot.entries if it.is_doubtful),
        parts.shot(shot, anchor, whole, picture and picture.full_size, crop),
    )


def write_page(
    file: TextIO,
    language: Language,
    *,
    tally: Mapping[str, int],
    podiums: Sequence[Podium],
    sheets: Mapping[str, str],
    doubts: Iterable[str] | None,
    sections: Iterable[str],
) -> None:
    """`doubts` and `sections` come from `render_photo`. `sheets` maps each score sheet's name to its digest."""
    page = _templates(language).get_template("page.html")
    page.stream(
        language=language,
        font=base64.b64encode(Path(FONT_FILE).read_bytes()).decode(),
        tally=tally,
        podiums=podiums,
        sheets=sheets,
        doubts=doubts and map(Markup, doubts),
        sections=map(Markup, sections),
    ).dump(file)  # type: ignore[arg-type]


def _address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _parts(language: Language) -> Any:
    return _templates(language).get_template("parts.html").module


@cache
def _templates(language: Language) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["say"] = partial(_say, language)
    return templates


def _say(language: Language, key: str, /, **values: object) -> str:
    return say(key, language, **values)
