"""What each deed costs, and that nothing is lost when the networks are slow or fail."""

import threading

import pytest

from api.simulator.faces import text_face
from api.simulator.objects import drawn_object
from api.simulator.script import Script
from tests.api.services.watching.tables import BESIDE, SPOT, detector, face, film, of_kind, open_watch, story, watched
from verifier.track.advice import Advice
from verifier.track.events import CardSeen, Placed
from verifier.track.reports import Reporter
from verifier.track.zones import Zones, rectangle

APPLE, BANANA = drawn_object("apple"), drawn_object("banana")
FIRST_FRAME = 1
"""It is looked at once, for the people in it."""


def test_passing_arms_and_a_marked_card_in_an_ignored_area_cost_no_network(referee, calls):
    script = Script()
    script.lay_card(0, 0, face(), SPOT)
    script.place(1.4, 1, BANANA, BESIDE)
    events = watched(referee, film(script), zones=Zones(ignored=(rectangle(0, 0, 1, 1),)))
    assert (len(of_kind(events, CardSeen)), story(events)) == (1, [])
    assert calls == {"features": FIRST_FRAME}


def test_a_marked_card_beside_an_ignored_area_is_told_before_any_network(referee, calls, monkeypatch):
    script = Script()
    script.lay_card(0, 0, face(), SPOT)
    script.place(1.4, 1, BANANA, BESIDE)
    when_told, card_seen = [], Reporter.card_seen
    monkeypatch.setattr(Reporter, "card_seen", lambda *given: when_told.append(dict(calls)) or card_seen(*given))
    with open_watch(referee, zones=Zones(ignored=(rectangle(0.55, 0, 0.45, 1),))) as watch:
        events = [event for frame in film(script) for event in watch.feed(frame)] + watch.finish()
    assert (len(of_kind(events, CardSeen)), story(events)) == (1, [])
    assert when_told == [{"features": FIRST_FRAME}]
    assert calls == {"features": FIRST_FRAME + 1}


def test_a_cards_background_is_mapped_before_its_object_comes(referee, calls):
    script = Script()
    script.place(2, 0, APPLE, script.lay_card(0, 0, face(), SPOT), size=200)
    clip, events = film(script), []
    with open_watch(referee) as watch:
        for frame in clip:
            events += watch.feed(frame)
            assert not 1.7 < frame.time < 2 or calls == {"features": FIRST_FRAME + 1}
        assert story(events + watch.finish()) == ["apple"]
    assert calls["features"] == FIRST_FRAME + 2


def test_an_object_is_looked_at_once_its_text_card_is_read_once_and_its_removal_is_free(referee, calls):
    script = Script()
    card = script.lay_card(0, 0, text_face("A + red", points=3, seed=2), SPOT)
    script.remove(3, script.place(1.4, 0, APPLE, card, size=110))
    assert story(watched(referee, film(script))) == ["apple", "removed"]
    # The table, then the card, which is kept as the object's background, and then the object.
    assert (calls["features"], calls["words"], calls["naming"]) == (FIRST_FRAME + 3, 1, 1)


def test_while_the_networks_are_held_up_the_players_are_told_and_nothing_is_lost(referee, monkeypatch):
    script = Script()
    apple = script.place(1.3, 0, APPLE, script.lay_card(0, 0, text_face("A + red", points=3, seed=2), SPOT), size=200)
    script.place(1.6, 1, BANANA, script.lay_card(0.2, 1, face(), BESIDE), size=200)
    script.remove(3.4, apple, with_card=True)
    clip, go, mapped = film(script), threading.Event(), detector().mapper.map
    monkeypatch.setattr(detector().mapper, "map", lambda *given: go.wait(60) and mapped(*given))
    with open_watch(referee, live=True) as watch:
        assert story([event for frame in clip for event in watch.feed(frame)]) == []
        assert watch.advice == (Advice.BEHIND,)
        go.set()
        events = watch.finish()
        events += [event for later in range(6) for event in watch.feed(clip.frame(len(clip) + later))] + watch.finish()
    assert story(events) == ["apple", "banana", "removed"]
    placements = [event.placement for event in of_kind(events, Placed)]
    assert [it.card.text for it in placements] == ["A + red", face().card]
    for placement, truth in zip(placements, clip.truth, strict=False):
        assert placement.laid == pytest.approx(truth.touched, abs=0.45)


def test_a_look_that_fails_is_taken_again_and_costs_no_other_object(referee, monkeypatch, caplog):
    script = Script()
    script.place(0, 0, APPLE, SPOT)
    script.place(0, 1, BANANA, BESIDE)
    turns, mapped = iter([False, True]), detector().mapper.map
    monkeypatch.setattr(detector().mapper, "map", lambda *given: 1 / 0 if next(turns, False) else mapped(*given))
    assert sorted(story(watched(referee, film(script)))) == ["apple", "banana"]
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
