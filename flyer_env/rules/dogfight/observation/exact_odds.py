"""The exact distribution of kills from one detachment's volley."""

import numpy as np

from flyer_env.jit import has_bit
from flyer_env.rules.common.mechanics.distributions import ATTACKER, DEFENDER, apply_volleys, make_bernoulli
from flyer_env.rules.interface import ShotConditions
from flyer_env.support.errors import FlyerError

from ..mechanics.odds import compute_firepower, compute_kill_probability, count_dice, get_casualty_armour, get_shot_kind
from ..mechanics.orders import get_orders_for_type
from ..mechanics.sight import find_armed_models, find_models_in_range
from ..state import Order, ScenarioData, State


def _build_shot_state(scenario: ScenarioData, conditions: ShotConditions) -> State:
    """Return a state with the attacker and the defender at full strength, `conditions.range` apart."""
    game: State = State.zeros(1)[0]
    game.airborne = scenario.flyers
    for unit_id in (ATTACKER, DEFENDER):
        game.units[unit_id].models = scenario.profiles[unit_id].models
    target = game.units[DEFENDER]
    target.y = scenario.profiles[ATTACKER].radius + conditions.range + scenario.profiles[DEFENDER].radius
    target.cover = conditions.cover
    game.units[ATTACKER].order = Order.OVERWATCH if conditions.overwatch else Order.NORMAL
    return game


def compute_wound_distribution(scenario: ScenarioData, conditions: ShotConditions) -> np.ndarray:
    """Return the probability of each kill count in the Shooting phase, in which a flyer cannot damage a flyer."""
    if conditions.evading:
        raise FlyerError("evading must be false: dogfight has no evading")
    if conditions.overwatch and not has_bit(get_orders_for_type(scenario, ATTACKER), Order.OVERWATCH):
        raise FlyerError("overwatch must be false: in dogfight, flyers and war engines cannot go on overwatch")
    game = _build_shot_state(scenario, conditions)
    models, target = find_armed_models(game, scenario, ATTACKER, DEFENDER), game.units[DEFENDER]
    if conditions.range:
        models = find_models_in_range(game, scenario, ATTACKER, models, DEFENDER, target.x, target.y)
    dice = count_dice(game, compute_firepower(game, scenario, ATTACKER, models), DEFENDER)
    shot = get_shot_kind(game, ATTACKER)

    def compute_die_distribution(model_count: int) -> np.ndarray:
        return make_bernoulli(compute_kill_probability(get_casualty_armour(scenario, DEFENDER, model_count), shot))

    return apply_volleys(int(target.models), [compute_die_distribution] * dice)
