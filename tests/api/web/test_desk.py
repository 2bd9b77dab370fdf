import csv
import io

import numpy as np
import pytest
from PIL import Image

from api.services.desk.desk import MOST_PICTURES
from models.errors import ModelError
from tests.api.web.fakes import PAINTS, FakeReferee, HandCamera, photo
from verifier.imaging.geometry import Box


@pytest.fixture
def fake(monkeypatch):
    """And no finder, as on a computer that went offline before its download."""

    def unreachable(settings, progress):
        raise ModelError("finder_unreachable", model="finder", size=1)

    monkeypatch.setattr("api.services.common.detecting.open_detector", unreachable)
    return FakeReferee()


@pytest.fixture
def client(serve, fake):
    return serve(fake).client


def show(client, data):
    return client.post("/api/desk/photos", files={"photo": ("a.jpg", data)}).raise_for_status().json()["url"]


def verdict(client, url, **question):
    return client.post(f"{url}/verdict", json=question).raise_for_status().json()


def test_an_object_is_observed_once_for_any_number_of_cards_and_names(client, fake):
    url = show(client, photo("no"))
    questions = [{}, {"card": "B"}, {"card": "rond + épais"}, {"card": "B", "name": "bol"}]
    answers = [verdict(client, url, **question) for question in questions]
    assert [answer["verdict"] for answer in answers] == [None, "no", "no", "yes"]
    assert answers[2]["properties"] == ["rond", "épais"]
    assert answers[0]["object"]["likely_names"] == [{"name": "spoon", "share": 1.0}]
    assert fake.looks == 1


def test_a_box_on_a_frozen_frame_is_judged_alone_and_placed_in_the_whole_picture(serve, fake):
    table = np.full((1200, 2400, 3), PAINTS["yes"], np.uint8)
    table[:, 1200:] = PAINTS["no"]
    client = serve(fake, HandCamera(table)).client
    frozen = client.post("/api/desk/frames").json()
    assert frozen["size"] == [2048, 1024]
    for left, expected in ((0.05, "yes"), (0.55, "no")):
        answer = verdict(client, frozen["url"], card="B", target=[left, 0.1, 0.4, 0.8])
        assert answer["verdict"] == expected
        drawn, found = Box(round(left * 2048), 102, 819, 819), Box(*answer["object"]["box"])
        assert drawn.intersection(found) == found and found.area > 0.1 * drawn.area


def test_on_a_real_crowded_photo_the_referee_asks_which_and_a_tap_tells(serve, referee, shared):
    client = serve(referee).client
    url = show(client, (shared / "overhead" / "06.jpg").read_bytes())
    width, height = Image.open(shared / "overhead" / "06.jpg").size
    assert len(verdict(client, url, card="B")["choices"]) >= 2
    with (shared / "overhead" / "boxes.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["photo"] == "06.jpg"]
    for row in rows:
        truth = Box(*(int(row[side]) for side in Box._fields))
        answer = verdict(client, url, card="B + edible", target=[truth.centre[0] / width, truth.centre[1] / height])
        assert (answer["verdict"] == "yes") == (row["label"] == "banana")
        assert Box(*answer["object"]["box"]).iou(truth) > 0.5


def test_a_lesson_shows_in_the_verdict_the_list_and_scripts_until_it_is_forgotten(client):
    data = photo("no")
    url = show(client, data)
    lesson = {"name": "une\x00fourchette", "colour": "BLEUE", "properties": {"épais": True}}
    learned = client.post(f"{url}/lesson?language=fr", json=lesson).json()
    assert (learned["name"], learned["colour"]) == ("fourchette", "blue")
    assert verdict(client, url, card="B")["learned"]["recognised"]
    assert client.post("/api/check", files={"photo": data}, data={"card": "B"}).json()["verdict"] == "yes"

    again = show(client, photo("no"))
    assert verdict(client, again, card="B")["learned"] is None
    client.post(f"{again}/lesson", json={"same_as": learned["id"]}).raise_for_status()
    assert [(it["name"], it["views"]) for it in client.get("/api/learned").json()["objects"]] == [("fork", 2)]

    address = f"/api/learned/{learned['id']}"
    assert [client.delete(address).status_code for _ in range(2)] == [204, 404]
    assert client.get(f"{address}/picture.jpg").status_code == 404
    assert client.post(f"{again}/lesson", json={"same_as": learned["id"]}).status_code == 404
    assert verdict(client, url, card="B")["verdict"] == "no"


def test_no_picture_keeps_its_gps_position(client):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[2] = (48.0, 51.0, 24.0)
    url = show(client, photo(exif=exif))
    learned = client.post(f"{url}/lesson", json={"name": "Bob"}).json()
    for address in (url, f"/api/learned/{learned['id']}"):
        assert not Image.open(io.BytesIO(client.get(f"{address}/picture.jpg").content)).getexif()
    assert client.delete("/api/learned").status_code == 204
    assert client.get("/api/learned").json() == {"objects": []}


def test_bad_requests_are_refused_by_name(client):
    url = show(client, photo())
    cases = [
        ("verdict", {"card": ""}, "card_empty"),
        ("verdict", {"name": "x" * 200}, "name_too_long"),
        ("verdict", {"target": [1, 1, 0.5, 0.5]}, "desk_box_too_small"),
        ("verdict", {"target": [0.5, 0.5]}, "desk_nothing_there"),
        ("lesson", {}, "desk_nothing_taught"),
        ("lesson", {"colour": "rond"}, "learned_colour_unknown"),
        ("lesson", {"properties": {"a + b + c": True}}, "card_too_many_traits"),
    ]
    for route, body, code in cases:
        response = client.post(f"{url}/{route}", json=body)
        assert (response.status_code, response.json()["code"]) == (422, code)
    for body in ('{"target": [2, 0]}', '{"target": [0.5]}', '{"target": [NaN, 0]}', '{"name": "Bob\\ud800"}'):
        assert (
            client.post(f"{url}/lesson", content=body, headers={"content-type": "application/json"}).status_code == 422
        )
    assert client.post("/api/desk/frames").status_code == 409
    for _ in range(MOST_PICTURES):
        show(client, photo())
    assert client.post(f"{url}/verdict", json={}).json()["code"] == "desk_picture_gone"


def test_a_guests_phone_neither_sees_nor_changes_what_the_home_has_taught(serve, fake):
    served = serve(fake)
    url, phone = show(served.client, photo()), served.phone()
    asked = [phone.get("/api/learned"), phone.delete("/api/learned"), phone.get(f"{url}/picture.jpg")]
    assert [response.status_code for response in asked] == [403] * 3
