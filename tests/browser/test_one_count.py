"""A count that is left midway, mended, restarted and finished; and finds that come at the last moment."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.services.review.scenes import ScriptedReader, close_up
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table
from tests.api.web.test_review import OPENING, Editor
from tests.browser.filming import ALLOWED
from tests.browser.playing import button, expect_phase, expect_squares, go_on, join, open_game, seat, starting, step_to
from tests.browser.test_laptop import VOICES, thing
from tests.browser.visiting import let_the_count_play, look, upload

SMALL_LAPTOP = {"viewport": {"width": 1366, "height": 680}, "permissions": ["camera"]}
DROP_FOLDERS = """async (files) => {
  const [draft, sifting] = await Promise.all(["draft", "files"].map((it) => import(`/page/review/${it}.js`)));
  const file = ([value, bytes]) =>
    Object.defineProperty(new File([new Uint8Array(bytes)], value.split("/")[1]), "webkitRelativePath", { value });
  await draft.addPhotos(sifting.chosen(files.map(file)));
}"""


@pytest.fixture
def served(serve):
    return serve(FakeReferee())


@pytest.fixture
def editor(serve, referee, monkeypatch):
    reader = ScriptedReader(referee)
    monkeypatch.setattr(OPENING, lambda *_, **__: reader)
    return Editor(serve(referee), reader)


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[by] and b[at] < a[at] + a[by] for at, by in (("x", "width"), ("y", "height")))


def test_a_count_from_photos_is_left_midway_mended_in_every_way_and_finished_after_a_restart(editor, visit):
    visit.tolerate("net::ERR_", "status of 409")
    served = editor.served
    editor.add("Gina", ("banana", "B"), ("apple", "S")), editor.add("Léo", ("mug", "M"), ("lemon", "L"))
    editor.send("POST", "/players", name="Tom")
    page = visit(f"{served.url}/#/review")
    button(page, "Final count").click()
    go_on(page)
    step_to(page, page.locator(".beat.object"))
    button(page, "It counts").click()
    expect(page.locator(".stamp")).to_have_text("Accepted")

    page.goto(f"{served.url}/#/review")
    apple, lemon = (page.get_by_role("listitem", name=it) for it in ("apple", "lemon"))
    expect(apple).to_contain_text("The table accepted it.")
    button(lemon, "Leave out").click()
    button(page, "Change the card M").click()
    button(page.get_by_role("dialog"), "blue").click()
    button(page, "Players").click()
    button(page, "Rename Léo").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("Léon")
    page.keyboard.press("Enter")
    button(page, "Remove Tom").click()
    button(page, "Remove").click()
    expect(button(page, "Remove Tom")).to_have_count(0)
    button(page, "Done").click()
    for number, owner in enumerate(("Léon", "Gina")):
        owners = page.locator(".review-photo > header").nth(number)
        button(owners, owner).click()
        expect(button(owners, owner)).to_have_attribute("aria-pressed", "true")
    editor.add("Zoé", ("carrot", "C"))
    served.client.post(
        f"/api/games/{served.client.get('/api/games').json()['games'][0]['id']}/actions",
        json={"type": "add_object", "player": "Gina", "card": {"text": "round"}},
    ).raise_for_status()

    served.restart()
    page.reload()
    expect(page.get_by_text("Added during the count")).to_be_visible()
    expect(button(page, "Final count")).to_be_enabled()
    look(page, "review-counted")
    button(page, "Final count").click()
    go_on(page)
    step_to(page, page.get_by_text("Over to Zoé!"))
    step_to(page, button(page, "Square 2"))
    button(page, "Square 1").click()
    button(page, "Crown the winner").click()
    expect(page.get_by_role("alert")).to_have_text("Léon wins!")
    (game,) = served.client.get("/api/games").json()["games"]
    assert {it["name"]: it["points"] for it in game["players"]} == {"Gina": 1, "Léon": 2, "Zoé": 1}

    page.goto(f"{served.url}/#/review")
    button(apple, "Leave out").click()
    expect(page.get_by_role("dialog")).to_contain_text("These photos already have a winner")
    button(page, "Cancel").click()
    assert served.client.get("/api/games").json()["games"][0]["phase"] == "closed"


def test_a_photo_that_is_still_in_the_cloud_is_named_and_holds_the_count(editor, visit):
    visit.tolerate("status of 409")
    page = visit(f"{editor.served.url}/#/review")
    expect(page.get_by_label("Choose photos")).to_be_visible()
    files = {"Ana/1.jpg": editor.reader.photo(("banana", "B")), "Bob/.IMG_5.HEIC.icloud": b"bplist"}
    page.evaluate(DROP_FOLDERS, [[path, [*data]] for path, data in files.items()])
    expect(page.get_by_text("Bob / IMG_5.HEIC is missing")).to_be_visible()
    button(page, "Final count").click()
    expect(page.get_by_role("dialog")).to_contain_text("IMG_5.HEIC")


def test_a_vote_outlives_a_restart_and_a_plea_holds_the_show(served, visit):
    visit.tolerate("net::ERR_")
    game = Table(served.client, ["Gina", "Léo", "Ana"], webcam=False)
    game.find("Gina", "unsure"), game.find("Léo", "yes", "yellow"), game.judged(), game.do("end_game")
    page, phone = open_game(visit, served, game), join(visit, served, "Léo")
    button(page, "Start the count").click()
    step_to(page, page.locator(".beat.object"))
    button(phone, "It doesn't count").click()
    expect(page.locator(".votes li")).to_have_count(1)

    served.restart()
    for screen in (page, phone):
        screen.reload()
        expect(screen.locator(".votes li")).to_have_count(1)
        expect_squares(screen, Gina=1, Léo=2)

    phone.get_by_role("region", name="My objects").locator(".feed-item").click()
    button(phone.get_by_role("dialog"), "I disagree").click()
    expect(page.get_by_text("The count waits for a plea: Léo.")).to_be_visible()
    button(page, "It counts").click()
    expect(page.locator(".stamp")).to_have_text("Accepted")
    expect(page.locator(".pace")).to_have_count(0)
    phone.get_by_label("But it's a").fill("ladle")
    phone.keyboard.press("Enter")
    for screen in (page, phone):
        expect(screen.get_by_text("Léo's plea has come")).to_be_visible()
    look(page, "count-plea"), look(phone, "phone-count-plea")
    button(page, "Hear it now").click()
    expect(page.get_by_text("Léo says: “ladle”")).to_be_visible()
    let_the_count_play(page)
    expect_phase(page, "closed")


def test_the_second_in_line_wins_although_the_sand_ran_out_while_she_waited(served, visit, camera):
    camera.mount(thing("no"))
    names = ["Gina", "Léo", "Ana", "Bob", "Zoé", "Max"]
    game = Table(served.client, names, laptop=True, webcam=False, auto_draw=True, house={"hourglass_seconds": 600})
    game.do("call_challenge"), game.do("start_challenge"), game.do("pause_hourglass")
    for name in names:
        game.send(photo("no"), player=name)
    page = open_game(visit, served, game, device=SMALL_LAPTOP)
    camera.hold_up(page, thing("no"))
    look(page, "challenge-crowded")
    assert page.locator(".mirror").bounding_box()["height"] > 200

    game.do("resume_hourglass", seconds=3)
    expect(page.get_by_role("timer")).not_to_have_text("600")
    page.keyboard.press("g"), page.keyboard.press("l")
    expect(page.locator(".feed-item")).to_have_count(7)
    camera.show(thing("yes"))
    expect(page.get_by_text("Léo wins the challenge")).to_be_visible()
    assert not any(overlap(page.locator(".banner"), it) for it in (page.locator(".undo"), page.locator(".calls")))
    look(page, "challenge-won-banner")

    game.do("call_challenge"), game.do("award_challenge", player="Ana")
    expect(page.get_by_text("Ana wins the challenge")).to_be_visible()
    visit.tolerate("status of 409")
    page.keyboard.press("b")
    expect(page.get_by_text("Too late, Bob: the challenge is over.")).to_be_visible()
    expect_squares(page, Bob=0)
    button(page, "It is for my card").click()
    expect_squares(page, Bob=1)


def test_the_counts_reasons_are_whole_on_a_small_laptop(serve, visit, referee):
    served = serve(referee)
    game = Table(served.client, cards="paper", webcam=False, language="fr")
    game.send(close_up("mug"), player="Gina", card="Z + très épais", tier="red", name="récipient à anse")
    (find,) = game.judged()["placements"]
    game.do("end_game"), game.move("examine", placement=find["id"])
    page = open_game(visit, served, game, device=SMALL_LAPTOP, language="fr")
    expect(page.locator(".reasons li").nth(1)).to_be_visible()
    look(page, "count-reasons")
    assert page.locator(".beat > .panel").evaluate("(panel) => panel.scrollHeight <= panel.clientHeight")


def test_a_hunt_with_no_camera_takes_finds_by_hand_and_a_banner_leaves_its_clock_alone(served, visit):
    game = Table(served.client, ["Gina"], mode="hunt", webcam=False)
    page, phone = open_game(visit, served, game, device=SMALL_LAPTOP), join(visit, served, "Gina")
    page.locator(".hunt-camera button").click()
    upload(page.get_by_role("dialog").get_by_role("button", name=re.compile("photo", re.I)), photo("no"))
    for screen in (page, phone):
        expect(screen.locator(".banner")).to_be_visible()
        assert not overlap(screen.locator(".banner"), screen.get_by_role("timer"))
    look(page, "hunt-no-camera"), look(phone, "phone-hunt-banner")


def test_a_childs_discard_shows_no_cost_and_a_second_seat_is_announced(served, visit):
    game = Table(served.client, [{"name": "Zoé", "level": "child"}, "Papa"], webcam=False, auto_draw=True)
    game.do("discard", player="Zoé"), game.do("discard", player="Papa")
    page, phone = open_game(visit, served, game), join(visit, served, "Papa")
    expect(seat(page, "Papa")).to_contain_text("−1")
    expect(seat(page, "Zoé")).not_to_contain_text("−1")
    (listed,) = served.client.get("/api/app").json()["phones"]["list"]
    served.client.put(f"/api/phones/{listed['id']}/seats", json={"seats": ["Zoé", "Papa"]})
    expect(phone.get_by_text("This phone now plays for Zoé too.")).to_be_visible()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Papa")


def test_a_mended_name_keeps_its_level_and_another_name_does_not(served, visit):
    page = visit(served.url, ALLOWED)
    page.get_by_role("link", name=starting("Play With")).click()
    name, level = page.get_by_role("textbox", name="Player 1"), page.locator(".level-button").first
    name.fill("Zoe")
    level.click()
    page.get_by_role("dialog").get_by_text("Child", exact=True).click()
    button(page, "Done").click()
    name.press("End"), name.press_sequentially("lie")
    expect(level).to_have_text("Child")
    name.fill("Papa")
    expect(level).to_have_text("Level")


def test_a_photo_that_arrived_empty_is_kept_and_the_first_click_unlocks_speech(served, visit):
    visit.tolerate("status of 422")
    game = Table(served.client, webcam=False, auto_draw=True)
    phone = join(visit, served, "Gina", script=VOICES)
    assert phone.evaluate("() => window.isUnlocked")
    emptied = {"code": "picture_empty", "detail": "It is empty."}
    phone.route("**/photos", lambda route: route.fulfill(status=422, json=emptied), times=1)
    upload(phone.get_by_label("Got it! Photo"), photo())
    expect(phone.locator(".toast")).to_be_visible()
    assert not overlap(phone.locator(".toast"), button(phone, "Send again"))
    phone.reload()
    button(phone, "Send again").click()
    game.until(lambda it: it["placements"])
