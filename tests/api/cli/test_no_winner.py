"""What was never seen scores nothing, and no winner is named while it could change who wins."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.services.review.sittings import time_in_name
from engine import CountedCard, Player, Tally, final_count
from engine.cards.words import visible
from tests.api.cli.reviewing import reader, run  # noqa: F401
from tests.api.services.review.scenes import close_up
from tests.api.web.fakes import FakeReferee
from tests.api.web.serving import serve  # noqa: F401

UNDECIDED = "No winner yet: what could not be judged may change who wins."


@pytest.mark.parametrize("photo", ["gone.jpg", "cut.jpg"])
@pytest.mark.parametrize(("tier", "winners"), [("red", []), ("", []), ("green", ["Ana"])])
def test_a_claim_whose_photo_cannot_be_used_scores_nothing(run, photo, tier, winners):  # noqa: F811
    claims = f"photo,card,player,tier\na.jpg,B + yellow,Ana,yellow\n{photo},M + blue,Bob,{tier}\n"
    files = {"claims.csv": claims, "a.jpg": close_up("banana"), "cut.jpg": close_up("mug")[:900]}
    assert ("Ana wins!" if winners else UNDECIDED) in run("review", "claims.csv", "--report", "out", files=files).out
    standings = [{"player": "Ana", "points": 2}, {"player": "Bob", "points": 0}]
    assert run("score", "out/scores.csv", "--json").lines == [{"standings": standings, "winners": winners}]


@pytest.mark.parametrize("bobs", [".IMG_5.HEIC.icloud", "damaged.jpg", "empty table.jpg"])
def test_a_player_whose_photo_is_missing_may_still_win(run, reader, bobs):  # noqa: F811
    content = reader.photo() if "empty" in bobs else b"bplist00"
    ran = run(
        "review", "g", "--report", "out", files={"g/Ana/a.jpg": reader.photo(("banana", "B")), f"g/Bob/{bobs}": content}
    )
    assert f"Ana: 1\n  Bob: 0\n{UNDECIDED}" in ran.out
    assert bobs.strip(".").removesuffix(".icloud") in ran.out + ran.err
    assert run("score", "out/scores.csv", "--json").lines[0]["winners"] == []


def test_a_stand_in_beside_its_photo_is_nothing_missing(run, reader):  # noqa: F811
    files = {
        "g/Ana/a.jpg": reader.photo(("banana", "B")),
        "g/Ana/.a.jpg.icloud": b"",
        "g/Bob/b.jpg": reader.photo(("mug", "S")),
    }
    assert "Ana wins!" in run("review", "g", files=files).out


def test_a_messengers_photos_make_two_games_by_their_names(run, shared):  # noqa: F811
    out = run("review", str(shared / "reports" / "whatsapp")).out
    assert [line for line in out.splitlines() if "win" in line] == ["Bob wins!", "Ana wins!"]


@pytest.mark.parametrize(
    "name",
    [
        "WhatsApp Image 2026-12-20 at 18.00.10 (1).jpeg",
        "WhatsApp Image 2026-12-20 at 6.00.10\u202fPM.jpeg",
        "Image WhatsApp 2026-12-20 à 18.00.10_9f3c.jpg",
        "signal-2026-12-20-180010.jpg",
        "signal-2026-12-20-18-00-10-482.jpg",
        "photo_2026-12-20_18-00-10.jpg",
        "IMG_20261220_180010.jpg",
    ],
)
def test_the_time_in_a_photos_name(name):
    assert time_in_name(name) == datetime(2026, 12, 20, 18, 0, 10)


@pytest.mark.parametrize(
    "name", ["IMG-20261220-WA0001.jpg", "IMG_2026.jpg", "2026-13-45 at 99.00.00.jpg", "received_120261220180010.jpg"]
)
def test_a_name_with_no_time(name):
    assert time_in_name(name) is None


def test_invisible_characters_make_no_second_player(run, serve):  # noqa: F811
    sheet = "player,tier,verdict\nAna,yellow,yes\n\u202dAna\u202c,yellow,yes\nBob,red,yes\n"
    assert run("score", "s.csv", "--json", files={"s.csv": sheet}).lines[0]["standings"][0] == {
        "player": "Ana",
        "points": 4,
    }
    assert run("score", "t.csv", files={"t.csv": sheet.replace("Bob", "\u3164\u2066")}).status == 1
    client = serve(FakeReferee()).client
    for other, code in (("\u2068Ana\u2069", "player_twice"), ("\u200b\ufe0f", "player_unnamed")):
        assert client.post("/api/games", json={"players": ["Ana", other]}).json()["code"] == code


@pytest.mark.parametrize("name", ["Léo 👩\u200d🚀", "علی\u200cرضا", "Zoé ❤\ufe0f"])
def test_the_joiners_that_spell_a_name_stay(name):
    assert Player(visible(f"\u202a{name}\u202c")).name == name


@given(
    st.lists(
        st.lists(st.tuples(st.integers(1, 3), st.sampled_from(["yes", "no", None])), max_size=3), min_size=2, max_size=3
    ),
    st.randoms(),
)
def test_a_winner_that_is_named_wins_whatever_the_unjudged_turn_out_to_be(hands, random):
    def winners(hands):
        cards = ([CountedCard(points, it != "no", judged=it is not None) for points, it in hand] for hand in hands)
        return final_count(Tally(str(seat), tuple(it)) for seat, it in enumerate(cards)).winners

    settled = [[(points, it or random.choice(("yes", "no"))) for points, it in hand] for hand in hands]
    assert winners(hands) in ((), winners(settled))
