"""`movecue gui`: the window."""

import os
import sys
from typing import Annotated

import typer

from app.cli import options
from app.cli.replay import replay
from app.cli.terminal import complain


def gui(
    source: Annotated[str | None, typer.Argument(help="camera, camera:N, demo, or a file.")] = None,
    mirrored: options.Mirrored = False,
    players: options.Players = 1,
    model: options.ModelName = "default",
) -> None:
    """Open the window."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        complain(f"there is no display, so here are the events of {source or 'the demo'}")
        replay([source or "demo"], mirrored=mirrored, players=players, model=model)
        return
    from app.window import run

    raise typer.Exit(run(source, mirrored=mirrored, players=players, model=model))
