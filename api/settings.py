"""Reads every setting in one place. The other packages receive values and do not read settings themselves."""

import locale
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from engine.cards.words import Language
from engine.problem import Problem

APP_NAME = "sens-dessus-dessous"
DISTRIBUTION = "sens-dessus-dessous-referee"
BACKENDS = ("auto", "int8", "openvino", "torch")


@dataclass(frozen=True)
class Settings:
    home: Path
    """The user's data: games, pictures, learned objects, lexicon additions, cached verdicts."""
    cache: Path
    """Prepared models. Safe to delete."""
    language: Language = "en"
    model: str | None = None
    """A supported model's name or a folder that holds one. None is the default model."""
    backend: str = "auto"
    threads: int | None = None

    @classmethod
    def read(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        backend = environment.get("REFEREE_BACKEND", "").strip().lower() or "auto"
        if backend not in BACKENDS:
            raise Problem("setting_invalid", name="REFEREE_BACKEND", value=backend, allowed=", ".join(BACKENDS))
        threads = environment.get("REFEREE_THREADS", "").strip()
        if threads and not (threads.isdecimal() and int(threads) > 0):
            raise Problem("setting_invalid", name="REFEREE_THREADS", value=threads, allowed="1, 2, 3…")
        return cls(
            home=Path(environment.get("REFEREE_HOME") or platformdirs.user_data_dir(APP_NAME, False)).expanduser(),
            cache=Path(environment.get("REFEREE_CACHE") or platformdirs.user_cache_dir(APP_NAME, False)).expanduser(),
            language=system_language(environment),
            model=environment.get("REFEREE_MODEL") or None,
            backend=backend,
            threads=int(threads) if threads else None,
        )


def system_language(environment: Mapping[str, str] = os.environ) -> Language:
    """French on a French system, English on any other."""
    names = (environment.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))
    name = next(filter(None, names), None) or _desktop_locale()
    return "fr" if name.lower().startswith("fr") else "en"


def _desktop_locale() -> str:
    if sys.platform == "darwin":  # programs started from the Finder get no LANG
        answer = subprocess.run(["/usr/bin/defaults", "read", "-g", "AppleLocale"], capture_output=True, text=True)
        return answer.stdout
    try:
        return locale.getlocale()[0] or ""
    except ValueError:
        return ""
