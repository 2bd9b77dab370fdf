"""Converts the detector's networks by tracing them with torch, and keeps torch's answers to check them by."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from models.agreement import Answers
from models.finders import features, segmenter
from models.prepared import PreparedFolder
from models.runtime import openvino, save_graph

INNER_LAYERS = (3, 8)


def _standardised(pixels: torch.Tensor) -> torch.Tensor:
    """Both were trained with ImageNet's mean and deviation."""
    mean, deviation = 255 * torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]).view(2, 3, 1, 1)
    return pixels.permute(0, 3, 1, 2).float().sub(mean).div(deviation)


class _Wrapper(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model: Any = model.eval()


class PatchFeatures(_Wrapper):
    """From 8-bit RGB pixels of any size to each patch's features at three depths."""

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        output = self.model(pixel_values=_standardised(pixels), output_hidden_states=True)
        layers = [*(output.hidden_states[layer] for layer in INNER_LAYERS), output.last_hidden_state]
        patches = torch.stack([layer[0, 1:] for layer in layers], dim=1)  # the class token comes first
        return torch.nn.functional.layer_norm(patches, [self.model.config.hidden_size])


class ImageEncoder(_Wrapper):
    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.model.get_image_embeddings(_standardised(pixels)))


class MaskDecoder(_Wrapper):
    def forward(
        self, fine: torch.Tensor, middle: torch.Tensor, coarse: torch.Tensor, points: torch.Tensor, labels: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.model(image_embeddings=[fine, middle, coarse], input_points=points, input_labels=labels)
        return output.pred_masks[0, 0], output.iou_scores[0, 0]


def convert(part: str, source: Path, folder: PreparedFolder) -> None:
    with torch.no_grad():
        answers: dict[str, Any] = {**{"features": _features, "segmenter": _segmenter}[part](source, folder.path)}
    np.savez(folder.path / "reference.npz", **answers)


def _features(source: Path, folder: Path) -> Answers:
    network = PatchFeatures(transformers.Dinov2Model.from_pretrained(source, local_files_only=True))
    example = torch.zeros(1, 6 * features.PATCH_SIDE, 8 * features.PATCH_SIDE, 3, dtype=torch.uint8)
    graph = openvino().convert_model(network, example_input=example, input=[1, -1, -1, 3])
    save_graph(graph, folder / "features.xml", halved=True)
    return features.check_answers(lambda pixels: network(torch.tensor(pixels)).numpy())


def _segmenter(source: Path, folder: Path) -> Answers:
    config = transformers.Sam2Config.from_pretrained(source, local_files_only=True)
    config.prompt_encoder_config.image_size = segmenter.SIDE
    config.vision_config.backbone_feature_sizes = [[segmenter.SIDE // stride] * 2 for stride in (4, 8, 16)]
    model = transformers.Sam2Model.from_pretrained(source, config=config, local_files_only=True)
    encoder, decoder = ImageEncoder(model), MaskDecoder(model)
    pixels = torch.zeros(1, segmenter.SIDE, segmenter.SIDE, 3, dtype=torch.uint8)
    inputs = (*encoder(pixels), *map(torch.tensor, segmenter.prompt_arrays(segmenter.CHECKED_PROMPTS["point"])))
    shapes = [*(list(level.shape) for level in inputs[:3]), [1, 1, -1, 2], [1, 1, -1]]
    trace = openvino().convert_model
    save_graph(trace(encoder, example_input=pixels, input=list(pixels.shape)), folder / "encoder.xml", halved=True)
    save_graph(trace(decoder, example_input=inputs, input=shapes), folder / "decoder.xml", halved=True)
    return segmenter.check_answers(_on_arrays(encoder), _on_arrays(decoder))


def _on_arrays(network: torch.nn.Module) -> Callable[..., list[Any]]:
    return lambda *inputs: [output.numpy() for output in network(*map(torch.tensor, inputs))]
