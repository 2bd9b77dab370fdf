import pytest

from api.services.live.teaching import Correction, implied_by_ruling
from engine import Outcome, Placement, Tier
from verifier.imaging.geometry import Box
from verifier.judge.verdict import Reason, SeenObject, TraitVerdict, Verdict


def said(text, outcome):
    return TraitVerdict(text, Outcome(outcome), 0.9, Reason(""))


@pytest.mark.parametrize(
    ("traits", "accepted", "particulars", "lesson"),
    [
        ({"rond": "no", "bleu": "yes"}, True, {}, Correction(properties={"rond": True})),
        ({"rond": "unsure", "bleu": "yes"}, False, {}, Correction(properties={"rond": False})),
        ({"rond": "yes"}, False, {}, Correction(properties={"rond": False})),
        ({"C": "no"}, True, {"claimed_name": "cuillère"}, Correction("cuillère", properties={"C": True})),
        ({"rond": "yes"}, True, {}, None),
        ({"rond": "no"}, False, {}, None),
        ({"rond": "no"}, None, {}, None),
        ({"rond": "yes", "bleu": "yes"}, False, {}, None),
        ({"rond": "yes"}, False, {"same_object_as": "another"}, None),
        ({"rond": "yes"}, False, {"challenge": Tier.GREEN}, None),
    ],
)
def test_a_ruling_teaches_only_what_it_makes_certain(traits, accepted, particulars, lesson):
    answers = tuple(said(*trait) for trait in traits.items())
    claim = said(particulars["claimed_name"], "no") if "claimed_name" in particulars else None
    outcome = Outcome.of_all(answer.outcome for answer in answers)
    verdict = Verdict("card", outcome, SeenObject("spoon", "blue", Box(0, 0, 1, 1)), answers, claim)
    placement = Placement("p", "Gina", None, None, 1, 0, "p", ruling=accepted, **particulars)
    assert implied_by_ruling(placement, verdict) == lesson
