"""Converts the detector's two networks, DINOv2 and SAM, into the files of their prepared folders."""

from pathlib import Path
from typing import Any

import numpy as np

from models.finders import features, segmenter
from models.finders.dinov2 import Dinov2Weights, feature_graph
from models.finders.networks import ranges_file
from models.finders.sam import SamWeights, decoder_graph, encoder_graph
from models.graphs.arithmetic import Float, arithmetic_of
from models.prepared import PreparedFolder
from models.runtime import FLOAT32, core, save_graph


def convert(part: str, source: Path, folder: PreparedFolder, network: str) -> None:
    path, answers = folder.path, dict[str, Any]()
    if part == "positions":
        weights = Dinov2Weights(source)
        np.save(path / "positions.npy", positions := weights.positions())
        answers |= features.check_answers(_in_float(feature_graph(weights, Float())), positions)
    elif part == "decoder":
        sam = SamWeights(source)
        save_graph(decoder := decoder_graph(sam), path / "decoder.xml")
        answers |= segmenter.check_answers(_in_float(encoder_graph(sam, Float())), _in_float(decoder))
    else:
        with np.load(ranges_file(network)) as ranges:
            arithmetic = arithmetic_of(part, ranges)
            if network == "features":
                graph = feature_graph(Dinov2Weights(source), arithmetic)
            else:
                graph = encoder_graph(SamWeights(source), arithmetic)
        save_graph(graph, path / f"{part}.xml", halved=part == "float")
    if answers:
        np.savez(path / "reference.npz", **answers)


def _in_float(graph: Any) -> Any:
    compiled = core().compile_model(graph, "CPU", FLOAT32)
    return lambda *inputs: compiled(list(inputs)).to_tuple()
