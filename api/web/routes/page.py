"""The page's static files and translations, and the join URL of the QR code. None of them holds game data."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, RedirectResponse, Response

from api.render.lettering import FONT_FILE
from api.render.pictograms import pictogram_svg
from api.services.common.errors import NotFound, NotJoined
from api.translations import catalogue
from api.web.context import COOKIE, FROM_PHONE_LISTENER, App
from engine.cards.words import Language

PAGE = Path(__file__).parents[1] / "page"
_COOKIE_SECONDS = 7 * 24 * 3600
# The `mimetypes` module reads the Windows registry, which often lists scripts as plain text.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".ttf": "font/ttf",
}

router = APIRouter(tags=["page"])


@router.get("/", include_in_schema=False)
def index(request: Request) -> Response:
    return (
        RedirectResponse("/phone", 303) if request.scope.get(FROM_PHONE_LISTENER) else page_file("index.html", request)
    )


@router.get("/phone", include_in_schema=False)
def phone_page(request: Request) -> Response:
    return page_file("index.html", request)


@router.get("/join/{secret}", include_in_schema=False)
def join(secret: str, request: Request, app: App) -> Response:
    """Redirects, so that the secret leaves the address bar. If joining failed, the page says what to do."""
    response = RedirectResponse("/phone" if request.scope.get(FROM_PHONE_LISTENER) else "/", 303)
    try:
        if request.scope.get(FROM_PHONE_LISTENER):
            token = app.phones.join(secret, request.cookies.get(COOKIE))
            response.set_cookie(COOKIE, token, max_age=_COOKIE_SECONDS, httponly=True, samesite="lax")
    except NotJoined:
        pass
    return response


@router.get("/api/translations/{language}")
def translations(language: Language) -> Response:
    return JSONResponse(catalogue(language))


@router.get("/favicon.ico", include_in_schema=False)
async def no_icon() -> Response:
    return Response(status_code=204)


@router.get("/page/font.ttf", include_in_schema=False)
def font(request: Request) -> Response:
    return _file(Path(FONT_FILE), request)


@router.get("/page/pictograms/{name}.svg", include_in_schema=False)
async def pictogram(name: str) -> Response:
    if (svg := pictogram_svg(name)) is None:
        raise NotFound("route_unknown")
    return Response(svg, headers={"cache-control": "max-age=3600"}, media_type=_TYPES[".svg"])


@router.get("/page/{name:path}", include_in_schema=False)
def page_file(name: str, request: Request) -> Response:
    is_plain = all(part.replace("-", "_").replace(".", "_", 1).isidentifier() for part in name.split("/"))
    if not (is_plain and len(name) < 100 and (PAGE / name).suffix in _TYPES and (PAGE / name).is_file()):
        raise NotFound("route_unknown")
    return _file(PAGE / name, request)


def _file(path: Path, request: Request) -> Response:
    facts = path.stat()
    headers = {"etag": f'"{facts.st_mtime_ns:x}-{facts.st_size:x}"', "cache-control": "no-cache"}
    if request.headers.get("if-none-match") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    return Response(path.read_bytes(), headers=headers, media_type=_TYPES[path.suffix])
