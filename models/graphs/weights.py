"""Reads the published tensors of a model, or of its vision or text tower, one at a time."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from models.encoder import Floats
from models.errors import ModelError
from models.runtime import has_torch


class Weights:
    def __init__(self, folder: Path, tower: str = "", prefix: str = "", own_names: Mapping[str, str] = {}) -> None:
        """The folder holds `config.json`, and either the whole model or the tower alone.

        `own_names` maps fragments of SigLIP's tensor names to this model's, where they differ.
        """
        whole = folder / "model.safetensors"
        self._file = whole if whole.exists() else folder / f"{tower}.safetensors"
        self._prefix, self._own_names = prefix or (tower and f"{tower}_model."), own_names
        config = json.loads((folder / "config.json").read_bytes())
        config = config[f"{tower}_config"] if tower else config
        # A setting that the configuration omits has the base model's value.
        self.depth: int = config.get("num_hidden_layers", 12)
        self.heads: int = config.get("num_attention_heads", 12)
        self.epsilon: float = config.get("layer_norm_eps", 1e-6)
        self.gelu = "erf" if config.get("hidden_act") == "gelu" else "tanh"

    def __getitem__(self, name: str) -> Floats:
        return self.rows(name, slice(None))

    def count_rows(self, name: str) -> int:
        with safe_open(self._file, "numpy") as file:
            return int(file.get_slice(self._prefix + name).get_shape()[0])

    def rows(self, name: str, rows: slice) -> Floats:
        """Reads some rows of a tensor. The file is mapped anew each time, so what was read does not stay in memory."""
        for usual, own in self._own_names.items():
            name = name.replace(usual, own)
        try:
            with safe_open(self._file, "numpy") as file:
                tensor = file.get_slice(self._prefix + name)
                if tensor.get_dtype() != "BF16":
                    return np.asarray(tensor[rows], np.float32)
            if not has_torch():
                raise ModelError("model_needs_torch", folder=str(self._file.parent))
            with safe_open(self._file, "torch") as file:  # numpy has no bfloat16
                return np.asarray(file.get_slice(self._prefix + name)[rows].float())
        except SafetensorError as error:
            raise ModelError("model_folder_damaged", folder=str(self._file.parent)) from error

    def dense(self, name: str) -> tuple[Floats, Floats]:
        """The matrix and the bias of a linear layer. "qkv_proj" concatenates the query, key and value projections."""
        names = [name.replace("qkv", letter) for letter in "qkv"] if "qkv" in name else [name]
        matrix, bias = (np.concatenate([self[f"{each}.{kind}"] for each in names]) for kind in ("weight", "bias"))
        return matrix, bias
