"""Engagement, pinning and close combat."""

import numpy as np

from flyer_env.core.board import apply_wound, get_ground_mask
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import TOLERANCE
from flyer_env.core.ground_paths import find_units_within
from flyer_env.core.unit_ids import get_enemy_mask, get_side_mask
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits, make_bit

from ..state import ENGAGEMENT_ZONE, ScenarioData, State

CHARGE_BONUS = 1
MAX_ADVANTAGE = 11  # With this CAF advantage, a model cannot lose or tie.
_TWO_DICE_PMF = np.convolve(np.ones(6), np.ones(6)) / 36
_MARGIN_PMF = np.pad(np.convolve(_TWO_DICE_PMF, _TWO_DICE_PMF), 1)
# The probability of winning a pair, indexed by CAF advantage + MAX_ADVANTAGE.
WIN_PROBABILITY = (np.cumsum(_MARGIN_PMF) - _MARGIN_PMF).astype(np.float32)


@compiled
def update_pins(game: State, scenario: ScenarioData) -> None:
    """Recompute `engaged` and `pinned` from the units' engagements."""
    game.pinned = 0
    for unit_id in iterate_bits(game.engaged):
        enemies = game.units[unit_id].engaged_with
        if not enemies:
            game.engaged &= ~make_bit(unit_id)
        elif has_bit(scenario.infantry, unit_id) or enemies & ~scenario.infantry:
            game.pinned |= make_bit(unit_id)


@compiled
def disengage_unit(game: State, scenario: ScenarioData, unit_id: int) -> None:
    """End all of the unit's engagements."""
    if has_bit(game.engaged, unit_id):
        for enemy in iterate_bits(game.units[unit_id].engaged_with):
            game.units[enemy].engaged_with &= ~make_bit(unit_id)
        game.units[unit_id].engaged_with = 0
        update_pins(game, scenario)


@compiled
def engage_charger(game: State, scenario: ScenarioData, charger: int) -> None:
    """Engage the enemies in the charger's zone. This follows Overwatch, so a target fires before it is pinned."""
    if has_bit(game.on_table, charger):
        unit = game.units[charger]
        zone = scenario.profiles[charger].radius + ENGAGEMENT_ZONE - TOLERANCE
        unit.engaged_with = find_units_within(
            game, scenario, get_ground_mask(game) & get_enemy_mask(charger), unit.x, unit.y, zone
        )
        for enemy in iterate_bits(unit.engaged_with):
            game.units[enemy].engaged_with |= make_bit(charger)
        game.engaged |= make_bit(charger) | unit.engaged_with
        game.charged |= make_bit(charger)
        update_pins(game, scenario)


@inlined
def count_fight_pairs(game: State, first: int, second: int) -> int:
    """Return the number of opposed rolls in a fight: one for each model of the larger detachment."""
    return max(game.units[first].models, game.units[second].models)


@compiled
def roll_fight_total(game: State, scenario: ScenarioData, log: EventLog, unit_id: int) -> int:
    """Roll 2D6 and add the unit's CAF and charge bonus."""
    dice = roll_die(game, log, EventKind.FIGHT_ROLL, unit_id, 0) + roll_die(game, log, EventKind.FIGHT_ROLL, unit_id, 0)
    return dice + scenario.profiles[unit_id].caf + CHARGE_BONUS * has_bit(game.charged, unit_id)


@compiled
def resolve_fights(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Resolve every engagement, in the army order of the side with the Initiative."""
    for first in iterate_bits(game.engaged & get_side_mask(game.initiative)):
        for second in iterate_bits(game.units[first].engaged_with):
            if not has_bit(game.units[first].engaged_with, second):
                continue
            record_event(log, EventKind.FIGHT, first, second, 0, 0)
            for _ in range(count_fight_pairs(game, first, second)):
                margin = roll_fight_total(game, scenario, log, first) - roll_fight_total(game, scenario, log, second)
                if margin:
                    winner, loser = (first, second) if margin > 0 else (second, first)
                    apply_wound(game, scenario, log, winner, loser)
                    if not has_bit(game.on_table, loser):
                        disengage_unit(game, scenario, loser)
                        break
