"""The default model beside tuned rules and a plain convolutional network, on the same unseen people.

    python -m benchmarks.baselines --data DIR --run RUN

RUN is the folder in which `movecue train-default` made the default model and its folds. Plain networks
that are missing from it are trained first, on the same streams for the same number of steps.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from benchmarks.plain_network import PlainNetwork
from benchmarks.rules import Rules
from recognition.model import load_model
from recognition.scoring.bench import Bench
from recognition.scoring.folds import FOLDS
from recognition.scoring.suite import TESTS
from recognition.scoring.tuning import CANDIDATES, FALSE_COST, tune
from recognition.training.moves.fitting import Schedule
from recognition.training.moves.run import train

COMPARED = ("precog", "kinder_gator", "utd_mhad", "msrc12", "nw_ucla", "near_misses", "errors")


def plain_networks(data: Path, run: Path) -> list:
    paths = [run / f"plain-fold-{fold}.movecue" for fold in range(len(FOLDS))]
    for fold, path in enumerate(paths):
        if not path.exists():
            train(data, run, Schedule(), fold, PlainNetwork, "plain")
    models = list(map(load_model, paths))
    thresholds = tune(Bench(data, models[:1], development=True), CANDIDATES, FALSE_COST)
    for model in models:
        model.info = replace(model.info, thresholds=thresholds)
    return models


def main(data: Path = typer.Option(), run: Path = typer.Option()) -> None:  # noqa: B008
    strengths = np.linspace(0.1, 0.85, 16).tolist()
    contenders = {
        # Fold models only, so that no contender has learned from more people than another.
        "default model": [load_model(run / f"default-fold-{fold}.movecue") for fold in range(len(FOLDS))],
        "plain network": plain_networks(data, run),
        "rules": [Rules(tune(Bench(data, [Rules()], development=True), strengths, FALSE_COST))],
    }
    for name, models in contenders.items():
        bench = Bench(data, models)
        rows = [row for test in COMPARED for row in TESTS[test](bench) if not row.measure.startswith(" ")]
        print(name, *rows, sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
