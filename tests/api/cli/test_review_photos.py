# ruff: noqa: F811
import pytest

from api.cli.review_output import Printer
from tests.api.cli.reviewing import reader, run  # noqa: F401
from tests.api.services.review.scenes import real_spread, saved


def test_real_spreads_are_paired_judged_and_counted(run, tmp_path):
    files = {
        "Soirée/Gina/A.JPG": real_spread(("banana", "B"), ("apple", "edible")),
        "Soirée/Léo/b.jpg": real_spread(("mug", "S"), ("lemon", None), (None, "C"), seed=1),
    }
    ran = run("review", "Soirée", "--json", files=files)
    found = {(it["player"], it["object"] and it["object"]["name"], it["card"]): it["verdict"] for it in ran.lines}
    assert ran.status == 0
    assert found == {
        ("Gina", "banana", "B"): "yes",
        ("Gina", "apple", "edible"): "yes",
        ("Léo", "mug", "S"): "no",
        ("Léo", "lemon", None): None,
        ("Léo", None, "C"): "unsure",
    }
    assert "Gina: 2\n  Léo: 0\nNo winner yet" in ran.err  # the lemon's card may be red
    assert all((tmp_path / name).read_bytes() == data for name, data in files.items())


def test_bad_files_are_named_and_hidden_ones_skipped(run, reader):
    good = reader.photo(("banana", "B"))
    files = {"a.jpg": good, "b.JPEG": reader.photo(("apple", "C")), "half.jpg": real_spread(("mug", "S"))[:50_000]}
    files |= {"empty.jpg": b"", "._a.jpg": b"\0\5\x16\7", ".DS_Store": b"\0", ".trash/c.jpg": good, "notes.txt": "hi"}
    ran = run("review", "game", "--json", files={f"game/{name}": data for name, data in files.items()})
    assert ran.status == 1
    assert [(it["photo"][5:], it.get("verdict"), it["photo"] in it.get("error", "")) for it in ran.lines] == [
        ("a.jpg", "yes", False),
        ("b.JPEG", "no", False),
        ("empty.jpg", None, True),
        ("half.jpg", None, True),
    ]
    assert "notes.txt" in ran.err
    assert reader.reads == 2


def test_a_photo_that_trips_the_reader_does_not_stop_the_run(run, reader, monkeypatch):
    files, read = {"g/a.jpg": reader.photo(), "g/b.jpg": reader.photo(("banana", "B"))}, reader.read
    monkeypatch.setattr(reader, "read", lambda picture: read(picture) or 1 / 0)
    ran = run("review", "g", "--json", files=files)
    assert (ran.status, ran.column("verdict")) == (1, [None, "yes"])
    assert "ZeroDivisionError" in ran.lines[0]["error"]


def test_half_a_pair_and_an_empty_table_are_reported_and_score_nothing(run, reader):
    files = {"g/Gina/a.jpg": reader.photo(("banana", None), (None, "B")), "g/Gina/b.jpg": reader.photo()}
    hidden, bare, empty = run("review", "g", "--json", files=files).lines
    assert (hidden["card"], hidden["verdict"], hidden["object"]["name"]) == (None, None, "banana")
    assert (bare["card"], bare["object"]) == ("B", None)
    assert (empty["card"], empty["object"]) == (None, None)
    assert all(it["notes"] and not it["counted"] for it in (hidden, bare, empty))


def test_copies_are_named_and_judged_once(run, reader):
    photo = reader.photo(("banana", "B"))
    files = {"g/Gina/a.jpg": photo, "g/Gina/a (1).jpg": photo, "g/Léo/sent.png": saved(photo, "PNG", side=320)}
    ran = run("review", "g", "--json", files=files)
    assert ran.column("duplicate_of") == [None, "g/Gina/a.jpg", "g/Gina/a.jpg"]
    assert (ran.status, reader.reads) == (0, 1)
    assert "Gina: 1\n  Léo: 0" in ran.err


def test_a_card_in_two_photos_is_flagged_and_an_overlap_counts_once(run, reader):
    files = {
        "g/Gina/left.jpg": reader.photo(("banana", "B"), ("apple", "edible")),
        "g/Gina/right.jpg": reader.photo(("apple", "edible")),
        "g/Léo/all.jpg": reader.photo(("lemon", "edible")),
    }
    ran = run("review", "g", "--json", files=files)
    assert ran.column("same_card_as") == [None, None, "g/Gina/left.jpg", "g/Gina/left.jpg"]
    assert ran.column("counted") == [True, True, False, True]


def test_a_club_night_is_split_into_games_each_with_its_sheet(run, reader, tmp_path):
    plays = [("21:02", "B"), ("20:00", "B"), ("20:03", "C"), ("21:00", "C")]
    files = {f"g/{at}.jpg": reader.photo(("banana", card), taken_at=time) for at, (time, card) in enumerate(plays)}
    ran = run("review", "g", "--json", "--report", "out", files=files)
    assert ran.column("game") == [2, 1, 1, 2]
    assert ran.column("same_card_as") == [None] * 4
    assert sorted(it.name for it in (tmp_path / "out").iterdir()) == [
        "report.html",
        "scores-game-1.csv",
        "scores-game-2.csv",
    ]


def test_an_interrupted_run_goes_on_without_judging_a_photo_twice(run, reader, monkeypatch):
    files = {f"g/{number}.jpg": reader.photo(("banana", None)) for number in range(12)}

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Printer, "show", interrupt)
        stopped = run("review", "g", "--json", files=files)
    assert stopped.status == 130
    assert "same command" in stopped.err
    assert reader.reads > 0
    assert run("review", "g", "--json").column("photo") == list(files)
    assert reader.reads == 12


@pytest.mark.parametrize(("path", "cause"), [("nowhere", "not found"), ("empty", "holds no photo")])
def test_a_path_without_photos_says_so_before_the_model_is_prepared(run, monkeypatch, path, cause):
    monkeypatch.delattr("api.cli.review.open_referee")
    ran = run("review", path, "--json", files={"empty/.DS_Store": b""})
    assert (ran.status, ran.column("photo")) == (1, [path])
    assert cause in ran.lines[0]["error"]
