"""How well cards that carry only text are read."""

import argparse
import string
from collections import Counter

import numpy as np

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.common.detecting import open_detector
from api.settings import Settings
from api.simulator.stills import card_photo
from benchmarks.card_faces import HAND_FONT_PACKAGES, HAND_FONTS, covered, designed_face, outline_iou, written_face
from engine.cards.words import fold
from verifier.knowledge.knowledge import Knowledge

FREE_TEXT = (
    *("à fermeture éclair", "magnétique", "tordu", "de Noël", "gonflable", "numéroté", "plus petit qu'une pomme"),
    *("magnetic", "inflatable", "from abroad", "has a zip", "triangular", "older than you", "wobbly"),
)
CONDITIONS = {
    "100 px": ({}, None),
    "100 px, slant of 45°": ({"slant": 45}, None),
    "100 px, blurred, JPEG 50": ({"softness": 1.1, "quality": 50, "noise": 5}, None),
    "67 px": ({"width": 67}, None),
    "300 px": ({"width": 300, "softness": 1.2}, None),
    "100 px, lower part covered": ({}, "lower"),
    "100 px, one side covered": ({}, "side"),
    "By hand, 130 px": ({"width": 130}, "hand"),
    "By hand, 300 px": ({"width": 300, "softness": 1.2}, "hand"),
}


def random_card(knowledge, random):
    """Traits drawn among all 26 letters, the colours, the properties and free text, in either language."""
    language = random.choice(("fr", "en"))
    colours = [term.label[language] for term in knowledge.colours.values()]
    properties = [term.label[language] for term in knowledge.properties.values() if len(term.label[language]) < 16]
    pools = (list(string.ascii_uppercase), colours, properties, FREE_TEXT)
    points = int(random.integers(1, 4))
    kinds = sorted(random.choice(4, min(points, 2), replace=False, p=(0.35, 0.3, 0.27, 0.08)))
    return points, [str(random.choice(pools[kind])) for kind in kinds]


def printed_lines(points, traits, capitals=True):
    lines = [f"{points} POINT{'S' * (points > 1)}"]
    for trait in traits:
        words = (trait.upper() if capitals or len(trait) == 1 else trait.capitalize()).split()
        half = (len(words) + 1) // 2
        wrapped = len(trait) > 12 and len(words) > 1
        lines += map(" ".join, (words[:half], words[half:]) if wrapped else (words,))
    return lines


def written_lines(points, traits, random):
    """People put two traits on one line or on two, and may leave the points out."""
    heading, *lines = printed_lines(points, traits)
    if len(lines) == len(traits) == 2 and len("".join(lines)) < 14 and random.random() < 0.5:
        lines = [" + ".join(lines)]
    elif len(lines) == len(traits) == 2 and random.random() < 0.4:
        lines = [lines[0], f"+ {lines[1]}"]
    return [*([[heading], [f"{points} PTS"], []][random.integers(3)]), *lines]


def scenes(knowledge, camera, cover, count, seed):
    for number in range(count):
        random = np.random.default_rng([seed, number])
        points, traits = random_card(knowledge, random)
        lines = printed_lines(points, traits, capitals=random.random() < 0.85)
        face = designed_face(lines, points, random, landscape=random.random() < 0.3)
        if cover == "hand":
            face = written_face(written_lines(points, traits, random), random)
        elif cover == "lower":
            face = covered(face, random.uniform(0.3, 0.8), 1, random)
        elif cover == "side":
            face = np.ascontiguousarray(np.rot90(covered(np.rot90(face), 0, random.uniform(0.2, 0.55), random), -1))
        yield (*card_photo(face, **camera, seed=seed * count + number), points, " + ".join(traits))


def outcome(cards, points, text):
    read = [card for card in cards if card.text]
    if not read:
        return "unread"
    right = all(
        list(map(fold, card.text.split("+"))) == list(map(fold, text.split("+")))
        and (card.tier is None or card.tier.points == points)
        for card in read
    )
    return "right" if right and len(read) == 1 else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="cards for each condition")
    parser.add_argument("--seed", type=int, default=2, help="the reader was developed on seed 1")
    parser.add_argument("--only", default="", help="the conditions whose name has these words")
    arguments = parser.parse_args()
    knowledge = Knowledge()
    readers, detector = card_readers(load_deck(None, "fr"), "fr", knowledge), open_detector(Settings.read())
    print("| Cards | Right | Unread | Wrong | Median overlap of the outline |\n|---|---|---|---|---|")
    for name, (camera, cover) in CONDITIONS.items():
        if arguments.only not in name:
            continue
        if cover == "hand" and not HAND_FONTS:
            print(f"| {name} | needs Debian's {HAND_FONT_PACKAGES} |")
            continue
        tally, overlaps = Counter(), []
        for rgb, corners, points, text in scenes(knowledge, camera, cover, arguments.count, arguments.seed):
            cards = detector.detect(rgb, readers).cards
            tally[outcome(cards, points, text)] += 1
            overlaps += [outline_iou(card.corners, corners) for card in cards]
        shares = " | ".join(f"{tally[kind] / arguments.count:.1%}" for kind in ("right", "unread", "wrong"))
        print(f"| {name} | {shares} | {np.median(overlaps):.2f} |", flush=True)


if __name__ == "__main__":
    main()
