from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.api.services.review.scenes import ScriptedReader, real_spread, saved
from tests.api.test_workbooks import zipped
from tests.api.web.serving import eventually
from tests.api.web.table import Table
from tests.browser.playing import from_the_menu
from tests.browser.visiting import PHONE, look, pick

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def reader(referee, monkeypatch):
    reader = ScriptedReader(referee)
    monkeypatch.setattr("api.services.review.draft.reading.SpreadReader", lambda *_, **__: reader)
    return reader


def press(place, name):
    place.get_by_role("button", name=name, exact=True).click()


def new_player(page, photo, name):
    press(photo, "New player")
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")
    expect(photo.get_by_role("button", name=name, exact=True)).to_have_attribute("aria-pressed", "true")


def counted_game(served, page):
    page.wait_for_url("**/#/game/*")
    address = f"/api/games/{page.url.rpartition('/')[2]}"
    return eventually(lambda: (game := served.client.get(address).json())["awaiting"] == 0 and game)


def test_real_photos_are_read_put_right_and_counted(serve, visit, referee):
    served = serve()
    page = visit(served.url)
    from_the_menu(page, "Count from photos")
    expect(page.get_by_text("Slide each object just off its card")).to_be_visible()
    look(page, "review-welcome")

    gina = real_spread(("banana", "B"), ("apple", "edible"))
    leo = real_spread(("mug", "S"), ("lemon", None), (None, "C"), seed=1)
    photos = {"a.jpg": gina, "b.jpg": leo, "sent.jpg": saved(gina, side=900), "half.jpg": leo[:9000]}
    visit.tolerate("status of 422")
    files = [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in photos.items()]
    pick(page.get_by_label("Choose photos"), files)
    expect(page.get_by_text("sent.jpg is a copy of a.jpg")).to_be_visible()
    expect(page.get_by_text("half.jpg: the picture is truncated")).to_be_visible()
    expect(page.get_by_text("Judging the photos: 0 of 2")).to_be_visible()
    first, second = (page.get_by_role("region", name=name) for name in ("a.jpg", "b.jpg"))
    new_player(page, first, "Gina")
    look(page, "review-progress")

    served.finish_preparing(referee)
    expect(page.get_by_role("button", name="Final count")).to_be_enabled(timeout=600_000)
    press(page, "Final count")
    expect(page.get_by_text("Tap the player whose objects are in b.jpg")).to_be_visible()
    new_player(page, second, "<b>Léo")
    look(page, "review-read")

    press(second, "Give its card")
    expect(page.get_by_role("dialog").locator(".review-cut")).to_be_visible()
    page.get_by_role("dialog").get_by_role("textbox").fill("yellow + edible")
    look(page, "review-card")
    page.keyboard.press("Enter")
    press(second, "Change the card S")
    page.get_by_role("dialog").get_by_role("button", name="blue", exact=True).click()
    expect(second.get_by_role("button", name="Change the card blue")).to_be_visible()
    press(second.get_by_role("listitem", name="No object"), "Leave out")
    press(second.get_by_role("listitem", name="mug"), "Correct")
    page.get_by_label("What it really is").fill("cup")
    page.keyboard.press("Enter")
    expect(second.get_by_role("listitem", name="cup")).to_be_visible()
    page.reload()
    expect(page.get_by_text("4 objects are ready")).to_be_visible()

    press(page, "Final count")
    visit.tolerate("status of 409")
    expect(page.get_by_role("dialog")).to_contain_text("may change who wins: half.jpg")
    press(page, "Count without them")
    game = counted_game(served, page)
    assert [(it["player"], it["points"]) for it in game["standings"]] == [("<b>Léo", 3), ("Gina", 2)]
    assert [it["verdict"] for it in game["placements"]] == ["yes"] * 4
    assert [it["claimed_name"] for it in game["placements"] if it["claimed_name"]] == ["cup"]
    expect(page.get_by_text("Where did each pawn end")).to_be_visible()
    look(page, "review-count")


def test_a_club_night_is_dropped_sorted_and_checked_on_a_small_screen(serve, visit, referee, reader):
    served = serve(referee)
    page = visit(f"{served.url}/#/review", device=PHONE, language="fr")
    expect(page.get_by_text("Déposez ici les photos")).to_be_visible()
    look(page, "review-welcome-phone")
    page.get_by_text("English").click()
    plays = {
        "1.jpg": reader.photo(("banana", "B"), ("mug", None), (None, "P"), taken_at="20:00"),
        "2.jpg": reader.photo(("apple", "B"), taken_at="20:02"),
        "3.jpg": reader.photo(("lemon", "B"), taken_at="21:00"),
        "4.jpg": reader.photo(("mug", "C"), taken_at="21:01"),
    }
    page.evaluate(DROP, [[name, [*data]] for name, data in {**plays, "._1.jpg": b"", "film.mov": b""}.items()])
    expect(page.get_by_text("1 fichier n'est pas une photo")).to_be_visible()
    expect(page.get_by_text("Partie 2 · 21:00")).to_be_visible()
    expect(page.get_by_text("Cette carte est aussi le numéro 1 de 1.jpg")).to_be_visible()
    look(page, "review-read-phone")

    photo = page.get_by_role("region", name="1.jpg")
    press(photo, "Ajouter un objet oublié")
    page.get_by_role("dialog").get_by_role("img", name="1.jpg").click(position={"x": 40, "y": 40})
    look(page, "review-frame-phone")
    press(page, "Terminé")
    page.get_by_role("dialog").get_by_role("button", name="S", exact=True).click()
    expect(photo.get_by_role("listitem", name="4 Votre objet")).to_be_visible()
    added = served.client.get("/api/review").json()["games"][0]["photos"][0]["spots"][3]
    assert added["card"]["text"] == "S"
    assert max(added["box"][:2]) < 60

    press(page, "C'est bien ça")
    expect(page.get_by_text("Cette carte est aussi")).to_have_count(0)
    page.get_by_text("Partie 2 · 21:00").click()
    expect(page.get_by_role("region", name="3.jpg")).to_be_visible()
    expect(page.get_by_text("Cette carte est aussi")).to_have_count(0)
    press(page, "C'était une seule partie")
    expect(page.locator(".review-photo")).to_have_count(4)


def test_a_chosen_folder_names_its_players_and_can_be_forgotten(serve, visit, referee, reader, tmp_path, home):
    for player, pair in (("Gina", ("banana", "B")), ("Léo", ("mug", None)), ("#recycle/Tom", ("apple", "P"))):
        (tmp_path / "Soirée" / player).mkdir(parents=True)
        (tmp_path / "Soirée" / player / f"{pair[0]}.JPG").write_bytes(reader.photo(pair))
    served = serve(referee)
    page = visit(f"{served.url}/#/review")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "Soirée")
    expect(page.get_by_role("region", name="mug.JPG").get_by_role("button", pressed=True)).to_contain_text("Léo")
    press(page, "Final count")
    press(page, "Go on")
    expect(page.get_by_role("heading", name="Some cards are hidden")).to_be_visible()
    assert served.client.get("/api/review").json()["players"] == ["Gina", "Léo"]

    press(page, "Back")
    expect(page.get_by_text("These photos have been counted")).to_be_visible()
    press(page, "Start again")
    press(page.get_by_role("dialog"), "Start again")
    expect(page.get_by_text("Drop the photos here")).to_be_visible()
    assert list((home / "review").glob("*.jpg")) == []


def test_a_reload_loses_no_photo_and_no_card_gets_points_unasked(serve, visit, referee, reader, monkeypatch):
    read = reader._card
    monkeypatch.setattr(reader, "_card", lambda *it: replace(read(*it), tier=None, card_id=None))
    served = serve(referee)
    page = visit(f"{served.url}/#/review")
    photos = {"1.jpg": ("banana", "B"), "2.jpg": ("apple", "red + round"), "3.jpg": ("mug", "M")}
    files = [{"name": name, "mimeType": "image/jpeg", "buffer": reader.photo(pair)} for name, pair in photos.items()]
    visit.tolerate("ERR_FAILED")
    page.route("**/api/review/photos", lambda route: route.abort(), times=99)
    pick(page.get_by_label("Choose photos"), files)
    page.wait_for_function("async () => (await import('/page/review/draft.js')).review.unsent.at(2)?.isKept")
    page.reload()
    page.unroute("**/api/review/photos")
    first, second, third = (page.get_by_role("region", name=name) for name in photos)
    expect(third.get_by_text("How many points is this card worth?")).to_be_visible()
    for photo, player in ((first, "Gina"), (second, "Léo"), (third, "Tom")):
        new_player(page, photo, player)
    look(page, "review-points")

    press(first, "1 point")
    for card, typed in (("M", "round"), ("round", "L, black")):
        press(third, f"Change the card {card}")
        page.get_by_role("dialog").get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
    expect(third.get_by_role("button", name="Change the card L + black")).to_be_visible()
    press(page, "Players")
    press(page, "Remove Tom")
    look(page, "review-remove")
    press(page, "Cancel")
    press(page, "Done")
    press(page, "Final count")
    press(page.get_by_role("dialog"), "3 points")
    press(page, "Go on")
    game = counted_game(served, page)
    assert [(it["player"], it["points"]) for it in game["placements"]] == [("Gina", 1), ("Léo", 3), ("Tom", 3)]


def test_a_zip_is_dropped_and_its_hidden_cards_are_each_one_tap_on_one_screen(serve, visit, referee, reader):
    served = serve(referee)
    earlier = Table(served.client, cards="paper", pawns="players", webcam=False)
    for text, tier in (("soft", "green"), ("M + blue", "yellow"), ("B + yellow", "red"), ("red + edible", "yellow")):
        earlier.do("place", player="Gina", card={"text": text, "tier": tier})
    photos = {"Gina/1.jpg": reader.photo(("banana", None), ("apple", None)), "Léo/2.jpg": reader.photo(("mug", None))}
    page = visit(f"{served.url}/#/review")
    pick(page.get_by_label("Choose photos"), {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(photos)})
    press(page, "3 cards to give")
    for thing, card in (("banana", "B + yellow"), ("apple", "red + edible"), ("mug", "M + blue")):
        likeliest = page.get_by_role("dialog").get_by_role("group", name=thing).locator(".likely button").first
        expect(likeliest).to_have_text(card)
        look(page, f"review-unread-{thing}")
        likeliest.click()
    expect(page.locator(".likely")).to_have_count(0)
    press(page, "Done")
    press(page, "Final count")
    assert counted_game(served, page)["standings"] == [{"player": "Gina", "points": 5}, {"player": "Léo", "points": 2}]
