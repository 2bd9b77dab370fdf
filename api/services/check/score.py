"""The final count from a score sheet, and a ledger in words."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from api.services.cards.typed import spelt_out
from api.tables import DISCARDED, MISSING, UNJUDGED, Row, TableError, parse_table, read_file
from api.translations import say
from engine.cards.deck import Tier
from engine.cards.traits import has_one_trait
from engine.cards.words import LANGUAGES, Language
from engine.game.count import CountedCard, Ledger, LedgerLine, Step, Tally, final_count
from engine.game.setup import FINISH, MAX_HEAD_START, MAX_NUMBER, HouseRules, name_key
from engine.level import Level
from engine.outcome import Outcome
from verifier.knowledge.knowledge import Knowledge

T = TypeVar("T")

_OF_A_PLAYER = ("pawn", "head_start")
_OF_AN_EXPORT = ("counted_as", "card_in_hand", "kept_on_board", "together")
"""The columns in which the app writes what house rules, a hunt or a card of unknown colour change in the count."""
_knowledge = cache(Knowledge)


class BadSheet(TableError):
    """Holds the errors of all bad rows, so that they can be fixed at once. Its message is that of the first."""

    def __init__(self, errors: list[TableError]) -> None:
        super().__init__(errors[0].code, **errors[0].values)
        self.errors = errors


@dataclass
class _Sheet:
    """One player's rows."""

    player: str
    cards: list[CountedCard] = field(default_factory=list)
    discards: int = 0
    pawn: int | None = None
    pawn_row: int = 0
    hand_cost: int = 0
    kept_on_board: bool = False
    together: bool = False
    head_start: int | None = None
    level: Level | None = None
    incomplete: bool = False

    def tally(self) -> Tally:
        fairness = self.head_start or 0, self.level or Level.STANDARD
        return Tally(
            self.player, tuple(self.cards), self.pawn, self.discards, self.hand_cost > 0, *fairness, self.incomplete
        )

    @property
    def is_blank(self) -> bool:
        return not (any(card.judged for card in self.cards) or self.discards) and self.pawn is None


def read_sheet(path: Path) -> list[Row]:
    data, required = read_file(path), ("player", "tier", "verdict")
    for loose in (("card", "level"), ("level",), ("card",), ()):  # either may be the column that holds the tiers
        try:
            rows = parse_table(data, str(path), required, (*_OF_A_PLAYER, *loose, *_OF_AN_EXPORT), totals=True)
            break
        except TableError:
            if not loose:
                raise
    rows = [row for row in rows if not row.like_total or _is_cardless_player(row, rows)]
    if not rows:
        raise TableError("sheet_empty", file=path)
    return rows


def _is_cardless_player(row: Row, rows: Sequence[Row]) -> bool:
    """Whether a row that looks like a total is a player called "Total": its only figures are small, and not sums."""
    filled = {column for column in row.cells if row[column]}
    if "player" not in filled or filled - {"player", *_OF_A_PLAYER} or row.ignored or row.surplus:
        return False
    others = [other for other in rows if not other.like_total]
    if not row["player"].isalpha() or not others:
        return False
    try:
        for column in filled - {"player"}:
            figure = row.whole_number(column)
            figures = [(other["player"], other.whole_number(column) or 0) for other in others if other[column]]
            sums = {sum(it for _, it in figures), sum(dict(figures).values())}
            if figure is None or not 0 <= figure <= MAX_HEAD_START or (figure in sums and (figure or not figures)):
                return False
    except TableError:
        return False
    return True


def uncounted(rows: Iterable[Row]) -> list[int]:
    """The rows that name a card but say nothing of it, as a review leaves a card with no object."""
    return [row.number for row in rows if row["card"] and row["player"] and not (row["tier"] or row["verdict"])]


def missing(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.verdict() == MISSING]


def unpriced(rows: Iterable[Row]) -> list[int]:
    """The rows whose points are a guess, as the app exports a card whose colour it has yet to be told."""
    return [row.number for row in rows if row["verdict"] and row["counted_as"] and not row["tier"]]


def only_named(rows: Sequence[Row]) -> list[Row]:
    """The first row of each player who has nothing but a name. Such a row may be just a remark under the table."""
    telling = ("card", "tier", "verdict", "level", *_OF_A_PLAYER)
    known = {name_key(row["player"]) for row in rows if any(row[it] for it in telling)}
    first = {name_key(row["player"]): row for row in reversed(rows) if not _is_nobody(row["player"])}
    return sorted((row for player, row in first.items() if player not in known), key=lambda row: row.number)


def score_rows(rows: Iterable[Row]) -> Ledger:
    """A card's `placement` in the ledger is its row's number.

    Any unreadable row raises `BadSheet`. There is no winner while unjudged or unowned cards could change the result.
    """
    sheets: dict[str, _Sheet] = {}
    errors = []
    for row in rows:
        try:
            row.check_width()
            player = row.required("player")
            _count_row(row, sheets.setdefault(name_key(player), _Sheet(player)))
        except TableError as error:
            errors.append(error)
    if errors:
        raise BadSheet(errors)
    unowned = [it for it in sheets.values() if _is_nobody(it.player)]
    playing = [it for it in sheets.values() if not (it.is_blank and it in unowned)]
    house = HouseRules(
        card_in_hand_cost=max((it.hand_cost for it in playing), default=0),
        keep_scores_on_board=any(it.kept_on_board for it in playing),
    )
    ledger = final_count((it.tally() for it in playing), house)
    if any(it.together for it in playing):
        return replace(ledger, winners=tuple(it.player for it in playing))
    claims = (_claiming(it.tally(), unowned) for it in playing if it not in unowned)
    is_open = unowned and (any(map(_is_nobody, ledger.winners)) or not final_count(claims, house).winners)
    return replace(ledger, winners=()) if is_open else ledger


def _claiming(tally: Tally, unowned: Sequence[_Sheet]) -> Tally:
    """The tally with the unowned cards added as unjudged, since they may be this player's."""
    cards = (replace(card, judged=False) for sheet in unowned for card in sheet.cards if card.stands)
    return replace(
        tally, cards=(*tally.cards, *cards), incomplete=tally.incomplete or any(it.incomplete for it in unowned)
    )


def standings_json(ledger: Ledger) -> dict[str, object]:
    standings = [{"player": account.player, "points": account.points} for account in ledger.accounts]
    return {"standings": standings, "winners": list(ledger.winners)}


def word_line(line: LedgerLine, card_sum: int, language: Language, head_start: int = 0) -> str:
    is_about_sum = line.step in (Step.PAWN_ON_SUM, Step.AHEAD, Step.BEHIND, Step.LEVEL)
    key = f"ledger.{line.step}{'_with_start' if head_start and is_about_sum else ''}"
    figures = {"count": abs(line.squares), "square": line.square, "sum": card_sum + head_start}
    return say(key, language, head_start=head_start, **figures)


def word_winners(ledger: Ledger, language: Language) -> str:
    if not ledger.winners:
        has_unowned = not ledger.accounts or any(_is_nobody(account.player) for account in ledger.accounts)
        return say("review.no_winner" if has_unowned else "ledger.undecided", language)
    *others, last = ledger.winners
    return say("ledger.tie" if others else "ledger.winner", language, players=", ".join(others), player=last)


def _is_nobody(player: str) -> bool:
    """Whether this is the placeholder name that a review gives to a photo in no player's folder."""
    return any(player == say("review.unassigned", language) for language in LANGUAGES)


def _count_row(row: Row, sheet: _Sheet) -> None:
    tier, verdict, pawn = row.tier(), row.verdict(), row.whole_number("pawn")
    if pawn is not None:
        if not 0 <= pawn <= MAX_NUMBER:
            raise row.problem("sheet_pawn_off_board", value=pawn)
        if sheet.pawn not in (None, pawn):
            raise row.problem("sheet_two_pawns", player=sheet.player, pawn=pawn, other=sheet.pawn, at=sheet.pawn_row)
        sheet.pawn, sheet.pawn_row = pawn, row.number
    sheet.head_start = _agreed(row, "head_start", _squares(row, "head_start", MAX_HEAD_START), sheet.head_start)
    sheet.level = _agreed(row, "level", _level(row), sheet.level)
    sheet.hand_cost = _squares(row, "card_in_hand") or sheet.hand_cost
    sheet.kept_on_board |= row.verdict("kept_on_board") is Outcome.YES
    sheet.together |= row.verdict("together") is Outcome.YES
    points = _squares(row, "counted_as")
    if verdict and not tier and points is None and _has_one_trait(row["card"]):  # R2: one trait makes a green card
        tier = Tier.GREEN
    if points is None and tier:
        points = tier.points
    if verdict == DISCARDED:  # a discard lies face down, and costs the same whatever its colour
        sheet.discards += 1
    elif verdict == MISSING:
        sheet.incomplete = True
    elif verdict == UNJUDGED:
        sheet.cards.append(CountedCard(points or 0, True, str(row.number), tier_known=bool(tier), judged=False))
    elif points is not None and verdict:
        sheet.cards.append(CountedCard(points, verdict is not Outcome.NO, str(row.number), tier_known=bool(tier)))
    elif tier or verdict:  # a row with neither only names a player, or gives their pawn
        raise row.problem("table_cell_empty", column="verdict" if tier else "tier")


def _agreed(row: Row, column: str, value: T | None, earlier: T | None) -> T | None:
    """A player's value may be on one of their rows or on several, but the rows must agree."""
    if value is not None and earlier not in (None, value):
        raise row.problem("sheet_two_values", player=row["player"], column=column, value=value, other=earlier)
    return earlier if value is None else value


def _level(row: Row) -> Level | None:
    """The player's level. None if the "level" column holds the card's tier instead."""
    with suppress(TableError):
        if row.tier("level"):
            return None
    return row.level()


def _squares(row: Row, column: str, limit: int = FINISH) -> int | None:
    squares = row.whole_number(column)
    if squares is not None and not 0 <= squares <= limit:
        raise row.problem("sheet_squares_range", column=column, value=squares, limit=limit)
    return squares


def _has_one_trait(card: str) -> bool:
    """Whether the card has one trait. "rond bleu" has two: its writer left out the plus sign."""
    return has_one_trait(card) and (card.isalpha() or has_one_trait(spelt_out(card, _knowledge())))
