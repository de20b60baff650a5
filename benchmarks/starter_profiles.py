"""How many of each starter profile's moves press the right key, on people left out of training.

    python -m benchmarks.starter_profiles --data DIR RUN/default-fold-*.movecue

A move is caught when, within its label, any move starts that the profile binds to the same key.
"""

from pathlib import Path

import typer

from app.profiles import load_profile
from assets import PROFILES
from recognition.model import load_model
from recognition.scoring.bench import Bench
from recognition.scoring.judging import starts
from recognition.scoring.suite import move_clips, precog_streams


def main(models: list[Path], data: Path = typer.Option()) -> None:  # noqa: B008
    bench = Bench(data, list(map(load_model, models)))
    trials = [*precog_streams(bench), *move_clips(bench, "kinder-gator", "utd-mhad", "utd-mhad-video")]
    for path in sorted(PROFILES.glob("*.toml")):
        keys = {move: entry.controls for move, entry in load_profile(path).moves.items()}
        caught = [
            any(
                keys.get(event.move) == keys[label.move] and trial.truth.is_during(label, event)
                for event in starts(trial.events)
            )
            for trial in trials
            for label in trial.truth.labels
            if label.sure and label.move in keys
        ]
        print(f"{path.stem:<16}{sum(caught) / len(caught):>7.1%}  {sum(caught)} of {len(caught)}")


if __name__ == "__main__":
    typer.run(main)
