"""A game that was played without the app, made from its photos and ready for the final count."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from api.services.common.pictures import NewPicture, in_crop
from api.services.game.games import Games, coloured
from api.services.game.live_game import LiveGame, Options, own_id
from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.game import Game
from engine.game.setup import Cards, Pawns, Player, Setup
from verifier.imaging.geometry import Mask, Rgb
from verifier.judge.verdict import Verdict
from verifier.observe.observation import Observation


@dataclass(frozen=True, eq=False)
class CountedObject:
    player: str
    card: Card | None
    rgb: Rgb | None = None
    mask: Mask | None = None
    observation: Observation | None = None
    verdict: Verdict | None = None
    """Without one, the object is judged like any other."""
    tier: Tier | None = None
    claimed_name: str | None = None
    origin: tuple[int, int] = (0, 0)
    scale: float = 1
    """A pixel of `rgb` is that of the observation and verdict, less `origin`, times `scale`."""
    scene: str | None = None
    """The photo that it was cut from: look-alikes in one photo are twins, not one object used twice."""
    id: str = field(default_factory=own_id)
    """That of its placement."""
    ruling: bool | None = None


def count_objects(
    games: Games,
    players: Sequence[str],
    language: Language,
    objects: Sequence[CountedObject],
    pawns: Mapping[str, int] | None = None,
    discards: Mapping[str, int] | None = None,
    deck: str | None = None,
) -> str:
    """Returns the game's id. A game that is being played keeps the camera and the phones."""
    game = _played(Game.new(_setup(players, language), at=games.clock()), actions.EndGame())
    game, pictures, verdicts = _with_objects(game, objects)
    game = _declared(game, pawns or {}, discards or {})
    options = Options("review", deck, webcam=False)
    return games.keep(game, options, games.decks.load(deck, language), pictures, verdicts).id


def count_again(
    games: Games,
    live: LiveGame,
    players: Sequence[str],
    language: Language,
    deck: str | None,
    *,
    renamed: Mapping[str, str | None],
    removed: Collection[str],
    added: Sequence[CountedObject],
    pawns: Mapping[str, int],
    discards: Mapping[str, int],
) -> None:
    """Changes a count, all or nothing, and reopens it if it was closed. All else that the table said in it stays.

    `renamed` gives the present name of each of its players, and `removed` are placements.
    """
    cards, setup = games.decks.load(deck, language), _setup(players, language)
    with live.lock:
        game = live.game
        if game.state.result:
            game = _played(game, actions.Undo())
        if setup != game.state.setup or any(old != new for old, new in renamed.items()):
            game = _replayed(game, setup, renamed)
        if not game.state.ending:  # the first release let such a count be resumed
            game = _played(game, actions.EndGame())
        for placement in filter(game.state.find, removed):
            game = _played(game, actions.RemoveObject(placement))
        game, pictures, _ = _with_objects(game, [replace(it, verdict=None) for it in added if not game.entry(it.id)])
        live.rewrite(_declared(game, pawns, discards), replace(live.options, deck=deck), cards, pictures)


def _setup(players: Sequence[str], language: Language) -> Setup:
    return Setup(coloured([Player(name) for name in players]), language, cards=Cards.PAPER, pawns=Pawns.PLAYERS)


def _played(game: Game, action: actions.Action, action_id: str | None = None) -> Game:
    """What comes with the photos bears the time of the first entry, and so is never offered for undoing."""
    return game.play(action, id=action_id or own_id(), at=game.entries[0].at)


def _with_objects(game: Game, objects: Sequence[CountedObject]) -> tuple[Game, list[NewPicture], dict[str, Verdict]]:
    pictures, verdicts = [], {}
    for it in objects:
        picture = None
        if it.rgb is not None:
            observation = it.observation and in_crop(it.observation, it.origin, it.scale)
            pictures.append(picture := NewPicture.of(it.rgb, "photo", it.mask, observation, scene=it.scene))
        adding = actions.AddObject(it.player, it.card, it.tier, picture.id if picture else None, it.claimed_name)
        game = _played(game, adding, it.id)
        if it.card and it.verdict and it.verdict.outcome:
            evidence = own_id()
            game = _played(game, actions.Judge(it.id, it.verdict.outcome, evidence=evidence), evidence)
            seen = it.verdict.seen and in_crop(it.verdict.seen, it.origin, it.scale)
            verdicts[evidence] = replace(it.verdict, seen=seen)
        game = _ruled(game, it.id, it.ruling)
    return game, pictures, verdicts


def _ruled(game: Game, placement_id: str, ruling: bool | None) -> Game:
    placement = game.state.find(placement_id)
    if placement and ruling not in (None, placement.ruling):
        with suppress(IllegalAction):  # the count will ask again
            return _played(game, actions.Rule(placement_id, bool(ruling)))
    return game


def _declared(game: Game, pawns: Mapping[str, int], discards: Mapping[str, int]) -> Game:
    """For the players of whom it has not been said yet."""
    for seat in game.state.seats:
        if seat.player in pawns and seat.declared_pawn is None:
            game = _played(game, actions.DeclarePawn(seat.player, pawns[seat.player]))
        if discards.get(seat.player) and not seat.discards:
            game = _played(game, actions.DeclareDiscards(seat.player, discards[seat.player]))
    return game


def _replayed(old: Game, setup: Setup, renamed: Mapping[str, str | None]) -> Game:
    """A game's set-up never changes, so its actions are played again in a new one."""
    game = Game.new(setup, at=old.entries[0].at)
    for entry in old.history[1:]:
        action, player = entry.action, getattr(entry.action, "player", None)
        is_stale = isinstance(action, actions.Judge) and setup.language != old.state.setup.language
        if action is None or is_stale or (player and not renamed.get(player)):
            continue
        with suppress(IllegalAction):  # it was about a player who has left, or an object of theirs
            changes: dict[str, Any] = {"player": renamed[player]} if player else {}
            game = game.play(replace(action, occasion=None, **changes), id=entry.id, at=entry.at)
    for placement in old.state.placements:  # with other voters, the same votes may no longer decide
        game = _ruled(game, placement.id, placement.ruling)
    return game
