"""`referee watch`: judge each object as it lands under a camera, or in a video."""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from api.capture.opening import open_source
from api.capture.recording import Recording
from api.capture.source import CaptureError, Source, Status
from api.cli.output import complain, print_json, print_line, tell
from api.cli.progress import progress_display
from api.services.cards.deck_files import load_deck
from api.services.check.referee import Referee
from api.services.check.wording import verdict_json, verdict_lines
from api.services.common.detecting import open_detector
from api.services.watch import Watch
from api.settings import Settings
from api.translations import say
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from verifier.knowledge.knowledge import Knowledge
from verifier.track.events import Advised, CardRead, Doubted, Event, Placed, Removed
from verifier.track.zones import Polygon, Zones, rectangle

_POLL = 0.02  # seconds to wait for a frame before looking for finished verdicts
_OVERLAY_SIDE, _OVERLAY_FPS = 1280, 15


def add_arguments(parser: argparse.ArgumentParser, language: Language) -> None:
    parser.add_argument("source", nargs="?", default="0", help=say("help.watch.source", language))
    parser.add_argument(
        "--deck", type=Path, metavar=say("help.value.file", language), help=say("help.watch.deck", language)
    )
    parser.add_argument("--card", metavar=say("help.value.text", language), help=say("help.watch.card", language))
    parser.add_argument("--seats", type=int, choices=range(1, 7), metavar="N", help=say("help.watch.seats", language))
    parser.add_argument(
        "--ignore",
        type=partial(_area, language),
        action="append",
        default=[],
        metavar="X,Y,W,H",
        help=say("help.watch.ignore", language),
    )
    parser.add_argument("--real-time", action="store_true", help=say("help.watch.real_time", language))
    parser.add_argument("--backend", metavar=say("help.value.name", language), help=say("help.watch.backend", language))
    parser.add_argument(
        "--overlay", type=Path, metavar=say("help.value.file.mp4", language), help=say("help.watch.overlay", language)
    )


def run(arguments: argparse.Namespace, settings: Settings) -> int:
    language = settings.language
    if arguments.card is not None:
        parse_traits(arguments.card)
    deck = load_deck(arguments.deck, language)
    zones = Zones.for_seats(arguments.seats or 0, tuple(arguments.ignore))
    with (
        _overlay_file(arguments.overlay, arguments.source) as overlay,
        open_source(arguments.source, paced=arguments.real_time, backend=arguments.backend) as source,
    ):
        _await_picture(source, language, arguments.real_time)
        with progress_display(language) as progress:
            referee, detector = Referee.open(settings, progress), open_detector(settings, progress=progress)
        for trait in parse_traits(arguments.card) if arguments.card else ():
            if meant := referee.knowledge.likely_typo(trait.text):
                tell(say("watch.typo", language, trait=trait.text, meant=meant))
        report = _Report(referee.knowledge, language, arguments.json)
        with Watch(
            deck,
            referee.knowledge,
            language,
            detector=detector,
            referee=referee,
            card=arguments.card,
            zones=zones,
            live=source.live,
            threads=settings.threads,
        ) as watch:
            if source.live:
                tell(say("watch.started", language, source=source.name))
            for event in _events(source, watch, language, overlay):
                report.add(event)
        tell(say("watch.summary", language, placed=report.counts[Placed], removed=report.counts[Removed]))
        if source.problem:
            raise source.problem
    return 0


def _overlay_file(path: Path | None, source: str) -> AbstractContextManager[Recording | None]:
    if path and os.path.exists(source) and path.exists() and path.samefile(source):  # noqa: PTH110 - may be a URL
        raise CaptureError("recording_over_source", file=str(path))
    return Recording(path, _OVERLAY_FPS) if path else nullcontext()


def _await_picture(source: Source, language: Language, paced: bool) -> None:
    """Waits for a live source's first frame, so that a missing camera is reported before the model is loaded."""
    told = False
    while source.live and not paced and source.read(_POLL) is None:
        if source.status is Status.LOST and source.problem:
            raise source.problem
        if source.problem and not told:
            complain(source.problem, language)
            told = True


def _events(source: Source, watch: Watch, language: Language, overlay: Recording | None) -> Iterator[Event]:
    lost = False
    while source.status is not Status.ENDED:
        if frame := source.read(_POLL):
            if lost:
                tell(say("watch.resumed", language))
            lost = False
            yield from watch.feed(frame)
            if overlay:
                overlay.add(watch.annotated(frame.rgb, _OVERLAY_SIDE), frame.time)
            continue
        if source.status is Status.LOST and source.problem and not lost:
            complain(source.problem, language)
            lost = True
        yield from watch.poll()
    yield from watch.finish()


class _Report:
    def __init__(self, knowledge: Knowledge, language: Language, as_json: bool) -> None:
        self._knowledge, self._language, self._as_json = knowledge, language, as_json
        self._numbers: dict[int, int] = {}
        self.counts: Counter[type[Event]] = Counter()

    def add(self, event: Event) -> None:
        self.counts[type(event)] += 1
        match event:
            case Placed():
                self._numbers[event.placement.id] = self.counts[Placed]
                self._verdict(event, "placed", "placed" if event.placement.seat is None else "placed_by")
            case CardRead():
                self._verdict(event, "card", "card_read")
            case Removed():
                self._removal(event)
            case Doubted():
                tell(say("watch.doubted", self._language, time=self._seconds(event.time)))
            case Advised():
                tell(say(f"watch_advice.{event.advice}", self._language))

    def _verdict(self, event: Placed | CardRead, name: str, heading: str) -> None:
        placement, language = event.placement, self._language
        assert placement.verdict
        number, seat = self._numbers[placement.id], None if placement.seat is None else placement.seat + 1
        if self._as_json:
            verdict = verdict_json(placement.verdict, self._knowledge, language)
            times = {"time": round(event.time, 3), "laid": round(placement.laid, 3)}
            print_json({"event": name, **times, **verdict, "id": number, "seat": seat})
            return
        print_line(say(f"watch.{heading}", language, time=self._seconds(event.time), id=number, seat=seat))
        for line in verdict_lines(placement.verdict, self._knowledge, language):
            print_line(f"  {line}")

    def _removal(self, event: Removed) -> None:
        number = None if event.id is None else self._numbers[event.id]
        if self._as_json:
            print_json(
                {"event": "removed", "time": round(event.time, 3), "object": {"box": [*event.box]}, "id": number}
            )
        else:
            key = "watch.scenery_removed" if number is None else "watch.removed"
            print_line(say(key, self._language, time=self._seconds(event.time), id=number))

    def _seconds(self, time: float) -> str:
        return f"{time:.1f}".replace(".", "," if self._language == "fr" else ".")


def _area(language: Language, text: str) -> Polygon:
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        x = y = width = height = -1
    if not (0 <= x < 1 and 0 <= y < 1 and 0 < width <= 1 and 0 < height <= 1):
        raise argparse.ArgumentTypeError(say("help.watch.area_invalid", language))
    return rectangle(x, y, width, height)
