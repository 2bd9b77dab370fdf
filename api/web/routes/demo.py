"""Starting the demo from the page."""

from fastapi import APIRouter, Request

from api.web.context import RequestLanguage

router = APIRouter(prefix="/api/demo", tags=["page"])


@router.post("", status_code=201)
def start_demo(request: Request, language: RequestLanguage) -> dict[str, str]:
    """Starts a demo, which replaces any earlier one and links back to the page that requested it."""
    return {"url": request.app.state.start_demo(language, str(request.base_url))}
