"""A simulated game before Chromium's fake camera: from the hand leaving to the verdict on the app's page."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

from api.services.check.referee import Referee
from api.simulator.camera import VirtualCamera
from api.simulator.clip import Clip
from api.simulator.faces import printed_face
from api.simulator.script import Script
from benchmarks.watcher_games import cutouts
from tests.api.services.watching.tables import DECK
from tests.api.web.serving import Served
from tests.api.web.table import Table
from tests.browser.conftest import OFFLINE
from tests.browser.filming import ALLOWED, FakeCamera

SECONDS_A_PLAY = 4.5
# The page keeps the time, so that the driver's own delays are left out.
STOPWATCH = """
window.heard = [];
new MutationObserver(() => {
  while (heard.length < document.querySelectorAll(".feed .feed-item").length) heard.push(Date.now() / 1000);
}).observe(document, { childList: true, subtree: true });
"""


def played() -> Clip:
    """Two players take turns, with few enough points that no challenge is called."""
    script = Script(2)
    for turn, sprite in enumerate(cutouts()[:8]):
        spot = 250 + 960 * (turn % 2) + 420 * (turn // 2 % 2), 300 + 480 * (turn // 4)
        card = script.lay_card(1 + SECONDS_A_PLAY * turn, turn % 2, printed_face(DECK.cards[turn], DECK, "en"), spot)
        script.place(3 + SECONDS_A_PLAY * turn, turn % 2, sprite, card, size=200)
    return Clip(script, VirtualCamera(1280, 720, fps=15))


def main() -> None:
    chromium, clip = shutil.which("chromium") or sys.exit("Chromium is not on the PATH."), played()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        served, camera = Served(Path(folder), Referee.open(), None, "en", {}), FakeCamera(Path(folder, "camera.y4m"))
        served.app.model.detector.get(wait=True)
        video = clip.write(Path(folder, "clip.mp4"))
        camera.mount(clip.frame(0).rgb)
        browser = playwright.chromium.launch(executable_path=chromium, args=[*OFFLINE, *camera.flags])
        page = browser.new_context(**ALLOWED, reduced_motion="reduce").new_page()
        page.add_init_script(STOPWATCH)
        table = Table(served.client, start=False, cards="paper")
        page.goto(f"{served.url}/#/game/{table.id}")
        expect(page.locator("canvas[data-shown]")).to_be_visible(timeout=20_000)
        table.do("start")
        page.wait_for_timeout(6000)
        began = time.time()
        camera.play(video)
        heard = page.evaluate("() => heard")
        browser.close()
        served.close()
    delays = [at - began - truth.hand_left for at, truth in zip(heard, clip.truth, strict=False)]
    print(f"{len(heard)} of {len(clip.truth)} objects: median {np.median(delays):.2f} s, worst {max(delays):.2f} s")


if __name__ == "__main__":
    main()
