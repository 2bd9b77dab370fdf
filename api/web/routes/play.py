"""Playing a game."""

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, Path, UploadFile
from fastapi.responses import JSONResponse, Response
from pydantic import Json

from api.services.app.live_app import LiveApp
from api.services.cards.typed import as_typed
from api.services.common.errors import Forbidden
from api.services.common.pictures import KEPT_SIDE, NewPicture
from api.services.game import arriving, final_count, moves, unassigned
from api.services.game.cards import given_card
from api.services.game.live_game import LiveGame, Options, own_id
from api.services.game.photos import Photo, Purpose, Timing, cut_out
from api.services.game.shots import SHOT_SIDE, look_at_shot, moments
from api.services.game.teaching import Correction, correct
from api.web.bodies import (
    ACTION_ID,
    Adoption,
    Countdown,
    CountMove,
    LessonBody,
    Moment,
    Move,
    NewGame,
    Press,
    ShowingBody,
    ShownGame,
    Switch,
)
from api.web.context import HOST, App, ChosenGame, OwnSeats, with_referee
from api.web.uploads import decoded
from engine.cards.deck import Tier
from engine.cards.words import visible
from engine.game.actions import Occasion
from engine.game.records import from_record
from engine.game.setup import MAX_NAME_LENGTH, Cards
from engine.problem import Problem
from verifier.imaging.geometry import Rgb
from verifier.observe.observation import PictureFault

router = APIRouter(prefix="/api/games")

_FOR_EVER = {"cache-control": "private, max-age=86400, immutable"}

Text = Annotated[str | None, Form(max_length=200)]


@router.post("", tags=["public"], dependencies=HOST, status_code=201, response_model=ShownGame)
def create_game(body: NewGame, app: App) -> Response:
    """Creates a game, which becomes the one that the camera and the phones follow."""
    options = Options(
        "shown" if body.shown else "live", body.deck, body.webcam and not body.shown, body.laptop or body.shown
    )
    game = app.games.create(body.setup(app.settings.language), options, body.first_card)
    return JSONResponse(app.view(game), 201, {"location": f"/api/games/{game.id}"})


@router.get("/{game_id}", tags=["public"], response_model=ShownGame)
async def show_game(game: ChosenGame, app: App) -> Response:
    return _shown(app, game)


@router.post("/{game_id}/countdown", tags=["page"], dependencies=HOST)
def count_down(game: ChosenGame, app: App, body: Countdown | None = None) -> Response:
    moves.count_down(game, (body or Countdown(seconds=3)).seconds)
    return _shown(app, game)


@router.post("/{game_id}/actions", tags=["page"])
def act(body: Move, game: ChosenGame, app: App, seats: OwnSeats) -> Response:
    record = {**(body.model_extra or {}), "type": body.type}
    if "card" in record:
        record["card"] = as_typed(record["card"], app.model.knowledge)
    moves.act(game, record, body.id, seats)
    return _shown(app, game, body.since)


@router.post("/{game_id}/photos", tags=["page"])
def send_photo(
    game: ChosenGame,
    app: App,
    seats: OwnSeats,
    photo: UploadFile | None = None,
    frame: Text = None,
    area: Text = None,
    player: Text = None,
    placement: Text = None,
    challenge_card: Annotated[bool, Form()] = False,
    meant_for: Annotated[Purpose | None, Form()] = None,
    card: Text = None,
    card_id: Annotated[int | None, Form()] = None,
    tier: Annotated[Tier | None, Form()] = None,
    name: Annotated[str | None, Form(max_length=MAX_NAME_LENGTH)] = None,
    at: Annotated[Moment | None, Form()] = None,
    asked_at: Annotated[Moment | None, Form()] = None,
    occasion: Annotated[Json[Any] | None, Form()] = None,
    id: Annotated[str | None, Form(pattern=ACTION_ID)] = None,
) -> Response:
    """Takes a `photo` or a frozen `frame` of a `player`'s new object, a `placement` or the `challenge_card`.

    A phone also sends when the photo was taken (`at`) and when its camera was opened (`asked_at`).
    """
    received = game.clock()
    if seats is not None and photo is None and frame:
        raise Forbidden("host_only")
    if not (player or placement or challenge_card):
        raise Problem("request_field_missing", field="player")
    sent, name = (
        Photo(game, app.decks, _pixels(app, photo, frame, area), id, seats, _occasion(occasion)),
        name and visible(name),
    )
    if placement:
        sent.of_placement(placement, name, meant_for)
    elif player:
        known = card or card_id is not None
        typed = as_typed({"id": card_id, "text": card}, app.model.knowledge)
        chosen = given_card(game.deck, typed, tier) if known else None
        about = player, chosen, None if chosen else tier, name, meant_for
        if seats is None and at is None:
            sent.of_new_object(*about)
        else:
            sent.of_find(*about, Timing(received if at is None else at, asked_at))
    else:
        sent.of_challenge_card()
    return _shown(app, game)


@router.post("/{game_id}/shots", tags=["page"], dependencies=HOST)
async def send_shot(
    game: ChosenGame,
    app: App,
    photo: UploadFile,
    room: UploadFile | None = None,
    player: Text = None,
    placement: Text = None,
    meant_for: Annotated[Purpose | None, Form()] = None,
    name: Annotated[str | None, Form(max_length=MAX_NAME_LENGTH)] = None,
    anyway: Annotated[bool, Form()] = False,
    at: Annotated[Moment | None, Form()] = None,
    occasion: Annotated[Json[Any] | None, Form()] = None,
    id: Annotated[str | None, Form(pattern=ACTION_ID)] = None,
) -> Response:
    """Takes a picture of a `player`'s new object, or of an existing `placement`, held up to the laptop.

    If the picture shows no object, the response gives the cause as `miss`, unless `anyway` is set.
    `at` is when the key was pressed.
    `room` holds earlier frames from the camera, as small squares side by side. It is not stored.
    """
    if not (player or placement):
        raise Problem("request_field_missing", field="player")
    pressed, key = arriving.moment_of(game, at), id or own_id()
    await asyncio.to_thread(arriving.expect, game, key, pressed if player else None)
    try:
        crop, rgb = await _looked_at(app, game, photo, room, anyway)
        if isinstance(crop, PictureFault):
            return JSONResponse({"miss": crop})
        shot, name = Photo(game, app.decks, rgb, id, None, _occasion(occasion), crop), name and visible(name)
        if placement:
            await asyncio.to_thread(shot.of_placement, placement, name, meant_for)
        elif player:
            await asyncio.to_thread(shot.of_find, player, None, None, name, meant_for, Timing(pressed))
    finally:
        await asyncio.to_thread(arriving.expect, game, key, None)
    return _shown(app, game)


@router.put("/{game_id}/presses/{shot_id}", tags=["page"], dependencies=HOST, status_code=204)
def expect_shot(shot_id: Annotated[str, Path(pattern=ACTION_ID)], body: Press, game: ChosenGame) -> None:
    """Announces a key press at time `at`, so that no game clock expires before its shot arrives. No `at` cancels."""
    arriving.expect(game, shot_id, None if body.at is None else arriving.moment_of(game, body.at))


@router.post("/{game_id}/unassigned/{object_id}", tags=["page"], dependencies=HOST)
def assign_object(object_id: str, body: Adoption, game: ChosenGame, app: App) -> Response:
    app.assign_object(game, object_id, body.player, _occasion(body.occasion))
    return _shown(app, game)


@router.delete("/{game_id}/unassigned/{object_id}", tags=["page"], dependencies=HOST)
def dismiss_object(object_id: str, game: ChosenGame, app: App) -> Response:
    unassigned.dismiss(game, object_id)
    return _shown(app, game)


@router.delete("/{game_id}/unassigned", tags=["page"], dependencies=HOST)
def dismiss_objects(game: ChosenGame, app: App) -> Response:
    unassigned.dismiss(game, None)
    return _shown(app, game)


@router.put("/{game_id}/showing", tags=["page"], dependencies=HOST)
def await_showing(body: ShowingBody, game: ChosenGame, app: App) -> Response:
    moves.await_showing(game, body.placement, body.awaits)
    return _shown(app, game)


@router.post("/{game_id}/count", tags=["page"], dependencies=HOST)
def move_count(body: CountMove, game: ChosenGame, app: App) -> Response:
    final_count.move(game, body.move, body.step, body.placement, body.player)
    return _shown(app, game)


@router.put("/{game_id}/placements/{placement_id}/pleading", tags=["page"])
def note_pleading(placement_id: str, body: Switch, game: ChosenGame, app: App, seats: OwnSeats) -> Response:
    """The count waits while a player is making a plea."""
    moves.require_seat(seats, game.state.placement(placement_id).player)
    final_count.note_pleading(game, placement_id, body.on)
    return _shown(app, game)


@router.post("/{game_id}/placements/{placement_id}/lesson", tags=["page"], dependencies=HOST)
async def teach(placement_id: str, body: LessonBody, game: ChosenGame, app: App) -> Response:
    correction = Correction(body.name, body.colour, body.properties)
    await with_referee(app, partial(correct, app.observer, game, placement_id, correction))
    return _shown(app, game)


@router.get("/{game_id}/cards", tags=["page"])
def cards(game: ChosenGame, app: App) -> dict[str, Any]:
    setup = game.state.setup
    return app.views.cards.choices(
        game.deck.cards, app.decks.box.cards(setup.language) if setup.cards is Cards.PAPER else ()
    )


@router.get("/{game_id}/pictures/{picture_id}.jpg", tags=["page"])
def picture(picture_id: str, game: ChosenGame) -> Response:
    return Response(game.picture_file(picture_id), headers=_FOR_EVER, media_type="image/jpeg")


@router.get("/{game_id}/thumbnails/{picture_id}.jpg", tags=["page"])
def thumbnail(picture_id: str, game: ChosenGame) -> Response:
    return Response(game.picture_file(picture_id, thumbnail=True), headers=_FOR_EVER, media_type="image/jpeg")


async def _looked_at(
    app: LiveApp, game: LiveGame, photo: UploadFile, room: UploadFile | None, anyway: bool
) -> tuple[NewPicture | PictureFault | None, Rgb]:
    rgb = (await asyncio.to_thread(decoded, photo, SHOT_SIDE)).rgb
    earlier = moments((await asyncio.to_thread(decoded, room, SHOT_SIDE)).rgb) if room else []
    look = partial(look_at_shot, app.decks, game, rgb, earlier, anyway)
    # Until the model is ready, the object cannot be cropped from the shot, so the game goes on with the whole picture.
    return await with_referee(app, look) if app.model.tools else None, rgb


def _occasion(record: object) -> Occasion | None:
    return None if record is None else from_record(Occasion, record)


def _shown(app: LiveApp, game: LiveGame, since: int = 0) -> Response:
    return Response(app.view_text(game, since)[0], media_type="application/json")


def _pixels(app: LiveApp, photo: UploadFile | None, frame: str | None, area: str | None) -> Rgb:
    if photo is not None:
        rgb = decoded(photo, KEPT_SIDE).rgb
    elif frame:
        rgb = app.camera.frozen(frame).rgb
    else:
        raise Problem("request_field_missing", field="photo")
    return cut_out(rgb, area) if area else rgb
