"""Candidate features for cover, objectives and flak coverage."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.geometry import FAR, TOLERANCE, compute_length, measure_to_terrain
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import HALF, ONE, ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit, simd_range, where

from ..mechanics.objectives import compare_control_margins
from ..state import ScenarioData, State
from ..workspace import CandidateFeatures, Workspace
from .values import get_remaining_value

FULL_COVERAGE_MARGIN = f32(14)  # In inches: flak fully covers a point that is this far inside its range.


@compiled
def evaluate_cover(scenario: ScenarioData, candidates: CandidateFeatures) -> None:
    """Set `cover` from the terrain that contains each candidate."""
    for index in iterate_bits(scenario.difficult | scenario.obstructing):
        piece = scenario.terrain[index]
        if measure_to_terrain(piece, candidates.x[0], candidates.y[0]) <= candidates.spread:
            cover = ONE if has_bit(scenario.obstructing, index) else HALF
            for candidate in simd_range(candidates.count):
                inside = measure_to_terrain(piece, candidates.x[candidate], candidates.y[candidate]) <= ZERO
                candidates.cover[candidate] = max(candidates.cover[candidate], where(inside, cover, ZERO))


@inlined
def evaluate_objectives(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> None:
    """Set the objective features of the unit at each candidate."""
    evaluate_objectives_within(game, scenario, workspace, unit_id, ZERO)


@compiled
def evaluate_objectives_within(
    game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int, extra_range: float
) -> None:
    """Set the objective features with `extra_range` added. `at_objective` ignores `remaining_move`."""
    candidates = workspace.candidates
    for candidate in simd_range(candidates.count):
        candidates.objective_distance[candidate] = FAR
    reach = scenario.profiles[unit_id].radius + scenario.objective_range + extra_range
    for objective in iterate_bits(scenario.objectives):
        margin_without, margin_with = compare_control_margins(game, scenario, workspace, objective, unit_id)
        gain = f32(margin_with - margin_without)
        x, y = scenario.objective_x[objective], scenario.objective_y[objective]
        held_penalty = FAR if margin_without > 0 else ZERO
        for candidate in simd_range(candidates.count):
            gap = compute_length(candidates.x[candidate] - x, candidates.y[candidate] - y) - reach
            distance = max(gap - candidates.remaining_move[candidate], ZERO)
            candidates.objective_gain[candidate] = max(
                candidates.objective_gain[candidate], where(distance <= TOLERANCE, gain, ZERO)
            )
            candidates.at_objective[candidate] = max(
                candidates.at_objective[candidate], where(gap <= TOLERANCE, ONE, ZERO)
            )
            candidates.objective_distance[candidate] = min(
                candidates.objective_distance[candidate], distance + held_penalty
            )


@inlined
def compute_flak_coverage(scenario: ScenarioData, flak: int, dx: float, dy: float) -> float:
    """Return how fully, from 0 to 1, the unit `flak` covers a point at offset (dx, dy)."""
    margin = scenario.profiles[flak].air_range - compute_length(dx, dy)
    return min(max(margin * (ONE / (FULL_COVERAGE_MARGIN * scenario.inch)), ZERO), ONE)


@inlined
def compute_flak_protection(game: State, scenario: ScenarioData, flak: int, x: float, y: float) -> float:
    """Return the `air_punch` of the unit `flak`, weighted by its coverage of the point (x, y)."""
    unit, profile = game.units[flak], scenario.profiles[flak]
    return profile.air_punch * f32(unit.models) * compute_flak_coverage(scenario, flak, x - unit.x, y - unit.y)


@compiled
def evaluate_flak(game: State, scenario: ScenarioData, candidates: CandidateFeatures, unit_id: int) -> None:
    """Set `shelter` from friendly flak and, if the unit is flak, `umbrella` from the friends that it covers."""
    friends = get_ground_mask(game) & get_side_mask(get_side(unit_id)) & ~make_bit(unit_id)
    for flak in iterate_bits(friends & scenario.flak):
        for candidate in simd_range(candidates.count):
            candidates.shelter[candidate] += compute_flak_protection(
                game, scenario, flak, candidates.x[candidate], candidates.y[candidate]
            )
    if not has_bit(scenario.flak, unit_id):
        return
    for friend in iterate_bits(friends):
        x, y, total_coverage = game.units[friend].x, game.units[friend].y, ONE
        for flak in iterate_bits(friends & scenario.flak):
            total_coverage += compute_flak_coverage(scenario, flak, game.units[flak].x - x, game.units[flak].y - y)
        value = get_remaining_value(game, scenario, friend) / total_coverage
        for candidate in simd_range(candidates.count):
            candidates.umbrella[candidate] += value * compute_flak_coverage(
                scenario, unit_id, candidates.x[candidate] - x, candidates.y[candidate] - y
            )
