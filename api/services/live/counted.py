"""A game that was played without the app, made from its photos and ready for the final count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from api.services.live.game import Options, own_id
from api.services.live.games import Games, coloured
from api.services.live.pictures import NewPicture, in_crop
from engine.cards.deck import Card, Tier
from engine.cards.words import Language
from engine.game import actions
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
    setup = Setup(coloured([Player(name) for name in players]), language, cards=Cards.PAPER, pawns=Pawns.PLAYERS)
    now, pictures, verdicts = games.clock(), [], {}
    moves: dict[str, actions.Action] = {own_id(): actions.EndGame()}
    for it in objects:
        picture, placement = None, own_id()
        if it.rgb is not None:
            observation = it.observation and in_crop(it.observation, it.origin, it.scale)
            pictures.append(picture := NewPicture.of(it.rgb, "photo", it.mask, observation, scene=it.scene))
        moves[placement] = actions.AddObject(
            it.player, it.card, it.tier, picture.id if picture else None, it.claimed_name
        )
        if it.card and it.verdict and it.verdict.outcome:
            evidence = own_id()
            moves[evidence] = actions.Judge(placement, it.verdict.outcome, evidence=evidence)
            seen = it.verdict.seen and in_crop(it.verdict.seen, it.origin, it.scale)
            verdicts[evidence] = replace(it.verdict, seen=seen)
    moves |= {own_id(): actions.DeclarePawn(player, square) for player, square in (pawns or {}).items()}
    moves |= {own_id(): actions.DeclareDiscards(player, count) for player, count in (discards or {}).items()}
    game = Game.new(setup, at=now)
    for action_id, action in moves.items():
        game = game.play(action, id=action_id, at=now)
    options = Options("review", deck, webcam=False)
    return games.keep(game, options, games.decks.load(deck, language), pictures, verdicts).id
