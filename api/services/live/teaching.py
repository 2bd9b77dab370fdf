"""What a table's corrections teach the referee about the objects of its home."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from api.services.live.errors import Conflict
from api.services.live.game import LiveGame
from api.services.live.looking import Looker
from api.services.live.model import Tools
from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.pieces import Placement
from engine.game.state import Phase
from engine.outcome import Outcome
from engine.problem import Problem
from verifier.judge.verdict import Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Correction:
    name: str | None = None
    colour: str | None = None
    properties: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Lesson:
    id: str
    picture: str
    correction: Correction


def correct(looker: Looker, game: LiveGame, placement_id: str, correction: Correction, tools: Tools) -> None:
    """The table says what the object is: it is remembered at once, and judged anew."""
    placement = game.state.placement(placement_id)
    if not game.state.shows_verdict(placement):
        raise IllegalAction("R15", "argument_too_early")
    if placement.picture is None:
        raise Conflict("lesson_needs_picture")
    if not _teach(looker, game, placement.picture, correction, tools):
        raise Problem("lesson_empty")
    with game.lock:
        if game.state.phase is not Phase.CLOSED:
            game.play(actions.Plead(placement.id, "" if correction.name else None))


def pending_lessons(game: LiveGame) -> Iterator[Lesson]:
    """Ask once the game is closed or left: until then a ruling may be a slip of the finger, soon undone."""
    for placement in game.state.placements:
        verdict = game.verdicts.get(placement.evidence or "")
        lesson_id = f"{placement.evidence}-{placement.ruling}"
        is_new = lesson_id not in game.lessons and not placement.awaits_verdict
        if verdict and placement.picture and is_new and (correction := implied_by_ruling(placement, verdict)):
            yield Lesson(lesson_id, placement.picture, correction)


def implied_by_ruling(placement: Placement, verdict: Verdict) -> Correction | None:
    """Only what the ruling makes certain, and the camera did not already know."""
    if placement.ruling is None or verdict.seen is None:
        return None
    doubted = [trait.trait for trait in verdict.traits if trait.outcome is not Outcome.YES]
    if placement.ruling:
        name = placement.claimed_name if verdict.claim and verdict.claim.outcome is not Outcome.YES else None
        return Correction(name, properties=dict.fromkeys(doubted, True)) if name or doubted else None
    if verdict.outcome is Outcome.NO or placement.same_object_as or placement.challenge or placement.claimed_name:
        return None  # the camera agreed, or it may have been refused for being used twice, late, or misnamed
    suspects = doubted or [trait.trait for trait in verdict.traits]
    return Correction(properties={suspects[0]: False}) if len(suspects) == 1 else None


def teach_from_ruling(looker: Looker, game: LiveGame, lesson: Lesson, tools: Tools) -> None:
    try:
        _teach(looker, game, lesson.picture, lesson.correction, tools)
    except Exception as error:  # a game goes on without its lesson, which is tried again at the next start
        log.warning("A lesson could not be kept: %s", error)
        game.lessons.add(lesson.id)
    else:
        game.note_lesson(lesson.id)


def _teach(looker: Looker, game: LiveGame, picture: str, correction: Correction, tools: Tools) -> bool:
    (rgb, mask), seen = game.pixels(picture), looker.observe(tools, game, picture)
    said = correction.name, correction.colour, correction.properties
    return tools.memory.teach(rgb, mask, seen, game.state.setup.language, *said) is not None
