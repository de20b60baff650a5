"""Which body is which player."""

import itertools
from dataclasses import dataclass

import numpy as np

from capture.skeleton import Body, Frame

LONGEST_GAP = 0.4
"""Seconds for which a player may go unseen and still be the same track."""
FARTHEST_STEP = 0.7  # metres between two sightings of one person


@dataclass(frozen=True)
class Player:
    number: int
    track: int
    """Changes whenever the number passes to another person, or to the same one after a loss."""
    body: Body
    seen: float
    """The time of the frame that `body` came from."""


class Players:
    def __init__(self, count: int = 1) -> None:
        self._count = count
        self._players: dict[int, Player] = {}
        self._tracks = itertools.count()

    def __call__(self, frame: Frame) -> list[Player]:
        """The players after this frame, including any who have been hidden for just a moment."""
        kept = {n: player for n, player in self._players.items() if frame.time - player.seen <= LONGEST_GAP}
        # Nearest the middle first, so that the sensor's order of bodies decides nothing.
        free = sorted(frame.bodies, key=lambda body: (abs(body.position[0]), *body.position))
        for number, player in kept.items():
            steps = [float(np.linalg.norm(body.position - player.body.position)) for body in free]
            if steps and min(steps) < FARTHEST_STEP:
                kept[number] = Player(number, player.track, free.pop(steps.index(min(steps))), frame.time)
        vacant = [number for number in range(1, self._count + 1) if number not in kept]
        newcomers = sorted(free[: len(vacant)], key=lambda body: body.position[0])
        for number, body in zip(vacant, newcomers, strict=False):
            kept[number] = Player(number, next(self._tracks), body, frame.time)
        self._players = kept
        return [kept[number] for number in sorted(kept)]
