"""Per-detachment statistics of a chunk of games, computed from the event logs."""

from enum import IntEnum

import numpy as np

from flyer_env.simulation import MAX_ARMY, MAX_UNITS, EventKind

from .match_spec import Chunk


class TallyColumn(IntEnum):
    """The index of each statistic in the totals of `play_and_tally`."""

    DAMAGE = 0
    SURVIVAL = 1
    OBJECTIVES = 2


_UNIT_IDS = np.arange(MAX_UNITS)


def _compute_objective_shares(states: np.ndarray, scored: np.ndarray, games: np.ndarray) -> np.ndarray:
    """Divide each `scored` objective equally among the scoring side's ground detachments in range of it."""
    grounded = (states["on_table"][games] & ~states["airborne"][games])[:, None] >> _UNIT_IDS & 1
    in_range = states["units"]["near_objectives"][games] >> scored["value"][:, None] & 1
    holding = grounded * in_range * (scored["subject"][:, None] == _UNIT_IDS // MAX_ARMY)
    return (holding / np.maximum(holding.sum(axis=1, keepdims=True), 1)).sum(axis=0)


def play_and_tally(chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
    """Play `chunk`, and return seat 0's points in each game and the (TallyColumn, MAX_UNITS) totals.

    Damage is in the enemy's points, pro rata by wounds. Survival is the fraction of models left.
    """
    games, scenario = chunk.start_games(keep_actions=True), chunk.spec.scenario
    states, profiles = games.runner.states, scenario.data[0]["profiles"]
    points_per_wound = profiles["points"] / np.maximum(profiles["models"] * profiles["wounds"], 1)
    totals = np.zeros((len(TallyColumn), MAX_UNITS))
    while games.submit_actions():
        events, game_indices = games.runner.run_recorded()
        wounds = events[events["kind"] == EventKind.WOUND]
        victims, sources = wounds["subject"], wounds["target"]
        hostile = victims // MAX_ARMY != sources // MAX_ARMY
        totals[TallyColumn.DAMAGE] += np.bincount(sources, points_per_wound[victims] * hostile, MAX_UNITS)
        if (scored := events["kind"] == EventKind.OBJECTIVE).any():
            shares = _compute_objective_shares(states, events[scored], game_indices[scored])
            totals[TallyColumn.OBJECTIVES] += shares * scenario.spec.scoring.objective
    totals[TallyColumn.SURVIVAL] = states["units"]["models"].sum(axis=0) / np.maximum(profiles["models"], 1)
    return np.where(states["winner"] < 0, 0.5, states["winner"] == 0), totals
