"""Letting phones in, and giving them seats."""

import io
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Query
from fastapi.responses import Response

from api.services.app.view import phones_view
from api.services.common.errors import Conflict, Forbidden
from api.web.bodies import GivenSeats, Switch, Who
from api.web.context import HOST, App, CallingPhone, RequestLanguage
from api.web.routes.status import status_view

router = APIRouter(prefix="/api", tags=["page"])


@router.put("/phones", dependencies=HOST)
def switch_phones(body: Switch, app: App) -> dict[str, Any]:
    if body.on:
        app.phones.turn_on()
    else:
        app.phones.turn_off()
    return phones_view(app)


@router.get("/phones/qr.svg", dependencies=HOST)
def qr_code(app: App, network: Annotated[int, Query(ge=0)] = 0) -> Response:
    if network >= len(urls := app.phones.join_urls):
        raise Conflict("phones_no_network" if app.phones.on else "phones_off")
    drawing = io.BytesIO()
    segno.make_qr(urls[network], error="m").save(drawing, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return Response(drawing.getvalue(), media_type="image/svg+xml")


@router.put("/phones/{phone_id}/seats", dependencies=HOST)
def give_seats(phone_id: str, body: GivenSeats, app: App) -> dict[str, Any]:
    app.phones.assign(phone_id, body.seats)
    return phones_view(app)


@router.delete("/phones/{phone_id}", dependencies=HOST)
def send_away(phone_id: str, app: App) -> dict[str, Any]:
    app.phones.remove(phone_id)
    return phones_view(app)


@router.put("/phone/seat")
def claim_seat(body: Who, app: App, phone: CallingPhone, language: RequestLanguage) -> dict[str, Any]:
    if phone is None:
        raise Forbidden("phone_only")
    return status_view(app, app.phones.claim(phone.id, body.player), language) | {"now": app.clock()}
