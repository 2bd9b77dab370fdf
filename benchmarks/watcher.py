"""The table watcher: real clips as files, simulated games streamed live, one through the app, and its memory."""

import argparse
import csv
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from api.capture.opening import open_source
from api.services.check.referee import Referee
from api.services.common.detecting import open_detector
from api.services.watch import Watch
from api.settings import Settings
from api.simulator.clip import Clip
from api.simulator.cloths import CLOTHS
from benchmarks.watcher_games import DECK, LANGUAGE, Score, game, score, six_together
from corpus.photos import SHARED

REFEREE = str(Path(sys.executable).with_name("referee"))
TIMED_CLIPS = ("orion-breakfast", "seedo-blocks", "orion-rearrange", "okami-snack", "demodiffusion-toy")
GAME_MINUTES = 15


def files(_: argparse.Namespace) -> None:
    """Whole processes. What one takes over a clip of a single frame is its start."""

    def seconds(path: Path) -> float:
        began = time.perf_counter()
        subprocess.run([REFEREE, "watch", path, "--json"], check=True, capture_output=True)
        return time.perf_counter() - began

    paths, length = [SHARED / "footage" / f"{name}-forwards.mp4" for name in TIMED_CLIPS], 0.0
    for path in paths:
        with open_source(path) as video:
            length += video.seconds
    with tempfile.TemporaryDirectory() as folder:
        blank = game(0, "oak", markers=True, cheap=True, placements=0)
        blank.seconds = 0.01
        start = min(seconds(blank.write(Path(folder, "frame.mp4"))) for _ in range(3))
    taken = sum(map(seconds, paths))
    print(f"{length:.1f} s of clips: {taken:.1f} s, of which {len(paths) * start:.1f} s to start {len(paths)} times")


def overhead(arguments: argparse.Namespace) -> None:
    _report("1080p", _games(arguments.seed, arguments.games or 10, False, arguments.troubles), arguments.faults)


def cheap(arguments: argparse.Namespace) -> None:
    _report("720p at 45°", _games(arguments.seed, arguments.games or 4, True, arguments.troubles), arguments.faults)


def latency(arguments: argparse.Namespace) -> None:
    """`overhead` gives the delays of six players."""
    seed, kinds = arguments.seed, (True, False)
    _report("One player", (game(seed + it, "oak", it, placements=10, players=1) for it in kinds), arguments.faults)
    _report("Six objects together", (six_together(seed + it, it) for it in kinds), arguments.faults)


def _games(first: int, count: int, is_cheap: bool, troubles: bool) -> Iterable[Clip]:
    """Cloths and the two kinds of card take turns."""
    for seed in range(first, first + count):
        cloth = list(CLOTHS)[seed % len(CLOTHS)]
        yield game(seed, cloth, seed % 2 == 0, is_cheap, placements=30 if is_cheap else 20, troubles=troubles)


def _report(title: str, clips: Iterable[Clip], with_faults: bool) -> None:
    total = Score()
    for clip in clips:
        total.add(result := score(clip.truth, _streamed(clip)))
        for what, second, box, detail in result.faults if with_faults else ():
            print(f"seed {clip.script.seed}, {clip.cloth}, {second:.1f} s: {what} {box} {detail}", flush=True)
    print(f"{title}\n{total.table()}", flush=True)


def _streamed(clip: Clip) -> list[dict]:
    """To `referee watch`, at the clip's own speed. `laid` is left in the stream's time, which starts earlier."""
    live = runpy.run_path(str(SHARED / "live.py"))
    with tempfile.TemporaryDirectory() as folder:
        with (deck := Path(folder, "deck.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("tier", "card"), *((card.tier.value, card.text) for card in DECK.cards)])
        return live["play"](clip.write(Path(folder, "clip.mp4")), [REFEREE], ["--deck", str(deck), "--lang", LANGUAGE])


def memory(arguments: argparse.Namespace) -> None:
    """One watcher through ten games' length: each is a burst of play, then a still table until its 15 minutes end."""
    process, start, settings = psutil.Process(), 0.0, Settings.read()
    referee, seeds = Referee.open(settings), range(arguments.seed, arguments.seed + (arguments.games or 10))
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn")) as simulator,  # so that its memory is not counted
        Watch(DECK, referee.knowledge, LANGUAGE, detector=open_detector(settings), referee=referee) as watch,
    ):
        for number, path in enumerate(simulator.map(partial(_filmed, Path(folder)), seeds), start=1):
            watch.reset()
            with open_source(path) as video:
                for frame in video:
                    watch.feed(replace(frame, time=start + frame.time))
            for second in np.arange(frame.time + 1, 60 * GAME_MINUTES, 1.9):
                watch.feed(replace(frame, time=start + second))
            start += 60 * GAME_MINUTES
            print(f"after game {number}: {process.memory_info().rss / 2**20:.0f} MB", flush=True)


def _filmed(folder: Path, seed: int) -> Path:
    return game(seed, "oak", markers=seed % 2 == 0, fps=6).write(folder / f"{seed}.mp4")


def main() -> None:
    parts = {part.__name__: part for part in (files, overhead, cheap, latency, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", type=int, help="how many games to simulate")
    parser.add_argument("--seed", type=int, default=7000, help="of the first game")
    parser.add_argument("--troubles", action="store_true", help="with lingering hands, glare, refocusing, a bystander")
    parser.add_argument("--faults", action="store_true", help="list every mistake")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
