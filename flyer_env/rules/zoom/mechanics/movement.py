"""The Movement phase: activation, entry from reserve, flight mode, ground moves and transports."""

from enum import IntEnum

from flyer_env.core.board import get_alive_mask, get_ground_mask, measure_gap, place_at_option
from flyer_env.core.decisions import DECLINE, add_action, add_move_action, push_step
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.geometry import FAR, TOLERANCE, TerrainKind
from flyer_env.core.ground_paths import check_endpoints
from flyer_env.core.transport import can_carry, embark_unit
from flyer_env.core.unit_ids import get_side_mask, get_slot, get_unit_id
from flyer_env.jit import ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.entries import EDGE_ENTRY_COUNT, exit_transport, offer_entries, offer_exits
from flyer_env.rules.common.mechanics.ground_moves import CHARGE_AT, STAND_STILL, offer_free_moves

from ..state import ENEMY_GAP, EXIT_RANGE, FAST_MOVE, Pace, ScenarioData, State, Step, Workspace, is_version_1
from .assault import measure_clear_path, offer_collisions, resolve_collision
from .clearance import get_blocking_flyers, remove_blocked_moves
from .flight import get_entry_distance, get_option_distance
from .wrecks import inherit_arrival


class FlightMode(IntEnum):
    """The actions of the `mode` decision."""

    ZOOM = 0
    HOVER = 1


SLOW_MOVE = f32(6)
EMBARK_RANGE = f32(2)
EMBARK = CHARGE_AT  # Plus the transport's slot. Infantry never ram or tank shock, so the range is shared.


@inlined
def can_unload(game: State, carrier: int) -> bool:
    """Return whether `carrier` is on the ground and has moved at less than cruising speed."""
    return has_bit(get_ground_mask(game), carrier) and game.units[carrier].order < Pace.CRUISING_SPEED


@compiled
def find_movable_units(game: State) -> int:
    """Return the bitset of waiting units that can move or disembark. A zooming flyer moves even if stunned."""
    ready = 0
    for unit_id in iterate_bits(game.waiting & get_alive_mask(game) & get_side_mask(game.active_side)):
        unit = game.units[unit_id]
        if has_bit(game.aboard, unit_id):
            ready |= can_unload(game, unit.carrier) << unit_id
        elif has_bit(game.airborne, unit_id) or not (unit.stunned or has_bit(game.immobilised, unit_id)):
            ready |= make_bit(unit_id)
    return ready


@compiled
def activate_unit(game: State, scenario: ScenarioData, slot: int) -> None:
    """Push the first movement step of the acting side's unit in `slot`."""
    actor = get_unit_id(game.current_frame.side, slot)
    game.waiting &= ~make_bit(actor)
    ground_step = Step.ENTRY if has_bit(game.in_reserve, actor) else Step.MOVE
    step = Step.MODE if has_bit(scenario.flyers, actor) else ground_step
    push_step(game, Step.EXIT if has_bit(game.aboard, actor) else step, game.current_frame.side, actor)


@compiled
def offer_entry(game: State, scenario: ScenarioData, workspace: Workspace, is_on_ground: bool) -> None:
    """Add the actor's entry points on its own edge. With none, it stays in reserve."""
    offer_entries(game, scenario, workspace, EDGE_ENTRY_COUNT, is_on_ground)
    if is_on_ground:
        blockers = get_blocking_flyers(game, scenario, game.current_frame.actor)
        remove_blocked_moves(game, scenario, workspace.endpoints, blockers)


@compiled
def can_stand_still(game: State, scenario: ScenarioData, workspace: Workspace) -> bool:
    """Return whether the actor can stay in position. A flyer that starts to hover must be clear of all obstacles."""
    actor, endpoints = game.current_frame.actor, workspace.endpoints
    if not has_bit(game.airborne, actor):
        return True
    endpoints.count, endpoints.x[0], endpoints.y[0] = 1, game.units[actor].x, game.units[actor].y
    endpoints.margin[0] = FAR
    others = get_ground_mask(game) | get_blocking_flyers(game, scenario, actor)
    check_endpoints(game, scenario, endpoints, actor, others, scenario.impassable, ENEMY_GAP)
    return endpoints.margin[0] >= ZERO


@compiled
def offer_embarking(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add an action for each friendly transport that the actor can move to within 2" of."""
    actor = game.current_frame.actor
    move = get_remaining_move(game, scenario, actor)
    for carrier in iterate_bits(scenario.transports & get_ground_mask(game) & get_side_mask(game.current_frame.side)):
        walk_distance = measure_gap(game, scenario, actor, carrier) - EMBARK_RANGE
        if walk_distance <= move + TOLERANCE and can_carry(game, scenario, carrier, actor):
            is_clear = walk_distance <= measure_clear_path(game, scenario, workspace, carrier, move, False) + TOLERANCE
            unit = game.units[carrier]
            add_move_action(game.options, EMBARK + get_slot(carrier), unit.x, unit.y, unit.heading, is_clear)


@compiled
def offer_moves(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's ground moves. A flyer that has chosen to hover counts as zooming until it has moved."""
    actor = game.current_frame.actor
    unit = game.units[actor]
    offer_free_moves(game, scenario, workspace, get_remaining_move(game, scenario, actor))
    remove_blocked_moves(game, scenario, workspace.endpoints, get_blocking_flyers(game, scenario, actor))
    add_move_action(game.options, STAND_STILL, unit.x, unit.y, unit.heading, can_stand_still(game, scenario, workspace))
    if has_bit(scenario.infantry, actor):
        offer_embarking(game, scenario, workspace)
    elif has_bit(scenario.tanks, actor):
        offer_collisions(game, scenario, workspace, get_remaining_move(game, scenario, actor))


@inlined
def get_ground_move(scenario: ScenarioData, unit_id: int) -> float:
    """Return the unit's maximum ground move, in inches."""
    return SLOW_MOVE if has_bit(scenario.infantry | scenario.walkers, unit_id) else FAST_MOVE


@inlined
def get_remaining_move(game: State, scenario: ScenarioData, unit_id: int) -> float:
    """Return the unit's maximum ground move less its entry distance."""
    return get_ground_move(scenario, unit_id) - get_entry_distance(game, scenario, unit_id)


@inlined
def commit_to_hover(game: State, scenario: ScenarioData, carrier: int) -> None:
    """Record that `carrier` loads or unloads, so that it cannot zoom in this turn."""
    if not is_version_1(scenario):
        game.must_hover |= make_bit(carrier) & scenario.flyers & game.waiting


@compiled
def offer_modes(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's legal flight modes. Hovering requires at least one legal destination."""
    actor, options = game.current_frame.actor, game.options
    can_hover = has_bit(scenario.hoverers & ~game.returning, actor) and not game.units[actor].stunned
    if can_hover and not (has_bit(game.on_table, actor) and can_stand_still(game, scenario, workspace)):
        if has_bit(game.on_table, actor):
            offer_moves(game, scenario, workspace)
        else:
            offer_entry(game, scenario, workspace, True)
        can_hover, options.count = options.count > 0, 0
    if not (can_hover and has_bit(game.must_hover, actor)):
        add_action(options, FlightMode.ZOOM)
    if can_hover:
        add_action(options, FlightMode.HOVER)


@compiled
def choose_mode(game: State, mode: int) -> None:
    """Apply the flight mode `mode`, and push the actor's entry, flight or move step."""
    actor, unit = game.current_frame.actor, game.units[game.current_frame.actor]
    game.must_hover &= ~make_bit(actor)
    if mode == FlightMode.ZOOM:
        game.airborne |= make_bit(actor)
        unit.cover, unit.near_objectives = TerrainKind.OPEN, 0
    if has_bit(game.in_reserve, actor):
        push_step(game, Step.ENTRY, game.current_frame.side, actor).mode = mode
    else:
        push_step(game, Step.FLIGHT if mode == FlightMode.ZOOM else Step.MOVE, game.current_frame.side, actor)


@inlined
def is_zooming_entry(game: State) -> bool:
    """Return whether the actor of the current entry step is a zooming flyer."""
    return has_bit(game.airborne, game.current_frame.actor) and game.current_frame.mode == FlightMode.ZOOM


@compiled
def enter_board(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Place the actor at the entry point of `option`, and push its flight or move step."""
    actor, is_zooming = game.current_frame.actor, is_zooming_entry(game)
    game.arrived |= make_bit(actor)
    game.returning &= ~make_bit(actor)
    game.units[actor].order = Pace.COMBAT_SPEED
    event = EventKind.HOVER if has_bit(game.airborne, actor) and not is_zooming else EventKind.PLACE
    game.airborne &= ~((not is_zooming) << actor)
    place_at_option(game, scenario, log, event, option)
    push_step(game, Step.FLIGHT if is_zooming else Step.MOVE, game.current_frame.side, actor)


@inlined
def get_move_pace(game: State, scenario: ScenarioData, distance: float) -> int:
    """Return the actor's pace after a ground move of `distance`. Entry from reserve counts as movement."""
    distance += get_entry_distance(game, scenario, game.current_frame.actor)
    return max(game.units[game.current_frame.actor].order, int(distance > ZERO) + int(distance > SLOW_MOVE + TOLERANCE))


@compiled
def move_unit(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, option: int) -> None:
    """Apply the ground move `option`: embark, collide, start to hover, move or stand still."""
    action, actor = game.options.actions[option], game.current_frame.actor
    if action >= EMBARK and has_bit(scenario.infantry, actor):
        carrier = get_unit_id(game.current_frame.side, action - EMBARK)
        commit_to_hover(game, scenario, carrier)
        embark_unit(game, log, actor, carrier)
        return
    game.units[actor].order = get_move_pace(game, scenario, get_option_distance(game, option))
    if action >= CHARGE_AT:
        resolve_collision(game, scenario, log, workspace, option)
    elif has_bit(game.airborne, actor):
        game.airborne &= ~make_bit(actor)
        place_at_option(game, scenario, log, EventKind.HOVER, option)
    elif action != STAND_STILL:
        place_at_option(game, scenario, log, EventKind.MOVE, option)


@compiled
def offer_disembarking(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's exit points from its transport, and `DECLINE` to stay aboard."""
    actor = game.current_frame.actor
    carrier = game.units[game.units[actor].carrier]
    offer_exits(game, scenario, workspace, EXIT_RANGE)
    remove_blocked_moves(game, scenario, workspace.endpoints, get_blocking_flyers(game, scenario, actor))
    add_move_action(game.options, DECLINE, carrier.x, carrier.y, carrier.heading, True)


@compiled
def disembark_unit(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Place the acting passenger at the exit point of `option`."""
    passenger = game.current_frame.actor
    commit_to_hover(game, scenario, game.units[passenger].carrier)
    inherit_arrival(game, scenario, passenger)
    exit_transport(game, scenario, log, option)
