"""The table watcher: a real clip, simulated games, latency, speed and memory."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from api.capture.opening import open_source
from api.capture.playback import Playback
from api.capture.source import Frame, Status
from api.services.check.referee import Referee
from api.services.common.detecting import open_detector
from api.services.watch import Watch
from api.settings import Settings
from api.simulator.cloths import CLOTHS
from benchmarks.watcher_games import CUTOUTS, DECK, LANGUAGE, Score, game, score, six_together
from verifier.track.events import Event, Placed, Removed

BOTTLES = CUTOUTS.with_name("clips") / "bottles.mp4"
GAME_MINUTES = 15


def open_watch(referee: Referee, live: bool = False) -> Watch:
    return Watch(
        DECK,
        referee.knowledge,
        LANGUAGE,
        detector=open_detector(Settings.read()),
        referee=referee,
        live=live,
        threads=Settings.read().threads,
    )


def watched(referee: Referee, frames: Iterable[Frame]) -> list[Event]:
    with open_watch(referee) as watch:
        return [*(event for frame in frames for event in watch.feed(frame)), *watch.finish()]


def real(referee: Referee, _: argparse.Namespace) -> None:
    with open_source(BOTTLES) as video:
        for event in watched(referee, video):
            if isinstance(event, Placed) and (verdict := event.placement.verdict) and verdict.seen:
                print(f"{event.time:5.1f} s  placed   {tuple(event.placement.box)}  {verdict.seen.thing}")
            elif isinstance(event, Removed):
                print(f"{event.time:5.1f} s  removed  {tuple(event.box)}")


def overhead(referee: Referee, arguments: argparse.Namespace) -> None:
    _games(referee, arguments, arguments.games or 10, cheap=False)


def cheap(referee: Referee, arguments: argparse.Namespace) -> None:
    _games(referee, arguments, arguments.games or 4, cheap=True)


def _games(referee: Referee, arguments: argparse.Namespace, count: int, cheap: bool) -> None:
    """Cloths and the two kinds of card take turns. Every frame is compressed, as a webcam's are."""
    total = Score()
    for seed in range(arguments.seed, arguments.seed + count):
        cloth = list(CLOTHS)[seed % len(CLOTHS)]
        clip = game(
            seed, cloth, markers=seed % 2 == 0, cheap=cheap, placements=30 if cheap else 20, troubles=arguments.troubles
        )
        result = score(clip.truth, watched(referee, clip.as_mjpeg()))
        total.add(result)
        for what, second, box, detail in result.faults if arguments.faults else ():
            print(f"seed {seed}, {cloth}, {second:.1f} s: {what} {box} {detail}", flush=True)
        print(f"seed {seed}, {cloth}: {dict(result.counts)}", file=sys.stderr, flush=True)
    print(total.table())


def latency(referee: Referee, arguments: argparse.Namespace) -> None:
    """Files played in real time. A delay ends when the event reaches the caller."""
    busy = [game(arguments.seed + turn, cloth, markers=not turn, fps=30) for turn, cloth in enumerate(("oak", "felt"))]
    calm = [game(arguments.seed, "oak", markers, placements=8, fps=30, players=1) for markers in (True, False)]
    together = [six_together(arguments.seed, markers) for markers in (True, False)]
    for name, clips in (("one player", calm), ("six players at once", busy), ("six objects together", together)):
        total = Score()
        for clip in clips:
            with tempfile.TemporaryDirectory() as folder:
                total.add(score(clip.truth, _played(referee, clip.write(Path(folder, "clip.mp4")))))
        median, most, worst = np.percentile(total.delays, (50, 95, 100))
        found = f"{total.counts['placed found']} of {total.counts['placed']} found"
        print(f"{name}: {found}; median {median:.2f} s, 95th percentile {most:.2f} s, worst {worst:.2f} s", flush=True)


def _played(referee: Referee, path: Path) -> list[Event]:
    events: list[Event] = []
    with open_watch(referee, live=True) as watch, Playback(open_source(path), path.name) as camera:
        watch.finish()  # a game starts once the text networks have loaded
        while camera.status is not Status.ENDED:
            frame = camera.read(0.02)
            for event in watch.feed(frame) if frame else watch.poll():
                events.append(replace(event, time=time.monotonic() - (camera.started_at or 0)))
        events += [replace(event, time=time.monotonic() - (camera.started_at or 0)) for event in watch.finish()]
    return events


def speed(referee: Referee, arguments: argparse.Namespace) -> None:
    """Decoding, watching and judging. The busy game has a placement a second, ten times a real game's pace."""
    for name, markers in (("markers", True), ("text", False)):
        clip = game(arguments.seed, "oak", markers, fps=30)
        with tempfile.TemporaryDirectory() as folder, open_source(clip.write(Path(folder, "clip.mp4"))) as video:
            wall, processor = time.perf_counter(), time.process_time()
            watched(referee, video)
            wall, processor = time.perf_counter() - wall, time.process_time() - processor
        print(
            f"{name}: {len(clip) / wall:.0f} frames a second, {1000 * processor / len(clip):.1f} ms of processor each"
        )


def memory(referee: Referee, arguments: argparse.Namespace) -> None:
    """One watcher through ten games' length: each is a burst of play, then a still table until its 15 minutes end."""
    process, start = psutil.Process(), 0.0
    with open_watch(referee) as watch:
        for number in range(arguments.games or 10):
            clip = game(arguments.seed + number, "oak", markers=number % 2 == 0, fps=6)
            for frame in clip:
                watch.feed(replace(frame, time=start + frame.time))
            for second in np.arange(clip.seconds, 60 * GAME_MINUTES, 1.9):
                watch.feed(replace(frame, time=start + second))
            start += 60 * GAME_MINUTES
            print(f"after game {number + 1}: {process.memory_info().rss / 2**20:.0f} MB", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (real, overhead, cheap, latency, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", type=int, help="how many games to simulate")
    parser.add_argument("--seed", type=int, default=2000, help="of the first game")
    parser.add_argument("--troubles", action="store_true", help="with lingering hands, glare, refocusing, a bystander")
    parser.add_argument("--faults", action="store_true", help="list every mistake")
    arguments = parser.parse_args()
    parts[arguments.part](Referee.open(Settings.read()), arguments)


if __name__ == "__main__":
    main()
