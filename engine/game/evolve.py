"""From events to state. This is bookkeeping only: stored games depend on it, so no rule belongs here."""

from dataclasses import replace
from typing import Any

from engine.cards.deck import Card, Tier
from engine.game import events as e
from engine.game.pieces import Challenge, Hand, Placement, Seat, Stage, Timer
from engine.game.state import State

_REOPENED: dict[str, Any] = {"votes": (), "left_to_camera": False}
_DECIDED: dict[str, Any] = {"contested": False}
_GRANTED: dict[str, Any] = {"needs_consent": False, "doubt_forfeited": False}


def initial_state(created: e.Created) -> State:
    seats = tuple(Seat(player.name, pawn=player.head_start, pile=player.pile) for player in created.setup.players)
    return State(created.setup, seats, created.stock, pictured=created.pictured)


def evolve(state: State, event: e.Event) -> State:
    for chapter in (_play, _placements, _disputes, _challenges, _end, _players):
        if (changed := chapter(state, event)) is not None:
            return changed
    raise TypeError(f"{type(event).__name__} cannot happen during a game")


def _play(state: State, event: e.Event) -> State | None:
    match event:
        case e.Started():
            return replace(state, started=True)
        case e.Drawn(player, hand):
            state = replace(state, dealt=(*state.dealt, (hand.card, player))) if hand.card else state
            return _seat(state, player, hand=hand, may_move_for=None)
        case e.PileChosen(player, tier):
            return _seat(state, player, pile=tier)
        case e.HandPutBack(player):
            if (held := state.seat(player).hand) and held.card:
                return _seat(replace(state, stock=(held.card, *state.stock)), player, hand=None)
        case e.TimerSet(deadline, paused_seconds):
            return replace(state, timer=Timer(deadline, paused_seconds))
        case e.HandPlayed(player):
            return _seat(state, player, hand=None)
        case e.Discarded(player):
            return _seat(state, player, hand=None, may_move_for=None, discards=state.seat(player).discards + 1)
        case e.CardTaken(card):
            return _without(state, card)
        case e.CardReleased(card, player):
            if player is None:
                return replace(state, out_of_play=(*state.out_of_play, card))
            return _seat(state, player, hand=Hand(card.tier, card))
        case e.MoveAllowed(player, placement):
            return _seat(state, player, may_move_for=placement)
        case e.PawnMoved(player, squares):
            moved = _seat(state, player, pawn=state.seat(player).pawn + squares, may_move_for=None)
            return moved if moved.moves_recorded else replace(moved, moves_recorded=True)
        case e.Warned():
            return replace(state, warnings=(*state.warnings, event))
    return None


def _placements(state: State, event: e.Event) -> State | None:
    match event:
        case e.Placed():
            details = {name: value for name, value in vars(event).items() if name not in ("placement", "ahead_of")}
            placed, others = Placement(id=event.placement, revision=event.placement, **details), state.placements
            place = others.index(state.placement(event.ahead_of)) if event.ahead_of else len(others)
            return replace(state, placements=(*others[:place], placed, *others[place:]))
        case e.HeldBack(placement, held_back):
            return _placement(state, placement, held_back=held_back)
        case e.Removed(placement):
            kept = (other for other in state.placements if other.id != placement)
            unlinked = (replace(it, same_object_as=None) if it.same_object_as == placement else it for it in kept)
            return replace(state, placements=tuple(unlinked))
        case e.CardRepeated(placement, same_card_as):
            return _placement(state, placement, same_card_as=same_card_as, left_to_camera=False)
        case e.CardNamed(placement, card, tier, points, revision):
            state = _placement(state, placement, card=card, tier=tier, points=points)
            if revision is None:
                return state
            void = {"verdict": None, "evidence": None, "ruling": None, **_DECIDED, **_REOPENED}
            forfeited = state.placement(placement).needs_consent
            return _placement(state, placement, revision=revision, doubt_forfeited=forfeited, **void)
        case e.CardReworded(placement, card, points, revision):
            tier = card.tier if card.tier_known else state.placement(placement).tier
            anew = {"revision": revision, "verdict": None, "evidence": None, "left_to_camera": False}
            return _placement(state, placement, card=card, tier=tier, points=points, **anew)
        case e.Reassigned(placement, player):
            moved = state.placement(placement)
            if moved.challenge and moved.won:
                state = _challenge(state, moved.challenge, winner=player)
            return _placement(state, placement, player=player, votes=(), reassigned=True)
    return None


def _disputes(state: State, event: e.Event) -> State | None:
    match event:
        case e.Judged(placement, verdict, evidence):
            revision = state.placement(placement).revision
            return _placement(state, placement, verdict=verdict, evidence=evidence, judged_revision=revision)
        case e.ReusePointedOut(placement, same_object_as):
            return _placement(state, placement, same_object_as=same_object_as)
        case e.DangerPointedOut(placement, danger):
            return _placement(state, placement, danger=danger)
        case e.LatenessPointedOut(placement):
            return _placement(state, placement, after_the_finish=True)
        case e.DoubtForfeited(placement):
            return _placement(state, placement, doubt_forfeited=True)
        case e.ConsentAsked(placement, former_picture):
            return _placement(state, placement, needs_consent=True, former_picture=former_picture)
        case e.Pleaded(placement, revision, name, picture, spot):
            pleaded: dict[str, Any] = {"revision": revision, "claimed_name": name, "picture": picture, "spot": spot}
            return _placement(state, placement, **pleaded, **_REOPENED)
        case e.Disputed(placement):
            return _placement(state, placement, contested=True, **_REOPENED)
        case e.Voted(placement, player, accept):
            votes = {**dict(state.placement(placement).votes), player: accept}
            return _placement(state, placement, votes=tuple(votes.items()))
        case e.Ruled(placement, accept):
            granted = _GRANTED if accept else {}
            return _placement(state, placement, ruling=accept, left_to_camera=False, **_DECIDED, **granted)
        case e.LeftToCamera(placement):
            return _placement(state, placement, left_to_camera=True, **_DECIDED)
    return None


def _challenges(state: State, event: e.Event) -> State | None:
    match event:
        case e.LineCrossed(line, tier, player):
            return replace(state, challenges=(*state.challenges, Challenge(line, tier, player, Stage.DUE)))
        case e.ChallengeCalled(line, tier, caller, by_hand):
            called = Challenge(line, tier, caller, Stage.CALLED, by_hand)
            return replace(state, challenges=(*_other_challenges(state, line), called))
        case e.ChallengeWithdrawn(line):
            return replace(state, challenges=_other_challenges(state, line))
        case e.ChallengeStarted(line, deadline):
            return _challenge(state, line, stage=Stage.RUNNING, deadline=deadline)
        case e.ChallengeCardKnown(line, card):
            return _challenge(state, line, card=card)
        case e.HourglassSet(line, deadline, paused_seconds):
            return _challenge(state, line, deadline=deadline, paused_seconds=paused_seconds)
        case e.ChallengeWon(line, player, placement):
            return _challenge(_crown(state, line, placement), line, stage=Stage.WON, winner=player, interrupted=None)
        case e.ChallengeLost(line, reason):
            lost = state.challenge_at(line)
            stage = lost.interrupted or lost.stage if lost and reason == "game_ended" else None
            return _challenge(_crown(state, line, None), line, stage=Stage.LOST, winner=None, interrupted=stage)
        case e.ChallengePassedOn(line):
            return _challenge(state, line, passed_on=True)
        case e.ChallengeResumed(line):
            cut_short = state.challenge_at(line)
            resumed = {"interrupted": None, "passed_on": False}
            return _challenge(state, line, stage=cut_short.interrupted, **resumed) if cut_short else None
    return None


def _end(state: State, event: e.Event) -> State | None:
    match event:
        case e.Ended(ending):
            return replace(state, ending=ending)
        case e.Resumed():
            seats = tuple(replace(seat, declared_pawn=None) for seat in state.seats)
            placements = tuple(replace(it, after_the_finish=False, forgotten=False) for it in state.placements)
            return replace(state, ending=None, seats=seats, placements=placements)
        case e.PawnDeclared(player, square):
            return _seat(state, player, declared_pawn=square)
        case e.DiscardsDeclared(player, count):
            return _seat(state, player, discards=count)
        case e.Closed(ledger):
            return replace(state, result=ledger)
    return None


def _players(state: State, event: e.Event) -> State | None:
    setup = state.setup
    match event:
        case e.PlayerAdded(player):
            seats = (*state.seats, Seat(player.name))
            return replace(state, setup=replace(setup, players=(*setup.players, player)), seats=seats)
        case e.PlayerRenamed(player, name):
            return _renamed(state, player, name)
        case e.PlayerRemoved(player):
            return _renamed(state, player, None)
        case e.LanguageSet(language):
            return replace(state, setup=replace(setup, language=language))
    return None


def _renamed(state: State, old: str, new: str | None) -> State:
    """Renames a player everywhere in the state, or removes them if `new` is None."""

    def name(player: str | None) -> str | None:
        return new if player == old else player

    def votes(placement: Placement) -> tuple[tuple[str, bool], ...]:
        return tuple((voter, accept) for player, accept in placement.votes if (voter := name(player)))

    players = tuple(replace(it, name=player) for it in state.setup.players if (player := name(it.name)))
    return replace(
        state,
        setup=replace(state.setup, players=players),
        seats=tuple(replace(it, player=player) for it in state.seats if (player := name(it.player))),
        placements=tuple(replace(it, player=by, votes=votes(it)) for it in state.placements if (by := name(it.player))),
        challenges=tuple(replace(it, caller=name(it.caller), winner=name(it.winner)) for it in state.challenges),
        dealt=tuple((card, holder) for card, player in state.dealt if (holder := name(player))),
    )


def _seat(state: State, player: str, **changes: Any) -> State:
    return replace(state, seats=tuple(replace(it, **changes) if it.player == player else it for it in state.seats))


def _placement(state: State, placement: str, /, **changes: Any) -> State:
    placements = tuple(replace(it, **changes) if it.id == placement else it for it in state.placements)
    return replace(state, placements=placements)


def _challenge(state: State, line: Tier, **changes: Any) -> State:
    return replace(
        state, challenges=tuple(replace(it, **changes) if it.line is line else it for it in state.challenges)
    )


def _other_challenges(state: State, line: Tier) -> tuple[Challenge, ...]:
    return tuple(challenge for challenge in state.challenges if challenge.line is not line)


def _crown(state: State, line: Tier, winner: str | None) -> State:
    placements = (replace(it, won=it.id == winner) if it.challenge is line else it for it in state.placements)
    return _challenge(replace(state, placements=tuple(placements)), line, passed_on=False)


def _without(state: State, card: Card) -> State:
    def others(cards: tuple[Card, ...]) -> tuple[Card, ...]:
        return tuple(other for other in cards if other.id != card.id or other != card)

    seats = tuple(replace(seat, hand=None) if seat.hand and seat.hand.card == card else seat for seat in state.seats)
    return replace(state, stock=others(state.stock), out_of_play=others(state.out_of_play), seats=seats)
