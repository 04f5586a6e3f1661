"""Pretrained policies shipped with the package. The files of a released version never change."""

from functools import cache, partial
from pathlib import Path
from typing import override

from flyer_env.rules import RuleSet

from .network import OptionNetwork
from .player import NetworkPlayer
from .storage import load_network

WEIGHTS_DIRECTORY = Path(__file__).parents[1] / "weights"
# (version, rule set) pairs that reuse an earlier version's network, because retraining did not improve on it.
INHERITED_VERSIONS = {("champion-v3", "sortie"): "champion-v2"}
LATEST_VERSION = "champion-v3"
# The SHA-256 of each released file that holds no checksum of its own.
DIGESTS = {
    "champion-v1-dogfight": "8e7bbd6eb409b056b980573bd7db14f3fb9c63acb6580118df212d8b499429b4",
    "champion-v1-sortie": "d0f0ff0f32653b9c2327f8d7311537ec656c99ade094cc7da66e9afd6bf268a9",
    "champion-v1-zoom": "a7727c2785fa1c0a7b1f19ffcbbb6f066e5a05d3a8b235cfcfa2f20d6dfb6dbb",
    "champion-v2-dogfight": "f5bd2e3b2bf0bdc14e531d8cacc5d8139bc608152a344ae2fa4a6d3ce2b84903",
    "champion-v2-sortie": "083cfea7a0704c8282c9851959a47270f7505d469257bdbf06be5068754d4cab",
    "champion-v2-zoom": "10d8b4fca7d2baf4d6cf6d1ee4747b6aa5f7799cfb695da8e6777d3194be4e05",
    "champion-v3-dogfight": "df028726d2413065f1c8a71767e9f57a809a08fe6508165ea588c91c0b11c483",
    "champion-v3-zoom": "e8b4ea357125dbcbe0fcd5c0d79d868b28cdb53a7eed423a8f36f5fd94c345ed",
}


def get_weights_path(version: str, rules: str) -> Path:
    """Return the path of the weights file that `version` uses for the rule set `rules`."""
    return WEIGHTS_DIRECTORY / f"{INHERITED_VERSIONS.get((version, rules), version)}-{rules}.safetensors"


@cache
def _load_shipped_network(version: str, rules: str) -> OptionNetwork:
    path = get_weights_path(version, rules)
    return load_network(path, DIGESTS.get(path.stem))[0]


class Champion(NetworkPlayer):
    """A pretrained player that loads the network of each scenario's rule set on first use."""

    def __init__(
        self, version: str, seed: int | None = None, temperature: str | float | None = None, level: str | None = None
    ) -> None:
        super().__init__(version, seed, temperature, level)
        self.version = version

    @override
    def get_network(self, rules: RuleSet) -> OptionNetwork:
        return _load_shipped_network(self.version, rules.name)


# Targets of the `flyer_env.players` entry points, which cannot pass an argument.
load_latest = partial(Champion, LATEST_VERSION)
load_v1, load_v2, load_v3 = (partial(Champion, f"champion-v{number}") for number in (1, 2, 3))
