import platform

import pytest

from api.translations import explain
from models.agreement import Variant, integer_variants, open_checked
from models.encoder import no_progress
from models.errors import ModelError
from models.network import Network, Role
from models.prepared import PreparedFolder
from models.runtime import FLOAT32


@pytest.fixture
def opened(tmp_path):
    """Opens a network whose fastest arithmetic does as it is told, and gives the variants that were tried."""

    def open_with(fastest, float32=1.0, role=Role.FINDER):
        tried, results = [], {"fastest": fastest, "float32": float32}

        def open_variant(variant):
            tried.append(variant.name)
            if isinstance(results[variant.name], Exception):
                raise results[variant.name]
            return results[variant.name]

        network = Network(role, PreparedFolder(tmp_path), None, "")
        open_checked(network, [Variant(name, ()) for name in results], open_variant, float, no_progress)
        return tried

    return open_with


def test_arithmetic_that_disagrees_gives_way_to_float32_and_is_not_tried_again(opened):
    assert [opened(0.5), opened(0.5)] == [["fastest", "float32"], ["float32"]]


def test_arithmetic_that_does_not_compile_gives_way_too(opened):
    assert opened(RuntimeError("unsupported in f16")) == ["fastest", "float32"]


def test_on_arm_only_float32_is_tried(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    assert [(it.name, it.precision) for it in integer_variants()] == [("float", FLOAT32)]


@pytest.mark.parametrize("role", [Role.MODEL, Role.FINDER, Role.ANSWERER])
@pytest.mark.parametrize(("result", "cause"), [(0.1, "disagrees"), (RuntimeError("no such kernel"), "no such kernel")])
def test_a_network_that_cannot_run_names_the_cause(opened, role, result, cause):
    with pytest.raises(ModelError) as raised:
        opened(result, result, role)
    assert cause in explain(raised.value, "en") != explain(raised.value, "fr")
