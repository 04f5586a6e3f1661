"""The native vector envs play the same games as the libraries' own, step for step."""

from functools import partial

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from helpers.envs import DUEL, OPPONENTS, assert_equal, create_game_at, make_env, make_vector_env, sample_legal_actions
from stable_baselines3.common.vec_env import DummyVecEnv

from flyer_agents import FlyerVecEnv
from flyer_env import FlyerError, IllegalActionError
from flyer_env.envs.vector import FlyerVectorEnv

GAME_COUNT = 4
pytestmark = pytest.mark.filterwarnings("ignore:an illegal action forfeits")


def create_env_pair(mode, **settings):
    sync = SyncVectorEnv([partial(make_env, **settings)] * GAME_COUNT, autoreset_mode=mode)
    return make_vector_env(GAME_COUNT, autoreset_mode=mode, **settings), sync


def sample_mostly_legal_actions(rng, masks):
    return np.where(rng.random(len(masks)) < 0.005, masks.argmin(axis=1), sample_legal_actions(rng, masks))


def call_both(pair, method, *args, **kwargs):
    # SyncVectorEnv takes `reset_mask` out of the options, so it goes second.
    results = [getattr(envs, method)(*args, **kwargs) for envs in pair]
    assert_equal(*results)
    return results[0]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_the_native_env_equals_sync_vector_env(opponent, mode):
    pair = create_env_pair(mode, opponent=OPPONENTS[opponent](), reward="score", on_illegal="forfeit")
    rng, terminations = np.random.default_rng(0), []
    assert isinstance(pair[0], FlyerVectorEnv)
    assert pair[0].observation_space == pair[1].observation_space
    call_both(pair, "reset", seed=7)
    for _ in range(150):
        masks = np.array(call_both(pair, "call", "action_masks"))
        _, _, terminated, _, info = call_both(pair, "step", sample_mostly_legal_actions(rng, masks))
        if terminated.any():
            terminations += info.get("final_info", info)["illegal_action"][terminated].tolist()
            if mode is AutoresetMode.DISABLED:
                (observations, info), expected = (envs.reset(options={"reset_mask": terminated}) for envs in pair)
                # SyncVectorEnv has zeros in the rows of the games that were not reset.
                for key in [key for key in info if not key.startswith("_")]:
                    info[key][~terminated] = 0
                assert_equal((observations, info), expected)
    assert terminations.count(False) >= GAME_COUNT
    assert True in terminations


def test_seeds_options_and_attributes_match_sync_vector_env():
    pair = create_env_pair("NextStep", previews=False, render_mode="ansi")
    call_both(pair, "reset", seed=[5, 5, 9, 1])
    call_both(pair, "reset", seed=[None, 2, None, 2], options={"seat": 1})
    call_both(pair, "reset", options={"position": create_game_at("activate")})
    call_both(pair, "render")
    call_both(pair, "get_attr", "seat")
    call_both(pair, "reset")


def test_a_game_is_independent_of_batch_size_and_thread_count():
    many, few = make_vector_env(200, threads=2), make_vector_env(3)
    masks, rng = many.reset(seed=0)[1]["action_mask"], np.random.default_rng(0)
    few.reset(seed=197)
    for _ in range(80):
        actions = sample_legal_actions(rng, masks)
        observation, reward, _, _, info = many.step(actions)
        masks, last_observations = info["action_mask"], {key: array[-3:] for key, array in observation.items()}
        assert_equal(few.step(actions[-3:])[:2], (last_observations, reward[-3:]))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasiums_statistics_wrapper_counts_the_episodes(mode):
    envs, rng, returns = (
        RecordEpisodeStatistics(make_vector_env(GAME_COUNT, autoreset_mode=mode)),
        np.random.default_rng(0),
        [],
    )
    info = envs.reset(seed=0)[1]
    for _ in range(100):
        _, reward, terminated, _, info = envs.step(sample_legal_actions(rng, info["action_mask"]))
        returns += reward[terminated].tolist()
    assert list(envs.return_queue) == returns != []


def test_one_rejected_action_changes_no_game():
    pair = make_vector_env(GAME_COUNT), make_vector_env(GAME_COUNT)
    actions = call_both(pair, "reset", seed=0)[1]["action_mask"].argmax(axis=1)
    with pytest.raises(IllegalActionError, match="game 3: 95 is not legal"):
        pair[0].step([*actions[:3], 95])
    for invalid_actions in (actions[:3], actions.astype(float), actions[:, None]):
        with pytest.raises(FlyerError, match="actions must be 4 integers"):
            pair[0].step(invalid_actions)
    call_both(pair, "step", actions)


def test_invalid_calls_are_rejected():
    for settings in ({"games": 0}, {"games": 2, "autoreset_mode": "later"}, {"games": 2, "threads": 0}):
        with pytest.raises(FlyerError):
            make_vector_env(**settings)
    envs = make_vector_env(2, autoreset_mode="Disabled", on_illegal="forfeit")
    for call in (lambda: envs.step([0, 0]), lambda: envs.reset(options={"reset_mask": [True, False]})):
        with pytest.raises(ResetNeeded):
            call()
    for arguments in ({"seed": [1]}, {"seed": [1, -1]}, {"seed": 0.5}, {"options": {"reset_mask": [0, 1]}}):
        with pytest.raises(FlyerError):
            envs.reset(**arguments)
    envs.reset(seed=0)
    envs.step([95, 95])
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_the_sb3_env_equals_dummy_vec_env(opponent):
    settings = {"scenario": DUEL, "opponent": OPPONENTS[opponent](), "reward": "score", "on_illegal": "forfeit"}
    pair = FlyerVecEnv(GAME_COUNT, **settings), DummyVecEnv([partial(make_env, **settings)] * GAME_COUNT)
    rng, terminations = np.random.default_rng(0), 0
    for envs in pair:
        envs.seed(3)
        envs.set_options([{"seat": 1}, {"seat": 0}, {}, {"position": create_game_at("order")}])
    call_both(pair, "reset")
    for _ in range(100):
        masks = np.array(call_both(pair, "env_method", "action_masks"))
        terminations += call_both(pair, "step", sample_mostly_legal_actions(rng, masks))[2].sum()
        assert_equal(pair[0].reset_infos, pair[1].reset_infos)
    call_both(pair, "get_attr", "seat", indices=[2, 0])
    assert terminations >= GAME_COUNT
