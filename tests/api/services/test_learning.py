"""A home's memory, with the real model."""

import copy
import shutil
from functools import cache
from pathlib import Path

import pytest

from api.services.check.referee import load_photo
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from api.storage.learned import FILE_NAME
from engine import Outcome

VERSION_1 = Path(__file__).parents[1] / "storage" / "learned_version_1.sqlite3"


@cache
def shown(referee, thing, angle=0, cut_out=False, cloth="oak"):
    still = still_photo(drawn_object(thing), cloth=cloth, angle=angle, size=(400, 300))
    mask = still.mask() if cut_out else None
    return still.rgb, mask, referee.observer.observe(still.rgb, mask)


@pytest.fixture
def memory(referee):
    return HomeMemory(Settings.read(), referee)


def test_a_lesson_holds_in_a_later_game_on_another_table_turned_round(referee, memory):
    memory.teach(*shown(referee, "mug", cut_out=True), "en", "Zigomar", "purple", {"edible": True})
    later = HomeMemory(Settings.read(), referee)
    *_, seen = shown(referee, "mug", 140, cut_out=True, cloth="felt")
    for card in ("Z", "purple", "edible"):
        assert referee.judge.decide(seen, card, "en").outcome is Outcome.NO
        assert referee.judge.decide(later.recognise(seen, "en"), card, "en").outcome is Outcome.YES
    assert later.recognise(shown(referee, "banana")[2], "en").lesson is None


@pytest.mark.parametrize("cut_out", [True, False], ids=["watcher to photo", "photo to watcher"])
def test_a_lesson_passes_between_photos_and_the_watcher(referee, memory, cut_out):
    memory.teach(*shown(referee, "banana", cut_out=cut_out), "en", "Zigomar")
    assert memory.recognise(shown(referee, "banana", cut_out=not cut_out)[2], "en").lesson.name == "Zigomar"


def test_real_scissors_are_known_from_another_angle_and_other_scissors_are_not(referee, memory, shared):
    def photo(name):
        rgb = load_photo(shared / "claims" / "photos" / f"{name}.jpg").rgb
        return rgb, None, referee.observer.observe(rgb)

    memory.teach(*photo("5d062544"), "en", "Zigomar")
    assert memory.recognise(photo("7e4cdbe9")[2], "en").lesson.name == "Zigomar"
    for other in ("28276215", "2e0a8bce", "ce12129c"):
        assert memory.recognise(photo(other)[2], "en").lesson is None


def test_the_first_releases_file_is_still_understood_and_under_another_model(referee, home):
    home.mkdir()
    shutil.copy(VERSION_1, home / FILE_NAME)
    other = copy.copy(referee)
    other.model_fingerprint = "a later model"
    lesson = HomeMemory(Settings.read(), other).recognise(shown(referee, "banana")[2], "fr").lesson
    assert (lesson.name, lesson.colour, lesson.properties) == ("Zigomar", "gold", {"thick": True})


def test_a_real_tray_taken_for_a_punnet_is_a_tray_until_it_gets_a_word_of_its_own(referee, memory, shared):
    rgb = load_photo(shared / "claims" / "photos" / "076810b2.jpg").rgb
    seen = referee.observer.observe(rgb)

    def taught(word, letters):
        memory.teach(rgb, None, seen, "en", word)
        outcomes = [referee.judge.decide(memory.recognise(seen, "en"), letter, "en").outcome for letter in letters]
        return [learned["name"] for learned in memory.described("en")], outcomes

    assert taught("tray", "TP")[0] == ["tray"]
    assert memory.objects()[0].thing == "tray"
    assert taught("zigomar", "ZT") == (["zigomar"], [Outcome.YES, Outcome.NO])
