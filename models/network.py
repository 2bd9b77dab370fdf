"""Describes a network to the shared code that downloads and converts it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from models.encoder import Progress
from models.prepared import PreparedFolder
from models.record import Published


class Role(StrEnum):
    """A network's purpose, as shown to users. Its progress steps and error codes are named after it."""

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
    """Downloads any missing published files, and returns their folder."""
    converter: str
    """The module whose `convert(part, source, folder, *arguments)` makes a part."""
    arguments: tuple[str, ...] = ()

    @classmethod
    def published(
        cls, role: Role, source: Published, converter: str, recipe: object, cache: Path, *arguments: str
    ) -> "Network":
        """The folder's name includes `recipe`, so a changed recipe triggers a new conversion."""
        folder = PreparedFolder(cache / "models" / f"{source.short_name}-{recipe}")

        def fetch(progress: Progress) -> Path:
            from models.download import source_folder

            return source_folder(source, folder.downloads, progress)

        return cls(role, folder, fetch, converter, arguments)
