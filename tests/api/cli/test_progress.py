import io
import json
import sys

from api.cli.main import main
from api.cli.progress import progress_display

FIRST_RUN = [("download", 0), ("download", 0.5), ("download", 0.9), ("convert", 0), ("convert", 1), ("words", 0.5)]


class Terminal(io.StringIO):
    def isatty(self):
        return True


def show(steps, language="en"):
    with progress_display(language) as progress:
        for step in steps:
            progress(*step)
    return progress


def test_a_log_gets_one_line_a_step_on_standard_error(capsys):
    show(FIRST_RUN, "fr")
    output, messages = capsys.readouterr()
    assert output == ""
    assert [line.split()[0] for line in messages.splitlines()] == [
        "Préparation",
        "Téléchargement",
        "Conversion",
        "Apprentissage",
    ]


def test_nothing_shows_when_there_is_nothing_to_wait_for(capsys):
    show([("words", 1), ("download", 0)])
    assert capsys.readouterr() == ("", "")


def test_a_step_of_every_start_is_not_said_to_happen_once(capsys):
    show([("fallback", 0)])
    assert capsys.readouterr().err == "Using the slower back end…\n"


def test_a_terminal_gets_bars_and_its_cursor_back_even_after_a_late_step(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    show(FIRST_RUN)("check", 0)
    bars, _, afterwards = terminal.getvalue().rpartition("\x1b[?25h")
    assert "100%" in bars and "50%" in bars
    assert afterwards == "Checking it on this computer…\n"


def test_a_download_that_a_card_calls_for_later_shows_how_far_it_is(capsys):
    late = show([])
    for fraction in (0.01, 0.5, 0.51, 0.9):
        late("download_answerer", fraction)
    assert [line.split("…")[1] for line in capsys.readouterr().err.splitlines()[1:]] == ["", " 50 %", " 90 %"]


def test_prepare_names_what_is_ready_and_leaves_the_doctor_nothing_to_ask_of_the_models(referee, capsys):
    assert main(["prepare", "--json"]) == 0
    ready = json.loads(capsys.readouterr().out)
    assert ready == {"model": referee.encoder.record.name, "backend": referee.encoder.backend}
    assert main(["doctor", "--json"]) == 0
    reports = {report["topic"]: report for report in map(json.loads, capsys.readouterr().out.splitlines())}
    assert {reports[topic]["status"] for topic in ("libraries", "model", "backend", "finder", "answerer", "ocr")} == {
        "ok"
    }
    assert reports["backend"]["found"].startswith(ready["backend"])
