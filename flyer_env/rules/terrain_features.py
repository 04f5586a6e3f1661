"""The `terrain` observation, which never changes during a game."""

from typing import Annotated

import numpy as np

from flyer_env.core.features import FeatureColumns
from flyer_env.core.geometry import TERRAIN_KINDS, get_side_sign
from flyer_env.jit import Record
from flyer_env.schema import ScenarioSpec


class TerrainFeatures(Record):
    """The features of one terrain piece."""

    y: Annotated[float, "of its centre, as for units"]
    x: Annotated[float, "of its centre, as for units"]
    half_width: Annotated[float, "of a rectangle, on the scale of `x`"]
    half_depth: Annotated[float, "of a rectangle, on the scale of `y`"]
    radius: Annotated[float, "of a circle, on the scale of `x`"]
    kind: Annotated[list[float], 3, "1 for its kind"]


TERRAIN_FEATURES = FeatureColumns(TerrainFeatures, {"kind": tuple(TERRAIN_KINDS)})


def observe_terrain(spec: ScenarioSpec) -> np.ndarray:
    """Return the terrain features, of shape (seat, piece, feature).

    Pieces are sorted by distance from the seat's edge, so both seats observe a mirrored board identically. A board
    without terrain has one row of zeros.
    """
    half_width, half_depth = spec.table[0] / 2, spec.table[1] / 2
    scale = np.array([half_depth, half_width, half_width, half_depth, half_width, 1, 1, 1])
    features = np.zeros((2, max(len(spec.terrain), 1), len(TERRAIN_FEATURES.names)), np.float32)
    for seat in range(2):
        rows = sorted(
            (
                y * get_side_sign(seat),
                x * get_side_sign(seat),
                *sizes,
                *(kind == terrain_kind for terrain_kind in TERRAIN_KINDS.values()),
            )
            for kind, x, y, *sizes in spec.build_terrain_records().tolist()
        )
        features[seat, : len(rows)] = np.reshape(rows, (-1, len(scale))) / scale
    return features
