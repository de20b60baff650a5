"""Choosing each move's threshold, on the development people of the sets that may be trained on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.moves import MOVES, other_side
from recognition.pipeline import Pipeline
from recognition.scoring.bench import Bench, Trial
from recognition.scoring.judging import judge
from recognition.scoring.suite import precog_streams
from recognition.spotter import Spotter

CANDIDATES = (0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93)
FALSE_COST = 1.5
"""In misses. A move that fires by itself is the worse fault."""


class _Replay:
    """A take's scores, kept so that other thresholds cost no second run of the model."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        results = Pipeline(trial.model).run(trial.frames)
        self._steps = [
            (result.frame.time, player.scores.values) for result in results for player in result.players
        ]
        self.highest = np.max([scores for _, scores in self._steps], axis=0)

    def cost(self, thresholds: dict[str, float], false_cost: float) -> float:
        spotter = Spotter(replace(self._trial.model.info, thresholds=thresholds), 1)
        verdict = judge(self._trial.truth, [event for step in self._steps for event in spotter(*step)])
        return len(verdict.missed) + false_cost * len(verdict.false)


def tune(bench: Bench, candidates: Sequence[float], false_cost: float = 1.0) -> dict[str, float]:
    """One pass over the moves, both sides of each together."""
    trials = [*precog_streams(bench), *bench.trials("kinder-gator", "utd-mhad", "utd-mhad-video")]
    replays, thresholds = list(map(_Replay, trials)), dict.fromkeys(MOVES, candidates[len(candidates) // 2])
    for sides in dict.fromkeys(frozenset((move, other_side(move))) for move in MOVES):
        columns = [MOVES.index(move) for move in sides]
        affected = [replay for replay in replays if replay.highest[columns].max() >= min(candidates)]
        trying = [thresholds | dict.fromkeys(sides, candidate) for candidate in candidates]
        costs = [sum(replay.cost(each, false_cost) for replay in affected) for each in trying]
        # So few people give a ragged curve; the middle of a low stretch carries over better than a dip.
        smoothed = np.convolve(np.pad(costs, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
        lowest = np.flatnonzero(smoothed <= smoothed.min() + 1e-9)
        thresholds = trying[lowest[len(lowest) // 2]]
    return thresholds
