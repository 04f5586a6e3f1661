"""Fire at a flyer in flight. Flak tracks each leg, and fires when the flyer stops, loads or unloads."""

from flyer_env.core.event_log import EventLog
from flyer_env.core.geometry import TOLERANCE, compute_length, measure_to_segment
from flyer_env.core.unit_ids import get_enemy_mask
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire

from ..state import ScenarioData, Shot, State, Workspace, is_version_1
from .odds import compute_firepower
from .sight import can_snap_fire, compute_snap_range, find_armed_models, find_models_in_range
from .volleys import fire_volley


@inlined
def find_enemy_flak(game: State, scenario: ScenarioData, flyer: int) -> int:
    """Return the bitset of flak detachments opposing `flyer` that are able to fire."""
    return filter_able_to_fire(game, scenario.flak) & get_enemy_mask(flyer)


@inlined
def has_flak_volley(game: State, flak: int, flyer: int) -> bool:
    """Return whether `flak` is on flak orders and has not yet fired at `flyer` this turn."""
    return has_bit(game.may_overwatch & ~game.units[flyer].shot_by, flak)


@inlined
def enters_range(reach: float, x: float, y: float, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Return whether the segment from (x0, y0) to (x1, y1) starts beyond `reach` of (x, y) and comes within it."""
    reach += TOLERANCE
    return (measure_to_segment(x, y, x0, y0, x1, y1) <= reach) & (compute_length(x - x0, y - y0) > reach)


@compiled
def track_leg(game: State, scenario: ScenarioData, flyer: int, x: float, y: float) -> None:
    """Update `tracking` and `provoked` for the leg from (x, y) to the current position of `flyer`."""
    mover = game.units[flyer]
    for flak in iterate_bits(find_enemy_flak(game, scenario, flyer)):
        unit, may_snap = game.units[flak], can_snap_fire(game, scenario, flak, flyer)
        if may_snap or has_flak_volley(game, flak, flyer):
            armed = find_armed_models(game, scenario, flak, flyer)
            unit.tracking |= find_models_in_range(game, scenario, flak, armed, flyer, x, y)
        if may_snap and enters_range(compute_snap_range(scenario, flak, flyer), unit.x, unit.y, x, y, mover.x, mover.y):
            game.provoked |= make_bit(flak)


@compiled
def fire_at_path(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, flyer: int) -> None:
    """Resolve the flak volleys and snap-fire for the tracked path of `flyer`, and clear the tracking state."""
    for flak in iterate_bits(find_enemy_flak(game, scenario, flyer)):
        models, game.units[flak].tracking = game.units[flak].tracking, 0
        if models and has_flak_volley(game, flak, flyer):
            if compute_firepower(game, scenario, flak, models) or is_version_1(scenario):
                game.units[flyer].shot_by |= make_bit(flak)
            fire_volley(game, scenario, log, workspace, flak, models, flyer, Shot.FLAK)
        elif has_bit(game.provoked, flak):
            fire_volley(game, scenario, log, workspace, flak, models, flyer, Shot.SNAP_FIRE)
    game.provoked = 0
