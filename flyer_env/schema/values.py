"""Numeric field types that accept rule-book notation: `12"`, `4+`, `+2`, `−1`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from .text import format_value, is_blank, normalize_text

# Beyond this, float32 positions are too coarse to tell touching from overlapping.
MAX_LENGTH = 1000
UNIT_SUFFIXES = {
    "inches": ('"', "''", "in", "in.", "ins", "inch", "inches"),
    "centimetres": ("cm", "centimetres", "centimeters"),
}
# Set by the scenario being read, so that nested models need not know their rule set.
_LENGTH_UNIT = ContextVar("_LENGTH_UNIT", default="inches")


@contextmanager
def use_length_unit(unit: str) -> Iterator[None]:
    """Parse lengths in `unit`, a key of `UNIT_SUFFIXES`, within the context."""
    token = _LENGTH_UNIT.set(unit)
    try:
        yield
    finally:
        _LENGTH_UNIT.reset(token)


def _parse_quantity(value: Any, expected: str, suffixes: tuple[str, ...] = ()) -> float:
    number: Any = value
    if isinstance(value, str):
        if re.search(r"\d,\d", value):
            raise ValueError(f"the comma in {format_value(value)} is ambiguous; write numbers like 1500 or 1.5")
        match = re.fullmatch(r"([+-]?) ?(\d+\.?\d*|\.\d+) ?(.*)", normalize_text(value))
        if match and match[3] in ("", *suffixes):
            number = float(match[1] + match[2])
    is_number = isinstance(number, Real) and not isinstance(number, bool)
    if not (is_number and abs(number) < 1e15):  # NaN fails the comparison too.
        raise ValueError(f"expected {expected}, not {format_value(value)}")
    return float(number) + 0.0  # Adding zero turns -0.0, which would hash differently, into 0.0.


def parse_number(value: Any) -> float:
    """Parse a finite number, or a string that holds one with no suffix."""
    return _parse_quantity(value, "a number")


def parse_length(value: Any) -> float:
    """Parse a number with an optional suffix for the current length unit."""
    unit = _LENGTH_UNIT.get()
    return _parse_quantity(value, f"a length in {unit}", UNIT_SUFFIXES[unit])


def _parse_roll(value: Any) -> float:
    expected = "a roll from 2+ to 6+"
    roll = _parse_quantity(value, expected, ("+",))
    if roll not in range(2, 7):
        raise ValueError(f"expected {expected}, not {format_value(value)}")
    return roll


def _parse_degrees(value: Any) -> float:
    return _parse_quantity(value, "an angle in degrees", ("°", "deg", "degrees")) % 360


def expect_items(*names: str) -> BeforeValidator:
    """Build a validator that requires a list with one item for each of `names`, which its error message lists."""

    def check_length(value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(names):
            raise ValueError(f"expected [{', '.join(names)}], not {format_value(value)}")
        return value

    return BeforeValidator(check_length)


BLANK_IS_NONE = BeforeValidator(lambda value: None if is_blank(value) else value)
BLANK_IS_ZERO = BeforeValidator(lambda value: 0 if is_blank(value) else value)
DASH_IS_ZERO = BeforeValidator(lambda value: 0 if value and is_blank(value) else value)  # None and "" stay invalid.
Number = Annotated[float, BeforeValidator(parse_number)]
Integer = Annotated[int, BeforeValidator(parse_number)]
Roll = Annotated[int, BeforeValidator(_parse_roll)]
Degrees = Annotated[float, BeforeValidator(_parse_degrees)]
Coordinate = Annotated[float, Field(ge=-MAX_LENGTH, le=MAX_LENGTH), BeforeValidator(parse_length)]
Length = Annotated[float, Field(ge=0, le=MAX_LENGTH), BeforeValidator(parse_length)]
Size = Annotated[float, Field(gt=0, le=MAX_LENGTH), BeforeValidator(parse_length)]
Point = Annotated[tuple[Coordinate, Coordinate], expect_items("x", "y")]
