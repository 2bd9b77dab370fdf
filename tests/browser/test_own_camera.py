"""The browser opens the camera above the table: Chromium's fake one, which plays real footage."""

import pytest
from playwright.sync_api import expect

from api.capture.opening import open_source
from tests.api.web.fakes import FakeReferee, HandCamera
from tests.api.web.serving import eventually
from tests.api.web.table import Table
from tests.browser.filming import ALLOWED
from tests.browser.playing import button, expect_phase, feed, join, open_game
from tests.browser.visiting import look

# No test can make the system hold a camera: this is the error that browsers give when it does.
BUSY = """
window.isBusy = true;
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wish) =>
  isBusy ? Promise.reject(new DOMException("", "NotReadableError")) : open(wish);
"""


@pytest.fixture
def clip(shared, camera):
    """Three wooden blocks and boxes come to a table, one every three seconds."""
    path = shared / "footage" / "ocid-a-forwards.mp4"
    with open_source(str(path)) as source:
        camera.mount(source.read().rgb)
    return path


def camera_of(served):
    return served.client.get("/api/app").json()["camera"]


def hide(page):
    """Playwright keeps every page visible, so this does to one what Chromium does to a hidden tab."""
    page.evaluate(
        """() => {
            Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: "hidden" } });
            window.requestAnimationFrame = HTMLVideoElement.prototype.requestVideoFrameCallback = () => 0;
            const later = setTimeout;
            window.setTimeout = (job, delay = 0, ...rest) => later(job, Math.max(delay, 1000), ...rest);
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
    )


def test_a_hidden_tab_on_another_screen_loses_no_object_and_a_closed_one_scores_none(serve, visit, camera, clip):
    served = serve(FakeReferee())
    table = Table(served.client, start=False, cards="paper")
    page = open_game(visit, served, table, device=ALLOWED)
    expect(page.locator("canvas[data-shown]")).to_be_visible()
    assert camera_of(served)["source"] == "browser"
    served.client.put(
        "/api/camera/zones", json={"seats": [[[0, 0], [0.9, 0], [0.9, 1], [0, 1]], [[0.9, 0], [1, 0], [1, 1]]]}
    )
    served.app.model.detector.get(wait=True)
    table.do("start")
    expect_phase(page, "playing")
    page.evaluate("() => (location.hash = '#/history')")
    hide(page)
    first = served.app.camera.latest.index
    eventually(lambda: served.app.camera.latest.index > first + 20)
    camera.play(clip, until=5)
    (placement,) = table.until(lambda game: game["placements"])["placements"]
    x, y, width, height = placement["area"]
    assert (x < 280 / 640 < x + width, y < 286 / 480 < y + height) == (True, True)

    phone = join(visit, served, "Gina")
    page.close()
    expect(phone.get_by_text("The page that was filming is closed")).to_be_visible()
    camera.play(clip, until=5)
    page = open_game(visit, served, table, device=ALLOWED)
    expect(page.locator("canvas[data-shown]")).to_be_visible()
    expect(phone.get_by_text("The page that was filming is closed")).to_have_count(0)
    expect(feed(page)).to_have_count(1)


def test_a_refused_or_busy_camera_says_what_to_do_and_comes_back_by_itself(serve, visit, camera):
    camera.mount(HandCamera()._rgb)
    served = serve(FakeReferee())
    page = visit(served.url)
    page.context.grant_permissions([])
    table = Table(served.client, start=False)
    page.goto(f"{served.url}/#/game/{table.id}")
    expect(page.get_by_text("The camera is not allowed")).to_be_visible()
    look(page, "camera-refused")
    assert (camera_of(served)["status"], served.app.camera.latest) == ("lost", None)
    page.context.grant_permissions(["camera"])
    expect(page.locator("canvas[data-shown]")).to_be_visible()
    page.close()
    served.client.delete("/api/camera")

    race = Table(served.client, laptop=True, webcam=False, auto_draw=True)
    page = open_game(visit, served, race, device=ALLOWED, script=BUSY)
    expect(page.get_by_text("The camera is busy")).to_be_visible()
    look(page, "camera-busy")
    page.keyboard.press("g")
    expect(button(page, "Gina shows an object")).to_be_disabled()
    page.evaluate("() => (isBusy = false)")
    expect(button(page, "Gina shows an object")).to_be_enabled()
    assert race.game["placements"] == []


def test_a_camera_that_the_app_was_given_stays(serve, visit, camera):
    served = serve(FakeReferee(), HandCamera())
    served.client.delete("/api/camera")
    open_game(visit, served, Table(served.client, start=False), device=ALLOWED)
    assert eventually(lambda: camera_of(served)["source"]) == "given"


def test_a_video_that_the_browser_pauses_is_a_frozen_camera_until_it_plays_again(serve, visit, camera):
    camera.mount(HandCamera()._rgb)
    served = serve(FakeReferee())
    page = open_game(visit, served, Table(served.client, start=False), device=ALLOWED)
    eventually(lambda: camera_of(served)["status"] == "live")
    page.evaluate(
        """async () => {
            window.video = (await import("/page/core/camera-feed.js")).tableCamera.video;
            video.play = () => Promise.reject(new DOMException("", "NotAllowedError"));
            video.pause();
        }"""
    )
    eventually(lambda: "gives no picture" in (camera_of(served)["problem"] or ""))
    page.evaluate("() => delete video.play")
    eventually(lambda: camera_of(served)["status"] == "live")


def test_a_mac_is_told_to_turn_off_what_draws_on_the_picture(serve, visit, camera):
    camera.mount(HandCamera()._rgb)
    served = serve(FakeReferee())
    mac = 'Object.defineProperty(navigator, "userAgent", { value: "Mozilla/5.0 (Macintosh)" })'
    page = open_game(visit, served, Table(served.client, start=False), device=ALLOWED, script=mac)
    expect(page.get_by_text("turn off Reactions and Center Stage")).to_be_visible()
    look(page, "camera-mac")
