"""From a draft's game to the same final count as a live game's."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from api.render.pictures import frame_around
from api.services.common.errors import Conflict
from api.services.game.counted import CountedObject
from api.services.review.draft.spots import Laid, Spot
from api.storage.review_draft import Draft, DraftStore
from engine.game.setup import MAX_PLAYERS
from verifier.imaging.decode import read_picture
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import fit_within

_CROP_SIDE = 900


def seated(draft: Draft, everything: Sequence[Laid], game: Sequence[Laid]) -> list[str]:
    """With only one game, a player who found nothing played too. On a club night, not everyone played every game."""
    if len(game) == len(everything) and len(draft.players) <= MAX_PLAYERS:
        return list(draft.players)
    owners = {laid.photo.player for laid in game} | {spot.finding.player for laid in game for spot in laid.spots}
    return [player for player in draft.players if player in owners]


def require_ready(game: Sequence[Laid]) -> None:
    for laid in game:
        if laid.reading is None:
            raise Conflict("review_still_reading")
        if any(spot.counts and not spot.finding.player for spot in laid.spots):
            raise Conflict("review_photo_unowned", photo=laid.photo.name)


def counted_objects(game: Sequence[Laid], spots: Collection[Spot], store: DraftStore) -> dict[Spot, CountedObject]:
    """Each with its picture, cut from its photo."""
    objects: dict[Spot, CountedObject] = {}
    for laid in game:
        if wanted := [spot for spot in laid.spots if spot in spots]:
            rgb = read_picture(store.photo(laid.photo.id)).rgb
            objects |= {spot: _counted(spot, rgb, laid.photo.size, laid.photo.id) for spot in wanted}
    return objects


def _counted(spot: Spot, rgb: Rgb, size: tuple[int, int], scene: str) -> CountedObject:
    finding, box, seen = spot.finding, spot.box, spot.observation
    tier = None if spot.card else finding.tier  # beside a card, it would pass a guess off as known
    assert finding.player
    if box is None:  # a card that the table vouches for, with nothing to look at
        return CountedObject(finding.player, spot.card, tier=tier)
    if seen and spot.card:
        frame = frame_around(box, (), size)
    else:  # this picture will be searched, and must not offer the neighbour's card or object
        frame = box.grown(max(box.width, box.height) // 20).clipped(*size)
    crop = fit_within(rgb[frame.slices], _CROP_SIDE).copy()
    scale, mask = max(crop.shape[:2]) / max(frame.width, frame.height), None
    if seen and len(seen.outline) > 2:
        corners = np.rint((np.array(seen.outline) - frame[:2]) * scale).astype(np.int32)
        mask = np.asarray(cv2.fillPoly(np.zeros(crop.shape[:2], np.uint8), [corners], (1,)) > 0)
    origin = frame.x, frame.y
    return CountedObject(
        finding.player,
        spot.card,
        crop,
        mask,
        seen,
        tier=tier,
        claimed_name=spot.fix.name,
        origin=origin,
        scale=scale,
        scene=scene,
    )
