"""Opponents as objects, swapped during training, and in other processes."""

import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AsyncVectorEnv
from gymnasium.wrappers import RecordEpisodeStatistics
from helpers.envs import (
    DUEL,
    ENV_ID,
    LastOption,
    assert_equal,
    create_untrained_policy,
    make_env,
    make_vector_env,
    play_to_end,
    sample_legal_actions,
)
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor

from flyer_agents import FlyerVecEnv
from flyer_agents.policy.storage import save_network
from flyer_env import FlyerError, View, load_player
from flyer_env.bots.weighted import WeightedPlayer, load_shipped_weights


@pytest.fixture(scope="module")
def policy_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("opponents") / "policy.safetensors"
    save_network(path, create_untrained_policy(width=256).network, {})
    return path


@pytest.mark.parametrize("name", ["scripted-v1", "greedy"])
def test_a_bot_plays_the_same_inside_the_driver_as_outside_it(name):
    outside = WeightedPlayer(name, weights=load_shipped_weights("sortie", name)[None])
    envs = [make_env(scenario="sortie/skirmish", opponent=opponent) for opponent in (name, outside)]
    assert_equal(*([env.reset(seed=2), *play_to_end(env)] for env in envs))


def test_an_opponent_gets_views_with_previews_and_a_seed_each_episode():
    class InspectingPlayer(LastOption):
        seeds = ()

        def seed(self, seed):
            self.seeds += (seed,)

        def act(self, view):
            assert type(view) is View
            assert view.side == 1
            assert view.options()[0].preview
            return super().act(view)

    opponent = InspectingPlayer()
    env = make_env(opponent=opponent, seat=0, previews=False)
    for seed in (0, 1, 0):
        env.reset(seed=seed)
        play_to_end(env)
    assert env.unwrapped.opponent is opponent
    assert opponent.calls
    assert opponent.seeds[-3] == opponent.seeds[-1] != opponent.seeds[-2]


@pytest.mark.parametrize("action", [95, -1, -2, -3])
def test_an_opponents_illegal_action_raises_and_is_no_forfeit(action):
    class IllegalPlayer:
        def act_batch(self, choices):
            return np.full(len(choices.games), action)

        def act(self, view):
            return action

    env = make_env(on_illegal="forfeit")
    env.reset(seed=0)
    env.unwrapped.opponent = IllegalPlayer()
    with pytest.raises(FlyerError, match="IllegalPlayer"):
        play_to_end(env)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("first", ["scripted", "random"])
@pytest.mark.parametrize("second", ["greedy", "random", "policy file", "object"])
def test_set_opponent_takes_effect_immediately(first, second, policy_file):
    source = {"policy file": policy_file, "object": LastOption()}.get(second, second)
    position = make_env(seat=0)
    position.reset(seed=0)
    swapped, direct = (RecordEpisodeStatistics(make_env(opponent=one, previews=False)) for one in (first, source))
    for env in (swapped, direct):
        env.reset(seed=0, options={"position": position.unwrapped.game})
    swapped.get_wrapper_attr("set_opponent")(source)
    assert_equal(*([step[:4] for step in play_to_end(env)] for env in (swapped, direct)))


def test_a_failed_set_opponent_keeps_the_opponent():
    env = make_env()
    with pytest.raises(FlyerError):
        env.set_wrapper_attr("opponent", "nobody")
    env.set_wrapper_attr("opponent", opponent := load_player("random"))
    assert env.unwrapped.opponent is opponent
    envs = VecMonitor(FlyerVecEnv(3, DUEL))
    envs.set_attr("opponent", opponent)
    with pytest.raises(FlyerError, match="nobody"):
        envs.env_method("set_opponent", "nobody", indices=[0])
    assert envs.get_attr("opponent") == [opponent] * 3


def create_env_factories(opponent):
    """Return two env factories that a spawned worker can unpickle without importing the tests."""
    return [partial(gymnasium.make, ENV_ID, scenario=DUEL, opponent=opponent)] * 2


def assert_equal_in_lockstep(pair, swap, masks):
    rng = np.random.default_rng(0)
    try:
        for opponent in (None, "scripted", create_untrained_policy()):
            for envs in pair if opponent else ():
                getattr(envs, swap)("set_opponent", opponent)
            for _ in range(25):
                actions = sample_legal_actions(rng, masks())
                steps = [envs.step(actions) for envs in pair]
                assert_equal(*([observation, reward.tolist(), *rest] for observation, reward, *rest in steps))
    finally:
        pair[1].close()


@pytest.mark.parametrize("context", ["fork", "spawn"])
@pytest.mark.slow
def test_async_vector_env_plays_the_same_games(context, policy_file):
    pair = make_vector_env(2, opponent=policy_file), AsyncVectorEnv(create_env_factories(policy_file), context=context)
    assert_equal(*(envs.reset(seed=0) for envs in pair))
    assert_equal_in_lockstep(pair, "call", pair[0].action_masks)


@pytest.mark.parametrize("context", ["fork", "spawn"])
@pytest.mark.slow
def test_subproc_vec_env_plays_the_same_games(context, policy_file):
    pair = FlyerVecEnv(2, DUEL, policy_file), SubprocVecEnv(create_env_factories(policy_file), context)
    for envs in pair:
        envs.seed(0)
    assert_equal(*(envs.reset() for envs in pair))
    assert_equal_in_lockstep(pair, "env_method", pair[0].action_masks)


@pytest.mark.slow
def test_a_forked_policy_does_not_wait_for_threads_that_its_parent_started(policy_file, tmp_path):
    program = f"""
import gymnasium, torch
torch.set_num_threads(2)
(torch.ones(1000, 1000) @ torch.ones(1000, 1000)).exp().sum()
make = lambda: gymnasium.make({ENV_ID!r}, scenario={DUEL!r}, opponent={str(policy_file)!r})
envs = gymnasium.vector.AsyncVectorEnv([make], context="fork")
try:
    envs.reset_async(seed=0)
    info = envs.reset_wait(timeout=30)[1]
    for _ in range(20):
        envs.step_async(info["action_mask"].argmax(axis=1))
        info = envs.step_wait(timeout=30)[-1]
except BaseException:
    envs.processes[0].kill()
    raise
envs.close()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=100, cwd=tmp_path)
