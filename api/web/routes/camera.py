"""Choosing and aiming the camera."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, Query, UploadFile
from fastapi.responses import Response

from api.capture.browser import Trouble
from api.services.app.view import camera_view
from api.services.common.errors import NotFound
from api.services.common.pictures import jpeg
from api.web.bodies import CameraChoice, DrawnZones, Pause
from api.web.context import App, RequestLanguage
from api.web.uploads import decoded
from engine.game.records import to_record
from engine.game.setup import MAX_PLAYERS
from engine.problem import Problem

_FEED_SIDE = 1920

router = APIRouter(prefix="/api", tags=["page"])


@router.get("/cameras")
def list_cameras(app: App) -> dict[str, Any]:
    return app.camera.listed()


@router.put("/camera")
def choose_camera(body: CameraChoice, app: App, language: RequestLanguage) -> dict[str, Any]:
    app.camera.choose(body.source, body.backend)
    return camera_view(app, language)


@router.put("/camera/browser")
def choose_browser(
    name: Annotated[str, Body(embed=True, max_length=200)], app: App, language: RequestLanguage
) -> dict[str, Any]:
    app.camera.choose_browser(name)
    return camera_view(app, language)


@router.post("/camera/feed")
def feed(
    app: App,
    page: Annotated[str, Form(max_length=64)],
    name: Annotated[str, Form(max_length=200)] = "",
    frame: UploadFile | None = None,
    filmed: Annotated[float | None, Form(ge=0, le=1e10)] = None,
    trouble: Annotated[Trouble | None, Form()] = None,
) -> dict[str, str]:
    """Takes a `frame` from the browser's camera, or the `trouble` that keeps it from filming.

    `filmed` is in seconds, on the page's own clock. A page that is no longer wanted is told so, without an error.
    """
    if (source := app.camera.browser) is None:
        return {"feed": "unwanted"}
    if frame is not None:
        is_taken = app.camera.feed(page, name, decoded(frame, _FEED_SIDE).rgb, filmed)
    elif trouble:
        is_taken = source.report(page, trouble)
    else:
        raise Problem("request_field_missing", field="frame")
    return {"feed": "taken" if is_taken else "ignored"}


@router.delete("/camera")
def switch_off(app: App, language: RequestLanguage) -> dict[str, Any]:
    app.camera.switch_off()
    return camera_view(app, language)


@router.get("/camera/zones")
async def zones(app: App, seats: Annotated[int | None, Query(ge=1, le=MAX_PLAYERS)] = None) -> Any:
    return to_record(app.camera.zones(seats))


@router.put("/camera/zones")
def draw_zones(body: DrawnZones, app: App, language: RequestLanguage) -> dict[str, Any]:
    app.camera.set_zones(body.zones())
    return camera_view(app, language)


@router.put("/camera/paused")
async def pause(body: Pause, app: App, language: RequestLanguage) -> dict[str, Any]:
    app.camera.pause(body.paused)
    return camera_view(app, language)


@router.get("/camera/frame.jpg")
def newest_frame(app: App, width: Annotated[int, Query(ge=16, le=4096)] = 960, overlay: bool = False) -> Response:
    """Returns 204 while there is no picture, since a browser would log an error status several times a second."""
    preview = app.camera.annotated(width) if overlay else app.camera.preview(width)
    return Response(preview, media_type="image/jpeg") if preview else Response(status_code=204)


@router.get("/camera/last-minute.mp4")
def last_minute(app: App) -> Response:
    """The camera's last minute, as a download. Until it is requested, it is kept only in memory."""
    download = {"Content-Disposition": 'attachment; filename="last-minute.mp4"', "Cache-Control": "no-store"}
    return Response(app.camera.last_minute(), media_type="video/mp4", headers=download)


@router.get("/camera/test-drop.jpg")
async def test_drop(app: App) -> Response:
    if not (app.camera.filming and (drop := app.camera.filming.test_drop)):
        raise NotFound("frame_unknown")
    return Response(drop.picture.stored.jpeg, media_type="image/jpeg")


@router.post("/camera/freeze")
def freeze(app: App) -> dict[str, Any]:
    frame_id, frame = app.camera.freeze()
    return {"id": frame_id, "picture": f"/api/camera/frames/{frame_id}.jpg", "size": frame.rgb.shape[1::-1]}


@router.get("/camera/frames/{frame_id}.jpg")
def frozen_frame(frame_id: str, app: App) -> Response:
    return Response(jpeg(app.camera.frozen(frame_id).rgb, quality=90), media_type="image/jpeg")
