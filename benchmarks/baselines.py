"""The default model beside tuned rules and a plain convolutional network, on the same unseen people.

    python -m benchmarks.baselines --data DIR --run RUN

RUN is the folder in which `movecue train-default` made the default model and its folds. Plain networks
that are missing from it are trained first, on the same streams for the same number of steps. `plain` has
the default model's thresholds, and `plain-tuned` its own.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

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
CONTENDERS = ("default", "plain", "plain-tuned", "rules")
REPORTED = range(1, len(FOLDS))


def plain_network(data: Path, run: Path, fold: int, thresholds: dict[str, float] | None = None):
    path = run / f"plain-fold-{fold}.movecue"
    model = load_model(path if path.exists() else train(data, run, Schedule(), fold, PlainNetwork, "plain"))
    model.info = replace(model.info, thresholds=thresholds or model.info.thresholds)
    return model


def tuned(data: Path, model, candidates) -> dict[str, float]:
    return tune(Bench(data, [model], development=True), candidates, FALSE_COST)


def contender(name: str, data: Path, run: Path) -> list:
    """Fold models only, so that none has learned from more people than another."""
    if name == "default":
        return [load_model(run / f"default-fold-{fold}.movecue") for fold in REPORTED]
    if name == "rules":
        return [Rules(tuned(data, Rules(), np.linspace(0.1, 0.85, 11).tolist()))]
    own = tuned(data, plain_network(data, run, 0), CANDIDATES) if name == "plain-tuned" else None
    return [plain_network(data, run, fold, own) for fold in REPORTED]


def main(
    data: Annotated[Path, typer.Option()],
    run: Annotated[Path, typer.Option()],
    names: Annotated[list[str] | None, typer.Argument(help=", ".join(CONTENDERS))] = None,
) -> None:
    for name in names or CONTENDERS:
        bench = Bench(data, contender(name, data, run))
        rows = [row for test in COMPARED for row in TESTS[test](bench) if not row.measure.startswith(" ")]
        print(name, *rows, sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
