"""Builds the FastAPI application for a running app."""

from fastapi import Depends, FastAPI

from api.services.app.live_app import LiveApp
from api.web.context import HOST, joined
from api.web.guard import Guard
from api.web.refusals import Refusal, word_refusals
from api.web.routes import HOST_ONLY, OPEN, SHARED

_TAGS = [
    {"name": "public", "description": "Stable: scripts may rely on these."},
    {"name": "page", "description": "For the app's own page. They may change with any version."},
]


def create_app(live: LiveApp) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from the internet.
    app = FastAPI(
        title="Sens Dessus Dessous referee",
        version="1",
        openapi_tags=_TAGS,
        responses={"4XX": {"model": Refusal, "description": "Refused. Nothing was changed."}},
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.live = live
    for modules, guards in ((OPEN, []), (SHARED, [Depends(joined)]), (HOST_ONLY, HOST)):
        for module in modules:
            app.include_router(module.router, dependencies=guards)
    word_refusals(app)
    app.add_middleware(Guard)
    return app
