"""The server owns the final count, and dates what phones and the laptop send."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from api.services.game.photos import TRUSTED_FOR
from tests.api.web.fakes import FakeReferee, photo
from tests.api.web.table import Table, refused

BOX = {"cards": "paper", "pawns": "players", "webcam": False}


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def served(serve, clock):
    return serve(FakeReferee(), clock=clock)


def beat(game):
    return tuple(filter(None, game["count"]["beat"].values()))


@pytest.fixture
def counting(served):
    """Léo's good object, then Gina's doubtful one and her good one."""
    table = Table(served.client, ["Gina", "Léo", "Ana"])
    table.finds = [table.find("Léo"), table.find("Gina", "unsure"), table.find("Gina", "yes", "yellow")]
    table.do("draw", player="Ana", tier="green"), table.do("discard", player="Ana")
    table.judged(), table.do("end_game")
    return table


def test_the_show_goes_from_the_last_player_to_the_leader_and_crowns(counting):
    assert counting.game["count"]["stage"] == "stop"
    shown = [counting.move() for _ in range(5)]
    expected = [("total", "Ana"), ("haul", "Léo"), ("haul", "Gina"), ("object", "Gina", counting.finds[1]), ("finale",)]
    assert list(map(beat, shown)) == expected
    assert [game["count"]["plays_itself"] for game in shown] == [True, True, True, False, False]
    assert counting.game["undo"]["type"] == "end_game"
    assert (counting.move()["winners"], counting.game["count"]) == (["Gina"], None)
    reopened = counting.do("undo")["count"]
    assert (reopened["stage"], reopened["paused"]) == ("show", True)


def test_a_next_that_was_meant_for_an_earlier_screen_is_refused(counting):
    step = counting.move()["count"]["step"]
    counting.move(step=step)
    stale = counting.client.post(f"{counting.path}/count", json={"move": "next", "step": step})
    assert (refused(stale), beat(counting.game)) == ((409, "count_moved_on"), ("haul", "Léo"))


def test_a_restart_during_a_vote_changes_nothing_on_any_screen(served, counting):
    leo = served.phone("Léo")
    counting.move("examine", placement=counting.finds[1])
    before = counting.do("vote", leo, placement=counting.finds[1], player="Léo", accept=False)["count"]
    served.restart()
    assert counting.game["count"] == before
    assert before["squares"] == {"Gina": 3, "Léo": 1, "Ana": -1}


def test_a_removed_object_leaves_the_show_on_the_next_beat(counting):
    counting.move("examine", placement=counting.finds[1])
    assert beat(counting.do("remove_object", placement=counting.finds[1])) == ("finale",)


def test_the_show_waits_for_a_plea_and_hears_it_next_whichever_object_it_is_for(served, counting, clock):
    gina, pleaded = served.phone("Gina"), counting.finds[2]
    pleading = f"{counting.path}/placements/{pleaded}/pleading"
    counting.move()
    assert refused(served.phone("Léo").put(pleading, json={"on": True})) == (403, "not_your_seat")
    assert gina.put(pleading, json={"on": True}).json()["count"]["pleading"] == ["Gina"]
    assert beat(counting.move("by_itself")) == ("total", "Ana")
    count = counting.do("plead", gina, placement=pleaded, claimed_name="ladle")["count"]
    assert (count["pleas"], count["last_plea"]["placement"]) == ([pleaded], pleaded)
    clock.now += 200  # the phone fell silent
    counting.until(lambda game: game["count"]["plays_itself"] and not game["awaiting"])
    assert [beat(counting.move("by_itself")) for _ in range(2)] == [("object", "Gina", pleaded), ("haul", "Léo")]


def test_a_phone_declares_nothing_once_the_table_has_confirmed(served):
    table, gina = Table(served.client, **BOX), served.phone("Gina")
    table.do("end_game"), table.move(), table.do("declare_discards", gina, player="Gina", count=2), table.move()
    for kind, said in (("declare_discards", {"count": 0}), ("declare_pawn", {"square": 9})):
        assert refused(table.attempt(kind, gina, player="Gina", **said)) == (403, "declarations_confirmed")
    assert table.move("back")["count"]["stage"] == "declare"
    assert table.do("declare_discards", gina, player="Gina", count=1)["players"][0]["discards"] == 1


def test_a_pawn_left_as_offered_follows_a_mended_card_and_is_asked_about_for_a_missed_object(served):
    table = Table(served.client, **BOX)
    find = table.do("place", player="Gina", card={"text": "round"})["placements"][0]["id"]
    table.do("end_game"), table.move(), table.move()
    table.do("name_card", placement=find, card={"text": "B + blue", "tier": "red"})
    assert table.squares() == [3, 0]
    assert table.do("add_object", player="Gina", card={"text": "soft"})["count"]["pawns_in_doubt"] == ["Gina"]
    assert table.squares() == [3, 0]
    assert table.do("declare_pawn", player="Gina", square=4)["count"]["pawns_in_doubt"] == []


def test_a_plea_with_the_other_sides_object_casts_no_doubt_on_theirs(served):
    table, honest = Table(served.client), photo("yes")
    bluff, find = table.find("Gina", "no"), table.find("Léo", picture=honest)
    table.judged(), table.do("end_game"), table.send(honest, placement=bluff).raise_for_status()
    assert [table.placement(it)["same_object_as"] for it in (bluff, find)] == [find, None]


@pytest.fixture
def challenge(served, clock):
    table = Table(served.client, laptop=True, webcam=False, auto_draw=True)
    table.do("call_challenge"), table.do("start_challenge")
    return table


def shoot(table, verdict, **fields):
    return table.client.post(f"{table.path}/shots", files={"photo": ("a.jpg", photo(verdict))}, data=fields)


def test_presses_count_from_their_own_moment_however_long_the_line(challenge, clock):
    presses = {"Gina": (1036.8, "no"), "Léo": (1037.1, "yes")}
    clock.now = 1037.1
    for player, (at, _) in presses.items():
        challenge.client.put(f"{challenge.path}/presses/{player[0]}", json={"at": at}).raise_for_status()
    clock.now = 1043
    assert challenge.until(lambda game: game["is_catching_up"])["phase"] == "challenge"
    for player, (at, verdict) in presses.items():
        shoot(challenge, verdict, id=player[0], player=player, at=at, meant_for="green").raise_for_status()
    assert challenge.until(lambda game: game["phase"] == "playing")["challenges"][0]["winner"] == "Léo"


def test_a_press_just_after_a_challenge_takes_no_card_unless_its_player_insists(challenge, clock):
    challenge.do("award_challenge", player="Léo")
    clock.now += 2
    assert refused(shoot(challenge, "yes", player="Gina", meant_for="card")) == (409, "challenge_just_over")
    assert challenge.squares() == [0, 1]
    shoot(challenge, "yes", player="Gina", meant_for="card_anyway").raise_for_status()
    assert challenge.squares() == [1, 1]


def test_a_camera_opened_just_as_a_challenge_ended_takes_no_card(served, challenge, clock):
    challenge.do("award_challenge", player="Léo")
    clock.now += 9
    sent = challenge.send(photo(), served.phone("Gina"), player="Gina", meant_for="card", at=1009, asked_at=1000.2)
    assert refused(sent) == (409, "challenge_just_over")


@pytest.mark.parametrize(("delay", "finds", "questions"), [(4, 1, 0), (TRUSTED_FOR + 5, 0, 1)])
def test_a_phones_photo_taken_before_the_end_counts_or_is_asked_about_once(served, clock, delay, finds, questions):
    table, phone = Table(served.client, auto_draw=True), served.phone("Gina")
    seen = json.dumps({"card": table.game["players"][0]["hand"]["card"]["id"]})
    clock.now += 20
    table.do("end_game")
    clock.now += delay
    for _ in range(2):
        game = table.send(photo(), phone, id="one", player="Gina", meant_for="card", at=1019, occasion=seen).json()
    assert (len(game["placements"]), len(game["unassigned"])) == (finds, questions)
    assert refused(table.attempt("place", phone, player="Gina", laid=1019)) == (422, "record_invalid")


def test_a_hunt_waits_for_the_shot_that_is_being_looked_at(serve, clock):
    referee = FakeReferee()
    table = Table(serve(referee, clock=clock).client, ["Gina"], mode="hunt", house={"hunt_seconds": 10})
    clock.now += 9
    referee.free.clear()
    with ThreadPoolExecutor() as pool:
        shot = pool.submit(shoot, table, "yes", player="Gina", meant_for="card")
        table.until(lambda _: referee.looks)
        clock.now += 8
        assert table.until(lambda game: game["is_catching_up"])["phase"] == "playing"
        referee.free.set()
        shot.result().raise_for_status()
    assert table.until(lambda game: game["phase"] == "counting" and not game["awaiting"])["hunt"]["finds"] == 1
