"""Objective control and scoring."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.limits import MAX_OBJECTIVES
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits

from ..state import ScenarioData, State
from ..workspace import Workspace


@inlined
def get_scoring_units(game: State) -> int:
    """Return the bitset of units that count towards objectives."""
    return get_ground_mask(game) & ~game.just_landed


@compiled
def count_strength(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Total each side's strength and blocking by objective in `workspace`, for the other functions here to read."""
    for objective in range(MAX_OBJECTIVES):
        workspace.strength[0][objective] = workspace.strength[1][objective] = 0
        workspace.blocking[0][objective] = workspace.blocking[1][objective] = 0
    for unit_id in iterate_bits(get_scoring_units(game)):
        unit, profile = game.units[unit_id], scenario.profiles[unit_id]
        for objective in iterate_bits(unit.near_objectives):
            workspace.strength[get_side(unit_id)][objective] += unit.models * profile.strength
            workspace.blocking[get_side(unit_id)][objective] += unit.models * profile.blocking


@inlined
def get_control_margin_with(workspace: Workspace, side: int, objective: int, strength: int, blocking: int) -> int:
    """Return 1 if `side` would hold `objective` with extra `strength` and `blocking`, -1 if the enemy would, or 0."""
    own_holds = workspace.strength[side][objective] + strength > workspace.blocking[1 - side][objective]
    enemy_holds = workspace.strength[1 - side][objective] > workspace.blocking[side][objective] + blocking
    return int(own_holds) - int(enemy_holds)


@inlined
def get_control_margin(workspace: Workspace, side: int, objective: int) -> int:
    """Return 1 if `side` holds `objective`, -1 if the enemy does, and otherwise 0."""
    return get_control_margin_with(workspace, side, objective, 0, 0)


@compiled
def compare_control_margins(
    game: State, scenario: ScenarioData, workspace: Workspace, objective: int, unit_id: int
) -> tuple[int, int]:
    """Return the control margin of the unit's side without the unit in range of `objective`, and with it."""
    unit, profile, side = game.units[unit_id], scenario.profiles[unit_id], get_side(unit_id)
    counted = unit.models * (has_bit(get_scoring_units(game), unit_id) & has_bit(unit.near_objectives, objective))
    uncounted = unit.models - counted
    return (
        get_control_margin_with(workspace, side, objective, -counted * profile.strength, -counted * profile.blocking),
        get_control_margin_with(workspace, side, objective, uncounted * profile.strength, uncounted * profile.blocking),
    )


@compiled
def compute_control_contribution(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> int:
    """Return the total control margin that the unit's side would lose without it."""
    contribution = 0
    if has_bit(get_scoring_units(game), unit_id):
        for objective in iterate_bits(game.units[unit_id].near_objectives):
            margin_without, margin_with = compare_control_margins(game, scenario, workspace, objective, unit_id)
            contribution += margin_with - margin_without
    return contribution


@compiled
def score_objectives(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Score each objective for the side that holds it."""
    count_strength(game, scenario, workspace)
    for objective in iterate_bits(scenario.objectives):
        margin = get_control_margin(workspace, 0, objective)
        if margin:
            side = 0 if margin > 0 else 1
            game.score[side] += scenario.objective_score
            record_event(log, EventKind.OBJECTIVE, side, 0, objective, 0)
