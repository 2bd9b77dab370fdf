"""Converts BLIP's published weights into the files of its prepared folder."""

import shutil
from pathlib import Path

import numpy as np

from models.blip.answerer import RANGES_FILE, SOURCE, check_answers
from models.blip.graphs import PictureWeights, picture_graph, question_graph
from models.graphs.arithmetic import Float, arithmetic_of
from models.graphs.weights import Weights
from models.prepared import PreparedFolder
from models.runtime import FLOAT32, core, save_graph
from models.tokens import token_table


def convert(part: str, source: Path, folder: PreparedFolder) -> None:
    path = folder.path
    if part == "questions":
        shutil.copyfile(source / next(iter(SOURCE.other_files)), path / "tokenizer")
        words = Weights(source, "text", "text_encoder.")
        np.save(path / "tokens.npy", token_table(words, "embeddings.word_embeddings.weight"))
        save_graph(question_graph(source), path / "questions.xml")
        in_float = core().compile_model(picture_graph(PictureWeights(source), Float()), "CPU", FLOAT32)
        np.savez(path / "reference.npz", patches=check_answers(lambda pixels: in_float([pixels])[0])["patches"])
    else:
        with np.load(RANGES_FILE) as ranges:
            graph = picture_graph(PictureWeights(source), arithmetic_of(part, ranges))
        save_graph(graph, path / f"{part}.xml", halved=part == "float")
