"""Damaged weights files are refused, with or without a checksum."""

import shutil
from pathlib import Path

import pytest
from helpers.training import TINY_RECIPE, remove_header_keys

from flyer_agents import train
from flyer_agents.policy import champion
from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.policy.storage import load_network, save_network
from flyer_env import FlyerError, load_player
from flyer_env.rules import get_rule_set

STORED = Path(__file__).parents[1] / "stored" / "data"
BLOCK_BYTES = 4096


def find_data_offset(content):
    return 8 + int.from_bytes(content[:8], "little")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["policy.safetensors", "checkpoint.safetensors"])
def test_a_flipped_bit_or_an_edited_header_fails_the_checksum(tmp_path, name):
    path = train(TINY_RECIPE, out=tmp_path).folder / name
    content = path.read_bytes()
    variants = [content.replace(b'steps\\": 1024', b'steps\\": 1025')]
    for offset in range(find_data_offset(content), len(content), len(content) // 20):
        variants.append(content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :])
    for variant in variants:
        path.write_bytes(variant)
        with pytest.raises(FlyerError, match="checksum"):
            load_player(path)


@pytest.mark.parametrize(
    "source",
    [
        STORED / "run-v1" / "policy.safetensors",
        STORED / "run-v2" / "policy.safetensors",
        champion.get_weights_path("champion-v3", "zoom"),
    ],
    ids=["run-v1", "run-v2", "zoom"],
)
def test_any_zeroed_block_is_detected_without_a_checksum(tmp_path, source):
    content, path = source.read_bytes(), tmp_path / "policy.safetensors"
    for offset in range(find_data_offset(content), len(content) - BLOCK_BYTES, BLOCK_BYTES):
        path.write_bytes(content[:offset] + bytes(BLOCK_BYTES) + content[offset + BLOCK_BYTES :])
        with pytest.raises(FlyerError, match=r"damaged: .*zero"):
            load_player(path)


@pytest.mark.parametrize("previews", [True, False])
def test_untrained_and_barely_trained_policies_open_without_a_checksum(tmp_path, previews):
    rules, untrained = get_rule_set("sortie"), tmp_path / "untrained.safetensors"
    save_network(untrained, OptionNetwork(NetworkShape.for_rules(rules, 64, 32, previews), rules), {})
    run = train(TINY_RECIPE, out=tmp_path / "run", previews=previews, games=2, rollout=2, steps=1)
    for path in (untrained, run.folder / "checkpoint.safetensors"):
        remove_header_keys(path, "sha256")
        assert load_network(path)[0].shape.previews == previews


@pytest.mark.parametrize("name", champion.DIGESTS)
def test_a_champion_is_verified_against_its_digest(tmp_path, monkeypatch, name):
    version, _, rules = name.rpartition("-")
    path = Path(shutil.copy(champion.get_weights_path(version, rules), tmp_path))
    monkeypatch.setattr(champion, "WEIGHTS_DIRECTORY", tmp_path)
    monkeypatch.setattr(champion, "_load_shipped_network", champion._load_shipped_network.__wrapped__)
    assert load_player(version).get_network(get_rule_set(rules)).shape.rules == rules
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    with pytest.raises(FlyerError, match="SHA-256"):
        load_player(version).get_network(get_rule_set(rules))
