"""Previews of loading and unloading."""

from typing import Any

from flyer_env.core.geometry import FAR, compute_length
from flyer_env.core.transport import get_passengers
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, has_bit, inlined, iterate_bits, make_bit, simd_range, where
from flyer_env.rules.common.observation.candidate_ground import evaluate_objectives, evaluate_objectives_within
from flyer_env.rules.common.observation.preview_rows import MAX_DISTANCE_FEATURE, set_candidate_to_unit
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.transport import LOADING_RANGE, find_eligible_passengers, find_loadable_units
from ..state import ScenarioData, State, Workspace
from .values import begin_unit_row


@inlined
def compute_exit_distance(scenario: ScenarioData, carrier: int, passenger: int) -> float:
    """Return the centre-to-centre distance from `carrier` to `passenger` after unloading."""
    return scenario.profiles[carrier].radius + scenario.profiles[passenger].radius


@compiled
def compute_cargo_value(
    game: State, scenario: ScenarioData, workspace: Workspace, carrier: int, passenger: int
) -> tuple[float, float]:
    """Return `delivery` and `haul` for loading or unloading `passenger`. Overwrites `workspace.candidates`."""
    candidates, is_aboard = workspace.candidates, has_bit(game.aboard, passenger)
    reach = compute_exit_distance(scenario, carrier, passenger) if is_aboard else ZERO
    set_candidate_to_unit(game, scenario, candidates, 0, passenger, reach)
    reset_candidates(candidates, 1)
    evaluate_objectives(game, scenario, workspace, passenger)
    distance = min(candidates.objective_distance[0] * scenario.per_length, MAX_DISTANCE_FEATURE)
    return (candidates.objective_gain[0], -distance) if is_aboard else (-candidates.objective_gain[0], distance)


@compiled
def write_cargo_features(
    game: State, scenario: ScenarioData, workspace: Workspace, row: Preview, passengers: int
) -> None:
    """Write to `row` the cargo features of the best detachment in the bitset `passengers`."""
    best_value = -FAR
    for passenger in iterate_bits(passengers):
        delivery, haul = compute_cargo_value(game, scenario, workspace, game.current_frame.actor, passenger)
        if delivery + haul > best_value:
            best_value, row.delivery, row.haul = delivery + haul, delivery, haul
            row.cargo = -ONE if has_bit(game.aboard, passenger) else ONE


@compiled
def preview_cargo_actions(
    game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any], load_action: int, unload_action: int
) -> None:
    """Add cargo features to the rows of the two actions. Overwrites `workspace.candidates`, so call it last."""
    actor = game.current_frame.actor
    for option in range(game.options.count):
        action = game.options.actions[option]
        if action in (load_action, unload_action):
            is_loading = action == load_action
            passengers = find_loadable_units(game, scenario, actor) if is_loading else get_passengers(game, actor)
            write_cargo_features(game, scenario, workspace, rows[option], passengers)


@compiled
def preview_passengers(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Any]) -> None:
    """Write the previews of a `LOAD` or `UNLOAD` decision."""
    for option in range(game.options.count):
        passenger = get_unit_id(game.current_frame.side, game.options.actions[option])
        begin_unit_row(game, scenario, rows, option, passenger, game.units[passenger].order)
        write_cargo_features(game, scenario, workspace, rows[option], make_bit(passenger))


@compiled
def evaluate_pickups(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int) -> int:
    """Return the eligible passengers as a bitset, and fill `workspace.haul`. Overwrites `workspace.candidates`."""
    passengers = find_eligible_passengers(game, scenario, flyer)
    for passenger in iterate_bits(passengers):
        workspace.haul[passenger] = compute_cargo_value(game, scenario, workspace, flyer, passenger)[1]
    return passengers


@compiled
def evaluate_cargo(game: State, scenario: ScenarioData, workspace: Workspace, flyer: int, passengers: int) -> None:
    """Compute each candidate's `pickup`, and its objective features for the first passenger aboard `flyer`."""
    candidates = workspace.candidates
    for passenger in iterate_bits(passengers):
        x, y = game.units[passenger].x, game.units[passenger].y
        reach = compute_exit_distance(scenario, flyer, passenger) + LOADING_RANGE
        for candidate in simd_range(candidates.count):
            is_in_range = compute_length(candidates.x[candidate] - x, candidates.y[candidate] - y) <= reach
            haul = where(is_in_range, workspace.haul[passenger], ZERO)
            workspace.pickup[candidate] = max(workspace.pickup[candidate], haul)
    for passenger in iterate_bits(get_passengers(game, flyer)):
        exit_distance = compute_exit_distance(scenario, flyer, passenger)
        evaluate_objectives_within(game, scenario, workspace, passenger, exit_distance)
        return
