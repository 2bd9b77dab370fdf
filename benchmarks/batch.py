"""Long reviews, whole process against whole process: python -m benchmarks.batch speed|scale|copies"""

import argparse
import csv
import io
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from api.services.cards.deck_files import load_deck
from api.services.review import copies
from api.simulator.faces import printed_face, text_face
from api.simulator.objects import drawn_objects
from api.simulator.stills import spread
from corpus.photos import CLAIMS, read_rows
from verifier.imaging.decode import decode_picture

REVIEW = (sys.executable, "-m", "api.cli.main", "review", "--json")
PLAIN = (sys.executable, "-m", "benchmarks.plain")
COLUMNS = ("photo", "card", "language", "name")

Claim = dict[str, str]


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s  {self.cpu_seconds:6.1f} s of CPU  {self.peak_megabytes:5.0f} MB at most"


def timed(command: Sequence[str], claims: Path, home: Path) -> Run:
    """A run counts only if it answers every claim."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            [*command, claims], stdout=out, stderr=errors, env={**os.environ, "REFEREE_HOME": str(home)}
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, status
        out.seek(0), errors.seek(0)
        if status or len(out.readlines()) != len(read_rows(claims)):
            sys.exit(errors.read().decode())
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def _written(folder: Path, photos: Sequence[tuple[str, list[Claim]]], rounds: int) -> Path:
    folder.mkdir()
    with (folder / "claims.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        for turn in range(rounds):
            for number, (photo, claims) in enumerate(photos):
                name = f"{turn}-{number}.jpg"
                (folder / name).write_bytes((CLAIMS.parent / photo).read_bytes() + bytes(turn))
                writer.writerows({**claim, "photo": name} for claim in claims)
    return folder / "claims.csv"


def _shared_claims(photos: int | None) -> list[tuple[str, list[Claim]]]:
    by_photo: dict[str, list[Claim]] = {}
    for claim in read_rows(CLAIMS):
        by_photo.setdefault(claim["photo"], []).append(claim)
    return list(by_photo.items())[:photos]


def _warm_up(folder: Path, photos: Sequence[tuple[str, list[Claim]]], *commands: Sequence[str]) -> None:
    """Every claim on one photo: the programs' files are read once, and their text vectors are on disk."""
    claims = _written(folder / "warm", [(photos[0][0], [claim for _, claims in photos for claim in claims])], 1)
    for command in commands:
        timed(command, claims, folder / "warm-home")


def speed(folder: Path, count: int | None) -> None:
    photos = _shared_claims(count)
    _warm_up(folder, photos, PLAIN, REVIEW)
    claims = _written(folder / "photos", photos, 1)
    print(f"{len(photos)} photos, {len(read_rows(claims))} claims")
    print("plain script   ", plain := timed(PLAIN, claims, folder / "plain-home"), flush=True)
    print("referee review ", ours := timed(REVIEW, claims, folder / "home"), flush=True)
    print("the same again ", timed(REVIEW, claims, folder / "home"))
    print(f"{plain.seconds / ours.seconds:.2f} times as fast")


def scale(folder: Path, count: int | None) -> None:
    """The same photos ten times over, each time with other bytes, so that none comes from the cache."""
    photos, runs = _shared_claims(count or 100), []
    _warm_up(folder, photos, REVIEW)
    for rounds in (1, 10):
        runs.append(timed(REVIEW, _written(folder / f"x{rounds}", photos, rounds), folder / f"home-{rounds}"))
        print(f"{rounds * len(photos):5d} photos ", runs[-1], flush=True)
    few, many = runs
    print(f"time x {many.seconds / few.seconds:.2f}, memory x {many.peak_megabytes / few.peak_megabytes:.2f}")


def copy_margins(_: Path, count: int | None) -> None:
    """A spread of 16 saved again, against the same picture with one card changed and nothing else."""
    deck, same, changed = load_deck(None, "en"), [], []
    for seed in range(count or 8):
        chance = random.Random(seed)
        things, cards = chance.sample(drawn_objects(), 16), chance.sample(deck.cards, 17)
        letters = [text_face(letter) for letter in "ABCDEFGHIJKLMNOPR"]
        faces = letters if seed % 2 else [printed_face(card, deck, "en") for card in cards]
        one, other = (
            spread(list(zip(things, [*faces[:15], last], strict=True)), arrangement="beside", seed=seed).jpeg()
            for last in faces[15:]
        )
        changed.append(_gaps(one, other))
        same += [
            _gaps(one, _saved_again(one, *way)) for way in (("JPEG", 1600, 70), ("JPEG", 800, 60), ("WEBP", 2000, 75))
        ]
    print(f"{len(same)} copies differ by at most: thumbnail {max(it[0] for it in same):.0f}", end="")
    print(f" (limit {copies.THUMBNAILS_DIFFER_FROM}), close look {max(it[1] for it in same):.0f}")
    print(f"{len(changed)} changed cards differ by at least: close look {min(it[1] for it in changed):.0f}", end="")
    print(f" (limit {copies.PICTURES_DIFFER_FROM})")


def _saved_again(data: bytes, kind: str, side: int, quality: int) -> bytes:
    image, saved = Image.open(io.BytesIO(data)), io.BytesIO()
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    image.save(saved, kind, quality=quality)
    return saved.getvalue()


def _gaps(*photos: bytes) -> tuple[float, float]:
    small = (decode_picture(data, copies.SKETCH_SIDE).rgb for data in photos)
    one, other = (np.frombuffer(copies.thumbnail(rgb), np.uint8).astype(int) for rgb in small)
    close = (decode_picture(data, copies.CLOSE_LOOK_SIDE).rgb for data in photos)
    return float(np.abs(one - other).max()), copies.difference(*close)


if __name__ == "__main__":
    parts = {"speed": speed, "scale": scale, "copies": copy_margins}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--photos", type=int, help="take fewer, for a quick look")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[arguments.part](Path(scratch), arguments.photos)
