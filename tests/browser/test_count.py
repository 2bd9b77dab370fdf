"""The final count's arguments, and the games that came before."""

import zipfile

from playwright.sync_api import expect

from models.errors import ModelError
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.browser.playing import (
    FilmedTable,
    button,
    disagree,
    expect_phase,
    expect_squares,
    from_the_menu,
    join,
    open_game,
    step_to,
)
from tests.browser.visiting import look


def test_an_object_used_twice_is_pointed_out_and_a_reload_keeps_the_place(serve, visit):
    served = serve(FakeReferee())
    game, picture = Table(served.client, webcam=False), photo("yes")
    game.find("Gina", picture=picture)
    game.find("Léo", tier="yellow")
    game.find("Léo", picture=picture)
    game.judged()
    game.do("end_game")
    page = open_game(visit, served, game)
    button(page, "Start the count").click()
    step_to(page, page.get_by_text("Over to Léo!"))
    button(page, "Next").click()
    expect(page.locator(".stamp")).to_have_text("Used twice?")
    expect(page.get_by_text("This looks like Gina's object")).to_be_visible()
    look(page, "count-used-twice")
    button(page, "It doesn't count").click()
    expect_squares(page, Léo=2)

    page.reload()
    expect(page.locator(".stamp")).to_have_text("Refused")
    disagree(page, "Wrong card")
    button(page, "Remove it").click()
    expect(page.get_by_text("And the winner is…")).to_be_visible()  # his other object needs no step


def test_an_object_is_shown_again_to_the_webcam_and_another_is_taught(serve, visit):
    table = FilmedTable()
    served = serve(FakeReferee(), table.camera)
    game = Table(served.client)
    for _ in range(2):
        game.find("Gina", "no")
    page = open_game(visit, served, game)
    table.wait_until_watched(page)
    button(page, "End").click()
    button(page, "Start the count").click()
    step_to(page, page.locator(".stamp"))
    disagree(page, "Look again")
    button(page, "To the webcam").click()
    expect(page.get_by_role("dialog", name="Show the object")).to_be_visible()
    look(page, "count-show-again")
    table.put("toothbrush", (900, 500), size=500)
    expect(page.locator(".stamp")).to_have_text("New picture")
    expect(page.get_by_role("dialog")).to_have_count(0)
    look(page, "count-two-pictures")
    button(page, "It counts").click()
    expect(page.locator(".stamp")).to_have_text("Accepted")

    button(page, "Next").click()
    expect_squares(page, Gina=1)
    disagree(page, "You saw it wrong")
    page.get_by_label("Its real name").fill("ladle")
    button(page, "Remember it").click()
    expect(page.locator(".stamp")).to_have_text("Yes")
    expect_squares(page, Gina=2)


def test_without_a_model_no_verdict_is_promised_and_phones_can_vote(serve, visit):
    served = serve()
    game = Table(served.client, ("Gina", "Léo", "Zoé"), webcam=False)
    game.find("Gina")
    game.do("end_game")
    page, phone = open_game(visit, served, game), join(visit, served, "Léo")
    button(page, "Start the count").click()
    step_to(page, page.locator(".stamp"))
    expect(page.locator(".findings")).to_contain_text("I am still warming up")
    served.finish_preparing(ModelError("model_broken", cause="offline"))
    for screen in (page, phone):
        expect(screen.locator(".stamp")).to_have_text("Not judged")
        expect(screen.locator(".findings")).to_contain_text("the table decides")
    look(page, "count-no-model")
    button(phone, "It doesn't count").click()
    expect(page.locator(".votes li")).to_contain_text("Léo")
    step_to(page, page.get_by_text("And the winner is…"))
    expect(page.locator(".undecided li")).to_have_count(1)
    expect(page.get_by_text("on its way")).to_have_count(0)


def test_a_phone_is_told_what_its_unread_card_is_worth(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, webcam=False, cards="paper", pawns="players")
    game.do("place", player="Gina")
    game.do("end_game")
    phone = join(visit, served, "Gina")
    look(phone, "phone-declare")
    assert len({stepper.bounding_box()["x"] for stepper in phone.locator(".stepper").all()}) == 1
    phone.locator(".feed-item").click()
    expect(phone.get_by_role("dialog")).to_contain_text("Until its card is known, it is worth 1 point.")


def test_past_games_are_reopened_exported_resumed_and_deleted(serve, visit):
    served = serve(FakeReferee())
    finished = Table(served.client, webcam=False)
    finished.find("Léo", tier="red")
    finished.judged()
    finished.do("end_game")
    finished.do("close")
    Table(served.client, ("Zoé", "Sam"), webcam=False)
    page = visit(served.url)
    from_the_menu(page, "Past games")
    entry = page.locator(".games > li", has_text="Léo wins!")
    expect(entry.locator("img")).to_have_count(1)
    look(page, "history")

    with page.expect_download() as download:
        entry.get_by_role("link", name="Export").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "game.json" in archive.namelist()

    entry.get_by_role("link", name="Look back").click()
    page.locator(".account .feed-item").click()
    expect(page.get_by_role("dialog").locator(".stamp")).to_have_text("Yes")
    page.keyboard.press("Escape")
    button(page, "Reopen the count").click()
    button(page, "Reopen").click()
    expect_phase(page, "counting")

    page.goto(served.url + "/#/history")
    button(page.locator(".games > li", has_text="Zoé"), "Carry on").click()
    expect_phase(page, "playing")
    page.go_back()
    button(page.locator(".games > li", has_text="Léo"), "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.locator(".games > li")).to_have_count(1)
    visit.tolerate("status of 404")
    page.goto(f"{served.url}/#/game/{finished.id}")
    expect(page.get_by_role("heading", name="This game was deleted, or cannot be opened")).to_be_visible()
