# ruff: noqa: F811
import csv
import io
import re
from html.parser import HTMLParser

import pytest

from tests.api.cli.reviewing import reader, run  # noqa: F401
from tests.api.services.review.scenes import close_up


@pytest.fixture
def game(reader):
    return {
        "g/Gina/a.jpg": reader.photo(("banana", "B"), ("lemon", None), (None, "P")),
        "g/Léo/b.jpg": reader.photo(("apple", "edible"), ("mug", "S")),
    }


def sheet(path, delimiter=","):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter))


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def points(ran):
    return {it["player"]: it["points"] for it in ran.lines[0]["standings"]}


def test_the_page_stands_alone_with_the_doubts_first(run, game, tmp_path):
    assert run("review", "g", "--report", "out", files=game).status == 0
    html = (tmp_path / "out/report.html").read_text("utf-8")
    tags = elements(html)
    assert all(it[key].startswith(("data:", "#")) for _, it in tags for key in ("src", "href") if key in it)
    assert {it["href"][1:] for _, it in tags if "href" in it} <= {it.get("id") for _, it in tags}
    assert [tag for tag, _ in tags].count("figure") == 2
    doubts, photos = html.split('id="doubts"')[1].split('id="photos"')
    assert re.findall(r'class="entry (\w+)', doubts) == ["unpaired", "unpaired"]
    assert re.findall(r'class="entry (\w+)', photos) == ["yes", "unpaired", "unpaired", "yes", "no"]
    assert "No winner yet: what could not be judged may change who wins." in html


@pytest.mark.parametrize(("language", "delimiter"), [("en", ","), ("fr", ";")])
def test_the_sheet_can_be_corrected_and_counted(run, game, tmp_path, language, delimiter):
    run("review", "g", "--report", "out", "--language", language, files=game)
    path = tmp_path / "out/scores.csv"
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    counted = run("score", str(path), "--json")
    assert points(counted) == {"Gina": 1, "Léo": 1}
    assert "row 4" in counted.err  # the bare card

    rows = sheet(path, delimiter)
    rows[1] |= {"card": "jaune", "verdict": "oui"}
    rows[4] |= {"card": "T + bleu", "tier": "rouge", "verdict": "oui"}
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows([*rows, {"player": "Léo", "verdict": "défaussée"}])
    assert points(run("score", str(path), "--json")) == {"Gina": 2, "Léo": 3}


def test_an_object_that_belongs_to_nobody_has_its_row_and_adds_no_player(run, game, reader, tmp_path):
    run("review", "g", "--report", "out", files={**game, "g/loose.jpg": reader.photo(("carrot", None))})
    assert ("(nobody yet)", "carrot") in [(row["player"], row["seen"]) for row in sheet(tmp_path / "out/scores.csv")]
    assert points(run("score", "out/scores.csv", "--json")) == {"Gina": 1, "Léo": 1}


@pytest.mark.parametrize(("card", "standings"), [("B", {"(personne pour l'instant)": 1}), (None, {})])
def test_photos_that_belong_to_nobody_win_nothing(run, reader, card, standings):
    run("review", "g", "--report", "out", "--language", "fr", files={"g/a.jpg": reader.photo(("banana", card))})
    counted = run("score", "out/scores.csv", "--json")
    assert (counted.status, points(counted), counted.lines[0]["winners"]) == (0, standings, [])
    assert "No winner yet" in counted.err
    assert "No winner yet" in run("score", "out/scores.csv").out


def test_a_mistyped_folder_leaves_the_last_report_alone(run, game, tmp_path):
    run("review", "g", "--report", "out", files=game)
    before = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    assert run("review", "gg", "--report", "out").status == 1
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before


def test_users_text_stays_text(run, tmp_path):
    players = ["=1+1", "@SUM(A1)", "<script>alert(1)</script>", "a;=2"]
    rows = "".join(f"+a.jpg,-C,{player},green\n" for player in players)
    files = {"+a.jpg": close_up("banana"), "c.csv": "photo,card,player,tier\n" + rows}
    run("review", "c.csv", "--report", "out", files=files)
    for delimiter in ",;":
        cells = csv.reader(io.StringIO((tmp_path / "out/scores.csv").read_text("utf-8-sig")), delimiter=delimiter)
        assert not [cell for row in cells for cell in row if cell.startswith(tuple("=+-@"))]
    assert "script" not in {tag for tag, _ in elements((tmp_path / "out/report.html").read_text("utf-8"))}
    assert set(points(run("score", "out/scores.csv", "--json"))) == set(players)


def test_a_new_report_replaces_ours_and_keeps_what_people_wrote(run, game, reader, tmp_path):
    out = tmp_path / "out"
    run("review", "g", "--report", "out", files={**game, "out/report.html": "my own page"})
    run("review", "g", "--report", "out", files={"g/Léo/c.jpg": reader.photo(("carrot", "C"))})
    assert sorted(it.name for it in out.iterdir()) == ["report-v2.html", "report.html", "scores.csv"]
    assert len(sheet(out / "scores.csv")) == 6

    corrected = (out / "scores.csv").read_bytes() + b"Gina,,,discarded\r\n"
    ran = run("review", "g", "--report", "out", files={"out/scores.csv": corrected})
    assert ((out / "scores.csv").read_bytes(), (out / "report.html").read_text()) == (corrected, "my own page")
    assert "scores-v2.csv" in ran.err


def test_a_report_that_cannot_be_written_is_refused_before_judging(run, game, reader):
    ran = run("review", "g", "--report", "taken", files={**game, "taken": "a file"})
    assert (ran.status, reader.reads) == (1, 0)
    assert "taken is a file" in ran.err
