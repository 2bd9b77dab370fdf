"""Which marker dictionary suits our cards, and how well the cards are read. `--speed` times the reader instead."""

import argparse
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from api.render.faces import render_face
from api.services.decks import load_deck
from benchmarks.card_scenes import Camera, covered, overlap, photograph
from engine.cards.deck import Card, Deck
from verifier.cards.codes import family
from verifier.cards.layout import CARD_WIDTH, SLOTS
from verifier.cards.markers import stands_alone
from verifier.cards.reading import MarkerReader
from verifier.cards.squares import find_squares, guess_marker, sight
from verifier.imaging.decode import read_picture

DICTIONARIES = ("DICT_4X4_250", "DICT_5X5_1000", "DICT_6X6_1000", "DICT_APRILTAG_36H11")
CAMERAS = {
    "100 px": Camera(),
    "100 px, blurred, JPEG 40": Camera(blur=1.4, quality=40, noise=5),
    "100 px, 45°": Camera(slant=45),
    "67 px, 45°": Camera(width=67, slant=45),
    "67 px, 45°, blurred": Camera(width=67, slant=45, blur=1.1, quality=50, noise=5),
    "50 px, 45°": Camera(width=50, slant=45),
}
FACE_WIDTH = 252
PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "claims" / "photos"


def with_patterns(face, patterns):
    """The face with other markers of the same size in its four slots."""
    face = face.copy()
    for slot, bits in zip(SLOTS, patterns, strict=True):
        (left, top), (right, bottom) = (slot[[0, 2]] * FACE_WIDTH / CARD_WIDTH).round().astype(int)
        cells = np.pad(bits, 1).repeat(40, axis=0).repeat(40, axis=1).astype(np.float32)
        shades = cv2.resize(cells, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
        face[top:bottom, left:right] = (35 + 220 * shades)[..., None]
    return face


def lone_markers(rgb, markers):
    """The ids that would be believed with no other marker to bear them out."""
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    guesses = filter(None, (guess_marker(grey, square, markers) for square in find_squares(grey)))
    sightings = ((guess.marker, sight(grey, guess.corners, markers.bits[guess.marker])) for guess in guesses)
    return {marker for marker, sighting in sightings if sighting and stands_alone(sighting, marker, markers)}


def compare_dictionaries(face, count):
    print("| Dictionary | Mirror-proof ids |", " | ".join(CAMERAS), "| Wrong ids | Random patterns accepted |")
    for name in DICTIONARIES:
        markers, shares, wrong, fooled = family(name), [], 0, 0
        usable = np.array(markers.mirror_proof_ids())
        for camera in CAMERAS.values():
            found = 0
            for number in range(count):
                random = np.random.default_rng(number)
                ids = usable[(random.random(4) * len(usable)).astype(int)]
                read = lone_markers(photograph(with_patterns(face, markers.bits[ids]), camera, random)[0], markers)
                found += sum(marker in read for marker in ids)
                wrong += len(read - set(ids))
            shares.append(f"{found / count / 4:.1%}")
        for number in range(count):
            random = np.random.default_rng(number)
            patterns = random.random((4, markers.side, markers.side)) < 0.5
            fooled += len(lone_markers(photograph(with_patterns(face, patterns), Camera(), random)[0], markers))
        print(f"| {name} | {len(usable)} |", " | ".join(shares), f"| {wrong} | {fooled / count / 4:.1%} |")


def sightings(faces, camera, count, one_end=False, mirrored=False):
    for number in range(count):
        random = np.random.default_rng(number)
        card, face = faces[number * 7 % len(faces)]
        if one_end:
            face = covered(face, *((0.3, 1), (0, 0.7))[number % 2], random)
        yield card, *photograph(face[:, ::-1].copy() if mirrored else face, camera, random)


def read_cards(name, reader, faces, count, **how):
    cells, wrong, overlaps = [], 0, []
    for camera in CAMERAS.values():
        right = 0
        for card, rgb, corners in sightings(faces, camera, count, **how):
            seen = [found for found in reader.read(rgb) if found.text]
            right += [(found.card_id, found.text) for found in seen] == [(card.id, card.text)]
            wrong += sum(found.text != card.text for found in seen)
            overlaps += [overlap(found.corners, corners) for found in seen]
        cells.append(f"{right / count:.1%}")
    outline = f"{np.percentile(overlaps, 5):.2f}" if overlaps else ""
    print(f"| {name} |", " | ".join(cells), f"| {wrong} | {outline} |", flush=True)


def users_deck(word):
    return Deck(tuple(Card(card.id, card.tier, f"{word} {card.id}") for card in load_deck(None, "en").cards))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="cards for each condition")
    parser.add_argument("--only", choices=("dictionaries", "cards"))
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    ours, theirs = load_deck(None, "fr"), users_deck("mine")
    decks = (ours,) if arguments.speed else (ours, theirs)
    faces = {deck: [(card, render_face(card, deck, "fr", FACE_WIDTH)) for card in deck.cards] for deck in decks}
    reader, count = MarkerReader(ours), arguments.count
    if arguments.speed:
        return speed(reader, faces[ours])
    if arguments.only != "cards":
        compare_dictionaries(faces[ours][0][1], count)
    if arguments.only != "dictionaries":
        print("| Cards |", " | ".join(CAMERAS), "| Wrong cards | Overlap of the outline, 5th percentile |")
        read_cards("Built-in, whole", reader, faces[ours], count)
        read_cards("Built-in, one end", reader, faces[ours], count, one_end=True)
        read_cards("Built-in, mirrored", reader, faces[ours], count, mirrored=True)
        read_cards("User's, whole", MarkerReader(theirs), faces[theirs], count)
        read_cards("User's, one end", MarkerReader(theirs), faces[theirs], count, one_end=True)
        read_cards("User's, built-in deck loaded", reader, faces[theirs], count)
        read_cards("User's, another user's deck loaded", MarkerReader(users_deck("yours")), faces[theirs], count)
        photos = sorted(PHOTOS.glob("*.jpg"))
        false = Counter(card.text for photo in photos for card in reader.read(read_picture(photo).rgb))
        print(f"Cards found in {len(photos)} real photos that have none: {false.total()}")
    return None


def speed(reader, faces):
    crops = [rgb for _, rgb, _ in sightings(faces, Camera(), 32)]
    large = [rgb for _, rgb, _ in sightings(faces, Camera(width=312, blur=1.2), 16)]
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
