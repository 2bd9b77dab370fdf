"""Names as families have them: long, alike, or starting with a vowel."""

import pytest
from playwright.sync_api import expect

from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.browser.playing import button, feed, join, open_game
from tests.browser.visiting import PHONE, look

LINES = "(it) => { const range = new Range(); range.selectNodeContents(it); return range.getClientRects().length; }"


def is_cut(text):
    return text.evaluate("(it) => it.scrollWidth > it.clientWidth")


@pytest.mark.parametrize(
    "marks",
    [
        {"Mamie": "Mi", "Maman": "Ma", "Léo": "L", "léon": "Ln", "Zoé": "Z"},
        {"Paul": "P1", "Papa": "P2", "Papi": "P3", "Paula": "P4", "Pa": "P5"},
    ],
)
def test_no_two_pawns_bear_the_same_letters(serve, visit, marks):
    served = serve(FakeReferee())
    page = open_game(visit, served, Table(served.client, marks, webcam=False))
    expect(page.locator(".track .pawn text")).to_have_text(list(marks.values()))
    look(page, f"pawns-{next(iter(marks))}")


def test_french_elides_before_a_vowel(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, ("Éloïse", "Léo"), webcam=False)
    page = open_game(visit, served, game, language="fr")
    for player, words in (("Éloïse", "d'Éloïse"), ("Léo", "de Léo")):
        game.do("draw", player=player, tier="green")
        expect(page.locator(".undo")).to_have_text(f"Annuler la pioche {words}")


def test_a_long_name_is_whole_in_a_challenge_and_on_the_podium(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, ("Jean-Baptiste", "Grandma Josephine"), webcam=False)
    game.do("call_challenge")
    game.do("start_challenge")
    game.do("pause_hourglass")
    game.send(photo("no"), player="Jean-Baptiste")
    page = open_game(visit, served, game)
    expect(feed(page)).to_contain_text("spoon")
    look(page, "long-name-challenge")
    assert not is_cut(feed(page).locator(".name"))
    assert not is_cut(feed(page).get_by_text("spoon"))

    game.do("award_challenge", player="Grandma Josephine")
    game.do("end_game")
    game.do("close")
    name = page.locator(".podium").get_by_text("Grandma Josephine")
    expect(name).to_be_visible()
    look(page, "long-name-podium")
    assert not is_cut(name)


def test_six_names_are_whole_on_a_phones_podium(serve, visit):
    served = serve(FakeReferee())
    game = Table(served.client, ("Mamie", "Éloïse", "Maximilienne", "Léo", "Gina", "Jean-Baptiste"), webcam=False)
    game.find("Gina")
    game.judged(), game.do("end_game"), game.do("close")
    page = open_game(visit, served, game, device=PHONE)
    page.evaluate("() => document.fonts.ready")
    look(page, "six-names-podium")
    assert page.locator(".podium .block span").evaluate_all(f"(names) => names.map({LINES})") == [1] * 6


def test_long_names_are_whole_on_the_seats_and_fit_a_phone_and_a_toast_leaves_undo_in_sight(serve, visit):
    served = serve(FakeReferee())
    names = ("Marie-Charlotte", "Marie-Christine", "Jean-Baptiste", "Grand-mère Joséphine", "Zoé", "W" * 60)
    game = Table(served.client, names, webcam=False, verdicts="instant")
    game.do("place", player="Zoé", card={"text": "round"})
    page, phone = open_game(visit, served, game), join(visit, served, names[-1])
    feed(page).click()
    button(page.get_by_role("dialog"), names[-1]).click()
    toast, undo = page.locator(".toast").bounding_box(), page.locator(".undo").bounding_box()
    assert toast["x"] + toast["width"] <= undo["x"]
    look(page, "long-names-seats"), look(phone, "long-name-phone")
    assert not any(map(is_cut, page.locator(".seat .name").all()))
    game.do("call_challenge", caller=names[-1])
    expect(phone.get_by_role("alert")).to_have_text("DÉFI!")
    look(phone, "long-name-phone-call"), look(page, "long-name-call")
    game.do("award_challenge", player=names[-1]), game.do("end_game")
    expect(phone.get_by_text("STOP!")).to_be_visible()
    look(phone, "long-name-phone-stop")
    game.do("leave_to_camera"), game.do("close")
    expect(phone.locator(".podium")).to_be_visible()
    look(phone, "long-name-phone-podium"), look(page, "long-name-podium")
