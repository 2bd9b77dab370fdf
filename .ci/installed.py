"""Installs the project outside the checkout, from a wheel and then from a git URL, and uses it as a newcomer would.

python3 .ci/installed.py EMPTY_FOLDER
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("api", "engine", "models", "verifier")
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
        self.check_server()

    def check_demo(self):
        count = json.loads(self.run("referee", "demo", "--no-browser", "--json"))
        assert count["winners"], count

    def check_files(self):
        [libraries] = self.programs.parent.glob("lib/python*/site-packages")
        missing = [name for name in tracked_files(*PACKAGES) if not (libraries / name).is_file()]
        assert not missing, f"not installed: {missing}"

    def check_server(self):
        command = [self.programs / "referee", "serve", "--no-browser", "--port", "0", "--json"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as server:
            try:
                url = json.loads(server.stdout.readline())["url"].rstrip("/")
                wait_until_healthy(server, url)
                assert b"<html" in get(f"{url}/").lower()
                for name in tracked_files("api/web/page"):
                    assert get(url + name.removeprefix("api/web")) == (ROOT / name).read_bytes(), name
                server.terminate()
                assert server.wait(60) == 0
            finally:
                server.kill()


def tracked_files(*folders):
    return subprocess.check_output(["git", "ls-files", "-z", *folders], cwd=ROOT, encoding="utf-8").split("\0")[:-1]


def get(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as response:
        return response.read()


def wait_until_healthy(server, url):
    deadline = time.monotonic() + START_SECONDS
    while True:
        assert server.poll() is None, f"the server ended with status {server.returncode}"
        try:
            return get(f"{url}/api/health")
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
    installation.pip("install", "--no-compile", "--only-binary=:all:", "--constraint", ROOT / "constraints.txt", wheel)
    installation.check()
    installation.check_demo()
    print("The wheel works.", flush=True)

    installation.pip("uninstall", "--yes", wheel)  # the libraries stay: installing them again would show nothing new
    installation.pip("install", f"git+{ROOT.as_uri()}")
    installation.check()
    print("The git URL works.", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
