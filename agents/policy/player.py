"""Players that act with a trained network."""

import hashlib
import math
from pathlib import Path
from typing import override

import numpy as np

from flyer_env import FlyerError
from flyer_env.bots import POLICY_FILE, BatchPlayer, DecisionBatch
from flyer_env.rules import RuleSet
from flyer_env.schema import format_unknown_name

from .network import OptionNetwork
from .packing import pack_decisions, sample_options
from .storage import load_network
from .torch_settings import isolate_inference

DEFAULT_TEMPERATURE = 0.0
LEVEL_TEMPERATURES = {"easy": 10.0, "medium": 4.0, "hard": DEFAULT_TEMPERATURE}


def _resolve_temperature(temperature: str | float | None, level: str | None) -> float:
    if level is not None:
        if temperature is not None:
            raise FlyerError(f"give either level or temperature, not both; got {level!r} and {temperature!r}")
        if level.lower() not in LEVEL_TEMPERATURES:
            raise FlyerError(format_unknown_name("level", level, LEVEL_TEMPERATURES))
        return LEVEL_TEMPERATURES[level.lower()]
    try:
        if not 0 <= (number := float(DEFAULT_TEMPERATURE if temperature is None else temperature)) < math.inf:
            raise ValueError
    except ValueError:
        raise FlyerError(f"temperature must be a finite number >= 0, got {temperature!r}") from None
    return number


class NetworkPlayer(BatchPlayer):
    """A player that samples from a network's softmax: as in training at temperature 1, greedily at 0."""

    def __init__(self, name: str, seed: int | None, temperature: str | float | None, level: str | None) -> None:
        super().__init__(seed)
        self.temperature = _resolve_temperature(temperature, level)
        setting = f"level={level.lower()}" if level else f"temperature={self.temperature:g}"
        self.name = f"{name},{setting}" if self.temperature else name

    def get_network(self, rules: RuleSet) -> OptionNetwork:
        """Return the network that plays `rules`."""
        raise NotImplementedError

    def score_options(self, decisions: DecisionBatch) -> tuple[np.ndarray, np.ndarray]:
        """Return the concatenated scores of the legal options, and the offset of each decision's first score."""
        network = self.get_network(rules := decisions.scenario.rule_set)
        shape = network.shape
        packed = pack_decisions(rules, [(decisions.buffers, decisions.games)], shape.previews, shape.surroundings)
        with isolate_inference(device := network.option_encoder.weight.device):
            return network(packed.to(device)).cpu().numpy(), packed.offsets.numpy()

    @override
    def act_batch(self, decisions: DecisionBatch) -> np.ndarray:
        options, _ = sample_options(*self.score_options(decisions), self.draws(decisions), self.temperature)
        return decisions.buffers.actions[decisions.games, options]


class PolicyPlayer(NetworkPlayer):
    """A player with a single network, and therefore a single rule set."""

    def __init__(
        self,
        network: OptionNetwork,
        name: str = "policy",
        seed: int | None = None,
        temperature: str | float | None = None,
        level: str | None = None,
    ) -> None:
        super().__init__(name, seed, temperature, level)
        self.network, self.trained_on, self.needs_previews = network, network.shape.rules, network.shape.previews

    @override
    def get_network(self, rules: RuleSet) -> OptionNetwork:
        if self.trained_on != rules.name:
            raise FlyerError(f"{self.name} was trained on the {self.trained_on} rules, and cannot play {rules.name}")
        return self.network


def load_policy(
    path: Path, seed: int | None = None, temperature: str | float | None = None, level: str | None = None
) -> PolicyPlayer:
    """Load a player from a run directory or `.safetensors` file. Its name ends with a hash of its weights."""
    file = path / POLICY_FILE if path.is_dir() else path
    if not file.is_file():
        raise FlyerError(f"{path} is not a run directory: it has no {POLICY_FILE}")
    network = load_network(file)[0]
    digest = hashlib.sha256(b"".join(weight.numpy().tobytes() for weight in network.state_dict().values()))
    return PolicyPlayer(network, f"{path}@{digest.hexdigest()[:8]}", seed, temperature, level)
