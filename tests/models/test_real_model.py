"""SigLIP's conventions, and the drift of 8-bit arithmetic."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from api.services.check.referee import Referee
from api.settings import Settings
from api.simulator.objects import DRAWN, drawn_object
from api.simulator.stills import still_photo
from models.backends import open_encoder
from models.drawn_pictures import drawn_pictures
from models.encoder import no_progress
from models.prepared import PreparedFolder
from models.tokens import Tokenizer
from verifier.observe.naming import Namer

LOGIT_SCALE, LOGIT_BIAS = 112.67, -16.77  # stored with the default model's weights


@pytest.fixture(scope="module")
def prepared(referee):
    return PreparedFolder.of(referee.encoder.record, Settings.read().cache)


@pytest.fixture(scope="module")
def reference(referee, prepared):
    return open_encoder(referee.encoder.record, prepared, "torch", Settings.read().threads, no_progress)


@pytest.fixture(scope="module")
def pictures():
    scenes = [(thing, 20) for thing in DRAWN] + [("mug", 200)]
    return [still_photo(drawn_object(thing), angle=angle, size=(400, 300)) for thing, angle in scenes]


def test_a_text_is_always_64_tokens_in_lower_case(referee, prepared):
    referee.networks.text.need()
    tokenize = Tokenizer(prepared.path / "tokenizer", referee.encoder.record)
    tokens = tokenize(["cup", "CUP", "a very long prompt " * 100])
    assert (tokenize(["cup"]).shape, tokens.shape) == ((1, 64), (3, 64))
    assert np.array_equal(tokens[0], tokens[1])
    assert tokens[2, -1] == tokens[0, 1]  # a text that is cut keeps its end mark


def test_a_text_has_the_same_vector_alone_and_beside_a_very_long_one(referee):
    [alone] = referee.networks.text.need()(["cup"])
    beside = referee.networks.text.need()(["a very long prompt " * 100, "cup"])[1]
    assert alone @ beside > 0.999


@pytest.mark.parametrize(("scores", "wins"), [((0.22, 1e-4, 2e-5), True), ((2e-5, 2e-5, 2e-5), False)])
def test_a_clear_leader_wins_despite_a_low_sigmoid_score_and_three_poor_scores_do_not(referee, scores, wins):
    def cosine(score):
        return (np.log(score / (1 - score)) - LOGIT_BIAS) / LOGIT_SCALE

    knowledge, concepts = referee.knowledge, referee.concepts
    ids = [thing.id for thing in knowledge.lexicon.things]
    cosines = np.full(len(concepts.looks), cosine(1e-6))
    for thing, score in zip(("spoon", "banana", "key"), scores, strict=True):
        cosines[concepts.owners == ids.index(thing)] = cosine(score)
    namer = Namer(knowledge, concepts, referee.encoder.record.thresholds()["naming"])
    things = namer.rank(cosines, np.full(len(concepts.not_things), cosine(1e-6))).things
    assert things[ids.index("spoon")] > 0.8 if wins else things.max() < 0.5


def test_the_compressed_text_encoder_agrees_with_float32(referee, reference):
    texts = ["a photo of a banana.", "a photo of a red object.", "made of wood", "une cuillère à soupe", "épais"]
    assert np.sum(referee.networks.text.need()(texts) * reference.encode_texts(texts), axis=1).min() > 0.99


def test_twenty_pictures_get_nearly_the_same_vectors_and_no_opposite_verdict(referee, reference, pictures):
    thresholds = reference.record.thresholds()
    float32 = Referee(reference, referee.knowledge, referee.concepts, thresholds, referee.networks)
    cosines, verdicts = [], []
    for still in pictures:
        pair = [judge.observer.observe(still.rgb, still.mask()) for judge in (referee, float32)]
        cosines.append(pair[0].vector @ pair[1].vector)
        for card in ("C", "B", "red", "yellow", "edible", "made of metal"):
            verdicts.append({referee.judge.decide(seen, card, "en").outcome.value for seen in pair})
    assert np.mean(cosines) > 0.975 and min(cosines) > 0.95
    assert {"yes", "no"} not in verdicts
    assert np.mean([len(outcomes) == 1 for outcomes in verdicts]) >= 0.95


def test_cached_verdicts_and_vectors_belong_to_one_back_end(referee, reference):
    float32 = Referee(reference, referee.knowledge, referee.concepts, reference.record.thresholds(), referee.networks)
    assert float32.fingerprint != referee.fingerprint and float32.model_fingerprint != referee.model_fingerprint


def test_the_prepared_model_compiles_when_limited_to_avx2(referee, prepared):
    if referee.encoder.backend != "openvino-int8":
        pytest.skip("needs an x86 processor")
    network = prepared.path / "int8.xml"
    script = "import sys; from models.runtime import core; core().compile_model(sys.argv[1], 'CPU')"
    limited = {**os.environ, "ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.run([sys.executable, "-c", script, network], env=limited).returncode == 0


def test_pictures_encoded_side_by_side_get_their_own_vectors(referee):
    encoder, pictures = referee.encoder, drawn_pictures(6, seed=2)
    alone = [encoder.encode_picture(rgb).vector for rgb in pictures]
    with encoder.side_by_side(2), ThreadPoolExecutor(3) as pool:
        together = [encoding.vector for encoding in pool.map(encoder.encode_picture, pictures)]
    np.testing.assert_allclose(together, alone, atol=1e-3)
