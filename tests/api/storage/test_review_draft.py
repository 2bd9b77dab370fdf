from pathlib import Path

import pytest

from api.storage.review_draft import Draft, DraftStore, Fix
from engine.cards.deck import Card, Tier
from engine.problem import Problem

SAMPLE = Path(__file__).with_name("review-draft-1.json").read_text("utf-8")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "review").mkdir()
    return tmp_path / "review" / "draft.json"


def test_the_first_formats_sample_still_opens(file, tmp_path):
    file.write_text(SAMPLE)
    draft = DraftStore(tmp_path).load()
    assert draft.players == ("Gina", "Léo")
    assert draft.photos[0].fixes == (Fix((1, 2, 3, 4), (5, 6, 7, 8), Card(None, Tier.RED, "C + violet"), "Léo", True),)


def test_a_newer_format_is_refused_untouched(file, tmp_path):
    file.write_text(newer := SAMPLE.replace('"version": 1', '"version": 99'))
    with pytest.raises(Problem) as refusal:
        DraftStore(tmp_path).load()
    assert (refusal.value.code, file.read_text()) == ("review_draft_newer", newer)


@pytest.mark.parametrize("damaged", [SAMPLE[:99], "[]", SAMPLE.replace("0a1b", "../a")], ids=["cut", "list", "id"])
def test_a_damaged_draft_is_put_aside(file, tmp_path, damaged):
    file.write_text(damaged)
    file.with_name("0a1b.jpg").write_bytes(b"photo")
    store = DraftStore(tmp_path)
    assert store.load() == Draft()
    store.sweep(Draft(), lambda content: None)
    aside = store.problem.values["folder"]
    assert ((aside / "draft.json").read_text(), (aside / "0a1b.jpg").read_bytes()) == (damaged, b"photo")
