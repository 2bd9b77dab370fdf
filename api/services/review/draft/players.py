"""The draft's players."""

from dataclasses import replace

from api.services.common.errors import NotFound
from api.storage.review_draft import Draft
from api.translations import one_line
from engine.cards.words import visible
from engine.game.errors import IllegalAction
from engine.game.setup import Player, name_key
from engine.problem import Problem

MOST_PLAYERS = 60
"""Enough for a club night."""


def known_player(draft: Draft, name: str) -> str:
    if (player := _find(draft, name)) is None:
        raise NotFound("review_player_unknown", player=one_line(name))
    return player


def with_player(draft: Draft, name: str) -> tuple[Draft, str]:
    """Adds the player if new. Returns the draft, and the name as the draft spells it."""
    if player := _find(draft, name):
        return draft, player
    if len(draft.players) >= MOST_PLAYERS:
        raise Problem("review_too_many_players", limit=MOST_PLAYERS)
    return replace(draft, players=(*draft.players, _tidy(name))), _tidy(name)


def renamed(draft: Draft, name: str, new_name: str | None) -> Draft:
    """Renames a player. If `new_name` is None, the player is removed and their photos become unowned."""
    old, new = known_player(draft, name), None if new_name is None else _tidy(new_name)
    if new and _find(draft, new) not in (None, old):
        raise IllegalAction("R1", "player_twice", player=new)

    def swap(player: str | None) -> str | None:
        return new if player == old else player

    photos = (
        replace(it, player=swap(it.player), fixes=tuple(replace(fix, player=swap(fix.player)) for fix in it.fixes))
        for it in draft.photos
    )
    missing = tuple(replace(it, player=swap(it.player)) for it in draft.missing)
    players = tuple(filter(None, map(swap, draft.players)))
    return replace(draft, players=players, photos=tuple(photos), missing=missing)


def _find(draft: Draft, name: str) -> str | None:
    return next((player for player in draft.players if name_key(player) == name_key(_tidy(name))), None)


def _tidy(name: str) -> str:
    return Player(visible(name)).name
