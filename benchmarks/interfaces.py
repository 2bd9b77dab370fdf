"""Every feature through each interface that has it, on a small and a large input: python -m benchmarks.interfaces"""

import argparse
import io
import os
import random
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import product
from pathlib import Path

import httpx
import numpy as np
import openpyxl
import pillow_heif
import psutil
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from api import Referee
from benchmarks.app import serving
from benchmarks.speed import REFEREE
from corpus.photos import AMATEUR_CLAIMS, SHARED, read_rows
from tests.browser.conftest import OFFLINE
from tests.browser.visiting import LAPTOP, pick

CARD, RUNS = "C + purple", 9
PATIENCE = 600  # seconds
SPREADS = sorted((SHARED / "spreads").glob("*.jpg"))


def report(feature: str, interface: str, size: str, jobs: Iterable[Callable[[], object]]) -> None:
    seconds = []
    for job in jobs:
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
    print(
        f"{feature:14} {interface:8} {size:26} {statistics.median(seconds):6.2f} s, at most {max(seconds):.2f}",
        flush=True,
    )


def command(*words: object) -> Callable[[], None]:
    """Each run has an empty data folder, so that nothing comes from a cache."""

    def run() -> None:
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"REFEREE_HOME": home}
            subprocess.run([*REFEREE, *map(str, words)], env=environment, capture_output=True, check=True)

    return run


@contextmanager
def app() -> Iterator[httpx.Client]:
    """`referee serve` as a process of its own."""
    with (
        tempfile.TemporaryDirectory() as home,
        serving(Path(home)) as addresses,
        httpx.Client(base_url=addresses["url"], timeout=PATIENCE, trust_env=False) as client,
    ):
        client.event_hooks["response"] = [lambda response: response.status_code == 503 or response.raise_for_status()]
        yield client


def settle(client: httpx.Client) -> None:
    """Waits for what the app loads by itself."""
    while client.get("/api/health").status_code != 200:
        time.sleep(0.1)
    time.sleep(4)


@contextmanager
def browser() -> Iterator[Page]:
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on the PATH.")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium, args=OFFLINE) as opened:
        yield opened.new_context(**LAPTOP, reduced_motion="reduce").new_page()


@cache
def home_photos(setting: str | None = None) -> list[Path]:
    rows = [row for row in read_rows(AMATEUR_CLAIMS.with_name("photos.csv")) if setting in (None, row["setting"])]
    return [AMATEUR_CLAIMS.parent / row["photo"] for row in random.Random(24).sample(rows, RUNS)]


def enlarged(photo: Path, file: Path) -> Path:
    """To 12 megapixels, with a sensor's noise, so that it weighs what a phone's photo does."""
    image = Image.open(photo).convert("RGB")
    scale = (12e6 / (image.width * image.height)) ** 0.5
    rgb = np.asarray(image.resize((round(image.width * scale), round(image.height * scale))), np.int16)
    noisy = np.clip(rgb + np.random.default_rng(0).integers(-5, 6, (*rgb.shape[:2], 1), np.int16), 0, 255)
    quickly = {"quality": 50, "tile_size": 512, "enc_params": {"preset": "ultrafast"}}
    Image.fromarray(noisy.astype(np.uint8)).save(file, **(quickly if file.suffix == ".heic" else {"quality": 92}))
    return file


def verdict(folder: Path) -> None:
    pillow_heif.register_heif_opener()
    sizes = {"a small photo": home_photos()}
    for kind in ("jpg", "heic"):
        sizes[f"12 MP {kind}"] = [enlarged(it, folder / f"{it.stem}.{kind}") for it in home_photos()]
    for size, photos in sizes.items():
        report("verdict", "command", size, [command("check", it, "--card", CARD) for it in photos])
    with app() as client, browser() as page:
        settle(client)

        def post(photo: Path) -> None:
            client.post("/api/check", data={"card": CARD}, files={"photo": photo.read_bytes()})

        def choose(photo: Path) -> None:
            with page.expect_response("**/verdict*"):
                pick(page.get_by_label("Choose a photo"), photo)
            page.evaluate("() => new Promise(requestAnimationFrame)")

        report(
            "home screen",
            "page",
            "first visit",
            [lambda: (page.goto(str(client.base_url)), page.wait_for_selector(".doors"))],
        )

        def at_the_desk(photo: Path) -> Callable[[], None]:
            page.goto("about:blank")
            page.goto(f"{client.base_url}/#/desk")
            page.get_by_label("The card").fill(CARD)
            return partial(choose, photo)

        for size, photos in sizes.items():
            report("verdict", "HTTP", size, [partial(post, it) for it in photos])
            report("verdict", "page", size, map(at_the_desk, photos))
    referee = Referee.open()
    for size, photos in sizes.items():
        report("verdict", "Python", size, [partial(referee.check, it, CARD, "en") for it in photos])


def review(folder: Path) -> None:
    sizes = {"1 photo": SPREADS[:1], f"{len(SPREADS)} photos": SPREADS}
    for size, photos in sizes.items():
        report("review", "command", size, [command("review", *photos, "--report", folder / size)])
    with app() as client, browser() as page:
        settle(client)

        def wait() -> None:
            while client.get("/api/review").json()["waiting"]:
                time.sleep(0.1)

        def post(photos: list[Path]) -> None:
            for photo in photos:
                client.post("/api/review/photos", files={"photo": (photo.name, photo.read_bytes())})
            wait()

        def choose(photos: list[Path]) -> None:
            pick(page.get_by_label("Choose photos"), photos)
            expect(page.get_by_role("region", name=photos[-1].name)).to_be_attached(timeout=PATIENCE * 1000)
            expect(page.get_by_role("button", name="Final count")).to_be_enabled(timeout=PATIENCE * 1000)

        for size, photos in sizes.items():
            report("review", "HTTP", size, [partial(post, photos)])
            client.delete("/api/review")
    with app() as client, browser() as page:  # a new data folder has no cache
        settle(client)
        for size, photos in {"1 photo": SPREADS[:1], f"{len(SPREADS) - 1} photos": SPREADS[1:]}.items():
            page.goto(f"{client.base_url}/#/review")
            page.reload()
            report("review", "page", size, [partial(choose, photos)])
            client.delete("/api/review")


def table(file: Path, rows: list[tuple[str, ...]]) -> Path:
    if file.suffix == ".csv":
        file.write_text("\n".join(map(";".join, rows)), encoding="cp1252")
    else:
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(file)
    return file


def score(folder: Path) -> None:
    chance, players = random.Random(24), ("Gina", "Léo", "Zoé", "Anaïs")
    for length, kind in product((40, 10_000), ("csv", "xlsx")):
        rows = [tuple(map(chance.choice, (players, ("vert", "rouge"), ("oui", "non")))) for _ in range(length)]
        sheet = table(folder / f"{length}.{kind}", [("joueur", "niveau", "verdict"), *rows])
        report("score sheet", "command", f"{length} rows, {kind}", [command("score", sheet)] * 3)


def deck(folder: Path) -> None:
    traits = ("rouge", "bleu", "vert", "rond", "mou", "léger", "en bois", "en métal", "avec une anse", "à rayures")
    cards = [f"{letter} + {trait}" for letter, trait in product("ABCDEFGHIJLMNOPRSTUV", traits)]
    rows = [(tier, cards[number % len(cards)]) for number, tier in enumerate(("vert", "jaune", "rouge") * 666)]
    large = table(folder / "deck.csv", [("niveau", "carte"), *rows])
    for size, options in {"108 cards": (), f"{len(rows)} cards": ("--deck", large, "--language", "fr")}.items():
        report("deck list", "command", size, [command("deck", *options)] * 3)
        report("deck PDF", "command", size, [command("deck", *options, "--pdf", folder / "cards.pdf")])
    with app() as client:
        settle(client)
        load = partial(client.post, "/api/decks?language=fr", files={"file": ("deck.csv", large.read_bytes())})
        report("deck loading", "HTTP", f"{len(rows)} cards", [load])
        for size, name in {"108 cards": "built-in", f"{len(rows)} cards": load().json()["id"]}.items():
            report("deck PDF", "HTTP", size, [partial(client.get, f"/api/decks/{name}/cards.pdf")])


def history(folder: Path) -> None:
    with app() as client, browser() as page:
        settle(client)
        played = 0
        for games in (1, 300):
            for _ in range(games - played):
                path = "/api/games/" + client.post("/api/games", json={"players": ["Gina", "Léo"]}).json()["id"]
                for action in ("start", "end_game"):
                    client.post(f"{path}/actions", json={"type": action})
            played = games

            def show() -> None:
                page.goto("about:blank")
                page.goto(f"{client.base_url}/#/history")
                page.get_by_text("Gina").first.wait_for()

            report("past games", "HTTP", f"{games} games", [partial(client.get, "/api/games")] * 3)
            report("past games", "page", f"{games} games", [show] * 3)


def start(folder: Path) -> None:
    def first_verdict(photo: Path) -> float:
        began = time.perf_counter()
        with app() as client:
            hunt = {"players": ["Zoé"], "mode": "hunt", "laptop": True, "webcam": False, "first_card": "red"}
            path = "/api/games/" + client.post("/api/games", json=hunt).json()["id"]
            client.post(f"{path}/actions", json={"type": "start"})
            shot = {"data": {"player": "Zoé", "anyway": True}, "files": {"photo": photo.read_bytes()}}
            while client.post(f"{path}/shots", **shot).status_code == 503:
                time.sleep(0.02)
            while not client.get(path).json()["placements"][0]["verdict"]:
                time.sleep(0.02)
            return time.perf_counter() - began

    seconds = [first_verdict(photo) for photo in home_photos("hand")]
    print(f"serve to a hunt's first verdict: {statistics.median(seconds):.2f} s, at most {max(seconds):.2f}")
    for words in (["--help"], ["learned"], ["doctor"], ["prepare"]):
        report(words[0], "command", "", [command(*words)] * 3)
    report("demo", "command", "", [command("demo", "--no-browser")])


def memory(folder: Path) -> None:
    """Three 199-megapixel PNGs at once on the review's route, with every network loaded."""
    files = []
    for photo in SPREADS[:3]:
        saved = io.BytesIO()
        Image.open(photo).resize((16_300, 12_208), Image.Resampling.NEAREST).save(saved, "PNG", compress_level=1)
        files.append({"photo": (f"{photo.stem}.png", saved.getvalue())})
    with app() as client:
        settle(client)
        [server] = psutil.Process().children()
        for photo, card in product(
            home_photos(), (f"with the word {secrets.token_hex(3)} on it", "open", "with writing on it")
        ):
            client.post("/api/check", data={"card": card}, files={"photo": photo.read_bytes()})
        mapped = " ".join(it.path for it in server.memory_maps())
        if missing := [name for name in ("/text-", "/questions-", "/dinov2-") if name not in mapped]:
            sys.exit(f"Not loaded: {missing}")
        print(f"before: {server.memory_info().rss / 1e6:.0f} MB")
        Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # resets the kernel's record of the peak
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda file: client.post("/api/review/photos", files=file), files))
        while client.get("/api/review").json()["waiting"]:
            time.sleep(0.2)
        peak = Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        print(f"peak: {int(peak) * 1024 / 1e6:.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (verdict, review, score, deck, history, start, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
