"""`movecue replay`: say what happened when."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli import options
from app.cli.terminal import EventTable, complain, print_json, printable, progress
from capture.errors import SourceError

if TYPE_CHECKING:
    from capture.source import Source
    from recognition.scorer import Model


def replay(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Videos, skeleton files, or demo.")],
    as_json: options.Json = False,
    mirrored: options.Mirrored = False,
    players: options.Players = 1,
    model: options.ModelName = "default",
) -> None:
    """List the moves in videos and skeleton files."""
    from capture.sources import open_source
    from recognition.model import load_model

    loaded, failed = load_model(model), False
    for file in files:
        try:
            _replay(file, open_source(file, mirrored=mirrored, people=players), loaded, players, as_json)
        except SourceError as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(1)


def _replay(file: str, source: "Source", model: "Model", players: int, as_json: bool) -> None:
    from recognition.pipeline import Pipeline

    if source.sensor not in model.info.sensors:
        complain(f"{file}: the model was not trained for a {source.sensor}, so expect wrong moves")
    title = f"{file} (a synthetic figure)" if source.synthetic else file
    report = partial(print_json, file) if as_json else EventTable(title, model.info.taps)
    anyone = any_move = False
    with progress(file, source.duration) as advance:
        for result in Pipeline(model, players).run(source.frames()):
            anyone |= bool(result.players)
            any_move |= bool(result.events)
            for event in result.events:
                report(event)
            advance(result.frame.time)
    if not anyone:
        complain(f"{file}: nobody was seen in it")
    elif not (any_move or as_json):
        print(f"{printable(title)}\n  no moves")
