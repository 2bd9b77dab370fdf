"""What the host and the phones ask of a game, and which of it a phone may do."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from api.services.common.errors import Forbidden
from api.services.common.pictures import NewPicture
from api.services.game import final_count
from api.services.game.cards import given_card
from api.services.game.live_game import LiveGame, Showing
from api.services.game.running_order import Stage
from engine.cards.deck import Tier
from engine.game import actions
from engine.game.errors import IllegalAction, InvalidRecord
from engine.game.records import from_record, to_record
from engine.game.setup import Cards
from engine.game.state import Phase, State

Seats = Collection[str] | None
"""The players that a phone may act for. None is the host, who may do anything."""


def act(game: LiveGame, record: Mapping[str, Any], action_id: str | None, seats: Seats) -> None:
    """`record` is an engine action as JSON. Its card may be in the short form that `given_card` accepts."""
    with game.lock:
        play_for(game, _action_of(game, record), action_id, seats)


def play_for(
    game: LiveGame, action: actions.Action, action_id: str | None, seats: Seats, picture: NewPicture | None = None
) -> str:
    with game.lock:
        action = final_count.as_added(game, action)
        if action_id is not None and game.game.entry(action_id):  # a retry of an action that was already played
            return game.play(action, action_id)
        require_allowed(game, action, seats)
        if isinstance(action, actions.Close):
            final_count.require_all_seen(game)
        elif isinstance(action, actions.LeaveToCamera) and action.placement is None:
            final_count.require_winner(game)
        action_id = game.play(action, action_id, picture=picture)
        if seats is not None and isinstance(action, actions.Plead | actions.Dispute | actions.NameCard):
            final_count.note_plea(game, action.placement)
        return action_id


def require_allowed(game: LiveGame, action: actions.Action, seats: Seats) -> None:
    if seats is None:
        return
    if (player := _actor(game.state, action)) is None:
        raise Forbidden("host_only")
    require_seat(seats, player)
    is_declaration = isinstance(action, actions.DeclarePawn | actions.DeclareDiscards)
    if is_declaration and game.cursor and game.cursor.stage is Stage.SHOW:
        raise Forbidden("declarations_confirmed")


def require_seat(seats: Seats, player: str) -> None:
    if seats is not None and player not in seats:
        raise Forbidden("not_your_seat", player=player)


def count_down(game: LiveGame, seconds: float) -> None:
    with game.lock:
        if game.state.phase is not Phase.READY:
            raise IllegalAction("R7", "game_started")
        if game.stage.starts_at is None:
            game.stage.starts_at = game.clock() + seconds
            game.changed()


def await_showing(game: LiveGame, placement: str | None, awaits: Literal["object", "card"]) -> None:
    with game.lock:
        game.stage.showing = Showing(game.state.placement(placement).id, awaits) if placement else None
        game.changed()


def _action_of(game: LiveGame, record: Mapping[str, Any]) -> actions.Action:
    for field in ("picture", "laid"):  # these are set only by a photo upload, never by the sender
        if record.get(field) is not None:
            raise InvalidRecord("record_invalid", field=f"action.{field}")
    if record.get("card") is not None:
        record = {**record, "card": to_record(given_card(game.deck, record["card"], _known_tier(game.state, record)))}
    action = from_record(actions.Action, record)
    if isinstance(action, actions.Automatic):
        raise Forbidden("referee_only")
    return action


def _known_tier(state: State, record: Mapping[str, Any]) -> Tier | None:
    if record.get("tier"):
        return from_record(Tier, record["tier"])
    if record.get("type") in ("start_challenge", "name_challenge_card"):
        challenge = state.challenge_at(from_record(Tier, record["line"])) if record.get("line") else state.challenge
        return challenge.tier if challenge else None
    placement = state.find(str(record.get("placement")))
    # The colour of a card that is being replaced says nothing of the right one.
    return placement.tier if placement and (placement.card is None or placement.challenge) else None


def _actor(state: State, action: actions.Action) -> str | None:
    """The player for whom a phone would be acting. None where only the table may act."""
    match action:
        case actions.Place() if action.card and state.setup.cards is Cards.DEALT:
            return None  # a phone must not choose its own card
        case actions.Draw() | actions.Place() | actions.Bring() | actions.Discard() | actions.MovePawn():
            return action.player
        case actions.ChoosePile() | actions.Vote() | actions.Dispute() | actions.DeclarePawn():
            return action.player
        case actions.DeclareDiscards() if state.setup.cards is Cards.PAPER:  # the app has counted dealt ones
            return action.player
        case actions.CallChallenge():
            return action.caller
        case actions.StartChallenge() if state.challenge and (not action.card or state.setup.cards is Cards.PAPER):
            return state.challenge.caller
        case actions.NameChallengeCard() if state.challenge and not state.challenge.card:
            return state.challenge.caller if action.line in (None, state.challenge.line) else None
        case actions.Plead():
            return state.placement(action.placement).player
        case actions.NameCard():
            placement = state.placement(action.placement)
            is_unknown = placement.card is None or (placement.tier is None and action.card is None)
            return placement.player if is_unknown else None
    return None
