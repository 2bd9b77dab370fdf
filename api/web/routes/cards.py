"""Cards as they are typed."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from api.services.cards.typed import spelt_out
from api.web.context import App
from engine.cards.traits import MAX_CARD_LENGTH, InvalidCard

router = APIRouter(prefix="/api", tags=["page"])


@router.get("/typed-card")
def typed_card(text: Annotated[str, Query(max_length=MAX_CARD_LENGTH)], app: App) -> dict[str, Any]:
    """Its traits. A text that is no card yet, as while it is being typed, has none."""
    try:
        return {"traits": spelt_out(text, app.model.knowledge).split(" + ")}
    except InvalidCard:
        return {"traits": []}
