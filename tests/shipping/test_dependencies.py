import ast
import re
import sys
import tomllib
from functools import cache
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from api.services.doctor.computer import OPENCV_BUILDS
from tests.shipping.conftest import ROOT

PACKAGES = ("api", "engine", "models", "verifier")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDED = [Requirement(line) for line in PROJECT["dependencies"]]
DEVELOPMENT, TORCH, YOLO = (
    [*map(Requirement, PROJECT["optional-dependencies"][extra])] for extra in ("dev", "torch", "yolo")
)
NEVER_IMPORTED = {
    "font-fredoka-one": "its font file is read",
    "python-multipart": "FastAPI parses uploads with it",
    "rapidocr": "its networks are read",
}
ELSEWHERE = {"ultralytics": [YOLO[-1].name], "AVFoundation": ["pyobjc-framework-avfoundation"]}
PINS = (ROOT / "constraints.txt").read_text(encoding="utf-8")
EVERY_PIN = [Requirement(line) for line in PINS.splitlines() if not line.startswith("#")]
PINNED = {
    pin.name: str(pin.specifier).removeprefix("==") for pin in EVERY_PIN if not pin.marker or pin.marker.evaluate()
}
"""On this system."""


def names(requirements):
    return {canonicalize_name(requirement.name) for requirement in requirements}


@cache
def imported_distributions():
    modules = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    providers = {**metadata.packages_distributions(), **ELSEWHERE}
    foreign = modules - sys.stdlib_module_names - set(PACKAGES)
    return {canonicalize_name(providers.get(module, [module])[0]) for module in foreign}


def test_whatever_the_product_imports_is_declared():
    assert imported_distributions() - names(NEEDED + TORCH + YOLO) == set()


def test_whatever_is_declared_is_used():
    assert names(NEEDED) - imported_distributions() - set(NEVER_IMPORTED) == set()


@pytest.mark.parametrize("requirement", NEEDED + DEVELOPMENT + TORCH + YOLO, ids=lambda requirement: requirement.name)
def test_each_dependency_has_both_bounds_and_is_pinned_within_them(requirement):
    assert {bound.operator for bound in requirement.specifier} == {">=", "<"}
    pins = [pin for pin in EVERY_PIN if pin.name == canonicalize_name(requirement.name)]
    assert any(str(pin.specifier).removeprefix("==") in requirement.specifier for pin in pins), "run .ci/pin"


def test_the_tests_run_on_the_versions_that_a_newcomer_gets():
    installed = {canonicalize_name(it.name): it.version.removesuffix("+cpu") for it in metadata.distributions()}
    assert {name: version for name, version in installed.items() if PINNED.get(name, version) != version} == {}


def test_the_pins_name_no_address_and_admit_the_cpu_build_of_torch():
    assert re.findall(r"://|^-|@|nvidia-cu", PINS, re.MULTILINE) == []
    assert f"{PINNED['torch']}+cpu" in Requirement(f"torch=={PINNED['torch']}").specifier


def test_exactly_one_distribution_provides_cv2():
    installed = {canonicalize_name(distribution.name) for distribution in metadata.distributions()}
    assert installed & set(OPENCV_BUILDS) == {"opencv-python-headless"}
