"""Following people from picture to picture."""

import itertools
import math
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np

from capture.layouts import HALF_TURN, MEDIAPIPE
from capture.players import Players
from capture.pose import placement
from capture.pose.networks import Detector, Landmarker, Landmarks, Region, views
from capture.pose.smoothing import OneEuro
from capture.skeleton import Array, Body, Frame
from capture.source import Frames

GLANCE_EVERY = 0.2
"""Seconds between looks at a bystander or an empty room. Just after a loss, every picture is searched."""
SEARCH_FOR_PLAYER, SEARCH_FOR_BYSTANDER = 0.4, 1.0
"""Seconds between searches for one more, while someone is in view."""
MOST_BYSTANDERS = 3
LIKELY, SURE = 0.5, 0.99
"""The landmark network's scores. Searching harder than MediaPipe does turns up chairs, so it must be sure."""
DISTANCE_LAG, VISIBILITY_LAG = 0.3, 0.1  # seconds


class _Person:
    body: Body
    pixels: Array

    def __init__(self, sensor_id: int, region: Region) -> None:
        self.sensor_id, self.region = sensor_id, region
        self.time, self.leap = -math.inf, math.inf
        """When they were last looked at, and by what part of its size their region had changed."""
        # MediaPipe's own filter settings.
        self._pixels, self._world, self._framing = OneEuro(0.05, 80), OneEuro(0.1, 40), OneEuro(0.01, 10)
        self._visibility: Array | None = None
        self._distance: float | None = None

    def follow(self, found: Landmarks, time: float, size: Array) -> None:
        elapsed, before = min(max(time - self.time, 1e-3), 1.0), self.region
        pixels = self.pixels = self._pixels(found.pixels, elapsed, self.region.side)
        world = self._world(found.world, elapsed)
        self.region = Region.around(*self._framing(found.framing, elapsed, self.region.side))
        if self._distance is not None:
            change = math.dist(before.centre, self.region.centre) + abs(before.side - self.region.side)
            self.leap = change / (before.side * elapsed)
        self.time = time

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
        self.body = Body(joints, confidence, self.sensor_id, MEDIAPIPE.joints(pixels / size))


class PoseEstimator:
    """Follows the players in every picture, and bystanders just often enough to tell them from players."""

    def __init__(self, people: int = 1) -> None:
        self._wanted, self._players = people, Players(people)
        self._detect, self._landmarks = Detector(), Landmarker()
        self._people: list[_Person] = []
        self._playing: set[int | None] = set()
        self._ids = itertools.count(1)
        self._searched = self._lost = -math.inf
        self._turn = 0

    def __call__(self, picture: Array, time: float) -> tuple[Body, ...]:
        followed, self._people = self._people, []
        for person in followed:
            if person.sensor_id not in self._playing and time - person.time < GLANCE_EVERY - 1e-3:
                self._people.append(person)
            elif not self._follow(person, picture, time) and person.sensor_id in self._playing:
                self._lost = time
        if time - self._searched >= self._search_interval(time) - 1e-3:
            self._search(picture, time)
        bodies = tuple(person.body for person in self._people)
        self._playing = {player.body.sensor_id for player in self._players(Frame(time, bodies))}
        return bodies

    def _search(self, picture: Array, time: float) -> None:
        """Look at one view, each in its turn. The first picture is searched through and through."""
        choices, first = views(picture), self._searched == -math.inf
        self._searched, self._turn = time, 0 if time == self._lost else self._turn + 1
        for view in choices if first else [choices[self._turn % len(choices)]]:
            found = True
            while found and len(self._people) < self._wanted + MOST_BYSTANDERS:
                count = len(self._people)
                least_score = SURE if count or view is not choices[0] else LIKELY
                for region in self._detect(picture, view, [person.pixels for person in self._people]):
                    if not self._twin(region):
                        self._follow(_Person(next(self._ids), region), picture, time, least_score)
                found = len(self._people) > count

    def _search_interval(self, time: float) -> float:
        if time - self._lost < GLANCE_EVERY:
            return 0.0
        if not self._people:
            return GLANCE_EVERY
        return SEARCH_FOR_PLAYER if len(self._playing) < self._wanted else SEARCH_FOR_BYSTANDER

    def _follow(self, person: _Person, picture: Array, time: float, least_score: float = LIKELY) -> bool:
        found = self._landmarks(picture, person.region, least_score)
        if found is None:
            return False
        person.follow(found, time, np.array(picture.shape[1::-1]))
        if twin := self._twin(person.region):
            # Two have met on one body. It belongs to whichever has not leapt there.
            if twin.leap <= person.leap:
                return False
            self._people.remove(twin)
        self._people.append(person)
        return True

    def _twin(self, region: Region) -> _Person | None:
        """Whoever is already followed in that region."""
        for other in self._people:
            if math.dist(region.centre, other.region.centre) < 0.12 * min(region.side, other.region.side):
                return other
        return None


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
