"""The training loop of a model that labels every step."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader
from tqdm import tqdm

from capture.errors import SourceError
from capture.saving import replacing
from recognition.moves import MOVES, RHYTHMS, TAPS
from recognition.training.models.causal_pgt import EMBEDDING, Memory, StepEncoder
from recognition.training.moves.batches import Batches
from recognition.training.moves.streams import NO_MOTION
from recognition.training.optimizing import Muon, has_fast_bfloat16

VERSION = 2  # of a checkpoint
SAVE_EVERY = 500  # steps


@dataclass(frozen=True)
class Schedule:
    steps: int = 8000
    streams: int = 16
    rate: float = 5e-3
    decay: float = 0.1
    acted_share: float = 0.35
    tap_weight: float = 2.0
    """A tap is true for a few steps only, so each of them counts for more."""
    peak_weight: float = 1.0
    """An event is decided by the highest score in a stretch, so that is judged as well as every step."""
    motion_weight: float = 0.1
    """Naming every recorded motion is a side task, so that a near miss is learned as a thing of its own."""
    workers: int = 1


class Labeller(nn.Module):
    """An encoder, and the layers that name the moves and the motions."""

    def __init__(self, encoder: StepEncoder, motions: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.moves, self.motions = nn.Linear(EMBEDDING, len(MOVES)), nn.Linear(EMBEDDING, motions)
        nn.init.constant_(self.moves.bias, -4.0)  # nearly always, the answer is no

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        embedding = self.encoder(features.float(), Memory())
        return self.moves(embedding).float(), self.motions(embedding).float()


def _peak_loss(moves: Tensor, answers: Tensor) -> Tensor:
    """A tap needs one high step near each that is due, and one high step in a quiet stretch is false."""
    scores, wanted = (each[..., : len(TAPS + RHYTHMS)].mT for each in (moves, answers))
    loudest = F.max_pool1d(scores.masked_fill(wanted > -1, -30), 16)
    best = F.max_pool1d(scores.masked_fill(wanted <= 0, -30), 7, 1, 3)[:, : len(TAPS)]
    missed = F.softplus(-best) * (wanted[:, : len(TAPS)] == 1)
    return (8 * F.softplus(loudest).sum() + 4 * missed.sum()) / answers[..., 0].numel()


def _loss(moves: Tensor, motions: Tensor, answers: Tensor, named: Tensor, schedule: Schedule) -> Tensor:
    weights = answers.abs()
    weights[..., : len(TAPS)] *= torch.where(answers[..., : len(TAPS)] > 0, schedule.tap_weight, 1.0) * 2
    loss = F.binary_cross_entropy_with_logits(moves, (answers > 0).float(), weights) * len(MOVES)
    loss += schedule.peak_weight * _peak_loss(moves, answers)
    naming = F.cross_entropy(motions.flatten(0, 1), named.flatten(), ignore_index=NO_MOTION, reduction="sum")
    return loss + schedule.motion_weight * naming / named.numel()


def fit(encoder: StepEncoder, batches: Batches, schedule: Schedule, checkpoint: Path) -> Labeller:
    """Train, going on from the checkpoint if there is one. The last step's weights are the result."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = Labeller(encoder, len(batches.motions)).to(device)
    optimizer, done = Muon(network, schedule.decay, last=[network.moves, network.motions]), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device, weights_only=True)
        if state.get("version") != VERSION:
            raise SourceError(checkpoint, "another release of movecue began this run; choose a new --out")
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]

    torch.manual_seed(done)  # a resumed run must not see the same streams again
    loader = iter(DataLoader(batches, None, num_workers=schedule.workers))
    fast = has_fast_bfloat16(on_gpu=device == "cuda")
    precision = torch.autocast(device, torch.bfloat16, enabled=fast, cache_enabled=False)
    if device == "cuda":  # a network this small waits on kernel launches, not on arithmetic
        with precision, sdpa_kernel(SDPBackend.MATH):  # the fused kernels pad five parts to 128
            torch.cuda.make_graphed_callables(network, (next(loader)[0].to(device),))
    steps = tqdm(range(done, schedule.steps), checkpoint.stem, schedule.steps, initial=done, mininterval=2)
    for step, batch in zip(steps, loader, strict=False):
        features, answers, named = (tensor.to(device) for tensor in batch)
        with precision:
            moves, motions = network(features)
        loss = _loss(moves, motions, answers, named, schedule)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        share = min((step + 1) / 100, 1.0, (1 - step / schedule.steps) / 0.7)
        for group in optimizer.param_groups:
            group["lr"] = schedule.rate * share
        optimizer.step()
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == schedule.steps:
            steps.set_postfix(loss=loss.item())
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "step": step + 1}
            with replacing(checkpoint) as draft:
                torch.save({"version": VERSION, **state}, draft)
    return network.cpu().eval()
