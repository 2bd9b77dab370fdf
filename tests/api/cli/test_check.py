import json
import subprocess
import sys

import pytest

from api.cli.main import main
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo


@pytest.fixture(scope="module")
def spoon(tmp_path_factory):
    return still_photo(drawn_object("spoon"), angle=30).write(tmp_path_factory.mktemp("Soirée d'été") / "clé.JPG")


@pytest.fixture
def opened(referee, monkeypatch):
    monkeypatch.setattr("api.cli.check.Referee.open", lambda *_: referee)


def test_a_verdict_is_explained_in_the_games_language(opened, spoon, capsys):
    assert main(["check", str(spoon), "--card", "C + violet", "--language", "fr"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("OUI")
    assert "C'est une cuillère, avec un C." in printed


def test_a_whole_process_prints_only_json_and_needs_neither_torch_nor_network(referee, spoon, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = "import sys; from api.cli.main import main; status = main(); sys.exit(status or 'torch' in sys.modules)"
    command = [sys.executable, "-c", script, "check", spoon, "--card", "C + VIOLETTE", "--language", "fr", "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    verdict = json.loads(done.stdout)
    assert (verdict["photo"], verdict["card"], verdict["verdict"]) == (str(spoon), "C + VIOLETTE", "yes")
    assert (verdict["object"]["name"], verdict["object"]["colour"]) == ("cuillère", "purple")
    assert [set(trait) for trait in verdict["traits"]] == [{"trait", "verdict", "confidence", "reason"}] * 2


def test_a_likely_typo_gets_a_warning(opened, spoon, capsys):
    assert main(["check", str(spoon), "--card", "violt", "--json"]) == 0
    printed = capsys.readouterr()
    assert "“violet”" in printed.err
    assert json.loads(printed.out)["verdict"] == "yes"


@pytest.mark.parametrize(
    ("content", "card", "status", "cause"),
    [
        (None, "C", 1, "not found"),
        (lambda whole: b"", "C", 1, "empty"),
        (lambda whole: whole[: len(whole) // 2], "C", 1, "truncated"),
        (lambda whole: b"photo,card\n", "C", 1, "not a picture"),
        (lambda whole: whole, " ", 2, "card is empty"),
        (lambda whole: whole, "C + red + long", 2, "3 traits"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(spoon, tmp_path, capsys, content, card, status, cause):
    photo = tmp_path / "photo.jpg"
    if content:
        photo.write_bytes(content(spoon.read_bytes()))
    assert main(["check", str(photo), "--card", card, "--json"]) == status
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert cause in line
    assert json.loads(printed.out) == {"photo": str(photo), "error": line}


@pytest.mark.parametrize("words", [[], ["--language", "fr"]])
def test_without_a_command_the_app_starts(words, monkeypatch):
    monkeypatch.setattr("api.cli.serve.run", lambda arguments, settings: 7)
    assert main(words) == 7
