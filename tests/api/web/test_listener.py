import asyncio
import socket
from types import SimpleNamespace

import httpx
import pytest
from starlette.responses import PlainTextResponse

from api.web import listener
from api.web.listener import Listener


def hello(listening):
    listening.serve(PlainTextResponse("hello"))
    return httpx.get(listening.url, headers={"Connection": "close"}, trust_env=False, timeout=60).text


def test_it_never_takes_the_systems_default_loop_which_on_windows_stops_listening(monkeypatch):
    monkeypatch.setattr(asyncio.events, "new_event_loop", None)
    with Listener("127.0.0.1", 0) as listening:
        assert hello(listening) == "hello"


def test_a_port_in_use_is_refused_and_a_restart_gets_it_back_at_once():
    with Listener("127.0.0.1", 0) as first:
        assert hello(first) == "hello"
        with pytest.raises(OSError):
            Listener("127.0.0.1", first.port)
    with Listener("127.0.0.1", first.port) as second:
        assert hello(second) == "hello"


def test_on_windows_the_address_is_neither_shared_nor_exclusive(monkeypatch):
    options = []
    monkeypatch.setattr(listener, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(socket.socket, "setsockopt", lambda *option: options.append(option))
    Listener("127.0.0.1", 0).close()
    assert options == []
