"""Flagging a card that appears in two photos of one game, since a card can lie in only one place."""

from dataclasses import replace

from api.services.review.findings import ReviewLine
from engine.cards.traits import parse_traits
from engine.cards.words import fold
from engine.game.setup import name_key


class Repeats:
    """Pass the findings to `checked` in order."""

    def __init__(self) -> None:
        self._seen: dict[tuple[int, frozenset[str]], list[ReviewLine]] = {}

    def checked(self, finding: ReviewLine) -> ReviewLine:
        """Two photos of one spread often overlap: the same player's same object on the same card counts once."""
        if not (finding.verdict and finding.verdict.card):
            return finding
        traits = frozenset(fold(trait.text) for trait in parse_traits(finding.verdict.card))
        alike = self._seen.setdefault((finding.game, traits), [])
        earlier = [other for other in alike if other.path != finding.path and _may_be_one_card(other, finding)]
        if twin := next((other for other in earlier if _is_same_pair(other, finding)), None):
            finding = replace(finding, same_card_as=twin.photo, counts=False)
            return finding.noted("same_pair", photo=twin.photo, number=twin.number)
        alike.append(finding)
        if not earlier:
            return finding
        first = earlier[0]
        return replace(finding, same_card_as=first.photo).noted("same_card", photo=first.photo, number=first.number)


def _may_be_one_card(one: ReviewLine, other: ReviewLine) -> bool:
    """A deck may hold the same words twice. Its markers tell those apart."""
    ids = {it.card.card_id for it in (one, other) if it.card and it.card.card_id is not None}
    return len(ids) < 2


def _is_same_pair(one: ReviewLine, other: ReviewLine) -> bool:
    things = {it.verdict.seen.thing if it.verdict and it.verdict.seen else None for it in (one, other)}
    same_player = name_key(one.player or "") == name_key(other.player or "")
    return one.counts and same_player and len(things) == 1 and None not in things
