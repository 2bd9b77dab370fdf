"""Chooses the fastest variant of a network whose outputs match its float32 outputs on this processor."""

import platform
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from models.encoder import Floats, Progress
from models.errors import ConversionFailed, ModelError
from models.network import Network
from models.preparation import ensure
from models.prepared import write_whole
from models.runtime import FLOAT32, processor

Opened = TypeVar("Opened")
Answers = Mapping[str, Floats]
"""A network's outputs by name, with one row for each synthetic check picture."""

MIN_AGREEMENT = 0.98
"""The lowest accepted `agreement` with float32. Correct int8 or bfloat16 arithmetic scores over 0.99."""


@dataclass(frozen=True)
class Variant:
    """One way to run a network."""

    name: str
    parts: tuple[str, ...]
    precision: Mapping[str, str] = field(default_factory=dict)
    """OpenVINO's precision options. If empty, it uses the processor's fastest type, such as bfloat16."""


def is_x86() -> bool:
    """Only x86 is quantised: on Arm int8 is no faster, and the default float16 can give empty masks or not compile."""
    return platform.machine().lower() in ("x86_64", "amd64")


def integer_variants(*other_parts: str, backend: str = "auto") -> list[Variant]:
    """The variants to try, in order. Without VNNI, 8-bit sums can saturate, which 7-bit weights avoid."""
    integers = [Variant(name, (*other_parts, name)) for name in ("int8", "int7")]
    floats = [Variant("float", (*other_parts, "float"), FLOAT32)]
    return integers if backend == "int8" else integers + floats if backend == "auto" and is_x86() else floats


def agreement(answers: Answers, reference: Answers) -> float:
    """The similarity of the worst output to its reference: the mean cosine, lowered by any error of scale."""

    def alike(ours: Floats, theirs: Floats) -> float:
        ours, theirs = (rows.reshape(len(rows), -1) for rows in (ours, theirs))
        return float(np.mean(2 * np.sum(ours * theirs, axis=1) / np.sum(ours**2 + theirs**2, axis=1)))

    return float(np.nan_to_num([alike(answers[kind], reference[kind]) for kind in reference]).min())


def open_checked(
    network: Network,
    variants: Sequence[Variant],
    open_variant: Callable[[Variant], Opened],
    measure: Callable[[Opened], float],
    progress: Progress,
    least: float = MIN_AGREEMENT,
) -> Opened:
    """Opens the first variant that converts, compiles and matches float32. The match is cached per processor."""
    failure = ModelError(f"{network.role}_unfaithful")
    for variant in variants:
        try:
            if (known := _known_agreement(network, variant)) is not None and known < least:
                continue
            ensure(network, variant.parts, progress)
            if known is not None:
                return open_variant(variant)
            progress("check", 0)
            opened = open_variant(variant)
            measured = measure(opened)
            with suppress(OSError):  # in a read-only folder, the agreement is measured again at each start
                write_whole(network.folder.path / _result_name(variant), b"%.4f" % measured)
            progress("check", 1)
            if measured >= least:
                return opened
        except ConversionFailed as error:
            failure = error
        except (ImportError, RuntimeError) as error:  # OpenVINO cannot be imported, or rejects this graph
            failure = ModelError(f"{network.role}_failed", cause=str(error).strip()[-200:])
    raise failure


def is_prepared(network: Network, variants: Sequence[Variant]) -> bool:
    """Whether the network can be opened with no download. Checksums are only verified on opening."""
    return any(all(map(network.folder.was_sealed, variant.parts)) for variant in variants)


def _known_agreement(network: Network, variant: Variant) -> float | None:
    try:
        return float((network.folder.path / _result_name(variant)).read_bytes())
    except (OSError, ValueError):
        return None


def _result_name(variant: Variant) -> str:
    return f"{variant.name}-on-{processor()}.agreement"
