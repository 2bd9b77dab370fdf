"""The menu's way to fetch every network ahead of a game."""

from playwright.sync_api import expect

from models.errors import DownloadFailed
from tests.api.web.test_awaited import Downloads
from tests.browser.playing import button
from tests.browser.visiting import look


def test_everything_is_downloaded_from_the_menu_after_a_failure_too(serve, visit, monkeypatch):
    referee = Downloads(DownloadFailed("text_unreachable", model="siglip", size=1133))
    served = serve(referee)
    monkeypatch.setattr(served.app.model.detector, "is_prepared", lambda: True)
    page = visit(served.url)
    button(page, "Menu").click()
    button(page, "Play offline").click()
    dialog = page.get_by_role("dialog", name="Play offline")
    button(dialog, "Download everything").click()
    expect(dialog.locator(".notice.problem")).to_contain_text("internet")
    look(page, "offline-failed")
    button(dialog, "Download everything").click()
    expect(dialog.get_by_role("status")).to_contain_text("Everything is on this computer")
    assert referee.fetched == ["text", "answerer"]
