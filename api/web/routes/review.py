"""Reviewing a game from its photos. Each change is answered with the whole draft."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, UploadFile
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field

from api.services.check.spreads import SPREAD_SIDE
from api.services.review.draft.view import draft_view
from api.services.review.draft.workbench import MOST_PHOTOS, Workbench
from api.services.review.folders import players_of
from api.web.bodies import Share
from api.web.context import App, Spoken
from api.web.uploads import decoded, label_of
from engine.cards.words import Language
from engine.game.setup import MAX_NAME_LENGTH

router = APIRouter(prefix="/api/review", tags=["page"])

_LONGEST_FOLDER = 255  # as on any file system


async def _bench(app: App) -> Workbench:
    return app.review


Bench = Annotated[Workbench, Depends(_bench)]
View = dict[str, Any]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CardsBody(Body):
    language: Language
    deck: str | None = None


class Folders(Body):
    folders: list[list[Annotated[str, Field(max_length=_LONGEST_FOLDER)]]]


class Named(Body):
    name: str


class Renamed(Named):
    new_name: str | None


class Owner(Body):
    player: str | None


class GameNumber(Body):
    game: int = Field(ge=1, le=MOST_PHOTOS)


class SpotBody(Body):
    card: dict[str, Any] | None = None
    area: tuple[Share, Share, Share, Share] | None = None
    player: str | None = None
    counts: bool | None = None
    name: str | None = Field(None, max_length=MAX_NAME_LENGTH)


class Missed(SpotBody):
    area: tuple[Share, Share, Share, Share]


@router.get("")
def show(app: App, bench: Bench, language: Spoken) -> View:
    return draft_view(bench, app.views.cards, app.model.knowledge, language)


@router.delete("")
def start_again(app: App, bench: Bench, language: Spoken) -> View:
    bench.clear()
    return draft_view(app, bench, language)


@router.post("/retry")
def retry(app: App, bench: Bench, language: Spoken) -> View:
    bench.readings.retry()
    return draft_view(app, bench, language)


@router.put("/cards")
def choose_cards(cards: CardsBody, app: App, bench: Bench, language: Spoken) -> View:
    bench.choose_cards(cards.language, cards.deck)
    return draft_view(app, bench, language)


@router.post("/owners")
def owners(body: Folders) -> dict[str, list[str | None]]:
    """Whose the photos in each of these folders are, by the command's own rule."""
    return {"players": players_of(body.folders)}


@router.post("/players")
def add_player(body: Named, app: App, bench: Bench, language: Spoken) -> View:
    bench.add_player(body.name)
    return draft_view(app, bench, language)


@router.put("/players")
def rename_player(body: Renamed, app: App, bench: Bench, language: Spoken) -> View:
    bench.rename_player(body.name, body.new_name)
    return draft_view(app, bench, language)


@router.post("/photos")
def add_photo(photo: UploadFile, app: App, bench: Bench, language: Spoken, player: Annotated[str, Form()] = "") -> View:
    original = bench.add_photo(decoded(photo, SPREAD_SIDE), label_of(photo), player.strip() or None, language)
    return draft_view(app, bench, language) | {"duplicate_of": original}


@router.get("/photos/{photo_id}/picture")
def picture(photo_id: str, bench: Bench) -> Response:
    return Response(bench.preview(photo_id), media_type="image/jpeg", headers={"cache-control": "private, max-age=600"})


@router.delete("/photos/{photo_id}")
def remove_photo(photo_id: str, app: App, bench: Bench, language: Spoken) -> View:
    bench.remove_photo(photo_id)
    return draft_view(app, bench, language)


@router.put("/photos/{photo_id}/player")
def give_photo(photo_id: str, body: Owner, app: App, bench: Bench, language: Spoken) -> View:
    bench.give_photo(photo_id, body.player or None)
    return draft_view(app, bench, language)


@router.put("/photos/{photo_id}/game")
def move_photo(photo_id: str, body: GameNumber, app: App, bench: Bench, language: Spoken) -> View:
    bench.move_photo(photo_id, body.game)
    return draft_view(app, bench, language)


@router.post("/photos/{photo_id}/spots")
def add_spot(photo_id: str, body: Missed, app: App, bench: Bench, language: Spoken) -> View:
    bench.fix(photo_id, None, body.model_dump(exclude_none=True))
    return draft_view(app, bench, language)


@router.put("/photos/{photo_id}/spots/{number}")
def fix_spot(photo_id: str, number: int, body: SpotBody, app: App, bench: Bench, language: Spoken) -> View:
    bench.fix(photo_id, number, body.model_dump(exclude_none=True))
    return draft_view(app, bench, language)


@router.post("/games/join")
def join_games(app: App, bench: Bench, language: Spoken) -> View:
    bench.join_games()
    return draft_view(app, bench, language)


@router.post("/games/{number}/count")
def count(number: int, bench: Bench) -> dict[str, str]:
    return {"id": bench.count(number)}
