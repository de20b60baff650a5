"""Opening a source by the name that a user gives it."""

from dataclasses import replace
from pathlib import Path

from capture import files
from capture.errors import SourceError
from capture.source import Frames, Source

DEMO = "demo"


def open_source(name: str | Path, *, mirrored: bool = False, people: int = 1) -> Source:
    """Open `demo`, `camera`, `camera:N` or a file. `people` is how many to look for in a picture."""
    if name == DEMO:
        from capture.demo import open_demo

        return open_demo()
    if isinstance(name, str) and name.partition(":")[0] == "camera":
        from capture.camera import open_camera

        return open_camera(name, mirrored=mirrored, people=people)
    return open_file(Path(name), mirrored=mirrored, people=people)


def open_file(path: Path, *, mirrored: bool = False, people: int = 1) -> Source:
    """Open a video or a skeleton file, told apart by what is in it."""
    try:
        source = files.open_skeletons(path)
    except OSError as error:
        raise SourceError(path, (error.strerror or "cannot be read").lower()) from error
    if source is None:
        from capture.video import open_video

        return open_video(path, mirrored=mirrored, people=people)
    return _unmirrored(source) if mirrored else source


def _unmirrored(source: Source) -> Source:
    def frames() -> Frames:
        for frame in source.frames():
            yield replace(frame, bodies=tuple(body.mirrored() for body in frame.bodies))

    return replace(source, frames=frames)
