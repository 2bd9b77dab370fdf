from playwright.sync_api import expect

from tests.api.web.fakes import FakeReferee
from tests.api.web.table import Table
from tests.browser.playing import button, expect_phase, expect_squares
from tests.browser.visiting import look


def test_the_demo_needs_no_tap(serve, visit):
    """The test plays the director's part, which tests/api/cli/test_demo.py covers."""
    served = serve(FakeReferee(), demo=True)
    game = Table(served.client, start=False, webcam=False)
    page = visit(served.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("How to play")
    game.do("start")
    expect(page.get_by_text("The table is simulated")).to_be_visible()
    good, bluff = game.find("Gina", "yes", "red"), game.find("Léo", "no", "yellow")
    game.judged()
    game.do("end_game")
    expect(page.get_by_role("alert")).to_have_text("STOP!")

    game.move("examine", placement=bluff)
    expect(page.locator(".stamp")).to_have_text("No")
    expect_squares(page, Gina=3, Léo=0)
    expect(button(page, "Next")).to_have_count(0)
    look(page, "demo-count")
    game.do("rule", placement=bluff, accept=False)
    game.move("examine", placement=good)
    expect(page.locator(".stamp")).to_have_text("Yes")
    game.move()
    expect(page.get_by_text("And the winner is…")).to_be_visible()
    game.do("close")
    expect_phase(page, "closed")
    expect(page.get_by_text("That was the demo.")).to_be_visible()
