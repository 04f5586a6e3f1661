"""A user's bot: what it observes, and the errors that its faults cause."""

import json
import pickle
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from helpers import own_bots
from helpers.own_bots import First, find_line_number

from flyer_agents import match
from flyer_env import Game, PlayerError, View

SCENARIO = "sortie/duel"
FAULTS = {
    "Raises": ("failed: ValueError: attempt to get argmax of an empty sequence", find_line_number("# raises")),
    "Exits": ("failed: SystemExit: 3", find_line_number("# exits")),
    "Illegal": (
        "illegal move: 77 is not legal for the decision 'order'; legal: [",
        find_line_number('round 2."""') + 2,
    ),
    "ReturnsTheOption": ("not an option's `action`", find_line_number('round 2."""') + 2),
}


def play_match(bot):
    match(First(), bot, SCENARIO, games=4, seed=5)


def play_env(bot):
    env = gymnasium.make("flyer_env:Flyer-v0", scenario=SCENARIO, opponent=bot)
    info = env.reset(seed=5)[1]
    while info["action_mask"].any():
        info = env.step(info["action_mask"].argmax())[-1]


def play_vector_env(bot):
    envs = gymnasium.make_vec("flyer_env:Flyer-v0", num_envs=3, scenario=SCENARIO, opponent=bot)
    info = envs.reset(seed=5)[1]
    for _ in range(500):
        info = envs.step(info["action_mask"].argmax(axis=1))[-1]


FOR_EACH_INTERFACE = pytest.mark.parametrize("play", [play_match, play_env, play_vector_env])


def assert_seed_reproduces(error):
    """Assert that the error's seed reproduces its game when both sides select the first option."""
    seed = int(re.search(r"sortie/duel, seed (\d+)\.", str(error))[1])
    game, expected = Game(SCENARIO, seed), error.game
    while (game.round, game.side, game.decision) != (expected.round, expected.side, expected.decision):
        game.step(game.mask.argmax())
    assert (seed, game.to_dict()) == (error.seed, expected.to_dict())


@FOR_EACH_INTERFACE
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_names_the_bot_its_line_the_decision_and_a_seed_that_reproduces_it(play, name):
    with pytest.raises(PlayerError) as caught:
        play(f"helpers.own_bots:{name}")
    message, (expected_text, line) = str(caught.value), FAULTS[name]
    assert message.startswith(f"the player {name} ")
    assert expected_text in message
    assert f"({own_bots.__file__}, line {line})" in message
    assert f"side {'AB'[caught.value.game.side]}'s decision 'order' in round 2" in message
    assert_seed_reproduces(caught.value)


class FaultyBatchPlayer(First):
    """Calls `fault` in game 1 only, or in game 0 of a batch of one."""

    name = "mine"

    def __init__(self, fault):
        self.fault = fault

    def act_batch(self, choices):
        buffers = choices.buffers
        actions = buffers.actions[choices.games, 0].astype(int)
        ordering = buffers.decision[choices.games] == choices.scenario.rule_set.decisions.index("order")
        for row in np.flatnonzero(ordering & (choices.games == min(1, len(buffers.count) - 1))):
            actions[row] = self.fault()
        return actions


@FOR_EACH_INTERFACE
def test_a_batch_players_error_identifies_the_failing_game(play):
    errors = []
    for fault, expected_text in ((lambda: 1 // 0, "failed: ZeroDivisionError"), (lambda: -5, "move: -5 is not legal")):
        with pytest.raises(PlayerError, match=f"the player mine .*{expected_text}.*test_own_bots.py, line") as caught:
            play(FaultyBatchPlayer(fault))
        assert_seed_reproduces(caught.value)
        errors.append(caught.value)
    assert errors[0].seed == errors[1].seed


def test_a_match_lists_the_actions_so_that_a_random_opponent_need_not_be_replayed():
    with pytest.raises(PlayerError) as caught:
        match("random", own_bots.Raises(), SCENARIO, games=6)
    seed, actions = re.search(r"Game\(scenario, seed=(\d+)\) through (.*)", str(caught.value)).groups()
    game = Game(SCENARIO, int(seed))
    for action in json.loads(actions):
        game.step(action)
    assert game.to_dict() == caught.value.game.to_dict()
    assert isinstance(caught.value.__cause__, ValueError)


def test_the_error_reports_a_starting_position_and_survives_pickling():
    env = gymnasium.make("flyer_env:Flyer-v0", scenario=SCENARIO, opponent=own_bots.Illegal(), seat=1)
    with pytest.raises(PlayerError, match="sortie/duel, from a position, seed") as caught:
        env.reset(seed=0, options={"position": {"scenario": SCENARIO, "round": 2}})
    error = pickle.loads(pickle.dumps(caught.value))
    reproduced = Game.from_dict({"scenario": SCENARIO, "round": 2, "seed": error.seed})
    assert (str(error), error.game.to_dict()) == (str(caught.value), reproduced.to_dict())


@FOR_EACH_INTERFACE
def test_a_bot_sees_labels_and_previews_but_no_game(play):
    class InspectingPlayer(First):
        seen = 0

        def act(self, view):
            assert type(view) is View
            assert not view._state["rng_state"].any()
            option = view.options()[0]
            assert option.label
            assert "threat" in option.preview
            self.seen += 1
            if self.seen == 10:
                raise KeyboardInterrupt  # It must propagate, not become a PlayerError.
            return option.action

    with pytest.raises(KeyboardInterrupt):
        play(InspectingPlayer())


@pytest.mark.slow
def test_the_cli_imports_a_bot_from_the_working_directory_and_reports_its_line_without_a_traceback(tmp_path):
    (tmp_path / "mine.py").write_text("class Bot:\n    def act(self, view):\n        return view.optoins()\n")
    # -P: as for the installed command, Python itself does not search the working directory.
    command = [sys.executable, "-P", "-m", "flyer_agents.cli", "match", "mine:Bot", "random", "--games", "2"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search(r"flyer: the player Bot failed: AttributeError: .*mine\.py, line 3\)\n.*seed \d+", result.stderr)
    assert "Traceback" not in result.stderr
