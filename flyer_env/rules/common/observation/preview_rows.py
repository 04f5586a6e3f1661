"""Functions that fill the parts of a preview row that every rule set shares."""

from collections.abc import Sequence

from flyer_env.core.board import measure_gap
from flyer_env.core.geometry import HEADING_X, HEADING_Y, get_side_heading, get_side_sign
from flyer_env.core.limits import ACTION_COUNT
from flyer_env.core.unit_ids import get_enemy_mask, get_side
from flyer_env.jit import HALF, ONE, ZERO, compiled, f32, get_bit_float, has_bit, inlined, zero_record

from ..features import Preview
from ..mechanics.objectives import compute_control_contribution
from ..state import ScenarioData, State
from ..workspace import CandidateFeatures, Workspace
from .candidate_fire import evaluate_guns, evaluate_sight, measure_enemies
from .candidate_ground import evaluate_cover, evaluate_flak, evaluate_objectives
from .state_features import get_role, normalize_position
from .values import get_health, get_remaining_value

MAX_DISTANCE_FEATURE = f32(2)


@inlined
def write_row_position(scenario: ScenarioData, row: Preview, side: int, x: float, y: float) -> None:
    """Write the point (x, y) to `row`, in the frame of `side`."""
    row.x, row.y = x, y = normalize_position(scenario, side, x, y)
    row.flank = abs(x)


@compiled
def begin_row(
    game: State, scenario: ScenarioData, rows: Sequence[Preview], option: int, unit_id: int, order: int
) -> None:
    """Reset `rows[option]` to the features of the unit that do not depend on the option."""
    row, unit = rows[option], game.units[unit_id]
    zero_record(row)
    if order < len(row.order):
        row.order[order] = ONE
    row.role[get_role(game, scenario, unit_id)] = ONE
    row.value, row.waiting = get_remaining_value(game, scenario, unit_id), get_bit_float(game.waiting, unit_id)
    row.health = get_health(game, scenario, unit_id)
    if has_bit(game.on_table, unit_id):
        write_row_position(scenario, row, game.current_frame.side, unit.x, unit.y)


@inlined
def copy_candidate_features(
    scenario: ScenarioData, row: Preview, candidates: CandidateFeatures, candidate: int, value: float
) -> None:
    """Copy one candidate's features to `row`. `value` is the unit's remaining value."""
    row.ground_damage, row.air_damage = candidates.ground_damage[candidate], candidates.air_damage[candidate]
    row.bomb_damage, row.later_damage = candidates.bomb_damage[candidate], candidates.later_damage[candidate]
    row.flak_damage, row.overwatch_risk = candidates.flak_damage[candidate], candidates.overwatch_risk[candidate]
    row.threat, row.later_threat = candidates.threat[candidate], candidates.later_threat[candidate]
    row.danger, row.cover = min(candidates.threat[candidate] * (ONE / value), ONE), candidates.cover[candidate]
    row.objective_gain, row.at_objective = candidates.objective_gain[candidate], candidates.at_objective[candidate]
    row.objective_distance = min(candidates.objective_distance[candidate] * scenario.per_length, MAX_DISTANCE_FEATURE)
    row.enemy_distance = min(candidates.enemy_distance[candidate] * scenario.per_length, MAX_DISTANCE_FEATURE)
    row.umbrella, row.shelter = candidates.umbrella[candidate], candidates.shelter[candidate]


@inlined
def set_candidate(
    candidates: CandidateFeatures, candidate: int, x: float, y: float, heading: int, remaining_move: float
) -> None:
    """Set one candidate's position, heading and remaining movement."""
    candidates.x[candidate], candidates.y[candidate], candidates.remaining_move[candidate] = x, y, remaining_move
    candidates.ahead_x[candidate], candidates.ahead_y[candidate] = HEADING_X[heading], HEADING_Y[heading]


@inlined
def set_candidate_to_unit(
    game: State,
    scenario: ScenarioData,
    candidates: CandidateFeatures,
    candidate: int,
    unit_id: int,
    remaining_move: float,
) -> None:
    """Set one candidate to the position of the unit or its carrier, or else to the middle of its board edge.

    A flyer can enter anywhere along that edge, which is approximated by extra remaining movement.
    """
    unit = game.units[unit_id]
    if has_bit(game.aboard, unit_id) and has_bit(game.on_table, unit.carrier):
        carrier = game.units[unit.carrier]
        set_candidate(candidates, candidate, carrier.x, carrier.y, carrier.heading, remaining_move)
    elif has_bit(game.on_table, unit_id):
        set_candidate(candidates, candidate, unit.x, unit.y, unit.heading, remaining_move)
    else:
        side = get_side(unit_id)
        lateral_move = scenario.half_width * f32(0.2) if has_bit(game.airborne, unit_id) else ZERO
        edge_y = -scenario.half_depth * get_side_sign(side)
        set_candidate(candidates, candidate, ZERO, edge_y, get_side_heading(side, 0), remaining_move + lateral_move)


@inlined
def clear_damage(row: Preview) -> None:
    """Zero the gun damage features of `row`."""
    row.ground_damage = row.air_damage = row.flak_damage = ZERO


@compiled
def evaluate_candidates(
    game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int, guns: int, shot: int, airborne: bool
) -> None:
    """Compute all candidate features except those of `evaluate_threats`, which may be called next."""
    candidates, enemies = workspace.candidates, game.on_table & get_enemy_mask(unit_id)
    measure_enemies(game, scenario, candidates, unit_id, enemies)
    if candidates.remaining_move[0] == ZERO:
        evaluate_sight(game, scenario, candidates, unit_id, enemies)
    if not airborne:
        evaluate_cover(scenario, candidates)
    if not airborne or has_bit(scenario.hoverers, unit_id):
        evaluate_objectives(game, scenario, workspace, unit_id)
    evaluate_flak(game, scenario, candidates, unit_id)
    evaluate_guns(game, scenario, candidates, unit_id, guns, shot, enemies, True)


@inlined
def copy_destination(
    scenario: ScenarioData, row: Preview, side: int, candidates: CandidateFeatures, candidate: int
) -> None:
    """Copy one candidate's position and heading to `row`, in the frame of `side`."""
    write_row_position(scenario, row, side, candidates.x[candidate], candidates.y[candidate])
    row.heading_y = candidates.ahead_y[candidate] * get_side_sign(side)


@compiled
def write_damage(
    game: State, scenario: ScenarioData, workspace: Workspace, row: Preview, firer: int, target: int, value: float
) -> None:
    """Fill `row` for an option in which `firer` destroys `value` of `target`."""
    unit, profile = game.units[target], scenario.profiles[target]
    row.air_damage = value * get_bit_float(game.airborne, target)
    row.ground_damage = value * get_bit_float(~game.airborne, target)
    row.flak_damage = value * get_bit_float(scenario.flak, target)
    row.kill = value / get_remaining_value(game, scenario, target)
    fire_left = max(profile.ground_punch, profile.air_punch) * f32(unit.models * has_bit(game.may_fire, target))
    row.silenced = row.kill * fire_left
    row.objective_gain = row.kill * f32(compute_control_contribution(game, scenario, workspace, target))
    row.at_objective, row.cover = f32(unit.near_objectives != 0), f32(unit.cover) * HALF
    row.enemy_distance = min(measure_gap(game, scenario, firer, target) * scenario.per_length, MAX_DISTANCE_FEATURE)
    write_row_position(scenario, row, game.current_frame.side, unit.x, unit.y)


@inlined
def write_action_slots(game: State, rows: Sequence[Preview]) -> None:
    """Write each option's action number to its `slot` feature."""
    for option in range(game.options.count):
        rows[option].slot = f32(game.options.actions[option]) * f32(1 / ACTION_COUNT)
