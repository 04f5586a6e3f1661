"""Destroyed vehicles: flyer crashes and passenger evacuation."""

from flyer_env.core.board import find_touched_terrain, get_ground_mask, place_unit
from flyer_env.core.event_log import NO_WEAPON, EventKind, EventLog, record_event, record_event_at
from flyer_env.core.geometry import HALF_TURN, get_side_heading
from flyer_env.core.ground_paths import check_endpoints
from flyer_env.core.limits import MAX_UNITS
from flyer_env.core.transport import get_passengers
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import ZERO, compiled, f32, find_lowest_bit, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import roll_direction
from flyer_env.rules.common.mechanics.entries import find_exits
from flyer_env.rules.common.mechanics.templates import add_models_under
from flyer_env.rules.common.state import Template

from ..state import ENEMY_GAP, EXIT_RANGE, NO_AP, Effect, ScenarioData, State, Workspace, is_version_1
from .clearance import get_blocking_flyers
from .damage import destroy_unit, record_effect, resolve_hits, roll_2d6
from .odds import build_hit, get_cover_roll
from .targeting import get_cover_save

DEBRIS_STRENGTH = 6
CRASH_STRENGTH = 10
CRASH_AP = 1  # No armour save.


@inlined
def clear_template_hits(workspace: Workspace) -> None:
    """Set `workspace.template_hits` to 0 for every unit."""
    for unit_id in range(MAX_UNITS):
        workspace.template_hits[unit_id] = 0


@compiled
def resolve_crash(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, flyer: int) -> None:
    """Scatter the wreck of `flyer`, clamped to the board, and resolve the hits on units below and on passengers."""
    unit = game.units[flyer]
    record_effect(log, flyer, Effect.CRASHED)
    distance, (dx, dy) = f32(roll_2d6(game, log, EventKind.SCATTER_ROLL, flyer)), roll_direction(game, log, flyer)
    x, y = unit.x + distance * dx, unit.y + distance * dy
    record_event_at(log, EventKind.TEMPLATE, flyer, NO_WEAPON, x, y)
    clear_template_hits(workspace)
    ground = get_ground_mask(game)
    targets = add_models_under(game, scenario, workspace.template_hits, ground, Template.LARGE_BLAST, x, y, x, y)
    for side in (get_side(flyer), 1 - get_side(flyer)):
        for target in iterate_bits(targets & get_side_mask(side)):
            cover = get_cover_save(game, scenario, target)
            debris = build_hit(DEBRIS_STRENGTH, NO_AP, scenario.profiles[target].side, False, cover)
            resolve_hits(game, scenario, log, workspace, flyer, target, workspace.template_hits[target], debris)
    unit.x = min(max(x, -scenario.half_width), scenario.half_width)
    unit.y = min(max(y, -scenario.half_depth), scenario.half_depth)
    in_terrain = find_touched_terrain(scenario, scenario.difficult | scenario.obstructing, x, y, ZERO) != 0
    impact = build_hit(CRASH_STRENGTH, CRASH_AP, ZERO, False, get_cover_roll(in_terrain, False, False))
    for passenger in iterate_bits(get_passengers(game, flyer)):
        resolve_hits(game, scenario, log, workspace, flyer, passenger, game.units[passenger].models, impact)


@inlined
def inherit_arrival(game: State, scenario: ScenarioData, passenger: int) -> None:
    """Expose `passenger` to Interceptor fire if the transport that it leaves has just arrived."""
    if not is_version_1(scenario):
        game.arrived |= has_bit(game.arrived, game.units[passenger].carrier) << passenger


@compiled
def evacuate_passenger(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, wreck: int, passenger: int
) -> None:
    """Place `passenger` at the first free exit of `wreck`, starting nearest its own edge, or else destroy it."""
    endpoints = workspace.endpoints
    find_exits(game, scenario, endpoints, passenger, EXIT_RANGE)
    if not is_version_1(scenario):
        blockers = get_blocking_flyers(game, scenario, passenger)
        check_endpoints(game, scenario, endpoints, passenger, blockers, 0, ENEMY_GAP)
    for index in range(endpoints.count):
        endpoint = index ^ HALF_TURN
        if endpoints.margin[endpoint] >= ZERO:
            inherit_arrival(game, scenario, passenger)
            record_event(log, EventKind.DISEMBARK, passenger, wreck, 0, 0)
            x, y = endpoints.x[endpoint], endpoints.y[endpoint]
            heading = get_side_heading(get_side(passenger), endpoint)
            place_unit(game, scenario, log, EventKind.PLACE, passenger, x, y, heading)
            game.waiting &= ~make_bit(passenger)
            return
    record_effect(log, passenger, Effect.NO_ROOM)
    destroy_unit(game, scenario, log, wreck, passenger)


@compiled
def resolve_wrecks(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, on_board_before: int
) -> None:
    """Resolve crashes and evacuations for the destroyed units in `on_board_before`, including chained crashes."""
    on_board_before &= scenario.flyers | scenario.transports
    while on_board_before & ~game.on_table:
        wrecks = on_board_before & ~game.on_table
        own_wrecks = wrecks & get_side_mask(game.active_side)
        wreck = find_lowest_bit(own_wrecks if own_wrecks else wrecks)
        on_board_before &= ~make_bit(wreck)
        if has_bit(scenario.flyers, wreck):
            resolve_crash(game, scenario, log, workspace, wreck)
        for passenger in iterate_bits(get_passengers(game, wreck)):
            evacuate_passenger(game, scenario, log, workspace, wreck, passenger)
