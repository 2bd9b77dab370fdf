"""A game from the home screen to the podium, in each way to play."""

import re

from playwright.sync_api import expect

from api.services.cards.deck_files import load_deck
from api.simulator.faces import printed_face, text_face
from tests.api.web.fakes import FakeReferee, photo
from tests.browser.playing import (
    LISTENING,
    FilmedTable,
    button,
    expect_phase,
    expect_squares,
    feed,
    join,
    seat,
    starting,
    step_to,
)
from tests.browser.visiting import look, upload


def test_the_webcam_with_cards_dealt_on_the_screen(serve, visit):
    table = FilmedTable()
    page = visit(serve(FakeReferee(), table.camera).url, script=LISTENING)
    look(page, "home")
    page.get_by_role("link", name=starting("Play With")).click()
    page.get_by_label("Player 1").fill("Gina")
    page.get_by_label("Player 2").fill("Léo")
    button(page, "Next").click()

    table.wait_until_watched(page)
    table.put("lemon", (150, 950))
    expect(page.locator(".test-drop")).to_contain_text(re.compile("Seen: spoon.*Gina"))
    look(page, "camera")
    button(page, "Next").click()
    look(page, "rules")
    button(page, "Start!").click()
    expect_phase(page, "playing")
    table.wait_until_watched(page)

    def find(player, tier, thing, spot):
        button(seat(page, player), starting(f"Draw a {tier} card")).click()
        expect(seat(page, player).locator(".dealt-card")).to_be_visible()
        table.put(thing, spot)

    # To this referee, green things match any card, red ones none, and blue ones are doubtful.
    find("Gina", "red", "toothbrush", (300, 250))
    expect_squares(page, Gina=3, Léo=0)
    find("Léo", "red", "strawberry", (1250, 250))
    expect_squares(page, Gina=3, Léo=3)
    expect(feed(page)).to_have_count(2)
    expect(page.locator(".outline")).to_have_count(2)
    expect(page.locator(".verdict")).to_have_count(0)
    look(page, "table")

    find("Gina", "yellow", "mug", (700, 300))
    expect(page.get_by_role("alert")).to_have_text("DÉFI!")
    expect(page.get_by_role("heading", level=1)).to_have_text("Gina crossed the green line")
    assert "buzz" in page.evaluate("() => heard")
    look(page, "challenge-called")
    button(page, "Turn the hourglass").click()
    button(page, "Pause").click()  # a slow machine must not lose the race
    expect(page.get_by_text("Paused")).to_be_visible()
    table.put("apple", (650, 800))
    expect(feed(page).first).to_contain_text("No")
    look(page, "challenge-running")
    table.put("toothbrush", (1500, 750))
    expect_phase(page, "playing")
    expect_squares(page, Gina=5, Léo=4)

    button(page, "End").click()
    button(page, "Start the count").click()
    expect(page.get_by_text("Over to Léo!")).to_be_visible()
    button(page, "Next").click()
    expect(page.locator(".stamp")).to_have_text("No")
    expect_squares(page, Gina=5, Léo=1)
    button(page, "It doesn't count").click()
    expect(page.locator(".stamp")).to_have_text("Refused")
    step_to(page, page.get_by_text("Over to Gina!"))
    button(page, "Next").click()
    expect(page.locator(".stamp")).to_have_text("Not sure")  # before her toothbrush, which came first
    button(page, "It counts").click()
    expect(page.locator(".stamp")).to_have_text("Accepted")
    step_to(page, button(page, "Crown the winner"))
    button(page, "Crown the winner").click()
    expect(page.get_by_role("alert")).to_have_text("Gina wins!")
    expect(page.get_by_label("Place 2: Léo, 1 point")).to_be_visible()


def test_the_webcam_with_paper_cards_and_our_own_board_in_french(serve, visit, referee):
    deck, table = load_deck(None, "fr"), FilmedTable()
    faces = {card.text: card for card in deck.cards}
    page = visit(serve(referee, table.camera).url + "/#/setup", language="fr")
    page.get_by_label("Joueur 1").fill("Gina")
    page.get_by_label("Joueur 2").fill("Léo")
    page.get_by_text("Oui, j'ai la boîte").click()
    page.get_by_text("Une webcam sur la table").click()
    look(page, "setup")
    button(page, "Suivant").click()
    expect_phase(page, "ready")
    button(page, "Suivant").click()
    button(page, starting("C'est parti")).click()
    expect_phase(page, "playing")
    table.wait_until_watched(page)

    # The rulebook's spoon, a bluff, and a card that went down under its object.
    table.put_with_card("spoon", text_face("C + violet", 3), (300, 260))
    expect(feed(page)).to_have_count(1)
    table.put_with_card("scissors", printed_face(faces["jaune + comestible"], deck, "fr"), (1300, 260))
    expect(feed(page)).to_have_count(2)
    expect(feed(page).first).to_contain_text("jaune + comestible")
    hidden = table.put_with_card("apple", printed_face(faces["rouge + rond"], deck, "fr"), (400, 750), size=230)
    expect(feed(page)).to_have_count(3)
    expect(feed(page).first).to_contain_text("Carte non lue")
    look(page, "table-paper")

    button(page, starting("DÉFI")).click()
    look(page, "challenge-paper")
    button(page, "Taper la carte").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("épais")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="épais, 1 point")).to_be_visible()
    button(page, "Retourner le sablier").click()
    expect(page.get_by_text("Surveillez votre sablier")).to_be_visible()
    button(page.locator(".winner-row"), "Léo").click()
    expect_phase(page, "playing")

    button(page, "Fin").click()
    button(page, "Lancer le décompte").click()
    unread = page.locator(".unread li")
    expect(unread).to_have_count(2)
    look(page, "count-unread")
    table.slide(hidden, (330, 60))
    expect(unread).to_have_count(1)
    button(unread, "La taper").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("C + violet")
    page.get_by_role("dialog").get_by_text("3 points").click()
    button(page, "Valider la carte").click()
    expect(page.get_by_text("Toutes les cartes sont lues")).to_be_visible()
    button(page, "Suivant").click()

    # Gina's cards make 5, but her pawn got to 7. She discarded one card.
    square, discards = (seat(page, "Gina").get_by_role("group", name=name) for name in ("Pion", "Défausses"))
    expect(square.get_by_role("spinbutton")).to_have_value("5")
    button(square, "Plus").dblclick()
    button(discards, "Plus").click()
    look(page, "count-declare")
    expect(page.locator(".tally[aria-busy=true]")).to_have_count(0)
    button(page, "Suivant").click()

    expect_squares(page, Gina=7, Léo=3)
    button(page, "Suivant").click()
    expect(page.locator(".stamp")).to_have_text("Non")
    expect(page.locator(".reasons")).to_contain_text("comestible")
    look(page, "count-object")
    step_to(page, page.get_by_text("le pion recule sur la case 5"), "Suivant")
    look(page, "count-sum")
    step_to(page, button(page, "Couronner le vainqueur"), "Suivant")
    button(page, "Couronner le vainqueur").click()
    expect(page.get_by_role("alert")).to_contain_text("Gina gagne")
    expect(page.locator(".podium b")).to_have_text(["4 points", "1 point"])


def test_phones_only_to_square_sixteen(serve, visit):
    served = serve(FakeReferee())
    page = visit(served.url + "/#/setup")
    button(page, "Add a player").click()
    for number, name in enumerate(["Gina", "Léo", "Zoé"], start=1):
        page.get_by_role("textbox", name=f"Player {number}").fill(name)
    page.get_by_text("Phones only").click()
    button(page, "Next").click()
    expect_phase(page, "ready")
    look(page, "phones-off")
    assert not served.client.get("/api/app").json()["phones"]["on"]
    button(page, "Let phones join").click()
    expect(page.get_by_alt_text("The QR code to join the game")).to_be_visible()
    gina, shared = join(visit, served, "Gina"), join(visit, served, "Léo", script=LISTENING)
    button(page.get_by_role("group", name="Phone 2"), "Zoé").click()
    expect(shared.locator(".tabs button")).to_have_count(2)
    look(page, "phones")
    look(gina, "phone-lobby")
    button(page, "Next").click()
    button(page, "Start!").click()

    def find(phone, tier, verdict):
        button(phone, starting(f"Draw a {tier} card")).click()
        upload(phone.get_by_label("Got it! Photo"), photo(verdict))

    def challenge(winner=None):
        for screen in (page, gina, shared):
            expect(screen.get_by_role("alert")).to_have_text("DÉFI!")
        button(gina, "Turn the hourglass").click()
        expect(page.get_by_role("timer")).to_be_visible()
        if winner:
            upload(winner.get_by_label("Got it! Photo · Zoé"), photo("yes"))
        else:
            button(page, "Nobody").click()
        expect_phase(gina, "playing")

    button(shared, starting("Draw a green card")).click()
    expect(seat(page, "Léo").locator(".dealt-card")).to_be_visible()
    look(shared, "phone-hand")
    button(shared, "Discard").click()
    button(shared.get_by_role("dialog"), "Discard").click()
    button(shared.locator(".tabs"), "Zoé").click()
    find(shared, "red", "yes")
    expect_squares(page, Gina=0, Léo=0, Zoé=3)

    find(gina, "red", "no")
    find(gina, "red", "unsure")
    challenge(winner=shared)
    assert "buzz" in shared.evaluate("() => heard")
    expect_squares(gina, Gina=6, Zoé=4)
    find(gina, "red", "yes")
    challenge()
    find(gina, "red", "yes")
    find(gina, "red", "yes")
    challenge()
    find(gina, "green", "yes")
    expect(page.get_by_text("Gina has reached the finish.")).to_be_visible()
    look(page, "count-stop")

    button(page, "Start the count").click()
    expect(page.get_by_text("Léo ends on square")).to_be_visible()  # he has only a discard
    look(page, "count-total")
    step_to(page, page.get_by_text("Over to Gina!"))
    button(page, "Next").click()
    expect(shared.locator(".stamp")).to_have_text("Not sure")
    expect(button(gina, "It doesn't count")).to_have_count(0)
    look(shared, "phone-vote")
    for voter in ("Léo", "Zoé"):
        button(shared.get_by_role("group", name=f"{voter}'s vote"), "It doesn't count").click()
    expect(page.locator(".stamp")).to_have_text("Refused")
    expect_squares(page, Gina=13)

    button(page, "Next").click()
    expect(gina.locator(".stamp")).to_have_text("No")
    expect_squares(page, Gina=10)
    button(gina, "I disagree").click()
    gina.get_by_role("textbox").fill("cuillère")
    look(gina, "phone-plea")
    button(gina, "Judge it again").click()
    expect(page.locator(".stamp")).to_have_text("Yes")
    expect_squares(page, Gina=13)

    button(page, "Next").click()
    button(page, "Crown the winner").click()
    for screen in (page, gina, shared):
        expect(screen.get_by_role("alert")).to_have_text("Gina wins!")
        expect(screen.locator(".podium b")).to_have_text(["13 points", "4 points", "-1 point"])
    look(page, "results")
    look(gina, "phone-results")
