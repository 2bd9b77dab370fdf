"""Reviewing a game from its photos. Each change is answered with the whole draft."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, UploadFile
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field

from api.services.cards.likely import likeliest
from api.services.check.spreads import SPREAD_SIDE
from api.services.review.archives import open_archive
from api.services.review.draft.editor import MOST_PHOTOS, DraftEditor
from api.services.review.draft.unpacking import add_photos_of
from api.services.review.draft.view import draft_view
from api.services.review.folders import players_of
from api.web.bodies import Share
from api.web.context import App, RequestLanguage
from api.web.uploads import decoded, label_of
from engine.cards.words import Language, visible
from engine.game.setup import MAX_NAME_LENGTH

router = APIRouter(prefix="/api/review", tags=["page"])

_LONGEST_FOLDER = 255  # the longest name that file systems allow

View = dict[str, Any]


async def _editor(app: App) -> DraftEditor:
    return app.review


async def _viewer(app: App, language: RequestLanguage) -> Callable[[], View]:
    return partial(draft_view, app.review, app.views.cards, app.model.knowledge, language)


Editor = Annotated[DraftEditor, Depends(_editor)]
Confirmed = Annotated[list[str], Query(default_factory=list, description="The codes of refusals to go on in spite of.")]
Viewer = Annotated[Callable[[], View], Depends(_viewer)]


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


class Missing(Owner):
    name: str = Field(max_length=_LONGEST_FOLDER)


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
def show(view: Viewer) -> View:
    return view()


@router.delete("")
def start_again(editor: Editor, view: Viewer) -> View:
    editor.clear()
    return view()


@router.post("/retry")
def retry(editor: Editor, view: Viewer) -> View:
    editor.readings.retry()
    return view()


@router.put("/cards")
def choose_cards(cards: CardsBody, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.choose_cards(cards.language, cards.deck, confirmed)
    return view()


@router.post("/owners")
def owners(body: Folders) -> dict[str, list[str | None]]:
    """The player who owns each folder's photos, by the same rule as `referee review`."""
    return {"players": players_of(body.folders)}


@router.post("/players")
def add_player(body: Named, editor: Editor, view: Viewer) -> View:
    editor.add_player(body.name)
    return view()


@router.put("/players")
def rename_player(body: Renamed, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.rename_player(body.name, body.new_name, confirmed)
    return view()


@router.post("/photos")
def add_photo(
    photo: UploadFile, editor: Editor, view: Viewer, language: RequestLanguage, player: Annotated[str, Form()] = ""
) -> View:
    original = editor.add_photo(decoded(photo, SPREAD_SIDE), label_of(photo), player.strip() or None, language)
    return view() | {"duplicate_of": original}


@router.post("/archives")
def add_archive(archive: UploadFile, editor: Editor, language: RequestLanguage) -> dict[str, list[str]]:
    """Adds the photos of a .zip file. The response says which files were left out, and why."""
    with open_archive(archive.file, label_of(archive)) as opened:
        return {"asides": list(add_photos_of(opened, editor, language))}


@router.post("/missing")
def note_missing(body: Missing, editor: Editor, view: Viewer) -> View:
    """Records a photo that could not be added: it is still in the cloud, is damaged, or failed to upload."""
    editor.note_missing(visible(body.name), (body.player or "")[:MAX_NAME_LENGTH] or None)
    return view()


@router.get("/photos/{photo_id}/picture")
def picture(photo_id: str, editor: Editor) -> Response:
    return Response(
        editor.preview(photo_id), media_type="image/jpeg", headers={"cache-control": "private, max-age=600"}
    )


@router.delete("/photos/{photo_id}")
def remove_photo(photo_id: str, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.remove_photo(photo_id, confirmed)
    return view()


@router.put("/photos/{photo_id}/player")
def give_photo(photo_id: str, body: Owner, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.give_photo(photo_id, body.player or None, confirmed)
    return view()


@router.put("/photos/{photo_id}/game")
def move_photo(photo_id: str, body: GameNumber, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.regroup(body.game, photo_id, confirmed)
    return view()


@router.post("/photos/{photo_id}/spots")
def add_spot(photo_id: str, body: Missed, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.fix(photo_id, None, body.model_dump(exclude_none=True), confirmed)
    return view()


@router.put("/photos/{photo_id}/spots/{number}")
def fix_spot(photo_id: str, number: int, body: SpotBody, editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.fix(photo_id, number, body.model_dump(exclude_none=True), confirmed)
    return view()


@router.get("/likely-cards")
def likely_cards(editor: Editor, app: App) -> View:
    """The likeliest cards of the user's box for each object with no card, by photo id and then by object number."""
    draft, everything = editor.laid_out()
    language, offers = draft.language or app.settings.language, dict[str, dict[int, Any]]()
    for laid in everything:
        played = [spot.card for other in everything if other.game == laid.game for spot in other.spots]
        for spot in (it for it in laid.spots if it.card is None):
            box, tier = app.decks.box.cards(language), spot.finding.tier
            cards = likeliest(box, played, tier, spot.observation, app.model.knowledge, language)
            offers.setdefault(laid.photo.id, {})[spot.finding.number] = list(map(app.views.cards.of, cards))
    return offers


@router.post("/games/join")
def join_games(editor: Editor, view: Viewer, confirmed: Confirmed) -> View:
    editor.regroup(1, None, confirmed)
    return view()


@router.post("/games/{number}/count")
def count(number: int, editor: Editor, confirmed: Confirmed) -> dict[str, str]:
    return {"id": editor.count(number, confirmed)}
