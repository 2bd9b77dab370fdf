"""Past games: listing, reopening, exporting and deleting them."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response

from api.services.game.export import export_game
from api.services.game.placement_view import picture_url
from api.web.context import App, ChosenGame

router = APIRouter(prefix="/api/games", tags=["page"])


@router.get("")
def list_games(app: App) -> dict[str, Any]:
    current, games = app.games.current, app.games.summaries()
    for game in games:
        game["thumbnails"] = [picture_url(game["id"], picture, thumbnail=True) for picture in game.pop("pictures")]
        game["current"] = current is not None and current.id == game["id"]
    return {"games": games}


@router.post("/{game_id}/open")
def open_game(game: ChosenGame, app: App) -> Response:
    return JSONResponse(app.view(app.games.open(game.id)))


@router.get("/{game_id}/export")
def export(game: ChosenGame, app: App) -> Response:
    view = app.view(game)
    name = f"game-{datetime.fromtimestamp(view['created_at']):%Y-%m-%d-%H%M}.zip"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(export_game(game, view), headers=headers, media_type="application/zip")


@router.delete("/{game_id}", status_code=204)
def delete_game(game_id: str, app: App) -> None:
    """Deletes a game, even one whose record is damaged."""
    app.review.delete_game(game_id)
