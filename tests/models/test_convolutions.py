import numpy as np
import pytest

from models.convolutions import compile_for_speed, has_slow_products, with_convolutions
from models.runtime import core, openvino

OPTIONS = {"INFERENCE_PRECISION_HINT": "f32"}
of_both_shapes = pytest.mark.parametrize("length", [10, -1], ids=["fixed", "any number of tokens"])


def int8_layers(length=10):
    """Two int8 products around a float one, as a prepared model has them."""
    steps, random = openvino().opset13, np.random.default_rng(0)
    features = tokens = steps.parameter([1, length, 64], np.float32)
    for inputs, outputs, quantised in ((64, 96, True), (96, 96, False), (96, 32, True)):
        integers = random.integers(-60, 60, (outputs, inputs), np.int8)
        scales = random.uniform(0.001, 0.004, (outputs, 1)).astype(np.float32)
        weights = steps.constant(integers * scales)
        if quantised:
            features = steps.fake_quantize(features, *np.float32([-4, 3.96875, -4, 3.96875]), 256)
            weights = steps.multiply(steps.convert(steps.constant(integers), np.float32), steps.constant(scales))
        features = steps.matmul(features, weights, False, True)
    return openvino().Model([features], [tokens])


@of_both_shapes
def test_int8_products_become_convolutions_that_give_the_same_numbers(length):
    rewritten = with_convolutions(int8_layers(length))
    kinds = [step.get_type_name() for step in rewritten.get_ordered_ops()]
    assert [kind for kind in kinds if kind in ("MatMul", "Convolution")] == ["Convolution", "MatMul", "Convolution"]
    tokens = np.random.default_rng(1).normal(size=(1, 10, 64)).astype(np.float32)
    before, after = (core().compile_model(model, "CPU", OPTIONS)([tokens])[0] for model in (int8_layers(), rewritten))
    np.testing.assert_allclose(after, before, atol=0.02)


@of_both_shapes
def test_no_slow_product_is_left_on_this_processor(tmp_path, length):
    openvino().save_model(int8_layers(length), tmp_path / "layers.xml", compress_to_fp16=False)
    request = compile_for_speed(tmp_path / "layers.xml", OPTIONS).create_infer_request()
    request.infer([np.ones((1, 10, 64), np.float32)])
    assert not has_slow_products(request.get_compiled_model())
