"""The time of a verdict beside the plain script, of a close look, a spread, a tap, a process, the preparation."""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import count
from pathlib import Path

import psutil

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.check.referee import Referee, load_photo
from api.services.check.spreads import SPREAD_SIDE, SpreadReader
from api.services.check.wording import verdict_json
from api.services.desk.desk import PICTURE_SIDE
from api.services.desk.picture import DeskPicture
from api.settings import Settings
from benchmarks.plain import Plain
from benchmarks.spread_cases import LANGUAGE, make_case
from corpus.look_claims import blind_claims
from corpus.photos import CLAIMS, SHARED, read_rows
from models.prepared import PreparedFolder
from models.record import find_record
from verifier.imaging.decode import read_picture
from verifier.imaging.resize import resize

ROUNDS = 3
REFEREE = (sys.executable, "-m", "api.cli.main")


def verdicts() -> None:
    """One claim for each photo. The sides take turns, so that a busy spell slows all three."""
    claims = list({claim["photo"]: claim for claim in read_rows(CLAIMS)}.values())
    referee, plain = Referee.open(), Plain()
    side = referee.encoder.record.image_side
    squares = {claim["photo"]: resize(load_photo(CLAIMS.parent / claim["photo"]).rgb, side, side) for claim in claims}

    def ours(claim: dict[str, str]) -> object:
        verdict = referee.check(CLAIMS.parent / claim["photo"], claim["card"], claim["language"], claim["name"])
        return verdict_json(verdict, referee.knowledge, claim["language"])

    def theirs(claim: dict[str, str]) -> object:
        return plain.holds(
            plain.encode(CLAIMS.parent / claim["photo"]), claim["card"], claim["language"], claim["name"]
        )

    sides = {
        "plain script": theirs,
        "whole verdict": ours,
        "bare encoder": lambda claim: referee.encoder.encode_picture(squares[claim["photo"]]),
    }
    for claim in claims:  # text vectors are cached on both sides
        plain.holds(referee.concepts.things[0], claim["card"], claim["language"], claim["name"])
        ours(claim)
    seconds: dict[str, float] = defaultdict(float)
    for turn in range(ROUNDS):
        for name, judge in sides.items():
            start = time.perf_counter()
            for claim in claims[turn::ROUNDS]:
                judge(claim)
            seconds[name] += time.perf_counter() - start
    for name, total in seconds.items():
        print(f"{name}: {1000 * total / len(claims):.1f} ms a photo")
    print(f"{seconds['plain script'] / seconds['whole verdict']:.2f} times as fast as the plain script")
    print(f"{seconds['whole verdict'] / seconds['bare encoder']:.2f} times the bare encoder's time")


def run(*words: object) -> tuple[float, float]:
    """Seconds, and the peak of resident megabytes with any child process, sampled 50 times a second."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*REFEREE, *map(str, words)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(member.memory_info().rss for member in (process, *process.children())))
        except psutil.NoSuchProcess:
            continue
        time.sleep(0.02)
    if process.returncode:
        sys.exit("The command failed.")
    return time.perf_counter() - start, peak / 1e6


def check(card: str = "C + violet") -> tuple[float, float]:
    return run("check", CLAIMS.parent / read_rows(CLAIMS)[0]["photo"], "--card", card, "--language", "fr")


def process() -> None:
    run("prepare")
    for card in ("C + violet", "sert à voyager", "avec du rouge", "avec du texte", "avec un chat dessus"):
        _, *runs = (check(card) for _ in range(6))
        seconds, megabytes = zip(*runs, strict=True)
        print(f"{card}: {statistics.median(seconds):.2f} s (slowest {max(seconds):.2f}), {max(megabytes):.0f} MB")


def opinion() -> None:
    """The second opinion alone: a new picture, and one question about it."""
    run("prepare")
    referee, memory = Referee.open(), psutil.Process().memory_info
    pictures = [load_photo(photo).rgb for photo in sorted({it.photo for it in blind_claims()})[:20]]
    before, start = memory().rss, time.perf_counter()
    answerer, seconds = referee.networks.answerer.open(), []
    print(f"loaded in {time.perf_counter() - start:.2f} s")
    for rgb in pictures:
        start = time.perf_counter()
        answerer.ask(answerer.encode(rgb), "does the object have a handle?")
        seconds.append(time.perf_counter() - start)
    megabytes = (memory().rss - before) / 1e6
    print(f"median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s, {megabytes:.0f} MB more")


def looks() -> None:
    """Blind claims, from the file to the reason, with every network loaded and no caption cached."""
    settings = Settings.read()
    for cached in PreparedFolder.of(find_record(settings.model), settings.cache).path.glob("texts-*.sqlite"):
        cached.unlink()
    referee, seconds = Referee.open(), defaultdict(list)
    for network in (referee.networks.text, referee.networks.answerer):
        network.open()
    for it in random.Random(0).sample(blind_claims(), 200):
        start = time.perf_counter()
        referee.describe(referee.check(it.photo, it.claim.card, it.claim.language), it.claim.language)
        seconds[it.claim.group].append(time.perf_counter() - start)
    for name, times in sorted(seconds.items()):
        print(f"{name}, {len(times)} times: median {statistics.median(times):.2f} s, longest {max(times):.2f} s")


def spread() -> None:
    """Simulated 12-megapixel photos of 12 places: the time with the networks loaded, and a whole review's memory."""
    reader = SpreadReader(Referee.open(), load_deck(None, LANGUAGE), LANGUAGE, Settings.read())
    for name, by_text in (("markers", False), ("text", True)):
        cases = (make_case(seed, by_text, (4000, 3000)) for seed in count())
        with tempfile.TemporaryDirectory() as folder:
            photos = [Path(folder, f"{number}.jpg") for number in range(5)]
            for photo, case in zip(photos, (case for case in cases if len(case.truths) == 12), strict=False):
                photo.write_bytes(case.jpeg)
            seconds = []
            for photo in (photos[0], *photos):  # the networks load at their first use
                start = time.perf_counter()
                reader.read(read_picture(photo, SPREAD_SIDE))
                seconds.append(time.perf_counter() - start)
            _, megabytes = run("review", photos[0], "--json", "--language", LANGUAGE)
        del seconds[0]
        print(f"{name}: median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s, {megabytes:.0f} MB")


def taps() -> None:
    """In referee mode, on every object of the real spreads, from the tap to the verdict."""
    settings, referee = Settings.read(), Referee.open()
    seconds = []
    readers = card_readers(load_deck(None, LANGUAGE), LANGUAGE, referee.knowledge, settings.threads)
    for photo in sorted((SHARED / "spreads").glob("*.jpg")):
        shown = DeskPicture(read_picture(photo, PICTURE_SIDE).rgb, referee.networks.finder, lambda _: readers)
        width, height = shown.size
        for box in (it.box for it in shown.subject(referee.observer, None).choices):
            start = time.perf_counter()
            subject = shown.subject(
                referee.observer, ((box.x + box.width / 2) / width, (box.y + box.height / 2) / height)
            )
            referee.judge.decide(subject.seen, "C + violet", LANGUAGE)
            seconds.append(time.perf_counter() - start)
    print(f"{len(seconds)} taps: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def preparation() -> None:
    """In an empty models' folder, but for the downloads."""
    run("prepare")
    settings = Settings.read()
    downloads = PreparedFolder.of(find_record(settings.model), settings.cache).downloads
    with tempfile.TemporaryDirectory() as cache:
        os.environ["REFEREE_CACHE"] = cache
        link = Path(cache) / downloads.relative_to(settings.cache)
        link.parent.mkdir()
        link.symlink_to(downloads)
        print("a first referee check: {:.0f} s, {:.0f} MB".format(*check()))
        print("then referee prepare: {:.0f} s, {:.0f} MB".format(*run("prepare")))
        size = sum(file.stat().st_size for file in Path(cache).rglob("*")) / 1e6
    print(f"{size:.0f} MB on disk, beside the downloads")


def main() -> None:
    parts = {part.__name__: part for part in (verdicts, looks, opinion, process, spread, taps, preparation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parts[parser.parse_args().part]
    with tempfile.TemporaryDirectory() as home:
        os.environ["REFEREE_HOME"] = home
        part()


if __name__ == "__main__":
    main()
