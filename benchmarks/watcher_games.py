"""Simulated games for the watcher's benchmark, and the scoring of its events against their truth."""

import dataclasses
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from api.simulator.camera import CHEAP, OVERHEAD
from api.simulator.clip import Clip
from api.simulator.faces import Face, printed_face, text_face
from api.simulator.scenarios import Dealer, Habits, random_script
from api.simulator.script import Script
from api.simulator.sprites import Sprite, load_cutouts
from api.simulator.truth import Truth
from engine.cards.deck import Card, Deck, Tier
from engine.cards.words import fold
from verifier.imaging.geometry import Box

CUTOUTS = Path(__file__).resolve().parents[2] / "shared" / "cutouts"
LANGUAGE = "fr"
PLAINLY_SHOWN = 0.3  # seconds

# Model-labelled: French cards that each cut-out plainly meets, and plainly does not.
ANSWERS = {
    "banana": (("B", "comestible", "B + comestible"), ("V", "bleu", "B + violet")),
    "baseball": (("B", "rond", "B + rond"), ("F", "bleu", "comestible + vert")),
    "bell-pepper": (("P", "orange", "P + orange"), ("V", "blanc", "P + bleu")),
    "bread": (("comestible", "long", "comestible + long"), ("V", "vert", "T + bleu")),
    "hat": (("C", "C + creux"), ("V", "rouge", "C + vert")),
    "mouse": (("S", "S + plastique"), ("F", "jaune", "S + comestible")),
    "phone": (("T", "noir", "T + noir"), ("F", "blanc", "T + rouge")),
    "scissors": (("C", "bleu", "C + bleu"), ("V", "comestible", "C + jaune")),
    "sharpener": (("T", "petit", "T + petit"), ("V", "bleu", "T + vert")),
    "strawberry": (("F", "rouge", "F + rouge"), ("V", "blanc", "F + bleu")),
    "tape-dispenser": (("noir", "noir + plastique"), ("V", "jaune", "comestible + blanc")),
}
_TEXTS = sorted({text for answers in ANSWERS.values() for texts in answers for text in texts})
_TIERS = (Tier.GREEN, Tier.YELLOW, Tier.RED)
DECK = Deck(
    tuple(
        Card(number, _TIERS[1 + number % 2] if "+" in text else Tier.GREEN, text)
        for number, text in enumerate(_TEXTS * 3, start=1)
    )
)


@cache
def cutouts() -> list[Sprite]:
    return load_cutouts(CUTOUTS)


@cache
def _printed(card: Card) -> Face:
    return printed_face(card, DECK, LANGUAGE)


def _dealer(markers: bool) -> Dealer:
    def deal(sprite: Sprite, chance: random.Random) -> Face:
        text = chance.choice(chance.choice(ANSWERS[sprite.name]))
        card = chance.choice([card for card in DECK.cards if card.text == text])
        return _printed(card) if markers else text_face(text, card.points, chance.randrange(1000))

    return deal


def game(
    seed: int,
    cloth: str,
    markers: bool,
    cheap: bool = False,
    placements: int = 20,
    fps: float = 15,
    troubles: bool = False,
    players: int = 6,
) -> Clip:
    """The players play at once. The watcher analyses 15 frames a second, so by default no more are drawn."""
    script = random_script(
        cutouts(),
        _dealer(markers),
        placements,
        players,
        seed,
        Habits(pile_up=cheap, lingering=0.3 * troubles, troubles=troubles),
    )
    return Clip(script, dataclasses.replace(CHEAP if cheap else OVERHEAD, fps=fps), cloth)


def six_together(seed: int, markers: bool) -> Clip:
    """Six cards are laid at the same instant, and then six objects."""
    script, chance = Script(6, seed), random.Random(seed)
    for player, sprite in enumerate(chance.sample(cutouts(), 6)):
        card = script.lay_card(1, player, _dealer(markers)(sprite, chance), script.seats[player].zone.centre)
        script.place(3, player, sprite, card, chance.uniform(100, 300))
    return Clip(script, seconds=14)


@dataclass
class Score:
    counts: Counter[str] = field(default_factory=Counter)
    delays: list[float] = field(default_factory=list)
    faults: list[tuple[str, float, tuple[int, ...], str]] = field(default_factory=list)

    def add(self, other: "Score") -> None:
        self.counts.update(other.counts)
        self.delays += other.delays

    def table(self) -> str:
        counts = self.counts
        rows = [
            f"| {name} | {counts[part]} of {counts[whole]} | {counts[part] / max(1, counts[whole]):.1%} |"
            for name, (part, whole) in _ROWS.items()
            if counts[whole]
        ]
        late = ", ".join(f"{it:.2f} s" for it in np.percentile(self.delays or [0], (50, 95, 100)))
        return "\n".join(
            [*rows, f"| From the hand leaving to the verdict: median, 95th percentile, worst | {late} | |"]
        )


_ROWS = {
    "Placements found": ("placed found", "placed"),
    "False placements": ("placed falsely", "placed"),
    "Boxes that overlap the true one by 0.8": ("tight box", "placed found"),
    "Removals found": ("removed found", "removed"),
    "False removals, against placements": ("removed falsely", "placed"),
    "Card right, by marker": ("marker right", "marker"),
    "Card right, by text": ("text right", "text"),
    "Card right, where it showed for under 0.3 s or never": ("hidden right", "hidden"),
    "Card taken for another": ("wrong card", "placed found"),
    "Verdicts right": ("verdict right", "verdict"),
    "Verdicts unsure": ("verdict unsure", "verdict"),
    "Verdicts wrong": ("verdict wrong", "verdict"),
}


def score(truths: list[Truth], events: list[dict]) -> Score:
    """Of the lines of `referee watch --json`, each with the second at which it was `heard`.

    One matches if it comes after the deed, within 8 s of the hand leaving, and its box overlaps by 0.3.
    """
    result = Score()
    latest = {event["id"]: event for event in events if event["event"] in ("placed", "card")}
    for name in ("placed", "removed"):
        wanted = [truth for truth in truths if truth.event == name]
        reported = [event for event in events if event["event"] == name]
        result.counts[name] += len(wanted)
        candidates = [
            (truth.box.iou(Box(*event["object"]["box"])), truth, event)
            for truth in wanted
            for event in reported
            if truth.touched <= event["heard"] <= truth.hand_left + 8
        ]
        for iou, truth, event in sorted(candidates, key=lambda candidate: -candidate[0]):
            if iou >= 0.3 and truth in wanted and event in reported:
                wanted.remove(truth)
                reported.remove(event)
                result.counts[f"{name} found"] += 1
                if name == "placed":
                    result.delays.append(event["heard"] - truth.hand_left)
                    _score_placement(result, truth, latest[event["id"]], iou)
        result.counts[f"{name} falsely"] += len(reported)
        result.faults += [(f"missed {name}", truth.in_view, tuple(truth.box), truth.name) for truth in wanted]
        result.faults += [(f"false {name}", event["heard"], tuple(event["object"]["box"]), "") for event in reported]
    return result


def _score_placement(result: Score, truth: Truth, event: dict, iou: float) -> None:
    def fault(what: str, detail: object) -> None:
        result.faults.append((what, event["heard"], tuple(truth.box), f"{truth.name}: {detail}"))

    result.counts["tight box"] += iou >= 0.8
    if iou < 0.8:
        fault("loose box", f"{iou:.2f}")
    if truth.card is None or truth.piece.card is None or truth.piece.card.face is None:
        return
    read = event["card"]
    right = read is not None and fold(read) == fold(truth.card)
    how = "text" if truth.piece.card.face.id is None else "marker"
    group = how if truth.card_shown >= PLAINLY_SHOWN else "hidden"
    result.counts.update({group: 1, f"{group} right": int(right), "wrong card": int(read is not None and not right)})
    if not right and (read or group != "hidden"):
        fault("wrong card" if read else "no card", f"{truth.card} read as {read}, shown {truth.card_shown:.2f} s")
    if (outcome := event["verdict"]) and truth.name in ANSWERS:
        expected = "yes" if truth.card in ANSWERS[truth.name][0] else "no"
        verdict = "unsure" if outcome == "unsure" else "right" if outcome == expected else "wrong"
        result.counts.update(["verdict", f"verdict {verdict}"])
        if verdict != "right":
            fault(f"{verdict} verdict", f"{truth.card}, seen as {event['object']['name']}")
