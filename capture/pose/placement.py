"""Where the hips are in the room. MediaPipe centres its 3D points on them, which hides jumps and steps."""

import numpy as np

from capture.skeleton import Array

FOCAL_LENGTH = 0.9
"""In picture widths, or heights if upright: a usual webcam. A wrong value only scales the distance."""

# Head, trunk and legs. Arms are left out: their depth is the poorest guess, and it changes with each move.
_STEADY = np.array([7, 8, 11, 12, 23, 24, 25, 26, 27, 28])
_HIPS = np.array([23, 24])


def rays(pixels: Array, size: Array) -> Array:
    """Each point's offset from the camera's axis, per metre of distance."""
    return (pixels - size / 2) / (FOCAL_LENGTH * size.max())


def distance(world: Array, rays: Array, visibility: Array) -> float:
    """The distance at which the 3D points look as large as they do in the picture."""
    weights = visibility[_STEADY] + 0.01
    weights = weights / weights.sum()
    seen, known = rays[_STEADY], world[_STEADY, :2]
    seen, known = seen - weights @ seen, known - weights @ known
    ratio = (weights @ (known * known)).sum() / ((weights @ (seen * seen)).sum() + 1e-9)
    return float(np.sqrt(ratio).clip(0.3, 20))


def hips(rays: Array, distance: float) -> Array:
    return np.append(rays[_HIPS].mean(axis=0), 1.0) * distance
