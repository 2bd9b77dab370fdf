"""Phones on a home network: no HTTPS, locked screens and patchy Wi-Fi."""

import pytest
from playwright.sync_api import expect

from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.browser.playing import button, expect_phase, expect_squares, join, open_game, starting
from tests.browser.visiting import PHONE, look, upload

PLAIN_HTTP = """
delete Navigator.prototype.mediaDevices;
delete Navigator.prototype.wakeLock;
delete Crypto.prototype.randomUUID;
"""
# As on iOS after a screen lock: the stream is gone, and the page is not told.
SILENT_CUT = """
const streams = [];
window.EventSource = class extends EventSource {
  constructor(url) { super(url); streams.push(this); }
};
window.cutStreams = () => streams.forEach((stream) => stream.close());
"""
# As in WebKit, which grants a page's first lock only during a gesture.
SHY_WAKE_LOCK = """
window.locks = [];
navigator.wakeLock.request = async () => {
  const isGesture = ["click", "keydown"].includes(window.event?.type);
  if (!locks.length && !isGesture) throw new DOMException("", "NotAllowedError");
  locks.push({ released: false, release() { this.released = true; } });
  return locks.at(-1);
};
"""


@pytest.fixture
def served(serve):
    return serve(FakeReferee())


@pytest.fixture
def game(served):
    return Table(served.client, webcam=False)


def test_a_photo_is_sent_without_the_browsers_camera_interface(served, game, visit):
    phone = join(visit, served, "Gina", script=PLAIN_HTTP)
    assert phone.evaluate("() => navigator.mediaDevices") is None
    button(phone, starting("Draw a yellow card")).click()
    expect(phone.get_by_text("This opens your phone's own camera")).to_be_visible()
    look(phone, "phone-plain-http")
    wishes = "(input) => [input.accept, input.getAttribute('capture')]"
    with phone.expect_file_chooser() as gallery:
        button(phone, "My photos").click()
    assert gallery.value.element.evaluate(wishes) == ["image/*,.heic,.heif,.avif", None]
    upload(phone.get_by_label("Got it! Photo"), photo())
    assert gallery.value.element.evaluate(wishes) == ["image/*", "environment"]  # with more, Android opens no camera
    expect_squares(phone, Gina=2)
    assert game.game["placements"][0]["source"] == "photo"


def test_a_screen_that_was_reloaded_is_kept_awake_from_its_first_gesture(served, game, visit):
    page, released = open_game(visit, served, game, script=SHY_WAKE_LOCK), "() => locks.map((lock) => lock.released)"
    assert page.evaluate(released) == []
    page.keyboard.press("a")
    page.get_by_role("heading", level=1).click()
    assert page.evaluate(released) == [False]
    page.evaluate("() => (location.hash = '#/')")
    expect(page.locator(".home")).to_be_visible()
    assert page.evaluate(released) == [True]


@pytest.mark.parametrize("wakes", [True, False], ids=["the page shows again", "no sign at all"])
def test_a_silently_cut_stream_catches_up_and_counts_nothing_twice(served, game, visit, wakes):
    phone = join(visit, served, "Gina", script=SILENT_CUT, still=True)
    expect_squares(phone, Gina=0)
    phone.evaluate("() => cutStreams()")
    game.find("Gina", tier="green")
    game.find("Gina", tier="yellow")
    expect_squares(phone, Gina=0)
    if wakes:
        phone.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    else:
        phone.clock.run_for(14_000)
    expect_squares(phone, Gina=3, Léo=0)
    expect(phone.locator(".feed-item")).to_have_count(2)


def test_a_photo_whose_answer_was_lost_counts_once(served, game, visit):
    visit.tolerate("net::ERR_FAILED")
    phone = join(visit, served, "Gina")
    game.do("draw", player="Gina", tier="green")
    sent = []

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_buffer)
        if len(sent) > 1:
            return route.continue_()
        route.fetch()
        game.do("draw", player="Gina", tier="red")  # a second copy would land on this card
        return route.abort()

    phone.route("**/photos", lose_the_first_answer)
    with phone.expect_response("**/photos"):
        upload(phone.get_by_label("Got it! Photo"), photo())
    assert (len(sent), game.squares()) == (2, [1, 0])


def test_a_photo_for_a_challenge_that_has_ended_is_not_played_on_the_card_in_hand(served, game, visit):
    visit.tolerate("status of 409")
    game.do("draw", player="Gina", tier="red")
    game.do("call_challenge")
    game.do("start_challenge")
    game.do("pause_hourglass")
    phone = join(visit, served, "Gina")
    with phone.expect_file_chooser() as chooser:
        phone.get_by_text("Got it! Photo").click()
    game.do("award_challenge", player=None)
    expect_phase(phone, "playing")
    with phone.expect_response("**/photos") as answer:
        chooser.value.set_files({"name": "late.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    assert (answer.value.json()["code"], game.game["placements"]) == ("challenge_over", [])


def test_a_file_that_is_no_photo_is_refused_in_words(served, game, visit):
    visit.tolerate("status of 422")
    phone = join(visit, served, "Gina", still=True)
    game.do("draw", player="Gina", tier="green")
    upload(phone.get_by_label("My photos"), b"not a picture", "notes.jpg")
    expect(phone.get_by_role("alert")).to_contain_text("this is not a picture")
    expect(phone.locator(".dealt-card")).to_be_visible()
    expect(button(phone, "Send again")).to_have_count(0)


def test_a_phone_keeps_its_seat_and_card_through_a_restart(served, game, visit):
    visit.tolerate("net::ERR_")
    phone = join(visit, served, "Léo")
    card = game.do("draw", player="Léo", tier="red")["players"][1]["hand"]["card"]["text"]
    served.restart()
    game.do("call_challenge")
    expect(phone.get_by_role("alert")).to_have_text("DÉFI!")
    look(phone, "phone-challenge")
    game.do("award_challenge", player=None)
    phone.reload()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Léo")
    expect(phone.get_by_role("img", name=f"{card}, 3 points")).to_be_visible()


def test_a_phone_follows_the_games_language_and_is_told_when_it_is_sent_away(served, visit):
    visit.tolerate("status of 401")
    phone = visit(served.join_url(), PHONE, language=None)
    expect(phone.get_by_text("Waiting for a game")).to_be_visible()
    Table(served.client, webcam=False, language="fr")
    served.phone("Léo")
    expect(phone.get_by_role("heading", name="Qui êtes-vous")).to_be_visible()
    expect(phone.locator(".people .name")).to_have_text(["Gina"])
    button(phone, "Gina").click()
    expect_phase(phone, "playing")

    phone.evaluate("() => { location.hash = '#/history'; }")
    expect_phase(phone, "playing")
    me = next(it for it in served.client.get("/api/app").json()["phones"]["list"] if it["seats"] == ["Gina"])
    served.client.delete(f"/api/phones/{me['id']}").raise_for_status()
    expect(phone.get_by_role("heading", name="Scannez le code pour jouer")).to_be_visible()
    look(phone, "phone-sent-away")


def test_a_photo_that_a_challenge_interrupted_is_no_attempt_and_is_offered_again(served, game, visit):
    visit.tolerate("status of 409")
    phone = join(visit, served, "Gina", still=True)
    game.do("draw", player="Gina", tier="yellow")
    with phone.expect_file_chooser() as camera:
        phone.get_by_text("Got it! Photo").click()
    game.do("call_challenge", caller="Léo")
    game.do("start_challenge")
    game.do("pause_hourglass")
    expect(phone.get_by_role("timer")).to_be_visible()
    assert camera.value.element.evaluate("(input) => input.isConnected")  # or iOS may drop its photo
    camera.value.set_files({"name": "late.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    expect(phone.get_by_text("A challenge is on: everyone stops and comes back to the table.")).to_be_visible()
    assert game.game["placements"] == []

    upload(phone.get_by_label("Got it! Photo"), photo("no"))
    expect(phone.locator(".feed-item")).to_contain_text("No")
    game.do("award_challenge", player="Léo")
    button(phone, "Send again").click()
    expect_squares(phone, Gina=2, Léo=1)
    expect(button(phone, "Send again")).to_have_count(0)


def test_a_page_whose_scripts_are_slow_to_come_is_not_blank(served, game, visit):
    phone, held = join(visit, served, "Gina"), []
    placeholder = "() => getComputedStyle(document.getElementById('app'), '::before').content"
    assert phone.evaluate(placeholder) == "none"
    phone.route("**/phone/screen.js", lambda route: held.append(route))
    with phone.expect_request("**/phone/screen.js"):
        phone.reload()
    assert "Sens Dessus Dessous" in phone.evaluate(placeholder)
    phone.unroute_all(behavior="ignoreErrors")


def test_the_code_goes_and_comes_back_with_the_computers_network(serve, visit, monkeypatch):
    monkeypatch.setattr("api.web.server._NETWORK_CHECK", 0.05)
    served = serve(FakeReferee())
    served.join_url()
    page = open_game(visit, served, Table(served.client, start=False, webcam=False))
    page.wait_for_function("() => document.querySelector('.qr').complete")
    network = served.networks.pop()
    expect(page.locator(".invitation")).to_contain_text("This computer has lost its network")
    look(page, "phones-no-network")
    served.networks.append(network)
    expect(page.get_by_alt_text("The QR code to join the game")).to_be_visible()


def test_a_phone_that_was_scrolled_down_shows_each_phase_from_the_top(served, visit):
    game = Table(served.client, start=False, webcam=False)
    phone = join(visit, served, "Gina")
    phone.set_viewport_size({"width": 667, "height": 250})
    button(phone, "I'm someone else").scroll_into_view_if_needed()
    game.do("start")
    expect_phase(phone, "playing")
    assert phone.evaluate("() => [scrollY, document.documentElement.scrollHeight > innerHeight]") == [0, True]
