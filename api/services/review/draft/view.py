"""The draft as the page shows it. It holds no verdict: those are kept for the final count."""

from dataclasses import replace
from typing import Any

from api.render.pictures import frame_around
from api.services.cards.view import CardViews
from api.services.check.wording import object_name
from api.services.game.placement_view import picture_url
from api.services.review.draft.counting import is_counted, seated
from api.services.review.draft.editor import DraftEditor
from api.services.review.draft.spots import PhotoContents, Spot, time_of
from api.services.review.folders import HIDDEN_NAME, STAND_IN_NAME
from api.services.review.wording import notes
from api.storage.review_draft import Draft
from api.translations import explain, say
from engine.cards.words import Language
from engine.game.records import to_record
from verifier.knowledge.knowledge import Knowledge


def draft_view(editor: DraftEditor, cards: CardViews, knowledge: Knowledge, language: Language) -> dict[str, Any]:
    draft, everything = editor.laid_out()
    readings, games = editor.readings, {laid.game: None for laid in everything}
    return {
        "language": draft.language or language,
        "deck": editor.deck_id,
        "players": draft.players,
        "waiting": sum(laid.reading is None for laid in everything),
        "time_left": readings.pace.time_left(language),
        "preparing": say(f"preparing.{step}", language) if (step := readings.preparing) else None,
        "problem": explain(failure, language) if (failure := readings.failure) else None,
        "set_aside": explain(damage, language) if (damage := editor.set_aside) else None,
        "hidden_name": HIDDEN_NAME,
        "stand_in_name": STAND_IN_NAME,
        "missing": to_record(draft.missing),
        "games": [_game(cards, knowledge, draft, everything, number, language) for number in games],
    }


def _game(
    cards: CardViews,
    knowledge: Knowledge,
    draft: Draft,
    everything: list[PhotoContents],
    number: int,
    language: Language,
) -> dict[str, Any]:
    game = [laid for laid in everything if laid.game == number]
    players, count = seated(draft, everything, game), next((laid.count for laid in game if laid.count), None)
    in_photos = {fix.placement for laid in game for fix in laid.photo.fixes}
    return {
        "number": number,
        "players": players,
        "counted": is_counted(game, players),
        "photos": [_photo(cards, knowledge, laid, language) for laid in game],
        "added": [
            {"id": it.id, "player": it.player, "card": cards.of(it.card), "picture": picture_url(count.id, it.picture)}
            for it in (count.state.placements if count else ())
            if count and it.id not in in_photos
        ],
    }


def _photo(cards: CardViews, knowledge: Knowledge, laid: PhotoContents, language: Language) -> dict[str, Any]:
    photo, reading = laid.photo, laid.reading
    return {
        "id": photo.id,
        "name": photo.name,
        "picture": f"/api/review/photos/{photo.id}/picture",
        "size": photo.size,
        "time": (time := time_of(photo)) and f"{time:%H:%M}",
        "player": photo.player,
        "waiting": reading is None,
        "problem": explain(reading.problem, language) if reading and reading.problem else None,
        "spots": [_spot(cards, knowledge, spot, photo.size, language) for spot in laid.spots],
    }


def _spot(
    cards: CardViews, knowledge: Knowledge, spot: Spot, size: tuple[int, int], language: Language
) -> dict[str, Any]:
    seen, asks_points = spot.seen, spot.card is not None and not spot.card.tier_known
    # The page asks for a card's unknown points, whereas the command line assumes them.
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
        "ruling": spot.fix.ruling,
        "notes": notes(finding, language) if spot.fix.counts is None or not spot.card else [],
        "box": spot.box,
        "outline": seen.outline if seen else (),
        "card_corners": spot.card_corners,
        "frame": frame_around(spot.box, spot.card_corners, size),
    }
