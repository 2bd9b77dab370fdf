"""A game as a ZIP file: what the screens show of it, a score sheet, and its pictures."""

import io
import json
import zipfile
from collections.abc import Iterator
from typing import Any

from api.services.live.game import LiveGame
from api.tables import DISCARDED, format_table

EXPORT_VERSION = 1
_COLUMNS = ("player", "tier", "verdict", "pawn", "card", "object", "picture")
_OF_THE_MOMENT = ("version", "now", "current", "starts_at", "strays", "spotlight", "undo", "warnings")


def export_game(game: LiveGame, view: dict[str, Any]) -> bytes:
    """It is made from the view, so it keeps the same secrets. The sheet comes with the final count."""
    packed, placements = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w") as archive:
        for number, placement in enumerate(view["placements"], start=1):
            name = placement["picture"] and f"pictures/{number:03}.jpg"
            if name:
                picture_id = placement["picture"].rpartition("/")[2].removesuffix(".jpg")
                archive.writestr(name, game.picture_file(picture_id))
            placements.append({key: it for key, it in placement.items() if key != "thumbnail"} | {"picture": name})
        kept = {key: value for key, value in view.items() if key not in _OF_THE_MOMENT} | {"placements": placements}
        text = json.dumps({"version": EXPORT_VERSION, **kept}, ensure_ascii=False, indent=2)
        archive.writestr("game.json", text, zipfile.ZIP_DEFLATED)
        if kept["ledger"]:
            archive.writestr("score.csv", format_table(_COLUMNS, _sheet(kept), view["language"]))
    return packed.getvalue()


def _sheet(view: dict[str, Any]) -> Iterator[dict[str, object]]:
    """As `referee score` reads it. A card that never moved its pawn is added to the pawn, as if it had."""
    for player in view["players"]:
        name = player["name"]
        cards = [placement for placement in view["placements"] if placement["player"] == name and placement["counts"]]
        pawn = player["square"] + sum(card["points"] for card in cards if card["held_back"])
        rows: list[dict[str, object]] = [
            {
                "tier": card["tier"] or "green",
                "verdict": "yes" if card["stands"] else "no",
                "card": card["card"] and card["card"]["text"],
                "object": ((card["judgement"] or {}).get("object") or {}).get("name"),
                "picture": card["picture"],
            }
            for card in cards
        ]
        rows += [{"verdict": DISCARDED}] * player["discards"]
        yield from ({"player": name, "pawn": pawn, **row} for row in rows or [{}])
