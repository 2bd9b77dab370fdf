"""The evidence on the picture, and pointing, with the real networks on a real photo."""

import pytest
from playwright.sync_api import expect

from tests.api.web.serving import eventually
from tests.api.web.table import Table
from tests.api.web.test_awaited import NeedsASecondOpinion
from tests.browser.test_desk import judge
from tests.browser.visiting import LAPTOP, PHONE, look, upload


@pytest.fixture
def cap(shared):
    return (shared / "amateur/photos/3156525c.jpg").read_bytes()


@pytest.mark.parametrize(("size", "device"), [("laptop", LAPTOP), ("phone", PHONE)])
def test_referee_mode_outlines_what_it_read_and_looks_where_one_points(serve, visit, referee, cap, size, device):
    page = visit(serve(referee).url, device)
    page.get_by_role("link", name="Settle an argument").click()
    page.get_by_label("The card").fill("with writing on it + with some red")
    upload(page.get_by_label("Choose a photo"), cap)
    expect(page.locator(".reasons")).to_contain_text("I read “DANMARK")
    expect(page.locator(".evidence-line")).to_be_visible()
    look(page, f"evidence-{size}")

    judge(page, "with a cat on it")
    expect(page.locator(".reasons")).to_contain_text("cat")
    expect(page.locator(".evidence")).to_have_count(0)
    page.get_by_role("button", name="Point at it").click()
    page.get_by_role("application").click()
    expect(page.locator(".reasons")).to_contain_text("I looked where you pointed.")
    look(page, f"pointed-{size}")


def test_a_plea_on_a_phone_points_at_the_picture(serve, visit, referee, cap):
    served = serve(referee)
    table = Table(served.client, cards="paper", verdicts="instant", language="en")
    table.send(cap, player="Gina", card="with a cat on it", tier="green").raise_for_status()
    table.judged()
    page = visit(served.join_url(), PHONE)
    page.get_by_role("button", name="Gina").click()
    page.locator(".feed-item").click()
    page.get_by_role("button", name="I disagree").click()
    look(page, "plea-pointing")
    page.get_by_role("application").tap()
    expect(page.locator(".reasons")).to_contain_text("I looked where you pointed.")
    assert table.judged()["placements"][0]["spot"] == pytest.approx([0.5, 0.5], abs=0.02)


def test_a_download_shows_its_progress_and_referee_mode_asks_again_when_it_ends(serve, visit, cap):
    referee = NeedsASecondOpinion()
    page = visit(serve(referee).url)
    page.get_by_role("link", name="Settle an argument").click()
    page.get_by_label("The card").fill("open")
    upload(page.get_by_label("Choose a photo"), cap)
    expect(page.get_by_role("progressbar", name="Downloading the second opinion")).to_be_visible()
    expect(page.locator(".desk-answer .stamp.is-unsure")).to_be_visible()
    look(page, "network-coming")
    asked = len(referee.spots)
    referee.arrives.set()
    eventually(lambda: len(referee.spots) > asked)
    expect(page.get_by_role("progressbar")).to_have_count(0)
