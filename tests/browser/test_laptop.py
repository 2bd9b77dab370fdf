"""Whole games in which objects are shown to the laptop, through Chromium's fake camera."""

import re

import cv2
import numpy as np
from playwright.sync_api import expect

from api.services.check.referee import load_photo
from corpus.photos import clip_frame
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.browser.filming import ALLOWED
from tests.browser.playing import (
    button,
    current_game,
    disagree,
    expect_phase,
    expect_squares,
    feed,
    open_game,
    seat,
    starting,
    step_to,
)
from tests.browser.visiting import look

NIGHT = np.zeros((360, 640, 3), np.uint8)
# An online voice comes first, as in Chrome. `said` notes each sentence with its voice.
VOICES = """
window.said = [];
window.voices = [
  { name: "online", lang: "en-US", localService: false, default: true },
  { name: "en ligne", lang: "fr-FR", localService: false },
  { name: "local", lang: "en-GB", localService: true },
];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
const speak = ({ text, voice }) => (text ? said.push([voice.name, text]) : (window.isUnlocked = true));
Object.assign(speechSynthesis, { getVoices: () => voices, speak });
"""


def thing(verdict="yes"):
    return load_photo(photo(verdict)).rgb


def show(page, camera, key, rgb):
    """A second press for the same object, just after the first, would be ignored."""
    camera.hold_up(page, rgb)
    expect(page.locator(".mirror .shot")).to_have_count(0)
    page.keyboard.press(key)


def test_a_race_from_the_home_screen_with_a_queue_a_miss_a_retake_and_a_challenge(serve, visit, camera):
    camera.mount(NIGHT)
    served = serve(FakeReferee())
    page = visit(served.url, ALLOWED)
    page.get_by_role("link", name=starting("Play With")).click()
    page.get_by_role("textbox", name="Player 1").fill("Léo")
    page.get_by_role("textbox", name="Player 2").fill("Lina")
    button(page, "Next").click()
    camera.hold_up(page, thing())
    expect(page.locator(".keys kbd")).to_have_text(["L", "I"])
    look(page, "laptop-lobby")
    button(page, "Next").click()
    look(page, "laptop-rules")
    button(page, "Start!").click()
    expect(page.locator(".dealt-card")).to_have_count(2)
    mirror, hand = page.locator(".mirror"), lambda: current_game(served)["players"][0]["hand"]["card"]
    first = hand()

    show(page, camera, "l", NIGHT)
    expect(mirror).to_contain_text("It is too dark")
    look(page, "laptop-miss")
    assert (hand(), current_game(served)["placements"]) == (first, [])

    show(page, camera, "l", thing("no"))
    expect(feed(page)).to_have_count(1)
    assert hand() != first
    expect(page.locator(".verdict, .stamp")).to_have_count(0)
    look(page, "laptop-noted")
    button(page, "Take it again").click()
    expect(feed(page)).to_have_count(0)
    assert hand() == first

    expect(mirror.locator(".caption")).to_have_count(0)
    camera.hold_up(page, thing())
    page.keyboard.type("lii")
    expect(mirror).to_contain_text("Your turn, Lina!")
    camera.show(thing("no"))
    look(page, "laptop-turn")
    expect(feed(page)).to_have_count(2)
    found = current_game(served)["placements"]
    assert [(it["player"], it["card"]["id"] == first["id"]) for it in found] == [("Léo", True), ("Lina", False)]

    for square in (3, 5):  # the card in hand is green, and the pile that is chosen gives the next
        served.client.post(
            f"/api/games/{current_game(served)['id']}/actions",
            json={"type": "add_object", "player": "Léo", "card": {"text": f"rond + {square}", "tier": "yellow"}},
        ).raise_for_status()
    button(page, "Turn the hourglass").click()
    button(page, "Pause").click()  # a slow machine must not lose the race
    look(page, "laptop-challenge")
    camera.hold_up(page, thing())
    button(page, "Lina shows an object").click()
    expect_phase(page, "playing")
    expect_squares(page, Léo=5, Lina=2)
    expect(seat(page, "Lina").locator(".dealt-card")).to_be_visible()

    button(page, "End").click()
    expect_phase(page, "counting")
    assert not page.evaluate("async () => (await import('/page/core/own-camera.js')).laptopCamera.isLive")
    button(page, "Start the count").click()
    step_to(page, page.locator(".stamp"))
    expect(page.locator(".stamp")).to_have_text("No")
    disagree(page, "Look again")
    button(page, "To the laptop").click()
    camera.hold_up(page, thing())
    look(page, "laptop-plea")
    button(page, "Take the picture").click()
    expect(page.locator(".stamp")).to_have_text(re.compile("New picture", re.IGNORECASE))


def test_a_hunt_is_read_aloud_to_a_child_by_a_local_voice_only(serve, visit, camera):
    camera.mount(NIGHT)
    served, players = serve(FakeReferee()), [{"name": "Zoé", "reads": False}]
    hunt = Table(served.client, players, False, mode="hunt", laptop=True, webcam=False, first_card="red")
    page = open_game(visit, served, hunt, device=ALLOWED, script=VOICES)
    expect(page.get_by_role("timer")).to_be_visible()
    look(page, "hunt")
    show(page, camera, "Space", thing())
    expect(page.locator(".finds")).to_have_text("1 find")
    look(page, "hunt-found")
    show(page, camera, "Space", thing("no"))
    expect(page.locator(".mirror .stamp")).to_have_text("No")
    look(page, "hunt-no")
    said = page.evaluate("() => said")
    assert {voice for voice, _ in said} == {"local"}
    assert [text for _, text in said if text in ("Find something: red.", "Well done!", "No.")] == [
        "Find something: red.",
        "Well done!",
        "No.",
    ]

    page.evaluate("() => (voices.pop(), (said.length = 0))")
    card = page.locator(".dealt-card").inner_text()
    button(page, "Skip").click()
    expect(page.locator(".dealt-card")).not_to_have_text(card, use_inner_text=True)
    button(page, "Read aloud").click()
    expect(page.get_by_text("online voices are never used")).to_be_visible()
    assert page.evaluate("() => said") == []
    button(page, "End").click()
    expect_phase(page, re.compile("counting|closed"))
    assert hunt.game["hunt"]["finds"] == 1


def test_the_real_referee_takes_neither_the_room_nor_the_player_but_what_is_held_up(
    serve, visit, camera, referee, shared
):
    room = clip_frame(shared / "footage" / "ocid-a-forwards.mp4", 70)[150:410, 200:460]  # a box on a table
    camera.mount(cv2.resize(room, (480, 480)))
    served = serve(referee)
    served.app.model.detector.get(wait=True)
    hunt = Table(served.client, ["Zoé"], False, mode="hunt", laptop=True, webcam=False, first_card="green")
    page = open_game(visit, served, hunt, device=ALLOWED)
    mirror = page.locator(".mirror")
    expect(mirror.locator("video")).to_be_visible()
    page.wait_for_timeout(7000)  # the room is what the camera saw five seconds before
    page.keyboard.press("Space")
    expect(mirror).to_contain_text("I see no object")
    show(page, camera, "Space", load_photo(shared / "reports" / "nothing-held" / "torso_orange.jpg").rgb)
    expect(mirror).to_contain_text("I only see you")
    look(page, "laptop-nothing-held")
    assert hunt.game["placements"] == []
    show(page, camera, "Space", load_photo(shared / "amateur" / "photos" / "97313028.jpg").rgb)  # a green apple
    expect(page.locator(".finds")).to_have_text("1 find")
    look(page, "laptop-held")


def test_the_sharpest_moment_is_judged_by_its_middle(serve, visit):
    choose = """async () => {
      const { sharpest } = await import("/page/show/shutter.js");
      const moment = (objectBlur, roomBlur) => {
        const canvas = Object.assign(document.createElement("canvas"), { width: 720, height: 720 });
        const context = canvas.getContext("2d");
        context.fillRect(0, 0, 720, 720);
        context.fillStyle = "white";
        for (let x = 0; x < 720; x += 36) {
          context.filter = `blur(${x > 140 && x < 570 ? objectBlur : roomBlur}px)`;
          context.fillRect(x, 0, 18, 720);
        }
        return canvas;
      };
      const moments = [moment(6, 0), moment(1, 8), moment(3, 0)];
      return moments.indexOf(sharpest(moments));
    }"""
    assert visit(serve(FakeReferee()).url).evaluate(choose) == 1


def test_an_ordinary_voice_is_chosen_where_every_voice_is_marked_as_the_default(serve, visit):
    as_in_safari = """window.voices = [
      ["Albert", "en-US", "com.apple.speech.synthesis.voice.Albert"],
      ["Bulles", "en-US", "com.apple.speech.synthesis.voice.Bubbles"],
      ["Eddy (English (US))", "en-US", "Eddy (English (US))"],
      ["Karen", "en-AU", "com.apple.voice.compact.en-AU.Karen"],
      ["Samantha", "en-US", "com.apple.voice.compact.en-US.Samantha"],
    ].map(([name, lang, voiceURI]) => ({ name, lang, voiceURI, localService: true, default: true }));"""
    page = visit(serve(FakeReferee()).url, script=VOICES + as_in_safari)
    expect(page.locator(".doors")).to_be_visible()
    page.evaluate("async () => (await import('/page/core/voice.js')).toggleAloud()")
    assert [voice for voice, _ in page.evaluate("() => said")] == ["Samantha"]
