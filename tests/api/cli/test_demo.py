from api.cli.main import main


def test_the_demo_plays_a_whole_game_through_the_real_pipeline_and_keeps_nothing(referee, home, capsys, monkeypatch):
    monkeypatch.setattr("api.cli.demo.open_referee", lambda settings: referee)
    assert main(["demo", "--no-browser", "--language", "fr"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert sum("pose un objet" in line for line in lines) == 6
    for line in (
        "  Léo remporte le défi.",
        "  ✓ Gina, cuillère pour « C + violet » : c'est bon",
        "La table refuse l'objet de Léo pour « bleu + comestible ».",
        "Gina : case 8",
        "Léo : case 6",
    ):
        assert line in lines
    assert not home.exists()
