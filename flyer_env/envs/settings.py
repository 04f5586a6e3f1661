"""The arguments and spaces that every adapter shares."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from flyer_env.scenario import Scenario
from flyer_env.schema.text import format_unknown_name
from flyer_env.simulation import Game
from flyer_env.support.errors import FlyerError

REWARDS = ("result", "score")
ON_ILLEGAL = ("forfeit", "raise")
RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_FPS = 4
RENDER_METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
RESET_OPTIONS = ("seat", "position")
AGENTS = ("player_0", "player_1")
# Reset options that libraries pass through to the env: PettingZoo's `api_test`, and Minari's `DataCollector`.
LIBRARY_OPTIONS = ("options", "minari_autoseed")
FEATURE_LIMIT = 1e6  # Features are near 1, but scale with a scenario's stats.


def validate_choice(parameter_name: str, value: Any, allowed_values: Collection[Any]) -> Any:
    """Return `value` if it is one of `allowed_values`, or raise `FlyerError`."""
    if np.ndim(value) or value not in allowed_values:
        raise FlyerError(format_unknown_name(parameter_name, value, [str(choice) for choice in allowed_values]))
    return value


def validate_seat(seat: Any) -> int | None:
    """Return `seat` as 0, 1 or None, or raise `FlyerError`."""
    return None if validate_choice("seat", seat, (None, 0, 1)) is None else int(seat)


def validate_options(options: Any, known_keys: Collection[str]) -> Mapping[str, Any]:
    """Return the `options` of a reset as a mapping, and raise `FlyerError` for an unknown key."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise FlyerError(f"options must be a dict, got {options!r}")
    for key in options:
        if key not in known_keys and key not in LIBRARY_OPTIONS:
            raise FlyerError(format_unknown_name("reset option", key, known_keys))
    return options


def build_observation_space(scenario: Scenario, previews: bool) -> spaces.Space[Any]:
    """Build the `Dict` space of one game's observations."""
    sample = Game(scenario, 0, previews).observe()
    return spaces.Dict(
        {key: spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, array.shape, np.float32) for key, array in sample.items()}
    )
