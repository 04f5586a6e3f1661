"""The geometry of blast and flame templates."""

import numpy as np

from flyer_env.core.board import get_model_position
from flyer_env.core.geometry import TOLERANCE, measure_to_segment
from flyer_env.jit import compiled, inlined, iterate_bits, make_bit

from ..state import ScenarioData, State, Template, Weapon
from .dice import Scatter, compute_scatter_distances
from .sight import get_line_between

TEMPLATE_RADII = np.array([0, 1.5, 2.5, 1], np.float32)  # By template; a flame is a 2"-wide strip with round ends.


@inlined
def is_covered(template: int, base_radius: float, distance: float) -> bool:
    """Return whether `template` touches a base whose centre is `distance` from its centre line."""
    return distance <= TEMPLATE_RADII[template] + base_radius


@inlined
def get_flame_span(scenario: ScenarioData, weapon: Weapon, firer: int) -> tuple[float, float]:
    """Return the distances from the firer's centre to the centres of the flame's two round ends."""
    near = scenario.profiles[firer].radius + TEMPLATE_RADII[Template.FLAME]
    return near, max(near, scenario.profiles[firer].radius + weapon.range - TEMPLATE_RADII[Template.FLAME])


@inlined
def get_flame_line(
    game: State, scenario: ScenarioData, weapon: Weapon, firer: int, target: int
) -> tuple[float, float, float, float]:
    """Return (x0, y0, x1, y1), the centre line of a flame aimed at `target`."""
    unit, (near, far) = game.units[firer], get_flame_span(scenario, weapon, firer)
    dx, dy, _ = get_line_between(game, firer, target)
    return unit.x + near * dx, unit.y + near * dy, unit.x + far * dx, unit.y + far * dy


@compiled
def add_models_under(
    game: State,
    scenario: ScenarioData,
    covered_counts: list[int],
    candidates: int,
    template: int,
    x0: float,
    y0: float,
    x1: float,
    y1: float,
) -> int:
    """Sweep `template` along a segment over `candidates`, and return the bitset of units that it covers.

    Adds the number of covered models to `covered_counts`, by unit id.
    """
    victims = 0
    for victim in iterate_bits(candidates):
        unit, profile = game.units[victim], scenario.profiles[victim]
        if is_covered(template, profile.radius + TOLERANCE, measure_to_segment(unit.x, unit.y, x0, y0, x1, y1)):
            for model in range(unit.models):
                x, y = get_model_position(game, scenario, victim, model)
                if is_covered(template, profile.base_radius, measure_to_segment(x, y, x0, y0, x1, y1)):
                    covered_counts[victim] += 1
                    victims |= make_bit(victim)
    return victims


def compute_coverage_distribution(
    scenario: ScenarioData, firer: int, slot: int, target: int, models: int, gap: float, scatter: Scatter
) -> np.ndarray:
    """Return the distribution of how many of the target's first `models` one template covers.

    The two units face each other, `gap` apart edge to edge.
    """
    profile, weapon = scenario.profiles[target], scenario.profiles[firer].weapons[slot]
    x, y = -np.array(profile.offset_right[:models]), -np.array(profile.offset_ahead[:models])
    if weapon.template == Template.FLAME:
        near, far = get_flame_span(scenario, weapon, firer)
        ahead = y + scenario.profiles[firer].radius + gap + profile.radius
        distances, probabilities = np.hypot(x, ahead - ahead.clip(near, far))[None], np.ones(1)
    else:
        distances, probabilities = compute_scatter_distances(x, y, scatter)
    return np.bincount(
        np.asarray(is_covered(weapon.template, profile.base_radius, distances)).sum(axis=1), probabilities
    )
