"""Truncated rollouts of `scripted` against itself from determinised positions, played in the compiled driver."""

from dataclasses import replace

import numpy as np

from flyer_env.scenario import Scenario
from flyer_env.simulation import MAX_ARMY, MAX_UNITS, Command, Runner
from flyer_env.simulation.game import View, determinise_states

from .weighted import BASELINE_NAME, load_shipped_weights

BOTH_SIDES = 0b11
_SIGN_FOR_SIDE_0 = np.where(np.arange(MAX_UNITS) < MAX_ARMY, -1, 1)


def _get_rollout_runner(scenario: Scenario, last_round: int, capacity: int) -> Runner:
    """Return this thread's cached runner for `capacity` games that end after `last_round`."""
    runners = vars(scenario.thread_local).setdefault("rollouts", {})
    if (last_round, capacity) not in runners:
        truncated = replace(scenario, spec=scenario.spec.model_copy(update={"rounds": last_round}))
        runner = runners[last_round, capacity] = Runner(truncated, capacity, previews=False, threads=1, restart=False)
        runner.policy_weights[:] = load_shipped_weights(scenario.rule_set.name, BASELINE_NAME)
        runner.policy_states["sides"] = BOTH_SIDES
    return runners[last_round, capacity]


def _estimate_leads(runner: Runner, games: int) -> np.ndarray:
    """Return side 0's lead, with wounded models counted pro rata and the dice residual as a control variate."""
    states, scenario_data = runner.states[:games], runner.scenario.data[0]
    units, profiles = states["units"], scenario_data["profiles"]
    points_per_wound = profiles["points"] / np.maximum(profiles["models"] * profiles["wounds"], 1)
    wounds_taken = units["models"] * profiles["wounds"] - units["wounds"]
    unscored = (wounds_taken * (points_per_wound * _SIGN_FOR_SIDE_0)).sum(axis=1) * scenario_data["destroyed_score"]
    dice_residual = runner.buffers.dice_residual[:games] * runner.scenario.stake
    return states["score"][:, 0] - states["score"][:, 1] + unscored - dice_residual


def compute_rollout_leads(
    view: View, actions: np.ndarray, rng_states: np.ndarray, horizon: int, capacity: int
) -> np.ndarray:
    """Return the acting side's lead after each rollout, with shape (actions, rng_states).

    Args:
        view: The position to start from.
        actions: The first actions to compare.
        rng_states: Common random numbers: every action gets the same dice and hidden state from each one.
        horizon: The number of rounds to play, including the current one.
        capacity: The largest number of rollouts that any call requests.
    """
    last_round = view.scenario.spec.rounds
    if view.scenario.rule_set.scores_every_round:
        last_round = min(max(view.round, 1) + horizon - 1, last_round)
    runner = _get_rollout_runner(view.scenario, last_round, capacity)
    rollout_rng_states = np.tile(rng_states, len(actions))
    games = len(rollout_rng_states)
    runner.put(view, slice(games))
    determinise_states(view, runner.states[:games], rollout_rng_states)
    runner.policy_states["rng_state"][:games] = ~rollout_rng_states  # Common tie-breaks, independent of the dice.
    runner.commands[:games], runner.commands[games:] = np.repeat(actions, len(rng_states)), Command.SKIP
    runner.run_on_this_thread()
    return (1 - 2 * view.side) * _estimate_leads(runner, games).reshape(len(actions), -1)
