"""Reset options, masks and `info`, in every adapter."""

import numpy as np
import pytest
from helpers.envs import DUEL, make_env, make_vector_env, play_to_end, sample_legal_actions

from flyer_agents import FlyerVecEnv
from flyer_env import FlyerError, aec_env


def reset_sb3_env(options):
    envs = FlyerVecEnv(2, DUEL)
    envs.set_options(options)
    envs.reset()


RESETS = {
    "single": lambda options: make_env().reset(options=options),
    "vector": lambda options: make_vector_env(2).reset(options=options),
    "sb3": reset_sb3_env,
    "sb3 list": lambda options: reset_sb3_env([{}, options]),
    "aec": lambda options: aec_env(DUEL).reset(options=options),
}


def get_signature(info):
    return {key: (type(value), np.shape(value), np.asarray(value).dtype) for key, value in info.items()}


def assert_uniform_infos(infos):
    for info in infos:
        assert get_signature(info) == get_signature(infos[0])
        assert info["action_mask"].any(axis=-1).all()


@pytest.mark.parametrize("adapter", RESETS)
def test_an_unknown_reset_option_is_rejected(adapter):
    with pytest.raises(FlyerError, match="unknown reset option 'postion'; did you mean 'position'"):
        RESETS[adapter]({"postion": None})
    RESETS[adapter]({"position": None, "minari_autoseed": False})


@pytest.mark.parametrize(
    ("adapter", "options"), [("aec", {"seat": 0}), ("single", {"reset_mask": [True]}), ("vector", 5), ("aec", 5)]
)
def test_options_that_an_adapter_cannot_apply_are_rejected(adapter, options):
    with pytest.raises(FlyerError, match="option"):
        RESETS[adapter](options)


def test_the_single_env_has_uniform_infos_and_no_empty_mask():
    env = make_env()
    assert env.unwrapped.action_masks().any()
    infos = [env.reset(seed=0)[1], *(step[4] for step in play_to_end(env))]
    assert_uniform_infos(infos)
    assert env.unwrapped.action_masks().nonzero()[0].tolist() == [0]
    assert {(info["winner"], info["illegal_action"]) for info in infos[:-1]} == {(-1, False)}
    assert infos[0]["score"].tolist() == [0, 0] != infos[-2]["score"].tolist()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_the_vector_env_has_uniform_infos_and_no_empty_mask(mode):
    envs, rng, episode_count = make_vector_env(3, autoreset_mode=mode), np.random.default_rng(0), 0
    assert envs.action_masks().any(axis=1).all()
    infos = [envs.reset(seed=0)[1]]
    while episode_count < 6:
        assert (envs.action_masks() == infos[-1]["action_mask"]).all()
        _, _, terminated, _, info = envs.step(sample_legal_actions(rng, infos[-1]["action_mask"]))
        infos.append({key: value for key, value in info.items() if "final_" not in key})
        episode_count += terminated.sum()
        if mode == "Disabled" and terminated.any():
            infos.append(envs.reset(options={"reset_mask": terminated})[1])
    assert_uniform_infos(infos)


def test_the_sb3_env_has_uniform_infos_and_no_empty_mask():
    envs, rng, episode_count = FlyerVecEnv(3, DUEL), np.random.default_rng(0), 0
    envs.reset()
    infos = [*envs.reset_infos]
    while episode_count < 6:
        _, _, dones, step_infos = envs.step(sample_legal_actions(rng, envs.action_masks()))
        episode_count += dones.sum()
        for info, done in zip(step_infos, dones, strict=True):
            assert info.pop("TimeLimit.truncated") is False
            assert (info.pop("terminal_observation", None) is not None) == done
        infos += step_infos
    assert_uniform_infos(infos)


def test_the_aec_env_has_uniform_infos():
    env, rng = aec_env(DUEL), np.random.default_rng(0)
    env.reset(seed=0)
    expected = get_signature(env.last()[4])
    for agent in env.agent_iter():
        _, _, terminated, _, info = env.last()
        assert (get_signature(info), f"player_{info['seat']}") == (expected, agent)
        env.step(None if terminated else sample_legal_actions(rng, info["action_mask"]))
