"""A baseline: a small plain causal convolutional network, given the default model's features and data."""

import torch
from torch import Tensor, nn

from recognition.features import CHANNELS
from recognition.limbs import Limb
from recognition.training.models.causal_pgt import EMBEDDING, Memory, StepEncoder
from recognition.training.models.layers import BatchNorm, Projection

DILATIONS = (1, 2, 4, 8, 16)


class PlainNetwork(StepEncoder):
    architecture = "plain-convolutions"
    window = 1 + 2 * sum(DILATIONS)

    def __init__(self) -> None:
        super().__init__()
        inputs = len(Limb) * CHANNELS
        self.lift = nn.Sequential(BatchNorm(inputs), Projection(inputs, EMBEDDING), nn.ReLU())
        self.layers = nn.ModuleList(Projection(3 * EMBEDDING, EMBEDDING) for _ in DILATIONS)

    def forward(self, features: Tensor, memory: Memory) -> Tensor:
        x, steps = self.lift(features.flatten(2)), features.shape[1]
        for layer, dilation in zip(self.layers, DILATIONS, strict=True):
            whole = memory.extend(x, 2 * dilation)
            taps = [whole[:, tap * dilation : tap * dilation + steps] for tap in range(3)]
            x = x + layer(torch.cat(taps, dim=-1)).relu()
        return x
