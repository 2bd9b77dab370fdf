"""`referee deck`: list the cards, or draw them to print."""

import argparse
import io
from pathlib import Path

from PIL import Image

from api.cli.output import DONE, print_json, print_line, tell
from api.render.faces import PRINT_DPI, render_face
from api.render.pictograms import is_pictured
from api.render.sheets import PAPERS, render_pdf
from api.services.cards.deck_files import deck_warnings, load_deck, read_deck_file
from api.services.common.knowledge import load_knowledge
from api.settings import Settings
from api.storage.files import write_whole
from api.translations import say
from engine.cards.deck import Deck
from engine.cards.words import Language
from engine.problem import Problem


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    parser.add_argument(
        "--deck", type=Path, metavar=say("help.value.file", language), help=say("help.deck.deck", language)
    )
    parser.add_argument(
        "--pdf", type=Path, metavar=say("help.value.file", language), help=say("help.deck.pdf", language)
    )
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, default="a4", help=say("help.deck.paper", language))
    parser.add_argument("--backs", action="store_true", help=say("help.deck.backs", language))
    parser.add_argument(
        "--png", type=Path, metavar=say("help.value.dir", language), help=say("help.deck.png", language)
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    language = settings.language
    file = read_deck_file(arguments.deck, language) if arguments.deck else None
    deck = file.deck if file else load_deck(None, language)
    for warning in deck_warnings(file, load_knowledge(settings), language) if file else ():
        tell(warning)
    notes = []
    if arguments.pdf:
        _check_pdf_place(arguments.pdf)
        arguments.pdf.parent.mkdir(parents=True, exist_ok=True)
        write_whole(arguments.pdf, render_pdf(deck, language, arguments.paper, arguments.backs))
        notes.append(say("deck.pdf_written", language, file=arguments.pdf, paper=arguments.paper.capitalize()))
        notes += [say("deck.both_sides", language)] if arguments.backs else []
    if arguments.png:
        _write_faces(deck, language, arguments.png)
        notes.append(say("deck.png_written", language, folder=arguments.png))
    for card in deck.cards:
        if arguments.json:
            facts = {"id": card.id, "tier": card.tier.value, "card": card.text, "points": card.points}
            print_json(facts | {"pictured": is_pictured(card)})
        elif not notes:
            print_line(f"{card.id:>4}  {say(f'deck.{card.tier.value}', language):<7} {card.text}")
    for note in notes:
        tell(note)
    return DONE


def _check_pdf_place(path: Path) -> None:
    """`--pdf mine.csv` is an easy slip for `--deck mine.csv`, and must not destroy the deck."""
    if path.is_dir():
        raise Problem("deck_pdf_is_folder", file=path)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) not in (b"%PDF", b""):
                raise Problem("deck_pdf_overwrites", file=path)


def _write_faces(deck: Deck, language: Language, folder: Path) -> None:
    if folder.is_file():
        raise Problem("deck_png_is_file", file=folder)
    folder.mkdir(parents=True, exist_ok=True)
    for card in deck.cards:
        face = Image.fromarray(render_face(card, deck, language))
        face.save(png := io.BytesIO(), "PNG", dpi=(PRINT_DPI, PRINT_DPI), compress_level=3)
        write_whole(folder / f"{card.id}.png", png.getvalue())
