"""A file lock that allows one app per data folder. The system releases it when the process dies, however it dies."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from engine.problem import Problem


class AlreadyRunning(Problem):
    def __init__(self, url: str | None) -> None:
        super().__init__("already_running" if url else "already_starting", url=url)
        self.url = url


class HomeLock:
    def __init__(self, home: Path) -> None:
        self._home, self._port_file = home, home / "app.port"
        self._lock = FileLock(home / "app.lock", timeout=0)

    def __enter__(self) -> Self:
        self._home.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise AlreadyRunning(self._url()) from None
        self._port_file.unlink(missing_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._port_file.unlink(missing_ok=True)
        self._lock.release()

    def publish(self, port: int) -> None:
        """Records the app's port, so that a second instance can send its user to this one."""
        with suppress(OSError):
            self._port_file.write_text(str(port), encoding="ascii")

    def _url(self) -> str | None:
        try:
            return f"http://127.0.0.1:{int(self._port_file.read_text(encoding='ascii'))}"
        except (OSError, ValueError):
            return None
