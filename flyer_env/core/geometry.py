"""Points, discs and terrain, measured from the board's centre so that a half-turn is an exact negation.

No function branches on a coordinate, so each also works on SIMD vectors.
"""

import math
from enum import IntEnum

import numpy as np

from flyer_env.jit import ONE, ZERO, Record, f32, inlined, where

from .limits import HEADING_COUNT

FAR = f32(1e6)
TOLERANCE = f32(1e-3)  # Rounding must not decide whether things that just touch overlap or are in range.
EPSILON = f32(1e-9)


class TerrainKind(IntEnum):
    """The kinds of terrain. The first three are also a unit's cover."""

    OPEN = 0
    DIFFICULT = 1
    OBSTRUCTING = 2
    IMPASSABLE = 3


TERRAIN_KINDS = {
    "difficult": TerrainKind.DIFFICULT,
    "obstructing": TerrainKind.OBSTRUCTING,
    "impassable": TerrainKind.IMPASSABLE,
}

# Heading 0 points from seat 0's edge to seat 1's; each step turns 22.5° to the right.
HALF_TURN = HEADING_COUNT // 2
QUARTER_TURN = HEADING_COUNT // 4
HEADING_X = np.sin(np.arange(HEADING_COUNT) * 2 * np.pi / HEADING_COUNT).round(9).astype(np.float32)
HEADING_Y = np.roll(HEADING_X, -QUARTER_TURN)


class Terrain(Record):
    """A box with rounded corners: a circle has no half-sizes, and a rectangle no radius."""

    kind: int
    x: float
    y: float
    half_width: float
    half_depth: float
    radius: float


@inlined
def compute_length(x: float, y: float) -> float:
    """Return the Euclidean length of (x, y)."""
    return math.sqrt(x * x + y * y)


@inlined
def measure_to_terrain(piece: Terrain, x: float, y: float) -> float:
    """Return the distance from (x, y) to `piece`: zero or less inside it."""
    beyond_x = max(abs(x - piece.x) - piece.half_width, ZERO)
    beyond_y = max(abs(y - piece.y) - piece.half_depth, ZERO)
    return compute_length(beyond_x, beyond_y) - piece.radius


@inlined
def get_offset_to_segment(x: float, y: float, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float]:
    """Return the vector from (x, y) to the nearest point of the segment from (x0, y0) to (x1, y1)."""
    dx, dy = x1 - x0, y1 - y0
    along = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + EPSILON), ZERO), ONE)
    return x0 + along * dx - x, y0 + along * dy - y


@inlined
def measure_to_segment(x: float, y: float, x0: float, y0: float, x1: float, y1: float) -> float:
    """Return the distance from (x, y) to the segment from (x0, y0) to (x1, y1)."""
    dx, dy = get_offset_to_segment(x, y, x0, y0, x1, y1)
    return compute_length(dx, dy)


@inlined
def intersect_disc(x: float, y: float, radius: float, dx: float, dy: float) -> tuple[float, float]:
    """Return where a ray from the origin along the unit vector (dx, dy) enters and leaves a disc; FAR on a miss."""
    along, aside = x * dx + y * dy, x * dy - y * dx
    half_chord_squared = radius * radius - aside * aside
    half_chord = math.sqrt(max(half_chord_squared, ZERO))
    hits = half_chord_squared > ZERO
    return (where(hits, along - half_chord, FAR)), (where(hits, along + half_chord, FAR))


@inlined
def intersect_box(
    x: float, y: float, half_width: float, half_depth: float, dx: float, dy: float
) -> tuple[float, float]:
    """Intersect a ray with a rectangle, like `intersect_disc`. A ray along an edge misses."""
    inverse_dx = ONE / where(abs(dx) > EPSILON, dx, where(x > ZERO, -EPSILON, EPSILON))
    inverse_dy = ONE / where(abs(dy) > EPSILON, dy, where(y > ZERO, -EPSILON, EPSILON))
    spread_x, spread_y = half_width * abs(inverse_dx), half_depth * abs(inverse_dy)
    entry_distance = max(x * inverse_dx - spread_x, y * inverse_dy - spread_y)
    exit_distance = min(x * inverse_dx + spread_x, y * inverse_dy + spread_y)
    hits = entry_distance < exit_distance
    return (where(hits, entry_distance, FAR)), (where(hits, exit_distance, FAR))


@inlined
def intersect_terrain(piece: Terrain, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """Return where a ray from (x, y) along (dx, dy) enters and leaves `piece`."""
    if piece.radius > ZERO:
        return intersect_disc(piece.x - x, piece.y - y, piece.radius, dx, dy)
    return intersect_box(piece.x - x, piece.y - y, piece.half_width, piece.half_depth, dx, dy)


@inlined
def is_between(piece: Terrain, x: float, y: float, dx: float, dy: float, distance: float) -> bool:
    """Return whether the segment of length `distance` from (x, y) crosses `piece` with neither end inside it."""
    entry_distance, exit_distance = intersect_terrain(piece, x, y, dx, dy)
    return (entry_distance > ZERO) & (exit_distance < distance)


@inlined
def get_side_sign(side: int) -> float:
    """Return the factor that converts a coordinate between the board's frame and the frame of `side`."""
    return -ONE if side else ONE


@inlined
def get_side_heading(side: int, heading: int) -> int:
    """Convert `heading` between the board's frame and the frame of `side`."""
    return (heading + HALF_TURN * side) & (HEADING_COUNT - 1)
