"""A trainable PyTorch version of `models.finders.heads.convolved`."""

from itertools import cycle, islice

import torch
from torch.nn import functional

from models.finders.heads import CELLS, DILATIONS, Layer


class CellNetwork(torch.nn.Module):
    def __init__(self, sample: torch.Tensor, width: int, steps: int, scores: int, dropout: float) -> None:
        """`sample` has one row of features per patch. It sets the mean and deviation that standardise the input."""
        super().__init__()
        self.mean, self.deviation = sample.float().mean(dim=0), sample.float().std(dim=0) + 1e-6
        self.dropout = dropout
        self.first = torch.nn.Linear(sample.shape[1], width)
        dilations = islice(cycle(DILATIONS), steps)
        self.middle = torch.nn.ModuleList(torch.nn.Conv2d(width, width, 3, 1, step, step) for step in dilations)
        self.last = torch.nn.Linear(width, CELLS**2 * scores)

    def first_step(self) -> tuple[torch.Tensor, torch.Tensor]:
        weights = self.first.weight / self.deviation
        return weights, self.first.bias - weights @ self.mean

    def forward(self, described: torch.Tensor) -> torch.Tensor:
        weights, bias = self.first_step()
        # Dropout keeps the fit from relying on a few features that only collages have.
        kept = functional.dropout(torch.ones_like(self.mean), self.dropout, self.training)
        bias = bias + weights @ (self.mean * (1 - kept))
        hidden = (functional.linear(described.float(), weights * kept) + bias).relu().permute(0, 3, 1, 2)
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            for step in self.middle:
                hidden = hidden + step(hidden).relu()
        scores = self.last(hidden.permute(0, 2, 3, 1)).unflatten(3, (CELLS, CELLS, -1))
        return scores.transpose(2, 3).flatten(3, 4).flatten(1, 2)

    def layers(self) -> list[Layer]:
        steps = [self.first_step(), *((step.weight.permute(0, 2, 3, 1).flatten(1), step.bias) for step in self.middle)]
        return [(it.detach().T.numpy(), bias.detach().numpy()) for it, bias in [*steps, self.last.parameters()]]
