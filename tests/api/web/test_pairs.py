"""Show and count, above the eyes: what is counted, what is waited for, and who may show."""

import time

import numpy as np
import pytest

from engine import Tier
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import events, eventually
from tests.api.web.table import Table, refused
from verifier.cards.seen import SeenCard
from verifier.detect.detection import Detected
from verifier.imaging.geometry import Box
from verifier.imaging.region import Region

CORNERS = np.float32([(10, 40), (110, 40), (110, 180), (10, 180)])
UNREAD = object()


class Count(Table):
    def __init__(self, served, monkeypatch):
        super().__init__(served.client, start=False, shown=True)
        self._found = Detected()
        monkeypatch.setattr(served.app.decks, "detect", lambda *_: self._found)

    def sending(self, card=None, thing=None, tier=None, player="Gina", by=None, **fields):
        cards = [SeenCard(CORNERS, None if card is UNREAD else card, tier, None, "text")] if card else []
        self._found = Detected([Region.of_box(Box(150, 60, 100, 100))] if thing else [], cards)
        files, data = {"photo": ("a.jpg", thing or photo())}, {"player": player, **fields}
        return (by or self.client).post(f"{self.path}/pairs", files=files, data=data)

    def show(self, *shown, **fields):
        return self.sending(*shown, **fields).raise_for_status().json()["remark"]

    def post(self, what, by=None, player="Gina", **body):
        return (by or self.client).post(f"{self.path}/pairs/{what}", json={"player": player, **body})

    @property
    def counted(self):
        return [(it["player"], it["card"]["text"]) for it in self.game["placements"]]

    @property
    def scores(self):
        return self.judged()["count"]["squares"]


class Clock:
    ahead = 0

    def __call__(self):
        return time.time() + self.ahead


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def served(serve, clock):
    return serve(FakeReferee(), clock=clock)


@pytest.fixture
def count(served, monkeypatch):
    return Count(served, monkeypatch)


def test_pairs_keep_a_running_score_and_are_not_heard_twice(count):
    assert count.game["count"]["stage"] == "pairs" and count.game["undo"] is None
    (
        count.show("S + round", photo("yes"), Tier.RED),
        count.show("blue", photo("no")),
        count.show("soft", photo("unsure")),
    )
    count.move("turn", player="Léo")
    count.show("T + long", photo("yes"), Tier.YELLOW, player="Léo")
    assert count.scores == {"Gina": 4, "Léo": 2}
    assert count.move()["count"]["stage"] == "declare"
    count.do("declare_discards", player="Gina", count=3)
    assert [beat["kind"] for beat in count.move()["count"]["beats"]] == ["total", "finale"]
    count.move("by_itself")
    assert count.move("by_itself")["standings"] == [{"player": "Léo", "points": 2}, {"player": "Gina", "points": 1}]
    assert count.game["phase"] == "closed"


@pytest.mark.parametrize("card_first", [True, False])
def test_one_after_the_other(count, card_first):
    halves = [({"card": "round"}, "no_object"), ({"thing": photo()}, "no_card")]
    (first, remark), (second, _) = halves if card_first else halves[::-1]
    assert count.show(**first) == remark == count.game["halves"]["Gina"]["remark"]
    assert count.counted == []
    assert count.show(**second) is None
    assert (count.counted, count.game["halves"]) == ([("Gina", "round")], {})


def test_half_a_pair_waits_neither_for_ever_nor_for_another_player(count, clock):
    count.show("round")
    assert count.show(thing=photo(), player="Léo") == "no_card"
    clock.ahead = 200
    count.until(lambda game: game["halves"] == {})
    assert (count.show(thing=photo()), count.counted) == ("no_card", [])


def test_what_is_still_held_up_is_counted_once(count):
    spoon = photo()
    count.show("round", spoon)
    assert [count.show("round", spoon), count.show("round", photo()), count.show("round")] == ["counted"] * 3
    assert count.show("round", spoon, player="Léo") == "counted"
    assert count.show(thing=spoon) == "counted"
    assert count.show("soft") == "no_object"  # and the spoon is not taken for its object
    assert count.show("soft", spoon) == "object_counted"
    assert count.show(thing=photo()) is None
    assert count.counted == [("Gina", "round"), ("Gina", "soft")]


def test_the_table_may_count_a_repeat_all_the_same(served, count):
    count.show("round", photo()), count.show("round", photo())
    assert refused(count.post("anyway", served.phone("Gina"))) == (403, "host_only")
    count.post("anyway").raise_for_status(), count.post("anyway").raise_for_status()
    assert count.counted == [("Gina", "round")] * 2


def test_a_card_is_typed_once_and_is_one_tap_in_the_next_game(served, monkeypatch):
    first = Count(served, monkeypatch)
    for text, tier in (("F + metal", "red"), ("S vert", "red"), ("blue", "green")):
        assert first.show(UNREAD, photo()) == "unread"
        first.post("card", card={"text": text, "tier": tier}).raise_for_status()
    second = Count(served, monkeypatch)
    second.show("blue", photo()), second.show(UNREAD, photo())
    offered = served.client.get(f"{second.path}/likely-cards", params={"player": "Gina"}).json()["cards"]
    assert [(it["text"], it["points"]) for it in offered] == [("S + vert", 3), ("F + metal", 3)]  # it is a green spoon
    second.post("card", card=offered[0]).raise_for_status()
    assert second.scores["Gina"] == 4


def test_a_phone_shows_only_its_own_pairs_and_only_while_the_count_asks(served, count):
    gina = served.phone("Gina")
    assert refused(count.sending("round", photo(), player="Léo", by=gina)) == (403, "not_your_seat")
    assert refused(count.sending("round", photo(), by=gina, at_laptop=True)) == (403, "host_only")
    for _ in range(2):  # the first answer was lost
        assert count.show("round", photo(), by=gina, id="one") is None
    gina.put("/api/phone/seat", json={"player": "Léo"}).raise_for_status()
    count.show("soft", photo(), player="Léo", by=gina)
    count.move()
    assert refused(count.sending("red", photo(), player="Léo", by=gina)) == (409, "pairs_over")
    assert count.counted == [("Gina", "round"), ("Léo", "soft")]


def test_a_restart_keeps_the_pairs_and_the_turn_and_a_late_pair_scores(served, count):
    count.show("round", photo()), count.move("turn", player="Léo"), count.judged()
    count.move(), count.move(), count.move("back")
    assert count.move("back")["count"]["stage"] == "pairs"
    count.show("soft", photo(), player="Léo"), count.judged()
    served.restart()
    assert (count.game["count"]["turn"], count.scores) == ("Léo", {"Gina": 1, "Léo": 1})
    assert refused(count.attempt("resume_game"))[0] == 409


def test_an_objection_waits_for_the_table_in_the_show(served, count):
    count.show("round", photo(), id="spoon"), count.show("soft", photo()), count.judged()
    assert count.do("dispute", served.phone("Léo"), placement="spoon", player="Léo")["count"]["beat"]["id"] == "spoon"
    count.move()
    shown = count.move()["count"]
    assert (shown["beat"]["id"], shown["awaits_table"]) == ("spoon", True)


@pytest.mark.parametrize("purpose", ["desk", "review"])
def test_a_phone_is_a_camera_only_while_the_hosts_screen_asks(served, purpose):
    phone, other = served.phone(), {"desk": "review", "review": "desk"}[purpose]

    def send(to):
        return phone.post(f"/api/phone-camera/{to}", files={"photo": ("a.jpg", photo())}, data={"player": "Léo"})

    with events(phone, f"/api/events?phone_camera={purpose}") as stream:
        next(stream)
        assert refused(send(purpose)) == (409, "phone_camera_closed")
    with events(served.client, f"/api/events?phone_camera={purpose}") as stream:
        next(stream)
        assert refused(send(other)) == (409, "phone_camera_closed")
        send(purpose).raise_for_status()
        assert served.client.get("/api/app").json()["phone_camera"]["latest"]["purpose"] == purpose
        assert phone.get("/api/app").json()["phone_camera"] == {"purpose": purpose, "latest": None}
    eventually(lambda: served.app.phone_camera.purpose is None)
    assert refused(send(purpose)) == (409, "phone_camera_closed")
    assert served.client.get("/api/review").json()["players"] == ["Léo"] * (purpose == "review")
