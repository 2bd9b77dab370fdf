"""Referee mode and the learned objects, with the real model on drawn objects."""

import base64
import re
from dataclasses import replace
from functools import cache

import pytest
from playwright.sync_api import expect

from api.services.cards.deck_files import load_deck
from api.services.common.detecting import open_detector
from api.settings import Settings
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.stills import spread, still_photo
from tests.api.web.fakes import FakeReferee, HandCamera, photo
from tests.api.web.serving import eventually
from tests.browser.test_review import DROP
from tests.browser.visiting import LAPTOP, PHONE, look, upload
from verifier.detect.detection import Detected

THINGS = ("banana", "scissors", "mug", "strawberry", "carrot", "calculator")


@cache
def crowded_table():
    deck = load_deck(None, "en")
    faces = (printed_face(deck.card(card_id), deck, "en") for card_id in (64, 75, 98, 96, 69, 61))
    pairs = list(zip(map(drawn_object, THINGS), faces, strict=True))
    return spread(pairs, arrangement="beside", size=(1280, 720), sizes=(170, 240))


@pytest.fixture(scope="module")
def referee(referee):
    """With its finder, whose download may outlast a page's patience."""
    open_detector(Settings.read())
    return referee


def on_screen(page, x, y):
    shown = page.get_by_role("application").bounding_box()
    return shown["x"] + x / 1280 * shown["width"], shown["y"] + y / 720 * shown["height"]


def judge(page, card, name=""):
    page.get_by_label("The card").fill(card)
    page.get_by_label("Its name, if you like").fill(name)
    page.get_by_label("The card").press("Enter")


def expect_verdict(page, word, name):
    expect(page.locator(".desk-answer header")).to_contain_text(re.compile(f"^{word}{name}"))


@pytest.mark.parametrize(("size", "device"), [("laptop", LAPTOP), ("phone", PHONE)])
def test_an_argument_is_settled_from_a_photo_and_the_lesson_can_be_forgotten(serve, visit, referee, size, device):
    page = visit(serve(referee).url, device)
    page.get_by_role("link", name="Settle an argument").click()
    page.get_by_label("The card").fill("B + yellow")
    look(page, f"desk-empty-{size}")
    upload(page.get_by_label("Choose a photo"), still_photo(drawn_object("banana")).jpeg())
    expect_verdict(page, "Yes", "banana")
    expect(page.locator(".desk-answer header")).to_be_in_viewport()
    expect(page.locator(".desk-looked")).to_contain_text(re.compile(r"banana\d+%.*yellow\d+%"))
    expect(page.locator(".desk-line")).to_be_visible()
    look(page, f"desk-yes-{size}")
    judge(page, "C", "a carrot")
    expect_verdict(page, "No", "banana")
    judge(page, "Z + made of plastic")
    expect(page.locator(".reasons")).to_contain_text("made of plastic")

    page.get_by_role("button", name="I disagree").click()
    lesson = page.get_by_role("dialog")
    expect(lesson.get_by_role("button", name="Remember it")).to_be_disabled()
    lesson.get_by_label("Its name").fill("Zigomar <b>")
    lesson.get_by_text("gold").click()
    lesson.get_by_text("Yes", exact=True).click()
    look(page, f"desk-lesson-{size}")
    lesson.get_by_role("button", name="Remember it").click()
    expect_verdict(page, "Yes", "Zigomar <b>")
    expect(page.locator(".desk-memory")).to_contain_text("You taught me this one.")
    look(page, f"desk-taught-{size}")

    page.get_by_role("link", name="Your objects").click()
    expect(page.locator(".learned-list > li")).to_have_text(re.compile("Zigomar <b>goldmade of plastic.*1.picture"))
    look(page, f"learned-{size}")
    page.get_by_role("button", name="Forget “Zigomar <b>”").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget", exact=True).click()
    expect(page.get_by_text("You have not taught me any object yet.")).to_be_visible()
    look(page, f"learned-empty-{size}")


def test_on_a_crowded_table_an_object_is_chosen_by_tap_box_or_keyboard(serve, visit, referee):
    table = crowded_table()
    page = visit(serve(referee, HandCamera(table.rgb)).url + "/#/desk")
    expect(page.locator("canvas[data-shown]")).to_be_visible()
    look(page, "desk-live")
    page.get_by_role("button", name="Freeze the picture").click()
    expect(page.get_by_text("Which one shall I judge?")).to_be_visible()
    expect(page.locator(".desk-choice")).to_have_count(len(THINGS))
    look(page, "desk-which")
    page.get_by_role("button", name="It is all one object").click()
    expect(page.locator(".desk-answer")).to_be_visible()

    page.mouse.click(*on_screen(page, *table.pairs[3].box.centre))
    expect_verdict(page, "Yes", "strawberry")
    expect(page.locator(".desk-answer")).to_contain_text(re.compile(r"red \+ sweet.*I read this card on the table"))
    look(page, "desk-tapped")

    page.get_by_role("button", name="Deck", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="yellow + edible").click()
    expect_verdict(page, "No", "strawberry")
    x, y, width, height = table.pairs[0].box
    page.mouse.move(*on_screen(page, x + width, y + height))
    page.mouse.down()
    page.mouse.move(*on_screen(page, x, y), steps=3)
    page.mouse.up()
    expect_verdict(page, "Yes", "banana")

    x, y = table.pairs[5].box.centre
    for key in ["ArrowRight"] * round((x / 1280 - 0.5) * 40) + ["ArrowDown"] * round((y / 720 - 0.5) * 40) + ["Enter"]:
        page.get_by_role("application").press(key)
    expect_verdict(page, "No", "calculator")

    page.get_by_role("button", name="Français").click()
    expect_verdict(page, "Non", "calcul")
    look(page, "desk-french")


def test_a_dropped_photo_waits_for_the_model_and_bad_input_is_explained(serve, visit, monkeypatch):
    # A real finder might see a crowd.
    monkeypatch.setattr("api.services.desk.picture.detected", lambda *_: Detected())
    served = serve()
    page = visit(served.url + "/#/desk")
    visit.tolerate("status of 422")
    upload(page.get_by_label("Choose a photo"), b"not a picture", "notes.jpg")
    expect(page.locator(".desk-findings")).to_contain_text("notes.jpg")
    page.get_by_label("The card").fill("green")
    drop = """(data) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], "a.jpg"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, base64.b64encode(photo("yes")).decode())
    expect(page.get_by_text("as soon as I have warmed up")).to_be_visible()
    look(page, "desk-warming-up")
    served.finish_preparing(FakeReferee())
    expect_verdict(page, "Yes", "spoon")
    judge(page, "A + B + C")
    expect(page.locator(".desk-findings .problem")).to_contain_text("A + B + C")
    judge(page, "round")
    expect_verdict(page, "Yes", "spoon")


def test_a_games_camera_scores_nothing_while_the_referee_is_asked(serve, visit):
    served = serve(FakeReferee(), HandCamera())
    game = served.client.post("/api/games", json={"players": ["Gina", "Léo"]}).json()
    served.client.post(f"/api/games/{game['id']}/actions", json={"id": "1", "type": "start"}).raise_for_status()

    def is_paused():
        return served.client.get("/api/app").json()["camera"]["paused"]

    served.client.put("/api/camera/paused", json={"paused": True})  # as the page finds it after a quick reload
    page = visit(served.url + "/#/desk")
    expect(page.get_by_text("the webcam scores nothing")).to_be_visible()
    eventually(is_paused)
    page.get_by_role("link", name="Back", exact=True).click()
    eventually(lambda: not is_paused())
    page.go_back()
    eventually(is_paused)
    page.goto(served.url + "/page/icon.svg")
    eventually(lambda: not is_paused())


class Hesitant(FakeReferee):
    def decide(self, observation, card, language, name=None, spot=None):
        verdict = super().decide(observation, card, language, name)
        return replace(verdict, suggested_names=("spoon", "ladle")) if verdict.outcome == "unsure" else verdict


def test_a_doubt_offers_the_likely_names_and_a_name_stays_with_its_object(serve, visit):
    page = visit(f"{serve(Hesitant()).url}/#/desk")
    name, question = page.get_by_label("Its name, if you like"), page.get_by_role("group", name="What is it?")

    def show_next(data):
        page.evaluate(DROP, [["next.jpg", [*data]]])

    def draw_box():
        picture = page.get_by_role("application")
        picture.drag_to(picture, source_position={"x": 20, "y": 20}, target_position={"x": 200, "y": 200})

    page.get_by_label("The card").fill("L")
    for next_object in (lambda: show_next(photo("unsure")), draw_box) * 2:
        next_object()
        expect(question.get_by_role("button")).to_have_text(["spoon", "ladle"])
        expect(name).to_have_value("")
        look(page, "desk-what-is-it")
        question.get_by_role("button", name="ladle").click()
        expect_verdict(page, "Yes", "spoon")
        expect(name).to_have_value("ladle")
    name.fill("lemon")  # typed for the photo that follows
    with page.expect_request("**/verdict") as asked:
        show_next(photo("unsure"))
    assert asked.value.post_data_json["name"] == "lemon"


def test_a_card_that_is_left_over_gives_way_and_a_tap_that_misses_uses_nothing_up(serve, visit, referee):
    visit.tolerate("status of 422")
    served, table = serve(referee), crowded_table()
    served.client.post("/api/decks", files={"file": ("ours.csv", b"tier,card\ngreen,zigomar\n")}).raise_for_status()
    page = visit(served.url + "/#/desk")
    page.get_by_role("button", name="Deck", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="zigomar").click()
    upload(page.get_by_label("Choose a photo"), still_photo(drawn_object("banana")).jpeg())
    expect_verdict(page, "Not sure", "banana")

    page.get_by_role("button", name="Another object").click()
    upload(page.get_by_label("Choose a photo"), table.jpeg())
    expect(page.get_by_text("Which one shall I judge?")).to_be_visible()
    page.mouse.click(*on_screen(page, *table.pairs[3].box.centre))
    expect(page.locator(".desk-answer")).to_contain_text(re.compile(r"red \+ sweet.*I read this card on the table"))

    judge(page, "C", "carrot")
    expect_verdict(page, "No", "strawberry")
    page.get_by_role("button", name="I disagree").click()
    expect(page.get_by_role("dialog").get_by_label("Its name")).to_have_value("")
    page.keyboard.press("Escape")
    page.mouse.click(*on_screen(page, 6, 6))
    expect(page.locator(".desk-findings .problem")).to_be_visible()
    expect(page.get_by_label("Its name, if you like")).to_have_value("carrot")
