"""What players do, in the words that they see."""

import re

from playwright.sync_api import expect

from api.simulator.camera import VirtualCamera
from api.simulator.clip import Clip
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from tests.api.web.fakes import HandCamera
from tests.api.web.serving import eventually
from tests.browser.visiting import PHONE

# Notes every sound that the page starts, and every vibration.
LISTENING = """
window.heard = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...when) { heard.push(this.type); start.apply(this, when); };
navigator.vibrate = () => heard.push("buzz");
"""


class _CountingCamera(HandCamera):
    frames_read = 0

    def read(self, timeout=None):
        frame = super().read(timeout)
        self.frames_read += frame is not None
        return frame


class FilmedTable:
    """The simulator's table in stop motion: each move shows at once, so that a slow machine misses none."""

    def __init__(self, players=2, scenery=()):
        """`scenery` holds (thing, spot) pairs, which are in the very first frame."""
        self._script = Script(players)
        for thing, spot in scenery:
            self._script.place(self._script.end + 1, 0, drawn_object(thing), spot, angle=25)
        self.camera = _CountingCamera(self._picture())

    def wait_until_watched(self, page):
        """What lies on the table when the watcher first looks, or when a game starts, is scenery."""
        expect(page.locator("canvas[data-shown]")).to_be_visible()
        first = self.camera.frames_read
        eventually(lambda: self.camera.frames_read > first + 12)

    def put(self, thing, on, **options):
        return self._filmed(self._script.place(self._script.end + 1, 0, drawn_object(thing), on, angle=25, **options))

    def put_with_card(self, thing, face, spot, **options):
        sprite = drawn_object(thing)
        return self._filmed(self._script.place_with_card(self._script.end + 1, 0, sprite, face, spot, **options))

    def slide(self, piece, by):
        self._filmed(self._script.nudge(self._script.end + 1, piece, by))

    def _filmed(self, piece):
        self.camera.show(self._picture())
        return piece

    def _picture(self):
        return Clip(self._script, VirtualCamera(1280, 720)).at(self._script.end + 1)


def button(scope, name):
    """By the whole of its name, or by a pattern."""
    return scope.get_by_role("button", name=name, exact=True)


def starting(words):
    return re.compile(f"^{re.escape(words)}")


def seat(page, player):
    return page.get_by_role("region", name=player, exact=True)


def feed(page):
    return page.locator(".feed .feed-item")


def expect_squares(page, **squares):
    for player, square in squares.items():
        expect(page.locator(".track")).to_have_attribute("aria-label", re.compile(rf"{player} \D+ {square}(,|$)"))


def expect_phase(page, phase):
    expect(page.locator(".phase")).to_have_attribute("data-phase", phase)


def join(visit, served, player, **options):
    phone = visit(served.join_url(), PHONE, **options)
    button(phone, player).click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text(player)
    return phone


def name_players(page, names):
    for number, name in enumerate(names, start=1):
        if number > 2:
            button(page, "Add a player").click()
        page.get_by_role("textbox", name=f"Player {number}").fill(name)


def from_the_menu(page, link):
    """Of the home screen."""
    button(page, "Menu").click()
    page.get_by_role("link", name=link).click()


def disagree(page, way):
    button(page, "I disagree").last.click()
    button(page, starting(way)).click()


def current_game(served):
    game_id = eventually(lambda: served.client.get("/api/app").json()["current_game"])
    return served.client.get(f"/api/games/{game_id}").json()


def go_on(page, label="Next"):
    """One step of the final count, which the server makes."""
    count = page.locator(".frame.count")
    step = count.get_attribute("data-step")
    button(page, label).click()
    expect(count).not_to_have_attribute("data-step", step)


def step_to(page, target, label="Next"):
    """Goes on with the final count until `target` shows."""
    expect(page.locator(".beat")).to_be_visible()
    for _ in range(40):
        if target.count():
            return
        go_on(page, label)
    raise AssertionError("the show never came to it")


def open_game(visit, served, game, **options):
    page = visit(f"{served.url}/#/game/{game.id}", **options)
    expect(page.locator(".phase")).to_be_visible()
    return page
