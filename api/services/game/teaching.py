"""What a table asks the referee to remember of an object. A ruling teaches nothing: it holds for its game only."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from api.services.common.errors import Conflict
from api.services.game.live_game import LiveGame
from api.services.game.looking import GameObserver
from api.services.worker import Tools
from engine.game import actions
from engine.game.errors import IllegalAction
from engine.game.state import Phase
from engine.problem import Problem


@dataclass(frozen=True)
class Correction:
    name: str | None = None
    colour: str | None = None
    properties: Mapping[str, bool] = field(default_factory=dict)


def correct(observer: GameObserver, game: LiveGame, placement_id: str, correction: Correction, tools: Tools) -> None:
    """The table says what the object is: it is remembered at once, and judged anew."""
    placement = game.state.placement(placement_id)
    if not game.state.shows_verdict(placement):
        raise IllegalAction("R15", "argument_too_early")
    if placement.picture is None:
        raise Conflict("lesson_needs_picture")
    (rgb, mask), seen = game.pixels(placement.picture), observer.observe(tools, game, placement.picture)
    said = correction.name, correction.colour, correction.properties
    if tools.memory.teach(rgb, mask, seen, game.state.setup.language, *said) is None:
        raise Problem("lesson_empty")
    with game.lock:
        if game.state.phase is not Phase.CLOSED:
            game.play(actions.Plead(placement.id, "" if correction.name else None))
