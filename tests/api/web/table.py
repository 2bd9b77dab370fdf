"""A game played over HTTP, in few words."""

import itertools

from tests.api.web.fakes import photo
from tests.api.web.serving import eventually

_ids = (f"move-{number}" for number in itertools.count())


class Table:
    def __init__(self, client, players=("Gina", "Léo"), start=True, **setup):
        self.client = client
        self.id = client.post("/api/games", json={"players": list(players), **setup}).raise_for_status().json()["id"]
        self.path = f"/api/games/{self.id}"
        if start:
            self.do("start")

    @property
    def game(self):
        return self.client.get(self.path).raise_for_status().json()

    def attempt(self, kind, by=None, **fields):
        return (by or self.client).post(f"{self.path}/actions", json={"id": next(_ids), "type": kind, **fields})

    def do(self, kind, by=None, **fields):
        response = self.attempt(kind, by, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def move(self, move="next", **fields):
        """Through the final count."""
        return self.client.post(f"{self.path}/count", json={"move": move, **fields}).raise_for_status().json()

    def send(self, picture, by=None, **fields):
        return (by or self.client).post(f"{self.path}/photos", files={"photo": ("a.jpg", picture)}, data=fields)

    def find(self, player, verdict="yes", tier="green", by=None, picture=None):
        """Draws a card, unless `tier` is None, and photographs an object for it. Returns the placement's id."""
        if tier:
            self.do("draw", by, player=player, tier=tier)
        response = self.send(picture or photo(verdict), by, player=player)
        assert response.status_code == 200, response.text
        return response.json()["placements"][-1]["id"]

    def until(self, condition):
        return eventually(lambda: game if condition(game := self.game) else None)

    def judged(self):
        return self.until(lambda game: game["awaiting"] == 0)

    def placement(self, placement_id):
        return next(placement for placement in self.judged()["placements"] if placement["id"] == placement_id)

    def squares(self):
        return [player["square"] for player in self.judged()["players"]]


def refused(response):
    assert response.json()["detail"]
    return response.status_code, response.json()["code"]
