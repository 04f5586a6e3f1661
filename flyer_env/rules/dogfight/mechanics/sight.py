"""Targeting: legal kinds of target, range, firing arc and line of sight."""

from flyer_env.core.board import get_model_position, measure_gap
from flyer_env.core.geometry import HEADING_X, HEADING_Y, TOLERANCE, compute_length, measure_to_segment
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits
from flyer_env.rules.common.mechanics.sight import is_hidden, is_in_arc

from ..state import SNAP_RANGE, Component, Order, ScenarioData, State
from .odds import compute_firepower, get_living_models, get_stat_line


@inlined
def find_armed_models(game: State, scenario: ScenarioData, firer: int, target: int) -> int:
    """Return the bitset of models of `firer` that can damage `target`. Only flak fires at flyers; no flyer is flak."""
    profile = scenario.profiles[firer]
    return get_living_models(game, firer) & (profile.flak_models if has_bit(game.airborne, target) else profile.armed)


@inlined
def compute_model_range(scenario: ScenarioData, firer: int, model: int, target: int) -> float:
    """Return the range of `model`, measured from its centre to the centre of `target`."""
    profile = scenario.profiles[firer]
    return get_stat_line(profile, model).range + profile.base_radius + scenario.profiles[target].radius + TOLERANCE


@compiled
def find_models_in_range(
    game: State, scenario: ScenarioData, firer: int, models: int, target: int, x: float, y: float
) -> int:
    """Return the subset of the bitset `models` in range of any point on the segment from (x, y) to `target`."""
    in_range, unit = 0, game.units[target]
    for model in iterate_bits(models):
        from_x, from_y = get_model_position(game, scenario, firer, model)
        distance = measure_to_segment(from_x, from_y, x, y, unit.x, unit.y)
        in_range |= (distance <= compute_model_range(scenario, firer, model, target)) << model
    return in_range


@compiled
def find_firing_models(game: State, scenario: ScenarioData, firer: int, target: int) -> int:
    """Return the bitset of models of `firer` that can fire at `target` in the Shooting phase."""
    unit, target_unit, profile = game.units[firer], game.units[target], scenario.profiles[firer]
    models, gap = find_armed_models(game, scenario, firer, target), measure_gap(game, scenario, firer, target)
    if unit.order == Order.FLAK:
        models &= ~profile.flak_models
    if not models or gap > profile.longest_range + TOLERANCE:
        return 0
    if has_bit(game.airborne, firer):
        dx, dy = target_unit.x - unit.x, target_unit.y - unit.y
        ahead = dx * HEADING_X[unit.heading] + dy * HEADING_Y[unit.heading]
        if not is_in_arc(profile.weapons[Component.MAIN], ahead, compute_length(dx, dy)):
            return 0
    elif is_hidden(game, scenario, firer, target):
        return 0
    if gap + profile.radius + profile.radius <= profile.shortest_range:
        return models
    return find_models_in_range(game, scenario, firer, models, target, target_unit.x, target_unit.y)


@inlined
def compute_firepower_at(game: State, scenario: ScenarioData, firer: int, target: int) -> int:
    """Return the firepower of `firer` against `target` in the Shooting phase."""
    return compute_firepower(game, scenario, firer, find_firing_models(game, scenario, firer, target))


@inlined
def can_snap_fire(game: State, scenario: ScenarioData, firer: int, mover: int) -> bool:
    """Return whether `firer`, an unbroken ground detachment, can snap-fire at `mover`.

    Flak orders allow one volley at a flyer, and no snap-fire in addition.
    """
    order = game.units[firer].order
    return (
        (order != Order.MARCH)
        & ((order != Order.FLAK) | (not has_bit(game.airborne, mover)))
        & (find_armed_models(game, scenario, firer, mover) != 0)
        & (scenario.profiles[firer].longest_range >= SNAP_RANGE)
    )


@inlined
def compute_snap_range(scenario: ScenarioData, firer: int, mover: int) -> float:
    """Return the centre-to-centre distance at which `firer` snap-fires at `mover`."""
    return scenario.profiles[firer].radius + scenario.profiles[mover].radius + SNAP_RANGE
