"""Traits of this very object, with the real networks on real photos."""

import csv
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from api.services.check.referee import load_photo
from api.services.check.wording import verdict_json
from api.simulator.faces import text_face
from api.simulator.sprites import load_cutouts
from api.simulator.stills import still_photo
from verifier.imaging.geometry import Box


@pytest.fixture(scope="module")
def judged(referee, shared):
    observed = cache(lambda photo: referee.observe_picture(load_photo(shared / photo)))

    def judged(photo, card, language="fr", spot=None):
        verdict = referee.judge.decide(observed(photo), card, language, spot=spot)
        return verdict_json(verdict, referee.knowledge, language, details=True)

    return judged


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


@pytest.mark.parametrize(("group", "right", "wrong"), [("this one", 72, 4), ("kind", 89, 2)])
def test_enough_verdicts_are_right_and_few_are_wrong(judged, shared, group, right, wrong):
    grades = Counter()
    for row in rows_of(shared / "amateur/looks.csv"):
        if row["group"] == group:
            outcome = judged(f"amateur/{row['photo']}", row["card"], row["language"])["verdict"]
            grades["unsure" if outcome == "unsure" else outcome == row["expected"]] += 1
    assert 100 * grades[True] / grades.total() >= right
    assert 100 * grades[False] / grades.total() <= wrong


def is_inside(outline, box):
    x, y, width, height = Box(*box).grown(10)
    return all(x <= across <= x + width and y <= down <= y + height for across, down in outline)


@pytest.mark.parametrize(
    ("card", "words"),
    [("avec du texte", "Je lis « DANMARK"), ("un K dessus", "DANMARK"), ("avec du rouge", "% de rouge")],
)
def test_the_words_or_the_colour_are_quoted_and_outlined(judged, card, words):
    verdict = judged("amateur/photos/3156525c.jpg", card)
    [trait] = verdict["traits"]
    assert trait["verdict"] == "yes" and words in trait["reason"]
    assert trait["outlines"] and all(is_inside(outline, verdict["object"]["box"]) for outline in trait["outlines"])


def test_a_tap_beside_the_object_changes_nothing(judged):
    photo = "amateur/photos/7b05d075.jpg"
    assert judged(photo, "avec une étoile", spot=(-200, -200)) == judged(photo, "avec une étoile")


def test_under_coloured_light_no_plate_has_two_main_colours(referee, judged, shared):
    for photo in sorted((shared / "reports/coloured-light").glob("*.jpg")):
        colours = (it for it in referee.knowledge.colours if it != "grey")  # silver counts as grey
        assert sum(judged(photo, colour, "en")["verdict"] == "yes" for colour in colours) <= 1, photo.name


@pytest.fixture(scope="module")
def cutouts(shared):
    return {sprite.name: sprite for sprite in load_cutouts(shared / "cutouts")}


def outcomes(referee, still, cards):
    seen = referee.subject_in(still.rgb).seen
    return {card: referee.judge.decide(seen, card, "en").outcome for card in cards}


@pytest.mark.parametrize("pattern", ["striped", "checked", "spotted"])
def test_one_print_does_not_pass_for_another(referee, cutouts, pattern):
    rgba = cutouts["baseball"].rgba.copy()
    down, across = np.indices(rgba.shape[:2]) * 10 / len(rgba)
    is_inked = {
        "striped": down // 1 % 2 == 0,
        "checked": (down // 1 + across // 1) % 2 == 0,
        "spotted": np.hypot(down % 2 - 1, across % 2 - 1) < 0.55,
    }[pattern]
    rgba[..., :3] = np.where(is_inked[..., None], (240, 210, 40), (40, 90, 200))
    still = still_photo(replace(cutouts["baseball"], rgba=rgba))
    found = outcomes(referee, still, ("striped", "checked", "spotted", "flowery"))
    assert [card for card, outcome in found.items() if outcome == "yes"] == [pattern]


@pytest.mark.parametrize("thing", ["banana", "bell-pepper", "strawberry"])
@pytest.mark.parametrize(("cloth", "card"), [("gingham", "checked"), ("stripes", "striped"), ("flowers", "flowery")])
def test_the_tablecloths_pattern_is_not_the_objects(referee, cutouts, thing, cloth, card):
    assert outcomes(referee, still_photo(cutouts[thing], cloth=cloth), [card])[card] != "yes"


@pytest.mark.parametrize(("thing", "beside"), [("banana", True), ("bell-pepper", True), ("bread", False)])
def test_the_print_of_a_card_in_plain_view_is_not_the_objects(referee, cutouts, thing, beside):
    still = still_photo(cutouts[thing], text_face("B + rouge"), beside=beside)
    assert "yes" not in outcomes(referee, still, ["with writing on it", "with a label", "a P on it"]).values()
