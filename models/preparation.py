"""Downloads and converts the parts of a network's folder that are missing or damaged."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from models.encoder import Progress
from models.errors import ConversionFailed, DownloadFailed, ModelError
from models.network import Network
from models.prepared import alone

NEEDED_BYTES = 700_000_000


def ensure(network: Network, parts: Sequence[str], progress: Progress) -> None:
    """Prepares the missing parts in the order given, so a later part may depend on an earlier one."""
    folder, progress = network.folder, network.role.steps(progress)
    if all(map(folder.has, parts)):
        return
    with alone(folder, progress):
        if missing := [part for part in parts if not folder.has(part)]:
            _convert(network, missing, progress)


def _convert(network: Network, parts: list[str], progress: Progress) -> None:
    folder = network.folder.path.resolve()
    if shutil.disk_usage(folder).free < NEEDED_BYTES:
        raise ModelError("model_disk_full", folder=str(folder))
    try:
        source = network.fetch(progress).resolve()
    except DownloadFailed as error:
        if error.code != "model_unreachable":
            raise
        raise DownloadFailed(f"{network.role}_unreachable", **error.values) from error
    progress("convert", 0)
    arguments = [network.converter, str(source), str(folder), ",".join(parts), *network.arguments]
    log_file = folder / "conversion.log"
    with (
        log_file.open("wb") as log,
        subprocess.Popen(
            [sys.executable, "-m", "models.conversion", *arguments],
            cwd=Path(__file__).parents[1],  # "models" is a common name: the user's folder may hold another
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        ) as process,
    ):
        try:
            for line in process.stdout or ():
                if line.startswith(b'{"done"'):
                    progress("convert", json.loads(line)["done"])
                elif line.startswith(b'{"error"'):
                    message = json.loads(line)
                    raise ModelError(message["error"], **message["values"])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        last_words = log_file.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
        cause = last_words[-200:] or f"exit status {process.returncode}"
        raise ConversionFailed(f"{network.role}_conversion_failed", cause=cause, log=str(log_file))
