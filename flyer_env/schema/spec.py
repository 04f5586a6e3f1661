"""The strict base model of everything that is read from a file."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, field_validator, model_validator

from .text import format_unknown_name, format_value, is_blank, normalize_key, parse_name


class BadValueError(ValueError):
    """A validation error in a nested value. `key_path` leads to it from the model being validated."""

    def __init__(self, message: str, *key_path: str | int) -> None:
        super().__init__(message)
        self.key_path = key_path


def _normalize_keys(mapping: Mapping[Any, Any], normalize: Callable[[Any], str]) -> dict[str, Any]:
    normalized: dict[str, Any] = {}
    for key, value in mapping.items():
        if normalize(key) in normalized:
            raise BadValueError(f"duplicate key {format_value(key)} (letter case is ignored)", normalize(key))
        normalized[normalize(key)] = value
    return normalized


def _was_boolean_coerced(original: Any, result: Any) -> bool:
    if original is result:
        return False
    if isinstance(original, Mapping) and isinstance(result, Mapping):
        original, result = list(original.values()), list(result.values())
    if isinstance(original, list | tuple) and isinstance(result, list | tuple):
        return any(map(_was_boolean_coerced, original, result))
    return isinstance(original, bool) and type(result) in (int, float)


class Spec(BaseModel):
    """A frozen model with case-insensitive keys that rejects unknown keys, NaN, and booleans given as numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _reject_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        data = _normalize_keys(data, normalize_key)
        for key in data:
            if key not in cls.model_fields and cls.model_config["extra"] == "forbid":
                raise BadValueError(format_unknown_name("key", key, cls.model_fields), key)
        return data

    @field_validator("*", mode="wrap")
    @classmethod
    def _reject_coerced_booleans(cls, value: Any, validate: Callable[[Any], Any]) -> Any:
        result = validate(value)
        if _was_boolean_coerced(value, result):
            raise ValueError("expected a number, not true or false")
        return result


def _sort_by_name(value: Any) -> Any:
    if is_blank(value):
        return {}
    return dict(sorted(_normalize_keys(value, parse_name).items())) if isinstance(value, Mapping) else value


# Both sort, so that the order of entries in a file affects neither the scenario hash nor the game.
KEYED_BY_NAME = BeforeValidator(_sort_by_name)
SORTED = PlainSerializer(sorted, return_type=list[str], when_used="json")


def check_exclusive_traits(group: tuple[str, ...], traits: frozenset[str]) -> None:
    """Raise `BadValueError` if `traits` holds more than one member of `group`."""
    conflicting = [trait for trait in group if trait in traits]
    if len(conflicting) > 1:
        raise BadValueError(f"{conflicting[0]!r} does not combine with {conflicting[1]!r}", "traits")
