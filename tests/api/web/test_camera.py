"""The camera's routes, and simulated pictures through the real watcher."""

import io
import time

import numpy as np
from PIL import Image

from api.capture.live import LiveSource, Timeouts
from api.capture.recording import write_video
from api.services.cards.deck_files import load_deck
from api.services.common.pictures import jpeg
from api.services.demo.film import Film
from api.simulator.clip import Clip
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from api.simulator.stills import still_photo
from tests.api.capture.fakes import FakeWebcams
from tests.api.web.fakes import PAINTS, FakeReferee, HandCamera
from tests.api.web.serving import eventually
from tests.api.web.table import Table, refused

LEFT, RIGHT = [[0, 0], [0.5, 0], [0.5, 1], [0, 1]], [[0.5, 0], [1, 0], [1, 1], [0.5, 1]]


def camera(served):
    return served.client.get("/api/app").json()["camera"]


def test_a_test_drop_then_a_game_with_dealt_cards_drawn_zones_and_a_pause(serve):
    script = Script(2)
    for at, player, thing, spot in (
        (0.4, 0, "apple", (300, 250)),
        (3.4, 0, "mug", (300, 800)),
        (6.4, 1, "calculator", (1600, 250)),
    ):
        script.place(at, player, drawn_object(thing), on=spot)
    film = Film(Clip(script), "table", paced=False)
    served = serve(FakeReferee(), film)
    table = Table(served.client, start=False)
    served.client.put("/api/camera/zones", json={"seats": [RIGHT, LEFT]})
    film.run_to(3)
    drop = camera(served)["test_drop"]
    assert (drop["number"], drop["seat"], drop["name"], table.game["placements"]) == (1, 1, "spoon", [])
    assert served.client.get(drop["picture"]).content.startswith(b"\xff\xd8")

    table.do("start"), table.do("draw", player="Léo", tier="red"), table.do("draw", player="Gina", tier="red")
    film.run_to(6)
    (placement,) = table.judged()["placements"]
    x, y, width, height = placement["area"]
    assert (placement["player"], x < 300 / 1920 < x + width, y < 800 / 1080 < y + height) == ("Léo", True, True)

    served.client.put("/api/camera/paused", json={"paused": True})
    film.run_to(8)
    served.client.put("/api/camera/paused", json={"paused": False})
    film.run_to(9.5)
    assert (table.squares(), table.game["unassigned"]) == ([0, 3], [])


def test_a_frozen_frame_can_be_boxed_as_a_missed_object(serve):
    rgb = np.full((360, 640, 3), PAINTS["no"], np.uint8)
    rgb[:, 320:] = PAINTS["yes"]
    source = HandCamera(rgb)
    served = serve(FakeReferee(), source)
    table = Table(served.client, cards="paper", verdicts="instant", webcam=False)
    frozen = served.client.post("/api/camera/freeze").json()
    source.show(np.zeros_like(rgb))
    assert Image.open(io.BytesIO(served.client.get(frozen["picture"]).content)).size == (640, 360)
    assert Image.open(io.BytesIO(served.client.get("/api/camera/frame.jpg?width=320").content)).size == (320, 180)
    fields = {"frame": frozen["id"], "area": "0.7,0.3,0.2,0.3", "player": "Gina", "card": "long"}
    served.client.post(f"{table.path}/photos", data=fields).raise_for_status()
    assert table.judged()["placements"][0]["verdict"] == "yes"
    assert "too dark" in eventually(lambda: camera(served)["advice"])[0]["text"]


def test_a_video_given_as_the_camera_starts_again_with_the_game(serve, tmp_path):
    write_video(tmp_path / "table.avi", [np.full((90, 160, 3), 120, np.uint8)] * 3, 30)
    served = serve(FakeReferee(), str(tmp_path / "table.avi"))
    eventually(lambda: camera(served)["status"] == "ended")
    first_showing = served.app.camera.filming
    Table(served.client)
    eventually(lambda: served.app.camera.filming not in (None, first_showing))
    assert eventually(lambda: camera(served)["size"]) == [160, 90]


def test_a_lost_camera_is_said_to_be_so_and_comes_back(serve):
    class Webcam:
        repeats_when_still, plugged = False, True

        def read(self):
            time.sleep(0.05)
            return np.random.default_rng().integers(100, 104, (90, 160, 3), np.uint8) if Webcam.plugged else None

        def close(self):
            pass

    served = serve(FakeReferee(), LiveSource({"fake": Webcam}, "0", patience=Timeouts(0.5, 8, 0.1)))
    table = Table(served.client)
    eventually(lambda: camera(served)["status"] == "live")
    Webcam.plugged = False
    eventually(lambda: "unplugged" in (camera(served)["problem"] or ""))
    eventually(lambda: served.client.get("/api/camera/frame.jpg").status_code == 204)
    table.find("Gina")
    Webcam.plugged = True
    eventually(lambda: camera(served)["status"] == "live")
    assert table.squares() == [1, 0]


def test_the_chosen_camera_and_its_zones_come_back_with_the_game(serve, monkeypatch):
    monkeypatch.setattr("api.services.game.camera.open_source", lambda source, **_: HandCamera())
    served = serve(FakeReferee())
    client = served.client
    assert refused(client.post("/api/camera/freeze")) == (409, "camera_no_picture")
    for source in ("", "photo.jpg", "file:///photo.jpg", "given"):
        assert refused(client.put("/api/camera", json={"source": source})) == (422, "camera_choice")
    assert refused(client.put("/api/camera/zones", json={"seats": [LEFT[:2], RIGHT]})) == (422, "zone_invalid")
    chosen = client.put("/api/camera", json={"source": "rtsp://me:secret@127.0.0.1/video"})
    assert (chosen.json()["source"], "secret" in chosen.text) == ("rtsp://127.0.0.1", False)
    client.put("/api/camera/zones", json={"seats": [RIGHT, LEFT], "ignored": [LEFT]})
    served.restart()
    assert camera(served)["status"] == "off"

    Table(client)
    served.restart()
    assert (camera(served)["source"], camera(served)["zones"]["seats"]) == ("rtsp://127.0.0.1", [RIGHT, LEFT])
    Table(client, ["A", "B", "C"])
    assert (len(camera(served)["zones"]["seats"]), camera(served)["zones"]["ignored"]) == (3, [LEFT])


def test_after_a_restart_the_same_webcam_films_whatever_its_number(serve, monkeypatch):
    webcams = FakeWebcams(monkeypatch, "darwin", ["Laptop", "Table"])
    served = serve(FakeReferee())
    served.client.put("/api/camera", json={"source": "1"})
    Table(served.client)
    webcams.plugged = ["Laptop", "iPhone", "Table"]
    served.restart()
    eventually(lambda: camera(served)["status"] == "live")
    assert (camera(served)["source"], webcams.opened[-1].name) == ("2", "Table")


def test_paper_cards_are_read_in_phones_photos_by_the_real_model(serve, referee):
    language = "fr"
    deck = load_deck(None, language)
    red = next(card for card in deck.cards if card.text == "rouge")
    face, served = printed_face(red, deck, language), serve(referee)
    table, phone = Table(served.client, cards="paper", verdicts="instant", language=language), served.phone("Gina")
    table.send(jpeg(still_photo(drawn_object("screwdriver"), face, "linen").rgb), phone, player="Gina")
    table.send(jpeg(still_photo(drawn_object("banana"), None, "linen").rgb), phone, player="Gina")
    with_card, bare = table.until(lambda game: game["placements"][0]["verdict"])["placements"]
    assert (with_card["card"]["id"], with_card["verdict"], bare["card"]) == (red.id, "yes", None)

    blue = next(card for card in deck.cards if card.text == "bleu")
    card_alone = np.pad(printed_face(blue, deck, language).rgb, ((60, 60), (60, 60), (0, 0)), constant_values=120)
    table.send(jpeg(card_alone), phone, placement=bare["id"]).raise_for_status()
    judged = table.placement(bare["id"])
    assert (judged["verdict"], judged["judgement"]["object"]["name"]) == ("no", "banane")
