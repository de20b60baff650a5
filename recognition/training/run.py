"""A run's folder: what was asked for, the state to resume from, the curves and the final weights."""

import csv
import json
import pickle
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch

from capture.errors import SourceError
from capture.saving import replacing
from capture.source import Sensor
from recognition.training.data.benchmarks import BENCHMARKS
from recognition.training.network import Network
from recognition.training.recipe import Recipe

VERSION = 1
PLAN, CHECKPOINT, WEIGHTS, CURVES = "run.json", "last.ckpt", "weights.pt", "curves.csv"


def save_tensors(contents: Any, path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        torch.save(contents, file)


def load_tensors(path: Path) -> Any:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, RuntimeError, EOFError, LookupError, ValueError, pickle.UnpicklingError) as error:
        raise SourceError(path, "it is damaged, or holds more than weights") from error


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    labels: list[str]
    sensors: list[Sensor]
    typical_length: int
    """Of a training clip, in frames."""
    training_digest: str

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            plan = json.loads((folder / PLAN).read_bytes())
            if plan.pop("version") > VERSION:
                raise SourceError(folder, "a newer movecue made this run; upgrade to open it")
            return cls(folder, Recipe().changed(plan.pop("recipe")), **plan)
        except OSError as error:
            raise SourceError(folder, f"this is not the folder of a run: it has no {PLAN}") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise SourceError(folder / PLAN, f"it is damaged ({error})") from error

    def begin(self) -> None:
        """Claims the folder, unless it already holds this very run."""
        if (self.folder / PLAN).exists():
            found, wanted = (
                asdict(run.recipe) | {"clips": run.training_digest} for run in (self.open(self.folder), self)
            )
            if changed := ", ".join(key for key in wanted if found[key] != wanted[key]):
                raise SourceError(self.folder, f"it holds a run with other {changed}; choose another --out")
            for draft in self.folder.glob(f".{'[0-9a-f]' * 32}.*"):  # left by a kill in mid-save
                draft.unlink(missing_ok=True)
        elif any(self.folder.glob("[!.]*")):
            raise SourceError(self.folder, "it holds other files; choose a new or empty folder for --out")
        else:
            plan = {key: value for key, value in asdict(self).items() if key != "folder"}
            with replacing(self.folder / PLAN) as draft:
                draft.write_text(json.dumps({"version": VERSION, **plan}, indent=1))

    @property
    def finished(self) -> bool:
        return (self.folder / WEIGHTS).exists()

    @property
    def persons(self) -> int:
        return BENCHMARKS[self.recipe.benchmark].persons

    def new_network(self) -> Network:
        return Network(self.recipe, self.persons, len(self.labels))

    def trained_network(self) -> Network:
        if not self.finished:
            raise SourceError(self.folder, "this run has not finished; repeat its train command to resume it")
        network = self.new_network()
        try:
            network.load_state_dict(load_tensors(self.folder / WEIGHTS))
        except (RuntimeError, TypeError) as error:
            raise SourceError(self.folder / WEIGHTS, f"these weights do not fit {PLAN}") from error
        return network.eval()

    def write_curves(self, history: list[dict[str, float]]) -> None:
        with replacing(self.folder / CURVES) as draft, draft.open("w", newline="") as file:
            table = csv.DictWriter(file, list(history[0]))
            table.writeheader()
            table.writerows(history)

    def draw_curves(self, history: list[dict[str, float]]) -> None:
        from matplotlib.figure import Figure

        names = [name for name in history[0] if name != "epoch"]
        figure = Figure((3.5 * len(names), 3), layout="constrained")
        for axes, name in zip(figure.subplots(1, len(names)), names, strict=True):
            axes.plot([row["epoch"] for row in history], [row[name] for row in history], ".-")
            axes.set(title=name.replace("_", " "), xlabel="epoch")
        with replacing((self.folder / CURVES).with_suffix(".png")) as draft:
            figure.savefig(draft)
