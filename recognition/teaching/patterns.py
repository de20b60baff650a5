"""Learning a lesson: which stretch of each example is the move, which parts matter, and how near is near."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from capture.skeleton import Array
from recognition.teaching.descriptor import (
    LEG_POINTS,
    MOTION,
    PARTS,
    POSE,
    Point,
    describe,
    distances,
    shows_legs,
    speeds,
)
from recognition.teaching.lesson import Example, Kind, Lesson
from recognition.teaching.warping import best_costs

FOLLOW_THROUGH = 0.2
"""Seconds past the peak that belong to the move. A match is known about as long before its end."""
SHORTEST, POSE_SPAN, RHYTHM_SPAN = 0.2, 0.4, 0.8  # seconds
HELD_FOR, POSED_FOR = 1.2, 2.2
"""Seconds of stillness around the peak that make a move a hold, and one that is known by its pose alone."""
STILL = 0.12  # of a move's size
SMALLEST, ARM_SWEEP = 0.04, 0.7  # metres: the least that can be told from noise, and a large move
LONE_TOLERANCE, LEAST_TOLERANCE, MOST_TOLERANCE = 0.33, 0.2, 0.45
"""Mean costs of a match, in sizes of the move."""


@dataclass(frozen=True, eq=False)
class Reading:
    """One example, described."""

    steps: Array
    start: int
    peak: int
    rate: float

    @classmethod
    def of(cls, example: Example, rate: float) -> Self:
        steps, peak = describe(example, rate)
        return cls(steps, _start(steps, peak, rate), peak, rate)

    @cached_property
    def rest(self) -> Array:
        """The pose that the move sets out from, or for an example that begins in its pose, ends in."""
        begins_posed = distances(self.steps, self.peak)[: self.peak + 1].max() < SMALLEST
        return self.steps[distances(self.steps, self.peak).argmax() if begins_posed else self.start, POSE]

    @cached_property
    def size(self) -> float:
        """How far from rest the move goes."""
        moved = np.delete(self.steps[self.start : self.peak + 1, POSE] - self.rest, Point.HEAD_SHIFT, axis=1)
        return float(np.sqrt(np.square(moved).sum(axis=(1, 2))).max())

    @property
    def held_for(self) -> float:
        away = distances(self.steps, self.peak)
        moved = np.flatnonzero(away > STILL * away.max())
        left, right = (
            moved[moved < self.peak].max(initial=-1),
            moved[moved > self.peak].min(initial=len(away)),
        )
        return float(right - left) / self.rate

    def last(self, seconds: float, beyond: float = 0.0) -> Array:
        """The steps from `seconds` before the peak to `beyond` after it."""
        first = max(self.peak - round(seconds * self.rate), 0)
        return self.steps[first : self.peak + round(beyond * self.rate) + 1]

    def template(self, approach: bool) -> Array:
        if approach:
            return self.last(max((self.peak - self.start) / self.rate, SHORTEST), FOLLOW_THROUGH)
        span = POSE_SPAN if self.held_for >= POSE_SPAN else RHYTHM_SPAN
        return self.last(span / 2, span / 2)

    def around(self, approach: bool) -> Array:
        """The template, with room for another example's peak to have been marked early or late."""
        return self.last(len(self.template(approach)) / self.rate + 0.3, 0.6)


@dataclass(frozen=True, eq=False)
class Pattern:
    name: str
    kind: Kind
    approach: bool
    """Whether the way into the move must match too. Without it, one can go from any hold into this one."""
    readings: tuple[Reading, ...]
    weights: Array
    tolerance: float
    """The mean cost below which a match is the move."""
    strangeness: tuple[float, ...]
    """For each example, the cost of the best match in it by any of the others."""
    counter_templates: tuple[Array, ...]

    @property
    def templates(self) -> list[Array]:
        """One for each example in which something happens."""
        return [r.template(self.approach) for r in self.readings if r.size >= SMALLEST]


def learn(lesson: Lesson, rate: float) -> Pattern:
    readings = tuple(Reading.of(example, rate) for example in lesson.examples)
    counters = [Reading.of(example, rate) for example in lesson.counter_examples]
    held_for = np.median([reading.held_for for reading in readings] or 0)
    kind = lesson.kind or ("hold" if held_for >= HELD_FOR else "tap")
    approach = not readings or (kind == "tap" if lesson.kind else bool(held_for < POSED_FOR))
    legs = all(map(shows_legs, lesson.examples or lesson.counter_examples))
    weights = _weights(readings or tuple(counters), kind, approach, legs)
    templates = [reading.template(approach) for reading in readings]
    strangeness = tuple(
        float(best_costs(templates[:n] + templates[n + 1 :], weights, reading.around(approach)).min())
        for n, reading in enumerate(readings if len(readings) > 1 else ())
    )
    tolerance = 0.09 + 1.2 * float(np.median(strangeness)) if strangeness else LONE_TOLERANCE
    tolerance = min(max(tolerance, LEAST_TOLERANCE), MOST_TOLERANCE)
    if readings:  # staying at rest must never match, however loose the examples are
        idle = [_cost_of_rest(r, template, weights) for r, template in zip(readings, templates, strict=True)]
        tolerance = min(tolerance, 0.6 * float(np.median(idle)) + 1e-3)
    span = max(map(len, templates), default=RHYTHM_SPAN * rate) / rate
    counter_templates = tuple(counter.last(span, FOLLOW_THROUGH) for counter in counters)
    return Pattern(lesson.name, kind, approach, readings, weights, tolerance, strangeness, counter_templates)


def _start(steps: Array, peak: int, rate: float) -> int:
    """Where the stroke that ends at the peak sets out: since the last rest, its farthest point from there."""
    away = distances(steps, peak)
    before, after = away[: peak + 1], away[peak:]
    # What the body returns to tells how far off rest is, where earlier fidgeting would mislead.
    returns = len(after) > rate / 2 and after.max() > SMALLEST
    reach = min(before.max(), after.max()) if returns else before.max()
    pause = max(round(0.3 * rate), 1)
    calm = np.convolve(speeds(steps)[: peak + 1] < STILL * reach, np.ones(pause))[: peak + 1] >= pause
    rested = int(np.flatnonzero(calm & (before >= 0.7 * reach)).max(initial=0))
    return rested + int(np.flatnonzero(before[rested:] >= 0.87 * before[rested:].max())[-1])


def _cost_of_rest(reading: Reading, template: Array, weights: Array) -> float:
    resting = np.stack([reading.rest, np.zeros_like(template[0, MOTION])])
    return float(np.sqrt((weights * (template - resting) ** 2).sum(axis=(1, 2, 3))).mean())


def _weights(readings: tuple[Reading, ...], kind: Kind, approach: bool, legs: bool) -> Array:
    """Parts that make the move are measured against its size. The smaller it is, the freer the others."""
    counted = np.ones(len(Point), bool)
    # A tap of the head is a change, wherever the head rests today; a hold must outlast any change.
    counted[[Point.HEAD] if kind == "tap" else [Point.HEAD_SHIFT, Point.HIPS_SHIFT]] = False
    counted[LEG_POINTS] = legs
    squares = [np.square(r.template(approach)[:, POSE] - r.rest).sum(axis=-1) * counted for r in readings]
    members = PARTS[:, None] == np.unique(PARTS)
    travels = np.median([np.sqrt((square @ members).max(axis=0)) for square in squares], axis=0)[PARTS]
    size = max(travels.max(), SMALLEST)
    idle = np.empty((2, len(Point)))
    idle[POSE], idle[MOTION] = np.clip(ARM_SWEEP**2 / size, size, 2), max(ARM_SWEEP, size)
    idle[POSE, LEG_POINTS] = 3  # an arm move is the same move sitting or standing
    spread = size + (idle - size) * (1 - travels / size) ** 2
    return np.repeat((counted / spread**2)[..., None], 3, axis=-1).astype(np.float32)
