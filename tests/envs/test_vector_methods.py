"""The native vector envs implement their base classes' methods as the libraries' own classes do."""

from functools import partial

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv
from gymnasium.wrappers import vector as vector_wrappers
from helpers.envs import DUEL, LastOption, assert_equal, make_env, make_vector_env, sample_legal_actions
from stable_baselines3.common import vec_env

from flyer_agents import FlyerVecEnv
from flyer_env import FlyerError

GAME_COUNT = 3


def create_sb3_pair(**settings):
    dummy = vec_env.DummyVecEnv([lambda: make_env(**settings).unwrapped] * GAME_COUNT)
    pair = FlyerVecEnv(GAME_COUNT, DUEL, on_illegal="raise", **settings), dummy
    call_both(pair, "seed", 3)
    return pair


def create_gymnasium_pair(**settings):
    return make_vector_env(GAME_COUNT, **settings), SyncVectorEnv([partial(make_env, **settings)] * GAME_COUNT)


def call_both(pair, method_name, *args, **kwargs):
    results = [getattr(envs, method_name)(*args, **kwargs) for envs in pair]
    assert_equal(*results)
    return results[0]


def step_both(pair, step_count=60):
    rng = np.random.default_rng(0)
    for _ in range(step_count):
        call_both(pair, "step", sample_legal_actions(rng, pair[0].unwrapped.action_masks()))


def test_sb3_attributes_are_those_of_the_selected_games():
    pair = create_sb3_pair()
    call_both(pair, "reset")
    for name in ("action_masks", "set_opponent", "reset", "step", "render", "close", "seat", "np_random"):
        assert call_both(pair, "has_attr", name)
    for name in ("missing", "num_envs"):
        assert not call_both(pair, "has_attr", name)
    for name in ("seat", "np_random_seed", "metadata", "render_mode"):
        for indices in (None, 1, [2, 0], [-1], []):
            call_both(pair, "get_attr", name, indices)
    assert pair[0].get_attr("observation_space") == pair[1].get_attr("observation_space")
    assert_equal(*(envs.get_attr("action_masks", 1)[0]() for envs in pair))
    call_both(pair, "set_attr", "label", "default")
    call_both(pair, "set_attr", "label", "changed", [0, -1])
    assert call_both(pair, "get_attr", "label") == ["changed", "default", "changed"]
    with pytest.raises(IndexError):
        pair[0].set_attr("label", "out of range", [0, GAME_COUNT])
    assert pair[0].get_attr("label", 0) == ["changed"]


def test_sb3_env_method_resets_and_steps_the_selected_games():
    pair = create_sb3_pair()
    call_both(pair, "env_method", "reset", seed=1)
    call_both(pair, "env_method", "reset", seed=8, options={"seat": 1}, indices=[2])
    (mask,) = call_both(pair, "env_method", "action_masks", indices=2)
    call_both(pair, "env_method", "step", mask.argmax(), indices=2)
    call_both(pair, "env_method", "get_wrapper_attr", "seat")
    step_both(pair)


def test_sb3_games_can_have_different_opponents():
    pair = create_sb3_pair(previews=False, opponent="random")
    call_both(pair, "reset")
    call_both(pair, "env_method", "set_opponent", "scripted", indices=[0])
    call_both(pair, "set_attr", "opponent", opponent := LastOption(), 2)
    assert [player is opponent for player in pair[0].get_attr("opponent")] == [False, False, True]
    step_both(pair)
    call_both(pair, "env_method", "set_opponent", "greedy")
    step_both(pair)


def test_sb3_rendering_returns_each_image_and_their_tiling():
    pair = create_sb3_pair(render_mode="rgb_array")
    call_both(pair, "reset")
    assert call_both(pair, "get_images")[2].shape == (768, 1280, 3)
    assert call_both(pair, "render").shape == (2 * 768, 2 * 1280, 3)
    assert pair[0].metadata["render_fps"] == pair[1].metadata["render_fps"]
    with pytest.warns(UserWarning, match="render mode"):
        assert pair[0].render("ansi") is None
    with pytest.raises(FlyerError, match="share one render_mode"):
        pair[0].set_attr("render_mode", "ansi", 0)
    pair[0].set_attr("render_mode", "ansi")
    assert pair[0].render()[2].startswith("Round 0")
    with pytest.warns(UserWarning, match="rgb_array"):
        assert pair[0].get_images() == [None] * GAME_COUNT
    call_both(pair, "env_method", "close")
    call_both(pair, "close")


@pytest.mark.parametrize(
    "wrapper",
    [
        vec_env.VecNormalize,
        vec_env.VecCheckNan,
        partial(vec_env.VecFrameStack, n_stack=2),
        partial(vec_env.VecExtractDictObs, key="game"),
    ],
)
def test_sb3_wrappers_give_the_same_results(wrapper):
    pair = [wrapper(envs) for envs in create_sb3_pair()]
    call_both(pair, "reset")
    assert call_both(pair, "has_attr", "action_masks")
    step_both(pair)


def test_gymnasium_attributes_have_a_value_for_each_game():
    pair = create_gymnasium_pair()
    call_both(pair, "reset", seed=[4, 9, 2])
    assert call_both(pair, "get_attr", "np_random_seed") == (4, 9, 2)
    for name in ("observation_space", "action_space"):
        assert pair[0].get_attr(name) == pair[1].get_attr(name)
    call_both(pair, "set_attr", "label", ["a", "b", "c"])
    assert call_both(pair, "get_attr", "label") == ("a", "b", "c")
    with pytest.raises(FlyerError, match="3 items"):
        pair[0].set_attr("label", ["a"])
    call_both(pair, "set_attr", "opponent", ["random", "greedy", "random"])
    call_both(pair, "call", "reset", seed=5)
    step_both(pair)
    call_both(pair, "close")
    assert pair[0].closed


def test_an_assigned_np_random_seeds_the_games():
    pair = make_vector_env(8), make_vector_env(8)
    for envs in pair:
        envs.np_random = np.random.default_rng(0)
    call_both(pair, "reset")
    step_both(pair, 20)


@pytest.mark.parametrize(
    "wrapper",
    [
        vector_wrappers.DictInfoToList,
        vector_wrappers.FlattenObservation,
        vector_wrappers.NormalizeReward,
        partial(vector_wrappers.FilterObservation, filter_keys=["game"]),
        lambda envs: vector_wrappers.NormalizeObservation(vector_wrappers.FlattenObservation(envs)),
    ],
)
def test_gymnasium_wrappers_give_the_same_results(wrapper):
    pair = [wrapper(envs) for envs in create_gymnasium_pair()]
    call_both(pair, "reset", seed=0)
    step_both(pair)
