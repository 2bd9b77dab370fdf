"""An object is judged by the game as it was when it was laid, however late it is reported."""

import os
from contextlib import suppress
from random import Random

import pytest

from api.services.common.errors import Conflict
from api.services.game import arriving, final_count, unassigned
from api.services.game.live_game import Options
from api.services.game.timekeeping import tick
from engine import Card, Cards, HouseRules, IllegalAction, Mode, Outcome, Phase, Player, Setup, Tier, Verdicts
from engine import actions as a
from engine.game.arrivals import challenge_just_over, is_open
from tests.api.services.game.test_camera_events import GINA, LEO, Table, card

GAMES = int(os.environ.get("REFEREE_TEST_LAGGED_GAMES", "60"))
STEP = 0.5


def wait(table, clock, seconds):
    for _ in range(round(seconds * 10)):
        clock.now += 0.1
        tick(table.game)


def judge(table, verdict=Outcome.YES):
    while waiting := table.game.state.awaiting_verdict:
        table.game.play(a.Judge(waiting[0].id, verdict))


def points(table):
    return {account.player: account.points for account in table.game.state.ledger.accounts}


@pytest.fixture
def race(start_game):
    """Both hold a red card."""
    table = Table(start_game())
    table.game.play(a.Draw("Gina", Tier.RED)), table.game.play(a.Draw("Léo", Tier.RED))
    return table


@pytest.fixture
def challenge(race, clock):
    clock.now += 10
    race.game.play(a.CallChallenge()), race.game.play(a.StartChallenge())
    return race


@pytest.mark.parametrize("delay", [3.1, 60])
def test_an_object_laid_before_the_end_of_a_race_counts(race, clock, delay):
    clock.now += 10
    race.game.play(a.EndGame())
    clock.now += delay
    race.drop(GINA, ago=delay + 1)
    assert (points(race), race.unassigned) == ({"Gina": 3, "Léo": 0}, [])


def test_an_object_laid_before_the_end_of_a_hunt_counts_even_after_the_crowning(start_game, clock):
    hunt = Table(start_game(mode=Mode.HUNT, house=HouseRules(hunt_seconds=10)))
    wait(hunt, clock, 13.1)
    hunt.game.play(a.Close())
    hunt.drop(LEO, ago=4.1), judge(hunt)
    assert (hunt.game.state.phase, hunt.game.state.finds) == (Phase.COUNTING, 1)


def test_a_find_laid_before_a_challenge_is_no_attempt(challenge, clock):
    clock.now += 1
    challenge.drop(GINA, ago=2), judge(challenge)
    assert (points(challenge)["Gina"], challenge.game.state.attempts(Tier.GREEN)) == (3, ())


@pytest.mark.parametrize(("verdict", "winner", "score"), [(Outcome.YES, "Gina", 1), (Outcome.NO, None, 0)])
def test_an_attempt_laid_before_the_sand_ran_out_is_an_attempt(challenge, clock, verdict, winner, score):
    wait(challenge, clock, 47)
    challenge.drop(GINA, ago=8), judge(challenge, verdict)
    state = challenge.game.state
    assert (state.challenges[0].winner, points(challenge)["Gina"], challenge.unassigned) == (winner, score, [])
    assert state.seat("Gina").hand is not None


@pytest.mark.parametrize(("verdict", "winner"), [(Outcome.YES, "Gina"), (Outcome.NO, "Léo")])
def test_the_attempt_that_was_laid_first_wins_whichever_is_reported_first(challenge, clock, verdict, winner):
    clock.now += 10
    challenge.drop(LEO), judge(challenge)
    clock.now += 1
    challenge.drop(GINA, ago=2), judge(challenge, verdict)
    assert (challenge.game.state.challenges[0].winner, sum(points(challenge).values())) == (winner, 1)


def test_an_attempt_that_awaits_its_verdict_when_the_game_is_stopped_may_still_win(challenge):
    challenge.drop(GINA), challenge.game.play(a.EndGame()), judge(challenge)
    assert points(challenge)["Gina"] == 1


def test_an_object_on_its_own_card_after_the_winning_one_is_a_find_before_the_screen_knows(start_game, clock):
    table = Table(start_game(cards=Cards.PAPER))
    table.game.play(a.CallChallenge()), table.game.play(a.StartChallenge(Card(None, Tier.GREEN, "rond")))
    clock.now += 10
    table.drop(LEO, ago=3), judge(table), table.drop(GINA, card("B + bleu", Tier.RED), ago=1)
    assert points(table) == {"Gina": 3, "Léo": 1}


def test_an_attempt_that_came_before_the_tables_tap_is_a_question(app, challenge, clock):
    clock.now += 10
    challenge.game.play(a.AwardChallenge(None))
    challenge.drop(GINA, ago=1)
    (question,) = app.view(challenge.game)["unassigned"]
    app.assign_object(challenge.game, question["id"], "Gina")
    assert (challenge.game.state.challenges[0].winner, points(challenge)["Gina"]) == ("Gina", 1)


def test_a_find_whose_card_was_discarded_meanwhile_is_a_question_about_that_card(app, race, clock):
    held = race.game.state.seat("Gina").hand.card
    clock.now += 10
    race.game.play(a.Discard("Gina")), race.game.play(a.Draw("Gina", Tier.GREEN))
    race.drop(GINA, ago=1)
    (question,) = app.view(race.game)["unassigned"]
    app.assign_object(race.game, question["id"], "Gina")
    assert race.cards == [("Gina", held.text, 3)]


@pytest.mark.parametrize("order", [(GINA, LEO), (LEO, GINA)], ids=["in order", "the finish last"])
def test_what_came_after_the_finish_and_before_anyone_knew_is_put_to_the_table(start_game, clock, order):
    table = Table(start_game(cards=Cards.PAPER))
    for number in range(5):
        table.game.play(a.Place("Gina", tier=Tier.RED), f"find {number}")
        table.game.state.challenge and table.game.play(a.AwardChallenge(None))
    clock.now += 20
    table.game.play(a.Discard("Léo"))
    clock.now += 1
    for seat in order:
        table.drop(seat, card("rond", Tier.GREEN), x=300 * seat, ago=(2, 1.5)[seat])
    judge(table)
    (late,) = table.game.state.cards_of("Léo")
    assert (late.is_disputed, points(table)["Léo"]) == (True, 0)
    table.game.play(a.Rule(late.id, accept=True))
    assert points(table)["Léo"] == 1


def test_no_clock_runs_out_and_nobody_is_crowned_while_an_object_is_on_its_way(challenge, clock):
    game = challenge.game
    wait(challenge, clock, 39)
    arriving.expect(game, "shot", clock.now)
    wait(challenge, clock, 5)
    assert game.state.phase is Phase.CHALLENGE
    game.play(a.EndGame()), wait(challenge, clock, 0.1)
    with pytest.raises(Conflict, match="count_still_looking"):
        final_count.require_all_seen(game)
    wait(challenge, clock, arriving.LONGEST_WAIT)
    final_count.require_all_seen(game)


def test_no_question_gives_way_to_a_later_one(app, race, open_app):
    for _ in range(30):
        race.drop(None)
    assert len(open_app().games.get(race.game.id).stage.unassigned) == 30
    unassigned.dismiss(race.game, None)
    assert open_app().games.get(race.game.id).stage.unassigned == {}


def test_whatever_the_delays_the_result_is_that_of_the_game_with_none_or_the_table_was_asked(app, clock):
    with app.database.reading() as connection:
        connection.execute("PRAGMA synchronous = OFF")
    unasked = 0
    for seed in range(GAMES):
        random = Random(seed)
        setup = Setup(
            # A pile each: who is dealt the last card of a shared one is luck, which a delay may turn.
            tuple(Player(name, pile=tier) for name, tier in zip(("Gina", "Léo", "Ana"), Tier, strict=True)),
            cards=Cards.DEALT if seed % 2 else Cards.PAPER,
            verdicts=random.choice(list(Verdicts)),
            mode=Mode.HUNT if seed % 8 == 1 else Mode.RACE,
            house=HouseRules(8, hunt_seconds=40),
            auto_draw=True,
        )
        prompt, lagged = (Run(app, clock, setup) for _ in range(2))
        lagged.replay(prompt.improvise(random), random)
        assert lagged.result == prompt.result or lagged.has_asked, seed
        unasked += not lagged.has_asked
    assert unasked > GAMES / 3, f"asking must not be how it gets by: {unasked}"


class Run:
    """A script is a list of (step, action) and (step, (seat, card, verdict))."""

    def __init__(self, app, clock, setup):
        self.game, self._clock = app.games.create(setup, Options()), clock
        self._table, self._verdicts = Table(self.game), {}

    @property
    def result(self):
        state = self.game.state
        return points(self._table), state.finds, [(it.line, it.winner) for it in state.challenges if it.winner]

    @property
    def has_asked(self):
        state = self.game.state
        is_asking = any(is_open(state, it.question) for it in self.game.stage.unassigned.values())
        return is_asking or any(it.after_the_finish for it in state.placements)

    def improvise(self, random):
        """With no delay. What the table would be asked about is left out of the script, unless play has stopped."""
        script, called_at, last_step = [(0, a.Start())], None, random.choice((120, 10_000))
        self._do(a.Start())
        busy_until = [0, 0, 0]  # nobody finds anything within five seconds
        for step in range(1, 10_000):
            self._next_step()
            state, seat, deed = self.game.state, random.randrange(3), None
            called_at = (called_at or step) if state.challenge and state.challenge.stage == "called" else None
            last_step = min(last_step, step + 4) if state.ending else last_step
            if step > last_step:
                break
            if called_at and step - called_at > 14:
                deed = a.StartChallenge()
            elif step == last_step - 2 and not state.challenge:
                deed = a.EndGame()
            elif step < busy_until[seat] or self._has_just_ended_a_challenge():
                continue
            elif random.random() < 0.02:
                deed = a.Discard(state.seats[seat].player)
            elif random.random() < 0.15:
                paper = card(f"thing {step}", random.choice(list(Tier))) if state.setup.cards is Cards.PAPER else None
                deed = seat, paper, random.choice((Outcome.YES, Outcome.YES, Outcome.NO))
            asked, before = len(self.game.stage.unassigned), self.game.game
            if deed is None:
                continue
            self._do(deed), self._judge(0)
            if state.ending or (asked == len(self.game.stage.unassigned) and self.game.game is not before):
                script.append((step, deed))
                busy_until[seat] = step + 10
        self._finish()
        return script, step

    def replay(self, played, random):
        script, steps = played
        due = [(step + (0 if isinstance(it, a.Action) else random.randrange(8)), step, it) for step, it in script]
        for now in range(steps + 12):
            now and self._next_step()
            for _, step, deed in (it for it in due if it[0] == now):
                self._do(deed, (now - step) * STEP, random.randrange(3) * STEP)
            self._judge(0)
        self._finish()

    def _has_just_ended_a_challenge(self):
        """A late screen would still show it, and nobody plays their own card then."""
        return not self.game.state.ending and challenge_just_over(self.game.game, self._clock.now)

    def _next_step(self):
        self._clock.now += STEP
        tick(self.game)

    def _do(self, deed, ago=0, thinking=0):
        known = {it.id for it in self.game.state.placements}
        if isinstance(deed, a.Action):
            with suppress(IllegalAction):
                self.game.play(deed)
            if (challenge := self.game.state.challenge) and challenge.stage == "running" and not challenge.card:
                self.game.play(a.NameChallengeCard(Card(None, challenge.tier, f"for {challenge.line}")))
            return
        seat, paper, verdict = deed
        self._table.drop(seat, paper, ago=ago)
        for placement in (it for it in self.game.state.placements if it.id not in known):
            self._verdicts[placement.id] = verdict, self._clock.now + thinking

    def _judge(self, ahead):
        ready = (it for it in self.game.state.awaiting_verdict if self._verdicts[it.id][1] <= self._clock.now + ahead)
        if placement := next(ready, None):
            self.game.play(a.Judge(placement.id, self._verdicts[placement.id][0]))
            self._judge(ahead)

    def _finish(self):
        self._judge(60)
        self._do(a.EndGame())
