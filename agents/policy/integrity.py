"""Detection of damage in weights files."""

import hashlib
import json
from typing import Any

import numpy as np
import torch

from flyer_env import FlyerError

MIN_ZERO_RUN = 4  # Consecutive values.
MIN_MISMATCHED_ROWS = 8  # A few rows differ in an intact network: decisions with no role train only the bias.
# Stored tensor names. These are initialised at random or positive by construction, so exact zeros are isolated.
_DENSE_TENSORS = (
    "situation.0.weight",
    "situation.0.bias",
    "adjustments.weight",
    "option.weight",
    "critic.0.weight",
    "critic.0.bias",
    "critic.2.weight",
    "critic.2.bias",
    "critic.4.weight",
    "context_scale",
    "option_scale",
)


def compute_checksum(header: dict[str, Any], tensors: dict[str, torch.Tensor]) -> str:
    """Return the SHA-256 of `header` and of each tensor's name, dtype, shape and bytes."""
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {[*tensor.shape]}".encode())
        digest.update(tensor.cpu().numpy().tobytes())
    return digest.hexdigest()


def _find_longest_run(mask: torch.Tensor) -> int:
    """Return the length of the longest run of True in the flattened `mask`."""
    edges = np.flatnonzero(np.diff(mask.numpy().ravel(), prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))


def check_zero_runs(tensors: dict[str, torch.Tensor], previews: bool) -> None:
    """Raise FlyerError for zeros that training cannot produce. For files that have no checksum.

    The base weights (stored as `habits.weight`) and the hypernetwork's bias (`adjustments.bias`) start at zero
    and stay zero where they get no gradient. Row i of one and value i of the other share their gradient, so each
    is checked against the other. That needs `previews`:
    without them, a long range of actions may occur only in decisions with no role.
    """
    for name, tensor in tensors.items():
        if name.endswith(_DENSE_TENSORS) and (length := _find_longest_run(tensor == 0)) >= MIN_ZERO_RUN:
            raise FlyerError(f"the file is damaged: {name} has {length} consecutive zeros")
        if previews and name.endswith("habits.weight") and tensor.any():
            bias_name = name.replace("habits.weight", "adjustments.bias")
            if _find_longest_run(tensor.any(dim=1) != (tensors[bias_name] != 0)) >= MIN_MISMATCHED_ROWS:
                raise FlyerError(f"the file is damaged: part of {name} or {bias_name} is zeroed")
