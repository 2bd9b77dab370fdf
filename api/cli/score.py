"""referee score: the final count of a game played without the app."""

import argparse
from pathlib import Path

from api.cli.output import BAD_INPUT, DONE, complain, print_json, print_line, tell
from api.services.check.score import (
    BadSheet,
    missing,
    only_named,
    read_sheet,
    score_rows,
    standings_json,
    uncounted,
    unpriced,
    word_line,
    word_winners,
)
from api.settings import Settings
from api.translations import say
from engine.cards.words import Language
from engine.game.count import Account, Step
from engine.level import Level


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    parser.add_argument(
        "sheet",
        type=Path,
        metavar=say("help.value.sheet.csv", language),
        help=say("help.score.sheet", language),
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    rows = read_sheet(arguments.sheet)
    try:
        ledger = score_rows(rows)
    except BadSheet as sheet:
        for error in sheet.errors:
            complain(error, settings.language)
        return BAD_INPUT
    if left_out := uncounted(rows):
        tell(say("score.uncounted", settings.language, rows=", ".join(map(str, left_out))))
    if guessed := unpriced(rows):
        tell(say("score.unpriced", settings.language, rows=", ".join(map(str, guessed))))
    for row in missing(rows):
        tell(say("score.missing", settings.language, row=row.number, player=row["player"]))
    for row in only_named(rows):
        tell(say("score.only_named", settings.language, row=row.number, player=row["player"]))
    if arguments.json:
        print_json(standings_json(ledger))
        if not ledger.winners:
            tell(word_winners(ledger, settings.language))
        return DONE
    for account in ledger.accounts:
        _print_account(account, settings.language)
    print_line(word_winners(ledger, settings.language))
    return DONE


def _print_account(account: Account, language: Language) -> None:
    print_line(say("score.account", language, player=account.player, points=account.points))
    if account.level is not Level.STANDARD:
        print_line(f"{'':8}{say(f'ledger.as_{account.level}', language)}")
    for line in account.lines:
        if line.step in (Step.MATCH, Step.LEVEL):
            continue
        words = word_line(line, account.card_sum, language, account.head_start)
        if line.placement:
            words = say("score.row", language, words=words, row=line.placement)
        print_line(f"  {line.squares:+4d}  {words}" if line.squares else f"{'':8}{words}")
    print_line("")
