import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.api.web.serving import serve  # noqa: F401
from tests.browser.filming import FakeCamera
from tests.browser.visiting import PATIENCE_MS, Visits

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
# Playwright passes some of these already; the last makes sure that nothing but loopback can be named.
OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)
# Playwright switches these off, and a user's browser does not.
THROTTLING = (
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
)


@pytest.fixture(scope="package")
def launch():
    """Package-wide only: while Playwright runs, no other test can start an event loop in this thread."""
    path = os.environ.get("REFEREE_TEST_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium, on PATH or in REFEREE_TEST_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield lambda *flags, **options: playwright.chromium.launch(
            executable_path=path, args=[*OFFLINE, "--disable-gpu", *flags], **options
        )


@pytest.fixture(scope="package")
def browser(launch):
    """It has no camera."""
    with launch() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return FakeCamera(tmp_path_factory.mktemp("camera") / "picture.y4m")


@pytest.fixture(scope="module")
def browser_with_camera(launch, camera):
    with launch(*camera.flags, ignore_default_args=THROTTLING) as chromium:
        yield chromium


@pytest.fixture
def visit(request, serve):  # noqa: F811
    """Opens pages, and fails the test if one of them logs an error. It needs `serve` so as to close before it does.

    A test that also asks for `camera` gets a browser that has one.
    """
    visits = Visits(request.getfixturevalue("browser_with_camera" if "camera" in request.fixturenames else "browser"))
    yield visits
    errors = visits.close()
    assert errors == []
