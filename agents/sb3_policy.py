"""The option-scoring network as a policy class for sb3-contrib's `MaskablePPO`.

Files written by `MaskablePPO.save` refer to this module by path, so it must not move.
"""

import copy
import os
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast, override

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule

from flyer_env import FlyerError
from flyer_env.envs import validate_choice
from flyer_env.rules import RULE_SETS, get_rule_set
from flyer_env.simulation import Buffers

from .policy.defaults import CONTEXT_WIDTH, OPTION_WIDTH
from .policy.network import NetworkShape, OptionNetwork
from .policy.packing import RaggedBatch, pack_decisions
from .policy.player import DEFAULT_TEMPERATURE, PolicyPlayer
from .policy.storage import save_network

_OBSERVATION_KEYS = ("game", "units", "summary", "previews")
# By observation key: the prefix of features that are 0 or 1, and that of features that are never negative.
_FLAG_PREFIXES = {"game": "decision_", "units": "acting", "previews": "role_"}
_NON_NEGATIVE_PREFIXES = {"summary": "waiting"}
_MASKED_LOGIT = -1e8  # The logit of an illegal action, as in sb3-contrib.


@cache
def _find_columns(rules: str, key: str, prefix: str) -> list[int]:
    return [index for index, name in enumerate(get_rule_set(rules).features[key].names) if name.startswith(prefix)]


def _check_raw_observations(rules: str, arrays: dict[str, np.ndarray]) -> None:
    """Raise FlyerError if a wrapper has rescaled the observations, which a saved player reads raw."""
    for key, prefix in (_FLAG_PREFIXES | _NON_NEGATIVE_PREFIXES).items():
        # One action's preview is enough, since normalisation shifts them all.
        rows = arrays[key][:, 0] if key == "previews" else arrays[key]
        values = rows[..., _find_columns(rules, key, prefix)]
        if ((values != 0) & (values != 1) if key in _FLAG_PREFIXES else values < 0).any():
            raise FlyerError(
                f"OptionPolicy needs raw observations, but {key!r} has been normalised or rescaled; "
                "use VecNormalize(norm_obs=False)"
            )


def _pack_dense(rules: str, observation: dict[str, torch.Tensor], legal: np.ndarray) -> RaggedBatch:
    """Pack dense observations, first compacting each decision's legal previews to the layout of `Buffers`."""
    arrays = {key: observation[key].detach().float().cpu().contiguous().numpy() for key in _OBSERVATION_KEYS}
    _check_raw_observations(rules, arrays)
    dense, count = arrays["previews"], legal.sum(axis=1)
    arrays["previews"] = np.empty(dense.shape, np.float32)
    arrays["previews"][np.arange(legal.shape[1]) < count[:, None]] = dense[legal]
    buffers = cast(Buffers, SimpleNamespace(arrays=arrays, count=count))
    return pack_decisions(get_rule_set(rules), [(buffers, np.arange(len(legal)))])


class OptionPolicy(MaskableMultiInputActorCriticPolicy):
    """A policy for `MaskablePPO(OptionPolicy, env)`. Pass its arguments in `policy_kwargs`.

    It derives the legal actions from the previews, so it acts legally even without action masks.
    """

    def __init__(
        self,
        observation_space: spaces.Dict,
        action_space: spaces.Space,
        lr_schedule: Schedule,
        rules: str = "sortie",
        context_width: int = CONTEXT_WIDTH,
        option_width: int = OPTION_WIDTH,
        **kwargs: Any,
    ) -> None:
        features = get_rule_set(validate_choice("rule set", rules, RULE_SETS)).features
        subspaces = getattr(observation_space, "spaces", {})
        for key in _OBSERVATION_KEYS:
            if key not in subspaces or subspaces[key].shape[-1] != len(features[key].names):
                raise FlyerError(f"OptionPolicy needs the dict observations of a {rules} scenario, with previews=True")
        self.settings = {"rules": rules, "context_width": context_width, "option_width": option_width}
        self.shape = NetworkShape.for_rules(get_rule_set(rules), context_width, option_width)
        super().__init__(observation_space, action_space, lr_schedule, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = OptionNetwork(self.shape, get_rule_set(self.shape.rules))
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self.settings

    def _pack_observation(self, obs: Any) -> tuple[RaggedBatch, torch.Tensor]:
        """Return the packed legal options and the (decisions, actions) mask of legal actions."""
        legal = obs["previews"].abs().amax(dim=2) > 0
        legal[:, 0] |= ~legal.any(dim=1)  # A terminal observation has no options, but may need a value.
        return _pack_dense(self.shape.rules, obs, legal.cpu().numpy()).to(self.device), legal

    def _build_distribution(self, packed: RaggedBatch, legal: torch.Tensor, masks: Any) -> MaskableDistribution:
        logits = torch.full(legal.shape, _MASKED_LOGIT, device=self.device).masked_scatter(legal, self.network(packed))
        distribution = self.action_dist.proba_distribution(action_logits=logits)
        if masks is not None:
            distribution.apply_masking(masks)
        return distribution

    @override
    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        packed, legal = self._pack_observation(obs)
        distribution = self._build_distribution(packed, legal, action_masks)
        actions = distribution.get_actions(deterministic=deterministic)
        return actions, self.network.estimate_values(packed.context)[:, None], distribution.log_prob(actions)

    @override
    def evaluate_actions(
        self, obs: Any, actions: torch.Tensor, action_masks: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor | None]:
        packed, legal = self._pack_observation(obs)
        distribution = self._build_distribution(packed, legal, action_masks)
        values = self.network.estimate_values(packed.context)[:, None]
        return values, distribution.log_prob(actions), distribution.entropy()

    @override
    def get_distribution(self, obs: Any, action_masks: np.ndarray | None = None) -> MaskableDistribution:
        return self._build_distribution(*self._pack_observation(obs), action_masks)

    @override
    def predict_values(self, obs: Any) -> torch.Tensor:
        return self.network.estimate_values(self._pack_observation(obs)[0].context)[:, None]

    def player(self, name: str = "policy", temperature: float = DEFAULT_TEMPERATURE) -> PolicyPlayer:
        """Return a player with a frozen copy of the current network."""
        return PolicyPlayer(copy.deepcopy(self.network).cpu(), name, temperature=temperature)

    def save_player(self, path: str | os.PathLike[str]) -> None:
        """Save the network as a `.safetensors` file that is accepted wherever a player is."""
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            save_network(Path(path), self.network, {})
        except OSError as error:
            raise FlyerError(f"cannot save a player as {path}: {error.strerror}") from None
