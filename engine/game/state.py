"""A game at one moment. It is derived from the events, and never changed in place."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from engine.cards.deck import Card, Tier
from engine.game.count import CountedCard, Ledger, Tally, final_count
from engine.game.errors import IllegalAction
from engine.game.events import Warned
from engine.game.pieces import Challenge, Ending, Placement, Seat, Timer
from engine.game.setup import Cards, Pawns, Setup, Verdicts
from engine.level import Level
from engine.outcome import Outcome


class Phase(StrEnum):
    READY = "ready"
    PLAYING = "playing"
    CHALLENGE = "challenge"
    COUNTING = "counting"
    CLOSED = "closed"


@dataclass(frozen=True)
class State:
    setup: Setup
    seats: tuple[Seat, ...]
    stock: tuple[Card, ...]
    """The cards still to be dealt, in their shuffled order."""
    out_of_play: tuple[Card, ...] = ()
    placements: tuple[Placement, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    started: bool = False
    moves_recorded: bool = False
    ending: Ending | None = None
    result: Ledger | None = None
    pictured: tuple[int, ...] = ()
    timer: Timer | None = None
    """A hunt's clock. None until the hunt starts, and in a race."""
    warnings: tuple[Warned, ...] = ()
    dealt: tuple[tuple[Card, str], ...] = ()
    """Each card that was drawn, and by whom."""

    @property
    def phase(self) -> Phase:
        if self.ending:
            return Phase.CLOSED if self.result else Phase.COUNTING
        if not self.started:
            return Phase.READY
        return Phase.CHALLENGE if self.challenge else Phase.PLAYING

    @property
    def challenge(self) -> Challenge | None:
        """The challenge in progress, if any."""
        return next((challenge for challenge in self.challenges if challenge.is_on), None)

    def challenge_at(self, line: Tier) -> Challenge | None:
        return next((challenge for challenge in self.challenges if challenge.line is line), None)

    def seat(self, player: str) -> Seat:
        for seat in self.seats:
            if seat.player == player:
                return seat
        raise IllegalAction(None, "player_unknown", player=player)

    def holder(self, player: str) -> Seat:
        """The seat that holds the player's card: their own, except in a hunt."""
        return self.seat(self.setup.dealt_as(player).name)

    def find(self, placement_id: str) -> Placement | None:
        return next((placement for placement in self.placements if placement.id == placement_id), None)

    def placement(self, placement_id: str) -> Placement:
        if placement := self.find(placement_id):
            return placement
        raise IllegalAction(None, "placement_unknown")

    def cards_of(self, player: str) -> tuple[Placement, ...]:
        return tuple(placement for placement in self._counted if placement.player == player)

    @cached_property
    def _counted(self) -> tuple[Placement, ...]:
        return tuple(placement for placement in self.placements if placement.counts)

    @cached_property
    def _sums(self) -> tuple[Counter[str], Counter[str]]:
        """By player: the points that have moved the pawn, and those that wait for their verdict."""
        scored, waiting = Counter[str](), Counter[str]()
        for placement in self._counted:
            if not placement.held_back:
                scored[placement.player] += placement.points
            elif placement.stands:
                waiting[placement.player] += placement.points
        return scored, waiting

    def attempts(self, line: Tier) -> tuple[Placement, ...]:
        """The objects brought to a challenge, in the order in which they came."""
        return tuple(placement for placement in self.placements if placement.challenge is line)

    def pile(self, tier: Tier) -> tuple[Card, ...]:
        return tuple(card for card in self.stock if card.tier is tier)

    def top_card(self, tier: Tier, player: str | None = None) -> Card | None:
        """The next card of a pile. For a player who does not read, the next pictured card."""
        reads = player is None or self.setup.dealt_as(player).reads
        return next((card for card in self.stock if card.tier is tier and (reads or card.id in self.pictured)), None)

    def challenge_card(self, tier: Tier) -> Card | None:
        """The next card for a challenge: a pictured one if a player does not read and any is left."""
        child = next((player.name for player in self.setup.players if not player.reads), None)
        return self.top_card(tier, child) or self.top_card(tier)

    def drawable(self, player: str) -> tuple[Tier, ...]:
        """The piles open to a player."""
        return self.piles_from(self.reach(player), player)

    def piles_from(self, square: int, player: str | None = None) -> tuple[Tier, ...]:
        """The piles open from a square: those of the player's level or, once they are empty, any other.

        R19 does not restrict them when players move their own pawns: it then only warns.
        """
        setup = self.setup
        level = Level.STANDARD if player is None else setup.dealt_as(player).level
        tiers = setup.tiers_from(square, level) if setup.pawns is Pawns.APP else setup.tiers
        stocked = tuple(tier for tier in tiers if setup.cards is Cards.PAPER or self.top_card(tier, player))
        return tuple(tier for tier in stocked if tier in level.tiers) or stocked

    def next_pile(self, player: str) -> Tier | None:
        """The pile for the next automatic draw: the one that the player chose, or the nearest that is open."""
        chosen = self.holder(player).pile or Tier.GREEN
        return min(self.drawable(player), key=lambda tier: abs(tier.points - chosen.points), default=None)

    def card_sum(self, player: str) -> int:
        return self._sums[0][player]

    def due_square(self, player: str) -> int:
        """R14: where the cards and the head start put the pawn."""
        return self.card_sum(player) + self.setup.player(player).head_start

    def known_square(self, player: str) -> int | None:
        """The pawn's square, or None if it is on the players' own board and nobody has reported it."""
        seat = self.seat(player)
        if seat.declared_pawn is not None:
            return seat.declared_pawn
        if self.setup.pawns is Pawns.APP or self.moves_recorded:
            return seat.pawn
        forgotten = sum(it.points for it in self.cards_of(player) if it.forgotten)
        return self.due_square(player) - forgotten if forgotten else None

    def square(self, player: str) -> int:
        """Where the pawn stands before the final count or, if that is unknown, where it should."""
        known = self.known_square(player)
        return self.due_square(player) if known is None else known

    def reach(self, player: str) -> int:
        """The square used for R19. Objects that await a verdict count, or a quick player would outrun the rule."""
        return self.square(player) + self._sums[1][player]

    def shows_verdict(self, placement: Placement) -> bool:
        """In classic mode verdicts wait for the final count, challenges aside."""
        return self.setup.verdicts is Verdicts.INSTANT or self.ending is not None or placement.challenge is not None

    @cached_property
    def awaiting_verdict(self) -> tuple[Placement, ...]:
        """The placements that the camera must judge, those of a running challenge first."""
        line = self.challenge.line if self.challenge else None
        urgent = self.attempts(line) if line else ()
        # An object that lost a challenge is judged only if its owner pleads against a verdict.
        others = (it for it in self.placements if it.counts or (it.verdict and it.challenge is not line))
        urgent += tuple(it for it in self.runners_up if it.verdict is None)
        return () if self.result else tuple(placement for placement in (*urgent, *others) if placement.awaits_verdict)

    @property
    def runners_up(self) -> tuple[Placement, ...]:
        """For each challenge that is over but undecided, the object that wins it if accepted."""
        open_lines = (challenge.line for challenge in self.challenges if challenge.passed_on)
        found = (next((it for it in self.attempts(line) if it.is_in_question), None) for line in open_lines)
        return tuple(filter(None, found))

    @cached_property
    def unread(self) -> tuple[Placement, ...]:
        return tuple(placement for placement in self._counted if placement.card is None)

    @property
    def unpriced(self) -> tuple[Placement, ...]:
        """The placements whose points are a guess, because their card's colour is unknown."""
        return tuple(placement for placement in self._counted if placement.tier is None)

    @cached_property
    def unsettled(self) -> tuple[Placement, ...]:
        """What the table must rule on, or leave to the camera, before a winner is crowned: the unsure first."""
        found = [placement for placement in self._counted if not placement.is_settled]
        found.sort(key=lambda placement: (placement.verdict is not Outcome.UNSURE, not placement.is_disputed))
        return (*filter(self.shows_verdict, found), *self.runners_up)

    @cached_property
    def ledger(self) -> Ledger:
        """The final count as things stand. In classic mode it gives verdicts away: show it only after the end."""
        if self.result:
            return self.result
        ledger = final_count(map(self._tally, self.seats), self.setup.house)
        return replace(ledger, winners=tuple(seat.player for seat in self.seats)) if self.setup.is_hunt else ledger

    @cached_property
    def unjudged(self) -> tuple[Placement, ...]:
        """The placements with no verdict, because their card is unread, and no decision from the table."""
        return () if self.setup.is_hunt else tuple(it for it in self.unread if not it.is_decided)

    @property
    def finds(self) -> int:
        """A hunt's score, which its players share."""
        return sum(it.stands and not (it.awaits_verdict and not it.is_decided) for it in self._counted)

    def _tally(self, seat: Seat) -> Tally:
        unjudged = {it.id for it in self.unjudged}
        cards = tuple(
            CountedCard(it.points, it.stands, it.id, it.held_back, it.tier is not None, it.id not in unjudged)
            for it in self.cards_of(seat.player)
        )
        player, pawn = self.setup.player(seat.player), self.known_square(seat.player)
        discards = 0 if self.setup.is_hunt else seat.discards
        return Tally(seat.player, cards, pawn, discards, seat.hand is not None, player.head_start, player.level)
