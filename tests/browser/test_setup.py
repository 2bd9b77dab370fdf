"""From the names to the starting signal."""

import pytest
from playwright.sync_api import expect

from tests.api.web.fakes import FakeReferee, HandCamera
from tests.api.web.serving import eventually
from tests.api.web.table import Table
from tests.browser.playing import button, current_game, expect_phase, expect_squares, open_game, seat, starting
from tests.browser.visiting import PHONE, look


def test_every_choice_reaches_the_game_and_is_remembered(serve, visit):
    served = serve(FakeReferee(), HandCamera())
    page = visit(served.url + "/#/setup")
    page.get_by_text("Teams of two").click()
    for label, name in {"Sits 1": "Gina", "Runs 1": "Léo", "Sits 2": "Zoé", "Runs 2": "Sam"}.items():
        page.get_by_label(label).fill(name)
    button(page, starting("Pawn 1")).click()
    button(page, "pink").click()  # the other team's, which gets blue in exchange
    for option in ("Gentle", "Instant"):
        page.get_by_text(option, exact=True).click()
    button(page, "More options").click()
    page.get_by_text("90 s").click()
    page.get_by_label("Rooms in play").fill("Kitchen only")
    deck = "tier;card\ngreen;épais\nyellow;C + violet\n".encode("cp1252")
    page.get_by_label("Load a deck").set_input_files({"name": "ours.csv", "mimeType": "text/csv", "buffer": deck})
    expect(button(page, "Remove this deck")).to_be_visible()
    look(page, "setup-more")
    button(page, "Done").click()
    page.get_by_text("Français").click()
    button(page, "Suivant").click()
    expect_phase(page, "ready")

    game = current_game(served)
    assert [(player["name"], player["colour"], player["members"]) for player in game["players"]] == [
        ("Gina & Léo", "pink", ["Gina", "Léo"]),
        ("Zoé & Sam", "blue", ["Zoé", "Sam"]),
    ]
    chosen = {"language": "fr", "variant": "gentle", "verdicts": "instant", "cards": "dealt", "rooms": "Kitchen only"}
    assert chosen.items() <= game.items()
    assert (game["house"]["hourglass_seconds"], game["piles"]["green"]) == (90, 1)

    button(page, "Retour").click()
    expect(page.get_by_label("Coureur 2")).to_have_value("Sam")
    button(page, "Suivant").click()
    expect_phase(page, "ready")
    eventually(lambda: [it["id"] != game["id"] for it in served.client.get("/api/games").json()["games"]] == [True])


def test_two_players_of_one_name_are_told_so(serve, visit):
    visit.tolerate("status of 4")
    page = visit(serve(FakeReferee(), HandCamera()).url + "/#/setup", PHONE, still=True)
    page.get_by_label("Player 1").fill("Léo")
    page.get_by_label("Player 2").fill("leo")
    look(page, "setup-small")
    button(page, "Next").click()
    expect(page.get_by_role("alert")).to_contain_text("Two players are called Léo")
    page.get_by_label("Player 2").fill("Gina")
    button(page, "Next").click()
    expect_phase(page, "ready")
    expect(page.locator(".toast")).to_have_count(0)
    look(page, "camera-small")


def test_zones_move_by_pointer_and_by_keyboard(serve, visit):
    served = serve(FakeReferee(), HandCamera())
    page = open_game(visit, served, Table(served.client, start=False))

    def saved(kind, corners):
        def last_zone():
            zones = served.client.get("/api/app").json()["camera"]["zones"][kind]
            return [*zones[-1][0], *zones[-1][2]] if zones else None

        eventually(lambda: last_zone() == (corners and pytest.approx(corners, abs=0.005)))

    handle = button(page, "Resize the zone: Léo").last
    handle.wait_for()
    page.evaluate("() => document.fonts.ready")  # the title's height moves the picture
    start, picture = handle.bounding_box(), page.locator(".live-picture").bounding_box()
    page.mouse.move(start["x"] + 10, start["y"] + 10)
    page.mouse.down()
    page.mouse.move(start["x"] + 10 - picture["width"] / 10, start["y"] + 10 - picture["height"] / 2, steps=3)
    page.mouse.up()
    saved("seats", [0.5, 0, 0.9, 0.5])
    for down in (0.02, 0.04):
        button(page, starting("Move the zone: Léo")).press("ArrowDown")
        saved("seats", [0.5, down, 0.9, 0.5 + down])
    button(page, "Swap seats").click()
    saved("seats", [0, 0, 0.5, 1])

    button(page, "Ignore an area").click()
    saved("ignored", [0.38, 0.35, 0.62, 0.65])
    button(page, "Stop ignoring this area").click()
    saved("ignored", None)
    button(page, "Reset").click()
    saved("seats", [0.5, 0, 1, 1])


def test_a_dark_picture_gets_advice_and_a_countdown_starts_the_game(serve, visit):
    camera = HandCamera()
    camera.show(camera.snapshot().rgb // 20)
    served = serve(FakeReferee(), camera)
    game = Table(served.client, start=False)
    page = open_game(visit, served, game)
    expect(page.get_by_text("The picture is too dark")).to_be_visible()
    look(page, "camera-dark")
    served.client.post(f"{game.path}/countdown", json={"seconds": 60}).raise_for_status()
    expect(page.get_by_text("Get ready to draw!")).to_be_visible()
    game.attempt("start")
    expect_phase(page, "playing")


def test_without_a_webcam_the_game_moves_to_the_phones(serve, visit):
    served = serve(FakeReferee())
    page = visit(served.url)
    page.route("**/api/cameras", lambda route: route.fulfill(json={"cameras": [], "backends": []}))
    game = Table(served.client, start=False)
    page.get_by_role("link", name="Carry on").click()
    expect(page.get_by_text("No camera is on.")).to_be_visible()
    look(page, "camera-none")
    button(page, "Play without a webcam").click()
    expect(button(page, "Let phones join")).to_be_visible()
    assert (current_game(served)["webcam"], current_game(served)["id"] == game.id) == (False, False)


def test_a_game_by_keyboard_alone(serve, visit):
    page = visit(serve(FakeReferee(), HandCamera()).url)

    def press(control):
        expect(control).to_be_visible()
        name = control.element_handle()
        for _ in range(60):
            if name.evaluate("(element) => element === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    press(page.get_by_role("link", name=starting("Play With")))
    expect(page.get_by_label("Player 1")).to_be_focused()
    page.keyboard.type("Gina\nLeo\n")
    expect_phase(page, "ready")
    expect(page.locator("canvas[data-shown]")).to_be_visible()
    press(button(page, "Next"))
    press(button(page, "Start!"))
    press(button(seat(page, "Gina"), starting("Draw a red card")))
    press(button(seat(page, "Gina"), "Add an object"))
    press(page.locator(".frozen"))
    expect_squares(page, Gina=3)
    press(button(page, "End"))
    press(button(page, "Start the count"))
    press(button(page, "Next"))
    press(button(page, "It counts"))
    expect(page.locator(".stamp")).to_have_text("Accepted")
    page.keyboard.press("ArrowRight")
    press(button(page, "Crown the winner"))
    expect(page.get_by_role("alert")).to_have_text("Gina wins!")
