"""One photo against one card, for scripts."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile
from fastapi.concurrency import run_in_threadpool

from api.services.check.referee import PHOTO_SIDE
from api.services.check.wording import typo_warnings, verdict_json
from api.services.worker import Tools
from api.translations import explain
from api.web.context import App, with_referee
from api.web.uploads import decoded
from engine.cards.traits import parse_traits
from engine.cards.words import LANGUAGES, Language
from engine.problem import Problem
from verifier.judge.judge import check_name

router = APIRouter(prefix="/api", tags=["public"])

_LONGEST_LABEL = 80


@router.post("/check")
async def check(
    app: App,
    photo: UploadFile,
    card: Annotated[str, Form(description='One trait or two, such as "C + violet"')],
    language: Annotated[str, Form(description="Of the game: fr or en. By default, the server's")] = "",
    name: Annotated[str, Form(description="What the player says the object is")] = "",
) -> dict[str, Any]:
    """The verdict on a photo's main object, as `referee check --json` gives it. It waits for the model."""
    spoken = _language(language) if language.strip() else app.settings.language
    traits = [trait.text for trait in parse_traits(card)]
    check_name(name)
    picture = await run_in_threadpool(decoded, photo, PHOTO_SIDE)

    def judge(tools: Tools) -> dict[str, Any]:
        referee, memory = tools.referee, tools.memory
        verdict = referee.judge.decide(memory.recognise(referee.observe_picture(picture), spoken), card, spoken, name)
        warnings = typo_warnings(traits, referee.knowledge, spoken)
        warnings += [explain(memory.problem, spoken)] if memory.problem else []
        return {"photo": photo.filename, **verdict_json(verdict, referee.knowledge, spoken), "warnings": warnings}

    return await with_referee(app, judge)


def _language(text: str) -> Language:
    for language in LANGUAGES:
        if text.strip().lower() == language:
            return language
    raise Problem("check_language_unknown", value=text[:_LONGEST_LABEL])
