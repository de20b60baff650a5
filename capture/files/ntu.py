"""NTU RGB+D's `.skeleton` text: a frame count, then for each frame its bodies, a line per joint."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from capture.errors import SourceError
from capture.skeleton import JOINTS, Body, Frame
from capture.source import USUAL_STEP, Frames, Source

CONFIDENCE_OF_STATE = np.array([0, 0.4, 1], np.float32)
"""Kinect v2's joint states: not tracked, inferred, tracked."""


def recognises(head: str) -> bool:
    return re.match(r"\s*\d{1,9}\s*(\n\s*\d{1,2}\s*(\n|$)|$)", head.replace("\r", "\n")) is not None


def open_ntu(path: Path) -> Source:
    def frames() -> Frames:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = filter(None, map(str.split, file))
            for index in range(int(next(lines)[0])):
                try:
                    bodies = [body for _ in range(int(next(lines)[0])) for body in _body(lines)]
                except (StopIteration, ValueError, IndexError) as error:
                    raise SourceError(path, f"frame {index + 1} is damaged or cut off") from error
                yield Frame(index * USUAL_STEP, tuple(bodies))

    return Source(str(path), "kinect", frames)


def _body(lines: Iterator[list[str]]) -> tuple[Body, ...]:
    sensor_id = int(next(lines)[0])
    if int(next(lines)[0]) != JOINTS:
        raise ValueError("not 25 joints")
    rows = np.array([next(lines) for _ in range(JOINTS)], np.float32)
    return Body.measured(rows[:, :3], CONFIDENCE_OF_STATE[rows[:, 11].astype(int)], sensor_id)
