"""Who gets in, and what each phone may do."""

import httpx
import pytest

from api.services.game.phones import MOST_PHONES
from tests.api.web.fakes import FakeReferee, HandCamera, photo
from tests.api.web.serving import events, eventually
from tests.api.web.table import Table, refused

OPEN_TO_PHONES = {
    "GET /api/health",
    "GET /api/app",
    "GET /api/events",
    "GET /api/translations/{language}",
    "GET /api/typed-card",
    "PUT /api/phone/seat",
    *(f"GET /api/games/{{game_id}}{rest}" for rest in ("", "/cards", "/likely-cards")),
    *(f"GET /api/games/{{game_id}}/{kind}/{{picture_id}}.jpg" for kind in ("pictures", "thumbnails")),
    *(f"POST /api/games/{{game_id}}/{what}" for what in ("actions", "photos", "pairs", "pairs/card")),
    "DELETE /api/games/{game_id}/pairs/half",
    *(f"{route} /api/phone-camera/{it}" for route, it in (("POST", "desk"), ("POST", "review"), ("GET", "review"))),
    "PUT /api/games/{game_id}/placements/{placement_id}/pleading",
}


@pytest.fixture
def served(serve):
    return serve(FakeReferee())


def routes(served, game_id):
    for path, methods in served.client.get("/openapi.json").json()["paths"].items():
        filled = path.replace("{game_id}", game_id).replace("{", "").replace("}", "")
        yield from ((f"{method.upper()} {path}", method, filled) for method in methods)


def test_nothing_listens_for_phones_until_they_are_turned_on_nor_after(served):
    assert served.client.get("/api/app").json()["phones"] == {"on": False, "url": None, "urls": [], "list": []}
    assert refused(served.client.get("/api/phones/qr.svg")) == (409, "phones_off")
    phone, first_url = served.phone(), served.join_url()
    assert served.client.get("/api/phones/qr.svg").text.startswith("<svg")
    served.client.put("/api/phones", json={"on": False})
    with pytest.raises(httpx.TransportError):
        phone.get("/api/app")
    assert served.join_url() != first_url
    assert refused(phone.get("/api/app")) == (401, "not_joined")


def test_without_the_secret_no_route_answers_and_with_it_only_a_players(served):
    table = Table(served.client)
    stranger, phone = served.stranger(), served.phone("Gina")
    assert stranger.get("/join/not-the-secret").headers["location"] == "/phone"
    assert not stranger.cookies
    for route, method, path in routes(served, table.id):
        if "translations" not in route:
            assert refused(stranger.request(method, path)) == (401, "not_joined"), route
        if route not in OPEN_TO_PHONES:
            assert refused(phone.request(method, path)) == (403, "host_only"), route
    assert table.game["phase"] == "playing"


def test_a_phone_sees_neither_the_secret_nor_the_camera_nor_other_games(serve):
    served = serve(FakeReferee(), HandCamera())
    earlier = Table(served.client)
    picture = earlier.placement(earlier.find("Gina"))["picture"]
    table, phone = Table(served.client), served.phone("Gina")
    status = phone.get("/api/app").json()
    assert (status["role"], status["phones"], status["camera"]) == ("phone", None, None)
    assert [phone.get(path).status_code for path in (earlier.path, picture, table.path)] == [404, 404, 200]
    assert refused(phone.post(f"{table.path}/photos", data={"frame": "now", "player": "Gina"})) == (403, "host_only")
    with events(phone, f"/api/events?game={earlier.id}") as stream:
        assert next(data for name, data in stream if name == "game")["id"] == table.id


def test_a_phone_acts_for_its_own_seats_only(served):
    table = Table(served.client, verdicts="instant")
    gina, leos = served.phone("Gina"), table.find("Léo", "no")
    table.find("Gina", by=gina)
    for kind, fields in {
        "draw": {"player": "Léo", "tier": "red"},
        "discard": {"player": "Léo"},
        "plead": {"placement": leos, "claimed_name": "spoon"},
        "vote": {"placement": leos, "player": "Léo", "accept": True},
        "call_challenge": {"caller": "Léo"},
    }.items():
        assert refused(table.attempt(kind, gina, **fields)) == (403, "not_your_seat"), kind
    for fields in ({"player": "Léo"}, {"placement": leos}):
        assert refused(table.send(photo(), gina, **fields)) == (403, "not_your_seat")
    for kind, fields in {
        "rule": {"placement": leos, "accept": False},
        "remove_object": {"placement": leos},
        "add_object": {"player": "Gina"},
        "place": {"player": "Gina", "card": {"id": 108}},
        "declare_discards": {"player": "Gina", "count": 0},
        "undo": {},
        "end_game": {},
    }.items():
        assert refused(table.attempt(kind, gina, **fields)) == (403, "host_only"), kind
    for sender in (gina, served.client):
        assert refused(table.attempt("judge", sender, placement=leos, verdict="yes")) == (403, "referee_only")
    table.do("end_game")
    assert refused(table.send(photo(), gina, player="Gina")) == (409, "game_stopped")


def test_a_slow_photo_never_lands_on_the_wrong_card(served):
    table, phone = Table(served.client), served.phone("Gina")
    table.do("draw", player="Gina", tier="red"), table.do("call_challenge"), table.do("start_challenge")
    assert refused(table.send(photo(), phone, player="Gina", meant_for="card")) == (409, "challenge_on")
    assert table.send(photo("no"), phone, player="Gina", meant_for="green").json()["challenge"]["attempts"]
    table.do("award_challenge", player="Léo")
    assert refused(table.send(photo(), phone, player="Gina", meant_for="green")) == (409, "challenge_over")
    assert refused(table.send(photo(), phone, player="Gina", meant_for="card")) == (409, "challenge_just_over")
    assert table.send(photo(), phone, player="Gina", meant_for="card_anyway").json()["players"][0]["square"] == 3


def test_seats_are_claimed_once_and_the_host_can_give_several(served):
    players = ["Gina", "Léo", {"name": "Bleus", "members": ["A", "B"]}]
    table = Table(served.client, players)
    first, second = served.phone("Gina"), served.phone()
    assert refused(second.put("/api/phone/seat", json={"player": "Gina"})) == (409, "seat_taken")
    assert refused(first.put("/api/phone/seat", json={"player": "Léo"})) == (409, "seat_fixed")
    served.phone("Bleus"), served.phone("Bleus")
    assert second.get("/api/app").json()["taken_seats"] == ["Gina", "Bleus"]

    second_id = second.get("/api/app").json()["phone"]["id"]
    served.client.put(f"/api/phones/{second_id}/seats", json={"seats": ["Gina", "Léo"]})
    table.find("Gina", by=second), table.find("Léo", by=second)
    assert first.get("/api/app").json()["phone"]["seats"] == []
    served.client.delete(f"/api/phones/{second_id}")
    assert refused(second.get(table.path)) == (401, "not_joined")


def test_a_phone_keeps_its_seat_through_a_new_scan_a_restart_and_a_rematch(served):
    table = Table(served.client)
    phone = served.phone("Léo")
    hand = table.do("draw", phone, player="Léo", tier="red")["players"][1]["hand"]
    phone.get(served.join_url())
    served.restart()
    with events(phone) as stream:
        assert next(stream)[1]["phone"]["seats"] == ["Léo"]
        assert next(stream)[1]["players"][1]["hand"] == hand
        assert served.client.get("/api/app").json()["phones"]["list"][0]["connected"]
    eventually(lambda: not served.client.get("/api/app").json()["phones"]["list"][0]["connected"])
    Table(served.client, ["Léo", "Gina"]).do("draw", phone, player="Léo", tier="green")


def test_phones_stay_off_after_a_restart_with_no_game_to_resume(served):
    table, phone = Table(served.client), served.phone("Léo")
    table.do("end_game"), table.do("close")
    served.restart()
    assert not served.client.get("/api/app").json()["phones"]["on"]
    served.join_url()
    assert refused(phone.get("/api/app")) == (401, "not_joined")


def test_phones_are_let_in_again_when_the_network_comes_back(serve, monkeypatch):
    monkeypatch.setattr("api.web.server._NETWORK_CHECK", 0.05)
    served = serve(FakeReferee())
    table, phone = Table(served.client), served.phone("Léo")
    network = served.networks.pop()
    eventually(lambda: served.client.get("/api/app").json()["phones"]["url"] is None)
    served.networks.append(network)
    eventually(lambda: served.client.get("/api/app").json()["phones"]["url"])
    table.do("draw", phone, player="Léo", tier="red")

    served.client.put("/api/phones", json={"on": False})
    served.networks.clear()
    assert refused(served.client.put("/api/phones", json={"on": True})) == (409, "phones_no_network")


def test_the_other_players_vote_on_what_the_table_shows(served):
    table = Table(served.client, ["Gina", "Léo", "Ana"])
    leo, ana, disputed = served.phone("Léo"), served.phone("Ana"), table.find("Gina", "no")
    table.judged(), table.do("end_game")
    table.move("examine", placement=disputed)
    assert leo.get(table.path).json()["count"]["beat"]["id"] == disputed
    table.do("vote", leo, placement=disputed, player="Léo", accept=True)
    placement = table.do("vote", ana, placement=disputed, player="Ana", accept=True)["placements"][0]
    assert (placement["verdict"], placement["ruling"], placement["settled"]) == ("no", True, True)


def test_scans_that_never_took_a_seat_do_not_fill_the_room(served):
    Table(served.client)
    seated, scanner, url = served.phone("Gina"), served.stranger(), served.join_url()
    for _ in range(MOST_PHONES + 1):
        scanner.cookies.clear()
        scanner.get(url)
    assert len(served.client.get("/api/app").json()["phones"]["list"]) == MOST_PHONES
    assert seated.get("/api/app").json()["phone"]["seats"] == ["Gina"]
