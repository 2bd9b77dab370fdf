import sqlite3
import zlib
from contextlib import closing

import numpy as np
import pytest

from models.encoder import unit
from models.errors import DownloadFailed, NetworkMissing
from models.prepared import PreparedFolder
from models.record import find_record
from models.shipped_vectors import CHECK_TEXT
from models.text_vectors import BATCH, TextVectors


class CountingEncoder:
    record = find_record(None)

    def __init__(self, backend="openvino-int8"):
        self.backend, self.asked = backend, []

    def has_texts(self):
        return True

    def open_texts(self, progress):
        return self.encode_texts

    def encode_texts(self, texts):
        self.asked += texts
        return vectors_of(texts)


def vectors_of(texts):
    return unit(np.array([np.random.default_rng(zlib.crc32(text.encode())).random(768) for text in texts]))


def alone(texts):
    return [(text,) for text in texts]


def encoded(path, texts, backend="openvino-int8"):
    """What a new process has to encode for these texts, once its answer is checked."""
    encoder = CountingEncoder(backend)
    np.testing.assert_allclose(TextVectors(encoder, PreparedFolder(path))(alone(texts)), vectors_of(texts), atol=1e-6)
    return encoder.asked


def test_each_text_is_encoded_once_and_for_all(tmp_path):
    awkward = ["", "œuf'); DROP TABLE vectors; --", "a\0b", "123"]
    assert encoded(tmp_path, ["cup", *awkward, "cup"]) == ["cup", *awkward]
    assert encoded(tmp_path, [*awkward, "spoon", "cup"]) == ["spoon"]


def test_vectors_belong_to_one_text_encoder(tmp_path):
    encoded(tmp_path, ["cup"])
    assert encoded(tmp_path, ["cup"], "openvino-float") == []  # these two share their text encoder
    assert encoded(tmp_path, ["cup"], "torch") == ["cup"]
    assert encoded(tmp_path / "another model", ["cup"]) == ["cup"]


def test_an_interrupted_call_keeps_what_it_had_computed(tmp_path):
    def interrupt(step, fraction):
        raise KeyboardInterrupt

    texts = [f"thing {number}" for number in range(BATCH + 3)]
    with pytest.raises(KeyboardInterrupt):
        TextVectors(CountingEncoder(), PreparedFolder(tmp_path))(alone(texts), interrupt)
    assert encoded(tmp_path, texts) == texts[BATCH:]


@pytest.mark.parametrize("damage", [lambda content: b"?" * len(content), lambda content: content[:5000]])
def test_a_damaged_file_starts_again(tmp_path, damage):
    encoded(tmp_path, ["cup"])
    [file] = tmp_path.glob("*.sqlite")
    file.write_bytes(damage(file.read_bytes()))
    assert [encoded(tmp_path, ["cup"]) for _ in range(2)] == [["cup"], []]


def test_a_damaged_vector_alone_is_encoded_again(tmp_path):
    encoded(tmp_path, ["cup", "spoon"])
    with closing(sqlite3.connect(next(tmp_path.glob("*.sqlite")))) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(32) WHERE text = 'cup'")
    assert encoded(tmp_path, ["cup", "spoon"]) == ["cup"]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "a file").touch()
    assert encoded(tmp_path / "a file" / "cache", ["cup"]) == ["cup"]


def test_no_text_and_text_from_a_terminal_in_another_encoding(tmp_path):
    vectors = TextVectors(CountingEncoder(), PreparedFolder(tmp_path))
    assert (len(vectors([])), len(vectors([("\udce9pais",)]))) == (0, 1)


def test_shipped_vectors_and_own_ones_come_back_in_order_and_only_the_own_are_encoded(tmp_path):
    vectors = TextVectors(encoder := CountingEncoder(), PreparedFolder(tmp_path))
    found = vectors([("cup", "mug"), CHECK_TEXT, ("spoon",)])
    expected = [unit(vectors_of(["cup", "mug"]).sum(axis=0)), *vectors([CHECK_TEXT]), *vectors_of(["spoon"])]
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert encoder.asked == ["cup", "mug", "spoon"]


def test_without_the_text_encoder_only_a_new_text_is_refused(tmp_path):
    def unreachable(progress):
        raise DownloadFailed("text_unreachable")

    encoded(tmp_path, ["cup"])
    encoder = CountingEncoder()
    encoder.open_texts = unreachable
    vectors = TextVectors(encoder, PreparedFolder(tmp_path))
    assert len(vectors([CHECK_TEXT, ("cup",)])) == 2
    with pytest.raises(NetworkMissing):
        vectors([("spoon",)])
