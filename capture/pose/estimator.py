"""Following people from picture to picture."""

import itertools
import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from capture.layouts import HALF_TURN, MEDIAPIPE
from capture.pose import placement
from capture.pose.networks import Detector, Landmarker, Landmarks, Region
from capture.pose.smoothing import OneEuro
from capture.skeleton import Array, Body, Frame
from capture.source import Frames

SEARCH_EVERY = 0.2
"""Seconds between looks for a missing person. Just after a loss, every picture is searched."""
DISTANCE_LAG, VISIBILITY_LAG = 0.3, 0.1  # seconds


class _Person:
    def __init__(self, sensor_id: int, region: Region) -> None:
        self.sensor_id, self.region = sensor_id, region
        # MediaPipe's own filter settings.
        self._pixels, self._world, self._framing = OneEuro(0.05, 80), OneEuro(0.1, 40), OneEuro(0.01, 10)
        self._visibility: Array | None = None
        self._distance: float | None = None

    def follow(self, found: Landmarks, elapsed: float, size: Array) -> Body:
        pixels = self._pixels(found.pixels, elapsed, self.region.side)
        world = self._world(found.world, elapsed)
        self.region = Region.around(*self._framing(found.framing, elapsed, self.region.side))

        inside = ((pixels >= 0) & (pixels <= size)).all(axis=1)
        visibility = found.visibility * inside
        if self._visibility is not None:
            visibility += (self._visibility - visibility) * math.exp(-elapsed / VISIBILITY_LAG)
        rays = placement.rays(pixels, size)
        distance = placement.distance(world, rays, visibility)
        if self._distance is not None:
            distance += (self._distance - distance) * math.exp(-elapsed / DISTANCE_LAG)
        self._visibility, self._distance = visibility, distance

        joints = MEDIAPIPE.joints((world + placement.hips(rays, distance)) * HALF_TURN).astype(np.float32)
        confidence = MEDIAPIPE.confidence(visibility).astype(np.float32)
        return Body(joints, confidence, self.sensor_id, MEDIAPIPE.joints(pixels / size))


class PoseEstimator:
    def __init__(self, people: int = 1) -> None:
        self._wanted = people
        self._detect, self._landmarks = Detector(), Landmarker()
        self._people: list[_Person] = []
        self._ids = itertools.count(1)
        self._time = self._searched = self._lost = -math.inf

    def __call__(self, picture: Array, time: float) -> tuple[Body, ...]:
        elapsed, self._time = min(max(time - self._time, 1e-3), 1.0), time
        size = np.array(picture.shape[1::-1])
        followed, self._people, bodies = self._people, [], []

        def follow(person: _Person) -> None:
            if not self._taken(person.region) and (found := self._landmarks(picture, person.region)):
                bodies.append(person.follow(found, elapsed, size))
                self._people.append(person)

        for person in followed:
            follow(person)
        if len(self._people) < len(followed):
            self._lost = time
        due = time - self._searched >= SEARCH_EVERY - 1e-3 or time - self._lost < SEARCH_EVERY
        if len(self._people) < self._wanted and due:
            self._searched = time
            for region in self._detect(picture):
                if len(self._people) < self._wanted:
                    follow(_Person(next(self._ids), region))
        return tuple(bodies)

    def _taken(self, region: Region) -> bool:
        """Whether the region is on someone who is already followed."""
        return any(
            math.dist(region.centre, other.region.centre) < 0.12 * min(region.side, other.region.side)
            for other in self._people
        )


def with_poses(frames: Frames, *, mirrored: bool, people: int) -> Frames:
    """The frames, with the bodies that are found in their pictures."""
    with closing(frames):
        estimator = PoseEstimator(people)
        for frame in frames:
            if frame.picture is None:
                yield frame
                continue
            # In a mirror image the network would take left for right.
            picture = cv2.flip(frame.picture, 1) if mirrored else frame.picture
            yield replace(frame, bodies=estimator(picture, frame.time), picture=picture)


def estimate_poses(pictures: Iterable[tuple[float, Array]], *, mirrored: bool, people: int) -> Frames:
    frames = (Frame(time, picture=picture) for time, picture in pictures)
    return with_poses(frames, mirrored=mirrored, people=people)
