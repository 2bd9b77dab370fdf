import doctest
import json
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from api.translations import catalogue
from engine import Entry, Game, IllegalAction, InvalidRecord, Problem, from_record, to_record
from engine import actions as a
from engine.game.count import Step
from engine.game.rules import decide
from tests.engine.table import GREEN, NO, RED, YELLOW, YES, Table

ROOT = Path(__file__).parents[3]


def stored_game():
    """Written by version 1, with nearly every kind of event. Never edit it: users have such games."""
    return list(map(json.loads, Path(__file__).with_name("version_1.jsonl").read_text("utf-8").splitlines()))


def test_an_action_sent_twice_counts_once_even_after_it_was_undone():
    table = Table()
    placement = table.find("Gina", RED)
    assert table.game.play(a.Place("Gina"), id=placement, at=9) is table.game
    table.do(a.Undo())
    assert table.game.play(a.Place("Gina"), id=placement, at=9) is table.game
    with pytest.raises(IllegalAction, match="action_id_reused"):
        table.game.play(a.Discard("Gina"), id=placement, at=9)


def test_undo_takes_a_placement_back_with_its_verdict_but_keeps_other_verdicts():
    table = Table()
    earlier = table.find("Léo", GREEN)
    table.find("Gina", RED, YES)
    table.do(a.Judge(earlier, NO), a.Undo())
    assert [(it.id, it.verdict) for it in table.state.placements] == [(earlier, NO)]
    assert (table.state.square("Gina"), table.state.seat("Gina").hand.tier) == (0, RED)


def test_undo_reaches_past_what_others_did_unless_they_built_on_it():
    table = Table()
    ginas = table.find("Gina", RED)
    leos = table.find("Léo", YELLOW)
    table.do(a.Draw("Léo", GREEN), a.Undo(ginas))
    assert table.points() == {"Léo": 2, "Gina": 0}
    table.refuses(a.Undo(leos), None, "undo_blocked")
    table.refuses(a.Undo(ginas), None, "undo_nothing")


def test_undo_reopens_a_closed_game_and_stops_at_the_beginning():
    table = Table()
    table.do(a.EndGame(), a.Close(), a.Undo())
    assert table.state.phase == "counting"
    table.do(a.Undo(), a.Undo())
    table.refuses(a.Undo(), None, "undo_nothing")


def test_a_stored_game_replays_to_its_score_without_asking_any_rule(monkeypatch):
    monkeypatch.setattr(decide, "_RULES", {})
    records = stored_game()
    game = Game.replay(map(Entry.from_record, records))
    assert {account.player: account.points for account in game.state.ledger.accounts} == {
        "Léo": 3,
        "Ana": 1,
        "Gina": -1,
    }
    assert [entry.to_record() for entry in game.entries] == records


def test_newer_and_damaged_records_are_refused():
    first, *rest = stored_game()
    with pytest.raises(InvalidRecord, match="record_newer"):
        Entry.from_record({**first, "version": 2})
    with pytest.raises(InvalidRecord, match="record_invalid"):
        Game.replay(map(Entry.from_record, rest))
    first["events"][0]["rules_version"] += 1
    with pytest.raises(InvalidRecord, match="record_newer"):
        Game.replay([Entry.from_record(first)])


@pytest.mark.parametrize(
    "record",
    [
        {"type": "automatic"},
        {"type": "draw", "player": "Gina"},
        {"type": "draw", "player": "Gina", "tier": "blue"},
        {"type": "draw", "player": "\ud800", "tier": "red"},
        {"type": "start", "speed": 2},
        {"type": "declare_pawn", "player": "Gina", "square": True},
        {"type": "resume_hourglass", "seconds": float("nan")},
    ],
)
def test_an_ill_formed_request_is_refused(record):
    with pytest.raises(InvalidRecord):
        from_record(a.Action, record)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from([record["action"] for record in stored_game()[1:]]), st.data())
def test_any_json_in_a_request_is_read_or_refused_by_name(request_record, data):
    record = {**request_record, data.draw(st.sampled_from(sorted(request_record))): data.draw(JSON)}
    try:
        assert to_record(from_record(a.Action, record)) == record
    except Problem as problem:
        assert f"error.{problem.code}" in catalogue("en")


def test_every_refusal_and_ledger_step_is_worded():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py"))
    codes = re.findall(r'(?:IllegalAction|Warned)\((?:None|"R\d+"), "(\w+)"', source)
    assert len(codes) > 40
    assert {f"error.{code}" for code in codes} | {f"ledger.{step}" for step in Step} <= set(catalogue("fr"))


def test_the_public_names_exist_and_need_only_the_standard_library():
    assert all(getattr(engine, name) for name in engine.__all__)
    source = "".join(path.read_text("utf-8") for path in (ROOT / "engine").rglob("*.py"))
    imported = set(re.findall(r"^(?:from|import) (\w+)", source, re.MULTILINE)) - {"engine"}
    assert imported <= sys.stdlib_module_names - {"time", "datetime", "random", "os", "pathlib"}


def test_the_manuals_examples_run():
    results = doctest.testfile(str(ROOT / "docs" / "engine.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed
