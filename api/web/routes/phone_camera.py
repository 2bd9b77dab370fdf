"""Photos that a phone takes for referee mode or for the review, while the host asks for them."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile

from api.services.check.spreads import SPREAD_SIDE
from api.services.desk.desk import PICTURE_SIDE
from api.web.bodies import Name
from api.web.context import App, RequestLanguage
from api.web.routes.desk import picture_json
from api.web.uploads import decoded, label_of

router = APIRouter(prefix="/api/phone-camera", tags=["page"])


@router.post("/desk", status_code=204)
def show_at_desk(photo: UploadFile, app: App, language: RequestLanguage) -> None:
    app.phone_camera.require("desk")
    shown = app.desk.add(decoded(photo, PICTURE_SIDE).rgb, language)
    app.phone_camera.announce("desk", picture=picture_json(shown))


@router.get("/review")
def reviewed_players(app: App) -> dict[str, Any]:
    app.phone_camera.require("review")
    return {"players": app.review.draft.players}


@router.post("/review")
def add_to_review(
    photo: UploadFile, player: Annotated[Name, Form()], app: App, language: RequestLanguage
) -> dict[str, Any]:
    app.phone_camera.require("review")
    original = app.review.add_photo(decoded(photo, SPREAD_SIDE), label_of(photo), player.strip() or None, language)
    app.phone_camera.announce("review")
    return {"is_copy": original is not None}
