"""Seeded random games through the routes, by the host and a phone. REFEREE_TEST_HTTP_GAMES sets how many."""

import io
import json
import os
import zipfile
from random import Random

from api.cli.main import main
from engine import Cards, Pawns, Phase, Variant, Verdicts, to_record
from engine import actions as a
from tests.api.web.fakes import PAINTS, FakeReferee, photo
from tests.api.web.table import Table
from tests.engine.game.invariants import check_fair
from tests.engine.game.random_play import any_action, any_choices, likely_action

GAMES = int(os.environ.get("REFEREE_TEST_HTTP_GAMES", "12"))
NAMES = ("Gina", "=Léo", "Ana & Bo", "Zoé; 🦊")
HOUSES = ({}, {"challenge_points": 4, "card_in_hand_cost": 2, "keep_scores_on_board": True}, {"challenge_points": 0})


def test_the_app_its_export_and_the_score_command_agree_on_fair_games(serve, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("api.services.game.looking.GameObserver.card_in", lambda *_: None)  # the photos show no card
    served = serve(FakeReferee())
    phone = served.phone()
    for seed in range(GAMES):
        random = Random(seed)
        mode = {kind.__name__.lower(): random.choice(list(kind)) for kind in (Variant, Verdicts, Cards, Pawns)}
        house = {"hourglass_seconds": None, **random.choice(HOUSES)}
        players = [
            {"name": name, **(any_choices(random) if seed % 3 else {})} for name in NAMES[: random.randint(2, 4)]
        ]
        mode |= {"auto_draw": random.random() < 0.5} | ({"mode": "hunt", "cards": "dealt"} if seed % 6 == 1 else {})
        table = Table(served.client, players, language=("fr", "en")[seed % 2], house=house, **mode)
        phone.put("/api/phone/seat", json={"player": "Gina"}).raise_for_status()
        live = served.app.games.current
        for step in range(60):
            if step == 40 and not live.state.ending:
                table.do("end_game")
            is_wild = random.random() < 0.7 or live.state.ending
            action = any_action(live.game, live.deck, random) if is_wild else likely_action(live.state, random)
            if not isinstance(action, a.Automatic | a.Close):
                answer = send(table, action, phone if random.random() < 0.2 else None, random)
                assert answer.status_code in (200, 403, 409, 422), (seed, answer.text)
                table.judged()
                check_fair(live.game)

        if not live.state.ending:
            table.do("end_game")
        check_agreement(table, tmp_path, capsys, seed)
        for placement in table.game["unpriced"]:
            table.do("name_card", placement=placement, tier=random.choice(("green", "yellow", "red")))
        while not (game := table.judged())["winners"]:
            assert table.attempt("leave_to_camera").json()["code"] == "count_unjudged"
            table.do("rule", placement=game["unjudged"][0], accept=random.random() < 0.5)
        table.do("leave_to_camera"), table.do("close")
        assert live.state.phase is Phase.CLOSED
        check_fair(live.game)
        check_agreement(table, tmp_path, capsys, seed)


def send(table, action, by, random):
    """Objects, and pleas that show one, come as photos."""
    picture = photo(random.choice(list(PAINTS)), size=(64, 48))
    if isinstance(action, a.Place | a.Bring) and not getattr(action, "card", None):
        return table.send(picture, by, player=action.player)
    if isinstance(action, a.Plead) and action.picture:
        is_read = any(it["id"] == action.placement and it["card"] for it in table.game["placements"])
        return table.send(picture, by, placement=action.placement if is_read else "none")
    record = to_record(action)
    return table.attempt(record.pop("type"), by, **record)


def check_agreement(table, folder, capsys, seed):
    game = table.judged()
    export = zipfile.ZipFile(io.BytesIO(table.client.get(f"{table.path}/export").content))
    assert main(["score", export.extract("score.csv", folder), "--json"]) == 0
    printed = capsys.readouterr()
    for other in (json.loads(printed.out), json.loads(export.read("game.json"))):
        assert (other["standings"], other["winners"]) == (game["standings"], game["winners"]), seed
    assert bool(game["unpriced"]) == ("guess" in printed.err)
