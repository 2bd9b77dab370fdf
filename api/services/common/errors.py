"""The kinds of refusal that a caller can tell apart."""

from engine.problem import Problem


class NotFound(Problem):
    """There is no such game, picture, phone or deck."""


class Conflict(Problem):
    """The request conflicts with the current state."""


class Forbidden(Problem):
    """This caller is not allowed to make the request."""


class NotJoined(Problem):
    """The phone has not scanned the QR code."""


class NotReady(Problem):
    """The model cannot judge yet."""


class Busy(Problem):
    """The model's queue is full."""
