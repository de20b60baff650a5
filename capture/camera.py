"""Webcams, read with OpenCV."""

import time
from collections.abc import Iterator

import cv2

from capture.errors import SourceError
from capture.pose.estimator import estimate_poses
from capture.skeleton import Array
from capture.source import Frames, Source, timed


def open_camera(name: str, *, mirrored: bool = False, people: int = 1) -> Source:
    """`camera` is the first one; `camera:N` counts from 0."""
    number = name.partition(":")[2] or "0"
    if not number.isdecimal():
        raise SourceError(name, "a camera is named by its number, as in camera:1")

    def frames() -> Frames:
        yield from estimate_poses(timed(_pictures(name, int(number))), mirrored=mirrored, people=people)

    return Source(name, "webcam", frames, live=True)


def _pictures(name: str, number: int) -> Iterator[tuple[float, Array]]:
    cv2.setLogLevel(0)  # our one line says it better
    camera = cv2.VideoCapture(number)
    try:
        if not camera.isOpened():
            raise SourceError(name, "the camera will not open; it is absent, or another program is using it")
        while True:
            delivered, picture = camera.read()
            if not delivered:
                raise SourceError(name, "the camera stopped delivering pictures")
            yield time.monotonic(), cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
    finally:
        camera.release()
