"""The route modules, grouped by who may call them. A module in `SHARED` guards its own host-only routes."""

from types import ModuleType

from api.web.routes import (
    camera,
    cards,
    check,
    decks,
    demo,
    desk,
    history,
    page,
    pairs,
    phone_camera,
    phones,
    play,
    review,
    status,
)

OPEN: list[ModuleType] = [page]
SHARED: list[ModuleType] = [status, play, pairs, phones, phone_camera, cards]
HOST_ONLY: list[ModuleType] = [history, camera, decks, check, desk, review, demo]
