"""A model that `MaskablePPO.save` wrote under a released version, with its outputs on stored observations."""

from pathlib import Path

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO

from flyer_agents import OptionPolicy

DATA = Path(__file__).parent / "data"


def test_stored_model_loads_and_predicts_the_same_actions_and_values():
    model = MaskablePPO.load(DATA / "maskable-ppo-v1.zip", device="cpu")
    assert type(model.policy) is OptionPolicy
    with np.load(DATA / "maskable-ppo-v1.npz") as stored, torch.no_grad():
        observation = {key: stored[key] for key in model.observation_space.spaces}
        actions, _ = model.predict(observation, deterministic=True)
        values = model.policy.predict_values(model.policy.obs_to_tensor(observation)[0])
        assert actions.tolist() == stored["expected_actions"].tolist()
        assert values.ravel().tolist() == pytest.approx(stored["expected_values"].tolist(), abs=1e-5)
