"""Validation of a caller's actions, before they reach the compiled rules."""

import operator
from typing import Any

import numpy as np

from flyer_env.core.limits import ACTION_COUNT
from flyer_env.support.errors import FlyerError, IllegalActionError


def validate_action(action: Any) -> int:
    """Convert `action` to an int. One out of range becomes `ACTION_COUNT`, which is neither legal nor a `Command`."""
    try:
        action = operator.index(action)
    except TypeError:
        raise IllegalActionError(f"action must be an integer, got {action!r}") from None
    return action if 0 <= action < ACTION_COUNT else ACTION_COUNT


def validate_actions(actions: Any, game_count: int) -> np.ndarray:
    """Convert `actions` to a contiguous int64 array of length `game_count`."""
    try:
        actions = np.asarray(actions)
    except ValueError:
        raise FlyerError(f"actions must be {game_count} integers, got a ragged list") from None
    if actions.shape != (game_count,) or actions.dtype.kind not in "iu":
        raise FlyerError(f"actions must be {game_count} integers, got {actions.dtype} of shape {actions.shape}")
    return np.ascontiguousarray(actions, np.int64)


def format_illegal_action(action: Any, decision: str | None, mask: np.ndarray) -> str:
    """Format the error message for an `action` that `mask` does not allow."""
    return f"{action} is not legal for the decision {decision!r}; legal: {np.flatnonzero(mask).tolist()}"
