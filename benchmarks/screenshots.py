"""Retakes the manual's screenshots: the real model judges drawn objects before Chromium's fake camera."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from api.services.cards.deck_files import load_deck
from api.services.check.referee import Referee
from api.simulator.camera import VirtualCamera
from api.simulator.clip import Clip
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from benchmarks.laptop import filmed_app
from tests.api.web.table import Table

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PLAYS = (
    (2, "toothbrush", "green + long", (1150, 800)),
    (0, "apple", "red + round", (280, 280)),
    (1, "mug", "blue", (1250, 260)),
    (2, "banana", "long", (560, 810)),
    (1, "scissors", "yellow + edible", (1650, 290)),
    (0, "carrot", "C + orange", (680, 290)),
)


def played(language: str) -> Clip:
    script, deck = Script(3), load_deck(None, language)
    numbers = {card.text: card.id for card in load_deck(None, "en").cards}
    for turn, (player, thing, text, spot) in enumerate(PLAYS):
        card = script.lay_card(1 + 3.5 * turn, player, printed_face(deck.card(numbers[text]), deck, language), spot)
        script.place(
            2.8 + 3.5 * turn, player, drawn_object(thing), card, size=150 if thing in ("apple", "mug") else 270
        )
    return Clip(script, VirtualCamera(1280, 720, fps=15))


def save(page: Page, name: str) -> None:
    page.wait_for_timeout(1500)
    Image.open(io.BytesIO(page.screenshot())).save(IMAGES / f"{name}.webp", quality=85)


def main() -> None:
    referee = Referee.open()
    for language, suffix in (("en", ""), ("fr", "-fr")):
        clip = played(language)
        with filmed_app(referee, "", language) as (served, camera, page):
            video = clip.write(served.settings.home / "clip.mp4")
            camera.show(clip.frame(0).rgb)
            page.set_viewport_size({"width": 1280, "height": 720})
            setup = {"cards": "paper", "pawns": "players", "verdicts": "instant", "language": language}
            table = Table(served.client, ["Gina", "Léo", "Zoé"], False, **setup)
            page.goto(f"{served.url}/#/game/{table.id}")
            expect(page.locator("canvas[data-shown]")).to_be_visible(timeout=20_000)
            table.do("start")
            page.wait_for_timeout(4000)
            camera.play(video)
            last = table.until(lambda game: len(game["placements"]) == len(PLAYS))["placements"][-1]
            save(page, f"table{suffix}")
            table.do("end_game")
            table.move("examine", placement=last["id"])
            save(page, f"count{suffix}")


if __name__ == "__main__":
    main()
