"""How well our printed cards are read. `--speed` times the reader instead."""

import argparse
import time
from collections import Counter

import numpy as np

from api.render.faces import render_face
from api.services.cards.deck_files import load_deck
from api.simulator.stills import card_photo
from benchmarks.card_faces import covered, outline_iou
from corpus.photos import claim_photos
from engine.cards.deck import Card, Deck
from verifier.cards.markers import MarkerReader
from verifier.imaging.decode import read_picture

CAMERAS = {
    "100 px": {},
    "100 px, blurred, JPEG 40": {"softness": 1.4, "quality": 40, "noise": 5},
    "100 px, 45°": {"slant": 45},
    "67 px, 45°": {"width": 67, "slant": 45},
    "67 px, 45°, blurred": {"width": 67, "slant": 45, "softness": 1.1, "quality": 50, "noise": 5},
    "50 px, 45°": {"width": 50, "slant": 45},
}
FACE_WIDTH = 252


def matches(faces, camera, count, one_end=False, mirrored=False):
    for number in range(count):
        random = np.random.default_rng(number)
        card, face = faces[number * 7 % len(faces)]
        if one_end:
            face = covered(face, *((0.3, 1), (0, 0.7))[number % 2], random)
        yield card, *card_photo(face[:, ::-1].copy() if mirrored else face, **camera, seed=number)


def read_cards(name, reader, faces, count, **how):
    cells, wrong, overlaps = [], 0, []
    for camera in CAMERAS.values():
        right = 0
        for card, rgb, corners in matches(faces, camera, count, **how):
            seen = [found for found in reader.read(rgb) if found.text]
            right += [(found.card_id, found.text) for found in seen] == [(card.id, card.text)]
            wrong += sum(found.text != card.text for found in seen)
            overlaps += [outline_iou(found.corners, corners) for found in seen]
        cells.append(f"{right / count:.1%}")
    outline = f"{np.percentile(overlaps, 5):.2f}" if overlaps else ""
    print(f"| {name} |", " | ".join(cells), f"| {wrong} | {outline} |", flush=True)


def users_deck(word):
    return Deck(tuple(Card(card.id, card.tier, f"{word} {card.id}") for card in load_deck(None, "en").cards))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="cards for each condition")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    ours, theirs = load_deck(None, "fr"), users_deck("mine")
    decks = (ours,) if arguments.speed else (ours, theirs)
    faces = {deck: [(card, render_face(card, deck, "fr", FACE_WIDTH)) for card in deck.cards] for deck in decks}
    reader, count = MarkerReader(ours), arguments.count
    if arguments.speed:
        return speed(reader, faces[ours])
    print("| Cards |", " | ".join(CAMERAS), "| Wrong cards | Overlap of the outline, 5th percentile |")
    read_cards("Built-in, whole", reader, faces[ours], count)
    read_cards("Built-in, one end", reader, faces[ours], count, one_end=True)
    read_cards("Built-in, mirrored", reader, faces[ours], count, mirrored=True)
    read_cards("User's, whole", MarkerReader(theirs), faces[theirs], count)
    read_cards("User's, one end", MarkerReader(theirs), faces[theirs], count, one_end=True)
    read_cards("User's, built-in deck loaded", reader, faces[theirs], count)
    read_cards("User's, another user's deck loaded", MarkerReader(users_deck("yours")), faces[theirs], count)
    photos = [photo.path for photo in claim_photos()]
    false = Counter(card.text for photo in photos for card in reader.read(read_picture(photo).rgb))
    print(f"Cards found in {len(photos)} real photos that have none: {false.total()}")
    return None


def speed(reader, faces):
    crops = [rgb for _, rgb, _ in matches(faces, {}, 32)]
    large = [rgb for _, rgb, _ in matches(faces, {"width": 312, "softness": 1.2}, 16)]
    frame = np.vstack([np.hstack(crops[row::4]) for row in range(4)])
    spread = np.pad(np.vstack([np.hstack(large[row::4]) for row in range(4)]), ((2, 2), (502, 502), (0, 0)), "edge")
    for name, pictures in (("one card", crops), ("32 cards, 1080p", [frame] * 5), ("16 cards, 12 MP", [spread] * 3)):
        times = []
        for picture in pictures:
            start = time.perf_counter()
            cards = reader.read(picture)
            times.append(time.perf_counter() - start)
        print(f"{name}: {np.median(times) * 1000:.0f} ms, {len(cards)} read")


if __name__ == "__main__":
    main()
