"""Validation of parsed data against a model, with errors that name the file, line and key."""

import os
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from flyer_env.schema import BadValueError
from flyer_env.schema.text import format_value, normalize_key
from flyer_env.support.errors import FlyerError

KeyPath = tuple[str | int, ...]

# Replacements, by error type, for pydantic messages that name Python types.
_MESSAGES = {
    "missing": "this key is required",
    "too_long": "at most {max_length} entries are allowed",
    "too_short": "needs at least {min_length} entry",
    **dict.fromkeys(("model_type", "dict_type"), "expected `key: value` pairs, not {value}"),
    **dict.fromkeys(("tuple_type", "list_type", "frozen_set_type"), "expected a list, not {value}"),
}


class ScenarioError(FlyerError):
    """A scenario or another YAML file is invalid or unreadable."""


@dataclass
class Document:
    """Parsed `data`, the name of its `source`, and the line number of each normalised key path."""

    source: str | os.PathLike[str]
    data: Any = None
    line_numbers: dict[KeyPath, int] = field(default_factory=dict)

    def record_line(self, keys: KeyPath, line: int) -> None:
        """Record that the key path `keys` is on `line`, counted from 1."""
        self.line_numbers[tuple(map(normalize_key, keys))] = line

    def build_error(self, message: str, keys: KeyPath = (), line: int | None = None) -> ScenarioError:
        """Build an error for the key path `keys`. `line` defaults to that of its longest prefix in the file."""
        normalized = tuple(map(normalize_key, keys))
        prefixes = (normalized[:depth] for depth in range(len(keys), -1, -1))
        line = line or next((self.line_numbers[prefix] for prefix in prefixes if prefix in self.line_numbers), None)
        location = f"{self.source}, line {line}" if line else str(self.source)
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
        return ScenarioError(": ".join(filter(None, (location, path, message))))

    def validate[Model: BaseModel](self, model: type[Model]) -> Model:
        """Validate `data` against `model`. Raise `ScenarioError` for the first error."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            # Later errors are often consequences of the first.
            raise self.build_error(*_format_validation_error(error.errors()[0])) from None


def _format_validation_error(error: ErrorDetails) -> tuple[str, KeyPath]:
    context, value = error.get("ctx", {}), format_value(error["input"])
    cause = context.get("error")
    if isinstance(cause, Exception):
        return str(cause), error["loc"] + (cause.key_path if isinstance(cause, BadValueError) else ())
    if error["type"] in _MESSAGES:
        return _MESSAGES[error["type"]].format(value=value, **context), error["loc"]
    return f"{error['msg'].removeprefix('Input ')} (got {value})", error["loc"]
