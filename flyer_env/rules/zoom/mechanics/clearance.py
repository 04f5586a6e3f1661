"""Clearance between zooming flyers and other units at the end of a move."""

from flyer_env.core.decisions import add_move_action
from flyer_env.core.geometry import FAR
from flyer_env.core.ground_paths import Endpoints, check_endpoints
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import ZERO, compiled, has_bit, inlined, simd_range

from ..state import ENEMY_GAP, ScenarioData, State, is_version_1
from .targeting import get_zooming_mask


@compiled
def remove_blocked_moves(game: State, scenario: ScenarioData, endpoints: Endpoints, others: int) -> None:
    """Remove the legal moves that end on a unit in `others`, or within 1" of an enemy among them."""
    options = game.options
    if not others:
        return
    endpoints.count = options.count
    for index in simd_range(endpoints.count):
        endpoints.x[index], endpoints.y[index], endpoints.margin[index] = options.x[index], options.y[index], FAR
    check_endpoints(game, scenario, endpoints, game.current_frame.actor, others, 0, ENEMY_GAP)
    options.count = 0
    for index in range(endpoints.count):
        x, y, is_clear = endpoints.x[index], endpoints.y[index], endpoints.margin[index] >= ZERO
        add_move_action(options, options.actions[index], x, y, options.heading[index], is_clear)


@inlined
def get_tall_units(scenario: ScenarioData) -> int:
    """Return the bitset of units that do not fit under a zooming flyer."""
    return scenario.tall if is_version_1(scenario) else scenario.tall | scenario.flyers


@inlined
def get_flight_blockers(game: State, scenario: ScenarioData, flyer: int) -> int:
    """Return the bitset of units that the zooming `flyer` cannot end a move on."""
    return game.on_table & (get_enemy_mask(flyer) | get_tall_units(scenario))


@inlined
def get_blocking_flyers(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of zooming flyers that the ground unit `unit_id` cannot end a move under."""
    flyers = get_zooming_mask(game)
    return flyers if has_bit(get_tall_units(scenario), unit_id) else flyers & get_enemy_mask(unit_id)
