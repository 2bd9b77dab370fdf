"""Putting right what the camera missed, imagined or misread. The table has the last word."""

from dataclasses import replace

from engine.cards.deck import Card, Tier
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.pieces import Challenge, Placement
from engine.game.rules import challenges, play
from engine.game.rules.turn import Turn


def add_object(turn: Turn, action: actions.AddObject) -> None:
    if not turn.state.ending:
        turn.require_not_stopped()
    hand = turn.state.holder(action.player).hand
    # A dealt card stays in hand until played, so the object is for that card. A paper card in hand is a later one.
    play.lay(turn, action, hand if turn.deals else None)


def remove_object(turn: Turn, action: actions.RemoveObject) -> None:
    placement = turn.state.placement(action.placement)
    challenge, heir = _challenge_of(turn, placement), _heir(turn, placement)
    if challenge and placement.won:
        challenges.lose(turn, challenge, "nobody")
    _make_room(turn, placement)
    turn.record(events.Removed(placement.id))
    if challenge is None:
        _give_back(turn, placement, heir)
    elif placement.won and challenges.next_in_line(turn, challenge):
        turn.record(events.ChallengePassedOn(challenge.line))


def name_card(turn: Turn, action: actions.NameCard) -> None:
    placement = turn.state.placement(action.placement)
    card, tier = action.card, play.tier_of(action.card, action.tier)
    if card is None:
        if tier is None:
            raise IllegalAction(None, "card_not_named")
        if placement.card:  # the words were right, and the colour was not
            card = placement.card if placement.tier is tier else Card(None, tier, placement.card.text)
    elif tier is None and (placement.card is None or placement.card.text == card.text):
        tier = placement.tier  # a guess does not replace a colour that is known
    card = play.coloured(card, tier)
    if challenge := _challenge_of(turn, placement):
        if card is None:
            raise IllegalAction(None, "card_not_named")
        challenges.set_card(turn, challenge, card)
    elif (card, tier) != (placement.card, placement.tier):
        if card:
            turn.take(card)
        play.warn_about_card(turn, placement.player, card, tier)
        _swap_card(turn, placement, card, tier)


def reassign(turn: Turn, action: actions.Reassign) -> None:
    placement = turn.state.placement(action.placement)
    hand = turn.state.seat(action.player).hand
    if action.player == placement.player:
        return
    swaps = turn.deals and placement.challenge is None and not (action.keep_card or turn.state.setup.is_hunt)
    if swaps and hand:
        _make_room(turn, placement)
    turn.record(events.Reassigned(placement.id, action.player))
    if swaps and hand:
        turn.record(events.HandPlayed(action.player))
        _swap_card(turn, placement, hand.card, hand.tier)


def _make_room(turn: Turn, mistaken: Placement) -> None:
    """Returns the automatically dealt card to its pile, so that the mistaken placement's card can go back in hand."""
    state, seat = turn.state, turn.state.holder(mistaken.player)
    if not turn.deals_by_itself or mistaken.challenge or mistaken.card is None or mistaken.card.id is None:
        return
    later = (it for it in _after(turn, mistaken) if it.challenge is None and state.holder(it.player) is seat)
    if seat.hand and not any(later):
        turn.record(events.HandPutBack(seat.player))


def _swap_card(turn: Turn, placement: Placement, card: Card | None, tier: Tier | None) -> None:
    revision = challenges.new_revision(turn, placement, card)
    turn.record(events.CardNamed(placement.id, card, tier, play.points_of(turn, card, tier), revision))
    _give_back(turn, placement, _heir(turn, placement) if revision else None)


def _heir(turn: Turn, placement: Placement) -> Placement | None:
    """The player's later object that was really meant for the dealt card which this placement took."""
    if not turn.deals or placement.card is None or placement.card.id is None:
        return None
    theirs = [it for it in _after(turn, placement) if it.player == placement.player and it.challenge is None]
    if theirs and _is_on_a_card_by_mistake(turn, theirs[0], is_last=len(theirs) == 1):
        return theirs[0]
    return next((it for it in theirs if it.card is None and it.tier in (None, placement.tier)), None)


def _is_on_a_card_by_mistake(turn: Turn, placement: Placement, *, is_last: bool) -> bool:
    """Whether a reassigned object lies on another player's card, or on one that was only just dealt automatically."""
    holder = _dealt_to(turn, placement)
    if not placement.reassigned or holder is None or turn.state.setup.is_hunt:
        return False
    return holder != placement.player or (turn.deals_by_itself and is_last)


def _dealt_to(turn: Turn, placement: Placement) -> str | None:
    return next((player for card, player in reversed(turn.state.dealt) if card == placement.card), None)


def _give_back(turn: Turn, former: Placement, heir: Placement | None) -> None:
    """Moves a wrongly taken dealt card to the object that it was meant for (`heir`), or else back to the hand."""
    if heir is None:
        turn.release(former.card, former.player)
        return
    if holder := _dealt_to(turn, heir):
        heir = replace(heir, player=holder)  # the heir's old card goes back to whoever drew it
        _make_room(turn, heir)
    _swap_card(turn, heir, former.card, former.tier)
    if play.waits_for_verdicts(turn) and not heir.is_decided:
        turn.record(events.HeldBack(heir.id, True))


def _after(turn: Turn, placement: Placement) -> tuple[Placement, ...]:
    placements = turn.state.placements
    return placements[[it.id for it in placements].index(placement.id) + 1 :]


def _challenge_of(turn: Turn, placement: Placement) -> Challenge | None:
    return turn.state.challenge_at(placement.challenge) if placement.challenge else None
