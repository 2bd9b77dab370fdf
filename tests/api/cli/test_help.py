import pytest

from api.cli.main import COMMANDS, main


def printed(capsys, *words):
    with pytest.raises(SystemExit) as ended:
        main(words)
    return ended.value.code, " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize("command", [(), *zip(COMMANDS)], ids=str)
def test_help_follows_the_language_with_no_english_left(command, capsys):
    status, french = printed(capsys, *command, "--help", "--language=FR")
    assert (status, french.startswith("utilisation : referee")) == (0, True)
    assert {"the", "of", "and", "with", "default:", "FILE"} & set(french.split()) == set()
    assert printed(capsys, *command, "--help")[1].startswith("usage: referee")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["check", "clé.jpg"], "il manque : --card"),
        (["check", "clé.jpg", "--card"], "argument --card : il manque sa valeur"),
        (["juger"], "choix inconnu : 'juger'"),
        (["deck", "--vite"], "arguments inconnus : --vite"),
        (["serve", "--port", "x"], "donnez un nombre"),
    ],
)
def test_a_wrong_call_on_a_french_system_is_answered_in_french(words, complaint, capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    status, message = printed(capsys, *words)
    assert (status, complaint in message) == (2, True)
