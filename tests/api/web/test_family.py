"""Levels, hunts, dangerous things, awards and the family's box, through the routes."""

import pytest

from tests.api.web.fakes import FakeReferee, SeesThings
from tests.api.web.table import Table, refused

CHILD = {"name": "Zoé", "level": "child"}


def finish(table):
    table.judged(), table.do("end_game"), table.do("leave_to_camera")
    return table.do("close")


def test_a_new_game_has_its_head_starts_and_deals_by_itself_only_if_asked(serve):
    client = serve(FakeReferee()).client
    game = Table(client, [{"name": "Zoé", "head_start": 4}, "Léo"]).game
    assert (game["mode"], [(it["square"], it["hand"]) for it in game["players"]]) == ("race", [(4, None), (0, None)])
    assert all(player["hand"] for player in Table(client, auto_draw=True).game["players"])
    for bad in ({"head_start": 5}, {"head_start": -1}, {"head_start": 1.5}, {"head_start": True}, {"level": "baby"}):
        assert refused(client.post("/api/games", json={"players": [{"name": "Zoé", **bad}, "Léo"]}))[0] == 422
    for mode, count in (("race", 1), ("hunt", 0), ("hunt", 7), ("chase", 2)):
        assert refused(client.post("/api/games", json={"players": list("ABCDEFG"[:count]), "mode": mode}))[0] == 422


@pytest.mark.parametrize("language", ["en", "fr"])
def test_who_does_not_read_is_dealt_only_pictures(serve, language):
    table = Table(serve().client, [{"name": "Zoé", "reads": False}], mode="hunt", language=language)
    game, dealt = table.game, []
    while game["phase"] == "playing":
        dealt.append(game["players"][0]["hand"]["card"])
        game = table.do("discard", player="Zoé")
    assert len(dealt) > 40
    assert all(trait["colour"] or trait["pictogram"] for card in dealt for trait in card["traits"])


def test_a_hunts_record_is_the_best_finished_one_of_its_length(serve):
    served = serve(FakeReferee())

    def hunt(*verdicts, **setup):
        table = Table(served.client, ["Zoé"], mode="hunt", first_card="RED", **setup)
        assert table.game["players"][0]["hand"]["card"]["text"] == "red"
        for verdict in verdicts:
            table.find("Zoé", verdict, tier=None)
        game = finish(table)
        return game["hunt"]["finds"], game["hunt"]["record"]

    assert [hunt("yes", "no", "yes"), hunt("yes")] == [(2, None), (1, 2)]
    served.restart()
    assert [hunt(), hunt(house={"hunt_seconds": 60})] == [(0, 2), (0, None)]


def test_a_hunt_stops_by_itself(serve):
    table = Table(serve().client, ["Zoé"], mode="hunt", house={"hunt_seconds": 1})
    assert table.until(lambda game: game["phase"] == "counting")["ending"] == "time"


@pytest.mark.parametrize(
    ("players", "things", "warning"),
    [
        ([CHILD, "Léo"], {"kitchen_knife": 0.5, "table_knife": 0.4}, "On ne court pas avec un couteau !"),
        ([CHILD, "Léo"], {"kitchen_knife": 0.6, "spatula": 0.4}, None),
        (["Gina", "Léo"], {"kitchen_knife": 1.0}, None),
    ],
    ids=["surely a knife", "perhaps a knife", "no child"],
)
def test_a_child_is_told_of_a_sure_danger_at_once_even_while_verdicts_are_secret(serve, players, things, warning):
    table = Table(serve(SeesThings(**things)).client, players, language="fr")
    placement = table.placement(table.find("Léo", "unsure"))
    assert (placement["danger"] and placement["danger"].replace("\xa0", " "), placement["verdict"]) == (warning, None)


def test_everyone_gets_an_award_that_the_record_bears_out(serve):
    now = [1000.0]
    served = serve(SeesThings(pill_organiser=0.9), clock=lambda: now[0])
    table, found = Table(served.client, ["Gina", "Léo", "Zoé", "Sam", "Max"]), {}
    for player, verdict, seconds in (("Gina", "yes", 7), ("Léo", "no", 9), ("Zoé", "unsure", 30), ("Sam", "no", 2)):
        table.do("draw", player=player, tier="green")
        now[0] += seconds
        found[player] = table.find(player, verdict, tier=None)
    table.judged()
    assert table.do("end_game")["awards"] is None
    table.do("rule", placement=found["Zoé"], accept=True)  # with no plea
    table.do("plead", placement=found["Léo"], claimed_name="radish"), table.judged(), table.do("leave_to_camera")
    assert [tuple(award.values()) for award in table.do("close")["awards"]] == [
        ("fastest", "Gina", found["Gina"], 7),
        ("strangest", "Zoé", found["Zoé"], None),
        ("plea", "Léo", found["Léo"], None),
        ("nerve", "Sam", found["Sam"], None),
        ("sport", "Max", None, None),
    ]


def test_my_box_keeps_typed_cards_but_not_corrected_ones_nor_another_languages(serve):
    served = serve()

    def box(language="fr"):
        cards = served.client.get("/api/decks/my-box", params={"language": language}).json()["box"]
        return [(card["text"], card["points"]) for card in cards]

    table = Table(served.client, cards="paper", pawns="players", language="fr")
    table.do("place", player="Gina", card={"text": "épais"})
    table.do("place", player="Gina", card={"text": "C + voilet", "tier": "red"}, id="slip")
    table.do("name_card", placement="slip", card={"text": "C + violet", "tier": "red"})
    table.do("place", player="Léo", card={"id": 1})
    served.restart()
    assert (box(), box("en")) == ([("épais", 1), ("C + violet", 3)], [])

    later = Table(served.client, cards="paper", pawns="players", language="fr")
    later.do("place", player="Gina", card={"text": "Violet + C", "tier": "red"})
    assert len(served.client.get(f"{later.path}/cards").json()["box"]) == 2
    served.client.delete("/api/decks/my-box", params={"language": "fr", "text": "épais", "tier": "green"})
    assert box() == [("C + violet", 3)]
    served.client.delete("/api/decks/my-box", params={"language": "fr"})
    assert box() == []
