"""A family's evening: the first try, levels, the count that plays itself, its keepsakes, and the box."""

import re

from PIL import Image
from playwright.sync_api import expect

from api.services.check.referee import load_photo
from tests.api.web.fakes import FakeReferee, SeesThings, photo
from tests.api.web.table import Table
from tests.browser.filming import ALLOWED
from tests.browser.playing import button, current_game, expect_phase, expect_squares, join, open_game, starting
from tests.browser.visiting import let_the_count_play, look, upload

WARNING = "Knives, flames and medicines stay where they are!"
# Notes all that the page has said, for what it says only for a moment.
READING = """
window.read = "";
new MutationObserver(() => (read += document.querySelector(".safety")?.textContent ?? "")).observe(document, {
  childList: true,
  subtree: true,
});
"""


def test_the_first_try_is_one_click_and_one_key_from_a_verdict(serve, visit, camera):
    thing = load_photo(photo("yes")).rgb
    camera.mount(thing)
    page = visit(serve(FakeReferee()).url, ALLOWED, script=READING)
    button(page, starting("“Bring me something red!”")).click()
    expect(page.locator(".dealt-card")).to_have_text(re.compile("red", re.IGNORECASE))
    assert WARNING in page.evaluate("() => read")
    camera.hold_up(page, thing)
    page.keyboard.press("Space")
    expect(page.locator(".finds")).to_have_text("1 find")

    button(page, "End").click()
    button(page, "Start the count").click()
    look(page, "hunt-haul")
    let_the_count_play(page)
    expect(page.get_by_role("alert")).to_have_text("1 find!")
    expect(page.locator(".podium")).to_contain_text("That is the record to beat.")
    look(page, "hunt-results")
    button(page, "Play again").click()
    expect(page.get_by_text("Record: 1")).to_be_visible()


def test_levels_are_remembered_with_the_names_and_a_knife_is_left_to_the_table(serve, visit):
    served = serve(SeesThings(kitchen_knife=0.95))
    page = visit(served.url + "/#/setup")
    first, second = (page.get_by_role("textbox", name=f"Player {number}") for number in (1, 2))
    first.fill("Zoé"), second.fill("Léo")
    button(page, starting("Level of no. 1")).click()
    for choice in ("Child", "+3", "Doesn't read yet"):
        page.get_by_role("dialog").get_by_text(choice, exact=True).click()
    look(page, "setup-level")
    button(page, "Done").click()
    page.reload()
    first.fill("Léo"), second.fill("zoe")
    expect(page.locator(".level-button")).to_have_text(["Level", "Child+3"])
    page.get_by_text("Phones only").click()
    button(page, "More options").click()
    page.get_by_text("It comes by itself").click()
    button(page, "Done").click()
    look(page, "setup-family")
    button(page, "Next").click()
    expect_phase(page, "ready")
    phone = join(visit, served, "zoe")
    button(page, "Next").click()
    for screen in (page, phone):
        expect(screen.get_by_text(WARNING)).to_be_visible()
    look(page, "rules-family")
    button(page, "Start!").click()
    expect_squares(page, Léo=0, zoe=3)

    button(phone, "Next card: 2 points").click()
    expect(phone.locator(".pile-choice button")).to_have_text(["1", "2"])
    expect(button(phone, "Next card: 2 points")).to_have_attribute("aria-pressed", "true")
    look(phone, "phone-pile-choice")
    upload(phone.get_by_label("Got it! Photo"), photo("unsure"))
    expect(page.get_by_text("No running with a knife!")).to_be_visible()
    look(page, "table-knife")
    card = current_game(served)["players"][1]["hand"]["card"]
    assert card["tier"] == "yellow" and all(trait["colour"] or trait["pictogram"] for trait in card["traits"])

    button(page, "End").click()
    button(page, "Start the count").click()
    let_the_count_play(page)
    expect(page.locator(".stamp")).to_have_text("Dangerous")
    look(page, "count-knife")
    button(page, "It doesn't count").click()
    expect(page.locator(".podium b")).to_have_text(["3 points", "0 points"])
    expect(page.locator(".accounts")).to_contain_text("Head start, added to the cards: 3")
    expect(page.locator(".put-back")).to_contain_text("For a grown-up")


def test_seventeen_objects_and_two_disputes_are_counted_in_three_presses(serve, visit):
    served = serve(FakeReferee())
    players = ("Gina", "Léo", "Zoé", "Sam", "Max")
    game = Table(served.client, players, webcam=False)
    for number in range(17):
        game.find(players[number % 5], {0: "unsure", 6: "no"}.get(number, "yes"))
    game.do("draw", player="Max", tier="red"), game.do("discard", player="Max")
    game.judged(), game.do("end_game")
    page = open_game(visit, served, game)
    button(page, "Start the count").click()
    look(page, "count-haul")
    let_the_count_play(page)
    for verdict, ruling in (("Not sure", "It counts"), ("No", "It doesn't count")):
        expect(page.locator(".stamp")).to_have_text(verdict)
        expect(page.locator(".pace")).to_have_count(0)
        look(page, "count-dispute")
        button(page, ruling).click()
    expect(page.get_by_role("alert")).to_have_text("Gina wins!")
    expect(page.locator(".podium b")).to_have_text(["4 points", *["3 points"] * 3, "2 points"])
    assert set(page.locator(".awards .name").all_inner_texts()) == set(players)
    look(page, "results-five")

    button(page, "Collage and tidying up").click()
    with page.expect_download() as download:
        button(page, "Save the collage").click()
    with Image.open(download.value.path()) as collage:
        green = sum(count for count, (r, g, b) in collage.resize((180, 120)).getcolors(2**16) if g > r + 80 < 200 > b)
        assert (collage.size, green > 180 * 120 / 8) == ((1800, 1200), True)  # the objects are on it
    page.locator(".put-back label").first.click()
    page.reload()
    expect(page.locator(".put-back")).to_contain_text("16 things to put back")


def test_any_object_can_be_called_back_and_the_count_then_waits(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, webcam=False)
    game.find("Gina", tier="red"), game.judged(), game.do("end_game")
    page = open_game(visit, served, game)
    button(page, "Start the count").click()
    page.locator(".haul-tiles button").click()
    let_the_count_play(page)
    button(page, "It doesn't count").click()
    expect_squares(page, Gina=0)
    expect(page.locator(".pace")).to_have_count(0)
    button(page, "Play on").click()
    expect_phase(page, "closed")


def test_the_space_bar_calls_the_challenge_and_my_box_offers_its_cards(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, cards="paper", pawns="players", house={"hourglass_seconds": None}, webcam=False)
    game.do("place", player="Gina", card={"text": "squishy"})
    page = open_game(visit, served, game)
    look(page, "table-box")
    button(page, "End").focus()
    page.keyboard.press("Space")
    expect(page.get_by_role("alert")).to_have_text("DÉFI!")
    button(page, "Type the card").click()
    look(page, "picker-my-box")
    button(page.get_by_role("group", name="My box"), starting("squishy")).click()
    expect(page.get_by_role("img", name="squishy, 1 point")).to_be_visible()
    assert game.game["challenge"]["stage"] == "called"

    page.goto(served.url + "/#/setup")
    page.get_by_text("Phones only").click()
    page.get_by_text("Yes, I have the box").click()
    look(page, "setup-box")
    button(page, "My box").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 card")
    look(page, "my-box")
    button(page, "Forget “squishy”").click()
    expect(page.get_by_role("dialog")).to_contain_text("0 cards")


def test_the_home_screen_has_the_cards_to_print_and_a_demo_that_leaves_no_trace(serve, visit):
    served = serve(FakeReferee())
    page = visit(served.url)
    look(page, "home")
    button(page, "Menu").click()
    expect(page.get_by_role("link", name="Print the cards")).to_have_attribute("href", re.compile("cards.pdf"))
    button(page, "Watch a demo").click()
    expect(page.get_by_text("The table is simulated")).to_be_visible()
    assert served.client.get("/api/games").json()["games"] == []
