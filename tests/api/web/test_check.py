import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from api.cli.main import main
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
from models.errors import ModelError
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import eventually
from verifier.imaging.geometry import Box


def check(client, data, file_name="photo.jpg", **fields):
    return client.post("/api/check", files={"photo": (file_name, data)}, data=fields)


def test_the_verdict_is_the_commands_with_its_box_in_full_size_pixels(serve, referee, tmp_path, monkeypatch, capsys):
    still = still_photo(drawn_object("spoon"), size=(1600, 1200))
    client = serve(referee).client
    verdict = check(client, still.jpeg(), "cuillère.jpg", card="C+violet", language="FR").json()
    assert (verdict["photo"], verdict["card"], verdict["verdict"]) == ("cuillère.jpg", "C+violet", "yes")
    assert (verdict["object"]["name"], verdict["object"]["colour"]) == ("cuillère", "purple")
    assert still.pairs[0].box.iou(Box(*verdict["object"]["box"])) > 0.5

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("api.cli.check.Referee.open", lambda *_: referee)
    still.write(tmp_path / "cuillère.jpg")
    assert main(["check", "cuillère.jpg", "--card", "C+violet", "--language", "fr", "--json"]) == 0
    assert {**json.loads(capsys.readouterr().out), "warnings": []} == verdict

    bluff = check(client, still.jpeg(), card="B + transparant", name="a banana").json()
    assert (bluff["verdict"], bluff["claim"]["verdict"]) == ("no", "no")
    assert "“transparent”" in bluff["warnings"][0]


def test_bad_input_is_a_4xx_that_names_the_cause_even_before_the_model_is_ready(serve):
    client, huge = serve().client, io.BytesIO()
    Image.new("1", (20_000, 20_000)).save(huge, "PNG", compress_level=1)
    cases = [
        (photo(), {}, 422, "card"),
        (photo(), {"card": "A + B + C"}, 422, "A + B + C"),
        (photo(), {"card": "x" * 500}, 422, "120"),
        (photo(), {"card": "x" * 2_000_000}, 422, "maximum size"),
        (photo(), {"card": "B", "name": "x" * 500}, 422, "characters"),
        (photo(), {"card": "B", "language": "de"}, 422, "fr or en"),
        (b"", {"card": "B"}, 422, "mine.jpg"),
        (photo()[:900], {"card": "B"}, 422, "mine.jpg"),
        (huge.getvalue(), {"card": "B"}, 413, "megapixels"),
    ]
    for data, fields, status, words in cases:
        response = check(client, data, "mine.jpg", **fields)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert "photo" in client.post("/api/check", data={"card": "B"}).json()["detail"]


@pytest.mark.parametrize(
    ("ending", "answer"),
    [
        (lambda served: served.finish_preparing(FakeReferee()), (200, "yes")),
        (lambda served: served.finish_preparing(ModelError("model_broken", cause="")), (424, "model_unavailable")),
        (lambda served: served.restart(), (424, "app_stopping")),
    ],
    ids=["prepared", "failed", "stopped"],
)
def test_a_check_waits_for_the_model(serve, monkeypatch, caplog, ending, answer):
    served, waiting = serve(), []
    submit = served.app.model.submit
    monkeypatch.setattr(served.app.model, "submit", lambda job: waiting.append(submit(job)) or waiting[0])
    with ThreadPoolExecutor() as script:
        asked = script.submit(check, served.client, photo("yes"), card="B")
        eventually(lambda: waiting)
        ending(served)
    body = asked.result().json()
    assert (asked.result().status_code, body.get("verdict") or body["code"]) == answer
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(("system", "name"), [("fr", "cuillère"), ("en", "spoon")])
def test_without_a_language_the_servers_is_used(serve, system, name):
    assert check(serve(FakeReferee(), language=system).client, photo(), card="B").json()["object"]["name"] == name
