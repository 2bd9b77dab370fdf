"""Middleware that checks every request before it reaches a route and before its body is read."""

import asyncio
import re
import time

from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.services.common.errors import Busy, Forbidden
from api.web.context import FROM_PHONE_LISTENER, phone_of
from api.web.refusals import Refused, refusal
from engine.problem import Problem
from verifier.imaging.budget import MemoryBudget

JSON_KILOBYTES = 64
PHOTO_MEGABYTES = 40
"""A phone's 50-megapixel JPEG weighs about 20."""
ARCHIVE_MEGABYTES = 1000
"""Only the host may send an archive. It is spooled to a temporary file, so it takes no more memory than a photo."""
UPLOADS_MEGABYTES = 4 * PHOTO_MEGABYTES
_UPLOAD_PATIENCE = 60  # seconds

# Starlette would put an upload above 1 MB in a temporary file, with its GPS position, and fail there on a full disk.
MultiPartParser.spool_max_size = PHOTO_MEGABYTES * 1_000_000

_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_OPEN_TO_ALL = re.compile(r"/|/phone|/favicon\.ico|/(join|page|fonts|api/translations)/.*")
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob: data:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._uploads = app, _Uploads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        try:
            _check_sender(request)
            receive = _limited(request, receive)
            weight = await self._uploads.admit(request)
        except Problem as error:
            return await refusal(request, error)(scope, receive, send_with_headers)
        try:
            return await self._app(scope, receive, send_with_headers)
        finally:
            self._uploads.room.give_back(weight)


class _Uploads:
    """Limits the memory that uploads in progress take. Beyond the limit, new uploads wait with their bodies unread."""

    def __init__(self) -> None:
        self.room = MemoryBudget(UPLOADS_MEGABYTES * 1_000_000)

    async def admit(self, request: Request) -> int:
        """Waits for memory for the upload. Returns the bytes reserved, which the caller must give back."""
        if not request.headers.get("content-type", "").lower().startswith("multipart/"):
            return 0
        most = PHOTO_MEGABYTES * 1_000_000
        weight = min(most, int(request.headers.get("content-length", most)))
        deadline = time.monotonic() + _UPLOAD_PATIENCE
        # Poll, because each listener has its own event loop and they cannot share an asyncio primitive.
        while not self.room.take(weight, wait=False):
            if time.monotonic() > deadline:
                raise Busy("referee_busy")
            await asyncio.sleep(0.05)
        return weight


def _check_sender(request: Request) -> None:
    headers, scope = request.headers, request.scope
    host = headers.get("host", "").lower()
    # Against DNS rebinding: another site can point its name at this computer, but cannot forge the Host header.
    own_names = (scope["server"][0],) if scope.get(FROM_PHONE_LISTENER) else _LOOPBACK_NAMES
    if re.sub(r":[0-9]{1,5}$", "", host) not in own_names:
        raise Forbidden("other_host")
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        raise Forbidden("other_site")
    if not _OPEN_TO_ALL.fullmatch(scope["path"]):
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise Forbidden("other_site")
        phone_of(request)


def _limited(request: Request, receive: Receive) -> Receive:
    """Limits the body's size: at once if Content-Length is too large, otherwise as soon as the limit is exceeded."""
    kind = request.headers.get("content-type", "").lower()
    if kind.startswith("multipart/"):
        is_archive = request.scope["path"] == "/api/review/archives" and not request.scope.get(FROM_PHONE_LISTENER)
        megabytes = ARCHIVE_MEGABYTES if is_archive else PHOTO_MEGABYTES
        limit, words = megabytes * 1_000_000, f"{megabytes} MB"
    else:
        limit, words = JSON_KILOBYTES * 1000, f"{JSON_KILOBYTES} kB"
    too_heavy, received = Problem("request_too_heavy", limit=words), 0
    if int(request.headers.get("content-length", "0")) > limit:
        raise too_heavy

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise Refused(too_heavy)
        return message

    return receive_within_limit
