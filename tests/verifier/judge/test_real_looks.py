"""Traits of this very object, with the real networks on real photos."""

import csv
from collections import Counter
from functools import cache

import pytest

from api.services.check.referee import load_photo
from api.services.check.wording import verdict_json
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
