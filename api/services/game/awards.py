"""An award for every player. Each says something that the game's own record bears out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.cards.deck import Card
from engine.game import actions, events
from engine.game.game import Game
from engine.game.pieces import Placement
from engine.outcome import Outcome
from verifier.judge.verdict import SeenObject, Verdict
from verifier.knowledge.lexicon import Lexicon

_FEWEST_COLOURS = 3


@dataclass(frozen=True)
class Award:
    kind: str
    player: str
    placement: str | None = None
    figure: int | None = None
    """Seconds, or a number of things."""


def awards(game: Game, verdicts: Mapping[str, Verdict], lexicon: Lexicon) -> list[Award]:
    """The fastest find, the strangest object and the best plea, then one for each player who has none of those."""
    state = game.state
    finds = [it for it in state.placements if it.counts and it.stands]
    seen = {it.id: sight for it in finds if it.evidence and (sight := verdicts[it.evidence].seen)}
    plea = _best_plea(game, finds)
    fastest = _fastest(game, finds)
    unhonoured = [it for it in finds if all(it.id != award.placement for award in (plea, fastest) if award)]
    given = list(filter(None, (fastest, _strangest(unhonoured, seen, lexicon), plea)))
    for award in _others(game, finds, seen):
        if all(award.player != other.player for other in given):
            given.append(award)
    return given


def _fastest(game: Game, finds: list[Placement]) -> Award | None:
    seconds = _seconds_of_search(game)
    best = min((it for it in finds if it.id in seconds), key=lambda it: seconds[it.id], default=None)
    return Award("fastest", best.player, best.id, max(1, round(seconds[best.id]))) if best else None


def _seconds_of_search(game: Game) -> dict[str, float]:
    """Each find's search time: from the draw or, if the draw was not recorded, from the player's previous find."""
    started, seconds = 0.0, {}
    drawn: dict[Card | None, float] = {}
    last_move: dict[str, float] = {}
    for entry in game.history:
        for event in entry.events:
            match event:
                case events.Started():
                    started = entry.at
                case events.Drawn(player, hand):
                    drawn[hand.card] = last_move[player] = entry.at
                case events.Placed(player=player, card=card, at=at) if isinstance(entry.action, actions.Place):
                    since = drawn[card] if card and card in drawn else last_move.get(player, started)
                    seconds[entry.id], last_move[player] = at - since, at
    return seconds


def _strangest(finds: list[Placement], seen: Mapping[str, SeenObject], lexicon: Lexicon) -> Award | None:
    """The object that the fewest homes have. Ties go to the kind brought least often, then the hardest to identify."""
    kinds = Counter(sight.thing for sight in seen.values())

    def usualness(find: Placement) -> tuple[int, int, float]:
        sight = seen[find.id]
        common = lexicon[sight.thing].common if sight.thing and sight.thing in lexicon else 0
        return common, kinds[sight.thing], sight.likely_things[0][1]

    best = min((it for it in finds if it.id in seen and seen[it.id].likely_things), key=usualness, default=None)
    return Award("strangest", best.player, best.id) if best else None


def _best_plea(game: Game, finds: list[Placement]) -> Award | None:
    """A pleaded object that counts although the referee had said no or, failing that, had been unsure."""
    said = (event for entry in game.history for event in entry.events if isinstance(event, events.Judged))
    verdicts = {(event.placement, event.verdict) for event in said if event.evidence}
    pleas = (entry.action for entry in game.history if isinstance(entry.action, actions.Plead))
    pleaded = {plea.placement for plea in pleas if plea.claimed_name or plea.picture or plea.spot}
    won = [it for it in finds if it.id in pleaded and (it.ruling or it.verdict is Outcome.YES)]
    overturned = (it for verdict in (Outcome.NO, Outcome.UNSURE) for it in won if (it.id, verdict) in verdicts)
    best = next(overturned, None)
    return Award("plea", best.player, best.id) if best else None


def _others(game: Game, finds: list[Placement], seen: Mapping[str, SeenObject]) -> Iterator[Award]:
    """The remaining awards, most remarkable first. The last kinds can go to anybody."""
    state = game.state
    own = {seat.player: [it for it in finds if it.player == seat.player] for seat in state.seats}
    records = (
        ("challenges", 1, {player: sum(it.won for it in theirs) for player, theirs in own.items()}),
        ("collector", 2, {player: len(theirs) for player, theirs in own.items()}),
        (
            "rainbow",
            _FEWEST_COLOURS,
            {player: len({seen[it.id].colour for it in theirs if it.id in seen}) for player, theirs in own.items()},
        ),
    )
    for kind, fewest, figures in records:
        for player, figure in figures.items():
            if figure == max(figures.values()) >= fewest:
                yield Award(kind, player, max(own[player], key=lambda it: it.won).id, figure)
    if finds and state.started:
        yield Award("first", finds[0].player, finds[0].id)
    for player, theirs in own.items():
        brought = state.cards_of(player)
        if len(brought) == len(theirs) > 1:
            yield Award("flawless", player, theirs[-1].id, len(theirs))
        if theirs:
            yield Award("catch", player, max(theirs, key=lambda it: it.points).id)
        yield Award("nerve", player, brought[0].id) if brought else Award("sport", player)
