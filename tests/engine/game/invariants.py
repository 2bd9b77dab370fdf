"""What must hold of any game, told from its events and its ledger rather than by the rules that make it hold."""

from collections import Counter

from engine import Outcome, events


def check_fair(game):
    state, scoring = game.state, scoring_placements(game.state)
    rulings, lost_since, swapped = said_of_each(game)
    for placement in scoring:
        accepted = rulings.get(placement.id)
        assert accepted is not False, "a refused object scores"
        assert accepted or placement.verdict is not Outcome.NO, "a no scores"
        if placement.id in lost_since and not accepted:
            assert placement.verdict is Outcome.YES, "a no was saved by a doubt"
            assert placement.id not in swapped, "a no was saved by another picture"
    for placement in state.placements:
        if placement.id in swapped and placement.id not in rulings and not placement.left_to_camera:
            assert placement.is_disputed, "another picture went unquestioned"
    unasked = Counter(it.card for it in scoring if it.card and it.card.id and not rulings.get(it.id))
    assert set(unasked.values()) <= {1}, "a card scores twice"
    assert set(Counter(it.challenge for it in scoring if it.challenge).values()) <= {1}, "a challenge scores twice"
    check_no_win_by_another_picture(game)


def scoring_placements(state):
    lines = (line for account in state.ledger.accounts for line in account.lines)
    return [state.placement(line.placement) for line in lines if line.step in ("match", "scored_late")]


def said_of_each(game):
    """The rulings in force; the objects pleaded after a no; those whose picture changed without consent."""
    rulings, verdicts, pictures, lost, swapped = {}, {}, {}, set(), set()
    for event in (event for entry in game.history for event in entry.events):
        match event:
            case events.Placed(placement=it, picture=picture):
                pictures[it] = picture
            case events.Judged(it, verdict):
                verdicts[it] = verdict
            case events.Pleaded(it, _, _, picture):
                lost |= {it} if verdicts.get(it) is Outcome.NO else set()
                swapped |= {it} if picture != pictures[it] else set()
                pictures[it] = picture
            case events.Ruled(it, accept):
                rulings[it] = accept
                lost, swapped = (lost - {it}, swapped - {it}) if accept else (lost, swapped)
            case events.CardReworded(placement=it):
                verdicts.pop(it, None)
            case events.CardNamed(placement=it, revision=revision) if revision:
                rulings.pop(it, None), verdicts.pop(it, None), lost.discard(it)
    return rulings, lost, swapped


def check_no_win_by_another_picture(game):
    swapped = set()
    for entry in game.history:
        for event in entry.events:
            match event:
                case events.Pleaded(placement=it) if entry.action.picture:
                    swapped.add(it)
                case events.Ruled(it, True):
                    swapped.discard(it)
                case events.ChallengeWon(placement=it):
                    assert it not in swapped, "another picture won a challenge"
