"""Loading, unloading, and passenger casualties when a transport loses models."""

from flyer_env.core.board import apply_wound, get_score_per_wound, place_unit
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import FAR, TOLERANCE, get_side_heading, get_side_sign
from flyer_env.core.ground_paths import Endpoints, find_units_within
from flyer_env.core.state import NOBODY
from flyer_env.core.transport import embark_unit, get_free_capacity, get_passengers
from flyer_env.core.unit_ids import get_side, get_side_mask, get_unit_id
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.entries import find_exits

from ..state import Order, ScenarioData, State, Workspace

AIR_CARGO_COST, GROUND_CARGO_COST = f32(10), f32(5)  # Movement per detachment loaded or unloaded.
LOADING_RANGE = f32(5)
PASSENGER_SAVE = 4


@compiled
def find_eligible_passengers(game: State, scenario: ScenarioData, carrier: int) -> int:
    """Return the bitset of infantry that `carrier` may load, ignoring range. Overwatch and flak orders prevent it."""
    passengers, capacity = 0, get_free_capacity(game, scenario, carrier)
    for unit_id in iterate_bits(game.on_table & scenario.infantry & get_side_mask(get_side(carrier))):
        unit = game.units[unit_id]
        may_leave = (unit.order != Order.OVERWATCH) & (unit.order != Order.FLAK)
        passengers |= ((unit.models <= capacity) & may_leave) << unit_id
    return passengers


@compiled
def find_loadable_units(game: State, scenario: ScenarioData, carrier: int) -> int:
    """Return the bitset of eligible passengers within `LOADING_RANGE` of `carrier`."""
    unit, reach = game.units[carrier], scenario.profiles[carrier].radius + LOADING_RANGE + TOLERANCE
    return find_units_within(game, scenario, find_eligible_passengers(game, scenario, carrier), unit.x, unit.y, reach)


@compiled
def find_rearmost_exit(game: State, scenario: ScenarioData, endpoints: Endpoints, passenger: int) -> int:
    """Fill `endpoints` with the exits of `passenger`, and return the legal one nearest its own edge, or `NOBODY`."""
    find_exits(game, scenario, endpoints, passenger, ZERO)
    best, min_forward = NOBODY, FAR
    for endpoint in range(endpoints.count):
        forward = endpoints.y[endpoint] * get_side_sign(get_side(passenger))
        if endpoints.margin[endpoint] >= ZERO and forward < min_forward:
            best, min_forward = endpoint, forward
    return best


@compiled
def find_unloadable_units(game: State, scenario: ScenarioData, workspace: Workspace, carrier: int) -> int:
    """Return the bitset of passengers of `carrier` that have a legal exit."""
    passengers = 0
    for passenger in iterate_bits(get_passengers(game, carrier)):
        passengers |= (find_rearmost_exit(game, scenario, workspace.endpoints, passenger) != NOBODY) << passenger
    return passengers


@inlined
def load_passenger(game: State, log: EventLog, slot: int) -> None:
    """Embark the detachment in `slot` on the actor. It loses its move in this phase."""
    passenger = get_unit_id(game.current_frame.side, slot)
    game.waiting &= ~make_bit(passenger)
    embark_unit(game, log, passenger, game.current_frame.actor)


@compiled
def force_disembark(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, passenger: int) -> None:
    """Disembark `passenger` at its rearmost exit, if it has one."""
    endpoints, endpoint = workspace.endpoints, find_rearmost_exit(game, scenario, workspace.endpoints, passenger)
    if endpoint != NOBODY:
        record_event(log, EventKind.DISEMBARK, passenger, game.units[passenger].carrier, 0, 0)
        heading = get_side_heading(get_side(passenger), endpoint)
        x, y = endpoints.x[endpoint], endpoints.y[endpoint]
        place_unit(game, scenario, log, EventKind.PLACE, passenger, x, y, heading)


@compiled
def resolve_passenger_losses(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, source: int, carrier: int
) -> None:
    """Remove the passenger models that exceed the remaining capacity of `carrier`.

    In a flyer they are killed. In a ground transport each rolls a save, and the survivors disembark if they can.
    """
    for passenger in iterate_bits(get_passengers(game, carrier)):
        unit, excess_count = game.units[passenger], -get_free_capacity(game, scenario, carrier)
        if excess_count > 0 and not has_bit(game.airborne, carrier):
            for _ in range(min(excess_count, unit.models)):
                is_killed = roll_die(game, log, EventKind.SAVE_ROLL, passenger, PASSENGER_SAVE) < PASSENGER_SAVE
                residual = f32(is_killed) - (ONE - get_roll_probability(PASSENGER_SAVE))
                workspace.dice_residual += residual * get_score_per_wound(scenario, passenger)
                if is_killed:
                    apply_wound(game, scenario, log, source, passenger)
            if unit.models:
                force_disembark(game, scenario, log, workspace, passenger)
        while has_bit(game.aboard, passenger) and get_free_capacity(game, scenario, carrier) < 0:
            apply_wound(game, scenario, log, source, passenger)
