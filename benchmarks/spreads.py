"""How photos are read: real cards, simulated spreads, photos from above, close photos, empty tables."""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from api.services.cards.deck_files import load_deck
from api.services.check.referee import Referee
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.settings import Settings
from api.simulator.cloths import CLOTHS
from api.simulator.stills import still_photo
from benchmarks.spread_cases import LANGUAGE, Case, Truth, make_case
from corpus.photos import SHARED, claim_photos, read_rows
from engine.cards.words import fold
from engine.outcome import Outcome
from verifier.imaging.decode import decode_picture, read_picture
from verifier.imaging.geometry import Box
from verifier.observe.survey import Pairing

MIN_OVERLAP = 0.5
SIZE = (2400, 1800)
PARTS = ("word-cards", "markers", "text", "overhead", "close", "empty")


def match(truth: Truth, pairings: Sequence[Pairing]) -> Pairing | None:
    if truth.box:
        return next((p for p in pairings if p.observation and p.box.iou(truth.box) >= MIN_OVERLAP), None)
    return next((p for p in pairings if p.card and p.card.box.iou(truth.card_box) >= MIN_OVERLAP), None)


def marks(truth: Truth, found: Pairing | None, referee: Referee) -> dict[str, bool]:
    """Each measure that applies to this place, and whether it was met."""
    read = found.card.text if found and found.card else None
    right = read is not None and truth.card is not None and fold(read) == fold(truth.card)
    if not truth.box:
        return {"bare cards reported as such": right and not found.observation}
    met = {"objects found": found is not None, "objects given a wrong card": read is not None and not right}
    if truth.card:
        met["all pairs found with the right card"] = right
    if truth.card_shows:
        met["pairs whose card shows, found with it"] = right
    elif not right:
        met["objects with a hidden card or none, reported as such"] = found is not None and read is None
    if read and truth.holds is not None:
        outcome = referee.judge.decide(found.observation, read, LANGUAGE).outcome
        met["wrong verdicts"] = outcome is (Outcome.NO if truth.holds else Outcome.YES)
        met["unsure verdicts"] = outcome is Outcome.UNSURE
    return met


def measure_spreads(reader: SpreadReader, referee: Referee, cases: Iterable[Case]) -> None:
    all_marks, extra = [], 0
    for case in cases:
        pairings = reader.read(decode_picture(case.jpeg, SPREAD_SIDE))
        matches = [match(truth, pairings) for truth in case.truths]
        all_marks += [marks(truth, found, referee) for truth, found in zip(case.truths, matches, strict=True)]
        extra += sum(pairing not in matches for pairing in pairings)
    print_shares(all_marks)
    print(f"  lines that match nothing laid: {extra}")


def overhead_boxes() -> dict[str, list[tuple[str, Box]]]:
    photos: dict[str, list[tuple[str, Box]]] = {}
    for row in read_rows(SHARED / "overhead" / "boxes.csv"):
        photos.setdefault(row["photo"], []).append((row["label"], Box(*(int(row[side]) for side in Box._fields))))
    return photos


def measure_overhead(reader: SpreadReader) -> None:
    all_marks, extra = [], 0
    for photo, laid in overhead_boxes().items():
        boxes = [pairing.box for pairing in reader.read(read_picture(SHARED / "overhead" / photo, SPREAD_SIDE))]
        for label, box in laid:
            kind = "coins found" if label == "coin" else "foods found"
            all_marks.append({kind: any(box.iou(found) >= MIN_OVERLAP for found in boxes)})
        extra += sum(all(box.iou(found) < MIN_OVERLAP for _, box in laid) for found in boxes)
    print_shares(all_marks)
    print(f"  other lines: {extra}")


def measure_word_cards(reader: SpreadReader) -> None:
    rows = read_rows(SHARED / "word-cards" / "words.csv")
    for photo in dict.fromkeys(row["photo"] for row in rows):
        words = {row["word"] for row in rows if row["photo"] == photo}
        pairings = reader.read(read_picture(SHARED / "word-cards" / photo, SPREAD_SIDE))
        read = [pairing.card.text.lower() for pairing in pairings if pairing.card and pairing.card.text]
        others, objects = [it for it in read if it not in words], sum(bool(it.observation) for it in pairings)
        print(f"  {photo}: {len(words & set(read))} of {len(words)} read; other readings {others}; {objects} objects")


def measure_close(reader: SpreadReader) -> None:
    counts = [len(reader.read(read_picture(photo.path, SPREAD_SIDE))) for photo in claim_photos() if photo.held_out]
    print_shares([{"one line": count == 1, "none": count == 0, "several": count > 1} for count in counts])


def measure_empty(reader: SpreadReader) -> None:
    stills = (still_photo(None, None, cloth, slant=slant) for cloth in CLOTHS for slant in (0, 30))
    print_shares([{"nothing found": not reader.read(decode_picture(still.jpeg()))} for still in stills])


def print_shares(all_marks: Sequence[dict[str, bool]]) -> None:
    totals = Counter(name for met in all_marks for name in met)
    for name, total in totals.items():
        count = sum(met.get(name, False) for met in all_marks)
        print(f"  {name}: {count} of {total} ({100 * count / total:.1f}%)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--spreads", type=int, default=40, help="with markers; there are half as many with text")
    parser.add_argument("--first-seed", type=int, default=0, help="the finder was developed on seeds from 1000")
    parser.add_argument("--weights", help="measure Ultralytics with these weights")
    arguments, settings = parser.parse_args(), Settings.read()
    referee = Referee.open(settings)
    reader = SpreadReader(referee, load_deck(None, LANGUAGE), LANGUAGE, settings, weights=arguments.weights)
    for part in arguments.only:
        print(part, flush=True)
        if part in ("markers", "text"):
            by_text = part == "text"
            seeds = arguments.first_seed + 500 * by_text + np.arange(arguments.spreads // (1 + by_text))
            measure_spreads(reader, referee, (make_case(int(seed), by_text, SIZE) for seed in seeds))
        else:
            {
                "word-cards": measure_word_cards,
                "overhead": measure_overhead,
                "close": measure_close,
                "empty": measure_empty,
            }[part](reader)


if __name__ == "__main__":
    main()
