"""A small causal preset of PGT that labels every step: the default model.

Each stage is PGT's: a graph embedding, attention over the body, attention over time, an MLP. Its
tokens are five body parts, and it widens its view of time by dilation where PGT pools.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recognition.features import CHANNELS
from recognition.limbs import Limb
from recognition.training.models.graph import GraphUnit, spatial_adjacency
from recognition.training.models.layers import AttentionLayer, BatchNorm, MLPLayer, Projection

PART_PARENTS = (0, 0, 0, 0, 0)  # arms and legs hang from the trunk
PARTS = len(PART_PARENTS)
EMBEDDING = 128


class Memory:
    """What each layer that looks back has seen before. A stream starts from zeros."""

    def __init__(self, past: Tensor | None = None) -> None:
        self._past, self._used = past, 0
        self.kept: list[Tensor] = []

    @property
    def stepping(self) -> bool:
        return self._past is not None

    def extend(self, x: Tensor, steps: int) -> Tensor:
        """Put the previous `steps` steps before x, which is (streams, steps, ...)."""
        shape = (x.shape[0], steps, *x.shape[2:])
        if self._past is None:
            before = x.new_zeros(shape)
        else:
            size = torch.Size(shape).numel()
            before, self._used = self._past[self._used : self._used + size].view(shape), self._used + size
        whole = torch.cat([before, x], dim=1)
        self.kept.append(whole[:, -steps:])
        return whole


class CausalConv(nn.Conv2d):
    """A depth-wise convolution over past steps of (streams, steps, parts, channels)."""

    def __init__(self, width: int, taps: int, dilation: int) -> None:
        super().__init__(width, width, (taps, 1), dilation=(dilation, 1), groups=width, bias=False)
        self.reach = (taps - 1) * dilation

    def forward(self, x: Tensor, memory: Memory) -> Tensor:  # type: ignore[override]
        x = memory.extend(x, self.reach)
        if memory.stepping:  # one output: a weighted sum is far cheaper than a convolution's set-up
            return (x[:, :: self.dilation[0]] * self.weight[:, 0].permute(1, 2, 0)).sum(dim=1, keepdim=True)
        return super().forward(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class RecentAttention(nn.Module):
    """Each part attends to its own last `reach` steps, with a learned liking for each age."""

    def __init__(self, width: int, heads: int, reach: int) -> None:
        super().__init__()
        self.heads, self.reach = heads, reach
        self.norm = nn.LayerNorm(width)
        self.query, self.key_value = (
            nn.Linear(width, width, bias=False),
            nn.Linear(width, 2 * width, bias=False),
        )
        self.output = nn.Linear(width, width, bias=False)
        slopes = 2.0 ** -torch.arange(1, heads + 1)
        self.liking = nn.Parameter(-slopes[:, None] * torch.arange(reach + 1))

    def forward(self, x: Tensor, memory: Memory) -> Tensor:
        normed, steps = self.norm(x), x.shape[1]
        query, key_value = self.query(normed), memory.extend(self.key_value(normed), self.reach)
        # In blocks of `reach` steps, so that the cost grows with a stream's length and not its square.
        block = self.reach if steps % self.reach == 0 else steps
        query = query.unflatten(1, (-1, block)).unflatten(-1, (self.heads, -1)).permute(0, 1, 3, 4, 2, 5)
        windows = (
            key_value[:, None]
            if block == steps
            else key_value.unfold(1, block + self.reach, block).movedim(-1, 2)
        )
        key, value = (
            half.unflatten(-1, (self.heads, -1)).permute(0, 1, 3, 4, 2, 5)
            for half in windows.chunk(2, dim=-1)
        )
        age = (
            torch.arange(block, device=x.device)[:, None]
            + self.reach
            - torch.arange(block + self.reach, device=x.device)
        )
        liking = self.liking[:, age.clamp(0, self.reach)].masked_fill((age < 0) | (age > self.reach), -1e4)
        affinity = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)
        mixed = (affinity + liking.to(affinity.dtype)).softmax(dim=-1, dtype=affinity.dtype) @ value
        return x + self.output(mixed.permute(0, 1, 4, 2, 3, 5).reshape(x.shape))


class Stage(nn.Module):
    def __init__(self, width: int, taps: int, dilation: int, reach: int) -> None:
        super().__init__()
        self.graph = GraphUnit(width, width, spatial_adjacency(PART_PARENTS))
        self.widen = Projection(width, 2 * width)
        self.convolve = CausalConv(2 * width, taps, dilation)
        self.narrow = nn.Sequential(BatchNorm(2 * width), nn.ReLU(), Projection(2 * width, width))
        self.over_parts = AttentionLayer(width, heads=2)
        self.over_time = RecentAttention(width, heads=2, reach=reach)
        self.mlp = MLPLayer(width, ratio=2)

    def forward(self, x: Tensor, memory: Memory) -> Tensor:
        x = self.graph(x)
        x = F.relu(x + self.narrow(self.convolve(F.relu(self.widen(x)), memory)))
        return self.mlp(self.over_time(self.over_parts(x), memory))


class StepEncoder(nn.Module):
    """Takes features (streams, steps, limbs, channels) and a Memory; gives an embedding of each step."""

    architecture: str
    window: int


class CausalPGT(StepEncoder):
    architecture = "pgt-causal"

    def __init__(
        self, width: int = 96, dilations: Sequence[int] = (1, 2, 4), taps: int = 7, reach: int = 16
    ) -> None:
        super().__init__()
        self.window = 1 + sum((taps - 1) * dilation + reach for dilation in dilations)
        self.input_norm = BatchNorm(len(Limb) * CHANNELS)
        self.lift = nn.Linear(len(Limb) * CHANNELS // PARTS, width, bias=False)
        self.part = nn.Parameter(0.5 * torch.randn(PARTS, width))
        self.stages = nn.ModuleList(Stage(width, taps, dilation, reach) for dilation in dilations)
        self.head = nn.Sequential(
            nn.LayerNorm(width),
            nn.Flatten(2),
            nn.Dropout(0.1),
            nn.Linear(PARTS * width, EMBEDDING),
            nn.GELU(),
        )

    def forward(self, features: Tensor, memory: Memory) -> Tensor:
        x = self.lift(self.input_norm(features.flatten(2)).unflatten(2, (PARTS, -1)))
        x = x + self.part.to(x.dtype)
        for stage in self.stages:
            x = stage(x, memory)
        return self.head(x)
