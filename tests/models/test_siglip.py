"""Our graphs against transformers, on a small model with random weights."""

from functools import partial

import numpy as np
import pytest
import torch
import transformers

from models.drawn_pictures import drawn_pictures
from models.encoder import model_pixels, unit
from models.graphs.arithmetic import LEVELS, Float, Integers
from models.graphs.ranges import choose_ranges, measure
from models.graphs.weights import Weights
from models.record import PICTURE, TEXT, find_record
from models.runtime import FLOAT32, core
from models.siglip.image_encoder import image_encoder
from models.siglip.text_encoder import TOKEN_EMBEDDINGS, text_encoder
from models.tokens import embedded, token_table
from models.torch_encoder import PictureTower, TextTower

RECORD, LENGTH, WORDS = find_record(None), 8, 50
PIXELS = model_pixels(drawn_pictures(1, seed=9)[0], RECORD)


@pytest.fixture(scope="module")
def model():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 96, "num_hidden_layers": 3, "num_attention_heads": 4}
    text = {**sizes, "vocab_size": WORDS, "max_position_embeddings": LENGTH}
    made = transformers.SiglipModel(transformers.SiglipConfig(text_config=text, vision_config=sizes))
    made.eval().requires_grad_(False)
    for name, tensor in made.named_parameters():
        if name.endswith("bias") or "norm" in name:  # all alike at first, which would hide a mix-up
            tensor += 0.2 * torch.randn_like(tensor)
    mlp = made.vision_model.encoder.layers[1].mlp
    mlp.fc1.weight[5] *= 500  # a massive neuron, as the real model has
    mlp.fc2.weight[:, 5] /= 20
    return made


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    model.save_pretrained(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture(scope="module")
def ranges(saved):
    weights = Weights(saved, PICTURE)
    batches = (model_pixels(rgb, RECORD) for rgb in drawn_pictures(6, seed=0))
    return choose_ranges(weights, measure(partial(image_encoder, RECORD, weights), batches))


def run(graph, inputs):
    return core().compile_model(graph, "CPU", FLOAT32)([inputs])


def test_the_float_image_encoder_is_the_published_one(model, saved):
    ours = run(image_encoder(RECORD, Weights(saved, PICTURE), Float()), PIXELS)
    for found, expected in zip(ours.to_tuple(), PictureTower(model, RECORD)(torch.tensor(PIXELS)), strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-3)


def test_the_integer_one_is_close_to_it_on_another_picture(model, saved, ranges):
    _, patches = run(image_encoder(RECORD, Weights(saved, PICTURE), Integers(ranges, 7)), PIXELS).to_tuple()
    _, expected = PictureTower(model, RECORD)(torch.tensor(PIXELS))
    assert np.sum(unit(patches) * unit(expected.numpy()), axis=-1).mean() > 0.995


def test_a_massive_neuron_stays_in_float_and_zero_is_a_level_of_the_others(ranges):
    assert 5 in ranges["encoder.layers.1.mlp.fc2.float"]
    low, step, _ = ranges["encoder.layers.1.mlp.fc2"]
    np.testing.assert_allclose(low / step, np.rint(low / step), atol=1e-3)
    assert (low < 0).all() and (low + LEVELS * step > 0).all()


@pytest.mark.parametrize("working", [None, range(LENGTH), [2, 7]], ids=["whole", "all working", "abridged"])
def test_the_text_encoder_is_the_published_one_for_the_text_that_idle_positions_come_from(
    model, saved, tmp_path, working
):
    weights, tokens = Weights(saved, TEXT), np.arange(3, 3 + LENGTH)[None]
    np.save(tmp_path / "tokens.npy", token_table(weights, TOKEN_EMBEDDINGS))
    text = embedded(tmp_path / "tokens.npy", tokens)
    [vector] = run(text_encoder(weights, working, text), text)[0]
    assert unit(vector) @ unit(TextTower(model)(torch.tensor(tokens)).numpy()[0]) > 0.999


def test_weights_saved_in_bfloat16_are_read(model, saved, tmp_path):
    transformers.SiglipModel.from_pretrained(saved, dtype=torch.bfloat16).save_pretrained(tmp_path)
    np.testing.assert_allclose(Weights(tmp_path, TEXT)["head.weight"], model.text_model.head.weight, rtol=0.01)
