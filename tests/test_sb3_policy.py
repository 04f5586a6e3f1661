"""sb3-contrib's unmodified MaskablePPO, with its own policy and with `OptionPolicy`."""

import random

import numpy as np
import pytest
import torch
from helpers.envs import DUEL, make_env, sample_legal_actions
from helpers.random_games import generate_random_scenario
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

from flyer_agents import FlyerVecEnv, OptionPolicy, match
from flyer_env import Batch, FlyerError, builtin_scenarios, load_player
from flyer_env.bots import DecisionBatch

ENVS = {
    "plain": make_env,
    "dummy": lambda: make_vec_env(make_env, 2),
    "native": lambda: FlyerVecEnv(2, DUEL, on_illegal="raise"),
}


@pytest.mark.parametrize("env", ENVS)
@pytest.mark.parametrize("policy", ["MultiInputPolicy", OptionPolicy])
def test_training_needs_no_wrapper_and_takes_no_illegal_action(policy, env):
    model = MaskablePPO(policy, ENVS[env](), n_steps=64, n_epochs=1, seed=0)
    before = model.policy.parameters_to_vector()
    after = model.learn(128).policy.parameters_to_vector()
    assert np.isfinite(after).all()
    assert (after != before).any()


@pytest.fixture(scope="module")
def trained():
    envs = VecMonitor(FlyerVecEnv(64, DUEL, "random", reward="score", on_illegal="raise"))
    settings = {"n_steps": 32, "batch_size": 512, "n_epochs": 2, "learning_rate": 3e-3, "gamma": 1}
    model = MaskablePPO(OptionPolicy, envs, seed=0, policy_kwargs={"option_width": 16}, **settings)
    untrained = model.policy.player()
    return model.learn(30_000), untrained


@pytest.mark.slow
def test_option_policy_learns_and_its_snapshot_is_frozen(trained):
    model, untrained = trained
    after, before = (match(candidate, "random", DUEL, 400).score for candidate in (model.policy.player(), untrained))
    assert after > max(before + 0.15, 0.8)


@pytest.mark.slow
def test_saved_player_and_reloaded_model_match_the_models_actions(trained, tmp_path):
    model, batch, rng = trained[0], Batch(DUEL, 16, seed=0), np.random.default_rng(0)
    model.policy.save_player(tmp_path / "new directory" / "mine.safetensors")
    model.save(tmp_path / "model.zip")
    states = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    player = load_player(f"{tmp_path}/new directory/mine.safetensors,temperature=0")
    assert states == (random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist())
    reloaded = MaskablePPO.load(tmp_path / "model.zip")
    for _ in range(60):
        actions = player.act_batch(DecisionBatch(batch.scenario, batch.buffers, np.arange(batch.games)))
        for candidate, masks in ((model, batch.mask.copy()), (reloaded, None)):
            assert (candidate.predict(batch.observation, action_masks=masks, deterministic=True)[0] == actions).all()
        batch.step(sample_legal_actions(rng, batch.mask))


def test_option_policy_acts_legally_under_a_callback_without_masks():
    callback = EvalCallback(Monitor(make_env()), n_eval_episodes=2, eval_freq=64, deterministic=False, verbose=0)
    MaskablePPO(OptionPolicy, make_env(), n_steps=64, n_epochs=1, seed=0).learn(64, callback)
    assert -1 <= callback.last_mean_reward <= 1


@pytest.mark.parametrize(
    "scenario", [*builtin_scenarios(), *(generate_random_scenario("sortie", seed) for seed in range(4))], ids=str
)
def test_legal_actions_are_those_with_a_preview(scenario):
    """`OptionPolicy` relies on this, and SB3 would sample any action from an empty mask."""
    batch, rng = Batch(scenario, 8, seed=0), np.random.default_rng(0)
    for _ in range(400):
        assert (batch.observation["previews"].any(axis=2) == batch.mask).all()
        assert batch.mask.any(axis=1).all()
        batch.step(sample_legal_actions(rng, batch.mask))


@pytest.mark.slow
def test_option_policy_applies_a_narrower_float_mask_and_values_a_terminal_observation(trained):
    policy, batch = trained[0].policy, Batch(DUEL, 4, seed=0)
    observation, chosen = policy.obs_to_tensor(batch.observation)[0], batch.mask.argmax(axis=1)
    masks = torch.eye(96)[chosen]
    assert policy.evaluate_actions(observation, torch.as_tensor(chosen), masks)[1].tolist() == [0] * 4
    observation["previews"].zero_()
    assert policy.predict_values(observation).isfinite().all()


@pytest.mark.parametrize("env_count", [1, 4])
@pytest.mark.parametrize("keys", [None, ["game"], ["units"], ["summary"], ["previews"]], ids=str)
def test_option_policy_rejects_normalised_observations(keys, env_count):
    envs = VecNormalize(FlyerVecEnv(env_count, DUEL, "random"), norm_obs_keys=keys)
    with pytest.raises(FlyerError, match=r"raw observations.*norm_obs=False"):
        MaskablePPO(OptionPolicy, envs, n_steps=64, n_epochs=1, seed=0).learn(64)


@pytest.mark.parametrize("rules", ["sortie", "zoom", "dogfight"])
def test_option_policy_accepts_normalised_rewards(rules):
    envs = VecNormalize(FlyerVecEnv(8, f"{rules}/skirmish", "random"), norm_obs=False)
    model = MaskablePPO(
        OptionPolicy, envs, n_steps=192, batch_size=512, n_epochs=1, seed=0, policy_kwargs={"rules": rules}
    )
    assert model.learn(1).num_timesteps == 8 * 192


@pytest.mark.slow
def test_option_policy_reports_missing_previews_and_unwritable_paths(trained, tmp_path):
    with pytest.raises(FlyerError, match="previews=True"):
        MaskablePPO(OptionPolicy, make_env(previews=False))
    (tmp_path / "file").touch()
    with pytest.raises(FlyerError, match="cannot save"):
        trained[0].policy.save_player(tmp_path / "file" / "mine.safetensors")
