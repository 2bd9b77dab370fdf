"""The subprocess that `models.finders.yolo` starts. It reads pictures and writes one line of JSON for each.

It works in the folder that holds the weights, and imports nothing of ours.
"""

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any, TextIO

import numpy as np

MIN_SCORE = 0.1
"""The confidence threshold. It is low because most household things are in none of the official weights' classes."""
OFFICIAL_SIDE = 960
"""The input side for official weights, whose native 640 pixels lose small objects. The user's weights keep theirs."""


class YoloFailure(Exception):
    """A failure to report to the parent process. Its argument is the error code."""


def load(file: str) -> Any:
    import ultralytics
    from ultralytics.utils import downloads

    ultralytics.settings.update({"sync": False})
    if not Path(file).is_file():
        if file not in downloads.GITHUB_ASSETS_NAMES:
            raise YoloFailure("yolo_weights_unknown")
        try:
            downloads.attempt_download_asset(file)
        except Exception as error:
            Path(file).unlink(missing_ok=True)
            raise YoloFailure("yolo_unreachable") from error
        if not Path(file).is_file():
            raise YoloFailure("yolo_unreachable")
    try:
        model = ultralytics.YOLO(file)
    except Exception as error:  # torch raises many types of exception on an invalid file
        Path(file).unlink(missing_ok=True)  # this is only our copy, or a truncated download
        raise YoloFailure("yolo_weights_unusable") from error
    if model.task not in ("detect", "segment"):
        raise YoloFailure("yolo_weights_unusable")
    return model


def detections(model: Any, rgb: np.ndarray, options: dict[str, int]) -> list[object]:
    bgr = np.ascontiguousarray(rgb[..., ::-1])
    (result,) = model.predict(bgr, conf=MIN_SCORE, agnostic_nms=True, device="cpu", verbose=False, **options)
    boxes = result.boxes
    outlines = [outline.tolist() for outline in result.masks.xyn] if result.masks else [None] * len(boxes)
    labels = [result.names[int(number)] for number in boxes.cls]
    return list(zip(labels, boxes.conf.tolist(), boxes.xyxyn.tolist(), outlines, strict=True))


def serve(file: str, answers: TextIO) -> None:
    model = load(file)
    options = {} if file.startswith("own-") else {"imgsz": OFFICIAL_SIDE}
    print(json.dumps({"version": sys.modules["ultralytics"].__version__}), file=answers, flush=True)
    while header := sys.stdin.buffer.readline():
        height, width = map(int, header.split())
        rgb = np.frombuffer(sys.stdin.buffer.read(3 * height * width), np.uint8).reshape(height, width, 3)
        print(json.dumps({"detections": detections(model, rgb, options)}), file=answers, flush=True)


def main(file: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever the library prints goes to the log
    try:
        serve(file, answers)
    except YoloFailure as refusal:
        traceback.print_exc()
        print(json.dumps({"error": refusal.args[0]}), file=answers, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
