"""A game as the screens and scripts see it. The order of the deal, and classic mode's verdicts, never leave here."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from api.render.pictograms import pictogram_of
from api.services.live import strays
from api.services.live.awards import awards
from api.services.live.dangers import warning
from api.services.live.game import LiveGame, Options, Stray, own_id
from api.services.score import standings_json
from api.services.wording import verdict_json
from api.translations import one_line, say
from engine.cards.deck import Card
from engine.cards.words import Language, fold
from engine.game import actions, events
from engine.game.errors import IllegalAction
from engine.game.game import Game
from engine.game.pieces import Challenge, Placement, Timer
from engine.game.records import to_record
from engine.game.setup import FINISH, LINES, Cards, Pawns, Player
from engine.game.state import Phase, State
from verifier.knowledge.knowledge import Knowledge
from verifier.knowledge.terms import Kind

Json = dict[str, Any]
_MOST_WARNINGS = 5


class GameViews:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._whole = lru_cache(8)(self._build)
        self._placements_text = lru_cache(8)(lambda *key: _compact(self._whole(*key)["placements"]))
        self._judgement = lru_cache(1024)(self._word)

    def of(self, live: LiveGame, current: bool) -> Json:
        """Every screen asks for the same version at once, so it is built once."""
        view, now = self._whole(live, live.version), live.clock()
        challenges = [_with_sand(challenge, now) for challenge in view["challenges"]]
        on = next((it for it in challenges if it["stage"] in ("called", "running")), None)
        return {**view, "now": now, "current": current, "challenge": on, "challenges": challenges}

    def text(self, live: LiveGame, current: bool) -> str:
        """As JSON. The placements are nearly all of it, and are spelt out once for all the screens."""
        view = self.of(live, current)
        placements = self._placements_text(live, view["version"])
        del view["placements"]
        return f'{_compact(view)[:-1]},"placements":{placements}}}'

    def card(self, card: Card | None) -> Json | None:
        if card is None:
            return None
        traits = []
        for trait in card.traits:
            meaning = self._knowledge.meaning(trait.text)
            colour = meaning.key if meaning.kind is Kind.COLOUR and not meaning.negated else None
            pictogram = None if colour else pictogram_of(trait.text)
            traits.append({"text": trait.text, "kind": meaning.kind.value, "colour": colour, "pictogram": pictogram})
        tier, points = (card.tier.value, card.points) if card.tier_known else (None, None)
        return {"id": card.id, "tier": tier, "text": card.text, "points": points, "traits": traits}

    def choices(self, deck: Iterable[Card], box: Iterable[Card]) -> Json:
        """The cards to pick from."""
        in_order = sorted(box, key=lambda card: (card.points, fold(card.text)))
        return {"cards": list(map(self.card, deck)), "box": list(map(self.card, in_order))}

    def _build(self, live: LiveGame, version: int) -> Json:
        game, stage = live.game, live.stage
        state, setup = game.state, game.state.setup
        awaiting = {placement.id for placement in state.awaiting_verdict if placement.picture}
        spotlight = stage.spotlight if stage.spotlight and state.find(stage.spotlight.placement) else None
        return {
            "id": live.id,
            "version": version,
            "created_at": game.entries[0].at,
            **to_record(live.options),
            **to_record(setup),
            "mode": setup.mode.value,
            "auto_draw": setup.auto_draw and setup.cards is Cards.DEALT,
            "minds_danger": setup.minds_danger,
            "hunt": _hunt(state, live.options.record) if setup.is_hunt else None,
            "tiers": to_record(setup.tiers),
            "phase": state.phase.value,
            "ending": to_record(state.ending),
            "starts_at": stage.starts_at if not state.started else None,
            "board": {"finish": FINISH, "lines": {tier.value: square for tier, square in LINES.items()}},
            "piles": {it.value: len(state.pile(it)) for it in setup.tiers} if setup.cards is Cards.DEALT else None,
            "players": [self._player(state, player) for player in setup.players],
            "placements": [self._placement(live, state, it, it.id in awaiting) for it in state.placements],
            "challenges": [self._challenge(state, challenge) for challenge in state.challenges],
            "unread": [placement.id for placement in state.unread],
            "unpriced": [placement.id for placement in state.unpriced],
            "unsettled": [placement.id for placement in state.unsettled],
            "runners_up": [placement.id for placement in state.runners_up],
            "awaiting": len(awaiting),
            "ledger": to_record(state.ledger) if state.ending else None,
            **(standings_json(state.ledger) if state.ending else {"standings": None, "winners": None}),
            "awards": to_record(awards(game, live.verdicts, self._knowledge.lexicon)) if state.result else None,
            "undo": _undo(game, live.options),
            "may_resume": live.options.origin == "live" and _may_resume(game),
            "warnings": _warnings(game),
            "strays": [_stray(live, state, stray) for stray in stage.strays.values() if strays.is_open(state, stray)],
            "shown_squares": stage.squares if state.ending else None,
            "spotlight": to_record(spotlight),
        }

    def _player(self, state: State, player: Player) -> Json:
        name, seat, holder = player.name, state.seat(player.name), state.holder(player.name)
        return {
            **to_record(player),
            "level": player.level.value,
            "head_start": player.head_start,
            "reads": player.reads,
            "pile": to_record(holder.pile),
            "next_pile": to_record(state.next_pile(name)),
            "square": state.square(name),
            "square_known": state.known_square(name) is not None,
            "reach": state.reach(name),
            "card_sum": state.card_sum(name),
            "discards": seat.discards,
            "declared_pawn": seat.declared_pawn,
            "hand": holder.hand and {"tier": holder.hand.tier.value, "card": self.card(holder.hand.card)},
            "drawable": to_record(state.drawable(name)),
            "may_move": state.setup.pawns is Pawns.PLAYERS and seat.may_move_for is not None and not state.ending,
        }

    def _challenge(self, state: State, challenge: Challenge) -> Json:
        return {
            "line": challenge.line.value,
            "tier": challenge.tier.value,
            "caller": challenge.caller,
            "stage": challenge.stage.value,
            "card": self.card(challenge.card),
            "deadline": challenge.deadline,
            "paused": challenge.is_on and challenge.paused_seconds is not None,
            "seconds_left": challenge.paused_seconds,
            "winner": challenge.winner,
            "attempts": [attempt.id for attempt in state.attempts(challenge.line)],
        }

    def _placement(self, live: LiveGame, state: State, placement: Placement, awaiting: bool) -> Json:
        facts = live.pictures.get(placement.picture or "")
        shown = state.shows_verdict(placement)
        return {
            "id": placement.id,
            "player": placement.player,
            "card": self.card(placement.card),
            "tier": to_record(placement.tier),
            "points": placement.points,
            "at": placement.at,
            "picture": picture_url(live.id, placement.picture),
            "thumbnail": picture_url(live.id, placement.picture, thumbnail=True),
            "former_picture": picture_url(live.id, placement.former_picture),
            "picture_size": facts and facts.size,
            "source": facts and facts.source,
            "area": live.stage.lying.get(placement.id),
            "claimed_name": placement.claimed_name,
            "challenge": to_record(placement.challenge),
            "won": placement.won,
            "counts": placement.counts,
            "held_back": placement.held_back,
            "awaiting": awaiting,
            "danger": placement.danger and warning(placement.danger, self._knowledge.lexicon, state.setup.language),
            "secret": not shown,
            **(self._outcome(live, placement, state.setup.language) if shown else _SECRET),
        }

    def _outcome(self, live: LiveGame, placement: Placement, language: Language) -> Json:
        unexplained = placement.verdict is not None and placement.evidence is None
        note = "app.not_judged" if placement.picture else "app.no_picture"
        return {
            "revision": placement.revision,
            "verdict": to_record(placement.verdict),
            "stands": placement.stands,
            "ruling": placement.ruling,
            "left_to_camera": placement.left_to_camera,
            "disputed": placement.is_disputed,
            "contested": placement.contested,
            "settled": placement.is_settled,
            "votes": dict(placement.votes),
            "same_object_as": placement.same_object_as,
            "same_card_as": placement.same_card_as,
            "needs_consent": placement.needs_consent,
            "doubt_forfeited": placement.doubt_forfeited,
            "judgement": self._judgement(live, placement.evidence) if placement.evidence else None,
            "note": say(note, language) if unexplained else None,
        }

    def _word(self, live: LiveGame, evidence: str) -> Json:
        return verdict_json(live.verdicts[evidence], self._knowledge, live.state.setup.language, details=True)


_SECRET: Json = {
    **dict.fromkeys(("revision", "verdict", "stands", "ruling", "same_object_as", "same_card_as", "judgement", "note")),
    **dict.fromkeys(("left_to_camera", "disputed", "contested", "settled", "needs_consent", "doubt_forfeited"), False),
    "votes": {},
}


def picture_url(game_id: str, picture_id: str | None, thumbnail: bool = False) -> str | None:
    return picture_id and f"/api/games/{game_id}/{'thumbnails' if thumbnail else 'pictures'}/{picture_id}.jpg"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _hunt(state: State, record: int | None) -> Json:
    seconds = state.setup.house.hunt_seconds
    timer = state.timer or Timer(None, seconds)
    return {
        "seconds": seconds,
        "deadline": timer.deadline,
        "seconds_left": timer.paused_seconds,
        "finds": state.finds,
        "record": record,
    }


def _with_sand(challenge: Json, now: float) -> Json:
    if challenge["stage"] != "running" or challenge["deadline"] is None:
        return challenge
    return {**challenge, "seconds_left": max(0.0, challenge["deadline"] - now)}


def _undo(game: Game, options: Options) -> Json | None:
    entry = game.undoable
    # Undoing a pause would let the sand run out for all the time that it lasted.
    if entry is None or isinstance(entry.action, actions.PauseHourglass):
        return None
    if options.origin == "review" and entry.at == game.entries[0].at:  # it came with the photos
        return None
    action = to_record(entry.action)
    about = game.state.find(action.get("placement") or "")
    player = action.get("player") or action.get("caller") or (about and about.player)
    return {"id": entry.id, "type": action["type"], "player": player}


def _may_resume(game: Game) -> bool:
    if game.state.phase is not Phase.COUNTING:
        return False
    try:
        game.play(actions.ResumeGame(), id=own_id(), at=game.entries[-1].at)
    except IllegalAction:
        return False
    return True


def _warnings(game: Game) -> list[Json]:
    language, found = game.state.setup.language, []
    for entry in game.history:
        for event in entry.events:
            if isinstance(event, events.Warned):
                text = one_line(say(f"error.{event.code}", language, rule=event.rule, player=event.player))
                found.append((entry.at, f"{entry.id}-{event.code}", event.code, event.player, text))
    return [dict(zip(("at", "id", "code", "player", "text"), it, strict=True)) for it in found[-_MOST_WARNINGS:]]


def _stray(live: LiveGame, state: State, stray: Stray) -> Json:
    winner = strays.unseen_winner(state, stray)
    question, player = ("won_challenge", winner) if winner else (stray.reason, stray.player)
    return {
        "id": stray.picture.id,
        "picture": picture_url(live.id, stray.picture.id),
        "area": stray.picture.facts.area,
        "player": stray.player,
        "reason": stray.reason,
        "text": say(f"app.stray_{question}", state.setup.language, player=player),
    }
