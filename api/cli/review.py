"""referee review: a claims file, or the photos of a game."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from api.cli.output import BAD_INPUT, DONE, WRONG_CALL, complain, print_json, tell
from api.cli.progress import open_referee, progress_display
from api.cli.review_output import Printer
from api.cli.review_progress import ReviewProgress
from api.services.cards.deck_files import load_deck
from api.services.check.spreads import SpreadReader
from api.services.check.wording import typo_warnings
from api.services.common.detecting import FINDERS
from api.services.learning.memory import HomeMemory
from api.services.review.archives import is_archive, unpacked
from api.services.review.claim_review import review_claims
from api.services.review.claims import read_claims
from api.services.review.findings import ReviewLine
from api.services.review.folders import find_photos, is_photo
from api.services.review.photo_review import review_photos
from api.services.review.report_folder import ReportFolder
from api.services.review.reviewer import Reviewer
from api.settings import Settings
from api.storage.review_cache import ReviewCache
from api.translations import explain, say
from engine.cards.traits import parse_traits
from engine.cards.words import Language
from engine.problem import Problem

_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")
_NAMES_SHOWN = 5

Job = Callable[[Reviewer, ReviewProgress], Generator[ReviewLine, None, None]]


def add_arguments(parser: ArgumentParser, language: Language) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar=say("help.value.path", language),
        help=say("help.review.paths", language),
    )
    parser.add_argument(
        "--report", type=Path, metavar=say("help.value.dir", language), help=say("help.review.report", language)
    )
    parser.add_argument(
        "--deck", type=Path, metavar=say("help.value.file", language), help=say("help.review.deck", language)
    )
    parser.add_argument("--finder", choices=FINDERS, help=say("help.review.finder", language, default=FINDERS[0]))
    parser.add_argument(
        "--weights", metavar=say("help.value.name_or_file", language), help=say("help.review.weights", language)
    )


def run(arguments: Namespace, settings: Settings) -> int:
    with ExitStack() as scratch:
        return _run(arguments, settings, scratch)


def _run(arguments: Namespace, settings: Settings, scratch: ExitStack) -> int:
    language, paths = settings.language, arguments.paths
    if len(paths) > 1 and all(Path(path).suffix.lower() in _TABLE_SUFFIXES for path in paths):
        complain(Problem("review_several_tables"), language)
        return WRONG_CALL
    if arguments.weights and arguments.finder not in (None, "yolo"):
        complain(Problem("review_weights_need_yolo"), language)
        return WRONG_CALL
    # Bad input is reported before the slow model loading.
    job = _claims_job(arguments, settings) if _is_claims_file(paths) else _photos_job(arguments, settings, scratch)
    if job is None:
        return BAD_INPUT
    folder = ReportFolder(arguments.report) if arguments.report else None
    referee = open_referee(settings)
    printer = Printer(referee.knowledge, language, arguments.json, keeps_all=bool(folder))
    with closing(ReviewCache(settings.home)) as store, ReviewProgress(language) as progress:
        reviewer = Reviewer(referee, store, HomeMemory(settings, referee), settings.threads)
        with closing(job(reviewer, progress)) as findings:
            for finding in findings:
                with progress.aside():
                    printer.show(finding)
        progress.clear()
        if reviewer.memory.problem:
            tell(explain(reviewer.memory.problem, language))
        for failure in reviewer.referee.networks.failures:
            tell(explain(failure, language))
        printer.conclude()
        if folder:
            from api.services.review.report import write_report  # its libraries are slow to import

            page, sheets = write_report(folder, printer.kept, reviewer, language, progress)
            progress.clear()
            tell(say("review.written", language, page=page, sheets=", ".join(map(str, sheets))))
    return BAD_INPUT if printer.has_complained else DONE


def _is_claims_file(paths: Sequence[str]) -> bool:
    """True for a lone path with a table's extension, or with none (such as a pipe) unless its content is a photo."""
    path = Path(paths[0])
    if len(paths) > 1 or os.path.isdir(path) or is_photo(path):  # noqa: PTH112 (Path.is_dir raises on a bad name)
        return False
    return path.suffix.lower() in _TABLE_SUFFIXES or (not path.suffix and os.path.exists(path))  # noqa: PTH110


def _claims_job(arguments: Namespace, settings: Settings) -> Job:
    language = settings.language
    claims = read_claims(Path(arguments.paths[0]), language)
    if arguments.deck or arguments.finder or arguments.weights:
        tell(say("review.options_unused", language))

    def job(reviewer: Reviewer, progress: ReviewProgress) -> Generator[ReviewLine, None, None]:
        traits = dict.fromkeys(trait.text for claim in claims if claim.path for trait in parse_traits(claim.card))
        for warning in typo_warnings(list(traits), reviewer.referee.knowledge, language):
            tell(warning)
        return review_claims(claims, reviewer, progress)

    return job


def _photos_job(arguments: Namespace, settings: Settings, scratch: ExitStack) -> Job | None:
    """Returns None if there is no usable photo, so that an empty report does not replace a good one."""
    language = settings.language
    deck, album = load_deck(arguments.deck, language), find_photos(arguments.paths)
    if any(map(is_archive, album.photos)):
        album = unpacked(album, Path(scratch.enter_context(TemporaryDirectory(prefix="referee-"))))
    if album.skipped:
        names = ", ".join(album.skipped[:_NAMES_SHOWN]) + "…" * (len(album.skipped) > _NAMES_SHOWN)
        tell(say("review.skipped", language, count=len(album.skipped), names=names))
    problems = [(photo.label, photo.problem) for photo in album.photos if photo.problem]
    if len(problems) == len(album.photos):
        for label, problem in problems:
            complain(problem, language)
            if arguments.json:
                print_json({"photo": label, "error": explain(problem, language)})
        return None

    def job(reviewer: Reviewer, progress: ReviewProgress) -> Generator[ReviewLine, None, None]:
        finder = arguments.finder or FINDERS[0]
        with progress_display(language) as preparing:
            reader = SpreadReader(reviewer.referee, deck, language, settings, finder, arguments.weights, preparing)
        with closing(reader):
            yield from review_photos(album.photos, reader, reviewer, language, progress)

    return job
