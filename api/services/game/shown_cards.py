"""What a face-up card under the camera means: the challenge's card, or that of an object whose card was unread."""

from api.services.common.pictures import box_of
from api.services.game.cards import read_card
from api.services.game.live_game import OWN_ID, LiveGame
from engine.cards.deck import Tier
from engine.cards.traits import parse_traits
from engine.game import actions
from engine.game.pieces import Challenge, Stage
from engine.game.setup import Cards
from engine.game.state import Phase
from verifier.cards.seen import SeenCard

_NAMINGS = (actions.StartChallenge, actions.NameChallengeCard)
_LAY_ON_IT = 0.3  # the overlap needed, as a fraction of the smaller of the object's box and the card's


def card_shown(game: LiveGame, card: SeenCard, size: tuple[int, int]) -> None:
    state = game.state
    if (showing := game.stage.showing) and showing.awaits == "card":
        game.stage.showing = None
        game.changed()
        name_card(game, showing.placement, card, even_if_known=True)
    elif _is_in_use(game, card):
        return
    elif state.challenge and state.setup.cards is Cards.PAPER and _is_for(game, state.challenge, card):
        named = read_card(game, card, state.challenge.tier)
        if named and named != state.challenge.card:
            game.play(actions.NameChallengeCard(named))
    elif state.phase is Phase.COUNTING:
        name_card(game, _unread_at(game, card, size), card)


def name_card(game: LiveGame, placement_id: str | None, card: SeenCard | None, even_if_known: bool = False) -> None:
    """Sets a placement's card. A known card is kept unless `even_if_known`, as the table may have typed it."""
    placement = game.state.find(placement_id or "")
    wanted = placement and (even_if_known or (placement.card is None and placement.challenge is None))
    if placement and wanted and (named := read_card(game, card, placement.tier)):
        game.play(actions.NameCard(placement.id, named))


def _is_for(game: LiveGame, challenge: Challenge, card: SeenCard) -> bool:
    one_trait = len(parse_traits(card.text or "")) == 1
    if not (card.tier is challenge.tier if card.tier else one_trait == (challenge.tier is Tier.GREEN)):
        return False
    if challenge.card is None:
        return True
    # Players put their own cards down at the call, so a card read before the hourglass started may be replaced.
    namings = [entry for entry in game.game.history if isinstance(entry.action, _NAMINGS)]
    named_by = next((entry for entry in reversed(namings) if getattr(entry.action, "card", None)), None)
    if named_by is None or not named_by.id.startswith(OWN_ID) or game.state.attempts(challenge.line):
        return False
    return challenge.stage is Stage.CALLED or named_by is not namings[-1]


def _is_in_use(game: LiveGame, card: SeenCard) -> bool:
    return any(placement.card and placement.card.text == card.text for placement in game.state.placements)


def _unread_at(game: LiveGame, card: SeenCard, size: tuple[int, int]) -> str | None:
    """The unread placement that lay where this card is, for when the watcher lost track of it, as after a restart."""
    likely = []
    for placement in game.state.unread:
        if area := game.pictures[placement.picture].area if placement.picture else None:
            box = box_of(area, size)
            if box.intersection(card.box).area > _LAY_ON_IT * min(box.area, card.box.area):
                likely.append(placement.id)
    return likely[0] if len(likely) == 1 else None
