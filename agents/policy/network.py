"""The actor-critic network, which scores each legal option from its preview, for armies of any size."""

from typing import Annotated, Any, Self

import torch
from pydantic import Field
from torch import nn

from flyer_env import FlyerError
from flyer_env.rules import RuleSet
from flyer_env.schema import Spec

from .option_scores import compute_option_scores
from .packing import RaggedBatch, get_feature_names

MIN_FEATURE_STD = 0.15
# Adam's step size is equal for all weights, so these gains set the relative learning rates of the two terms.
BASE_GAIN, HYPERNETWORK_GAIN = 3.0, 0.5
Width = Annotated[int, Field(ge=1, le=1024)]
# The name under which each submodule of `OptionNetwork` appears in state dicts, and therefore in stored files.
_STORED_NAMES = {
    "base_weights": "habits",
    "context_encoder": "situation",
    "hypernetwork": "adjustments",
    "option_encoder": "option",
}
_ATTRIBUTE_NAMES = {stored: attribute for attribute, stored in _STORED_NAMES.items()}


class NetworkShape(Spec):
    """The architecture of a network. Inputs are listed by name, so it still loads after features are added."""

    rules: str
    context_features: tuple[str, ...]
    option_features: tuple[str, ...]
    context_width: Width
    option_width: Width
    previews: bool = True
    surroundings: bool = False

    @classmethod
    def for_rules(
        cls, rules: RuleSet, context_width: int, option_width: int, previews: bool = True, surroundings: bool = False
    ) -> Self:
        """Return the shape of a network that reads all current features of `rules`."""
        context_names, option_names = get_feature_names(rules, previews, surroundings)
        return cls(
            rules=rules.name,
            context_features=context_names,
            option_features=option_names,
            context_width=context_width,
            option_width=option_width,
            previews=previews,
            surroundings=surroundings,
        )


def _find_columns(required: tuple[str, ...], available: tuple[str, ...]) -> slice | list[int]:
    if missing := [name for name in required if name not in available]:
        raise FlyerError(f"this policy reads the feature {missing[0]!r}, and so needs a newer flyer-env")
    return slice(None) if required == available else [available.index(name) for name in required]


def _find_prefix_slice(prefix: str, names: tuple[str, ...]) -> slice:
    indices = [index for index, name in enumerate(names) if name.startswith(prefix)]
    return slice(min(indices), max(indices) + 1)


def _rename_submodule(name: str, names: dict[str, str]) -> str:
    submodule, dot, remainder = name.partition(".")
    return names.get(submodule, submodule) + dot + remainder


def get_stored_name(parameter_name: str) -> str:
    """Return the state dict key of a name from `OptionNetwork.named_parameters`."""
    return _rename_submodule(parameter_name, _STORED_NAMES)


def _rename_keys(state: dict[str, Any], prefix: str, names: dict[str, str]) -> None:
    """Rename the keys under `prefix` in place. Their order is preserved, since a policy's hash depends on it."""
    for key in [key for key in state if key.startswith(prefix)]:
        state[prefix + _rename_submodule(key.removeprefix(prefix), names)] = state.pop(key)


def _write_stored_names(module: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    _rename_keys(state, prefix, _STORED_NAMES)


def _read_stored_names(module: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    _rename_keys(state, prefix, _ATTRIBUTE_NAMES)


class OptionNetwork(nn.Module):
    """An actor whose scoring weights come from a hypernetwork, and a separate critic.

    An option's score is a linear function of its features plus the output of one hidden layer. The linear weights,
    hidden biases and output weights are the sum of base weights for the (decision type, role) category and the
    hypernetwork's output for the context.
    """

    def __init__(self, shape: NetworkShape, rules: RuleSet) -> None:
        super().__init__()
        self.shape = shape
        context_names, option_names = get_feature_names(rules, shape.previews, shape.surroundings)
        self.context_columns = _find_columns(shape.context_features, context_names)
        self.option_columns = _find_columns(shape.option_features, option_names)
        input_count, context_width, option_width = len(shape.context_features), shape.context_width, shape.option_width
        feature_count, names = len(shape.option_features), shape.context_features
        self.decision_columns = _find_prefix_slice("decision_", names)
        self.role_columns = _find_prefix_slice("highest_role_" if shape.previews else "acting_role_", names)
        category_count = len(names[self.decision_columns]) * len(names[self.role_columns])
        weight_count = feature_count + 2 * option_width  # Linear weights, hidden biases, output weights.
        self.base_weights = nn.Linear(category_count, weight_count, bias=False)
        self.context_encoder = nn.Sequential(nn.Linear(input_count, context_width), nn.ReLU(inplace=True))
        self.hypernetwork = nn.Linear(context_width, weight_count)
        self.option_encoder = nn.Linear(feature_count, option_width, bias=False)
        value_head = nn.Linear(context_width, 1)
        self.critic = nn.Sequential(
            nn.Linear(input_count, context_width),
            nn.ReLU(inplace=True),
            nn.Linear(context_width, context_width),
            nn.ReLU(inplace=True),
            value_head,
        )
        self.context_mean = nn.Buffer(torch.zeros(input_count))
        self.context_scale = nn.Buffer(torch.ones(input_count))
        self.option_scale = nn.Buffer(torch.ones(feature_count))
        # Near-zero outputs make the initial policy almost uniform.
        for layer in (self.hypernetwork, value_head):
            nn.init.normal_(layer.weight, std=0.005)
            nn.init.zeros_(layer.bias)
        nn.init.zeros_(self.base_weights.weight)
        nn.init.normal_(self.option_encoder.weight, std=0.15)
        self.register_state_dict_post_hook(_write_stored_names)
        self.register_load_state_dict_pre_hook(_read_stored_names)

    def calibrate_inputs(self, sample: RaggedBatch) -> None:
        """Set the input normalisation from the means and standard deviations of `sample`."""
        self.context_mean.copy_(sample.context.mean(0))
        self.context_scale.copy_(1 / sample.context.std(0).clamp(min=MIN_FEATURE_STD))
        self.option_scale.copy_(1 / sample.rows.std(0).clamp(min=MIN_FEATURE_STD))

    def _normalize_context(self, context: torch.Tensor) -> torch.Tensor:
        return (context[:, self.context_columns] - self.context_mean).mul_(self.context_scale)

    def forward(self, packed: RaggedBatch) -> torch.Tensor:
        """Return the logit of each row of `packed`."""
        context, rows = packed.context[:, self.context_columns], packed.rows[:, self.option_columns]
        category = (context[:, self.decision_columns, None] * context[:, None, self.role_columns]).flatten(1)
        embedding = self.context_encoder(self._normalize_context(packed.context))
        base_weights = torch.addmm(self.hypernetwork.bias, category, self.base_weights.weight.T, alpha=BASE_GAIN)
        weights = base_weights.addmm_(embedding, self.hypernetwork.weight.T, alpha=HYPERNETWORK_GAIN)
        scale = nn.functional.pad(self.option_scale, (0, 2 * self.shape.option_width), value=1)
        projected = rows @ (self.option_encoder.weight * self.option_scale).T
        return compute_option_scores(packed, rows, projected, weights.mul_(scale))

    def estimate_values(self, context: torch.Tensor) -> torch.Tensor:
        """Return the expected return of the acting side for each row of `context`."""
        return self.critic(self._normalize_context(context)).squeeze(1)


def compute_log_probabilities(scores: torch.Tensor, packed: RaggedBatch) -> torch.Tensor:
    """Compute the log-softmax of `scores` within each decision's segment."""
    zeros = scores.new_zeros(len(packed.offsets))
    maxima = zeros.scatter_reduce(0, packed.segment_ids, scores.detach(), "amax", include_self=False)
    scores = scores - maxima.index_select(0, packed.segment_ids)
    return scores - zeros.index_add(0, packed.segment_ids, scores.exp()).log().index_select(0, packed.segment_ids)
