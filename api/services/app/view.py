"""The app as a screen sees it: the model, the camera and the phones."""

from typing import Any

from api.services.app.live_app import LiveApp
from api.services.check.wording import object_name
from api.services.game.filming import TrialDrop
from api.services.game.phones import Phone
from api.translations import explain, say
from engine.cards.words import Language
from engine.game.records import to_record
from engine.problem import Problem
from verifier.judge.summary import summary

Json = dict[str, Any]


def app_view(app: LiveApp, phone: Phone | None, language: Language) -> Json:
    """The app's state for one phone, or for the host if `phone` is None."""
    game, problem = app.games.current, app.problem or (_no_page_films(app) if phone else None)
    return {
        "role": "phone" if phone else "host",
        "language": app.settings.language,
        "demo": app.demo,
        "started_from": app.started_from,
        "current_game": game and game.id,
        "problem": problem and explain(problem, language),
        "set_aside": [] if phone else [explain(it, language) for it in list(app.database.set_aside.values())],
        "model": app.model.status(language),
        "phone": phone and _phone(app, phone),
        "taken_seats": app.phones.taken_seats(),
        "phones": None if phone else phones_view(app),
        "phone_camera": {"purpose": app.phone_camera.purpose, "latest": None if phone else app.phone_camera.latest},
        "camera": None if phone else camera_view(app, language),
    }


def phones_view(app: LiveApp) -> Json:
    urls = app.phones.join_urls
    listed = [{**_phone(app, phone), "connected": app.phones.is_connected(phone)} for phone in app.phones.all]
    return {"on": app.phones.on, "url": next(iter(urls), None), "urls": urls, "list": listed}


def camera_view(app: LiveApp, language: Language) -> Json:
    filming = app.camera.filming
    problem, drop = filming and filming.source.problem, filming and filming.test_drop
    advice = filming.advice if filming else ()
    return {
        "status": filming.source.status.value if filming else "off",
        "name": filming and filming.source.name,
        "source": app.camera.chosen,
        "problem": explain(problem, language) if problem else None,
        "size": filming and filming.size,
        "paused": bool(filming and filming.paused),
        "advice": [{"code": code.value, "text": say(f"watch_advice.{code}", language)} for code in advice],
        "zones": to_record(app.camera.zones()),
        "test_drop": _test_drop(app, drop, language) if drop else None,
    }


def _no_page_films(app: LiveApp) -> Problem | None:
    """The browser camera's problem during a game. If the host's page is closed, only the phones can report it."""
    game, source = app.games.current, app.camera.browser
    is_filmed = game and game.options.webcam and game.state.started and not game.state.ending
    return source.problem if source and is_filmed else None


def _phone(app: LiveApp, phone: Phone) -> Json:
    return {"id": phone.id, "number": phone.number, "seats": app.phones.seats_of(phone)}


def _test_drop(app: LiveApp, drop: TrialDrop, language: Language) -> Json:
    placement = drop.placement
    seen = summary(placement.observation, app.model.knowledge.lexicon) if placement.observation else None
    return {
        "number": drop.number,
        "picture": f"/api/camera/test-drop.jpg?picture={drop.picture.id}",
        "area": drop.picture.facts.area,
        "seat": placement.seat,
        "name": seen and object_name(seen, app.model.knowledge, language),
        "colour": seen and seen.colour,
        "card": placement.card and placement.card.text,
    }
