"""Installs the project outside the checkout, from a wheel and then from a git URL, and uses it as a newcomer would.

python3 .ci/installed.py EMPTY_FOLDER
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("api", "engine", "models", "verifier")
PAGE = "api/web/page/"
START_SECONDS = 300
DRAW_BANANA = """
from pathlib import Path
from api.simulator.objects import drawn_object
from api.simulator.stills import still_photo
still_photo(drawn_object("banana"), size=(640, 480)).write(Path("banane mûre.jpg"))
"""


class Installation:
    def __init__(self, folder):
        self.folder, self.programs = folder, folder / "environment" / "bin"
        subprocess.run([sys.executable, "-m", "venv", self.programs.parent], check=True)

    def run(self, program, *arguments):
        command = [self.programs / program, *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    def pip(self, *arguments):
        self.run("python", "-m", "pip", "-qq", *arguments)

    def check(self):
        self.check_files()
        print(self.run("referee", "prepare"), self.run("referee", "doctor"), sep="")
        self.run("python", "-c", DRAW_BANANA)
        for card, expected in (("B + jaune", "yes"), ("bleu", "no")):
            line = self.run("referee", "check", "banane mûre.jpg", "--card", card, "--language", "fr", "--json")
            assert json.loads(line)["verdict"] == expected, line
        for command in ("serve", "demo"):
            self.check_server(command)

    def check_files(self):
        [libraries] = self.programs.parent.glob("lib/python*/site-packages")
        missing = [name for name in tracked_files() if not (libraries / name).is_file()]
        assert not missing, f"not installed: {missing}"

    def check_server(self, command):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        arguments = [self.programs / "referee", command, "--no-browser", "--port", str(port)]
        with subprocess.Popen(arguments, cwd=self.folder) as server:
            try:
                wait_until_healthy(server, port)
                assert b"<html" in get(port, "/").lower()
                server.send_signal(signal.SIGTERM)
                server.wait(60)
            finally:
                server.kill()


def tracked_files():
    return subprocess.check_output(["git", "ls-files", "-z", *PACKAGES], cwd=ROOT, encoding="utf-8").split("\0")[:-1]


def get(port, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=60) as response:
        return response.read()


def wait_until_healthy(server, port):
    deadline = time.monotonic() + START_SECONDS
    while True:
        assert server.poll() is None, f"{server.args} ended with status {server.returncode}"
        try:
            return get(port, "/api/health")
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.3)


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["REFEREE_HOME"] = str(folder / "home")
    installation = Installation(folder)

    installation.pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    [wheel] = folder.glob("*.whl")
    installation.pip("install", "--no-compile", "--only-binary=:all:", wheel)
    installation.check()
    print("The wheel works.", flush=True)

    installation.pip("uninstall", "--yes", wheel)  # the libraries stay: installing them again would show nothing new
    installation.pip("install", f"git+{ROOT.as_uri()}")
    installation.check()
    print("The git URL works.", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
