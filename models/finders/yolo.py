"""Ultralytics, kept in a process of its own: importing it patches Pillow, OpenCV and the environment."""

import hashlib
import importlib.util
import json
import os
import re
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import ModelError
from models.finders.labelled_boxes import LabelledBox
from models.prepared import write_whole

DEFAULT_WEIGHTS = "yolo11n-seg.pt"
_NAME = re.compile(r"[\w.-]+", re.ASCII)


class Yolo:
    """Thread-safe. `weights` is the user's own file, or an official name, which is downloaded once."""

    def __init__(self, weights: str | None, cache: Path, threads: int | None = None) -> None:
        self._folder, self._threads = (cache / "models" / "yolo").resolve(), threads
        self._label = weights or DEFAULT_WEIGHTS
        if importlib.util.find_spec("ultralytics") is None:
            raise ModelError("yolo_missing")
        self._folder.mkdir(parents=True, exist_ok=True)
        self._file, self._lock = self._local_name(self._label), threading.Lock()
        self._log = self._folder / "worker.log"
        version = self._start()["version"]
        self.fingerprint = f"yolo {version} {hashlib.sha256((self._folder / self._file).read_bytes()).hexdigest()}"

    def detect(self, rgb: NDArray[np.uint8]) -> list[LabelledBox]:
        with self._lock:
            if self._process.poll() is not None:  # restart the worker, so that one crash does not fail later photos
                self.close()
                self._start()
            assert self._process.stdin
            with suppress(OSError):  # if the worker has died, `_answer` reports it
                self._process.stdin.write(b"%d %d\n" % rgb.shape[:2] + rgb.tobytes())
                self._process.stdin.flush()
            return [LabelledBox(*found) for found in self._answer()["detections"]]

    def close(self) -> None:
        self._finaliser()

    def _local_name(self, weights: str) -> str:
        """The user's file is copied under a plain name, because Ultralytics drops the apostrophes from a path."""
        path = Path(os.path.expanduser(weights))  # noqa: PTH111 - pathlib's raises on an unknown ~user
        try:
            content = path.read_bytes()
        except (OSError, ValueError) as error:
            if isinstance(error, FileNotFoundError) and _NAME.fullmatch(weights):
                return weights.removesuffix(".pt") + ".pt"
            raise ModelError("yolo_weights_unknown", weights=weights) from None
        copy = self._folder / f"own-{hashlib.sha256(content).hexdigest()[:16]}.pt"
        if not copy.is_file():
            write_whole(copy, content)
        return copy.name

    def _start(self) -> dict[str, Any]:
        private = {
            "YOLO_CONFIG_DIR": str(self._folder),  # the user's own Ultralytics settings are neither read nor changed
            "YOLO_OFFLINE": "true",  # no analytics, crash reports or probing of the network
            "YOLO_AUTOINSTALL": "false",
            "YOLO_VERBOSE": "false",
            "ULTRALYTICS_SAFE_LOAD": "true",  # a .pt file is a pickle, and could otherwise run code
            "OMP_NUM_THREADS": str(self._threads or os.cpu_count() or 1),
        }
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("yolo_worker.py")), self._file],
                cwd=self._folder,
                env=os.environ | private,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self._finaliser = weakref.finalize(self, _end, self._process)
        return self._answer()

    def _answer(self) -> dict[str, Any]:
        assert self._process.stdout
        line = self._process.stdout.readline()
        answer: dict[str, Any] = json.loads(line) if line.endswith(b"\n") else {"error": "yolo_failed"}
        if "error" in answer:
            self.close()
            raise ModelError(answer["error"], weights=self._label, log=str(self._log))
        return answer


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()
