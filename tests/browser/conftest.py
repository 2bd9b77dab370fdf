import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.api.web.serving import serve  # noqa: F401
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


@pytest.fixture(scope="package")
def browser():
    """Package-wide only: while Playwright runs, no other test can start an event loop in this thread."""
    path = os.environ.get("REFEREE_TEST_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium, on PATH or in REFEREE_TEST_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, serve):  # noqa: F811
    """Opens pages, and fails the test if one of them logs an error. It needs `serve` so as to close before it does."""
    visits = Visits(browser)
    yield visits
    errors = visits.close()
    assert errors == []
