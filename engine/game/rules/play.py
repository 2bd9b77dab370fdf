"""Play, R7 to R10, with the variants R18 and R19."""

from dataclasses import replace

from engine.cards.deck import Card, Tier
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Hand
from engine.game.rules.turn import Turn
from engine.game.setup import FINISH, MAX_NAME_LENGTH, Pawns, Verdicts, check_length, check_range
from engine.game.state import State

UNREAD_POINTS = Tier.GREEN.points
"""Until its colour is known, a card moves the pawn by the least that any card is worth."""


def start(turn: Turn, action: actions.Start) -> None:
    if turn.state.started or turn.state.ending:
        raise IllegalAction("R7", "game_started")
    turn.record(events.Started())
    if turn.state.setup.is_hunt:
        turn.record(events.TimerSet(turn.at + turn.state.setup.house.hunt_seconds, None))


def draw(turn: Turn, action: actions.Draw) -> None:
    """R7: one card, from a pile of the player's choice."""
    turn.require_open_play()
    state, player = turn.state, action.player
    tier = tier_of(action.card, action.tier) or action.tier
    if state.holder(player).hand:
        raise IllegalAction("R7", "hand_full", player=player)
    if tier not in state.setup.tiers:
        raise IllegalAction("R18", "gentle_no_red")
    if _is_too_easy(state, player, tier):
        if state.setup.pawns is Pawns.APP:
            raise IllegalAction("R19", "extreme_too_easy", player=player)
        turn.record(events.Warned("R19", "extreme_too_easy", player))
    if _is_off_level(state, player, tier):
        raise IllegalAction(None, f"level_{state.setup.player(player).level}", player=player)
    card = coloured(action.card, tier)
    if turn.deals:
        if card is not None:
            raise IllegalAction("R2", "draw_is_blind")
        if (card := state.top_card(tier, player)) is None:
            raise IllegalAction("R2", "pile_empty")
        turn.take(card)
    turn.record(events.Drawn(player, Hand(tier, card)))


def choose_pile(turn: Turn, action: actions.ChoosePile) -> None:
    """Affects only later cards. Changing the card in hand takes a discard."""
    state, player = turn.state, action.player
    if action.tier not in state.setup.tiers:
        raise IllegalAction("R18", "gentle_no_red")
    if _is_off_level(state, player, action.tier):
        raise IllegalAction(None, f"level_{state.setup.dealt_as(player).level}", player=player)
    if (seat := state.holder(player)).pile is not action.tier:
        turn.record(events.PileChosen(seat.player, action.tier))


def fill_hands(turn: Turn) -> None:
    for player in turn.state.setup.players:
        seat = turn.state.holder(player.name)
        tier = None if seat.hand else turn.state.next_pile(seat.player)
        if tier and (card := turn.state.top_card(tier, seat.player)):
            turn.take(card)
            turn.record(events.Drawn(seat.player, Hand(tier, card)))


def _is_too_easy(state: State, player: str, tier: Tier) -> bool:
    return tier not in state.setup.tiers_from(state.reach(player), state.setup.player(player).level)


def _is_off_level(state: State, player: str, tier: Tier) -> bool:
    return tier not in state.setup.dealt_as(player).level.tiers and tier not in state.drawable(player)


def place(turn: Turn, action: actions.Place) -> None:
    """R8: the object covers the card."""
    turn.require_open_play()
    state, player = turn.state, action.player
    hand = state.holder(player).hand
    if turn.deals and hand is None and action.card is None:
        raise IllegalAction("R8", "hand_empty", player=player)
    tier = tier_of(action.card, action.tier)
    if hand is None and tier and tier in state.setup.tiers:  # the app was not told of the draw
        if _is_too_easy(state, player, tier):
            turn.record(events.Warned("R19", "extreme_too_easy", player))
        elif _is_off_level(state, player, tier):
            turn.record(events.Warned("R7", f"level_{state.setup.player(player).level}", player))
    lay(turn, action, hand)
    if state.setup.pawns is Pawns.PLAYERS:
        turn.record(events.MoveAllowed(player, turn.id))


def lay(turn: Turn, action: actions.Place | actions.AddObject, hand: Hand | None) -> None:
    """Records an object on the card that the action names, or else on the one in `hand`."""
    check_length(action.claimed_name, MAX_NAME_LENGTH)
    card, tier = action.card, tier_of(action.card, action.tier)
    if hand and (not turn.deals or card in (None, hand.card)):
        card = card or hand.card
        tier = tier_of(card, None) or tier or hand.tier
        turn.record(events.HandPlayed(turn.state.holder(action.player).player))
    elif card:
        turn.take(card)
    warn_about_card(turn, action.player, card, tier)
    turn.record(
        events.Placed(
            turn.id,
            action.player,
            coloured(card, tier),
            tier,
            points_of(turn, card, tier),
            turn.moment_of(action),
            action.picture,
            action.claimed_name,
            held_back=waits_for_verdicts(turn) and card is not None,
            forgotten=isinstance(action, actions.AddObject) and action.forgotten,
        )
    )


def waits_for_verdicts(turn: Turn) -> bool:
    """Whether pawns wait for verdicts. In instant mode they do, so a false match cannot call a challenge or finish."""
    setup = turn.state.setup
    return setup.verdicts is Verdicts.INSTANT and setup.pawns is Pawns.APP and not turn.state.ending


def move_pawn(turn: Turn, action: actions.MovePawn) -> None:
    """R8, and R9: the move is lost once the player has gone on to another card."""
    turn.require_not_stopped()
    seat = turn.state.seat(action.player)
    if turn.state.setup.pawns is Pawns.APP:
        raise IllegalAction("R8", "pawns_move_themselves")
    placement = turn.state.find(seat.may_move_for) if seat.may_move_for else None
    if placement is None or placement.player != seat.player or not placement.counts:
        raise IllegalAction("R9", "move_too_late", player=seat.player)
    if placement.held_back:
        raise IllegalAction("R8", "move_refused_match")
    squares = placement.points if action.squares is None else action.squares
    check_range("squares", squares, 0, FINISH)
    turn.record(events.PawnMoved(seat.player, squares))


def discard(turn: Turn, action: actions.Discard) -> None:
    """R10: at any time, so during a challenge too."""
    turn.require_not_stopped()
    seat = turn.state.holder(action.player)
    hand = seat.hand
    if turn.deals and hand is None:
        raise IllegalAction("R10", "hand_empty", player=action.player)
    turn.record(events.Discarded(seat.player))
    turn.release(hand.card if hand else None)


def tier_of(card: Card | None, tier: Tier | None) -> Tier | None:
    """None while the card's colour is unknown, or only guessed."""
    if card is None or not card.tier_known:
        return tier
    if tier and card.tier is not tier:
        raise IllegalAction("R2", "card_other_tier", card=card.text)
    return card.tier


def coloured(card: Card | None, tier: Tier | None) -> Card | None:
    """The card, with its real colour in place of a guess."""
    return replace(card, tier=tier, tier_known=True) if card and tier and not card.tier_known else card


def points_of(turn: Turn, card: Card | None, tier: Tier | None) -> int:
    if turn.state.setup.is_hunt:
        return 1
    return tier.points if tier else card.points if card else UNREAD_POINTS


def warn_about_card(turn: Turn, player: str, card: Card | None, tier: Tier | None) -> None:
    """Warns of a card that breaks a rule. It is recorded anyway, whether it is really there or was misread."""
    if tier and tier not in turn.state.setup.tiers:
        turn.record(events.Warned("R18", "gentle_no_red", player))
    if card and turn.is_on_table(card):
        turn.record(events.Warned("R2", "card_seen_twice", player))
