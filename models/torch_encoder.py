"""The model as published, in float32: the reference, and the fallback where OpenVINO cannot run."""

import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from models.download import source_folder, tokenizer_file
from models.encoder import EncodeTexts, Encoding, Floats, Progress, model_pixels, unit
from models.errors import ModelError
from models.record import ModelRecord
from models.runtime import silence_telemetry
from models.tokens import Tokenizer


class PictureTower(torch.nn.Module):
    """From 8-bit RGB pixels to the picture's vector and its patches' features."""

    def __init__(self, model: torch.nn.Module, record: ModelRecord) -> None:
        super().__init__()
        self.tower = model.get_submodule("vision_model")
        self.projection = getattr(model, "visual_projection", torch.nn.Identity())
        self.mean = torch.nn.Buffer(255 * torch.tensor(record.mean).view(3, 1, 1))
        self.deviation = torch.nn.Buffer(255 * torch.tensor(record.deviation).view(3, 1, 1))

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        output = self.tower(pixel_values=(pixels.permute(0, 3, 1, 2).float() - self.mean) / self.deviation)
        return self.projection(output.pooler_output), output.last_hidden_state


class TextTower(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.tower = model.get_submodule("text_model")
        self.projection = getattr(model, "text_projection", torch.nn.Identity())

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        vectors: torch.Tensor = self.projection(self.tower(input_ids=tokens).pooler_output)
        return vectors


class TorchEncoder:
    backend = "torch"

    def __init__(self, record: ModelRecord, downloads: Path, threads: int | None, progress: Progress) -> None:
        folder, tokenizer = source_folder(record, downloads, progress), tokenizer_file(record, downloads, progress)
        silence_telemetry()
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        if threads:
            torch.set_num_threads(threads)
        try:
            model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32, local_files_only=True)
            self._tokenize = Tokenizer(tokenizer, record)
        except Exception as error:  # safetensors and tokenizers raise bare exceptions
            raise ModelError("model_folder_damaged", folder=str(folder)) from error
        self.record = record
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.picture_tower = PictureTower(model, record).eval().to(self._device)
        self.text_tower = TextTower(model).eval().to(self._device)
        self._lock = threading.Lock()

    def encode_picture(self, rgb: NDArray[np.uint8]) -> Encoding:
        with self._lock, torch.no_grad():
            vector, tokens = self.picture_tower(torch.from_numpy(model_pixels(rgb, self.record)).to(self._device))
        return Encoding.from_outputs(vector.cpu().numpy(), tokens.cpu().numpy(), self.record)

    def encode_texts(self, texts: Sequence[str]) -> Floats:
        with self._lock, torch.no_grad():
            return unit(self.text_tower(self.tokens(texts)).cpu().numpy())

    def has_texts(self) -> bool:
        return True

    def open_texts(self, progress: Progress) -> EncodeTexts:
        return self.encode_texts

    def tokens(self, texts: Sequence[str]) -> torch.Tensor:
        return torch.from_numpy(self._tokenize(texts)).to(self._device)

    def side_by_side(self, lanes: int) -> AbstractContextManager[None]:
        return nullcontext()  # torch has one pool of threads for the whole process
