"""Slips, interruptions and arguments: the right player still wins, and nothing that people entered is lost."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from engine import Card, Tier, actions
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import eventually
from tests.api.web.table import Table
from tests.browser.playing import button, expect_phase, expect_squares, go_on, join, open_game, seat, starting, step_to
from tests.browser.visiting import PHONE, look, upload

BOX = {"cards": "paper", "pawns": "players", "house": {"hourglass_seconds": None}, "webcam": False}
KEPT_PHOTOS = "async () => (await (await import('/page/core/shelf.js')).shelf('photos').all()).length"


class Hesitant(FakeReferee):
    """It offers names for whatever it is unsure of."""

    def decide(self, observation, card, language, name=None, spot=None):
        verdict = super().decide(observation, card, language, name)
        return replace(verdict, suggested_names=("spoon", "ladle")) if verdict.outcome == "unsure" else verdict


@pytest.fixture
def served(serve):
    return serve(Hesitant())


def share(served, phone, *seats):
    (listed,) = served.client.get("/api/app").json()["phones"]["list"]
    served.client.put(f"/api/phones/{listed['id']}/seats", json={"seats": seats}).raise_for_status()
    expect(phone.locator(".tabs .button")).to_have_count(len(seats))


def choose(camera):
    camera.value.set_files({"name": "found.jpg", "mimeType": "image/jpeg", "buffer": photo()})


def test_a_box_game_asks_for_unread_cards_points_and_keeps_the_squares_that_were_left_as_offered(served, visit):
    game = Table(served.client, **BOX)
    game.do("place", player="Gina"), game.do("place", player="Gina"), game.do("end_game")
    page, phone = open_game(visit, served, game), join(visit, served, "Léo")
    button(page, "Start the count").click()
    button(page, "We'll judge them ourselves").click()
    expect(button(page, "Next")).to_be_disabled()
    for red in button(page, "3 points").all():
        red.click()
        expect(red).to_have_attribute("aria-pressed", "true")
    look(page, "count-points")
    button(page, "Next").click()
    expect(seat(page, "Gina").get_by_role("spinbutton", name="Pawn on square")).to_have_value("6")
    button(page, "Next").click()
    expect(page.locator(".beat")).to_be_visible()
    game.do("add_object", player="Léo", card={"text": "round"})

    step_to(page, page.get_by_text("Over to Gina!"))
    expect_squares(phone, Gina=6, Léo=0)
    go_on(page)
    button(page, "It doesn't count").click()
    expect_squares(phone, Gina=3, Léo=0)
    look(phone, "phone-count-pawns")
    step_to(page, button(page, "Crown the winner"))
    expect(button(page, "Crown the winner")).to_be_disabled()
    expect(page.get_by_text("An object was added for Léo. Where did the pawn end?")).to_be_visible()
    look(page, "count-unjudged")
    button(page, "It counts").click()
    button(page, "Crown the winner").click()
    expect(page.locator(".podium b")).to_have_text(["3 points", "0 points"])

    button(page, "Reopen the count").click()
    button(page, "Cancel").click()
    assert game.game["phase"] == "closed"


def test_a_typed_card_gets_its_own_points_or_asks_for_them(served, visit):
    game = Table(served.client, cards="paper", webcam=False, language="fr")
    game.do("place", player="Gina", card={"text": "Z + doré", "tier": "yellow"})
    page = open_game(visit, served, game)

    def retype(text):
        page.locator(".feed-item").click()
        page.get_by_label("Type what it says").fill(text)
        page.keyboard.press("Enter")

    for text, card, square in (("rond", "rond", 1), ("L + noir", "L + noir", 3)):
        retype(text)
        expect(page.locator(".feed-item .card-chip")).to_have_text(card)
        expect_squares(page, Gina=square)
    retype("rond doré")
    expect(page.get_by_text("How many points is this card worth?")).to_be_visible()
    look(page, "typed-card")
    page.locator(".card-worth").get_by_text("2 points").click()
    button(page, "Use this card").click()
    expect(page.locator(".feed-item .card-chip")).to_have_text("rond + doré")
    expect_squares(page, Gina=2)

    game.do("place", player="Léo", card={"text": "round", "tier": "green"})
    served.app.games.current.play(actions.Place("Léo", Card(None, Tier.YELLOW, "Z + bleu", tier_known=False)))
    phone = join(visit, served, "Léo")
    expect(page.get_by_role("group", name="How many points is “Z + bleu” worth?")).to_be_visible()
    look(page, "table-points"), look(phone, "phone-points")
    button(phone, "3 points").click()
    expect_squares(page, Léo=4)


def test_a_team_mates_discard_does_not_redirect_an_open_camera_or_dialog(served, visit):
    visit.tolerate("status of 409")
    game = Table(served.client, webcam=False)
    game.do("draw", player="Gina", tier="green")
    phone = join(visit, served, "Gina")

    def team_mate_swaps(tier):
        game.do("discard", player="Gina"), game.do("draw", player="Gina", tier=tier)
        expect(phone.locator(f".dealt-card .tier-{tier}")).to_be_visible()

    with phone.expect_file_chooser() as camera:
        phone.get_by_text("Got it! Photo").click()
    team_mate_swaps("red")
    choose(camera)
    expect(phone.get_by_role("alert")).to_contain_text("Gina's card has changed")
    button(phone, "Discard").click()
    team_mate_swaps("yellow")
    with phone.expect_response("**/actions") as answer:
        button(phone.get_by_role("dialog"), "Discard").click()
    assert (answer.value.status, game.game["placements"], game.game["players"][0]["discards"]) == (409, [], 2)


def test_the_second_click_on_a_winner_presses_nothing_on_the_next_screen(served, visit):
    game = Table(served.client, webcam=False)
    game.do("draw", player="Léo", tier="red"), game.do("call_challenge")
    page = open_game(visit, served, game)
    button(page, "End").click()
    button(page.get_by_role("dialog"), "Cancel").click()
    button(page, "Gina").click()
    button(seat(page, "Léo"), "Discard").hover()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    button(seat(page, "Gina"), starting("Draw a green card")).click()
    expect(seat(page, "Gina").locator(".dealt-card")).to_be_visible()
    assert (game.squares(), game.game["players"][1]["discards"]) == ([1, 0], 0)


def test_a_late_answer_takes_no_seat_from_a_phone(served, visit):
    Table(served.client, webcam=False)
    phone, held = visit(served.join_url(), PHONE), []
    phone.route("**/api/phone/seat", lambda route: held.append((route, route.fetch())))
    button(phone, "Gina").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Gina")
    share(served, phone, "Gina", "Léo")
    ((route, answer),) = held
    with phone.expect_response("**/api/phone/seat"):
        route.fulfill(response=answer)
    button(phone, "Léo").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Léo")


def test_a_shared_phone_keeps_its_seat_and_every_unsent_photo(served, visit):
    visit.tolerate("net::ERR_")
    game = Table(served.client, webcam=False)
    game.do("draw", player="Gina", tier="green"), game.do("draw", player="Léo", tier="yellow")
    phone, stalled = join(visit, served, "Gina"), []
    share(served, phone, "Gina", "Léo")
    phone.route("**/photos", lambda route: stalled.append(route))
    upload(phone.get_by_label("Got it! Photo · Gina"), photo())
    button(phone, "Léo").click()
    upload(phone.get_by_label("Got it! Photo · Léo"), photo())
    expect(phone.locator(".outbox .notice")).to_have_count(2)
    eventually(lambda: phone.evaluate(KEPT_PHOTOS) == 2)
    phone.reload()
    phone.unroute_all(behavior="ignoreErrors")
    expect(button(phone, "Send again")).to_have_count(2)
    look(phone, "phone-unsent")

    game.do("call_challenge"), game.do("start_challenge"), game.do("pause_hourglass")
    expect(phone.get_by_role("timer")).to_be_visible()
    look(phone, "phone-shared-challenge")
    upload(phone.get_by_label("Got it! Photo · Gina"), photo())
    expect_phase(phone, "playing")
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Léo")
    for left in (1, 0):
        button(phone, "Send again").first.click()
        expect(phone.locator(".outbox .notice")).to_have_count(left)
    expect_squares(phone, Gina=2, Léo=2)
    expect(phone.locator(".bar .score")).to_have_text("2")


def test_phones_are_asked_for_a_challenges_card_a_name_and_their_vote(served, visit):
    visit.tolerate("net::ERR_")
    game = Table(served.client, cards="paper", webcam=False, house={"hourglass_seconds": None})
    page, gina, leo = open_game(visit, served, game), join(visit, served, "Gina"), join(visit, served, "Léo")
    game.do("call_challenge", caller="Gina")
    expect(gina.get_by_text("Draw a green card. Which one is it?")).to_be_visible()
    look(gina, "phone-challenge-card")
    button(gina, "Type the card").click()
    gina.get_by_label("Type what it says").fill("round")
    gina.keyboard.press("Enter")
    expect(gina.get_by_text("Which one is it?")).to_have_count(0)
    button(gina, "Turn the hourglass").click()
    upload(gina.get_by_label("Got it! Photo"), photo("unsure"))
    expect(gina.get_by_role("group", name="What is it?").get_by_role("button")).to_have_count(3)
    expect(leo.get_by_text("The challenge waits for your vote")).to_be_visible()
    look(gina, "phone-what-is-it"), look(leo, "phone-vote-awaited")
    button(leo, "Vote").click()
    button(leo, "It doesn't count").click()
    expect(gina.get_by_text("Decide together on the big screen")).to_be_visible()

    gina.locator(".feed-item").click()
    button(gina, "I disagree").click()
    gina.route("**/photos", lambda route: route.abort())
    upload(gina.get_by_label("With a photo"), photo("yes"))
    button(gina, "Close").click()
    expect(button(gina, "Send again")).to_be_visible()
    gina.unroute_all()
    button(gina, "Send again").click()
    for screen in (page, leo):
        expect(screen.locator(".both-pictures img")).to_have_count(2)
        expect(screen.get_by_text("New picture").first).to_be_visible()
    look(page, "challenge-two-pictures"), look(leo, "phone-two-pictures")
    button(leo, "It counts").click()
    expect(leo.get_by_role("dialog")).to_have_count(0)
    expect_squares(page, Gina=1, Léo=0)


def test_the_count_asks_what_it_is_and_leads_back_to_play_when_the_finish_was_false(served, visit):
    game = Table(served.client, webcam=False)
    doubted = game.find("Léo", "unsure")
    while game.game["phase"] != "counting":
        last = game.do("award_challenge", player=None) if game.game["challenge"] else game.find("Gina", tier="red")
    game.judged()
    page = open_game(visit, served, game)
    button(page, "Start the count").click()
    step_to(page, page.get_by_role("group", name="What is it?"))
    look(page, "count-what-is-it")
    button(page, "ladle").click()
    eventually(lambda: game.placement(doubted)["verdict"] == "yes")
    assert game.placement(doubted)["claimed_name"] == "ladle"
    game.do("remove_object", placement=last)
    button(page, "Back to the game").click()
    expect_phase(page, "playing")
    expect_squares(page, Gina=15, Léo=1)


def test_removing_a_player_and_turning_phones_off_ask_first(served, visit):
    page = visit(f"{served.url}/#/setup")
    button(page, "Add a player").click()
    for number, name in enumerate(["Gina", "Léo", "Zoé"], start=1):
        page.get_by_role("textbox", name=f"Player {number}").fill(name)
    button(page, "Remove player 3").click()
    button(page.get_by_role("dialog", name="Remove Zoé?"), "Remove").click()
    page.get_by_text("Phones only").click()
    button(page, "Next").click()
    expect_phase(page, "ready")
    phone = served.phone("Gina")
    expect(page.locator(".phone-list .name")).to_have_text(["Gina", "Léo"])
    button(page, "Turn phones off").click()
    expect(page.get_by_role("dialog")).to_contain_text("Every phone loses its seat")
    assert phone.get("/api/app").json()["phone"]["seats"] == ["Gina"]
    button(page, "Turn them off").click()
    expect(button(page, "Let phones join")).to_be_visible()
