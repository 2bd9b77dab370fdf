"""Pictograms of traits, for players who cannot read yet. The printed cards and the page use the same drawings."""

from dataclasses import replace
from functools import cache

from api.render.pictogram_drawings import DRAWINGS, SIDE
from api.render.shapes import Area, Colour, Position, Shape
from api.render.swatches import PAINTS, paint_drop
from engine.cards.deck import Card
from verifier.knowledge.lexicon import shipped_rows
from verifier.knowledge.terms import Term, TermKind, Vocabulary


def pictogram_of(trait: str) -> str | None:
    """The id of the trait's colour or drawing, however it is worded. A negated trait, such as "not round", has none."""
    meaning = _words().meaning(trait)
    drawn = {TermKind.COLOUR: PAINTS.keys(), TermKind.PROPERTY: DRAWINGS.keys()}.get(meaning.kind, ())
    return meaning.key if meaning.key in drawn and not meaning.negated else None


def is_pictured(card: Card) -> bool:
    """Whether every trait has a pictogram, so that the card can be understood without reading."""
    return all(pictogram_of(trait.text) for trait in card.traits)


def draw_pictogram(name: str, x: float, y: float, side: float, ink: Colour) -> list[Shape]:
    """The pictogram's shapes, centred on (x, y). `ink` is the outline colour of a paint drop."""
    if name in PAINTS:
        return paint_drop(x, y, 0.86 * side, PAINTS[name], ink)

    def placed(points: tuple[Position, ...]) -> tuple[Position, ...]:
        return tuple((x + (across / SIDE - 0.5) * side, y + (down / SIDE - 0.5) * side) for across, down in points)

    return [
        replace(part, polygons=tuple(map(placed, part.polygons)))
        if isinstance(part, Area)
        else replace(part, points=placed(part.points), width=part.width * side / SIDE)
        for part in DRAWINGS[name]
    ]


def pictogram_svg(name: str) -> str | None:
    if name not in DRAWINGS:
        return None
    parts = (
        f'<path d="{"".join(map(_path, part.polygons))}" fill="rgb{part.colour}"/>'
        if isinstance(part, Area)
        else f'<path d="{_path(part.points)}" stroke="rgb{part.colour}" stroke-width="{part.width}"/>'
        for part in DRAWINGS[name]
    )
    pen = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" {pen}>{"".join(parts)}</svg>'


def _path(points: tuple[Position, ...]) -> str:
    return "M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


@cache
def _words() -> Vocabulary:
    return Vocabulary(Term.from_row(row) for file in ("colours.csv", "properties.csv") for row in shipped_rows(file))
