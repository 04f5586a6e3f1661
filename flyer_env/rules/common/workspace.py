"""Per-thread scratch space. Its contents are valid for one step only."""

from typing import Annotated

import numpy as np

from flyer_env.core.geometry import compute_length
from flyer_env.core.ground_paths import Endpoints, Rays
from flyer_env.core.limits import ACTION_COUNT, MAX_ARMY, MAX_OBJECTIVES, MAX_UNITS
from flyer_env.jit import SIMD_WIDTH, ZERO, AlignedRecord, Byte, Long, compiled, reduce_min, simd_range

from .features import Preview

CandidateArray = Annotated[list[float], ACTION_COUNT]
UnitArray = Annotated[list[float], MAX_ARMY]
ObjectiveArray = Annotated[list[Annotated[list[Annotated[int, np.int32]], MAX_OBJECTIVES]], 2]


class CandidateFeatures(AlignedRecord):
    """The features of one detachment at many candidate positions, one SIMD lane each."""

    count: Long
    spread: float  # The maximum distance of a candidate from the first.
    x: CandidateArray
    y: CandidateArray
    ahead_x: CandidateArray
    ahead_y: CandidateArray
    remaining_move: CandidateArray  # Movement available after the candidate.
    cover: CandidateArray
    ground_damage: CandidateArray
    air_damage: CandidateArray
    bomb_damage: CandidateArray
    later_damage: CandidateArray
    flak_damage: CandidateArray
    overwatch_risk: CandidateArray
    threat: CandidateArray
    later_threat: CandidateArray
    objective_gain: CandidateArray
    at_objective: CandidateArray
    objective_distance: CandidateArray
    enemy_distance: CandidateArray
    umbrella: CandidateArray
    shelter: CandidateArray
    # Temporaries, reused by each evaluation:
    best: CandidateArray
    best_in_air: CandidateArray
    best_on_flak: CandidateArray
    best_later: CandidateArray
    total: CandidateArray
    # By enemy slot:
    closest: UnitArray  # The minimum over candidates of `gap` minus `remaining_move`.
    gap: Annotated[list[CandidateArray], MAX_ARMY]
    visible_gap: Annotated[list[CandidateArray], MAX_ARMY]  # `gap`, or FAR where terrain blocks sight.


class ShooterArrays(AlignedRecord):
    """The units of one army that can fire, one SIMD lane each."""

    count: Long
    x: UnitArray
    y: UnitArray
    reach: UnitArray
    ground_punch: UnitArray
    air_punch: UnitArray
    may_fire: UnitArray
    ground_value: UnitArray


class Workspace(AlignedRecord):
    """The scratch buffers of the mechanics, observations and previews."""

    dice_residual: float  # Side 0's actual minus expected score from this step's dice.
    rays: Rays
    endpoints: Endpoints
    ray_targets: Annotated[list[Byte], MAX_ARMY]  # By ray, or by lane of `approaches`.
    template_hits: Annotated[list[int], MAX_UNITS]
    strength: ObjectiveArray
    blocking: ObjectiveArray
    shooters: Annotated[list[ShooterArrays], 2]
    row: Annotated[list[Preview], 1]
    objective_distances: Annotated[list[float], MAX_OBJECTIVES]
    candidates: CandidateFeatures
    approaches: CandidateFeatures


@compiled
def reset_candidates(candidates: CandidateFeatures, count: int) -> None:
    """Start evaluating the first `count` candidates: zero their features and compute `spread`."""
    candidates.count, spread = count, ZERO
    x, y = candidates.x[0], candidates.y[0]
    for candidate in range(count, (count + SIMD_WIDTH - 1) & -SIMD_WIDTH):  # Padding lanes copy the first.
        candidates.x[candidate], candidates.y[candidate] = x, y
        candidates.remaining_move[candidate] = candidates.remaining_move[0]
    for candidate in simd_range(count):
        spread = max(spread, -reduce_min(-compute_length(candidates.x[candidate] - x, candidates.y[candidate] - y)))
        candidates.cover[candidate] = candidates.ground_damage[candidate] = ZERO
        candidates.air_damage[candidate] = candidates.bomb_damage[candidate] = ZERO
        candidates.later_damage[candidate] = candidates.flak_damage[candidate] = ZERO
        candidates.overwatch_risk[candidate] = candidates.threat[candidate] = candidates.later_threat[candidate] = ZERO
        candidates.objective_gain[candidate] = candidates.at_objective[candidate] = ZERO
        candidates.objective_distance[candidate] = candidates.enemy_distance[candidate] = ZERO
        candidates.umbrella[candidate] = candidates.shelter[candidate] = ZERO
    candidates.spread = spread
