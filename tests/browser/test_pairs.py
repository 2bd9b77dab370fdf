"""Show and count with the real referee, on simulated scenes of real hands, objects and word cards."""

import numpy as np
import pytest
from playwright.sync_api import expect

from api.services.common.pictures import jpeg
from api.simulator.faces import text_face
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from benchmarks.held_up import Props, room, scene
from tests.api.web.table import Table
from tests.browser.filming import ALLOWED
from tests.browser.playing import button, current_game, join, name_players, open_game, seat, starting
from tests.browser.test_laptop import VOICES
from tests.browser.visiting import PHONE, let_the_count_play, look, upload

APPLE, GARLIC, POTATO, ONION = "97313028", "5d4abb6f", "b5d9486f", "795318a9"


@pytest.fixture(scope="module")
def props(referee, shared):
    return Props(referee)


@pytest.fixture
def served(serve, referee):
    served = serve(referee)
    served.app.model.detector.get(wait=True)
    return served


def on_the_table(thing, card=None, points=None):
    return still_photo(drawn_object(thing), card and text_face(card, points), beside=True).jpeg()


def test_a_whole_count_at_the_laptop_from_the_home_screen_to_the_podium(served, visit, camera, props, shared):
    random, behind = np.random.default_rng(0), room("torso_dark")
    grips = {name: props.grip(shared / "amateur" / "photos" / f"{name}.jpg") for name in (APPLE, GARLIC, POTATO, ONION)}
    words = props.word_cards("touching.jpg")

    def hold_up(face=None, thing=None):
        card = None if face is None else grips[APPLE].holding_card(face, random)
        camera.show(scene(behind, card, thing and grips[thing].picture, random))

    def expect_scores(*points):
        expect(page.locator(".scores .score")).to_have_text(list(map(str, points)))

    camera.mount(behind)
    page = visit(served.url, ALLOWED, script=VOICES)
    caption, verdict = page.locator(".pair-caption"), page.locator(".pair-verdict")
    page.get_by_role("link", name=starting("Count a game")).click()
    name_players(page, ["Ana", "Bob"])
    look(page, "count-setup")
    button(page, "Start the count").click()
    expect(caption).to_contain_text("I see no card and no object")
    look(page, "pairs-start")

    red = text_face("A + green", 3).rgb
    hold_up(red, APPLE)
    expect(verdict.locator(".stamp")).to_have_text("Yes")
    expect_scores(3, 0)
    page.wait_for_function("() => said.some(([_, text]) => text === 'That makes 3 points.')")
    look(page, "pairs-verdict")
    camera.show(room("fist"))
    expect(caption).to_contain_text("I see no card and no object")
    hold_up(red, APPLE)
    expect(caption).to_contain_text("That one is counted")

    hold_up(text_face("blue").rgb)
    expect(caption).to_contain_text("Now show me its object")
    look(page, "pairs-half")
    hold_up(thing=GARLIC)
    expect(verdict.locator(".stamp")).to_have_text("No")
    expect_scores(3, 0)
    button(page, "I disagree").click()
    look(page, "disagree")
    page.keyboard.press("Escape")
    button(verdict, "It counts").click()
    expect_scores(4, 0)

    camera.show(behind)
    button(page, "Next: Bob").click()
    hold_up(thing=POTATO)
    expect(caption).to_contain_text("Now show me its card")
    look(page, "pairs-no-card")
    hold_up(words["carrot"])
    expect(verdict).to_have_accessible_name("Bob's object")
    hold_up(text_face("O").rgb, ONION)
    expect(page.locator(".strip button")).to_have_count(4)
    cards = [(it["player"], it["card"]["text"]) for it in current_game(served)["placements"]]
    assert cards == [("Ana", "A + green"), ("Ana", "blue"), ("Bob", "carrot"), ("Bob", "O")]

    button(page, "That's all").click()
    seat(page, "Ana").get_by_role("group", name="Discards").get_by_role("button", name="More").click()
    let_the_count_play(page)
    button(page, "Next").click()
    expect(page.locator(".crowning h2")).to_contain_text("Ana")
    assert current_game(served)["standings"][0] == {"player": "Ana", "points": 3}


def test_two_phones_photograph_their_own_pairs_and_the_big_screen_shows_them(served, visit):
    earlier = Table(served.client, cards="paper", pawns="players", webcam=False, language="fr")
    for text, tier in (("bleu + mou", "yellow"), ("C + orange", "red"), ("en verre", "green")):
        earlier.do("place", player="Gina", card={"text": text, "tier": tier})
    page = open_game(visit, served, Table(served.client, start=False, shown=True, language="fr"), language="fr")
    button(page, "Téléphones").click()
    expect(page.locator("dialog .qr")).to_be_visible()
    page.keyboard.press("Escape")
    gina, leo = (join(visit, served, name, language="fr") for name in ("Gina", "Léo"))
    look(gina, "pairs-phone-start")
    upload(gina.get_by_label("Photo d'une paire"), on_the_table("banana", "B + jaune", 2))
    upload(leo.get_by_label("Photo d'une paire"), on_the_table("carrot"))
    expect(page.locator(".scores .score")).to_have_text(["2", "0"])
    likely = leo.locator(".likely button").first
    expect(likely).to_have_text("C + orange")
    look(leo, "pairs-phone-half")
    likely.click()
    expect(page.locator(".scores .score")).to_have_text(["2", "3"])
    expect(page.locator(".pair-verdict")).to_contain_text("Léo")
    expect(gina.locator(".feed-item").first).to_contain_text("B + jaune")
    look(page, "pairs-fr"), look(gina, "pairs-phone")
    page.set_viewport_size(PHONE["viewport"])
    look(page, "pairs-fr-narrow")


def test_one_scan_makes_a_phone_the_camera_of_an_argument_and_of_the_review(served, visit):
    page = visit(f"{served.url}/#/desk")
    button(page, "With a phone").click()
    phone = visit(page.locator(".url").inner_text(), PHONE)
    expect(page.get_by_text("A phone is ready")).to_be_visible()
    look(page, "lent-invitation")
    upload(phone.get_by_label("Take the photo"), on_the_table("banana", "B + yellow"))
    expect(page.locator(".desk-answer .stamp")).to_have_text("Yes")
    expect(page.locator(".desk-answer").get_by_text("% sure").first).to_be_hidden()
    look(page, "lent-desk"), look(phone, "lent-desk-phone")

    page.goto(f"{served.url}/#/review")
    expect(phone.get_by_label("Take the photo")).to_have_count(0)
    button(page, "With a phone").click()
    phone.get_by_label("Whose are they?").fill("<b>Zoé")
    upload(phone.get_by_label("Take the photo"), jpeg(still_photo(drawn_object("mug")).rgb))
    expect(button(page, "<b>Zoé")).to_have_attribute("aria-pressed", "true")
    expect(button(phone, "<b>Zoé")).to_be_visible()
    look(phone, "lent-review-phone")
