"""Putting things right during play, and what the table screen announces."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from models.errors import ModelError
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.browser.playing import (
    LISTENING,
    FilmedTable,
    button,
    expect_squares,
    feed,
    open_game,
    seat,
    starting,
)
from tests.browser.visiting import PHONE, look, upload
from verifier.track.findings import Cause


def test_each_correction_takes_two_taps_and_can_be_undone(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, webcam=False, cards="paper")
    game.send(photo(), player="Gina", card="C + violet", tier="red")
    page = open_game(visit, served, game, still=True)
    dialog, undo = page.get_by_role("dialog"), button(page, starting("Undo the correction"))
    second_taps = [
        (button(dialog, "Léo"), {"Gina": 0, "Léo": 3}),
        (button(dialog, "Remove it"), {"Gina": 0, "Léo": 0}),
        (button(dialog, "red + round"), {"Gina": 2, "Léo": 0}),
    ]
    for second_tap, squares in second_taps:
        feed(page).click()
        look(page, "correction")
        second_tap.click()
        expect_squares(page, **squares)
        undo.click()
        expect_squares(page, Gina=3, Léo=0)
    expect(feed(page)).to_contain_text("C + violet")

    button(seat(page, "Léo"), "Add an object").click()
    button(dialog, "Add it without a picture").click()
    expect_squares(page, Léo=1)
    button(page.locator(".toast", has_text="Object added for Léo."), "Undo").click()
    expect_squares(page, Gina=3, Léo=0)


def test_objects_that_the_camera_missed_or_could_give_to_nobody(serve, visit):
    table = FilmedTable(scenery=[("toothbrush", (480, 540))])
    served = serve(FakeReferee(), table.camera)
    game = Table(served.client)
    game.do("draw", player="Gina", tier="yellow")
    page = open_game(visit, served, game)
    table.wait_until_watched(page)

    button(seat(page, "Gina"), "Add an object").click()
    frozen = page.locator(".frozen")
    box = frozen.bounding_box()
    frozen.click(position={"x": box["width"] / 4, "y": box["height"] / 2})
    expect_squares(page, Gina=2)
    crop = np.asarray(Image.open(io.BytesIO(served.client.get(game.game["placements"][0]["picture"]).content)), int)
    rows, columns = np.nonzero(crop[..., 1] > crop[..., 0] + 30)  # the green handle, on brown wood
    assert (columns.mean() / crop.shape[1], rows.mean() / crop.shape[0]) == pytest.approx((0.5, 0.5), abs=0.15)

    button(seat(page, "Gina"), starting("Draw a green card")).click()
    expect(seat(page, "Gina").locator(".dealt-card")).to_be_visible()
    table.put("mug", (1400, 500))
    thing = page.get_by_role("group", name="Whose object is it?")
    expect(thing).to_contain_text("Léo holds no card")
    look(page, "unassigned")
    button(thing, "Gina").click()
    expect_squares(page, Gina=3, Léo=0)
    expect(thing).to_have_count(0)


def test_an_instant_no_is_announced_and_the_table_overrules_it(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, webcam=False, verdicts="instant")
    page = open_game(visit, served, game, script=LISTENING, still=True)
    button(seat(page, "Gina"), starting("Draw a red card")).click()
    expect(button(page, "Turn the sound off")).to_be_visible()  # that tap has let the page ring
    button(seat(page, "Gina"), "Add an object").click()
    upload(page.get_by_label("Add it from a photo"), photo("no"))
    expect(page.locator(".banner .stamp")).to_have_text("No")
    look(page, "instant-no")
    expect_squares(page, Gina=0)
    assert "sawtooth" in page.evaluate("() => heard.splice(0)")

    button(page, "Turn the sound off").click()
    feed(page).click()
    look(page, "instant-argument")
    button(page, "It counts").click()
    expect_squares(page, Gina=3)
    expect(feed(page)).to_contain_text("Accepted")
    assert page.evaluate("() => heard") == []


def test_play_begins_while_the_model_is_prepared_and_verdicts_catch_up(serve, visit):
    served = serve()
    game = Table(served.client, webcam=False, verdicts="instant")
    game.find("Gina", "yes")
    page = open_game(visit, served, game)
    expect(page.get_by_text("The referee is warming up")).to_be_visible()
    expect(feed(page)).to_contain_text("Looking")
    look(page, "warming-up")

    served.finish_preparing(ModelError("model_unavailable", model="siglip", cause="offline"))
    expect(page.get_by_text("The referee cannot judge")).to_be_visible()
    served.finish_preparing(FakeReferee())
    button(page, "Try again").click()
    expect(feed(page)).to_contain_text("Yes")
    expect(page.locator(".notice")).to_have_count(0)


def test_the_hourglass_runs_out(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, webcam=False, house={"hourglass_seconds": 1})
    page = open_game(visit, served, game)
    button(page, "DÉFI!").click()
    button(page, "Turn the hourglass").click()
    expect(page.locator(".line.played")).to_have_count(1)

    button(page, "Menu").click()
    button(page, "Correct a challenge").click()
    button(page.get_by_role("dialog"), "Léo").click()
    expect_squares(page, Gina=0, Léo=1)


def test_six_long_names_stay_text_and_fit_a_small_screen(serve, visit):
    names = ["<img src=x onerror=alert(1)>", "{player} & $& 🦊", "W" * 60, "__proto__", "Jean-Christophe", "نور"]
    served = serve(FakeReferee())
    game = Table(served.client, names, webcam=False, rooms="<b>attic</b>", house={"hourglass_seconds": 3600})
    placement = game.find(names[0], "unsure")
    game.do("name_card", placement=placement, card={"text": "<i>" + "m" * 50 + "</i> + <b>", "tier": "red"})
    for name in names[1:]:
        game.do("draw", player=name, tier="red")
    laptop, small = open_game(visit, served, game), open_game(visit, served, game, device=PHONE)

    def check(name):
        for page, size in ((laptop, "laptop"), (small, "small")):
            look(page, f"long-{name}-{size}")
            expect(page.locator("img[src=x]")).to_have_count(0)

    expect(laptop.locator(".seat h2 .name")).to_have_text(names)
    expect(feed(laptop)).to_contain_text("</i> + <b>")
    check("table")
    for action, part in (("call_challenge", ".call-up"), ("start_challenge", ".race"), ("end_game", ".stop")):
        game.do(action)
        for page in (laptop, small):
            expect(page.locator(part)).to_be_visible()
        check(action)
    button(laptop, "Start the count").click()
    expect(small.locator(".turn")).to_have_text(f"Over to {names[0]}!")
    small.keyboard.press("ArrowRight")
    for page in (laptop, small):
        expect(page.locator(".stamp")).to_have_text("Not sure")
    check("object")
    game.do("leave_to_camera")
    game.do("close")
    expect(small.get_by_role("alert")).to_have_text(f"{names[0]} wins!")
    check("results")


def test_owners_of_the_box_are_told_what_to_press_and_what_undo_takes_back(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, start=False, webcam=False, cards="paper", pawns="players")
    page = open_game(visit, served, game)
    button(page, "Next").click()
    expect(page.get_by_text("press DÉFI! at each line")).to_be_in_viewport()
    look(page, "rules-own-board")
    game.do("start")
    game.do("call_challenge")
    game.do("name_challenge_card", card={"text": "thick", "tier": "green"})
    expect(page.locator(".undo")).to_have_text("Undo the challenge's card")


def test_the_table_is_told_to_show_its_cards_that_the_referee_is_behind_and_what_it_doubts(serve, visit, monkeypatch):
    table = FilmedTable()
    served = serve(FakeReferee(), table.camera)
    page = open_game(visit, served, Table(served.client, start=False, cards="paper"))
    expect(page.get_by_text("so that the camera sees it")).to_be_visible()
    look(page, "lobby-show-the-card")

    game = Table(served.client)
    game.do("draw", player="Gina", tier="yellow")
    page = open_game(visit, served, game)
    table.wait_until_watched(page)
    monkeypatch.setattr("verifier.track.reports.mistaken_for", lambda *_: Cause.DOUBTFUL)
    table.put("toothbrush", (480, 540))
    expect(page.locator(".unassigned")).to_contain_text("too small or too unclear")
    monkeypatch.setattr("api.services.watch.BEHIND", -1)
    expect(page.get_by_text("a few seconds behind")).to_be_visible()
    look(page, "table-behind-and-doubtful")
    button(page.locator(".unassigned"), "Gina").click()
    expect_squares(page, Gina=2)
