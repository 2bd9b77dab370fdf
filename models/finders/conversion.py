"""Fetches and converts the finder's network. It runs in a process of its own, so that torch leaves with it."""

import errno
import hashlib
import sys
import traceback
from pathlib import Path
from typing import Any

import torch

from models.finders import features
from models.prepared import PARTS, PreparedFolder
from models.runtime import openvino, silence_telemetry

INNER_LAYERS = (3, 8)


class FeatureTower(torch.nn.Module):
    """From 8-bit RGB pixels of any size to each patch's features at three depths."""

    def __init__(self, source: Path) -> None:
        import transformers

        super().__init__()
        self.model: Any = transformers.Dinov2Model.from_pretrained(source, local_files_only=True)
        self.mean = torch.nn.Buffer(255 * torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))  # ImageNet's, as trained
        self.deviation = torch.nn.Buffer(255 * torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        standardised = (pixels.permute(0, 3, 1, 2).float() - self.mean) / self.deviation
        output = self.model(pixel_values=standardised, output_hidden_states=True)
        layers = [*(output.hidden_states[layer] for layer in INNER_LAYERS), output.last_hidden_state]
        patches = torch.stack([layer[0, 1:] for layer in layers], dim=1)  # the class token comes first
        return torch.nn.functional.layer_norm(patches, [self.model.config.hidden_size])


def convert(source: Path, folder: PreparedFolder) -> None:
    example = torch.zeros(1, 6 * features.PATCH_SIDE, 8 * features.PATCH_SIDE, 3, dtype=torch.uint8)
    with torch.no_grad():
        model = openvino().convert_model(FeatureTower(source).eval(), example_input=example, input=[1, -1, -1, 3])
    for name in PARTS["float"]:  # another process may have the old file mapped
        (folder.path / name).unlink(missing_ok=True)
    openvino().save_model(model, folder.path / "float.xml")
    folder.seal("float")


def _fetch(name: str, again: bool) -> Path:
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(features.REPOSITORY, name, revision=features.REVISION)
    if isinstance(cached, str) and not again:
        return Path(cached)
    return Path(
        huggingface_hub.hf_hub_download(features.REPOSITORY, name, revision=features.REVISION, force_download=again)
    )


def _whole_source() -> Path | None:
    for again in (False, True):
        config, weights = _fetch("config.json", again), _fetch("model.safetensors", again)
        intact = hashlib.sha256(weights.read_bytes()).hexdigest() == features.WEIGHTS_SHA256
        if intact and config.read_bytes().rstrip().endswith(b"}"):
            return weights.parent
    return None


def main(folder: str) -> int:
    silence_telemetry()
    source = None
    try:
        source = _whole_source()
        if source is None:
            return features.DAMAGED
        convert(source, PreparedFolder(Path(folder)))
    except Exception as error:  # the hub's client has many ways to say that it got nothing
        traceback.print_exc()
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            return features.DISK_FULL
        return 1 if source else features.UNREACHABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
