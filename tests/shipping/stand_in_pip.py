"""Plays pip and uv in a real, empty environment. It notes each call, and acts as the PRETEND variable says."""

import json
import os
import sys
import sysconfig
import time
from pathlib import Path

LIBRARIES = Path(sysconfig.get_path("purelib"))
OFFLINE = """WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'NewConnectionError'
ERROR: No matching distribution found for hatchling"""


def add_package(name, file, text):
    (LIBRARIES / file).write_text(text, encoding="utf-8")
    dist_info = LIBRARIES / f"{name}.dist-info"
    dist_info.mkdir(exist_ok=True)
    (dist_info / "RECORD").write_text(f"{file},,{(LIBRARIES / file).stat().st_size}\n")
    (dist_info / "INSTALLER").write_text("pip")


def main(tool):
    words, pretend, notes = sys.argv[1:], os.environ.get("PRETEND", "").split(), Path(os.environ["NOTES"])
    with notes.open("a") as file:
        print(json.dumps([tool, *words]), file=file)
    print("chatter on standard output")
    if "offline" in pretend:
        sys.exit(os.environ.get("COMPLAINT", OFFLINE))
    if f"no-{tool}" in pretend or ("no-cpu-torch" in pretend and words[-1].endswith("+cpu")):
        sys.exit(1)
    if words[-1].startswith("torch"):
        add_package("torch-2.13.0+cpu", "torch.py", "whole = True\n")
    elif "--editable" in words:
        assert words[words.index("--constraint") + 1] == "constraints.txt"
        while "slow" in pretend and not notes.with_name("go").exists():
            time.sleep(0.02)
        add_package("sens_dessus_dessous_referee-0", "_sens_dessus_dessous_referee.pth", str(Path.cwd()))
