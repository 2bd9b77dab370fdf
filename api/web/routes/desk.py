"""Referee mode, and the objects that it has been taught."""

from typing import Annotated, Any

from fastapi import APIRouter, UploadFile
from fastapi.responses import Response
from pydantic import AfterValidator, BaseModel, Field

from api.services.common.errors import NotFound
from api.services.common.pictures import jpeg
from api.services.desk.desk import PICTURE_SIDE
from api.services.desk.picture import DeskPicture
from api.web.bodies import Share
from api.web.context import App, RequestLanguage, with_referee
from api.web.uploads import decoded
from engine.cards.traits import MAX_TRAITS, parse_traits
from engine.cards.words import visible
from verifier.judge.judge import check_name

router = APIRouter(prefix="/api", tags=["page"])

Text = Annotated[str, Field(max_length=1000), AfterValidator(visible)]


class Pointed(BaseModel):
    target: tuple[Share, Share] | tuple[Share, Share, Share, Share] | None = None
    """A tap or a box, in fractions of the picture."""
    name: Text | None = None


class QuestionBody(Pointed):
    card: Text | None = None
    spot: tuple[Share, Share] | None = None
    """Where a player points on the object, in fractions of the picture."""
    is_left_over: bool = False
    """True if the card was entered for an earlier object and has been carried over."""


class Teaching(Pointed):
    colour: Text | None = None
    properties: Annotated[dict[Text, bool], Field(max_length=4 * MAX_TRAITS)] = {}
    same_as: Text | None = None


@router.post("/desk/photos", status_code=201)
def show_photo(photo: UploadFile, app: App, language: RequestLanguage) -> dict[str, Any]:
    picture = decoded(photo, PICTURE_SIDE)
    return picture_json(app.desk.add(picture.rgb, language))


@router.post("/desk/frames", status_code=201)
def freeze_webcam(app: App, language: RequestLanguage) -> dict[str, Any]:
    return picture_json(app.desk.add(app.camera.snapshot().rgb, language))


@router.get("/desk/{picture_id}/picture.jpg")
def shown_picture(picture_id: str, app: App) -> Response:
    return Response(jpeg(app.desk.find(picture_id).rgb, quality=88), media_type="image/jpeg")


@router.post("/desk/{picture_id}/verdict")
async def judge_shown(picture_id: str, body: QuestionBody, app: App, language: RequestLanguage) -> dict[str, Any]:
    desk = app.desk
    shown = desk.find(picture_id)
    if body.card is not None:
        parse_traits(body.card)
    check_name(body.name)
    asked = body.target, body.card, body.name, language, body.spot, body.is_left_over
    return await with_referee(app, lambda tools: desk.judge(tools, shown, *asked))


@router.post("/desk/{picture_id}/lesson")
async def teach_shown(picture_id: str, body: Teaching, app: App, language: RequestLanguage) -> dict[str, Any]:
    desk, said = app.desk, body.model_dump(exclude={"target"})
    shown = desk.find(picture_id)
    return await with_referee(app, lambda tools: desk.teach(tools, shown, body.target, language, **said))


@router.get("/learned")
def list_learned(app: App, language: RequestLanguage) -> dict[str, Any]:
    return {"objects": app.memory.described(language, app.model.knowledge)}


@router.get("/learned/{object_id}/picture.jpg")
def learned_picture(object_id: str, app: App) -> Response:
    if (picture := app.memory.picture(object_id)) is None:
        raise NotFound("learned_unknown")
    return Response(picture, media_type="image/jpeg")


@router.delete("/learned/{object_id}", status_code=204)
def forget(object_id: str, app: App) -> None:
    if not app.memory.forget(object_id):
        raise NotFound("learned_unknown")


@router.delete("/learned", status_code=204)
def forget_all(app: App) -> None:
    app.memory.forget_all()


def picture_json(shown: DeskPicture) -> dict[str, Any]:
    return {"id": shown.id, "url": f"/api/desk/{shown.id}", "size": shown.size}
