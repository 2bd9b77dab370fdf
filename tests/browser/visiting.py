"""Pages in a real browser, each with cookies and storage of its own, as on separate devices."""

import os
import time
from pathlib import Path
from urllib.parse import urlsplit

LAPTOP = {"viewport": {"width": 1366, "height": 700}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 1000 * int(os.environ.get("REFEREE_TEST_PATIENCE", "120"))
"""Only a failing test waits this long, and a loaded computer may need most of it."""

# The final count goes on by itself, and would race a test. It waits for `let_the_count_play`.
_HELD_COUNT = """
const animate = Element.prototype.animate;
Element.prototype.animate = function (...settings) {
  const animation = animate.apply(this, settings);
  if (this.matches(".pace")) animation.playbackRate = window.countSpeed ?? 0;
  return animation;
};
"""


class Visits:
    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._errors = []
        self._tolerated = []

    def __call__(self, url, device=LAPTOP, language="en", script=None, still=False):
        """`script` runs before the page's own. With `language=None`, the page chooses.

        A `still` page's timers wait for `page.clock`, so that a passing message cannot be missed.
        """
        context = self._browser.new_context(**device, reduced_motion="reduce")
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_HELD_COUNT)
        if still:
            context.clock.install(time=time.time() - 3600)
            context.clock.pause_at(time.time())
        if language:
            context.add_init_script(f"localStorage['referee.language'] ??= '\"{language}\"'")
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and self._errors.append(message.text))
        page.on("pageerror", lambda error: self._errors.append(error.stack or error.message))
        page.on("request", self._check_destination)
        page.goto(url)
        return page

    def tolerate(self, *fragments):
        """Chromium logs every refused request as an error: name those that the test asks for, as "status of 409"."""
        self._tolerated += fragments

    def close(self):
        errors = [error for error in self._errors if not any(fragment in error for fragment in self._tolerated)]
        for context in self._contexts:
            context.close()
        return errors

    def _check_destination(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in ("127.0.0.1", "localhost"):
            self._errors.append(f"left the machine: {request.url}")


def look(page, name):
    """Checks that nothing sticks out sideways. Saves a screenshot if REFEREE_TEST_SCREENSHOTS names a folder."""
    page.locator(".screen").wait_for()
    if folder := os.environ.get("REFEREE_TEST_SCREENSHOTS"):
        page.evaluate(
            "() => Promise.allSettled([document.fonts.ready, ...[...document.images].map((it) => it.decode())])"
        )
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= page.viewport_size["width"], name


def let_the_count_play(page, speed=10):
    page.evaluate(
        """(speed) => {
            window.countSpeed = speed;
            for (const filling of document.querySelector(".pace")?.getAnimations() ?? []) filling.playbackRate = speed;
        }""",
        speed,
    )


def upload(button, data, name="photo.jpg"):
    """Gives a photo to a `photoButton`, found by its label."""
    pick(button, {"name": name, "mimeType": "image/jpeg", "buffer": data})


def pick(button, files):
    with button.page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(files)
