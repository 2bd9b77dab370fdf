"""Converts SigLIP's published weights into the files of its prepared folder."""

import shutil
from pathlib import Path

import numpy as np

from models.calibration import Calibration
from models.download import tokenizer_file
from models.drawn_pictures import drawn_pictures
from models.encoder import no_progress
from models.graphs.arithmetic import arithmetic_of
from models.graphs.weights import Weights
from models.prepared import PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord, find_record
from models.runtime import save_graph
from models.siglip.image_encoder import image_encoder
from models.siglip.text_encoder import SAMPLE_TEXTS, TOKEN_EMBEDDINGS, text_encoder
from models.tokens import Tokenizer, embedded, token_table

DRAWN_PICTURES = 24


def convert(part: str, source: Path, folder: PreparedFolder, model: str) -> None:
    record = find_record(model)
    if part == "calibration":
        _calibrate(record, source, folder)
    elif part == "text":
        _convert_texts(record, source, folder)
    else:
        arithmetic = arithmetic_of(part, Calibration.read(folder.path / "calibration.npz").ranges)
        graph = image_encoder(record, Weights(source, PICTURE), arithmetic)
        save_graph(graph, folder.path / f"{part}.xml", halved=part == "float")


def _calibrate(record: ModelRecord, source: Path, folder: PreparedFolder) -> None:
    """Copies the shipped calibration. Other weights are calibrated here, on synthetic pictures."""
    file = folder.path / "calibration.npz"
    if record.calibration_file.exists() and folder.holds_published(record):
        shutil.copyfile(record.calibration_file, file)
    else:
        Calibration.measured(record, Weights(source, PICTURE), drawn_pictures(DRAWN_PICTURES, seed=0)).write(file)


def _convert_texts(record: ModelRecord, source: Path, folder: PreparedFolder) -> None:
    weights, table = Weights(source, TEXT), folder.path / "tokens.npy"
    shutil.copyfile(tokenizer_file(record, folder.downloads, no_progress), folder.path / "tokenizer")
    np.save(table, token_table(weights, TOKEN_EMBEDDINGS))
    samples = embedded(table, Tokenizer(folder.path / "tokenizer", record)(SAMPLE_TEXTS))
    # A fine-tuned model may use the positions that the published one leaves idle.
    working = record.working_positions if folder.holds_published(record) else None
    save_graph(text_encoder(weights, working, samples), folder.path / "text.xml")
