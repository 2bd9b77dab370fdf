import pytest

from api.services.review.findings import ReviewLine, paired
from api.services.review.wording import notes
from engine import Tier
from verifier.judge.verdict import Verdict


@pytest.mark.parametrize(
    ("card", "read", "tier", "note"),
    [
        ("B", None, "green", "counted as green"),
        ("B + red", None, "yellow", "may be red"),
        ("B", Tier.GREEN, "green", ""),
    ],
)
def test_the_command_says_when_it_assumes_a_cards_points(card, read, tier, note):
    finding = paired(ReviewLine("a.jpg", "en"), Verdict(card, None, None), read, is_shown=True)
    assert (finding.tier, finding.counts) == (tier, True)
    assert [note in it for it in notes(finding, "en")] == [True] * bool(note)
