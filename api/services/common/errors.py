"""The kinds of refusal that a caller can tell apart."""

from engine.problem import Problem


class NotFound(Problem):
    """There is no such game, picture, phone or deck."""


class Conflict(Problem):
    """It cannot be done as things stand."""


class Forbidden(Problem):
    """It is not for this caller to do."""


class NotJoined(Problem):
    """The phone has not scanned the QR code."""


class NotReady(Problem):
    """The model cannot judge yet."""


class Busy(Problem):
    """Too much is waiting to be judged."""
