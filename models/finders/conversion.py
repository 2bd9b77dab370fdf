"""Converts the detector's networks. It runs in a process of its own, so that torch leaves with it."""

import errno
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch

from models.conversion import save_part
from models.drawn_pictures import check_squares
from models.finders import features, networks, segmenter
from models.prepared import PreparedFolder
from models.runtime import openvino, silence_telemetry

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


def convert_features(source: Path, folder: PreparedFolder) -> list[torch.Tensor]:
    import transformers

    network = PatchFeatures(transformers.Dinov2Model.from_pretrained(source, local_files_only=True))
    example = torch.zeros(1, 6 * features.PATCH_SIDE, 8 * features.PATCH_SIDE, 3, dtype=torch.uint8)
    save_part(openvino().convert_model(network, example_input=example, input=[1, -1, -1, 3]), folder, "float")
    return [network(torch.tensor(rgb[None])) for rgb in check_squares(features.CHECKED_SIDE)]


def convert_segmenter(source: Path, folder: PreparedFolder) -> list[torch.Tensor]:
    import transformers

    config = transformers.Sam2Config.from_pretrained(source, local_files_only=True)
    config.prompt_encoder_config.image_size = segmenter.SIDE
    config.vision_config.backbone_feature_sizes = [[segmenter.SIDE // stride] * 2 for stride in (4, 8, 16)]
    model = transformers.Sam2Model.from_pretrained(source, config=config, local_files_only=True)
    encoder, decoder = ImageEncoder(model), MaskDecoder(model)
    pictures = [torch.tensor(rgb[None]) for rgb in check_squares(segmenter.SIDE)]
    embeddings = [encoder(pixels) for pixels in pictures]
    prompt = tuple(map(torch.tensor, segmenter.prompt_arrays(segmenter.CHECKED_PROMPT)))
    shapes = [*(list(level.shape) for level in embeddings[0]), [1, 1, -1, 2], [1, 1, -1]]
    convert = openvino().convert_model
    save_part(convert(encoder, example_input=pictures[0], input=list(pictures[0].shape)), folder, "float")
    save_part(convert(decoder, example_input=(*embeddings[0], *prompt), input=shapes), folder, "decoder")
    return [decoder(*embedding, *prompt)[0] for embedding in embeddings]


def main(name: str, source: str, prepared: str) -> int:
    silence_telemetry()
    convert = {networks.FEATURES.name: convert_features, networks.SEGMENTER.name: convert_segmenter}[name]
    folder = PreparedFolder(Path(prepared))
    try:
        with torch.no_grad():
            answers = convert(Path(source), folder)
        np.save(folder.path / "reference.npy", [answer.numpy().ravel() for answer in answers])
        folder.seal("reference")
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        return networks.DISK_FULL
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
