"""Training that starts from an existing policy."""

import json
import shutil

import pytest
import torch
from helpers.training import TINY_RECIPE, read_metric

from flyer_agents import match, train
from flyer_agents.cli import main
from flyer_agents.policy.storage import load_network
from flyer_env import load_player
from flyer_env.rules import get_rule_set
from flyer_env.scenario import read_template

SORTIE = get_rule_set("sortie")


@pytest.mark.slow
def test_fine_tuning_starts_at_champion_strength_without_modifying_the_champion(tmp_path):
    champion = load_player("champion").get_network(SORTIE).option_encoder.weight.clone()
    (tmp_path / "mine.yaml").write_text(read_template("sortie/skirmish").replace("rounds: 5", "rounds: 4"))
    flags = f"--from champion --scenario {tmp_path}/mine.yaml --steps 1 --threads 1 --out {tmp_path}/run"
    assert main(["train", *flags.split()]) == 0
    assert match(tmp_path / "run", "scripted", tmp_path / "mine.yaml", 200).score > 0.55
    assert [*read_metric(tmp_path / "run", "train/learning_rate").values()] == pytest.approx([5e-4])
    assert not torch.equal(load_network(tmp_path / "run" / "policy.safetensors")[0].option_encoder.weight, champion)
    assert torch.equal(load_player("champion").get_network(SORTIE).option_encoder.weight, champion)


def test_fine_tuning_keeps_the_network_shape_and_resumes_without_the_start_policy(tmp_path):
    first = train(TINY_RECIPE, out=tmp_path / "first", context_width=16, option_width=8)
    second = train(TINY_RECIPE, out=tmp_path / "second", start=first)
    shutil.rmtree(first.folder)
    assert train(out=second.folder, resume=True, steps=2048).steps == 2048
    assert json.loads((second.folder / "settings.json").read_text())["recipe"]["context_width"] == 16


def test_fine_tuning_loads_the_start_policy_once(tmp_path, monkeypatch):
    start, paths = train(TINY_RECIPE, out=tmp_path / "start"), []
    monkeypatch.setattr(
        "flyer_agents.policy.player.load_network", lambda path: paths.append(path) or load_network(path)
    )
    train(TINY_RECIPE, out=tmp_path / "run", start=start)
    assert paths == [start.folder / "policy.safetensors"]


def test_policy_without_surroundings_can_be_fine_tuned(tmp_path):
    run = train(TINY_RECIPE, out=tmp_path, start="champion-v1")
    assert not load_player(run).network.shape.surroundings
    assert match(run, "random", "sortie/duel", 100).score > 0.9
