"""From a key press to its verdict on the screen, in a hunt. Chromium's fake camera shows real hand-held objects."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from api.services.check.referee import Referee, load_photo
from corpus.photos import AMATEUR_CLAIMS, read_rows
from tests.api.web.serving import Served
from tests.api.web.table import Table
from tests.browser.conftest import OFFLINE
from tests.browser.filming import ALLOWED, FakeCamera

# The page keeps the time, so that the driver's own delays are left out.
STOPWATCH = """
window.delay = null;
let pressed = null;
addEventListener("keydown", () => ([pressed, delay] = [performance.now(), null]), true);
new MutationObserver(() => {
  if (pressed && document.querySelector(".mirror .stamp:not(.is-waiting)")) {
    [delay, pressed] = [performance.now() - pressed, null];
  }
}).observe(document, { childList: true, subtree: true });
"""
PATIENCE_MS = 10_000
CLEARING_MS = 1200  # the page takes an earlier press for a repeat


@contextmanager
def filmed_app(referee: Referee, script: str, language: str = "en") -> Iterator[tuple[Served, FakeCamera, Page]]:
    """The app on a home of its own, and a page whose camera shows what it is given."""
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on the PATH.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        served, camera = Served(Path(folder), referee, None, language, {}), FakeCamera(Path(folder, "camera.y4m"))
        served.app.model.detector.get(wait=True)
        camera.mount(np.zeros((720, 1280, 3), np.uint8))
        with (
            closing(served),
            playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, *camera.flags]) as browser,
        ):
            page = browser.new_context(**ALLOWED, reduced_motion="reduce").new_page()
            page.add_init_script(script)
            yield served, camera, page


def main() -> None:
    rows = read_rows(AMATEUR_CLAIMS.with_name("photos.csv"))
    photos, delays = [AMATEUR_CLAIMS.parent / row["photo"] for row in rows if row["setting"] == "hand"], []
    with filmed_app(Referee.open(), STOPWATCH) as (served, camera, page):
        for photo in photos:
            hunt = Table(served.client, ["Zoé"], False, mode="hunt", laptop=True, webcam=False)
            page.goto(f"{served.url}/#/game/{hunt.id}")
            hunt.until(lambda game: game["phase"] == "playing")  # a press in the countdown is ignored
            expect(page.get_by_role("timer")).to_be_visible(timeout=PATIENCE_MS)
            expect(page.locator(".mirror .stamp")).to_have_count(0, timeout=PATIENCE_MS)
            camera.hold_up(page, load_photo(photo).rgb)
            page.wait_for_timeout(CLEARING_MS)
            page.keyboard.press("Space")
            page.wait_for_function("() => delay || document.querySelector('.mirror .missed')", timeout=PATIENCE_MS)
            delays += filter(None, [page.evaluate("() => delay")])
    median, most = np.percentile(delays, (50, 95)) / 1000
    print(f"{len(delays)} verdicts of {len(photos)} photos: median {median:.2f} s, 95th percentile {most:.2f} s")


if __name__ == "__main__":
    main()
