"""Validation of list arguments, such as players, scenarios and sweep values."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sized
from itertools import islice
from typing import Any

from flyer_env import FlyerError


def normalize_list(parameter_name: str, value: Any, max_length: int) -> list[Any]:
    """Return `value` as a list of 1 to `max_length` items. A scalar, string or mapping is one item."""
    is_collection = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    items = [*islice(value, max_length + 1)] if is_collection else [value]
    if not 1 <= len(items) <= max_length:
        count = len(value) if isinstance(value, Sized) else "more" if items else 0  # An iterator may be infinite.
        raise FlyerError(f"{parameter_name} must have 1 to {max_length} items, got {count}")
    return items


def check_unique(parameter_name: str, labels: Iterable[str]) -> None:
    """Raise `FlyerError` if any of `labels` is repeated."""
    for label, count in Counter(labels).items():
        if count > 1:
            raise FlyerError(f"{parameter_name} must have unique names, got {label!r} {count} times")
