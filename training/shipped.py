"""Precomputes the tables that every user's computer would otherwise compute, and writes them beside the record."""

import argparse
import hashlib
import json
import struct
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from api.services.check.referee import load_photo
from api.settings import Settings
from corpus.photos import AMATEUR_CLAIMS, claim_photos
from models.backends import open_encoder
from models.blip.answerer import RANGES_FILE, SOURCE, square
from models.blip.graphs import PictureWeights, picture_graph
from models.calibration import Calibration
from models.download import shard_header, source_folder
from models.encoder import no_progress
from models.finders.dinov2 import Dinov2Weights, feature_graph
from models.finders.features import PATCH_SIDE, graph_inputs
from models.finders.networks import NETWORKS, ranges_file
from models.finders.sam import SamWeights, encoder_graph
from models.finders.segmenter import SIDE
from models.graphs.ranges import choose_ranges, measure
from models.graphs.weights import Weights
from models.prepared import PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord, find_record
from models.shipped_vectors import ShippedVectors
from models.text_vectors import TextVectors
from verifier.imaging.geometry import Rgb
from verifier.imaging.resize import resize
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import shipped_prompts


def vectors(record: ModelRecord, folder: PreparedFolder) -> None:
    """Writes the text vectors. Only the prompts that the table lacks are encoded."""
    ensembles = shipped_prompts(Knowledge())
    rows = TextVectors(open_encoder(record, folder, "auto", None, no_progress), folder)(ensembles)
    ShippedVectors.write(record.vectors_file, record.revision, dict(zip(ensembles, rows, strict=True)))


def ranges(record: ModelRecord, folder: PreparedFolder) -> None:
    weights = Weights(source_folder(record, folder.downloads, no_progress, [PICTURE]), PICTURE)
    Calibration.measured(record, weights, _pictures()).write(record.calibration_file)


def answerer(record: ModelRecord, folder: PreparedFolder) -> None:
    """Writes the activation ranges of BLIP's image encoder."""
    weights = PictureWeights(source_folder(SOURCE, folder.downloads, no_progress))
    measured = measure(partial(picture_graph, weights), map(square, _pictures()))
    np.savez_compressed(RANGES_FILE, **choose_ranges(weights, measured))


def finders(record: ModelRecord, folder: PreparedFolder) -> None:
    """Writes the activation ranges of DINOv2, at the input sizes that it gets, and of SAM's image encoder."""
    dino, sam = (source_folder(NETWORKS[name], folder.downloads, no_progress) for name in ("features", "segmenter"))
    weights, pictures = Dinov2Weights(dino), _pictures()
    sides = (PATCH_SIDE * patches for patches in cycle((12, 16, 24, 32)))
    batches = (
        graph_inputs(resize(rgb, side, side), weights.positions()) for rgb, side in zip(pictures, sides, strict=False)
    )
    np.savez_compressed(
        ranges_file("features"), **choose_ranges(weights, measure(partial(feature_graph, weights), batches))
    )
    sam_weights = SamWeights(sam)
    measured = measure(partial(encoder_graph, sam_weights), (resize(rgb, SIDE, SIDE)[None] for rgb in pictures))
    np.savez_compressed(ranges_file("segmenter"), **choose_ranges(sam_weights, measured))


def _pictures() -> list[Rgb]:
    """The calibration photos, taken from the half of the kinds that is not held out."""
    photos = [photo for photo in (*claim_photos(), *claim_photos(AMATEUR_CLAIMS)) if not photo.held_out]
    return [load_photo(photo.path).rgb for photo in photos[::2]]


def towers(record: ModelRecord, folder: PreparedFolder) -> None:
    """Prints the record's `[towers]`."""
    whole = source_folder(replace(record, towers={}), folder.downloads, no_progress) / "model.safetensors"
    with whole.open("rb") as file:
        [length] = struct.unpack("<Q", file.read(8))
        tensors = json.loads(file.read(length))
        for tower in (PICTURE, TEXT):
            header, start, size = shard_header(tensors, tower)
            file.seek(8 + length + start)
            digest = hashlib.sha256(header + file.read(size)).hexdigest()
            print(f'{tower} = {{ megabytes = {round(size / 1e6)}, sha256 = "{digest}" }}')


def main() -> None:
    tables = {table.__name__: table for table in (vectors, ranges, answerer, finders, towers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    table, settings = tables[parser.parse_args().table], Settings.read()
    record = find_record(settings.model)
    table(record, PreparedFolder.of(record, settings.cache))


if __name__ == "__main__":
    main()
