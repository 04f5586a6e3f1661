"""Blast and Flame: template placement and coverage."""

import numpy as np

from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event_at
from flyer_env.jit import ONE, ZERO, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import (
    ON_TARGET,
    SCATTER_DIRECTION_COUNT,
    SCATTER_X,
    SCATTER_Y,
    roll_direction,
)
from flyer_env.rules.common.mechanics.templates import add_models_under, get_flame_line, is_covered
from flyer_env.rules.common.state import Template

from ..state import ScenarioData, State
from .odds import can_damage


@inlined
def get_scatter_distance(template: int, face: int) -> float:
    """Return the scatter distance for the die `face`: D3 + 1 for a small blast, and D6 + 1 for a large one."""
    return f32(((face + 1) // 2 if template == Template.SMALL_BLAST else face) + 1)


@compiled
def place_template(
    game: State, scenario: ScenarioData, log: EventLog, covered_counts: list[int], firer: int, slot: int, target: int
) -> int:
    """Place one template, add the models that it covers to `covered_counts`, and return their units' bitset."""
    weapon = scenario.profiles[firer].weapons[slot]
    candidates = game.on_table
    if weapon.template == Template.FLAME:
        x0, y0, x1, y1 = get_flame_line(game, scenario, weapon, firer, target)
        candidates &= ~make_bit(firer)
    else:
        x0, y0 = game.units[target].x, game.units[target].y
        if roll_die(game, log, EventKind.SCATTER_ROLL, firer, ON_TARGET) < ON_TARGET:
            distance = get_scatter_distance(weapon.template, roll_die(game, log, EventKind.SCATTER_ROLL, firer, 0))
            dx, dy = roll_direction(game, log, firer)
            x0, y0 = x0 + distance * dx, y0 + distance * dy
        x1, y1 = x0, y0
    record_event_at(log, EventKind.TEMPLATE, firer, slot, x1, y1)
    for victim in iterate_bits(candidates):
        candidates &= ~((not can_damage(scenario, weapon, victim, has_bit(game.airborne, victim))) << victim)
    return add_models_under(game, scenario, covered_counts, candidates, weapon.template, x0, y0, x1, y1)


@compiled
def compute_mean_coverage(scenario: ScenarioData, target: int, template: int) -> float:
    """Return the mean probability that a template aimed at a full-strength `target` covers a model of it."""
    if template == Template.NONE:
        return ONE
    profile = scenario.profiles[target]
    total = ZERO
    for model in range(profile.models):
        x, y = profile.offset_right[model], profile.offset_ahead[model]
        if template == Template.FLAME:
            total += f32(is_covered(template, profile.base_radius, abs(x)))
            continue
        covered_count = 0
        for face in range(1, 7):
            for direction in range(SCATTER_DIRECTION_COUNT):
                distance = get_scatter_distance(template, face)
                landing_x, landing_y = distance * SCATTER_X[direction], distance * SCATTER_Y[direction]
                covered_count += is_covered(template, profile.base_radius, np.hypot(x - landing_x, y - landing_y))
        direct = is_covered(template, profile.base_radius, np.hypot(x, y))
        total += f32(((7 - ON_TARGET) * direct + (ON_TARGET - 1) * covered_count / (6 * SCATTER_DIRECTION_COUNT)) / 6)
    return total / f32(profile.models)
