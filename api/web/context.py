"""FastAPI dependencies for the routes: the app, the caller, their language and the referee."""

import asyncio
import re
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from api.services.app.live_app import LiveApp
from api.services.common.errors import Forbidden, NotFound, NotJoined, NotReady
from api.services.game.live_game import LiveGame
from api.services.game.moves import Seats
from api.services.game.phones import Phone
from api.services.worker import Tools
from engine.cards.words import LANGUAGES, Language

Result = TypeVar("Result")

FROM_PHONE_LISTENER = "referee.phones_door"
"""An ASGI scope key whose value is True for requests that came through the phones' listener."""
CLOSING = "referee.closing"
"""An ASGI scope key whose value is an event, set when the listener stops and streams must end."""
COOKIE = "referee_phone"
LOOK_SECONDS = 0.25
"""Seconds between a waiting request's checks for whether the app is closing."""


def language_of(request: Request) -> Language:
    """The language for messages: from the query, else from Accept-Language, else the app's."""
    asked = f"{request.query_params.get('language', '')},{request.headers.get('accept-language', '')}".lower()
    wanted = (language for tag in re.findall(r"(?:^|,)\s*([a-z]+)", asked) for language in LANGUAGES if tag == language)
    app: LiveApp = request.app.state.live
    return next(wanted, app.settings.language)


def phone_of(request: Request) -> Phone | None:
    """The phone that sent the request, or None for the host. Raises `NotJoined` for an unknown phone."""
    if not request.scope.get(FROM_PHONE_LISTENER):
        return None
    app: LiveApp = request.app.state.live
    if (phone := app.phones.find(request.cookies.get(COOKIE))) is None:
        raise NotJoined("not_joined")
    return phone


# These are async because FastAPI runs plain functions in its thread pool, which costs far more than their work.
async def _app(request: Request) -> LiveApp:
    app: LiveApp = request.app.state.live
    return app


async def _language(request: Request) -> Language:
    return language_of(request)


async def joined(request: Request) -> Phone | None:
    return phone_of(request)


App = Annotated[LiveApp, Depends(_app)]
RequestLanguage = Annotated[Language, Depends(_language)]
CallingPhone = Annotated[Phone | None, Depends(joined)]


async def host_only(phone: CallingPhone) -> None:
    if phone:
        raise Forbidden("host_only")


async def _game(game_id: str, app: App, phone: CallingPhone) -> LiveGame:
    current = app.games.current
    if current and current.id == game_id:
        return current
    if phone:  # a guest's phone may see only the current game
        raise NotFound("game_unknown")
    return await asyncio.to_thread(app.games.get, game_id)


async def _seats(app: App, phone: CallingPhone) -> Seats:
    return app.phones.seats_of(phone) if phone else None


ChosenGame = Annotated[LiveGame, Depends(_game)]
OwnSeats = Annotated[Seats, Depends(_seats)]
HOST = [Depends(host_only)]


async def with_referee(app: LiveApp, job: Callable[[Tools], Result]) -> Result:
    """Runs `job` on the model's thread, once the model is ready."""
    answer = asyncio.wrap_future(app.model.submit(job))
    while not answer.done():
        if app.closing.is_set():  # otherwise the server would abort the request with a traceback
            answer.cancel()
            raise NotReady("app_stopping")
        await asyncio.wait([answer], timeout=LOOK_SECONDS)
    return answer.result()
