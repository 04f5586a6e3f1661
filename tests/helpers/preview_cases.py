"""Declarative cases for the preview accuracy tests: a position, an option and the outcomes to compare."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from .preview_simulation import STOP, Selector, assert_preview_matches, simulate_option
from .tabletop import ScriptedGame


@dataclass(frozen=True)
class PreviewCase:
    """One option of one decision.

    Attributes:
        option: An action, or keyword arguments for `ScriptedGame.find_option`.
        expected: By feature, a constant or a metric: a function of (outcomes, unit ids by name).
        continuation: Selectors that override the rule set's defaults.
        zero_features: The features whose metric is 0 in every game. Other metrics must not be.
    """

    decision: str
    name: str
    build_game: Callable[[], ScriptedGame]
    option: int | Mapping[str, str]
    expected: Mapping[str, float | Callable]
    continuation: Mapping[str, Selector] = field(default_factory=dict)
    zero_features: tuple[str, ...] = ()

    def __str__(self):
        return f"{self.decision}-{self.name}"


def measure_value_lost(*names):
    return lambda outcomes, ids: outcomes.get_value_lost(*(ids[name] for name in names))


def measure_wound_fraction_lost(name):
    return lambda outcomes, ids: outcomes.get_wound_fraction_lost(ids[name])


def measure_value_traded(own_name, enemy_name):
    return lambda outcomes, ids: outcomes.get_value_lost(ids[enemy_name]) - outcomes.get_value_lost(ids[own_name])


def measure_final_value(name):
    return lambda outcomes, ids: (
        outcomes.final_states["units"]["models"][:, ids[name]] * outcomes.data["profiles"]["model_value"][ids[name]]
    )


def measure_final_y(name):
    """Return a metric of the unit's final y, scaled as in seat 0's features."""
    return lambda outcomes, ids: outcomes.final_states["units"]["y"][:, ids[name]] / outcomes.data["half_depth"]


def measure_at_objective(name):
    return lambda outcomes, ids: outcomes.final_states["units"]["near_objectives"][:, ids[name]] != 0


def measure_objectives_scored(outcomes, ids):
    """Return the number of objectives that seat 0 scored, in games without casualties."""
    score_change = outcomes.final_states["score"][:, 0] - outcomes.initial_state["score"][0]
    return score_change / outcomes.data["objective_score"]


def _limit_to_round(selector, last_round):
    def select_actions(batch):
        if callable(selector):
            actions = selector(batch)
        else:
            actions = np.select([batch.mask[:, action] for action in selector], selector, STOP)
        return np.where(batch.states["round"] <= last_round, actions, STOP)

    return select_actions


def check_preview_case(case, default_continuation):
    """Play the case's option and the rest of the round, and compare its preview with the outcomes."""
    scripted_game = case.build_game()
    assert scripted_game.game.decision == case.decision
    if isinstance(case.option, int):
        (option,) = (option for option in scripted_game.game.options() if option.action == case.option)
    else:
        option = scripted_game.find_option(**case.option)
    continuation = {
        decision: _limit_to_round(selector, max(scripted_game.game.round, 1))
        for decision, selector in {**default_continuation, **case.continuation}.items()
    }
    outcomes = simulate_option(scripted_game.game, option.action, continuation)
    samples = dict(case.expected)
    for feature, metric in case.expected.items():
        if callable(metric):
            samples[feature] = metric(outcomes, scripted_game.ids)
            assert np.any(samples[feature]) == (feature not in case.zero_features), feature
    assert_preview_matches(option, **samples)
