"""The cards' typeface, and fitting a text into a space."""

import unicodedata
from functools import cache
from importlib.resources import files

from reportlab.pdfbase.ttfonts import TTFont

from api.render.shapes import Colour, Label

FONT_FILE = str(files("font_fredoka_one") / "files" / "FredokaOne-Regular.ttf")
CAPITAL_HEIGHT = 0.70  # as a fraction of the font size
LINE_HEIGHT = 1.12
WRAP_GAIN = 1.12
"""An extra line is used only if it makes the letters larger by this factor."""
SMALLEST_UNBROKEN = 2.6  # mm: rather than go below this size, a long word is cut


@cache
def font() -> TTFont:
    return TTFont("FredokaOne", FONT_FILE)


def width(text: str, size: float) -> float:
    return float(font().stringWidth(text, size))


def printable(text: str) -> str:
    """The text in the characters that the typeface has: an unknown accent is dropped, anything else becomes "?"."""
    return " ".join("".join(map(_stand_in, unicodedata.normalize("NFC", text))).split())


def is_printable(text: str) -> bool:
    return printable(text).count("?") == text.count("?")


def fitted(text: str, x: float, y: float, space: tuple[float, float], largest: float, colour: Colour) -> list[Label]:
    """The text centred on (x, y), wrapped and as large as the space allows."""
    words = printable(text).split() or ["?"]
    size, lines = _best_wrap(words, " ", space, largest)
    if size < SMALLEST_UNBROKEN:
        cut = _best_wrap(list(" ".join(words)), "", space, largest)
        size, lines = cut if cut[0] > size * WRAP_GAIN else (size, lines)
    first = y - _height(len(lines)) * size / 2 + CAPITAL_HEIGHT * size
    return [Label(line.strip(), x, first + row * LINE_HEIGHT * size, size, colour) for row, line in enumerate(lines)]


def _stand_in(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Mn", "Cf", "Cc"):
        return ""
    for candidate in (character, unicodedata.normalize("NFKD", character)[0], "-" if character in "‐‑" else "?"):
        if ord(candidate) in font().face.charToGlyph:
            break
    return candidate


def _height(lines: int) -> float:
    return CAPITAL_HEIGHT + (lines - 1) * LINE_HEIGHT


def _best_wrap(pieces: list[str], glue: str, space: tuple[float, float], largest: float) -> tuple[float, list[str]]:
    best: tuple[float, list[str]] = (0.0, [])
    for count in range(1, min(len(pieces), 7) + 1):
        lines = _balanced(pieces, glue, count)
        size = min(largest, space[0] / max(width(line, 1) for line in lines), space[1] / _height(len(lines)))
        if size > best[0] * WRAP_GAIN:
            best = size, lines
    return best


def _balanced(pieces: list[str], glue: str, count: int) -> list[str]:
    """Wraps the pieces into at most `count` lines, keeping the longest line as short as possible."""
    limit = width(glue.join(pieces), 1) / count
    while True:
        lines = [pieces[0]]
        for piece in pieces[1:]:
            if width(lines[-1] + glue + piece, 1) <= limit:
                lines[-1] += glue + piece
            else:
                lines.append(piece)
        if len(lines) <= count:
            return lines
        limit *= 1.03
