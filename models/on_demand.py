"""Lazy loading of a network: it is downloaded and opened only when something needs it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from models.encoder import Progress, no_progress
from models.errors import DownloadFailed, ModelError, NetworkMissing
from models.network import Role

Opened = TypeVar("Opened")

RETRY_AFTER = 30  # seconds

log = logging.getLogger(__name__)


class OnDemand(Generic[Opened]):
    """Safe to share between threads."""

    def __init__(
        self,
        role: Role,
        is_prepared: Callable[[], bool],
        open_network: Callable[[Progress], Opened],
        progress: Progress = no_progress,
    ) -> None:
        self.role, self.is_prepared, self._open, self._progress = role, is_prepared, open_network, progress
        self.failure: ModelError | None = None
        self.is_wanted = False
        """Whether anything has asked for the network. Until then, users need not hear of its download or failure."""
        self.step: tuple[str, float] | None = None
        """The current preparation step and its fraction done, or None if no preparation is under way."""
        self._opened: Opened | None = None
        self._on_change: Callable[[], None] | None = None
        self._opening, self._starting = threading.Lock(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._retry_at = 0.0

    def never_wait(self, on_change: Callable[[], None]) -> None:
        """Makes `need` download in a background thread, as an app must. By default it blocks, which suits a command."""
        self._on_change = on_change

    def need(self) -> Opened:
        """Returns the network for a verdict, or raises `NetworkMissing` if it is not available yet or has failed."""
        must_download = self._opened is None and bool(self.step or not self.is_prepared())
        if (opened := self.get(wait=not (self._on_change and must_download))) is None:
            raise NetworkMissing(self.role, is_coming=self.failure is None)
        return opened

    def get(self, wait: bool) -> Opened | None:
        """Returns the network, or None after a failure. Without `wait`, it is None until a thread has loaded it."""
        if self._opened is None and not self.is_wanted:
            self.is_wanted = True
            self._announce()
        if self._opened is None and self._may_try():
            if wait:
                self._try_to_open()
            else:
                self._start()
        return self._opened

    def fetch(self, load: bool = False) -> None:
        """Prepares the network in advance. It is kept in memory only with `load`."""
        if self._may_try() and (load or not self.is_prepared()):
            self._try_to_open(keep=load)

    @property
    def is_at_hand(self) -> bool:
        """Whether `need` would return the network with no download."""
        return self._opened is not None or (not (self.failure or self.step) and self.is_prepared())

    def open(self) -> Opened:
        """Returns the network, waiting for any download. Raises `ModelError` on failure."""
        return self._prepared_and_opened(keep=True)

    def unload(self) -> None:
        """Frees its memory, once its current users have done. The next need loads it again."""
        self._opened = None

    def retry(self) -> None:
        """Tries again in the background after a failure, whose cause the user may have fixed."""
        if self.failure:
            self.failure = None
            self._start()

    def _try_to_open(self, keep: bool = True) -> None:
        with suppress(ModelError):  # the error is kept in `failure`
            self._prepared_and_opened(keep)

    def _prepared_and_opened(self, keep: bool) -> Opened:
        with self._opening:
            try:
                opened = self._opened or self._open(self._note)
                self._opened, self.failure = opened if keep else self._opened, None
                return opened
            except ModelError as error:
                raise self._failed(error) from error.__cause__
            except OSError as error:
                raise self._failed(ModelError(f"{self.role}_failed", cause=str(error))) from error
            finally:
                self.step = None
                self._announce()

    def _failed(self, error: ModelError) -> ModelError:
        log.info("The %s network could not be prepared: %s", self.role, error)
        self.failure, self._retry_at = error, time.monotonic() + RETRY_AFTER
        return error

    def _may_try(self) -> bool:
        return self.failure is None or (isinstance(self.failure, DownloadFailed) and time.monotonic() >= self._retry_at)

    def _start(self) -> None:
        with self._starting:
            if not (self._thread and self._thread.is_alive()):
                self._thread = threading.Thread(target=self._try_to_open, name=f"{self.role} network", daemon=True)
                self._thread.start()

    def _note(self, step: str, fraction: float) -> None:
        if self._on_change is None:
            self._progress(step, fraction)
        elif self.step != (now := (step, round(fraction, 2))):
            self.step = now
            self._announce()

    def _announce(self) -> None:
        if self._on_change:
            self._on_change()
