"""Plays pip and a build back end, and leads the real uv to a folder of wheels. PRETEND says what goes wrong."""

import json
import os
import sys
import time
import zipfile
from pathlib import Path

OFFLINE = """WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'NewConnectionError'
ERROR: No matching distribution found for uv"""


def write_wheel(folder, name, version, files, requires=""):
    dist_info, wheel = f"{name}-{version}.dist-info", f"{name}-{version}-py3-none-any.whl"
    files = files | {
        f"{dist_info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}",
        f"{dist_info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{dist_info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{dist_info}/RECORD"])
    with zipfile.ZipFile(Path(folder, wheel), "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return wheel


def build_editable(folder, *settings, **more):
    """uv calls this while it holds its lock."""
    notes = Path(os.environ["NOTES"])
    notes.with_name("building").touch()
    while pretends("slow") and not notes.with_name("go").exists():
        time.sleep(0.02)
    requires = "Provides-Extra: dev\nRequires-Dist: library\n"
    requires += "".join(f"Requires-Dist: {name}; extra == 'dev'\n" for name in ("pytest", "torch"))
    link = {"_sens_dessus_dessous_referee.pth": str(Path.cwd())}
    return write_wheel(folder, "sens_dessus_dessous_referee", "1", link, requires)


def pretends(fault):
    return fault in os.environ.get("PRETEND", "").split()


def noted(tool):
    with Path(os.environ["NOTES"]).open("a") as file:
        print(json.dumps([tool, *sys.argv[1:]]), file=file)
    return sys.argv[1:]


def pip():
    words = noted("pip")
    print("chatter on standard output", flush=True)
    if pretends("offline"):
        sys.exit(os.environ.get("COMPLAINT", OFFLINE))
    if words[-1].endswith("+cpu") and pretends("no-cpu-torch"):
        sys.exit(1)


def uv():
    words = noted("uv")
    if "--torch-backend=cpu" in words:
        sys.exit(pretends("no-pytorch-site"))
    source = ["--default-index", os.environ["INDEX"]] if "INDEX" in os.environ else ["--no-index"]
    if "install" in words:
        words += [*source, *(() if "INDEX" in os.environ else ("--find-links", os.environ["WHEELS"]))]
    os.execv(os.environ["REAL_UV"], ["uv", "--no-config", *words])
