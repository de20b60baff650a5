"""Chaining clips into a stream, as someone who plays, or who only lives in the room, would make it."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from capture.figure.poses import Pose, joints_of
from capture.skeleton import Array
from recognition.labelling.motions import NEAR_MISSES
from recognition.moves import LEG_MOVES, MOVES, POSTURES, RATE, TAPS, other_side
from recognition.training.moves import bones as b
from recognition.training.moves.acting import IDLE_ARMS, pick
from recognition.training.moves.clips import COLUMN, IT, NOT_IT, UNSURE, Clip
from recognition.training.moves.corpus import FIGURE
from recognition.training.moves.everyday import SEATED

NO_MOTION = -100
LEG_COLUMNS = [COLUMN[move] for move in LEG_MOVES]
_TAPS, _POSTURES = slice(0, len(TAPS)), slice(len(MOVES) - len(POSTURES), None)
_ACTIONS = slice(0, _POSTURES.start)
_MIRRORED = [COLUMN[other_side(move)] for move in MOVES]
_LEANS = [COLUMN["lean_left"], COLUMN["lean_right"]]

# Too slow a punch is a push, and too slow a jump defies gravity.
_SPEEDS = {
    "punch": (0.8, 1.6),
    "push": (0.6, 1.25),
    "jump": (0.8, 1.35),
    "kick": (0.6, 1.7),
    "throw": (0.6, 1.8),
}
_USUAL_SPEEDS = (0.5, 2.0)
_SHARES = {
    "none": 7.0,
    "near": 5.0,
    "punch": 2.5,
    "kick": 2.0,
    "swipe": 1.8,
    "throw": 1.5,
    "push": 1.2,
    "wave": 1.3,
    "run": 1.3,
}
_SHARES |= {"precog": 2.5, "t": 0.3, "bow": 0.6, "lean": 0.6}


@dataclass
class Stream:
    bones: Array
    answers: Array
    motions: Array
    """At each step, which recorded motion is under way, or NO_MOTION."""


def _kind(clip: Clip) -> str:
    if re.fullmatch(f"drawing|{NEAR_MISSES}", clip.motion):
        return "near"
    return "precog" if clip.motion == "precog" else clip.kind


def _ease(steps: int) -> Array:
    share = np.linspace(0, 1, steps + 2, dtype=np.float32)[1:-1]
    return share * share * (3 - 2 * share)


def _still(pose: Pose) -> Array:
    return b.to_bones(joints_of(pose.vectors()[None]))[0]


class Composer:
    def __init__(self, clips: list[Clip], motions: list[str], acted_share: float) -> None:
        self._clips, self._motions = clips, {motion: index for index, motion in enumerate(motions)}
        self._kinds = [_kind(clip) for clip in clips]
        groups = defaultdict(list)
        for index, (clip, kind) in enumerate(zip(clips, self._kinds, strict=True)):
            groups[kind, clip.person == FIGURE, clip.webcam].append(index)
        odds = np.zeros(len(clips))
        for (kind, acted, webcam), members in groups.items():
            share = (acted_share if acted else 1 - acted_share) * (0.3 if webcam else 0.7)
            odds[members] = _SHARES.get(kind, 1.0) * share / max(len(members), 12)
        legs_busy = np.array(
            [
                (clip.answers[:, LEG_COLUMNS] >= 0).any() or np.ptp(clip.bones[:, b.ROOT, 1]) > 0.15
                for clip in clips
            ]
        )
        walks = np.array(
            [clip.motion == "walking" or clip.motion.startswith(("walk-", "23")) for clip in clips]
        )
        runs = np.array(self._kinds) == "run"
        choices = {"any": odds, "arms": odds * ~legs_busy, "walk": odds * walks, "run": odds * runs}
        choices["chores"] = odds * np.array(
            [clip.person == FIGURE and kind == "none" for clip, kind in zip(clips, self._kinds, strict=True)]
        )
        self._odds = {name: np.cumsum(odds / odds.sum()) for name, odds in choices.items()}
        self._idle_arms = [_still(Pose(right_arm=arm).both_sides())[b.ARMS] for arm in IDLE_ARMS]
        self._hanging, self._seated = _still(Pose())[b.ARMS], _still(SEATED)[b.LEGS]

    def compose(self, steps: int, rng: Generator) -> Stream:
        mode = rng.choice(
            ["playing", "seated", "running", "roaming", "bustling"], p=[0.63, 0.09, 0.05, 0.12, 0.11]
        )
        if mode == "bustling":
            return self._bustle(steps, rng)
        stream = self._chain("any" if mode in ("playing", "roaming") else "arms", steps, rng)
        if rng.random() < 0.3:
            self._keep_arms_up(stream, rng)
        if mode == "seated":
            self._sit(stream, rng)
        elif mode == "running":
            self._run_meanwhile(stream, rng)
        elif mode == "roaming":
            self._roam(stream, rng)
        if mode != "roaming" and rng.random() < 0.1:
            _lean_meanwhile(stream, rng)
        return stream

    def _chain(self, choice: str, steps: int, rng: Generator) -> Stream:
        pieces: list[Stream] = []
        total = index = 0
        while total < steps:
            if not pieces or rng.random() > 0.15:  # or else the same again, as players do
                index = min(int(np.searchsorted(self._odds[choice], rng.random())), len(self._clips) - 1)
            piece = self._excerpt(index, rng, opening=not pieces)
            if pieces:
                pieces.append(_join(pieces[-1], piece, rng))
                total += len(pieces[-1].bones)
            pieces.append(piece)
            total += len(piece.bones)
        return Stream(
            *(np.concatenate([getattr(p, name) for p in pieces])[:steps] for name in vars(pieces[0]))
        )

    def _excerpt(self, index: int, rng: Generator, opening: bool) -> Stream:
        """A clip at some speed, on either side, with more or less of the rest around its moves."""
        clip, kind = self._clips[index], self._kinds[index]
        length = len(clip.bones)
        busy = np.flatnonzero((clip.answers[:, _ACTIONS] > 0).any(axis=1))
        lead = 16 if kind in ("throw", "swipe", "jump") else 7
        first, last = (busy[0] - lead, busy[-1] + 3) if len(busy) else (length // 3, length * 3 // 4)
        start = max(first, 0) * rng.random() ** 0.6 * (rng.random() < 0.85)
        if opening and rng.random() < 0.3:
            start = rng.uniform(0, length * 0.7)  # a stream may begin in mid-move
        end = min(max(rng.uniform(min(last, length), length + 10), start + 3), length - 1)
        slowest, fastest = np.log(_SPEEDS.get("punch" if kind == "precog" else kind, _USUAL_SPEEDS))
        speed = np.exp(rng.triangular(slowest, 0, fastest))
        steps = np.arange(min(start, end - 2), end, speed)
        bones, answers = b.at(clip.bones, steps), clip.answers[steps.round().astype(int)]
        if rng.random() < 0.5:
            bones, answers = b.mirror(bones), answers[:, _MIRRORED]
        if opening:
            answers[:3, _TAPS], answers[:20, _TAPS.stop : _ACTIONS.stop] = (
                NOT_IT,
                answers[:20, _TAPS.stop : _ACTIONS.stop].clip(max=0),
            )
            answers[:5, _POSTURES] = answers[:5, _POSTURES].clip(max=0)
        under_way = (steps > 0.45 * length) & (steps < 0.85 * length) & (steps > start + 10)
        return Stream(
            bones, answers, np.where(under_way, self._motions.get(clip.motion, NO_MOTION), NO_MOTION)
        )

    def _keep_arms_up(self, stream: Stream, rng: Generator) -> None:
        """Wherever an arm would hang, hold it in a guard or some other habit instead."""
        arms = stream.bones[:, b.ARMS].reshape(-1, 2, 3, 3)
        drop = -(arms[:, :, :2, 1] / b.lengths(arms)[:, :, :2, 0]).mean(axis=2)
        hanging = np.interp(drop, (0.25, 0.9), (0, 1)).astype(np.float32).repeat(3, axis=1)[..., None]
        size = b.lengths(stream.bones[:1, b.ARMS]) / b.lengths(self._hanging)
        idle = (
            pick(rng, *self._idle_arms) + rng.normal(0, 0.025, (6, 3)) * np.tile([[1], [1], [0.2]], (2, 1))
        ) * size
        stream.bones[:, b.ARMS] += hanging * (idle - self._hanging * size)

    def _sit(self, stream: Stream, rng: Generator) -> None:
        stream.bones[:, b.LEGS] = (
            self._seated
            + rng.normal(0, 0.07, (4, 3))
            + 0.1 * (stream.bones[:, b.LEGS] - stream.bones[0, b.LEGS])
        )
        stream.bones[:, b.ROOT] *= 0.15
        stream.bones[:, b.UPPER_BODY] = b.turn(stream.bones[:, b.UPPER_BODY], 0, rng.uniform(-0.1, 0.25))

    def _run_meanwhile(self, stream: Stream, rng: Generator) -> None:
        legs = self._chain("run", len(stream.bones), rng)
        for part in (b.ROOT, b.HIPS, b.LEGS):
            stream.bones[:, part] = legs.bones[:, part]
        stream.answers[:, LEG_COLUMNS] = legs.answers[:, LEG_COLUMNS]
        stream.motions[:] = NO_MOTION

    def _bustle(self, steps: int, rng: Generator) -> Stream:
        """Hasty chores, with arms that flail and limbs that a coat hides from the sensor."""
        haste = rng.uniform(1, 3)
        length = int(steps * haste) + 1
        stream = self._chain("chores", length, rng)
        if rng.random() < 0.4:
            self._roam(stream, rng)
        elif rng.random() < 0.8:
            for arm in (slice(4, 7), slice(7, 10)):
                flail = self._chain("any", length, rng).bones[:: pick(rng, 1, -1), arm]
                stream.bones[:, arm] += rng.uniform(0.3, 1) * (flail - stream.bones[:, arm])
            stream.bones[:, 1:] = b.turn(stream.bones[:, 1:], 1, rng.normal(0, 0.5))
        bones = b.at(stream.bones, np.arange(steps) * haste)
        unrest = b.drift((steps, b.BONES, 1), rng.uniform(5, 25), rng) + rng.uniform(-0.3, 0.8)
        spread = np.array(
            [0.012, 0.012, 0.02, 0.04, *[0.08, 0.1, 0.035] * 2, *[rng.uniform(0.01, 0.09)] * 4], np.float32
        )
        bones += (
            b.drift(bones.shape, rng.uniform(1, 4), rng)
            * unrest.clip(0.1, 1.5)
            * spread[:, None]
            * rng.uniform(0.5, 1.3)
        )
        answers = np.full((steps, len(MOVES)), NOT_IT, np.float32)
        answers[:, COLUMN["bow"] :] = 0.1 * NOT_IT
        return Stream(bones, answers, np.full(steps, NO_MOTION))

    def _roam(self, stream: Stream, rng: Generator) -> None:
        """Someone who is on their way somewhere, or turned away, is not playing."""
        steps = len(stream.bones)
        walk = self._chain("walk", steps, rng)
        knots = np.cumsum(rng.uniform(30, 110, 14)) - rng.uniform(110, 160)
        edges = np.stack([knots, knots + rng.uniform(10, 25, 14)], axis=1).ravel()

        def wander(values: Array) -> Array:
            return np.interp(np.arange(steps), edges[1:], values.repeat(2)[:-1]).astype(np.float32)

        moving = rng.random(14) < 0.6
        heading = wander(
            np.unwrap(
                np.where(rng.random(14) < 0.35, rng.normal(0, 0.25, 14), rng.uniform(-np.pi, np.pi, 14))
            )
        )
        pace, walking = wander(moving * rng.uniform(0.4, 1.3, 14)), wander(moving)[:, None, None]
        parts = slice(None) if rng.random() < 0.7 else [b.ROOT, b.HIPS, *b.THIGHS, *b.SHINS]
        stream.bones[:, parts] += walking * (walk.bones[:, parts] - stream.bones[:, parts])
        stream.bones[:, 1:] = b.turn(stream.bones[:, 1:], 1, heading)
        stream.bones[:, b.ROOT, ::2] -= (
            np.cumsum(pace * np.stack([np.sin(heading), np.cos(heading)]), axis=1).T / RATE
        )

        facing = np.cos(heading)
        doubtful = np.convolve((walking[:, 0, 0] > 0) | (facing < 0.8), np.ones(12))[:steps] > 0
        stream.answers[doubtful] = stream.answers[doubtful].clip(max=UNSURE)
        stream.answers[(pace > 0.3) | (facing < 0.5)] = NOT_IT
        stream.motions[doubtful] = NO_MOTION


def _join(before: Stream, after: Stream, rng: Generator) -> Stream:
    """The way from one excerpt's last pose to the next one's first, which is moved to follow on."""
    after.bones[:, b.ROOT, ::2] += before.bones[-1, b.ROOT, ::2] - after.bones[0, b.ROOT, ::2]
    change = after.bones[0] - before.bones[-1]
    steps = int(np.clip(b.lengths(change).max() * rng.uniform(28, 50), 2, 30))
    answers = np.full((steps, len(MOVES)), NOT_IT, np.float32)
    held = (before.answers[-1] >= 0) | (after.answers[0] >= 0)
    held[_TAPS] = False
    answers[:, held] = UNSURE
    return Stream(before.bones[-1] + _ease(steps)[:, None, None] * change, answers, np.full(steps, NO_MOTION))


def _lean_meanwhile(stream: Stream, rng: Generator) -> None:
    """A hold and a tap can be true at once."""
    steps = len(stream.bones)
    start, ramp, side = rng.integers(20, steps // 2), int(rng.integers(8, 20)), rng.integers(2)
    tilt = np.concatenate(
        [
            np.zeros(start),
            _ease(ramp),
            np.ones(rng.integers(30, steps // 2)),
            _ease(ramp)[::-1],
            np.zeros(steps),
        ]
    )[:steps]
    stream.bones[:, b.UPPER_BODY] = b.turn(
        stream.bones[:, b.UPPER_BODY], 2, tilt * rng.uniform(0.24, 0.45) * (1 - 2 * side)
    )
    plain = (stream.answers[:, [*_LEANS, COLUMN["bow"], *LEG_COLUMNS[:2]]] < 0).all(axis=1)
    stream.answers[np.ix_(tilt > 0.3, _LEANS)] = UNSURE
    stream.answers[(tilt == 1) & plain, _LEANS[side]] = IT
