"""Runs every check, whatever the earlier ones found, and words the findings."""

from collections.abc import Callable, Iterator
from typing import TypedDict

from api.services.doctor import computer, networks, stored
from api.services.doctor.findings import Diagnosis, Status
from api.settings import Settings
from api.translations import USER_ERRORS, explain, say
from engine.cards.words import Language

Check = Callable[[Settings], Iterator[Diagnosis]]

CHECKS: dict[str, Check] = {
    "system": computer.system,
    "libraries": computer.libraries,
    "data": computer.data_folder,
    "games": stored.games,
    "learned": stored.learned,
    "review": stored.review,
    "cache": computer.cache_folder,
    "lexicon": computer.lexicon,
    "model": networks.model,
    "backend": networks.backend,
    "finder": networks.finder,
    "answerer": networks.answerer,
    "ocr": networks.text_reader,
    "cameras": computer.cameras,
}


class Report(TypedDict):
    topic: str
    status: Status
    found: str
    mend: str | None


def examine(settings: Settings) -> Iterator[Report]:
    for topic, check in CHECKS.items():
        for finding in _findings(check, settings):
            yield _worded(topic, finding, settings.language)


def _findings(check: Check, settings: Settings) -> Iterator[Diagnosis]:
    try:
        yield from check(settings)
    except USER_ERRORS as error:
        yield Diagnosis("problem", "unusable", error=error)
    except Exception as error:  # this command must survive a broken installation
        yield Diagnosis("problem", "crashed", {"cause": f"{type(error).__name__}: {str(error).strip()[-200:]}"})


def _worded(topic: str, finding: Diagnosis, language: Language) -> Report:
    key, mend = f"doctor.{finding.code}", None
    if finding.error:
        mend = explain(finding.error, language)
    elif finding.status != "ok":
        mend = say(f"{key}.mend", language, **finding.values)
    return Report(topic=topic, status=finding.status, found=say(key, language, **finding.values), mend=mend)
