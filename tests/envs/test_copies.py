"""An adapter returns new arrays, and a copy of an adapter continues identically."""

import copy
import pickle

import numpy as np
import pytest
from helpers.envs import DUEL, OPPONENTS, assert_equal, find_arrays, make_env, make_vector_env, sample_legal_actions

from flyer_agents import FlyerVecEnv
from flyer_env import aec_env

ADAPTERS = {
    "single": make_env,
    "next step": lambda **settings: make_vector_env(3, **settings),
    "same step": lambda **settings: make_vector_env(3, autoreset_mode="SameStep", **settings),
    "sb3": lambda **settings: FlyerVecEnv(3, DUEL, **settings),
    "aec": lambda opponent, **settings: aec_env(DUEL, **settings),
}
COPY_METHODS = {"deepcopy": copy.deepcopy, "pickle": lambda env: pickle.loads(pickle.dumps(env))}


def create_started_env(kind, opponent="scripted"):
    env = ADAPTERS[kind](opponent=opponent, reward="score")
    if kind == "sb3":
        env.seed(0)
    env.reset(**{} if kind == "sb3" else {"seed": 0})
    return env


def iterate_steps(kind, env, count):
    rng = np.random.default_rng(count)
    for _ in range(count):
        if kind == "aec":
            env.step(sample_legal_actions(rng, env.last()[0]["action_mask"]))
            result = env.last()
        else:
            result = env.step(sample_legal_actions(rng, env.unwrapped.action_masks()))
        yield result
        if kind in ("single", "aec") and result[2]:
            env.reset()


@pytest.mark.parametrize("kind", ADAPTERS)
def test_returned_arrays_are_not_shared(kind):
    expected = list(iterate_steps(kind, create_started_env(kind), 80))
    for index, result in enumerate(iterate_steps(kind, create_started_env(kind), 80)):
        assert_equal(result, expected[index])
        for array in find_arrays(result):
            array[...] = 1


@pytest.mark.parametrize("copy_method", COPY_METHODS)
@pytest.mark.parametrize(
    ("kind", "opponent"), [*((kind, "scripted") for kind in ADAPTERS), *(("single", name) for name in OPPONENTS)]
)
def test_a_mid_game_copy_continues_identically_and_independently(kind, opponent, copy_method):
    env = create_started_env(kind, OPPONENTS[opponent]())
    list(iterate_steps(kind, env, 17))
    duplicate = COPY_METHODS[copy_method](env)
    assert_equal(list(iterate_steps(kind, duplicate, 90)), list(iterate_steps(kind, env, 90)))


@pytest.mark.parametrize("copy_method", COPY_METHODS)
def test_an_env_can_be_copied_before_its_first_reset(copy_method):
    env = make_env()
    assert_equal(COPY_METHODS[copy_method](env).reset(seed=0), env.reset(seed=0))
