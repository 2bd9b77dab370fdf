"""A phone as the camera of referee mode or of the review, for as long as a host's screen asks for one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from api.services.common.changes import Changes
from api.services.common.errors import Conflict

Purpose = Literal["desk", "review"]


class PhoneCamera:
    def __init__(self, changes: Changes) -> None:
        self.latest: dict[str, Any] | None = None
        """What the host's screen is told about the last photo received."""
        self._changes, self._asked = changes, list[Purpose]()

    @property
    def purpose(self) -> Purpose | None:
        return next(iter(self._asked[-1:]), None)

    @contextmanager
    def asked_for(self, purpose: Purpose) -> Iterator[None]:
        """Hold this for the life of a screen's event stream, so that closing the tab withdraws the request."""
        self._asked.append(purpose)
        self._changes.announce()
        try:
            yield
        finally:
            self._asked.remove(purpose)
            self._changes.announce()

    def require(self, purpose: Purpose) -> None:
        if purpose != self.purpose:
            raise Conflict("phone_camera_closed")

    def announce(self, purpose: Purpose, **facts: object) -> None:
        self.latest = {"number": self.latest["number"] + 1 if self.latest else 1, "purpose": purpose, **facts}
        self._changes.announce()
