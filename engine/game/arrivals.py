"""Interpreting a new object on the table: a find, a challenge attempt, a find put back, or a question to ask."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.cards.deck import Card, Tier
from engine.game import actions, events
from engine.game.game import Entry, Game
from engine.game.pieces import Challenge, Stage
from engine.game.setup import Cards
from engine.game.state import Phase, State

GRACE = 3.0
"""Seconds after play stops in which an object still counts: it was laid in time, and the hand had yet to leave."""
STRAGGLERS = 5.0
"""Seconds after a challenge in which an object on no paper card was likely meant for it, not for the card in hand."""
PUT_BACK_WITHIN = 15.0
"""Seconds within which an object that is lifted and put down again is not a new find."""
IN_TIME = "in_time"
"""The `Question.reason` for an attempt that came in time, but was reported too late to be queued automatically."""
_ATTEMPTS = ("no_seat", "sand_ran_out", "not_saved", "doubtful")

Arrival = actions.Place | actions.Bring | actions.AddObject


@dataclass(frozen=True)
class Lifted:
    """A placement whose object was taken off the table."""

    placement: str
    at: float
    looks_the_same: bool
    """Whether the lifted object looks like the one that has just appeared."""


@dataclass(frozen=True)
class Question:
    """An object that cannot be assigned to a player until the table is asked."""

    player: str | None
    card: Card | None
    reason: str
    challenge: Tier | None
    """The line of the challenge that was on, or had just ended."""


@dataclass(frozen=True)
class Interpretation:
    """What a new object means. If no field is set, the game ignores the object."""

    action: Arrival | None = None
    put_back: str | None = None
    """The id of the earlier placement, if this is its object being put back."""
    question: Question | None = None


def arrival(state: State, player: str, card: Card | None = None, tier: Tier | None = None) -> Arrival:
    """The action for an object shown now: an attempt at the challenge, a find, or a late addition."""
    if _running(state):
        return actions.Bring(player)
    if state.phase in (Phase.READY, Phase.PLAYING):
        return actions.Place(player, card, tier)
    return actions.AddObject(player, card, tier)


def interpret(game: Game, player: str | None, card: Card | None, lifted: Iterable[Lifted], at: float) -> Interpretation:
    """Interprets an object put on `card` in `player`'s zone at time `at`. `lifted` is ordered latest first."""
    then = game.as_of(at)
    meant = _when_laid(then, player, card, lifted, at)
    if player and card and (challenge := then.state.challenge) and isinstance(meant.action, actions.Bring):
        was_won = any(it.won and it.at < at for it in game.state.attempts(challenge.line))
        # The players saw the win before the app did.
        if was_won and not (_may_be_for(challenge, card) or _is_played(game.state, card)):
            meant = Interpretation(actions.Place(player, card))
    if meant.question and meant.question.reason == "no_seat" and _has_ended_since(game, meant.question):
        return Interpretation(question=replace(meant.question, reason=IN_TIME))
    return dated(game, meant.action, at) if meant.action else meant


def dated(game: Game, action: Arrival, at: float) -> Interpretation:
    """The action to play now for an object that arrived at time `at`, so that it scores as it would have then."""
    then, now, action = game.as_of(at).state, game.state, replace(action, laid=at, occasion=None)
    if isinstance(action, actions.Bring):
        assert then.challenge
        if then.challenge.seconds_left(at) == 0:
            return Interpretation(question=question_of(then, action, "sand_ran_out"))
        if any(_is_the_tables_word(entry) for entry in takewhile(lambda it: it.at > at, reversed(game.history))):
            return Interpretation(question=question_of(then, action, IN_TIME))
        return Interpretation(replace(action, line=then.challenge.line))
    held, holds = then.holder(action.player).hand, now.holder(action.player).hand
    if held and held != holds and action.card in (None, held.card):
        is_free = held.card and not any(it.card == held.card for it in now.placements)
        return Interpretation(question=Question(action.player, held.card if is_free else None, "card_changed", None))
    if now.setup.cards is Cards.DEALT and not (held or action.card):
        return Interpretation(question=question_of(then, action, "hand_empty"))
    if isinstance(action, actions.Place) and (now.phase is not Phase.PLAYING or held != holds):
        tier = action.tier or (held.tier if held and not action.card else None)
        action = actions.AddObject(action.player, action.card, tier, action.picture, action.claimed_name, laid=at)
    return Interpretation(action)


def with_untrusted_time(state: State, action: Arrival) -> Interpretation:
    """Interprets an arrival whose timestamp cannot be trusted: the table is asked wherever the time matters."""
    if isinstance(action, actions.Bring):
        return Interpretation(question=question_of(state, action, IN_TIME))
    if state.ending:
        return Interpretation(question=question_of(state, action, "game_stopped"))
    return Interpretation(replace(action, laid=None))


def _when_laid(
    game: Game, player: str | None, card: Card | None, lifted: Iterable[Lifted], at: float
) -> Interpretation:
    state = game.state
    just_stopped = any(isinstance(it, events.ChallengeCalled | events.Ended) for it in _since(game, at - GRACE))
    if state.phase is Phase.CLOSED or (state.ending and not just_stopped):
        return Interpretation()  # objects are being slid off their cards
    card = None if _running(state) else card
    hand = state.holder(player).hand if player else None
    challenge = state.challenge or challenge_just_over(game, at)

    def ask(reason: str) -> Question:
        # Before the sand runs, only an object that came too late to be a find may be an attempt.
        is_attempt = _running(state) or reason.startswith("challenge_")
        return Question(player, card, reason, challenge.line if challenge and is_attempt else None)

    if not _running(state) and (former := _put_back(state, card, lifted, at)):
        # If the player holds a new card, the object may be meant for that card instead.
        return Interpretation(put_back=former, question=ask("put_back") if hand else None)
    if state.phase is Phase.PLAYING and challenge and _may_be_for(challenge, card):
        return Interpretation(question=ask("challenge_over"))
    if card and _is_played(state, card):
        return Interpretation(question=ask("card_on_table"))
    if state.challenge and not _running(state) and not just_stopped:
        return Interpretation(question=ask("challenge_on"))
    if player is None:
        return Interpretation(question=ask("no_seat"))
    if state.ending:
        return Interpretation(question=ask("game_stopped"))
    action = arrival(state, player, card)
    if isinstance(action, actions.AddObject) and state.setup.cards is Cards.DEALT and not (card or hand):
        return Interpretation(question=ask("hand_empty"))
    return Interpretation(action)


def about_a_doubtful_thing(game: Game, player: str | None, at: float) -> Question | None:
    """The question, if any, about a detection that may be only a pawn or a trick of the light.

    The detection lies on no card, so it matters only when finds need none: with a dealt card, or in a challenge.
    """
    then = game.as_of(at)
    action, state = _when_laid(then, player, None, (), at).action, then.state
    is_dealt = player is not None and state.setup.cards is Cards.DEALT and state.holder(player).hand is not None
    question = question_of(state, action, "doubtful") if action and (is_dealt or _running(state)) else None
    return replace(question, reason=IN_TIME) if question and _has_ended_since(game, question) else question


def question_of(state: State, refused: Arrival, reason: str) -> Question:
    """The question to ask the table about an arrival that could not be played."""
    if isinstance(refused, actions.Bring):
        return Question(
            refused.player, None, reason, refused.line or (state.challenge.line if state.challenge else None)
        )
    return Question(refused.player, refused.card, reason, None)


def answer(state: State, question: Question, player: str) -> Arrival | actions.AwardChallenge:
    """The action to play when the table answers that the object is this player's."""
    challenge = _challenge_of(state, question)
    if challenge and challenge.stage is Stage.RUNNING and question.reason in (*_ATTEMPTS, IN_TIME):
        return actions.Bring(player)
    if question.reason == IN_TIME or player == unseen_winner(state, question):
        return actions.AwardChallenge(player, question.challenge)
    return actions.AddObject(player, question.card)


def is_open(state: State, question: Question) -> bool:
    """Whether a question still matters. One about a finished challenge does only if the object may have won."""
    challenge = _challenge_of(state, question)
    is_spent = challenge and challenge.is_over and question.reason in _ATTEMPTS and not unseen_winner(state, question)
    return not (state.result or is_spent)


def unseen_winner(state: State, question: Question) -> str | None:
    """The player whom the table declared winner of the question's challenge, if their object has no picture."""
    challenge = _challenge_of(state, question)
    if challenge is None or not _may_be_for(challenge, question.card):
        return None
    return next((it.player for it in state.attempts(challenge.line) if it.won and it.picture is None), None)


def _has_ended_since(game: Game, question: Question) -> bool:
    challenge = _challenge_of(game.state, question)
    return challenge is not None and challenge.is_over


def _is_the_tables_word(entry: Entry) -> bool:
    """Whether the table itself awarded a challenge or ended the game, which the camera never overrides."""
    return isinstance(entry.action, actions.AwardChallenge | actions.EndGame)


def _put_back(state: State, card: Card | None, lifted: Iterable[Lifted], at: float) -> str | None:
    """The id of the placement whose object was lifted (to make room, or to show it) and is now put down again."""
    for it in lifted:
        if (former := state.find(it.placement)) and former.counts:
            is_soon = at - it.at < PUT_BACK_WITHIN
            if card == former.card if card else is_soon and it.looks_the_same:
                return former.id
    return None


def _is_played(state: State, card: Card) -> bool:
    """Whether this card is already on the table. Text may repeat, so only numbered and challenge cards match."""
    return any(it.counts and it.card == card and (card.id is not None or it.challenge) for it in state.placements)


def _may_be_for(challenge: Challenge, card: Card | None) -> bool:
    """Whether an object that lies on this card, or on none, may have been brought to the challenge."""
    if card is None:
        return True
    if challenge.card:
        return card.text == challenge.card.text
    return card.tier is challenge.tier if card.tier_known else challenge.tier.points > 1


def _running(state: State) -> bool:
    return state.challenge is not None and state.challenge.stage is Stage.RUNNING


def _challenge_of(state: State, question: Question) -> Challenge | None:
    return state.challenge_at(question.challenge) if question.challenge else None


def challenge_just_over(game: Game, at: float) -> Challenge | None:
    ends = [it for it in _since(game, at - STRAGGLERS) if isinstance(it, events.ChallengeWon | events.ChallengeLost)]
    return game.state.challenge_at(ends[-1].line) if ends else None


def may_be_a_straggler(game: Game, player: str, at: float) -> bool:
    """Whether a player acting at `at` may have missed the end of a challenge. Drawing since shows they did not."""
    then = game.as_of(at)
    if challenge_just_over(then, at) is None:
        return False
    ends = events.ChallengeWon | events.ChallengeLost
    since = takewhile(lambda entry: not any(isinstance(it, ends) for it in entry.events), reversed(then.history))
    return not any(isinstance(it.action, actions.Draw) and it.action.player == player for it in since)


def _since(game: Game, moment: float) -> list[events.Event]:
    """The events after `moment`, leaving out corrections to a challenge that had ended earlier."""
    recent = reversed(list(takewhile(lambda entry: entry.at > moment, reversed(game.history))))
    played = (it for it in recent if not (isinstance(it.action, actions.AwardChallenge) and it.action.line))
    return [event for entry in played for event in entry.events]
