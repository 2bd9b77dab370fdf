"""Imports and configures OpenVINO for the whole project, with every library's telemetry off."""

import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

FLOAT32 = {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": "0"}
"""Forces float32. By default OpenVINO uses float16 on Arm and bfloat16 with AMX, and with VNNI it quantises inputs."""


def silence_telemetry() -> None:
    """Call before importing OpenVINO or a Hugging Face library."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["DO_NOT_TRACK"] = "1"
    if hub := sys.modules.get("huggingface_hub.constants"):  # the caller's program imported it first
        vars(hub)["HF_HUB_DISABLE_TELEMETRY"] = True
    # OpenVINO's only opt-out is a file in the user's home, but it falls back on a stub if this import fails.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]


def has_torch() -> bool:
    """Whether the `torch` extra is installed."""
    return all(map(find_spec, ("torch", "transformers")))


def openvino() -> Any:
    silence_telemetry()
    import openvino as module

    return module


@cache
def core() -> Any:
    made = openvino().Core()
    # After each small matrix product, idle BLAS threads spin on the cores that the network needs, and halve its speed.
    threadpool_limits(1, "blas")
    if any(_instruction_limits()):  # OpenVINO would still choose bfloat16, and then fail to compile
        made.set_property("CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return made


def save_graph(graph: Any, file: Path, halved: bool = False) -> None:
    """`halved` stores float32 weights as float16."""
    openvino().save_model(graph, file, compress_to_fp16=halved)


def processor() -> str:
    """A cache key for the processor and the OpenVINO version, since a home folder can move to another computer."""
    traits = [core().get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    return hashlib.sha256(repr([traits, _instruction_limits(), openvino().__version__]).encode()).hexdigest()[:10]


def _instruction_limits() -> list[str | None]:
    return [os.environ.get(name) for name in ("ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA")]
