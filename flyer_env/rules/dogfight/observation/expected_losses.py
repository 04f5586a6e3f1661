"""The exact expected losses from a volley or a fight, including passengers."""

import numpy as np

from flyer_env.core.limits import MAX_MODELS
from flyer_env.core.transport import get_free_capacity, get_passengers
from flyer_env.jit import HALF, ONE, ZERO, compiled, count_bits, f32, has_bit, i64, inlined, iterate_bits

from ..mechanics.fight_odds import EXPECTED_KILLS, MAX_NET_BONUS, compute_net_bonus
from ..mechanics.odds import compute_kill_probability, get_casualty_armour
from ..state import Component, ScenarioData, Shot, State

MIN_ARMOUR = 2
MAX_TABULATED_DICE = 200  # With this many, 12 models of armour 6+ all die, to within float32 precision.


def _tabulate_volley_kills() -> np.ndarray:
    """Return E[min(kills, limit)], indexed by [re-roll, armour - MIN_ARMOUR, dice, limit]."""
    armours, shots = range(MIN_ARMOUR, 7), (Shot.SHOOTING, Shot.OVERWATCH)
    probability = np.array([[[compute_kill_probability(armour, shot)] for armour in armours] for shot in shots], float)
    table = np.zeros((len(shots), len(armours), MAX_TABULATED_DICE + 1, MAX_MODELS + 1))
    for dice in range(MAX_TABULATED_DICE):
        previous = table[:, :, dice]
        table[:, :, dice + 1, 1:] = probability * (1 + previous[..., :-1]) + (1 - probability) * previous[..., 1:]
    return table.astype(np.float32)


VOLLEY_KILLS = _tabulate_volley_kills()


@inlined
def get_row_index(dice: int, armour: int, shot: int) -> tuple[int, int, int]:
    """Return the index of a volley's row in `VOLLEY_KILLS`. Compiled code cannot return the row itself."""
    return i64(shot == Shot.OVERWATCH), armour - MIN_ARMOUR, min(dice, MAX_TABULATED_DICE)


@compiled
def compute_volley_kills(game: State, scenario: ScenarioData, dice: int, target: int, shot: int, limit: int) -> float:
    """Return E[min(kills, limit)], where `limit` is at most the living models of `target`."""
    profile, models = scenario.profiles[target], game.units[target].models
    armour, attached_armour = get_casualty_armour(scenario, target, models), profile.weapons[Component.ATTACHED].armour
    main_count = models - count_bits(profile.attached)
    if not 0 < main_count < limit or armour == attached_armour:
        return VOLLEY_KILLS[get_row_index(dice, armour, shot)][limit]
    kills, previous_probability = VOLLEY_KILLS[get_row_index(dice, armour, shot)][main_count], ZERO
    for used_dice in range(main_count, dice):  # Condition on the die that kills the last main model.
        main_kills = VOLLEY_KILLS[get_row_index(used_dice, armour, shot)]
        probability = main_kills[main_count] - main_kills[main_count - 1]
        attached_kills = VOLLEY_KILLS[get_row_index(dice - used_dice, attached_armour, shot)]
        kills += (probability - previous_probability) * attached_kills[limit - main_count]
        previous_probability = probability
    return kills


@inlined
def interpolate_lost_capacity(kills_by_limit: np.ndarray, capacity: int, limit: int) -> float:
    """Return E[min(kills * capacity, limit)], where `capacity` is per transport model and `limit` > 0."""
    index = (limit - 1) // capacity
    slope = kills_by_limit[index + 1] - kills_by_limit[index]
    return kills_by_limit[index] * f32(capacity) + slope * f32(limit - index * capacity)


@compiled
def compute_passenger_loss(game: State, scenario: ScenarioData, carrier: int, kills_by_limit: np.ndarray) -> float:
    """Return the expected value of the passengers killed. Spare capacity is lost first, then passengers by id."""
    capacity, limit, loss = scenario.profiles[carrier].capacity, get_free_capacity(game, scenario, carrier), ZERO
    previous = interpolate_lost_capacity(kills_by_limit, capacity, limit) if limit > 0 else ZERO
    for passenger in iterate_bits(get_passengers(game, carrier)):
        limit += game.units[passenger].models
        lost_capacity = interpolate_lost_capacity(kills_by_limit, capacity, limit)
        loss += (lost_capacity - previous) * scenario.profiles[passenger].model_value
        previous = lost_capacity
    return loss * (ONE if has_bit(game.airborne, carrier) else HALF)


@compiled
def compute_volley_loss(game: State, scenario: ScenarioData, dice: int, target: int, shot: int) -> float:
    """Return the expected value that `target` and its passengers lose to `dice` dice."""
    models = game.units[target].models
    loss = compute_volley_kills(game, scenario, dice, target, shot, models) * scenario.profiles[target].model_value
    if has_bit(scenario.transports, target):
        kills_by_limit = VOLLEY_KILLS[get_row_index(dice, get_casualty_armour(scenario, target, models), shot)]
        loss += compute_passenger_loss(game, scenario, target, kills_by_limit)
    return loss


@compiled
def compute_fight_loss(game: State, scenario: ScenarioData, unit_id: int, enemy: int) -> float:
    """Return the expected value that `unit_id` and its passengers lose in a fight with `enemy`."""
    net_bonus = compute_net_bonus(game, scenario, enemy, unit_id)
    kills_by_limit = EXPECTED_KILLS[MAX_NET_BONUS + net_bonus, game.units[enemy].models]
    loss = kills_by_limit[game.units[unit_id].models] * scenario.profiles[unit_id].model_value
    if has_bit(scenario.transports, unit_id):
        loss += compute_passenger_loss(game, scenario, unit_id, kills_by_limit)
    return loss
