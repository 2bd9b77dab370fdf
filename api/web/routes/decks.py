"""The user's own decks, and cards to pick from or print."""

from typing import Any, Literal

from fastapi import APIRouter, UploadFile
from fastapi.responses import Response

from api.services.cards.deck_files import DeckFile, deck_warnings
from api.web.context import App, RequestLanguage
from engine.cards.deck import Card, Tier

router = APIRouter(prefix="/api/decks", tags=["page"])


@router.get("")
def list_decks(app: App) -> dict[str, Any]:
    return {"decks": app.decks.listed()}


@router.post("", status_code=201)
def add_deck(file: UploadFile, app: App, language: RequestLanguage) -> dict[str, Any]:
    listed, read = app.decks.add(file.file.read(), file.filename or "deck.csv", language)
    return listed | {"warnings": list(deck_warnings(read, app.model.knowledge, language))}


@router.get("/cards")
def all_cards(app: App, language: RequestLanguage) -> dict[str, Any]:
    """The cards of the user's box, then those of the user's decks and of ours, without duplicates or ids."""
    decks = [app.decks.load(it, language) for it in (*(deck["id"] for deck in app.decks.listed()), None)]
    box = app.decks.box.cards(language)
    cards = dict.fromkeys(Card(None, card.tier, card.text) for deck in decks for card in deck.cards)
    return app.views.cards.choices((card for card in cards if card not in box), box)


@router.get("/my-box")
def my_box(app: App, language: RequestLanguage) -> dict[str, Any]:
    return app.views.cards.choices((), app.decks.box.cards(language))


@router.delete("/my-box")
def forget_card(
    app: App, language: RequestLanguage, text: str | None = None, tier: Tier = Tier.GREEN
) -> dict[str, Any]:
    """Removes one card from the user's box, or every card if there is no `text`."""
    app.decks.box.forget(language, None if text is None else Card(None, tier, text))
    return my_box(app, language)


@router.get("/{deck_id}/warnings")
def warnings(deck_id: str, app: App, language: RequestLanguage) -> dict[str, Any]:
    kept = DeckFile(app.decks.load(deck_id, language), ())
    return {"warnings": list(deck_warnings(kept, app.model.knowledge, language))}


@router.delete("/{deck_id}", status_code=204)
def delete_deck(deck_id: str, app: App) -> None:
    app.decks.delete(deck_id)


@router.get("/{deck_id}/cards")
def cards(deck_id: str, app: App, language: RequestLanguage) -> dict[str, Any]:
    return app.views.cards.choices(app.decks.load(deck_id, language).cards, app.decks.box.cards(language))


@router.get("/{deck_id}/cards.pdf")
def printable(
    deck_id: str, app: App, language: RequestLanguage, paper: Literal["a4", "letter"] = "a4", backs: bool = False
) -> Response:
    from api.render.sheets import render_pdf  # slow to import, and seldom needed

    pages = render_pdf(app.decks.load(deck_id, language), language, paper, backs)
    headers = {"content-disposition": f'attachment; filename="cards-{language}.pdf"'}
    return Response(pages, headers=headers, media_type="application/pdf")
