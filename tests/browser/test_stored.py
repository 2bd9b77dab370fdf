"""The user's decks, and what the app says of damaged items."""

from playwright.sync_api import expect

from tests.api.storage.test_games import SAMPLE, run
from tests.browser.playing import from_the_menu
from tests.browser.test_review import press
from tests.browser.visiting import look


def test_a_loaded_deck_is_shown_with_its_slips_and_removed_only_on_purpose(serve, visit):
    page = visit(f"{serve().url}/#/setup")
    press(page, "More options")
    sheet = b"Points,Trait 1,Trait 2,Author\n1,round,,Tom\n1,violett,,\n3,C,<b>blue,"
    page.get_by_label("Load a deck").set_input_files({"name": "ours.csv", "mimeType": "text/csv", "buffer": sheet})
    preview = page.get_by_role("region", name="The deck's cards")
    for words in ("3 cards", "C + <b>blue", "“Author” is not used", "no yellow card", "Did you mean"):
        expect(preview).to_contain_text(words)
    look(page, "deck-preview")
    press(page, "Remove this deck")
    press(page, "Cancel")
    page.reload()
    chosen = page.get_by_role("button", name="Deck: ours · 3 cards")
    expect(chosen).to_be_visible()
    look(page, "deck-chosen")
    chosen.click()
    expect(preview).to_contain_text("Did you mean")
    press(page, "Remove this deck")
    press(page, "Remove")
    expect(preview).to_have_count(0)
    expect(page.locator(".chosen-deck")).to_have_count(0)


def test_a_damaged_game_is_named_at_the_start_and_can_be_deleted(serve, visit, home):
    run(home, f"{SAMPLE.read_text(encoding='utf-8')}UPDATE entries SET record = '{{' WHERE number = 2")
    page = visit(serve().url)
    expect(page.get_by_text("is damaged, and was set aside")).to_be_visible()
    look(page, "damage-home")
    from_the_menu(page, "Past games")
    expect(page.get_by_role("heading", name="Damaged game")).to_be_visible()
    look(page, "damage-history")
    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("No game yet")).to_be_visible()
