"""The file of learned objects, through the memory that uses it."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from api.cli.main import main
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from api.storage.learned import FILE_NAME, MAX_VIEWS, VERSION, LearnedStoreError
from tests.api.web.fakes import FakeReferee, photo
from verifier.imaging.decode import decode_picture
from verifier.observe.observation import PictureFault


def opened():
    return HomeMemory(Settings.read(), FakeReferee())


def something():
    rgb = decode_picture(photo(size=(64, 48))).rgb
    return rgb, None, FakeReferee().observe(rgb)


def run_sql(home, statement):
    with closing(sqlite3.connect(home / FILE_NAME, isolation_level=None)) as database:
        database.execute(statement)


def test_nothing_is_written_until_something_is_taught(home):
    memory, (rgb, _, seen) = opened(), something()
    assert memory.recognise(seen) is seen
    assert (memory.objects(), memory.forget("a"), memory.forget_all(), memory.picture("a")) == ([], False, 0, None)
    assert memory.teach(rgb, None, seen, "fr", properties={"chaud": True}) is None
    assert memory.teach(rgb, None, replace(seen, fault=PictureFault.DARK), "fr", "Bob") is None
    assert not home.exists()


def test_another_process_follows_what_is_taught_and_forgotten_and_no_trace_stays(home):
    one, other, thing = opened(), opened(), something()
    untaught = other.fingerprint
    learned = one.teach(*thing, "fr", "Zigomar")
    assert other.recognise(thing[2], "fr").lesson.name == "Zigomar"
    assert other.fingerprint != untaught
    picture = other.picture(learned.id)
    assert one.forget(learned.id)
    assert other.recognise(thing[2], "fr").lesson is None
    assert other.fingerprint == untaught
    left = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"Zigomar" not in left
    assert picture[-200:] not in left


def test_an_object_keeps_its_portrait_and_a_bounded_number_of_views():
    memory, thing = opened(), something()
    learned = memory.teach(*thing, "en", "Bob")
    portrait = memory.picture(learned.id)
    assert memory.teach(*thing, "en", colour="red").views == 1
    for _ in range(MAX_VIEWS + 1):
        last = something()
        learned = memory.teach(*last, "en", same_as=learned.id)
    assert (learned.name, learned.colour, learned.views) == ("Bob", "red", MAX_VIEWS)
    assert memory.picture(learned.id) == portrait
    assert memory.likeliest(last[2]) == (learned, True)


def test_lessons_given_at_once_are_all_kept():
    things = [something() for _ in range(6)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda number: opened().teach(*things[number], "en", f"Bob {number}"), range(6)))
    assert sorted(learned.name for learned in opened().objects()) == [f"Bob {number}" for number in range(6)]


def test_a_damaged_cache_is_made_again_from_the_picture(home):
    memory = opened()
    stored = decode_picture(memory.picture(memory.teach(*something(), "en", "Bob").id)).rgb
    run_sql(home, "UPDATE appearances SET data = x'00ff'")
    assert opened().recognise(FakeReferee().observe(stored), "en").lesson.name == "Bob"


@pytest.mark.parametrize("code", ["learned_newer", "learned_damaged"])
def test_a_newer_or_damaged_file_is_left_untouched_and_stops_no_verdict(home, code):
    thing = something()
    opened().teach(*thing, "en", "Bob")
    if code == "learned_newer":
        run_sql(home, f"PRAGMA user_version = {VERSION + 1}")
    else:
        (home / FILE_NAME).write_bytes(b"not a database" * 100)
    before, memory = (home / FILE_NAME).read_bytes(), opened()
    assert memory.recognise(thing[2]).lesson is None
    assert memory.problem.code == code
    for change in (memory.forget_all, lambda: memory.teach(*thing, "en", "Tom")):
        with pytest.raises(LearnedStoreError, match=code):
            change()
    assert (home / FILE_NAME).read_bytes() == before


def test_the_command_lists_and_forgets(capsys):
    fork = opened().teach(*something(), "en", "fork", "red", {"thick": False})
    opened().teach(*something(), "en", colour="blue")
    assert main(["learned", "--language", "fr"]) == 0
    assert [line.split("  ")[2] for line in capsys.readouterr().out.splitlines()] == [
        "objet sans nom, bleu",
        "fourchette, rouge, ✗ épais",
    ]
    assert (main(["learned", "--forget", fork.id]), main(["learned", "--forget", fork.id])) == (0, 1)
    assert fork.id in capsys.readouterr().err
    assert main(["learned", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["colour"] == "blue"
    assert main(["learned", "--forget-all"]) == 0
    assert opened().objects() == []
