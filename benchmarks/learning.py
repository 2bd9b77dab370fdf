"""Whether a lesson holds from another angle, and stays off other objects."""

import dataclasses
import itertools
import tempfile
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from api.services.check.referee import Referee, load_photo
from api.services.learning.lessons import lesson_of
from api.services.learning.memory import HomeMemory
from api.settings import Settings
from corpus.photos import CLAIMS, DATA, Labelled, claim_photos, read_rows
from engine.outcome import Outcome
from verifier.observe.learned import Gallery, KnownObject, outlined, ways_to_see
from verifier.observe.observation import Observation

WAYS = ("photo", "cut out and turned")
NICKNAME, CARD = "Zigomar", "Z"
"""No model can guess a family's own word, so a yes on this card comes from the lesson alone."""


@dataclasses.dataclass(frozen=True, eq=False)
class Shot:
    object: str
    photo: Labelled
    pictures: dict
    """The picture and its mask, by way of seeing."""
    seen: dict
    turned_again: Observation


def shoot(referee, photo, identity):
    """The photo as it is, and its object as the watcher would give it: without its table, and any way up."""
    rgb = load_photo(photo.path).rgb
    whole = referee.observer.observe(rgb)
    mask, degrees = outlined(whole, *rgb.shape[:2]), zlib.crc32(photo.path.name.encode()) % 360
    pictures = dict(zip(WAYS, ((rgb, None), turned(rgb, mask, degrees)), strict=True))
    seen = dict(zip(WAYS, (whole, referee.observer.observe(*pictures[WAYS[1]])), strict=True))
    return Shot(identity, photo, pictures, seen, referee.observer.observe(*turned(rgb, mask, degrees + 130)))


def turned(rgb, mask, degrees):
    height, width = mask.shape
    side = round(np.hypot(height, width))
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    turn[:, 2] += (side - width) / 2, (side - height) / 2
    cover = cv2.warpAffine(mask.astype(np.uint8), turn, (side, side)) > 0
    return cv2.warpAffine(rgb, turn, (side, side), borderMode=cv2.BORDER_REPLICATE), cover


def relation(taught, shown):
    if taught.object == shown.object:
        return "same object"
    return "same kind" if taught.photo.things == shown.photo.things else "other"


def report(referee, memory, shots, strangers):
    counts = defaultdict(Counter)
    for taught, way in itertools.product(shots, WAYS):
        memory.forget_all()
        memory.teach(*taught.pictures[way], taught.seen[way], "en", name=NICKNAME)
        for shown, other_way in itertools.product(shots, WAYS):
            is_repeat = shown is taught and way == other_way
            if is_repeat and way == "photo":
                continue
            count = counts["same photo" if shown is taught else relation(taught, shown), way == other_way]
            count.update(_outcome(referee, memory, shown.turned_again if is_repeat else shown.seen[other_way]))
        for seen in strangers if way == "photo" else ():
            counts["other photos", True].update(_outcome(referee, memory, seen))
    print("| Shown after one lesson | Seen | Trials | Lesson applied | The table is asked |")
    for (name, alike), count in sorted(counts.items()):
        cells = (f"{count[key]} ({count[key] / count['trials']:.1%})" for key in ("applied", "asked"))
        print(
            f"| {name} | {'the same way' if alike else 'the other way'} | {count['trials']} |", " | ".join(cells), "|"
        )
    untaught = [referee.judge.decide(seen, CARD, "en").outcome for shot in shots for seen in shot.seen.values()]
    print(f"Without a lesson, the card is a yes {untaught.count(Outcome.YES)} times in {len(untaught)}.")


def report_claims(referee, memory, shots):
    """Each photo in turn is judged in a home that was taught the true name and colour of all the others."""
    claims, before, after = defaultdict(list), Counter(), Counter()
    for row in read_rows(CLAIMS):
        claims[CLAIMS.parent / row["photo"]].append(row)
    views = {}
    for shot in shots:
        memory.forget_all()
        name, seen = referee.knowledge.lexicon[shot.photo.things[0]].names["en"][0], shot.seen["photo"]
        learned = memory.teach(*shot.pictures["photo"], seen, "en", name, shot.photo.colour)
        views[shot] = KnownObject(
            learned.id, lesson_of(learned), ways_to_see(referee.observer, *shot.pictures["photo"])
        )
    for shot in shots:
        seen = shot.seen["photo"]
        known = Gallery([views[other] for other in shots if other is not shot]).recognise(seen)
        for row in claims[shot.photo.path]:
            for count, lesson in ((before, None), (after, known and known.lesson)):
                taught = dataclasses.replace(seen, lesson=lesson)
                said = referee.judge.decide(taught, row["card"], row["language"], row["name"]).outcome.value
                count["unsure" if said == "unsure" else "right" if said == row["expected"] else "wrong"] += 1
    print("| Shared claims | Right | Unsure | Wrong |")
    for name, count in (("Untaught", before), ("Taught", after)):
        print(f"| {name} | {count['right']} | {count['unsure']} | {count['wrong']} |")


def _outcome(referee, memory, seen):
    likeliest = memory.likeliest(seen)
    if likeliest is None:
        return ["trials"]
    applied = referee.judge.decide(memory.recognise(seen, "en"), CARD, "en").outcome is Outcome.YES
    return ["trials", "applied" if applied else "asked"]


def main():
    identities = {row["photo"]: row["object"] for row in read_rows(DATA / "webcam_objects.csv")}
    webcam = [photo for photo in claim_photos() if photo.path.stem in identities]
    with tempfile.TemporaryDirectory() as home:
        settings = dataclasses.replace(Settings.read(), home=Path(home))
        referee = Referee.open(settings)
        chosen = [photo for photo in webcam if photo.held_out]
        shots = [shoot(referee, photo, identities[photo.path.stem]) for photo in chosen]
        print(f"{len(shots)} photos of {len({shot.object for shot in shots})} objects")
        others = (photo for photo in claim_photos() if photo not in webcam)
        strangers = [referee.observe_picture(load_photo(photo.path)) for photo in others]
        memory = HomeMemory(settings, referee)
        report(referee, memory, shots, strangers)
        report_claims(referee, memory, shots)


if __name__ == "__main__":
    main()
