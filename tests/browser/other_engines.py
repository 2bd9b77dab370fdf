"""A short phone game and referee mode, with the real model, in Firefox and in WebKit. Run only when named:

    xvfb-run python3 run.py test tests/browser/other_engines.py -k firefox
    xvfb-run python3 run.py test tests/browser/other_engines.py -k webkit

Playwright drives only its own builds of these, so the system's are driven through WebDriver.
"""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from tests.api.web.table import Table
from tests.browser.visiting import PATIENCE_MS

# WebDriver cannot answer a file dialog, so none opens and the file is given to the input.
_PREPARED = """
HTMLInputElement.prototype.click = () => {};
window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
"""
_NO_PROXY_LISTENS = 9


def program(name):
    return shutil.which(name) or pytest.fail(f"{name} is not on the PATH: see docs/install.md")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.set_preference("intl.accept_languages", "en")
    # Loopback skips a proxy, and Firefox's own errands go nowhere.
    options.set_preference("network.proxy.type", 1)
    for scheme in ("http", "ssl"):
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", _NO_PROXY_LISTENS)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Window:
    def __init__(self, driver, url, size):
        self.driver = driver
        self._wait = WebDriverWait(driver, PATIENCE_MS / 1000, 0.1, [WebDriverException])
        driver.set_window_size(*size)
        driver.get(url)
        driver.execute_script(_PREPARED)

    def press(self, words):
        path = f'(//button|//a)[(.//text()|@aria-label)[starts-with(normalize-space(), "{words}")]]'
        self._wait.until(lambda driver: driver.find_element(By.XPATH, path).click() or True, words)

    def type(self, label, text):
        path = f'//label[contains(., "{label}")]//input | //input[@aria-label="{label}"]'
        self._wait.until(lambda driver: driver.find_element(By.XPATH, path), label).send_keys(text)

    def send(self, words, photo):
        self.press(words)
        self.driver.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(photo))

    def expect(self, selector, words):
        def shows(driver):
            return any(
                words in it.get_property("textContent") for it in driver.find_elements(By.CSS_SELECTOR, selector)
            )

        self._wait.until(shows, words)

    def look(self, name):
        if folder := os.environ.get("REFEREE_TEST_SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder) / f"{self.driver.name}-{name}.png")
        assert self.driver.execute_script("return [errors, document.documentElement.scrollWidth <= innerWidth]") == [
            [],
            True,
        ]


@pytest.fixture(params=[firefox, webkit])
def window(request):
    with ExitStack() as stack:
        yield lambda url, size: Window(stack.enter_context(request.param()), url, size)


@pytest.fixture
def banana(tmp_path):
    still_photo(drawn_object("banana")).write(tmp_path / "banane à l'œil.jpg")
    return tmp_path / "banane à l'œil.jpg"


def test_a_phone_plays_a_game_to_its_winner(serve, referee, window, banana):
    served = serve(referee)
    game = Table(served.client, webcam=False, first_card="yellow")
    table, phone = window(f"{served.url}/#/game/{game.id}", (1366, 768)), window(served.join_url(), (500, 800))
    phone.press("Gina")
    phone.press("Draw a green card")
    phone.expect(".dealt-card", "1")
    phone.look("hand")
    phone.send("Got it! Photo", banana)
    table.expect(".feed-item", "Gina")
    table.look("table")
    table.press("End")
    table.press("Start the count")
    for screen in (table, phone):
        screen.expect("[role=alert]", "Gina wins!")
    phone.look("results")
    assert game.game["placements"][0]["verdict"] == "yes"


def test_referee_mode_settles_an_argument(serve, referee, window, banana):
    page = window(serve(referee).url, (1366, 768))
    page.press("Settle an argument")
    page.type("The card", "B + yellow")
    page.send("Choose a photo", banana)
    page.expect(".desk-answer header", "Yesbanana")
    page.look("desk")
    page.type("Its name, if you like", "a ball" + Keys.ENTER)
    page.expect(".desk-answer header", "Nobanana")
