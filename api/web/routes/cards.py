"""Parses a card's text while it is being typed."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from api.services.cards.typed import spelt_out
from api.web.context import App
from engine.cards.traits import MAX_CARD_LENGTH, InvalidCard

router = APIRouter(prefix="/api", tags=["page"])


@router.get("/typed-card")
def typed_card(text: Annotated[str, Query(max_length=MAX_CARD_LENGTH)], app: App) -> dict[str, Any]:
    """Returns the card's traits, or an empty list if the text is not a valid card yet."""
    try:
        return {"traits": spelt_out(text, app.model.knowledge).split(" + ")}
    except InvalidCard:
        return {"traits": []}
