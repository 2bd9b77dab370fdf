"""How fast the app answers, and reaches every screen, with six phones playing; and whether a long game slows it."""

import argparse
import asyncio
import itertools
import json
import os
import random
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import numpy as np

from api.services.common.pictures import jpeg
from api.simulator.clip import Clip
from api.simulator.faces import text_face
from api.simulator.objects import drawn_objects
from api.simulator.scenarios import random_script
from api.simulator.stills import still_photo

PLAYERS = [f"Player {number}" for number in range(1, 7)]
MOVE_GAP = 1.5  # seconds between a phone's moves, on average: several times a real game's pace
PHOTO_SIZE = (4000, 3000)
PREVIEWS_A_SECOND = 8
LENGTHS = (200, 2000)  # actions
ROUNDS, FINDS_A_ROUND = 10, 2
# The command itself, but with phones on a second loopback port, so that nothing is offered to the network.
SERVE = "import api.web.server as s, api.cli.main as m; s.home_addresses = lambda: [s.LOOPBACK]; exit(m.program())"


class Evening:
    """One game with dealt cards and instant verdicts. The camera's objects go to the cards that the phones draw."""

    def __init__(self, host: httpx.AsyncClient, path: str, photos: list[bytes]) -> None:
        self.host, self.path, self.photos = host, path, photos
        self.answers: list[float] = []
        self.uploads: list[float] = []
        self.sent: list[tuple[float, int]] = []
        self.screens: list[list[tuple[float, int]]] = []
        self.game: dict = {"version": 0}

    async def follow(self, client: httpx.AsyncClient) -> None:
        self.screens.append(received := [])
        async with client.stream("GET", "/api/events?brief=true") as response:
            async for line in response.aiter_lines():
                if line.startswith('data: {"id"'):
                    game = json.loads(line[6:])
                    received.append((time.perf_counter(), game["version"]))
                    self.game = max(self.game, game, key=lambda it: it["version"])

    async def preview(self) -> None:
        while True:
            await self.host.get("/api/camera/frame.jpg?width=960")
            await asyncio.sleep(1 / PREVIEWS_A_SECOND)

    async def play(self, phone: httpx.AsyncClient, seat: int) -> None:
        player, chance = PLAYERS[seat], random.Random(seat)
        for turn in itertools.count():
            await asyncio.sleep(chance.uniform(0, 2 * MOVE_GAP))
            me = self.game["players"][seat]
            if not me["hand"]:
                await self.act(phone, type="draw", player=player, tier=chance.choice(me["drawable"] or ["green"]))
            elif turn % 8 == seat:
                began, files = time.perf_counter(), {"photo": ("photo.jpg", chance.choice(self.photos))}
                if (await phone.post(f"{self.path}/photos", data={"player": player}, files=files)).is_success:
                    self.uploads.append(time.perf_counter() - began)
            elif chance.random() < 0.3:
                await self.act(phone, type="discard", player=player)
            else:
                await self.dispute(phone, player)

    async def dispute(self, phone: httpx.AsyncClient, player: str) -> None:
        if placements := self.game["placements"]:
            await self.act(phone, type="dispute", placement=id_of(placements[-1]), player=player)

    async def keep_going(self) -> None:
        """The table's taps."""
        while True:
            await asyncio.sleep(0.3)
            if self.game["challenge"]:
                await self.act(self.host, type="award_challenge", player=None)

    async def act(self, client: httpx.AsyncClient, **action: object) -> None:
        began = time.perf_counter()
        response = await client.post(f"{self.path}/actions", json={"since": self.game["version"], **action})
        if response.status_code != 409:  # the camera or another player came first, and nothing was stored
            self.answers.append(time.perf_counter() - began)
            self.sent.append((began, response.raise_for_status().json()["version"]))

    async def find_and_refuse(self, phone: httpx.AsyncClient, player: str) -> None:
        """Five actions, after which no pawn has moved: the game can go on for ever."""
        placement = secrets.token_hex(6)
        await self.act(phone, type="draw", player=player, tier="green")
        await self.act(phone, type="place", player=player, card={"text": "round"}, id=placement)
        await self.act(self.host, type="rule", placement=placement, accept=False)
        await self.act(phone, type="discard", player=player)
        await self.act(self.host, type="undo")

    def reaches(self) -> list[float]:
        """From sending an action until the last of the screens has a state that holds it."""
        return [
            max(next((at for at, seen in screen if seen >= version), np.inf) for screen in self.screens) - began
            for began, version in self.sent
        ]


def id_of(placement: dict | str) -> str:
    return placement if isinstance(placement, str) else placement["id"]


@asynccontextmanager
async def joined(url: str, join_url: str) -> AsyncIterator[list[httpx.AsyncClient]]:
    """The host, then the phones."""
    async with AsyncExitStack() as stack:
        bases = [url, *[join_url.partition("/join/")[0]] * len(PLAYERS)]
        host, *phones = [
            await stack.enter_async_context(httpx.AsyncClient(base_url=base, timeout=60, trust_env=False))
            for base in bases
        ]
        while (await host.get("/api/health")).status_code != 200:
            await asyncio.sleep(0.2)
        for phone in phones:
            await phone.get(join_url)
        yield [host, *phones]


async def begin(clients: list[httpx.AsyncClient], photos: list[bytes], **setup: object) -> Evening:
    host, *phones = clients
    game = (await host.post("/api/games", json={"players": PLAYERS, "verdicts": "instant", **setup})).json()
    evening = Evening(host, f"/api/games/{game['id']}", photos)
    for phone, player in zip(phones, PLAYERS, strict=True):
        (await phone.put("/api/phone/seat", json={"player": player})).raise_for_status()
    evening.game = (await host.post(f"{evening.path}/actions", json={"type": "start"})).json()
    return evening


async def measure_evening(addresses: dict[str, str], photos: list[bytes], seconds: float) -> None:
    async with joined(**addresses) as clients:
        evening = await begin(clients, photos)
        async with asyncio.TaskGroup() as group:
            screens = [group.create_task(evening.follow(screen)) for screen in clients]
            moves = [evening.preview(), evening.keep_going(), *map(evening.play, clients[1:], itertools.count())]
            players = [group.create_task(move) for move in moves]
            for tasks, wait in ((players, seconds), (screens, 2)):
                await asyncio.sleep(wait)
                for task in tasks:
                    task.cancel()
        game = (await evening.host.get(evening.path)).json()
    sources = [placement["source"] for placement in game["placements"]]
    print(f"objects: {sources.count('camera')} by camera, {sources.count('photo')} by photo")
    print(f"the game's phase at the end: {game['phase']}")
    report("an action is answered", evening.answers)
    report("an action reaches all seven screens", evening.reaches())
    report("a 12-megapixel photo is answered", evening.uploads)


async def measure_lengths(addresses: dict[str, str]) -> None:
    """The two games take turns, so that whatever else the computer does weighs on both."""
    async with joined(**addresses) as clients:
        seats, evenings = itertools.cycle(zip(clients[1:], PLAYERS, strict=True)), {}
        for length in LENGTHS:
            evening = evenings[length] = await begin(clients, [], cards="paper", webcam=False)
            while len(evening.answers) < length:
                await evening.find_and_refuse(*next(seats))
                evening.game["version"] = evening.sent[-1][1]
            evening.answers.clear()
        for evening in [*evenings.values()] * ROUNDS:
            (await evening.host.post(f"{evening.path}/open")).raise_for_status()
            evening.screens.clear()
            async with asyncio.TaskGroup() as group:
                screens = [group.create_task(evening.follow(screen)) for screen in clients]
                while sum(map(bool, evening.screens)) < len(clients):
                    await asyncio.sleep(0.05)
                for _ in range(FINDS_A_ROUND):
                    await evening.find_and_refuse(*next(seats))
                for screen in screens:
                    screen.cancel()
    for length, evening in evenings.items():
        report(f"an action is answered after {length} others", evening.answers)


def report(what: str, seconds: list[float]) -> None:
    median, high = np.percentile(np.array(seconds or [np.nan]) * 1000, [50, 95])
    print(f"{what}: median {median:.0f} ms, 95th percentile {high:.0f} ms, of {len(seconds)}")


@contextmanager
def serving(home: Path, *camera: str) -> Iterator[dict[str, str]]:
    options = ["--no-browser", "--json", "--lan", "--port", "0", *camera]
    environment = {**os.environ, "REFEREE_HOME": str(home)}
    with subprocess.Popen(
        [sys.executable, "-c", SERVE, "serve", *options], stdout=subprocess.PIPE, env=environment
    ) as app:
        try:
            yield json.loads(app.stdout.readline())
        finally:
            app.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--only", choices=("evening", "lengths"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only != "lengths":
            seconds, sprites = arguments.seconds, drawn_objects()
            photos = [jpeg(still_photo(it, None, "linen", size=PHOTO_SIZE).rgb, quality=90) for it in sprites[:2]]
            script = random_script(sprites, [text_face("C + violet")], placements=round(seconds))
            film = Clip(script, seconds=seconds + 5).write(Path(folder, "table.mp4"))
            with serving(Path(folder, "evening"), "--camera", str(film)) as addresses:
                asyncio.run(measure_evening(addresses, photos, seconds))
        if arguments.only != "evening":
            with serving(Path(folder, "lengths")) as addresses:
                asyncio.run(measure_lengths(addresses))


if __name__ == "__main__":
    main()
