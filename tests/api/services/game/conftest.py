"""An app with no thread running: its clock and its camera are the test's."""

import dataclasses

import pytest

from api.services.app.live_app import LiveApp
from api.services.game.live_game import Options
from api.settings import Settings
from engine import Player, Setup, actions


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_app(home, clock):
    apps = []

    def opened():
        apps.append(LiveApp(dataclasses.replace(Settings.read(), home=home), clock=clock))
        return apps[-1]

    yield opened
    for app in apps:
        app.database.close()


@pytest.fixture
def app(open_app):
    return open_app()


@pytest.fixture
def start_game(app):
    def start(**setup):
        game = app.games.create(Setup((Player("Gina"), Player("Léo")), **setup), Options())
        game.play(actions.Start())
        return game

    return start
