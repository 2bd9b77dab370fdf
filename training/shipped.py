"""Makes the tables that would otherwise be worked out on every user's computer, and writes them beside the record."""

import argparse
import hashlib
import json
import struct
from dataclasses import replace

from api.services.check.referee import load_photo
from api.settings import Settings
from benchmarks.photos import AMATEUR_CLAIMS, claim_photos
from models.backends import open_encoder
from models.calibration import Calibration
from models.download import shard_header, source_folder
from models.encoder import no_progress
from models.prepared import PreparedFolder
from models.record import PICTURE, TEXT, ModelRecord, find_record
from models.shipped_vectors import CHECK_TEXT, ShippedVectors
from models.siglip.weights import Weights
from models.text_vectors import TextVectors
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import prompts


def vectors(record: ModelRecord, folder: PreparedFolder) -> None:
    """Only the prompts that the table lacks are encoded."""
    ensembles = sorted({CHECK_TEXT, *(ensemble for group in prompts(Knowledge()).values() for ensemble in group)})
    rows = TextVectors(open_encoder(record, folder, "auto", None, no_progress), folder)(ensembles)
    ShippedVectors.write(record.vectors_file, record.revision, dict(zip(ensembles, rows, strict=True)))


def ranges(record: ModelRecord, folder: PreparedFolder) -> None:
    """On the half of the kinds that is not held out."""
    photos = [photo for photo in (*claim_photos(), *claim_photos(AMATEUR_CLAIMS)) if not photo.held_out]
    weights = Weights(source_folder(record, folder.downloads, no_progress, [PICTURE]), PICTURE)
    pictures = [load_photo(photo.path).rgb for photo in photos[::2]]
    Calibration.measured(record, weights, pictures).write(record.calibration_file)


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
    tables = {table.__name__: table for table in (vectors, ranges, towers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    table, settings = tables[parser.parse_args().table], Settings.read()
    record = find_record(settings.model)
    table(record, PreparedFolder.of(record, settings.cache))


if __name__ == "__main__":
    main()
