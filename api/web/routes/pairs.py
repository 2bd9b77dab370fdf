"""Show and count: cards and objects that are held up to the laptop, or photographed."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile
from pydantic import Field

from api.services.cards.likely import likeliest
from api.services.cards.typed import as_typed
from api.services.common.errors import Forbidden
from api.services.game import pairs
from api.services.game.cards import given_card
from api.services.game.moves import require_seat
from api.services.game.shots import SHOT_SIDE, moments
from api.web.bodies import ACTION_ID, Name, Who
from api.web.context import HOST, App, ChosenGame, OwnSeats, with_referee
from api.web.uploads import decoded

router = APIRouter(prefix="/api/games/{game_id}", tags=["page"])


class Word(Who):
    id: str | None = Field(None, pattern=ACTION_ID)


class PickedCard(Word):
    card: dict[str, Any]


@router.post("/pairs")
async def show_pair(
    game: ChosenGame,
    app: App,
    seats: OwnSeats,
    photo: UploadFile,
    player: Annotated[Name, Form()],
    at_laptop: Annotated[bool, Form()] = False,
    room: UploadFile | None = None,
    id: Annotated[str | None, Form(pattern=ACTION_ID)] = None,
) -> dict[str, Any]:
    """Takes a photo of a card, its object, or both. `remark` says why nothing was counted. For `room`, see /shots."""
    require_seat(seats, player)
    if seats is not None and at_laptop:
        raise Forbidden("host_only")
    if id and game.game.entry(id):
        return {"remark": None}
    pairs.require_showing(game, player)
    app.model.require_ready()
    rgb = (await asyncio.to_thread(decoded, photo, pairs.PAIR_SIDE)).rgb
    earlier = moments((await asyncio.to_thread(decoded, room, SHOT_SIDE)).rgb) if room else []
    shown = await with_referee(app, partial(pairs.look_at_pair, app.decks, game, rgb, earlier if at_laptop else None))
    return {"remark": await asyncio.to_thread(pairs.show, game, player, shown, id)}


@router.post("/pairs/card", status_code=204)
def give_card(body: PickedCard, game: ChosenGame, app: App, seats: OwnSeats) -> None:
    require_seat(seats, body.player)
    pairs.give_card(game, body.player, given_card(game.deck, as_typed(body.card, app.model.knowledge), None), body.id)


@router.post("/pairs/anyway", dependencies=HOST, status_code=204)
def count_anyway(body: Word, game: ChosenGame) -> None:
    pairs.insist(game, body.player, body.id)


@router.delete("/pairs/half", status_code=204)
def forget_half(player: Name, game: ChosenGame, seats: OwnSeats) -> None:
    require_seat(seats, player)
    pairs.forget(game, player)


@router.get("/likely-cards")
def likely_cards(game: ChosenGame, app: App, placement: str | None = None, player: Name = "") -> dict[str, Any]:
    """The likeliest cards of the user's box for a `placement`, or for the object that a `player` has shown."""
    state, half = game.state, game.stage.halves.get(player)
    if placement:
        found = state.placement(placement)
        tier, seen = found.tier if found.card is None else None, game.observations.get(found.picture or "")
    else:
        tier, seen = None, half.picture.observation if half and half.picture else None
    played, language = (it.card for it in state.placements), state.setup.language
    cards = likeliest(app.decks.box.cards(language), played, tier, seen, app.model.knowledge, language)
    return {"cards": list(map(app.views.cards.of, cards))}
