"""The cards as the page draws them."""

import pytest
from playwright.sync_api import expect

from tests.api.web.fakes import FakeReferee

OVERFLOWING = """async (language) => {
    const [{ render }, { cardFace }] = await Promise.all([import("/page/core/dom.js"), import("/page/parts/card.js")]);
    const { cards } = await (await fetch(`/api/decks/built-in/cards?language=${language}`)).json();
    const box = document.body.appendChild(document.createElement("div"));
    render(box, [false, true].map((wide) => cards.map((card) => cardFace(card, { wide }))));
    await document.fonts.ready;
    const overflows = (words) => {
        const range = new Range();
        range.selectNodeContents(words);
        const isCut = range.getClientRects().length > words.textContent.split(/[ -]/).length;
        return isCut || words.offsetHeight > 0.9 * words.parentNode.clientHeight;
    };
    return [...box.querySelectorAll(".plate b:not(.letter)")].filter(overflows).map((words) => words.textContent);
}"""


@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_words_of_every_card_fit_it_upright_and_wide(serve, visit, language):
    page = visit(serve(FakeReferee()).url, language=language)
    expect(page.locator(".home")).to_be_visible()
    assert page.evaluate(OVERFLOWING, language) == []
