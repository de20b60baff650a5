"""The One Euro filter (Casiez, Roussel and Vogel 2012): steady at rest, quick in motion."""

import math

import numpy as np

from capture.skeleton import Array


class OneEuro:
    def __init__(self, least_cutoff: float, beta: float) -> None:
        self._least_cutoff, self._beta = least_cutoff, beta
        self._value: Array | None = None
        self._raw = self._speed = np.zeros(())

    def __call__(self, value: Array, elapsed: float, unit: float = 1.0) -> Array:
        """Smooth the next value. Its speed is measured in `unit`s a second."""
        if self._value is None:
            self._value = value
        else:
            speed = (value - self._raw) / (elapsed * unit)
            self._speed = self._speed + _share(1.0, elapsed) * (speed - self._speed)
            cutoff = self._least_cutoff + self._beta * np.abs(self._speed)
            self._value = self._value + _share(cutoff, elapsed) * (value - self._value)
        self._raw = value
        return self._value


def _share(cutoff: Array | float, elapsed: float) -> Array | float:
    turn = 2 * math.pi * elapsed * cutoff
    return turn / (turn + 1)
