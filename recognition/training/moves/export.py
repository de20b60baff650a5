"""Writing a trained labeller as a model file that takes one step at a time."""

import torch
from torch import Tensor, nn

from recognition import features
from recognition.limbs import Limb
from recognition.model_file import ModelFile, ModelInfo
from recognition.moves import LEG_MOVES, MOVES, RATE, TAPS, without_side
from recognition.training.credits import DRAWN_FIGURE, KINDER_GATOR, PRECOG, UTD_MHAD
from recognition.training.models.causal_pgt import Memory
from recognition.training.moves.fitting import Labeller
from recognition.training.onnx_graph import onnx_graph

THRESHOLDS = dict.fromkeys(MOVES, 0.8)
"""Until `movecue tune-default` chooses better."""
_COOL_DOWNS = {"punch": 0.22, "kick": 0.55, "jump": 0.22, "jumping_jack": 0.25, "swipe": 0.6, "throw": 0.7}
_COOL_DOWNS |= {"push": 0.6, "clap": 0.2}
COOL_DOWNS = {tap: _COOL_DOWNS[without_side(tap)] for tap in TAPS}
TRAINING_DATA = (PRECOG, KINDER_GATOR, UTD_MHAD, DRAWN_FIGURE)


class _OneStep(nn.Module):
    def __init__(self, network: Labeller) -> None:
        super().__init__()
        self.network = network

    def forward(self, step: Tensor, past: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        memory = Memory(past)
        embedding = self.network.encoder(step[None, None], memory).flatten()
        return (
            self.network.moves(embedding).sigmoid(),
            embedding,
            torch.cat([kept.flatten() for kept in memory.kept]),
        )


def model_file(network: Labeller, name: str, held_out: tuple[str, ...]) -> ModelFile:
    one_step, step = _OneStep(network).eval(), torch.zeros(len(Limb), features.CHANNELS)
    past = torch.zeros_like(one_step(step, None)[2].detach())
    graph = onnx_graph(one_step, {"features": step, "past": past}, ["scores", "embedding", "next_past"])
    info = ModelInfo(
        name=name,
        architecture=network.encoder.architecture,
        kind="frame",
        labels=MOVES,
        taps=TAPS,
        frame_rate=RATE,
        window=network.encoder.window,
        features=features.NAME,
        thresholds=THRESHOLDS,
        sensors=("kinect", "webcam"),
        training_data=TRAINING_DATA,
        needs_legs=LEG_MOVES,
        cool_downs=COOL_DOWNS,
        held_out=held_out,
    )
    return ModelFile(info, {"network": graph.SerializeToString()})
