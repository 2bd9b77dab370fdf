"""The tables that come with the project are those of today's prompts and of the pinned model."""

import dataclasses

import numpy as np
import pytest

from models.calibration import Calibration
from models.encoder import unit
from models.prepared import PreparedFolder
from models.record import find_record
from models.shipped_vectors import CHECK_TEXT, ShippedVectors
from verifier.knowledge.knowledge import Knowledge
from verifier.observe.concepts import shipped_prompts

RECORD = find_record(None)


@pytest.fixture(scope="module")
def ensembles():
    return shipped_prompts(Knowledge())


@pytest.fixture(scope="module")
def shipped():
    return ShippedVectors(RECORD.vectors_file, RECORD.revision)


def test_the_table_holds_every_prompt_and_no_other(ensembles, shipped):
    missing = [ensemble for ensemble in ensembles if ensemble not in shipped]
    assert (missing, len(shipped)) == ([], len(ensembles)), "run python -m training.shipped vectors"


def test_the_ranges_are_those_of_the_pinned_revision():
    assert Calibration.read(RECORD.calibration_file).revision == RECORD.revision, (
        "run python -m training.shipped ranges"
    )


def test_the_text_encoder_still_gives_the_shipped_vectors(referee, ensembles, shipped):
    sample = ensembles[:: len(ensembles) // 8]
    encoded = unit(np.array([referee.networks.text.need()(ensemble).sum(axis=0) for ensemble in sample]))
    assert np.sum(encoded * shipped(sample), axis=1).min() > 0.995


def test_another_revision_or_other_weights_get_no_shipped_vector(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"trained further")
    for change in ({"revision": "0" * 40}, {"folder": tmp_path}):
        record = dataclasses.replace(RECORD, **change)
        assert CHECK_TEXT not in ShippedVectors.of(record, PreparedFolder.of(record, tmp_path))


def test_a_folder_that_holds_the_published_weights_gets_them(tmp_path):
    (tmp_path / "model.safetensors").touch()
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    record = dataclasses.replace(RECORD, folder=tmp_path, weights_sha256=empty)
    assert CHECK_TEXT in ShippedVectors.of(record, PreparedFolder.of(record, tmp_path))
