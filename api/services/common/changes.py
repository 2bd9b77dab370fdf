"""Notifying the screens that the app's state has changed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Changes:
    """A notification carries no data. Listeners read the whole state again, so they cannot miss an update."""

    def __init__(self) -> None:
        self._listeners: set[Callable[[], None]] = set()

    @property
    def are_followed(self) -> bool:
        return bool(self._listeners)

    def announce(self) -> None:
        for listener in tuple(self._listeners):
            listener()

    @contextmanager
    def listening(self, listener: Callable[[], None]) -> Iterator[None]:
        """`listener` is called from any thread, and must return at once."""
        self._listeners.add(listener)
        try:
            yield
        finally:
            self._listeners.discard(listener)
