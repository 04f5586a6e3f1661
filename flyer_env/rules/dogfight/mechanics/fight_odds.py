"""Close-combat bonuses and expected kills, shared by the rules and the previews."""

import numpy as np

from flyer_env.core.limits import MAX_MODELS
from flyer_env.jit import compiled, count_bits, inlined
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.distributions import compute_repeated_sum, make_bernoulli

from ..state import Component, ScenarioData, State
from .odds import get_living_models

MAX_ASSAULT_BONUS = 4
MAX_NET_BONUS = MAX_ASSAULT_BONUS + 1
# The minimum roll for a kill, by margin from 1 to 5 or more.
WINNER_KILL_ROLLS = np.array([4, 3, 3, 2, 2])
LOSER_KILL_ROLLS = np.array([4, 4, 5, 5, 6])


@inlined
def get_kill_roll(margin: int) -> int:
    """Return the minimum roll for a kill. `margin` is positive for the winner and negative for the loser."""
    column = min(abs(margin), len(WINNER_KILL_ROLLS)) - 1
    return WINNER_KILL_ROLLS[column] if margin > 0 else LOSER_KILL_ROLLS[column]


def _tabulate_fight_kills() -> np.ndarray:
    """Return the expected kills, indexed by [net bonus + MAX_NET_BONUS, own models, enemy models]."""
    counts = np.arange(MAX_MODELS + 1)
    kills_by_roll = {
        required_roll: [
            compute_repeated_sum(make_bernoulli(get_roll_probability(required_roll)), models, MAX_MODELS)
            @ np.minimum.outer(counts, counts)
            for models in counts.tolist()
        ]
        for required_roll in range(2, 7)
    }
    differences = np.subtract.outer(range(6), range(6)).ravel()
    table = [
        np.mean([kills_by_roll[get_kill_roll(margin)] for margin in differences + net_bonus if margin], axis=0)
        for net_bonus in range(-MAX_NET_BONUS, MAX_NET_BONUS + 1)
    ]
    return np.array(table, np.float32)


EXPECTED_KILLS = _tabulate_fight_kills()


@inlined
def compute_total_assault(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the sum of the assault values of the living models of `unit_id`."""
    profile, models = scenario.profiles[unit_id], get_living_models(game, unit_id)
    main_assault = count_bits(models & ~profile.attached) * profile.weapons[Component.MAIN].assault
    return main_assault + count_bits(models & profile.attached) * profile.weapons[Component.ATTACHED].assault


@compiled
def compute_fight_bonus(game: State, scenario: ScenarioData, unit_id: int, enemy: int) -> int:
    """Return the bonus to the roll of `unit_id` for higher total assault and for fewer blast markers."""
    own_assault = compute_total_assault(game, scenario, unit_id)
    enemy_assault = compute_total_assault(game, scenario, enemy)
    bonus = int(game.units[enemy].markers > game.units[unit_id].markers)
    if own_assault > enemy_assault:
        for multiple in range(1, MAX_ASSAULT_BONUS + 1):
            bonus += own_assault >= multiple * enemy_assault
    return bonus


@inlined
def compute_net_bonus(game: State, scenario: ScenarioData, unit_id: int, enemy: int) -> int:
    """Return the bonus of `unit_id` minus that of `enemy`."""
    return compute_fight_bonus(game, scenario, unit_id, enemy) - compute_fight_bonus(game, scenario, enemy, unit_id)


@compiled
def compute_expected_kills(game: State, scenario: ScenarioData, unit_id: int, enemy: int) -> tuple[float, float]:
    """Return the expected kills of `unit_id` and of `enemy` in a fight between them."""
    net_bonus = compute_net_bonus(game, scenario, unit_id, enemy)
    own_count, enemy_count = game.units[unit_id].models, game.units[enemy].models
    own_kills = EXPECTED_KILLS[MAX_NET_BONUS + net_bonus, own_count, enemy_count]
    return own_kills, EXPECTED_KILLS[MAX_NET_BONUS - net_bonus, enemy_count, own_count]
