"""The other tests count on an index out of range raising, where it would otherwise read stray bytes."""

import copy
from pathlib import Path

import numba
import pytest
from helpers.random_games import generate_random_scenario

from flyer_env import Game
from flyer_env.core.board import get_model_position, measure_gap_to_point
from flyer_env.core.limits import MAX_MODELS, MAX_UNITS
from flyer_env.core.state import ScenarioData, State
from flyer_env.rules import RULE_SETS


def test_checked_code_is_cached_apart_from_unchecked_code():
    assert Path(numba.config.CACHE_DIR) == Path(__file__).parents[2] / ".numba_cache"


def test_compiled_and_inlined_helpers_check_the_arrays_inside_records():
    @numba.njit
    def call(games, setups, unit, model):
        return measure_gap_to_point(games[0], setups[0], unit, 0, 0), get_model_position(games[0], setups[0], 0, model)

    records = State.zeros(2), ScenarioData.zeros(2)
    assert call(*records, MAX_UNITS - 1, MAX_MODELS - 1) == (0, (0, 0))
    for unit, model in [(MAX_UNITS, 0), (0, MAX_MODELS)]:
        with pytest.raises(IndexError):
            call(*records, unit, model)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_driver_that_games_run_was_compiled_with_the_checks(rules):
    scenario = copy.copy(generate_random_scenario(rules, 0))
    setup = vars(scenario)["data"] = scenario.data.copy()
    setup["objectives"] = 1 << 8  # A ninth objective, which only the helpers under the driver look up.
    with pytest.raises(IndexError):
        Game(scenario, seed=0).observe()
