"""The state of the app: asked for once, or followed as a stream."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse

from api.services.app.live_app import LiveApp
from api.services.app.phone_camera import Purpose
from api.services.app.view import app_view
from api.services.common.errors import NotJoined, NotReady
from api.services.game.live_game import LiveGame
from api.services.game.phones import Phone
from api.web.context import CLOSING, HOST, LOOK_SECONDS, App, CallingPhone, RequestLanguage, phone_of
from api.web.guard import ARCHIVE_MEGABYTES, PHOTO_MEGABYTES
from api.web.refusals import refusal
from engine.cards.traits import MAX_CARD_LENGTH
from engine.cards.words import Language
from engine.game.setup import MAX_NAME_LENGTH, MAX_ROOMS_LENGTH

PING_SECONDS = 4.0
_LIMITS = {
    "name": MAX_NAME_LENGTH,
    "card": MAX_CARD_LENGTH,
    "rooms": MAX_ROOMS_LENGTH,
    "photo_megabytes": PHOTO_MEGABYTES,
    "archive_megabytes": ARCHIVE_MEGABYTES,
}

router = APIRouter(prefix="/api")


@router.get("/health", tags=["public"], responses={503: {"description": "The model is not ready yet."}})
async def health(request: Request, app: App) -> Response:
    """Returns 200 once photos can be judged."""
    try:
        app.model.require_ready()
    except NotReady as reason:  # 503 is the "not ready yet" status that health probes and `curl --retry` expect
        return refusal(request, reason, 503)
    return JSONResponse({"status": "ready"})


@router.get("/app", tags=["page"])
async def status(app: App, phone: CallingPhone, language: RequestLanguage) -> dict[str, Any]:
    return status_view(app, phone, language) | {"now": app.clock()}


@router.post("/model/retry", tags=["page"], dependencies=HOST)
async def retry_model(app: App, language: RequestLanguage) -> dict[str, Any]:
    app.model.retry()
    return app.model.status(language)


@router.post("/model/prepare", tags=["page"], dependencies=HOST)
async def prepare_models(app: App, language: RequestLanguage) -> dict[str, Any]:
    """Starts to fetch every network, as `referee prepare` does."""
    app.model.fetch_all()
    return app.model.status(language)


@router.get("/events", tags=["page"])
async def events(
    request: Request,
    app: App,
    phone: CallingPhone,
    language: RequestLanguage,
    game: str | None = None,
    brief: bool = False,
    phone_camera: Purpose | None = None,
) -> StreamingResponse:
    """Streams the server-sent events `app`, `game` and `ping`. Each holds a whole state, so missing one is harmless.

    With `brief`, a placement that is unchanged since this stream last sent it is replaced by its id.
    While a host's stream names a `phone_camera` purpose, phones may send photos for that purpose.
    """
    chosen = await asyncio.to_thread(app.games.get, game) if game and not phone else None
    return StreamingResponse(
        _stream(request, app, phone, chosen, language, brief, phone_camera), media_type="text/event-stream"
    )


async def _stream(
    request: Request,
    app: LiveApp,
    phone: Phone | None,
    chosen: LiveGame | None,
    language: Language,
    brief: bool,
    phone_camera: Purpose | None,
) -> AsyncIterator[str]:
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    sent_app: object = None
    sent_game: tuple[LiveGame | None, int] = None, -1

    def wake() -> None:
        with suppress(RuntimeError):  # the stream's event loop has just closed
            loop.call_soon_threadsafe(changed.set)

    with ExitStack() as stack, suppress(NotJoined):
        stack.enter_context(app.changes.listening(wake))
        if phone:
            stack.enter_context(app.phones.connected(phone))
        elif phone_camera:
            stack.enter_context(app.phone_camera.asked_for(phone_camera))
        yield "retry: 1000\n\n"
        ping_at = time.monotonic() + PING_SECONDS
        while not request.scope[CLOSING].is_set():
            changed.clear()
            state = status_view(app, phone_of(request), language)  # raises if the host has since removed the phone
            if state != sent_app:
                sent_app = state
                yield _event("app", json.dumps(state | {"now": app.clock()}))
            game = (None if chosen.deleted else chosen) if chosen else app.games.current
            if sent_game != (game, game.version if game else 0):
                since = sent_game[1] if brief and game is sent_game[0] else 0
                text, version = app.view_text(game, since) if game else ("null", 0)
                sent_game = game, version
                yield _event("game", text)
            if time.monotonic() >= ping_at:
                ping_at = time.monotonic() + PING_SECONDS
                yield _event("ping", json.dumps({"now": app.clock()}))
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), LOOK_SECONDS)


def status_view(app: LiveApp, phone: Phone | None, language: Language) -> dict[str, Any]:
    return app_view(app, phone, language) | {"limits": _LIMITS}


def _event(name: str, data: str) -> str:
    return f"event: {name}\ndata: {data}\n\n"
