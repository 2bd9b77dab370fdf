"""Objects that are held up: whether the right one is chosen, and how its claims are judged. And nothing held at all."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from api.services.check.referee import Referee, load_photo
from benchmarks.accuracy import Result, print_tables
from corpus.made_claims import given_claims, made_claims
from corpus.photos import AMATEUR_CLAIMS, DATA, SHARED, Labelled, claim_photos, clip_frame, read_rows
from corpus.samples import Sample
from verifier.imaging.geometry import Box, Point, Rgb
from verifier.observe.observation import Observation
from verifier.observe.room import Room


def filmed() -> Iterator[tuple[Sample, Point, Rgb]]:
    """Squares cut from real clips, with a model-labelled point on the held object, and the clip's first picture."""
    for row in read_rows(DATA / "held.csv"):
        clip = SHARED / "footage" / f"{row['clip']}.mp4"
        rgb, first = clip_frame(clip, int(row["frame"])), clip_frame(clip, 0)
        whole = Box(0, 0, *rgb.shape[1::-1])
        x, y = round(float(row["x"]) * whole.width), round(float(row["y"]) * whole.height)
        frame = Box(x, y, 0, 0).square(min(whole[2:])).slid_into(whole)
        label = Labelled(clip, tuple(filter(None, row["things"].split("|"))), row["colour"])
        yield Sample("clips", 0, rgb[frame.slices].copy(), label), (x - frame.x, y - frame.y), first[frame.slices]


def photographed() -> Iterator[Sample]:
    rows = read_rows(AMATEUR_CLAIMS.with_name("photos.csv"))
    for row, photo in zip(rows, claim_photos(AMATEUR_CLAIMS), strict=True):
        if row["setting"] == "hand":
            yield Sample("amateur photos", 0, load_photo(photo.path).rgb, photo)


def at_laptop(referee: Referee, rgb: Rgb, *earlier: Rgb) -> Observation:
    return referee.subject_in(rgb, may_glance=False, room=Room(rgb, earlier)).seen


def main() -> None:
    referee, results = Referee.open(), []
    cases = [*filmed(), *((sample, None, sample.rgb[:1, :1]) for sample in photographed())]
    ways = {"a photo": lambda rgb, _: referee.subject_in(rgb).seen, "the laptop": partial(at_laptop, referee)}
    for way, observe in ways.items():
        random, chosen = np.random.default_rng(0), []
        for sample, point, room in cases:
            seen = observe(sample.rgb, room)
            chosen += [seen.fault is None and seen.box.iou(Box(*point, 1, 1)) > 0] if point else []
            for claim in list(given_claims(sample)) or made_claims(sample, referee, random):
                verdict = referee.judge.decide(seen, claim.card, claim.language, claim.name)
                results.append(Result(f"as {way}", sample.group, sample, claim, verdict))
        print(f"as {way}: the held object is chosen in {sum(chosen)} of {len(chosen)} clips' frames")
    print_tables(results)
    empty = [load_photo(path).rgb for path in sorted((SHARED / "reports" / "nothing-held").iterdir())]
    taken = [at_laptop(referee, rgb, earlier).shows_object for rgb in empty for earlier in (rgb, 0 * rgb)]
    print(f"\nnothing held, from the start or just come into view: {sum(taken)} of {len(taken)} taken")


if __name__ == "__main__":
    main()
