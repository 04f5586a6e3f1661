"""Seeds, and the RNG states derived from them. A state is one uint64, so each game has its own."""

import operator
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from flyer_env.core.rng import sample_uniform
from flyer_env.jit import kernel
from flyer_env.support.errors import FlyerError

_AUXILIARY_XOR_MASK = np.uint64(0xD1B54A32D192ED03)
# SeedSequence appends the spawn key to the seed's 32-bit words. No multi-word integer has a most significant
# word of 0, so a key that ends in 0 gives entropy that no game seed of any size can equal.
_IMAGINED_SPAWN_KEY = (1, 0)


def validate_seed(seed: Any) -> int | None:
    """Return `seed` as a non-negative int or None, or raise `FlyerError`."""
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise FlyerError(f"seed must be a non-negative integer, got {seed!r}")
    return None if seed is None else operator.index(seed)


def create_rng_states(seed: int | Iterable[int] | None, game_count: int) -> np.ndarray:
    """Derive `game_count` RNG states from one seed, or from one seed for each game.

    The first state that a seed gives does not depend on `game_count`.
    """
    return _generate_rng_states(seed, game_count, ())


def create_imagined_rng_states(seed: int | Iterable[int] | None, game_count: int) -> np.ndarray:
    """Derive RNG states as `create_rng_states` does, but independent of its states for every seed."""
    return _generate_rng_states(seed, game_count, _IMAGINED_SPAWN_KEY)


def _generate_rng_states(seed: int | Iterable[int] | None, game_count: int, spawn_key: tuple[int, ...]) -> np.ndarray:
    if not isinstance(seed, Iterable):
        sequence = np.random.SeedSequence(validate_seed(seed), spawn_key=spawn_key)
        return sequence.generate_state(game_count, np.uint64)
    # A search repeats the same few seeds for every action that it compares.
    get_rng_state = cache(lambda game_seed: _generate_rng_states(game_seed, 1, spawn_key)[0])
    rng_states = [get_rng_state(validate_seed(game_seed)) for game_seed in seed]
    if len(rng_states) != game_count:
        raise FlyerError(f"seed must be one integer or {game_count}, one for each game, got {len(rng_states)}")
    return np.array(rng_states, np.uint64)


@kernel()
def sample_auxiliary_uniforms(rng_states: np.ndarray, count: int) -> np.ndarray:
    """Sample `count` uniforms in [0, 1) for each RNG state, independent of the dice that it will roll."""
    draws = np.empty((len(rng_states), count))
    for row in range(len(rng_states)):
        rng_state = rng_states[row] ^ _AUXILIARY_XOR_MASK
        for column in range(count):
            rng_state, draws[row, column] = sample_uniform(rng_state)
    return draws
