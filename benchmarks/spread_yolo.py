"""Tests the real Ultralytics end to end, with a tiny network trained on simulated spreads. Needs the extra [yolo]."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from api.services.cards.deck_files import load_deck
from api.services.cards.readers import card_readers
from api.services.common.detecting import open_detector
from api.settings import Settings
from api.simulator.faces import printed_face
from api.simulator.objects import drawn_object
from api.simulator.stills import Still, spread
from engine.cards.words import fold
from models.errors import ModelError
from verifier.imaging.geometry import Box
from verifier.knowledge.knowledge import Knowledge

THINGS = ("apple", "lemon", "orange", "mug", "calculator", "banana")
SIDE, SCENES = 192, 48
NETWORK = {
    "nc": 1,
    "backbone": [[-1, 1, "Conv", [width, 3, step]] for width, step in ((16, 2), (24, 2), (32, 2), (48, 2), (48, 1))],
    "head": [[[2, 4], 1, "Segment", ["nc", 8, 16]]],
}


def scene(seed: int, size: tuple[int, int]) -> Still:
    chance, deck = random.Random(seed), load_deck(None, "en")
    cards = chance.sample(deck.cards, 4)
    pairs = [(drawn_object(chance.choice(THINGS)), printed_face(card, deck, "en")) for card in cards]
    return spread(pairs, "felt", arrangement="beside", size=size, sizes=(150, 220), seed=seed)


def write_examples(folder: Path) -> None:
    for part in ("images", "labels"):
        (folder / part).mkdir()
    for seed in range(SCENES):
        still, lines = scene(seed, (SIDE, SIDE * 3 // 4)), []
        for index in range(len(still.pairs)):
            contours, _ = cv2.findContours(np.uint8(still.mask(index)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            outline = (max(contours, key=len)[:, 0] + 0.5) / still.rgb.shape[1::-1]
            lines.append(" ".join(map(str, [0, *outline.round(4).ravel()])))
        still.write(folder / "images" / f"{seed}.jpg")
        (folder / "labels" / f"{seed}.txt").write_text("\n".join(lines))
    (folder / "data.yaml").write_text(json.dumps({"train": "images", "val": "images", "names": ["object"]}))
    (folder / "tiny-seg.yaml").write_text(json.dumps(NETWORK))


def train(folder: Path, epochs: int) -> Path:
    """Runs in a process of its own, so that the checks start from an untouched one."""
    os.chdir(folder)
    os.environ.update(YOLO_CONFIG_DIR=str(folder), YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    (folder / "Ultralytics").mkdir()
    (folder / "Ultralytics" / "Arial.ttf").touch()  # it would download this font, for plots that we do not draw
    import ultralytics

    ultralytics.settings.update({"sync": False})
    model = ultralytics.YOLO("tiny-seg.yaml", task="segment")
    pace = {"epochs": epochs, "batch": 4, "nbs": 4, "optimizer": "AdamW", "lr0": 0.006, "warmup_epochs": 0}
    plain = {"mosaic": 0, "scale": 0.1, "val": False, "plots": False, "amp": False, "workers": 0, "device": "cpu"}
    model.train(data=str(folder / "data.yaml"), imgsz=SIDE, project=str(folder), **pace, **plain)
    return Path(model.trainer.last)


def check_review(folder: Path, weights: Path) -> bool:
    stills = {f"{seed}.jpg": scene(seed, (1600, 1200)) for seed in range(100, 103)}
    photos = [str(still.write(folder / name)) for name, still in stills.items()]
    command = [sys.executable, "-c", "import sys; from api.cli.main import main; sys.exit(main())", "review"]
    options = ["--json", "--language", "en", "--finder", "yolo", "--weights", str(weights)]
    environment = os.environ | {"REFEREE_HOME": str(folder / "home")}
    done = subprocess.run([*command, *photos, *options], env=environment, stdout=subprocess.PIPE, check=True)
    lines = [line for line in map(json.loads, done.stdout.splitlines()) if line["object"] and line["card"]]
    found = [
        any(
            line["photo"].endswith(name)
            and fold(line["card"]) == fold(pair.card)
            and pair.box.iou(Box(*line["object"]["box"])) >= 0.5
            for line in lines
        )
        for name, still in stills.items()
        for pair in still.pairs
    ]
    print(f"referee review --finder yolo: {sum(found)} of {len(found)} pairs found with the right card")
    return sum(found) >= 0.75 * len(found)


def check_weights(folder: Path, weights: Path) -> dict[str, bool]:
    """None of these reaches for the network: the official name is already in the cache."""
    settings, opening = Settings(folder / "home", folder / "cache", threads=1), Image.open
    (settings.cache / "models" / "yolo").mkdir(parents=True)
    (settings.cache / "models" / "yolo" / "yolo11n-seg.pt").write_bytes(weights.read_bytes())
    (folder / "half.pt").write_bytes(weights.read_bytes()[:20_000])

    def outcome(name: str) -> str:
        try:
            finder = open_detector(settings, "yolo", name)
        except ModelError as error:
            return error.code
        finder.detect(scene(0, (400, 300)).rgb, card_readers(load_deck(None, "en"), "en", Knowledge()))
        finder.close()
        return "works"

    return {
        "an official name is taken from the cache": outcome("yolo11n-seg") == "works",
        "an unknown name is refused": outcome("yolo99z") == "yolo_weights_unknown",
        "a damaged file is refused": outcome(str(folder / "half.pt")) == "yolo_weights_unusable",
        "analytics are off": json.loads(next(settings.cache.rglob("settings.json")).read_bytes())["sync"] is False,
        "this process is untouched": Image.open is opening and not {"ultralytics", "torch"} & set(sys.modules),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=30)
    epochs = parser.parse_args().epochs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_examples(folder)
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            weights = pool.submit(train, folder, epochs).result().rename(folder / "soirée d'été.pt")
        checks = {"a review with the user's own file": check_review(folder, weights), **check_weights(folder, weights)}
    for check, passed in checks.items():
        print("passed:" if passed else "FAILED:", check)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
