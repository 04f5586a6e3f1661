"""The initial state, and alternating deployment of ground detachments."""

from flyer_env.core.board import get_ground_mask, place_unit
from flyer_env.core.decisions import add_unit_actions, push_step, select_next_side
from flyer_env.core.dice import roll_off
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.formations import DEPLOY_CELLS, get_deployment_cell
from flyer_env.core.geometry import FAR, get_side_heading, get_side_sign
from flyer_env.core.ground_paths import check_endpoints
from flyer_env.core.state import NOBODY
from flyer_env.core.transport import embark_unit
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import compiled, has_bit, iterate_bits, make_bit

from ..state import CommonStep, ScenarioData, State
from ..workspace import Workspace
from .ground_moves import offer_endpoint


@compiled
def reset_state(game: State, scenario: ScenarioData, log: EventLog, no_order: int) -> None:
    """Reset the common fields, place the units that the scenario positions, and roll off for first deployment."""
    game.score[0] = game.score[1] = 0
    game.round = game.depth = 0
    game.over, game.winner = False, NOBODY
    game.on_table, game.in_reserve, game.airborne = 0, scenario.all_units, scenario.flyers
    game.aboard = game.weakened = game.pinned = game.just_landed = 0
    game.may_fire = game.may_overwatch = scenario.all_units
    for unit_id in iterate_bits(scenario.all_units):
        unit, profile = game.units[unit_id], scenario.profiles[unit_id]
        unit.models, unit.wounds = profile.models, profile.models * profile.wounds
        unit.order = no_order
        unit.used = unit.cover = unit.near_objectives = 0
        if has_bit(scenario.placed, unit_id):
            x, y = profile.pinned_x, profile.pinned_y
            place_unit(game, scenario, log, EventKind.PLACE, unit_id, x, y, profile.pinned_heading)
    for unit_id in iterate_bits(scenario.loaded):
        embark_unit(game, log, unit_id, scenario.profiles[unit_id].first_carrier)
    game.waiting = game.in_reserve & ~scenario.flyers & ~scenario.reserved
    game.initiative = game.next_side = roll_off(game, log)


@compiled
def offer_undeployed_units(game: State, scenario: ScenarioData) -> None:
    """Offer the next side's undeployed units, only the first of each kind: identical units are equivalent."""
    kinds = distinct = 0
    for unit_id in iterate_bits(select_next_side(game, game.waiting)):
        kind = scenario.profiles[unit_id].first_identical
        if not has_bit(kinds, kind):
            kinds |= make_bit(kind)
            distinct |= make_bit(unit_id)
    add_unit_actions(game.options, distinct)


@compiled
def choose_undeployed_unit(game: State, slot: int) -> None:
    """Push the deployment of the unit in `slot`, and pass the next selection to the other side."""
    side = game.current_frame.side
    game.waiting &= ~make_bit(get_unit_id(side, slot))
    game.next_side = 1 - side
    push_step(game, CommonStep.DEPLOY_UNIT, 0, 0)
    push_step(game, CommonStep.DEPLOY, side, get_unit_id(side, slot))


@compiled
def offer_deployment_cells(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Offer the free deployment cells. If there is none, the detachment stays in Reserve."""
    endpoints, side, actor = workspace.endpoints, game.current_frame.side, game.current_frame.actor
    radius, width, depth = scenario.profiles[actor].radius, 2 * scenario.half_width, 2 * scenario.half_depth
    endpoints.count = DEPLOY_CELLS
    for cell in range(DEPLOY_CELLS):
        x, y = get_deployment_cell(cell, radius, width, depth, scenario.zone_depth)
        endpoints.x[cell], endpoints.y[cell] = x * get_side_sign(side), y * get_side_sign(side)
        endpoints.margin[cell] = FAR
    if not has_bit(game.airborne, actor):
        check_endpoints(
            game, scenario, endpoints, actor, get_ground_mask(game), scenario.impassable, scenario.enemy_gap
        )
    for cell in range(DEPLOY_CELLS):
        offer_endpoint(game, endpoints, cell, cell, get_side_heading(side, 0))
