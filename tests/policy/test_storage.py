"""Loading invalid policy files."""

import json
import os
import pickle

import pytest
import safetensors.torch
import torch

from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.policy.storage import load_network, save_network
from flyer_env import FlyerError, load_player
from flyer_env.rules import get_rule_set


class MkdirOnUnpickle:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_loading_never_unpickles(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(pickle.dumps(MkdirOnUnpickle(tmp_path / "unpickled")))
    with pytest.raises(FlyerError, match="not a flyer-env policy"):
        load_player(tmp_path)
    assert not (tmp_path / "unpickled").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda header, tensors: header.update(format_version=99), "version 99 needs a newer"),
        (lambda header, tensors: header["network"].update(rules="naval"), "'naval' needs a newer"),
        (lambda header, tensors: header["network"]["option_features"].append("luck"), "feature 'luck'"),
        (lambda header, tensors: header["network"].update(option_width=7), "damaged"),
        (lambda header, tensors: header.clear(), "damaged"),
        (lambda header, tensors: tensors.popitem(), "damaged"),
        (lambda header, tensors: tensors["network.option.weight"].fill_(torch.nan), "NaN or infinite"),
    ],
)
def test_damaged_or_newer_policy_is_rejected(tmp_path, damage, message):
    path, rules = tmp_path / "policy.safetensors", get_rule_set("sortie")
    save_network(path, OptionNetwork(NetworkShape.for_rules(rules, 16, 8), rules), {})
    header, tensors = load_network(path)[1], safetensors.torch.load(path.read_bytes())
    damage(header, tensors)
    path.write_bytes(safetensors.torch.save(tensors, {"flyer_env": json.dumps(header)}))
    with pytest.raises(FlyerError, match=message):
        load_player(path)
