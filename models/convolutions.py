"""Without VNNI, OpenVINO multiplies int8 matrices no faster than float ones, but convolves them over twice as fast."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from models.runtime import core, openvino


def compile_for_speed(file: Path, options: Mapping[str, object]) -> Any:
    return core().compile_model(
        with_convolutions(core().read_model(file)) if _multiplies_slowly() else file, "CPU", options
    )


@cache
def _multiplies_slowly() -> bool:
    """Asks of a tiny graph, because one that takes any number of patches chooses its kernels only as it runs."""
    steps, ones = openvino().opset13, np.ones((64, 64), np.int8)
    tokens = steps.parameter([1, 16, 64], np.float32)
    weights = steps.multiply(steps.convert(steps.constant(ones), np.float32), np.full((64, 1), 0.5, np.float32))
    product = steps.matmul(
        steps.fake_quantize(tokens, *np.array([0, 255, 0, 255], np.float32), 256), weights, False, True
    )
    return has_slow_products(core().compile_model(openvino().Model([product], [tokens]), "CPU"))


def has_slow_products(compiled: Any) -> bool:
    kernels = (step.get_rt_info()["primitiveType"].astype(str) for step in compiled.get_runtime_model().get_ops())
    return any(kernel.lower() in ("jit_gemm_i8", "gemm_any_i8") for kernel in kernels)


def with_convolutions(model: Any) -> Any:
    """Replaces each int8 MatMul that has constant weights with the equivalent 1x1 convolution."""
    for step in model.get_ordered_ops():
        if step.get_type_name() == "MatMul" and (weights := _int8_weights(step)):
            step.output(0).replace(_convolution(step.input_value(0), *weights).output(0))
    model.validate_nodes_and_infer_types()
    return model


def _int8_weights(product: Any) -> tuple[Any, Any] | None:
    """A MatMul's int8 weights, one row per output, and each row's scale. None if it is not quantised that way."""
    features, scaled = (source.get_node() for source in product.input_values())
    kinds = features.get_type_name(), scaled.get_type_name(), len(product.get_input_partial_shape(0))
    if kinds != ("FakeQuantize", "Multiply", 3) or not product.get_transpose_b():
        return None
    widened, scales = (source.get_node() for source in scaled.input_values())
    if (widened.get_type_name(), scales.get_type_name()) != ("Convert", "Constant"):
        return None
    return widened.input_value(0).get_node().data, scales.data


def _convolution(features: Any, integers: Any, scales: Any) -> Any:
    steps = openvino().opset13
    kernel = steps.convert(steps.constant(integers[..., None, None]), np.float32)
    kernel = steps.multiply(kernel, steps.constant(scales.reshape(-1, 1, 1, 1)))
    convolved = partial(
        steps.convolution, filters=kernel, strides=[1, 1], pads_begin=[0, 0], pads_end=[0, 0], dilations=[1, 1]
    )
    if features.get_partial_shape().is_dynamic:  # transposing would then copy, so each token is a picture of one pixel
        pixels = steps.reshape(features, [-1, integers.shape[1], 1, 1], False)
        return steps.reshape(convolved(pixels), [1, -1, len(integers)], False)
    # The convolution keeps channels last in memory, so the two transpositions cost nothing.
    picture = steps.transpose(steps.reshape(features, [0, 0, 1, -1], True), [0, 3, 1, 2])
    return steps.reshape(steps.transpose(convolved(picture), [0, 2, 3, 1]), [0, 0, -1], True)
