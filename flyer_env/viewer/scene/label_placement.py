"""Greedy placement of flyer counters and tags, to minimise overlap."""

import math
from functools import lru_cache

import numpy as np

from flyer_env.rules.interface import Point

from .shapes import Box, offset_point

Disc = tuple[Point, float]
_MIN_SEPARATION = 0.8  # As a fraction of the summed radii, since a silhouette does not fill its disc.
_BEARINGS = (45, 315, 135, 225, 90, 270, 0, 180)
_COUNTER_OFFSETS = [(bearing, distance) for distance in (20, 32, 46, 62) for bearing in _BEARINGS]
_TAG_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_UNIT_DIRECTIONS = _TAG_DIRECTIONS / np.hypot(*_TAG_DIRECTIONS.T)[:, None]
_DIRECTION_COSTS = 12 * np.arange(len(_TAG_DIRECTIONS))  # In square pixels of overlap.


def find_free_centre(disc: Disc, occupied: list[Disc], bounds: Box) -> Point:
    """Return the nearest centre within `bounds` at which `disc` clears `occupied`, or its own if there is none."""
    (centre, radius), (left, top, right, bottom) = disc, bounds
    nearby = [other for other in occupied if math.dist(centre, other[0]) < _COUNTER_OFFSETS[-1][1] + radius + other[1]]
    for bearing, distance in [(0, 0), *_COUNTER_OFFSETS]:
        x, y = point = offset_point(centre, bearing, distance)
        in_bounds = not distance or (left < x < right and top < y < bottom)
        if in_bounds and all(math.dist(point, other) >= _MIN_SEPARATION * (radius + size) for other, size in nearby):
            return point
    return centre


@lru_cache(maxsize=64)
def compute_tag_centres(counters: tuple[Disc, ...], sizes: tuple[Point, ...]) -> list[Point]:
    """Return each tag's centre, adjacent to its counter in the direction with the least overlap area."""
    count = len(counters)
    centres, radii = np.reshape([disc[0] for disc in counters], (-1, 2)), np.array([disc[1] for disc in counters])
    half_sizes = np.reshape(sizes, (-1, 2)) / 2
    low, high = np.zeros((2, 2 * count, 2))
    low[:count], high[:count] = centres - 0.8 * radii[:, None], centres + 0.8 * radii[:, None]
    rims = centres[:, None] + _UNIT_DIRECTIONS * (radii[:, None, None] - 3)
    candidates = (rims + _TAG_DIRECTIONS * half_sizes[:, None])[:, :, None]
    minima, maxima, tag_centres = candidates - half_sizes[:, None, None], candidates + half_sizes[:, None, None], []
    for index in range(count):
        extents = np.maximum(np.minimum(maxima[index], high) - np.maximum(minima[index], low), 0)
        areas = extents[..., 0] * extents[..., 1]
        areas[:, index] = 0
        best = (areas.sum(axis=1) + _DIRECTION_COSTS).argmin()
        low[count + index], high[count + index] = minima[index, best, 0], maxima[index, best, 0]
        tag_centres.append(tuple(candidates[index, best, 0].tolist()))
    return tag_centres
