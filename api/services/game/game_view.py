"""A game as the screens and scripts see it. The order of the deal, and classic mode's verdicts, never leave here."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from api.services.cards.view import CardViews, Json
from api.services.check.score import standings_json
from api.services.game.awards import awards
from api.services.game.final_count import count_view
from api.services.game.live_game import LiveGame, Options, PartialPair, UnassignedObject, own_id
from api.services.game.placement_view import PlacementView, PlacementViews, compact, picture_url
from api.services.game.running_order import Cursor
from api.translations import one_line, say
from engine.game import actions, arrivals
from engine.game.errors import IllegalAction
from engine.game.game import Game
from engine.game.pieces import Challenge, Timer
from engine.game.records import to_record
from engine.game.setup import FINISH, LINES, Cards, Pawns, Player
from engine.game.state import Phase, State
from verifier.knowledge.knowledge import Knowledge

_MOST_WARNINGS = 5


@dataclass(frozen=True)
class _View:
    version: int
    but_placements: Json
    placements: Mapping[str, PlacementView]


class GameViews:
    def __init__(self, knowledge: Knowledge) -> None:
        self.cards = CardViews(knowledge)
        self._knowledge, self._placements = knowledge, PlacementViews(self.cards, knowledge)
        self._latest: WeakKeyDictionary[LiveGame, _View] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def of(self, live: LiveGame, current: bool) -> Json:
        view = self._view(live)
        return _just_now(view, live, current) | {"placements": [it.json for it in view.placements.values()]}

    def text(self, live: LiveGame, current: bool, since: int = 0) -> tuple[str, int]:
        """The view as JSON text, and its version. A placement unchanged since version `since` is just its id."""
        view = self._view(live)
        placements = ",".join([it.text if it.version > since else it.id_text for it in view.placements.values()])
        return f'{compact(_just_now(view, live, current))[:-1]},"placements":[{placements}]}}', view.version

    def _view(self, live: LiveGame) -> _View:
        """Every screen asks for the same version at once, so it is built once."""
        with self._lock:
            view, version = self._latest.get(live), live.version
            if view is None or view.version != version:
                game, cursor = live.snapshot
                placements = self._placements.of(live, game.state, version, view.placements if view else {})
                view = self._latest[live] = _View(version, self._build(live, game, cursor, version), placements)
            return view

    def _build(self, live: LiveGame, game: Game, cursor: Cursor | None, version: int) -> Json:
        stage, state, setup = live.stage, game.state, game.state.setup
        showing = stage.showing if stage.showing and state.find(stage.showing.placement) else None
        return {
            "id": live.id,
            "version": version,
            "created_at": game.entries[0].at,
            **to_record(live.options),
            **to_record(setup),
            "mode": setup.mode.value,
            "auto_draw": setup.auto_draw and setup.cards is Cards.DEALT,
            "minds_danger": setup.minds_danger,
            "hunt": _hunt(state, live.options.record) if setup.is_hunt else None,
            "tiers": to_record(setup.tiers),
            "phase": state.phase.value,
            "ending": to_record(state.ending),
            "starts_at": stage.starts_at if not state.started else None,
            "board": {"finish": FINISH, "lines": {tier.value: square for tier, square in LINES.items()}},
            "piles": {it.value: len(state.pile(it)) for it in setup.tiers} if setup.cards is Cards.DEALT else None,
            "players": [self._player(state, player) for player in setup.players],
            "challenges": [self._challenge(state, challenge) for challenge in state.challenges],
            "unread": [placement.id for placement in state.unread],
            "unjudged": [placement.id for placement in state.unjudged],
            "unpriced": [placement.id for placement in state.unpriced],
            "unsettled": [placement.id for placement in state.unsettled],
            "runners_up": [placement.id for placement in state.runners_up],
            "awaiting": len({placement.id for placement in state.awaiting_verdict if placement.picture}),
            "ledger": to_record(state.ledger) if state.ending else None,
            **(standings_json(state.ledger) if state.ending else {"standings": None, "winners": None}),
            "awards": to_record(awards(game, live.verdicts, self._knowledge.lexicon)) if state.result else None,
            "undo": _undo(game, live.options),
            "may_resume": live.options.origin == "live" and _may_resume(game),
            "warnings": _warnings(state),
            "unassigned": [
                _unassigned(live, state, thing)
                for thing in stage.unassigned.values()
                if arrivals.is_open(state, thing.question)
            ],
            "count": count_view(live, game, cursor) if cursor else None,
            "halves": {player: self._half(live, half) for player, half in stage.halves.items()},
            "showing": to_record(showing),
            "is_catching_up": stage.is_catching_up,
        }

    def _player(self, state: State, player: Player) -> Json:
        name, seat, holder = player.name, state.seat(player.name), state.holder(player.name)
        return {
            **to_record(player),
            "level": player.level.value,
            "head_start": player.head_start,
            "reads": player.reads,
            "pile": to_record(holder.pile),
            "next_pile": to_record(state.next_pile(name)),
            "square": state.square(name),
            "square_known": state.known_square(name) is not None,
            "reach": state.reach(name),
            "card_sum": state.card_sum(name),
            "discards": seat.discards,
            "declared_pawn": seat.declared_pawn,
            "hand": holder.hand and {"tier": holder.hand.tier.value, "card": self.cards.of(holder.hand.card)},
            "drawable": to_record(state.drawable(name)),
            "may_move": state.setup.pawns is Pawns.PLAYERS and seat.may_move_for is not None and not state.ending,
        }

    def _half(self, live: LiveGame, half: PartialPair) -> Json:
        return {
            "remark": half.remark,
            "number": half.number,
            "card": None if half.remark == "counted" else self.cards.of(half.card),
            "picture": picture_url(live.id, half.picture.id, thumbnail=True) if half.picture else None,
            "may_insist": bool(half.card and half.refused),
        }

    def _challenge(self, state: State, challenge: Challenge) -> Json:
        return {
            "line": challenge.line.value,
            "tier": challenge.tier.value,
            "caller": challenge.caller,
            "stage": challenge.stage.value,
            "card": self.cards.of(challenge.card),
            "deadline": challenge.deadline,
            "paused": challenge.is_on and challenge.paused_seconds is not None,
            "seconds_left": challenge.paused_seconds,
            "winner": challenge.winner,
            "attempts": [attempt.id for attempt in state.attempts(challenge.line)],
        }


def _just_now(view: _View, live: LiveGame, current: bool) -> Json:
    now = live.clock()
    challenges = [_with_sand(challenge, now) for challenge in view.but_placements["challenges"]]
    on = next((it for it in challenges if it["stage"] in ("called", "running")), None)
    return {**view.but_placements, "now": now, "current": current, "challenge": on, "challenges": challenges}


def _hunt(state: State, record: int | None) -> Json:
    seconds = state.setup.house.hunt_seconds
    timer = state.timer or Timer(None, seconds)
    return {
        "seconds": seconds,
        "deadline": timer.deadline,
        "seconds_left": timer.paused_seconds,
        "finds": state.finds,
        "record": record,
    }


def _with_sand(challenge: Json, now: float) -> Json:
    if challenge["stage"] != "running" or challenge["deadline"] is None:
        return challenge
    return {**challenge, "seconds_left": max(0.0, challenge["deadline"] - now)}


def _undo(game: Game, options: Options) -> Json | None:
    entry = game.undoable
    # Undoing a pause would let the sand run out for all the time that it lasted.
    if entry is None or isinstance(entry.action, actions.PauseHourglass):
        return None
    if options.origin != "live" and entry.at == game.entries[0].at:  # the entry is part of how the count was created
        return None
    action = to_record(entry.action)
    about = game.state.find(action.get("placement") or "")
    player = action.get("player") or action.get("caller") or (about and about.player)
    return {"id": entry.id, "type": action["type"], "player": player}


def _may_resume(game: Game) -> bool:
    if game.state.phase is not Phase.COUNTING:
        return False
    try:
        game.play(actions.ResumeGame(), id=own_id(), at=game.entries[-1].at)
    except IllegalAction:
        return False
    return True


def _warnings(state: State) -> list[Json]:
    first = max(0, len(state.warnings) - _MOST_WARNINGS)
    return [
        {
            "id": f"{number}-{it.code}",
            "code": it.code,
            "player": it.player,
            "text": one_line(say(f"error.{it.code}", state.setup.language, rule=it.rule, player=it.player)),
        }
        for number, it in enumerate(state.warnings[first:], first)
    ]


def _unassigned(live: LiveGame, state: State, thing: UnassignedObject) -> Json:
    question, winner = thing.question, arrivals.unseen_winner(state, thing.question)
    asked, player = ("won_challenge", winner) if winner else (question.reason, question.player)
    return {
        "id": thing.picture.id,
        "picture": picture_url(live.id, thing.picture.id),
        "area": thing.picture.facts.area,
        "player": question.player,
        "reason": question.reason,
        "text": say(f"app.unassigned_{asked}", state.setup.language, player=player),
    }
