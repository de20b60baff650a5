"""Layers that every architecture shares. Tensors are channel-last: (clips, frames, joints, channels)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class BatchNorm(nn.BatchNorm1d):
    """Batch normalisation of the last axis."""

    def forward(self, x: Tensor) -> Tensor:
        # The fast kernels need contiguous rows. Going through one dimension makes the gradient so too.
        y = super().forward(x.contiguous().view(-1, x.shape[-1]))
        return (y.view(-1) if self.training else y).view(x.shape)


class Projection(nn.Sequential):
    """A 1x1 convolution and its batch normalisation."""

    def __init__(self, inputs: int, outputs: int, bias: bool = False) -> None:
        super().__init__(nn.Linear(inputs, outputs, bias), BatchNorm(outputs))


class Conv(nn.Conv2d):
    """A convolution over frames (and, if `joints` > 1, joints) that pads to keep the length."""

    def __init__(
        self,
        width: int,
        frames: int,
        joints: int = 1,
        *,
        stride: int = 1,
        dilation: int = 1,
        depthwise: bool = False,
        bias: bool = False,
    ) -> None:
        super().__init__(
            width,
            width,
            (frames, joints),
            stride=(stride, 1),
            padding=(dilation * (frames // 2), joints // 2),
            dilation=(dilation, 1),
            groups=width if depthwise else 1,
            bias=bias,
        )

    def forward(self, x: Tensor) -> Tensor:
        # Neither permutation copies: the convolution sees torch's channels_last memory format.
        return super().forward(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class MaxPool(nn.MaxPool2d):
    """The maximum over three neighbouring frames."""

    def __init__(self, stride: int = 1) -> None:
        super().__init__((3, 1), (stride, 1), (1, 0))

    def forward(self, x: Tensor) -> Tensor:
        return super().forward(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


class Branches(nn.Sequential):
    """Applies its layers side by side and concatenates their channels."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([branch(x) for branch in self], dim=-1)


def attend(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """Multi-head attention over the last axis but one; any axes before it are batch axes."""

    def split(x: Tensor) -> Tensor:
        return x.flatten(0, -3).unflatten(-1, (heads, -1)).transpose(1, 2)

    if query.is_cuda:
        mixed = F.scaled_dot_product_attention(split(query), split(key), split(value))
    else:  # on a CPU the fused kernel's backward pass is several times slower at these few tokens
        scale = (heads / query.shape[-1]) ** 0.5
        mixed = (split(query) @ split(key).mT * scale).softmax(dim=-1) @ split(value)
    return mixed.transpose(1, 2).reshape(query.shape)


class AttentionLayer(nn.Module):
    """Residual pre-norm self-attention over the last axis but one."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width, bias=False)
        self.output = nn.Linear(width, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.query_key_value(self.norm(x)).chunk(3, dim=-1)
        return x + self.output(attend(query, key, value, self.heads))


class MLPLayer(nn.Module):
    """Residual pre-norm two-layer perceptron."""

    def __init__(self, width: int, ratio: int = 4) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, ratio * width),
            nn.GELU(),
            nn.Linear(ratio * width, width),
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layers(x)
