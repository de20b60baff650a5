"""An endless supply of training batches, each newly composed."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import IterableDataset

from recognition.features import Features
from recognition.moves import RATE
from recognition.training.moves.clips import Clip
from recognition.training.moves.sensors import sense
from recognition.training.moves.situations import any_situation
from recognition.training.moves.streams import Chains

Batch = tuple[Tensor, Tensor, Tensor]
"""Features, answers and motions, each (streams, steps, ...)."""

STEPS = 256
AT_ONCE = 128
"""Streams whose features are computed together, which is much faster than one by one."""


class Batches(IterableDataset[Batch]):
    def __init__(self, clips: list[Clip], streams: int, acted_share: float) -> None:
        self._chains, self._streams = Chains(clips, acted_share), streams
        self.motions = self._chains.motions
        self._biases = [[clip.bias for clip in clips if clip.webcam == webcam] for webcam in (False, True)]

    def __iter__(self) -> Iterator[Batch]:
        rng = np.random.default_rng(int(torch.randint(2**62, ())))  # torch seeds each worker apart
        while True:
            streams = [any_situation(self._chains, STEPS, rng) for _ in range(max(AT_ONCE, self._streams))]
            biases = [self._biases[rng.integers(2)] for _ in streams]
            sensed = [
                sense(s, some[rng.integers(len(some))], rng) for s, some in zip(streams, biases, strict=True)
            ]
            joints, confidence = (np.stack(arrays, axis=1) for arrays in zip(*sensed, strict=True))
            features = torch.from_numpy(Features(RATE, len(streams))(joints, confidence)).transpose(0, 1)
            answers, motions = (
                torch.from_numpy(np.stack([getattr(s, name) for s in streams]))
                for name in ("answers", "motions")
            )
            for part in torch.arange(len(streams)).split(self._streams):
                yield features[part].half(), answers[part], motions[part]
