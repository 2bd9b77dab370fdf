"""The deck as a PDF to print and cut."""

import io
from collections.abc import Callable, Sequence

from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from api.render.artwork import draw_back, draw_face
from api.render.lettering import font
from api.render.shapes import Area, Label, Line, Shape
from api.translations import say
from engine.cards.deck import Card, Deck
from engine.cards.words import Language
from verifier.cards.layout import CARD_HEIGHT, CARD_WIDTH

PAPERS = {"a4": A4, "letter": LETTER}
COLUMNS, ROWS = 3, 3  # fits both papers; neighbours share a cut
OUTER_MARK, INNER_MARK = 6.0, 1.5  # mm
_GREY = (120, 120, 120)
_ROUND = 1  # PDF's code for round caps and joins


def render_pdf(deck: Deck, language: Language, paper: str = "a4", backs: bool = False) -> bytes:
    """Nine cards a page, at their true size. With `backs`, every other page is for the reverse of the one before."""
    rl_config.useA85 = False  # text-safe streams are larger, and slow to write
    registerFont(font())
    file = io.BytesIO()
    canvas = Canvas(file, PAPERS[paper], invariant=True, initialFontName=font().fontName, lang=language)
    canvas.setTitle(say("deck.title", language))
    canvas.setViewerPreference("PrintScaling", "None")
    pages = [deck.cards[first : first + COLUMNS * ROWS] for first in range(0, len(deck.cards), COLUMNS * ROWS)]
    for number, cards in enumerate(pages, start=1):
        _start_page(canvas, paper)
        _lay_out(canvas, cards, lambda card: draw_face(card, deck, language), range(COLUMNS))
        _cutting_marks(canvas)
        footer = say("deck.footer", language, page=number, pages=len(pages))
        _paint(canvas, Label(footer, COLUMNS * CARD_WIDTH / 2, ROWS * CARD_HEIGHT + 2.6, 2.2, _GREY))
        canvas.showPage()
        if backs:  # a sheet turned over on its long edge has its columns reversed
            _start_page(canvas, paper)
            _lay_out(canvas, cards, lambda card: draw_back(card.tier), range(COLUMNS)[::-1])
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def _start_page(canvas: Canvas, paper: str) -> None:
    """Sets the page's coordinates to millimetres from the corner of the top left card, with y downwards."""
    width, height = PAPERS[paper]
    canvas.translate((width - COLUMNS * CARD_WIDTH * mm) / 2, (height + ROWS * CARD_HEIGHT * mm) / 2)
    canvas.scale(mm, -mm)


def _lay_out(canvas: Canvas, cards: Sequence[Card], draw: Callable[[Card], list[Shape]], columns: range) -> None:
    for place, card in enumerate(cards):
        canvas.saveState()
        canvas.translate(columns[place % COLUMNS] * CARD_WIDTH, place // COLUMNS * CARD_HEIGHT)
        for shape in draw(card):
            _paint(canvas, shape)
        canvas.restoreState()


def _cutting_marks(canvas: Canvas) -> None:
    """Draws a cross at every card corner, so that marks remain after the first cuts. Outer ones reach the margins."""
    canvas.setStrokeGray(0.45)
    canvas.setLineWidth(0.12)
    for column in range(COLUMNS + 1):
        for row in range(ROWS + 1):
            x, y = column * CARD_WIDTH, row * CARD_HEIGHT
            left, right, up, down = (
                OUTER_MARK if outer else INNER_MARK for outer in (column == 0, column == COLUMNS, row == 0, row == ROWS)
            )
            canvas.lines([(x - left, y, x + right, y), (x, y - up, x, y + down)])


def _paint(canvas: Canvas, shape: Shape) -> None:
    canvas.saveState()
    canvas.setFillColorRGB(*(level / 255 for level in shape.colour))
    if isinstance(shape, Area):
        canvas.addLiteral(" ".join(f"{_path(polygon)} h" for polygon in shape.polygons) + " f")
    elif isinstance(shape, Line):
        canvas.setStrokeColorRGB(*(level / 255 for level in shape.colour))
        canvas.setLineWidth(shape.width)
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        canvas.addLiteral(f"{_path(shape.points)} S")
    else:
        canvas.translate(shape.x, shape.y)
        canvas.scale(*((-1, 1) if shape.upside_down else (1, -1)))
        canvas.setFont(font().fontName, shape.size)
        canvas.drawCentredString(0, 0, shape.text)
    canvas.restoreState()


def _path(points: Sequence[tuple[float, float]]) -> str:
    """PDF's own operators. ReportLab's path object formats numbers so slowly that it took most of the time."""
    return " ".join(f"{x:.3f} {y:.3f} {'l' if place else 'm'}" for place, (x, y) in enumerate(points))
