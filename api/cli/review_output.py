"""Printing a review: each finding as it comes, then the standings."""

from collections import Counter
from collections.abc import Iterator

from api.cli.output import print_json, print_line, tell
from api.services.check.score import word_winners
from api.services.check.wording import verdict_lines
from api.services.review.findings import ReviewLine
from api.services.review.sheet import by_game, standings
from api.services.review.wording import finding_json, notes, tally_words
from api.translations import explain, say
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge


class Printer:
    def __init__(self, knowledge: Knowledge, language: Language, as_json: bool, keeps_all: bool) -> None:
        self._knowledge, self._language, self._as_json, self._keeps_all = knowledge, language, as_json, keeps_all
        self._photo: str | None = None
        self._kinds: Counter[str] = Counter()
        self.kept: list[ReviewLine] = []
        """The findings that the standings or the report will need."""
        self.has_complained = False

    def show(self, finding: ReviewLine) -> None:
        self._kinds[finding.kind] += 1
        if self._keeps_all or finding.player or not finding.row:
            self.kept.append(finding)
        if finding.problem:
            self._complain(explain(finding.problem, self._language))
        if self._as_json:
            print_json(finding_json(finding, self._knowledge, self._language))
        elif not finding.problem:
            for line in self._lines(finding):
                print_line(line)

    def conclude(self) -> None:
        """Prints the summary. With --json it goes to standard error, so standard output has one line per finding."""
        show, language = tell if self._as_json else print_line, self._language
        games = by_game(self.kept)
        show("")
        show(tally_words(self._kinds, language))
        if len(games) > 1:
            show(say("review.games", language, count=len(games)))
        for findings in games.values():
            count = standings(findings, language)
            for error in count.errors:
                self._complain(explain(error, language))
            if count.ledger:
                for account in count.ledger.accounts:
                    show("  " + say("score.account", language, player=account.player, points=account.points))
                show(word_winners(count.ledger, language))
                if count.doubts:
                    show(say("review.doubts", language, count=count.doubts))
        if any(it.counts and not it.row for it in self.kept) and not any(it.player for it in self.kept):
            show(say("review.no_players", language))

    def _lines(self, finding: ReviewLine) -> Iterator[str]:
        if finding.photo != self._photo:
            self._photo = finding.photo
            yield finding.photo
        verdict = finding.verdict
        if verdict and (verdict.seen or verdict.card):
            first, *rest = verdict_lines(verdict, self._knowledge, finding.language)
            yield f"{finding.number:4d}. {first}"
            yield from (f"    {line}" for line in rest)
        yield from (f"      ! {note}" for note in notes(finding, self._language))

    def _complain(self, message: str) -> None:
        self.has_complained = True
        tell(message)
