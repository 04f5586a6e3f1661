"""The SplitMix64 generator, whose state is one uint64 that grows by `RNG_INCREMENT` for each draw."""

from collections.abc import Callable
from typing import Any

import numpy as np

from flyer_env.jit import inlined

_u64: Callable[[int], int] = np.uint64  # type: ignore[assignment]
RNG_INCREMENT, _MIX_1, _MIX_2 = map(_u64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_27, _30, _32 = map(_u64, (27, 30, 32))


@inlined
def mix_splitmix64(rng_state: Any) -> Any:
    """Return 32 random bits for `rng_state`."""
    bits = (rng_state ^ (rng_state >> _30)) * _MIX_1
    return ((bits ^ (bits >> _27)) * _MIX_2) >> _32


@inlined
def sample_uniform(rng_state: Any) -> tuple[Any, Any]:
    """Return the next RNG state, and a uniform sample from [0, 1)."""
    rng_state += RNG_INCREMENT
    return rng_state, mix_splitmix64(rng_state) / 2**32
