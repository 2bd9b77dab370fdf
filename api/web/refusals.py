"""Turns errors into responses. Each has an HTTP status, a translated sentence and a code."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from api.services.common.errors import Busy, Conflict, Forbidden, NotFound, NotJoined, NotReady
from api.storage.database import StorageError
from api.storage.learned import LearnedStoreError
from api.translations import explain, say
from api.web.context import language_of
from engine.cards.words import Language
from engine.game.errors import IllegalAction
from engine.problem import Problem
from models.errors import ModelError
from verifier.imaging.decode import NoMemory

_STATUSES: dict[type[Exception], int] = {
    NotJoined: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    IllegalAction: 409,
    Busy: 429,
    # The API promises a 4xx for every error, so problems on this computer are 424 Failed Dependency.
    **dict.fromkeys((NotReady, ModelError, StorageError, LearnedStoreError, NoMemory), 424),
}
_BAD_VALUES = ("game_text_too_long", "game_number_range", "player_unknown")
_HTTP_CODES = {404: "route_unknown", 405: "method_not_allowed"}
# Maps Pydantic's error types to our messages, since its own are in English and use Python terms.
_KINDS = {
    **dict.fromkeys(("string_type", "string_unicode"), "text"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float", "float_type", "float_parsing"), "number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "boolean"),
    **dict.fromkeys(("list_type", "tuple_type"), "list"),
}


class Refusal(BaseModel):
    detail: str = Field(description="The cause, as a sentence for people.")
    code: str


class Refused(HTTPException):
    """Wraps a `Problem` raised while the body is being read, where FastAPI lets only `HTTPException` through."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(status_of(problem))
        self.problem = problem


def status_of(error: Problem | ModelError) -> int:
    if error.code.endswith(("_too_heavy", "_too_large")):
        return 413
    if error.code in _BAD_VALUES:
        return 422
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def refusal(request: Request, error: Problem | ModelError, status: int | None = None) -> JSONResponse:
    body = Refusal(detail=explain(error, language_of(request)), code=error.code)
    return JSONResponse(dict(body), status or status_of(error))


def word_refusals(app: FastAPI) -> None:
    for kind in (Problem, ModelError, RequestValidationError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case Problem() | ModelError():
            return refusal(request, error)
        case Refused():
            return refusal(request, error.problem)
        case RequestValidationError():
            return refusal(request, _first_fault(error, language_of(request)))
        case HTTPException() if error.status_code in _HTTP_CODES:
            response = refusal(request, Problem(_HTTP_CODES[error.status_code]), error.status_code)
            response.headers.update(error.headers or {})
            return response
    cause = error.detail if isinstance(error, HTTPException) else "disconnected"
    return refusal(request, Problem("request_unreadable", cause=cause))


def _first_fault(error: RequestValidationError, language: Language) -> Problem:
    fault = error.errors()[0]
    field = ".".join(str(part)[:40] for part in fault["loc"][1:])
    if fault["type"] == "json_invalid" or not field:
        return Problem("request_not_json")
    if fault["type"] == "missing":
        return Problem("request_field_missing", field=field)
    if fault["type"] == "string_too_long":
        return Problem("request_field_too_long", field=field, limit=fault["ctx"]["max_length"])
    if choices := fault.get("ctx", {}).get("expected"):
        cause = say("request.expected_choice", language, choices=choices.replace("'", "").replace(" or ", ", "))
    else:
        kind = "file" if field == "photo" else _KINDS.get(fault["type"], "other")
        cause = say(f"request.expected_{kind}", language)
    return Problem("request_field_invalid", field=field, cause=cause)
