"""The final count, R14 to R16, as a ledger that explains every square."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.cards.deck import Tier
from engine.game.setup import FINISH, MAX_NUMBER, OMIT_IF_DEFAULT, HouseRules
from engine.level import Level


@dataclass(frozen=True)
class CountedCard:
    points: int
    stands: bool
    placement: str | None = None
    held_back: bool = False
    """In instant mode: the card had not moved the pawn when the game stopped."""
    tier_known: bool = True
    judged: bool = True
    """False if a photo or the card is missing. The card then scores nothing, but could be worth up to a red card."""


@dataclass(frozen=True)
class Tally:
    """What a player has when the game stops. Without `pawn`, the pawn is taken to be on the sum of the cards."""

    player: str
    cards: tuple[CountedCard, ...] = ()
    pawn: int | None = None
    discards: int = 0
    holds_card: bool = False
    head_start: int = 0
    level: Level = Level.STANDARD
    incomplete: bool = False
    """Whether one of the player's photos is missing. It could hold any number of cards."""


class Step(StrEnum):
    PAWN = "pawn"
    PAWN_ON_SUM = "pawn_on_sum"
    AHEAD = "ahead"
    BEHIND = "behind"
    LEVEL = "level"
    HEAD_START = "head_start"
    MATCH = "match"
    FALSE_MATCH = "false_match"
    NOT_JUDGED = "not_judged"
    NOT_SCORED = "not_scored"
    SCORED_LATE = "scored_late"
    DISCARDS = "discards"
    FREE_DISCARDS = "free_discards"
    CARD_IN_HAND = "card_in_hand"
    EDGE_OF_BOARD = "edge_of_board"


@dataclass(frozen=True)
class LedgerLine:
    rule: str
    step: Step
    squares: int
    """How far this line moves the pawn: backwards if negative."""
    square: int
    """Where the pawn stands afterwards."""
    placement: str | None = None


@dataclass(frozen=True)
class Account:
    player: str
    card_sum: int
    lines: tuple[LedgerLine, ...]
    points: int
    head_start: int = field(default=0, metadata=OMIT_IF_DEFAULT)
    level: Level = field(default=Level.STANDARD, metadata=OMIT_IF_DEFAULT)


@dataclass(frozen=True)
class Ledger:
    accounts: tuple[Account, ...]
    """Sorted by final square, highest first. Ties stay in seating order."""
    winners: tuple[str, ...]
    """Empty while the unjudged cards could still change who wins."""


def final_count(tallies: Iterable[Tally], house: HouseRules | None = None) -> Ledger:
    house, tallies = house or HouseRules(), list(tallies)
    accounts = [_account(tally, house) for tally in tallies]
    hopes = [(it, _account(_at_best(tally), house).points) for it, tally in zip(accounts, tallies, strict=True)]
    accounts.sort(key=lambda account: -account.points)
    # R16: the furthest pawn wins. Sharing the win on a tie is our choice.
    winners = tuple(account.player for account in accounts if account.points == accounts[0].points)
    # The result is open if unjudged cards could take anyone but a sole leader to the top score.
    is_open = any(it.points < best >= accounts[0].points and (it.player,) != winners for it, best in hopes)
    return Ledger(tuple(accounts), () if is_open else winners)


def _at_best(tally: Tally) -> Tally:
    """The tally as it would be if every unjudged card matched."""

    def matched(card: CountedCard) -> CountedCard:
        return replace(card, points=card.points if card.tier_known else Tier.RED.points, stands=True, judged=True)

    unseen = (CountedCard(MAX_NUMBER, stands=True),) if tally.incomplete else ()
    return replace(tally, cards=(*(it if it.judged else matched(it) for it in tally.cards), *unseen))


def _account(tally: Tally, house: HouseRules) -> Account:
    card_sum = sum(card.points for card in tally.cards if not card.held_back)
    square, lines = 0, []
    for rule, step, squares, placement in _moves(tally, card_sum + tally.head_start, house):
        square += squares
        lines.append(LedgerLine(rule, step, squares, square, placement))
    if house.keep_scores_on_board and (edge := min(max(square, 0), FINISH)) != square:
        lines.append(LedgerLine("R16", Step.EDGE_OF_BOARD, edge - square, edge))
    return Account(tally.player, card_sum, tuple(lines), lines[-1].square, tally.head_start, tally.level)


def _moves(tally: Tally, due: int, house: HouseRules) -> Iterator[tuple[str, Step, int, str | None]]:
    pawn = due if tally.pawn is None else tally.pawn
    yield "R13", Step.PAWN_ON_SUM if tally.pawn is None else Step.PAWN, pawn, None

    # A card that nobody could read may have been red, and must not pull an honest pawn back.
    unpriced = (card for card in tally.cards if card.judged and not (card.tier_known or card.held_back))
    doubt = sum(Tier.RED.points - card.points for card in unpriced)
    if pawn > due + doubt:
        yield "R14", Step.AHEAD, due + doubt - pawn, None
    else:
        yield "R14", Step.BEHIND if pawn < due else Step.LEVEL, 0, None
    if tally.head_start:
        yield "R14", Step.HEAD_START, 0, None

    for card in tally.cards:
        if not card.judged:
            step, squares = Step.NOT_JUDGED, 0 if card.held_back else -card.points
        elif card.held_back:
            step, squares = (Step.SCORED_LATE, card.points) if card.stands else (Step.NOT_SCORED, 0)
        else:
            step, squares = (Step.MATCH, 0) if card.stands else (Step.FALSE_MATCH, -card.points)
        yield "R15", step, squares, card.placement

    if tally.discards and tally.level is Level.CHILD:
        yield "R16", Step.FREE_DISCARDS, 0, None
    elif tally.discards:
        yield "R16", Step.DISCARDS, -tally.discards, None
    if tally.holds_card and house.card_in_hand_cost:
        yield "R16", Step.CARD_IN_HAND, -house.card_in_hand_cost, None
