"""The draft as the page shows it. It holds no verdict: those are kept for the final count."""

from dataclasses import replace
from typing import Any

from api.render.pictures import frame_around
from api.services.cards.view import CardViews
from api.services.check.wording import object_name
from api.services.review.draft.recount import Recount
from api.services.review.draft.spots import Laid, Spot
from api.services.review.draft.workbench import Workbench
from api.services.review.folders import HIDDEN_NAME
from api.services.review.pace import time_left
from api.services.review.wording import notes
from api.translations import explain, say
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge


def draft_view(bench: Workbench, cards: CardViews, knowledge: Knowledge, language: Language) -> dict[str, Any]:
    draft, everything = bench.laid_out()
    readings, games = bench.readings, {laid.game: None for laid in everything}
    seconds = readings.pace.seconds_left
    return {
        "language": draft.language or language,
        "deck": bench.deck_id,
        "players": draft.players,
        "waiting": sum(laid.reading is None for laid in everything),
        "time_left": time_left(seconds, language) if seconds else None,
        "preparing": say(f"preparing.{step}", language) if (step := readings.preparing) else None,
        "problem": explain(failure, language) if (failure := readings.failure) else None,
        "set_aside": explain(damage, language) if (damage := bench.set_aside) else None,
        "hidden_name": HIDDEN_NAME,
        "games": [
            _game(cards, knowledge, bench.recount(draft, everything, number), number, language) for number in games
        ],
    }


def _game(cards: CardViews, knowledge: Knowledge, recount: Recount, number: int, language: Language) -> dict[str, Any]:
    return {
        "number": number,
        "players": recount.players,
        "counted": recount.is_counted,
        "reopens": recount.reopens,
        "photos": [_photo(cards, knowledge, laid, language) for laid in recount.photos],
    }


def _photo(cards: CardViews, knowledge: Knowledge, laid: Laid, language: Language) -> dict[str, Any]:
    photo, reading = laid.photo, laid.reading
    return {
        "id": photo.id,
        "name": photo.name,
        "picture": f"/api/review/photos/{photo.id}/picture",
        "size": photo.size,
        "time": photo.taken_at and photo.taken_at[11:16],
        "player": photo.player,
        "waiting": reading is None,
        "problem": explain(reading.problem, language) if reading and reading.problem else None,
        "spots": [_spot(cards, knowledge, spot, photo.size, language) for spot in laid.spots],
    }


def _spot(
    cards: CardViews, knowledge: Knowledge, spot: Spot, size: tuple[int, int], language: Language
) -> dict[str, Any]:
    seen, asks_points = spot.seen, spot.card is not None and not spot.card.tier_known
    # The page asks for those points, where the command assumes them.
    finding = replace(spot.finding, notes=tuple(it for it in spot.finding.notes if not it.code.endswith("_assumed")))
    return {
        "number": finding.number,
        "name": seen and object_name(seen, knowledge, finding.language),
        "claimed_name": spot.fix.name,
        "card": cards.of(spot.card),
        "tier": None if asks_points else finding.tier,
        "asks_points": asks_points,
        "player": finding.player,
        "counts": spot.counts,
        "notes": notes(finding, language) if spot.fix.counts is None or not spot.card else [],
        "box": spot.box,
        "outline": seen.outline if seen else (),
        "card_corners": spot.card_corners,
        "frame": frame_around(spot.box, spot.card_corners, size),
    }
