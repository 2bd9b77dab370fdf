"""A verdict never depends on what happens to be downloaded, and a plea can point."""

import threading
from dataclasses import replace

import pytest

from engine.outcome import Outcome
from models import on_demand
from models.errors import ConversionFailed, DownloadFailed, NetworkMissing
from models.network import Role
from models.on_demand import OnDemand
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.serving import eventually
from tests.api.web.table import Table, refused
from verifier.imaging.decode import BUDGET, decode_picture


class NeedsASecondOpinion(FakeReferee):
    """Its download waits for `arrives`, and fails with each of `failures` first."""

    def __init__(self, *failures):
        super().__init__()
        self.arrives, self.failures, self.is_on_disk, self.spots = threading.Event(), list(failures), False, []
        self.networks.answerer = OnDemand(Role.ANSWERER, lambda: self.is_on_disk, self._download)

    def _download(self, progress):
        if self.failures:
            raise self.failures.pop(0)
        progress("download_answerer", 0.4)
        self.arrives.wait(60)
        self.is_on_disk = True
        return "answerer"

    def decide(self, observation, card, language, name=None, spot=None):
        verdict = super().decide(observation, card, language, name)
        self.spots.append(spot)
        try:
            return verdict if card is None or self.networks.answerer.need() else None
        except NetworkMissing as missing:
            return replace(verdict, outcome=Outcome.UNSURE, awaits=(missing.role.value,))


def networks(client):
    return client.get("/api/app").json()["model"]["networks"]


def test_a_verdict_is_given_again_when_its_network_comes_unless_the_table_has_decided(serve):
    referee = NeedsASecondOpinion()
    table = Table(serve(referee).client, verdicts="instant")
    assert networks(table.client) == []
    waiting, ruled = table.find("Gina", "no"), table.find("Léo", "no")
    assert [table.placement(it)["verdict"] for it in (waiting, ruled)] == ["unsure"] * 2
    [shown] = eventually(lambda: networks(table.client))
    assert (shown["role"], shown["status"], shown["fraction"]) == ("answerer", "preparing", 0.4)
    table.do("rule", placement=ruled, accept=True)
    referee.arrives.set()
    eventually(lambda: table.placement(waiting)["verdict"] == "no")
    assert (table.placement(ruled)["verdict"], networks(table.client)) == ("unsure", [])


def test_it_is_given_again_after_a_failed_download_and_a_restart(serve, monkeypatch):
    referee = NeedsASecondOpinion(DownloadFailed("answerer_unreachable", model="blip", size=1))
    served = serve(referee)
    table = Table(served.client, verdicts="instant")
    placement = table.find("Gina", "yes")
    [shown] = eventually(lambda: networks(table.client))
    assert shown["status"] == "failed" and "internet" in shown["text"]
    served.finish_preparing(later := NeedsASecondOpinion())
    later.arrives.set()
    served.restart()
    eventually(lambda: table.placement(placement)["verdict"] == "yes")


def test_a_lasting_failure_shows_its_cause_and_is_tried_again_only_when_asked(serve, monkeypatch):
    monkeypatch.setattr(on_demand, "RETRY_AFTER", 0)
    referee = NeedsASecondOpinion(ConversionFailed("answerer_conversion_failed", cause="WinError 4551", log="x"))
    referee.arrives.set()
    table = Table(serve(referee).client, verdicts="instant")
    table.find("Gina", "yes")
    assert "WinError 4551" in eventually(lambda: networks(table.client))[0]["text"]
    placement = table.find("Léo", "yes")
    assert table.placement(placement)["verdict"] == "unsure"
    table.client.post("/api/model/retry").raise_for_status()
    eventually(lambda: table.placement(placement)["verdict"] == "yes")


@pytest.fixture
def pleading(serve):
    referee = NeedsASecondOpinion()
    referee.is_on_disk = True
    referee.arrives.set()
    served = serve(referee)
    table = Table(served.client, verdicts="instant")
    placement = table.find("Gina", "no")
    table.judged()
    return served, referee, table, placement


def test_a_plea_points_in_the_pixels_of_the_picture_and_outlives_a_restart(pleading):
    served, referee, table, placement = pleading
    table.do("plead", placement=placement, spot=[0.25, 0.5])
    assert table.placement(placement)["picture_size"] == [320, 240] and (80, 120) in referee.spots
    served.restart()
    assert table.placement(placement)["spot"] == [0.25, 0.5]


@pytest.mark.parametrize("spot", [[1.5, 0.5], [0.5], ["a", "b"]])
def test_a_spot_that_is_not_in_the_picture_is_refused(pleading, spot):
    _, _, table, placement = pleading
    assert refused(table.attempt("plead", placement=placement, spot=spot))[1] in ("spot_outside", "record_invalid")


class Downloads(FakeReferee):
    """Notes which networks are fetched. Each of `failures` comes first."""

    def __init__(self, *failures):
        super().__init__()
        self.fetched, self.failures = [], list(failures)
        self.networks.text, self.networks.answerer = map(self._network, (Role.TEXT, Role.ANSWERER))

    def _network(self, role):
        def download(progress):
            if self.failures:
                raise self.failures.pop(0)
            self.fetched.append(role)
            return role

        return OnDemand(role, lambda: role in self.fetched, download)


@pytest.mark.parametrize(
    ("options", "deck", "fetched"),
    [
        ({}, None, []),
        ({"cards": "paper"}, None, []),
        ({}, "C + purple", []),
        ({}, "with a handle", [Role.TEXT]),
        ({"cards": "paper", "pawns": "players"}, None, [Role.TEXT]),
        ({"shown": True}, None, [Role.TEXT]),
    ],
)
def test_the_text_encoder_is_fetched_only_for_the_box_or_a_deck_that_needs_it(serve, options, deck, fetched):
    referee = Downloads()
    served = serve(referee)
    if deck:
        file = {"file": ("ours.csv", f"tier,card\ngreen,{deck}\nyellow,red\nred,blue\n")}
        options = {"deck": served.client.post("/api/decks", files=file).raise_for_status().json()["id"]}
    served.client.post("/api/games", json={"players": ["Gina", "Léo"], **options}).raise_for_status()
    served.app.model.submit(lambda tools: None).result()
    eventually(lambda: not any(thread.name == "networks" for thread in threading.enumerate()))
    assert referee.fetched == fetched


def test_everything_is_fetched_on_request_and_a_failure_is_shown_once(serve, monkeypatch):
    referee = Downloads(DownloadFailed("text_unreachable", model="siglip", size=1))
    served = serve(referee)
    monkeypatch.setattr(served.app.model.detector, "is_prepared", lambda: True)

    def model():
        return served.client.get("/api/app").json()["model"]

    served.client.post("/api/model/prepare").raise_for_status()
    [failed] = eventually(lambda: model().get("networks"))
    assert (failed["role"], failed["status"], model()["works_offline"]) == ("text", "failed", False)
    served.client.post("/api/model/prepare").raise_for_status()
    eventually(lambda: model()["works_offline"])
    assert (referee.fetched, model()["networks"]) == ([Role.TEXT, Role.ANSWERER], [])


@pytest.mark.parametrize(("budget", "loads"), [(10**9, 1), (10**6, 2)])
def test_the_seldom_needed_networks_give_way_to_a_huge_picture_and_come_back(serve, monkeypatch, budget, loads):
    referee = Downloads()
    served = serve(referee)
    served.app.model.submit(lambda tools: referee.networks.answerer.open()).result()
    monkeypatch.setattr(BUDGET, "total", budget)
    decode_picture(photo("yes", size=(400, 300)))
    assert referee.networks.answerer.need() == Role.ANSWERER
    assert referee.fetched == [Role.ANSWERER] * loads
