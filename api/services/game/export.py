"""A game as a ZIP file: what the screens show of it, a score sheet, and its pictures."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from api.services.common.errors import NotFound
from api.services.game.live_game import LiveGame
from api.tables import DISCARDED, UNJUDGED, format_table
from engine.cards.deck import Tier
from engine.game.setup import MAX_NUMBER

EXPORT_VERSION = 1
_COLUMNS = ("player", "tier", "verdict", "pawn", "card", "object", "picture")
_WHEN_NEEDED = ("counted_as", "card_in_hand", "kept_on_board", "together", "level", "head_start")
_OF_THE_MOMENT = (
    *("version", "now", "current", "starts_at", "unassigned"),
    *("count", "showing", "is_catching_up", "undo", "may_resume", "warnings"),
)
_FILES = {"picture": "pictures/{:03}.jpg", "former_picture": "pictures/{:03}-before-plea.jpg"}


def export_game(game: LiveGame, view: dict[str, Any]) -> bytes:
    """Built from the view, so it hides whatever the screens hide. The sheet is added once the final count starts."""
    packed, placements = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for number, placement in enumerate(view["placements"], start=1):
            names: dict[str, str | None] = dict.fromkeys(_FILES)
            for key in filter(placement.get, _FILES):
                with suppress(NotFound):  # a damaged database may have lost the picture
                    data = game.picture_file(placement[key].rpartition("/")[2].removesuffix(".jpg"))
                    names[key] = name = _FILES[key].format(number)
                    archive.writestr(name, data)
            placements.append({key: it for key, it in placement.items() if key != "thumbnail"} | names)
        kept = {key: value for key, value in view.items() if key not in _OF_THE_MOMENT} | {"placements": placements}
        text = json.dumps({"version": EXPORT_VERSION, **kept}, ensure_ascii=False, indent=2)
        archive.writestr("game.json", text, zipfile.ZIP_DEFLATED)
        if kept["ledger"]:
            rows = list(_sheet(kept))
            needed = [column for column in _WHEN_NEEDED if any(row.get(column) is not None for row in rows)]
            archive.writestr("score.csv", format_table((*_COLUMNS, *needed), rows, view["language"]))
    return packed.getvalue()


def _sheet(view: dict[str, Any]) -> Iterator[dict[str, object]]:
    """The rows that `referee score` reads. A held-back card is added to the pawn's square, as if it had moved it."""
    house = view["house"]
    for player in view["players"]:
        name = player["name"]
        cards = [placement for placement in view["placements"] if placement["player"] == name and placement["counts"]]
        pawn = player["square"] + sum(card["points"] for card in cards if card["held_back"])
        rows: list[dict[str, object]] = [
            {
                "tier": card["tier"],
                "counted_as": None if card["tier"] and Tier(card["tier"]).points == card["points"] else card["points"],
                "verdict": UNJUDGED if card["id"] in view["unjudged"] else "yes" if card["stands"] else "no",
                "card": card["card"] and card["card"]["text"],
                "object": ((card["judgement"] or {}).get("object") or {}).get("name"),
                "picture": card["picture"],
            }
            for card in cards
        ]
        rows += [{"verdict": DISCARDED}] * (0 if view["hunt"] else player["discards"])
        about_player = {
            "player": name,
            "pawn": min(pawn, MAX_NUMBER),
            "level": None if player["level"] == "standard" else player["level"],
            "head_start": player["head_start"] or None,
            "card_in_hand": house["card_in_hand_cost"] if house["card_in_hand_cost"] and player["hand"] else None,
            "together": "yes" if view["hunt"] else None,
            "kept_on_board": "yes" if house["keep_scores_on_board"] else None,
        }
        yield from (about_player | row for row in rows or [{}])
