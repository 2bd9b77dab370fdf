"""How well the model sees the drawn objects, and how fast frames are drawn and decoded."""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from api.capture.opening import open_source
from api.capture.source import Frame
from api.settings import Settings
from api.simulator.camera import CHEAP, OVERHEAD
from api.simulator.clip import Clip
from api.simulator.cloths import CLOTHS
from api.simulator.faces import text_face
from api.simulator.objects import drawn_objects
from api.simulator.scenarios import random_script
from api.simulator.script import Script
from api.simulator.stills import still_photo


def naming() -> None:
    """Each object on a card, on each cloth at another angle, at about its size in a 1080p clip, with its true mask."""
    from api.services.check.referee import Referee

    referee = Referee.open(Settings.read())
    named = coloured = 0
    for sprite in drawn_objects():
        names: Counter[str] = Counter()
        colours: Counter[str | None] = Counter()
        side = round(1.4 * sprite.size)
        for turn, cloth in enumerate(CLOTHS):
            still = still_photo(sprite, text_face("A"), cloth, size=(side, side), angle=360 * turn / len(CLOTHS))
            seen = referee.observer.observe(still.rgb, still.mask())
            names[referee.knowledge.lexicon.things[int(seen.things.argmax())].id] += 1
            colours[max(seen.colours, key=seen.colours.__getitem__)] += 1
        named += names[sprite.name]
        coloured += colours[sprite.colour]
        print(f"{sprite.name} ({sprite.colour}): {dict(names)} {dict(colours)}")
    print(f"named {named}, right colour {coloured}, of {len(drawn_objects()) * len(CLOTHS)}")


def speed() -> None:
    game = random_script(drawn_objects(), [text_face("C + violet")])
    _time("drawing, 1080p, still table", Clip(Script(), seconds=10))
    _time("drawing, 1080p, six players", Clip(game, OVERHEAD, seconds=20))
    _time("drawing, 720p at 45 degrees, six players", Clip(game, CHEAP, seconds=20))
    with tempfile.TemporaryDirectory() as folder:
        path = Clip(game, OVERHEAD, seconds=10).write(Path(folder, "clip.mp4"))
        with open_source(path) as video:
            _time("decoding, 1080p MPEG-4", video)


def _time(what: str, frames: Iterable[Frame]) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    count = sum(1 for _ in frames)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{what}: {count / wall:.0f} frames a second, {1000 * processor / count:.1f} ms of processor a frame")


def main() -> None:
    parts = {"naming": naming, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts, help="both if omitted")
    part = parser.parse_args().part
    for name in [part] if part else parts:
        parts[name]()


if __name__ == "__main__":
    main()
