"""Other sites, limits, and input that makes no sense."""

import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from api.web import networks
from api.web.app import create_app
from api.web.guard import PHOTO_MEGABYTES
from engine.game import actions
from engine.game.records import _FAMILIES
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import eventually
from tests.api.web.table import Table, refused

PLAYERS = {"players": ["Gina", "Léo"]}


@pytest.fixture
def served(serve):
    return serve(FakeReferee())


def test_another_site_can_neither_drive_the_app_nor_see_its_pictures(served):
    client, table = served.client, Table(served.client)
    picture = table.placement(table.find("Gina"))["picture"]
    for origin in ("http://example.org", "null", "http://127.0.0.1:1", served.url + ".example.org"):
        assert refused(client.post("/api/games", json=PLAYERS, headers={"origin": origin})) == (403, "other_site")
    for sender in (client, served.phone()):
        for host in ("example.org", "localhost.example.org:80", ""):
            assert refused(sender.get(table.path, headers={"host": host})) == (403, "other_host")
    assert refused(client.get(picture, headers={"sec-fetch-site": "cross-site"})) == (403, "other_site")
    assert client.get(picture).headers["cross-origin-resource-policy"] == "same-origin"
    assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]
    assert len(client.get("/api/games").json()["games"]) == 1

    own = {"host": "localhost:8642", "origin": "http://localhost:8642", "sec-fetch-site": "same-origin"}
    assert client.post("/api/games", json=PLAYERS, headers=own).status_code == 201


def test_only_the_pages_own_files_are_served(served):
    script = served.client.get("/page/core/dom.js")
    assert script.headers["content-type"].startswith("text/javascript")
    assert served.client.get("/page/core/dom.js", headers={"if-none-match": script.headers["etag"]}).status_code == 304
    for name in ("%2e%2e/app.py", "..%5capp.py", "%2fetc/hosts", "core", "a%00.js", "x" * 5000 + ".js"):
        assert refused(served.client.get(f"/page/{name}")) == (404, "route_unknown")
    assert served.client.get("/api/translations/fr").json()["app.model_loading"] == "Chargement du modèle"


def test_a_heavy_upload_is_refused_before_it_is_sent(served):
    table = Table(served.client)
    with socket.create_connection(("127.0.0.1", served.client.base_url.port), timeout=30) as connection:
        head = f"POST {table.path}/photos HTTP/1.1\r\nHost: localhost\r\nContent-Type: multipart/form-data; boundary=x"
        connection.sendall(f"{head}\r\nContent-Length: {PHOTO_MEGABYTES * 1_000_000 + 1}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    unstated = served.client.post(
        "/api/games", content=iter([b" " * 40_000] * 2), headers={"content-type": "application/json"}
    )
    assert refused(unstated) == (413, "request_too_heavy")
    assert "64 kB" in unstated.json()["detail"]
    assert refused(served.client.put("/api/phones", content=b" " * 80_000)) == (413, "request_too_heavy")


def test_a_large_photo_needs_no_temporary_file(served, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "unusable"))
    table = Table(served.client)
    assert table.placement(table.find("Gina", picture=photo() + bytes(3_000_000)))["picture_size"] == [320, 240]


def test_a_game_that_cannot_be_set_up_is_refused_with_the_cause(served):
    for body, code in [
        ({}, "request_field_missing"),
        ([], "request_not_json"),
        ({"players": "Gina"}, "request_field_invalid"),
        ({"players": ["Gina"]}, "player_count"),
        ({"players": list("abcdefg")}, "player_count"),
        ({"players": ["Léo", " leo "]}, "player_twice"),
        ({"players": ["Gina", " \n"]}, "player_unnamed"),
        ({"players": ["Gina", "x" * 61]}, "request_field_too_long"),
        ({"players": ["Gina", "\ud800"]}, "request_field_invalid"),
        ({"players": ["Gina", None]}, "request_field_invalid"),
        ({**PLAYERS, "language": "de"}, "request_field_invalid"),
        ({**PLAYERS, "house": {"hourglass_seconds": 0}}, "game_number_range"),
        ({**PLAYERS, "house": {"sand": 1}}, "record_invalid"),
    ]:
        sent = served.client.post("/api/games", content=json.dumps(body), headers={"content-type": "application/json"})
        assert refused(sent) == (422, code), body
    for content in (b"{", b"\xff\xfe\xfd", b"[" * 50_000):
        sent = served.client.post("/api/games", content=content, headers={"content-type": "application/json"})
        assert refused(sent)[0] == 422
    assert served.client.get("/api/games").json() == {"games": []}


def test_openapi_describes_refusals_as_they_are(served):
    described = served.client.get("/openapi.json").json()
    answers = described["paths"]["/api/check"]["post"]["responses"]
    assert sorted(answers) == ["200", "4XX"]
    assert described["components"]["schemas"]["Refusal"]["required"] == list(served.client.post("/api/check").json())


def test_refusals_are_in_the_callers_language(served):
    missing = "/api/games/nothing"
    assert served.client.get(missing).json()["detail"].startswith("There is no such game")
    assert (
        served.client.get(missing, headers={"accept-language": "de, fr-CH;q=0.8"}).json()["detail"].startswith("Cette")
    )
    assert (
        served.client.get(f"{missing}?language=en", headers={"accept-language": "fr"}).json()["detail"][:5] == "There"
    )


def test_names_and_cards_stay_text(served):
    names = ["<b>{0}</b>'); --", "=1+1 👨‍👩‍👧"]
    table = Table(served.client, names, cards="paper")
    table.do("place", player=names[0], card={"text": "<i>{x}</i>"})
    served.restart()
    assert [player["name"] for player in table.game["players"]] == names
    assert table.game["placements"][0]["card"]["text"] == "<i>{x}</i>"
    assert names[0] in table.attempt("move_pawn", player=names[0] + "?").json()["detail"]


def test_a_file_that_is_no_usable_photo_changes_nothing(served):
    table, bomb = Table(served.client, cards="paper"), io.BytesIO()
    Image.new("1", (20_000, 20_000)).save(bomb, "PNG")
    assert refused(table.send(b"", player="Gina")) == (422, "picture_empty")
    assert refused(table.send(b"words", player="Gina")) == (422, "picture_unknown")
    assert refused(table.send(photo()[:900], player="Gina")) == (422, "picture_damaged")
    assert refused(table.send(bomb.getvalue(), player="Gina")) == (413, "picture_too_large")
    assert refused(table.send(photo())) == (422, "request_field_missing")
    assert refused(table.send(photo(), player="Nobody")) == (422, "player_unknown")
    for area in ("1,2", "0,0,nan,1", "0.5,0.5,0,0", "1,1,1,1"):
        assert refused(table.send(photo(), player="Gina", area=area)) == (422, "area_invalid")
    assert table.game["placements"] == []


def test_a_stored_photo_is_upright_and_has_lost_its_position(served, home):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Model] = 6, "A phone of ours"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (48.0, 51.0, 24.0)
    table = Table(served.client)
    placement = table.placement(table.find("Gina", picture=photo(size=(4000, 3000), exif=exif)))
    for url, size in ((placement["picture"], (1200, 1600)), (placement["thumbnail"], (240, 320))):
        kept = Image.open(io.BytesIO(served.client.get(url).content))
        assert (kept.size, dict(kept.getexif())) == (size, {})
    assert not any(b"A phone of ours" in file.read_bytes() for file in home.iterdir() if file.is_file())


def test_no_action_however_odd_is_a_server_error(served):
    table = Table(served.client, verdicts="instant")
    placement = table.find("Gina", "no")
    likely = st.sampled_from(["Gina", "red", "green", placement, True, None, 3, -1, 10**30, 1e308, "\ud800", "\x00"])
    cards = st.dictionaries(st.sampled_from(["id", "tier", "text"]), likely)
    values = likely | cards | st.lists(likely, max_size=1) | st.floats()
    types = _FAMILIES[actions.Action]
    bodies = st.sampled_from(sorted(types)).flatmap(
        lambda name: st.fixed_dictionaries(
            {"type": st.just(name)}, optional=dict.fromkeys(types[name].__dataclass_fields__, values)
        )
    )

    @given(bodies)
    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    def check(body):
        headers = {"content-type": "application/json"}
        response = served.client.post(f"{table.path}/actions", content=json.dumps(body), headers=headers)
        assert response.status_code in (200, 403, 409, 422), response.text

    check()


def test_phones_are_offered_the_home_network_before_any_other(monkeypatch):
    interfaces = {"docker0": "172.17.0.1", "lo": "127.0.0.1", "eth1": "203.0.113.9", "down": "192.168.9.9"}
    interfaces |= {"vboxnet0": "192.168.56.1", "wlan0": "10.0.0.7"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=it)] for name, it in interfaces.items()}
    monkeypatch.setattr(networks.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        networks.psutil, "net_if_stats", lambda: {it: SimpleNamespace(isup=it != "down") for it in interfaces}
    )
    assert networks.home_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]
    del addresses["wlan0"]
    assert networks.home_addresses()[0] == "203.0.113.9"


def test_a_field_of_the_wrong_kind_is_explained_in_the_callers_language(served):
    def detail(path, **request):
        return served.client.post(f"/api/{path}?language=fr", **request).json()["detail"]

    assert detail("games", json={**PLAYERS, "language": "de"}).endswith("il faut choisir parmi fr, en.")
    assert detail("games", json={"players": "Gina"}).endswith("il faut une liste.")
    assert "il faut un fichier" in detail("check", data={"photo": "spoon.jpg", "card": "C"})


def test_fastapis_telemetry_stays_off_whatever_the_environment_says(served, monkeypatch):
    monkeypatch.setenv("FASTAPI_OTEL_AUTO_CONFIGURE", "true")
    telemetry = create_app(served.app)._telemetry
    assert [telemetry[kind] for kind in ("auto_configure", "tracing", "metrics", "logs")] == [False] * 4


@pytest.mark.parametrize("path", ["check", "desk/photos", "review/photos", "games/{id}/photos"])
def test_every_route_decodes_within_the_one_budget(serve, monkeypatch, path):
    client = serve(FakeReferee()).client
    address = f"/api/{path.format(id=Table(client).id)}"
    monkeypatch.setattr("verifier.imaging.decode.BUDGET.total", 1000)
    answer = client.post(address, files={"photo": ("a.jpg", photo())}, data={"card": "B", "player": "Gina"})
    assert refused(answer) == (413, "picture_format_too_large")


def test_uploads_beyond_their_room_wait_and_are_then_told_to_try_again(serve, monkeypatch):
    monkeypatch.setattr("api.web.guard.UPLOADS_MEGABYTES", 0)
    monkeypatch.setattr("api.web.guard._UPLOAD_PATIENCE", 0.1)
    referee = FakeReferee()
    client = serve(referee).client

    def check():
        return client.post("/api/check", files={"photo": photo()}, data={"card": "B"})

    referee.free.clear()
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(check)
        eventually(lambda: referee.looks)
        second = check()
        referee.free.set()
    assert (first.result().status_code, refused(second)) == (200, (429, "referee_busy"))
    eventually(lambda: check().status_code == 200)
