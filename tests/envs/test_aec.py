"""PettingZoo's turn-based interface."""

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from helpers.envs import DUEL, assert_equal, create_game_at, sample_legal_actions
from pettingzoo.test import api_test, seed_test

from flyer_env import FlyerError, IllegalActionError, aec_env

AGENTS = ["player_0", "player_1"]


@pytest.mark.parametrize("settings", [{}, {"scenario": DUEL, "reward": "score", "previews": False}])
def test_the_env_passes_pettingzoos_tests(settings):
    api_test(aec_env(**settings), num_cycles=500)
    seed_test(lambda: aec_env(**settings), num_cycles=100)


@pytest.mark.parametrize("reward", ["result", "score"])
def test_each_agent_sees_its_game_and_collects_its_rewards_once(reward):
    env, rng, totals = aec_env(DUEL, reward=reward), np.random.default_rng(0), dict.fromkeys(AGENTS, 0)
    env.reset(seed=1)
    for agent in env.agent_iter():
        observation, agent_reward, terminated, truncated, info = env.last()
        totals[agent] += agent_reward
        game, waiting = env.game, AGENTS[1 - AGENTS.index(agent)]
        assert (terminated, truncated) == (game.over, False)
        assert_equal(observation["observation"], game.observe(AGENTS.index(agent)))
        assert_equal(observation["action_mask"], game.mask.astype(np.int8))
        assert_equal(observation["action_mask"], info["action_mask"])
        assert env.observe(waiting) in env.observation_space(waiting)
        assert not env.observe(waiting)["action_mask"].any()
        env.step(None if terminated else sample_legal_actions(rng, observation["action_mask"]))
    lead = (game.score[0] - game.score[1]) / game.scenario.stake
    assert lead != 0
    assert totals["player_0"] == pytest.approx(np.sign(lead) + lead * (reward == "score"))
    assert totals["player_1"] == pytest.approx(-totals["player_0"])


def test_an_agent_never_observes_the_others_hidden_orders():
    game, seen = create_game_at("order"), []
    other = AGENTS[1 - game.side]
    for option in game.options()[:2]:
        env = aec_env(DUEL)
        env.reset(seed=0, options={"position": game})
        env.step(option.action)
        seen.append({agent: env.observe(agent)["observation"] for agent in AGENTS})
    assert_equal(seen[0][other], seen[1][other])
    assert not np.array_equal(seen[0][AGENTS[game.side]]["units"], seen[1][AGENTS[game.side]]["units"])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("reward", "loss"), [("result", 1), ("score", 2)])
def test_a_forfeit_is_zero_sum(reward, loss, seed):
    env = aec_env(DUEL, reward=reward)
    env.reset(seed=seed)
    loser = env.agent_selection
    with pytest.warns(UserWarning, match="forfeits"):
        env.step(95)
    for agent in env.agent_iter():
        _, agent_reward, terminated, truncated, info = env.last()
        assert (agent_reward, terminated, truncated) == (-loss if agent == loser else loss, True, False)
        assert (info["illegal_action"], info["winner"]) == (True, 1 - AGENTS.index(loser))
        env.step(None)


def test_invalid_calls_are_rejected():
    env = aec_env(DUEL, on_illegal="raise", render_mode="ansi")
    for call in (lambda: env.step(0), lambda: env.observe("player_0"), env.render):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=0)
    for action in (95, None):
        with pytest.raises(IllegalActionError):
            env.step(action)
    with pytest.raises(FlyerError, match="agent"):
        env.observe("player_2")
    assert env.render().startswith("Round 0")
