"""One listening socket, served on a thread of its own."""

import asyncio
import socket
import sys
import threading
from typing import Self

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from api.web.context import CLOSING, FROM_PHONE_LISTENER

_LAST_REQUESTS = 2  # seconds that requests in progress get to finish at shutdown


class Listener:
    """Raises `OSError` if the address is busy. Connections wait in the system's queue until `serve` is called."""

    def __init__(self, host: str, port: int) -> None:
        # asyncio sets TCP_NODELAY, which sends small responses at once, only on a socket created with IPPROTO_TCP.
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
        try:
            # SO_REUSEADDR lets a restart reuse the port at once, which is the default on Windows. There, this option
            # would share the port, and SO_EXCLUSIVEADDRUSE would refuse it while old connections linger.
            if sys.platform != "win32":
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self._socket.bind((host, port))
            self._socket.listen(128)
        except OSError:
            self._socket.close()
            raise
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{host}:{self.port}"
        self._closing = threading.Event()
        self._running: tuple[uvicorn.Server, threading.Thread] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def serve(self, app: ASGIApp, for_phones: bool = False) -> None:
        async def marked(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, FROM_PHONE_LISTENER: for_phones, CLOSING: self._closing}, receive, send)

        config = uvicorn.Config(
            marked,
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,  # a join URL contains the secret
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=_LAST_REQUESTS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=self._run, args=[server], name="web", daemon=True)
        self._running = server, thread
        thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._running:
            server, thread = self._running
            server.should_exit = True
            thread.join(2 * _LAST_REQUESTS)
        self._socket.close()

    def _run(self, server: uvicorn.Server) -> None:
        # Windows' default event loop closes the listening socket for good if a phone disconnects during accept.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([self._socket]))
