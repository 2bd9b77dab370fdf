"""Sharing out a fixed amount of memory between threads."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class MemoryBudget:
    """A budget in bytes. A request above the whole budget is granted once nothing else holds any."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.room_makers: set[Callable[[], None]] = set()
        """Each is called to free other memory, before a holder goes on with over half of the budget in use."""
        self._taken = 0
        self._changed = threading.Condition()

    def take(self, need: int, wait: bool = True) -> bool:
        with self._changed:
            fits = self._changed.wait_for(
                lambda: not self._taken or self._taken + need <= self.total, None if wait else 0
            )
            self._taken += need if fits else 0
            return fits

    def give_back(self, need: int) -> None:
        with self._changed:
            self._taken -= need
            self._changed.notify_all()

    @contextmanager
    def holding(self, need: int) -> Iterator[None]:
        self.take(need)
        try:
            if self._taken > self.total / 2:
                for make_room in list(self.room_makers):
                    make_room()
            yield
        finally:
            self.give_back(need)
