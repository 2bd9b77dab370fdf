import os
import re
import subprocess
import sys
from pathlib import Path

from tests.models.conftest import NETWORK_GUARD

ROOT = Path(__file__).resolve().parents[2]

CHECK_A_PHOTO = """
import io, socket, sys
from PIL import Image
from api.services.check.referee import Referee
photo = io.BytesIO()
Image.new("RGB", (64, 64)).save(photo, "PNG")
Referee.open().check(photo.getvalue(), "C + violet", "fr")
print(*{"torch", "transformers", "sentencepiece", "huggingface_hub"} & set(sys.modules), end="")
try:
    socket.getaddrinfo("127.0.0.1", 1)  # shows that the guard is awake
except OSError:
    pass
"""


def test_converting_a_model_sends_no_telemetry_and_leaves_no_identifier(preparation):
    assert preparation.network_attempts == ""
    assert [path for path in preparation.users_home.rglob("*") if path.is_file()] == []


def test_a_verdict_needs_neither_the_network_nor_the_heavy_libraries(referee, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NETWORK_GUARD)
    environment = {name: value for name, value in os.environ.items() if name != "CI"} | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", CHECK_A_PHOTO], env=environment) == b""
    [attempt] = (tmp_path / "attempts").read_text().splitlines()
    assert "127.0.0.1" in attempt


def test_openvino_is_imported_only_where_its_telemetry_is_silenced():
    sources = (path for package in ("api", "models", "verifier") for path in (ROOT / package).rglob("*.py"))
    importers = [path for path in sources if re.search(rb"^\s*(import|from) openvino", path.read_bytes(), re.MULTILINE)]
    assert importers == [ROOT / "models/runtime.py"]
