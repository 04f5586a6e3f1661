"""Compares an option's preview features with the mean of simulated outcomes. It is rule-neutral.

    outcomes = simulate_option(game, option.action, {"turn": [STRAIGHT_ON], "target": select_first_legal})
    assert_preview_matches(option, ground_damage=outcomes.get_value_lost(target_id))

The core plays forced decisions, so a game can run past the effect under test before it reaches a decision
at which to stop. Build positions in which nothing else damages the measured units in that interval.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flyer_env import Batch

GAME_COUNT = 4000
MAX_STANDARD_ERRORS = 4.5
ROUNDING_TOLERANCE = 1e-4
MAX_STEP_COUNT = 500
STOP = -1  # From a selector: do not step this game again.

# Actions in order of preference, or a function from the batch to one action per game.
Selector = Sequence[int] | Callable[[Batch], np.ndarray]


@dataclass(frozen=True)
class Outcomes:
    """The state record before an option, and the records of the simulated games where they stopped."""

    initial_state: np.void
    final_states: np.ndarray
    data: np.void

    def get_wound_fraction_lost(self, unit_id):
        """Return, per game, the fraction of its initial wounds that `unit_id` lost."""
        initial_wounds = int(self.initial_state["units"]["wounds"][unit_id])
        return 1 - self.final_states["units"]["wounds"][:, unit_id] / initial_wounds

    def get_value_lost(self, *unit_ids):
        """Return, per game, the value that `unit_ids` lost, pro rata by wounds as in previews."""
        values = self.initial_state["units"]["models"] * self.data["profiles"]["model_value"]
        return sum(self.get_wound_fraction_lost(unit_id) * values[unit_id] for unit_id in unit_ids)


def select_first_legal(batch):
    """Select the lowest legal action of each game."""
    return batch.mask.argmax(axis=1)


def _select_actions(batch, selector):
    if callable(selector):
        return selector(batch)
    is_legal = batch.mask[:, list(selector)]
    return np.where(is_legal.any(axis=1), np.asarray(selector)[is_legal.argmax(axis=1)], STOP)


def simulate_option(
    position, action, continuation: Mapping[str, Selector] | None = None, game_count=GAME_COUNT, seed=0
):
    """Play `action` in `game_count` copies of `position`, each with its own dice stream.

    `continuation` holds selectors by decision name, for both sides. A game stops when it ends, at a decision
    that has no selector, when none of a selector's actions is legal, or when a selector returns `STOP`.
    """
    batch = Batch.from_position(position, game_count, seed)
    initial_state, decisions = batch.states[:1].copy()[0], position.scenario.rule_set.decisions
    actions, is_running = np.full(game_count, action), np.ones(game_count, bool)
    for _ in range(MAX_STEP_COUNT):
        batch.step(actions[is_running], where=is_running)
        actions = np.full(game_count, STOP)
        is_running &= batch.states["over"] == 0
        for decision, selector in (continuation or {}).items():
            is_selected = is_running & (batch.decision == decisions.index(decision))
            if is_selected.any():
                actions[is_selected] = _select_actions(batch, selector)[is_selected]
        is_running &= actions != STOP
        if not is_running.any():
            return Outcomes(initial_state, batch.states.copy(), position.scenario.data[0])
    raise AssertionError(f"the continuation did not stop within {MAX_STEP_COUNT} steps")


def assert_preview_matches(option, **samples_by_feature):
    """Assert that each named feature of `option` equals the mean of its per-game samples.

    The tolerance is `MAX_STANDARD_ERRORS` standard errors of that mean. A scalar is an exact expected value.
    """
    for feature, samples in samples_by_feature.items():
        samples = np.asarray(samples, float)
        tolerance = MAX_STANDARD_ERRORS * samples.std() / np.sqrt(samples.size) + ROUNDING_TOLERANCE
        assert abs(option.preview[feature] - samples.mean()) <= tolerance, (
            f"{option.label!r}: {feature} is {option.preview[feature]:.4f}, "
            f"but the simulated mean is {samples.mean():.4f} ± {tolerance:.4f}"
        )
