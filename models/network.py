"""What the one preparation needs to know of a network."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from models.encoder import Progress
from models.prepared import PreparedFolder
from models.record import Published


class Role(StrEnum):
    """What users are told that a network is for. It names the steps of its preparation, and its errors."""

    MODEL = "model"
    TEXT = "text"
    FINDER = "finder"
    ANSWERER = "answerer"

    def steps(self, progress: Progress) -> Progress:
        def report(step: str, fraction: float) -> None:
            is_own = self is not Role.MODEL and step in ("download", "convert")
            progress(f"{step}_{self}" if is_own else step, fraction)

        return report


@dataclass(frozen=True)
class Network:
    role: Role
    folder: PreparedFolder
    fetch: Callable[[Progress], Path]
    """Gives the folder of its published files, after downloading those that are missing."""
    converter: str
    """The module whose `convert(part, source, folder, *arguments)` makes a part."""
    arguments: tuple[str, ...] = ()

    @classmethod
    def published(
        cls, role: Role, source: Published, converter: str, recipe: object, cache: Path, *arguments: str
    ) -> "Network":
        """The folder's name changes with `recipe`, so that a new conversion is made afresh."""
        folder = PreparedFolder(cache / "models" / f"{source.short_name}-{recipe}")

        def fetch(progress: Progress) -> Path:
            from models.download import source_folder

            return source_folder(source, folder.downloads, progress)

        return cls(role, folder, fetch, converter, arguments)
