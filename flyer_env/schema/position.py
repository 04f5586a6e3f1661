"""Models of the position keys that all rule sets share."""

import re
from numbers import Integral
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from flyer_env.core.event_log import MAX_SCRIPT
from flyer_env.core.limits import MAX_UNITS

from .scenario import check_heading, limit_format_version
from .spec import BadValueError, Spec
from .text import Name, format_value
from .values import Degrees, Integer, Number, Point, expect_items

FORMAT_VERSION = 1


def _parse_seed(value: Any) -> int:
    """Parse a 64-bit seed. Accept a string of digits too, since many languages round large JSON numbers."""
    seed = int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,20}", value) else value
    if isinstance(seed, bool) or not (isinstance(seed, Integral) and 0 <= int(seed) < 2**64):
        raise ValueError(f"expected a whole number from 0 to 2^64 - 1, not {format_value(value)}")
    return int(seed)


def _parse_rng_state(value: Any) -> int:
    if not (isinstance(value, str) and re.fullmatch("[0-9a-fA-F]{16}", value)):
        raise ValueError(f"expected 16 hexadecimal digits, not {format_value(value)}; for new dice, give `seed`")
    return int(value, 16)


Version = Annotated[Integer, Field(ge=1), limit_format_version(FORMAT_VERSION)]
Seed = Annotated[int, BeforeValidator(_parse_seed)]
Side = Annotated[Integer, Field(ge=0, le=1)]
DieFaces = Annotated[tuple[Annotated[Integer, Field(ge=1, le=6)], ...], Field(max_length=MAX_SCRIPT)]
Score = Annotated[Number, Field(ge=0)]


class UnitState(Spec):
    """A detachment's location and remaining strength. Omitted keys default to the scenario's initial state."""

    at: Point | None = None
    heading: Degrees | None = None
    reserve: StrictBool = False
    destroyed: StrictBool = False
    aboard: Name | None = None
    hovering: StrictBool = False
    models: Annotated[Integer, Field(ge=1)] | None = None
    wounds: Annotated[Integer, Field(ge=1)] | None = None
    waiting: StrictBool | None = None  # Whether it has yet to act in this phase. The rule set supplies the default.

    @model_validator(mode="after")
    def _check_location(self) -> Self:
        if self.destroyed and (others := sorted(self.model_fields_set - {"destroyed"})):
            raise BadValueError("a destroyed detachment takes no other key", others[0])
        if self.at and self.reserve:
            raise BadValueError("a detachment is either in reserve or `at` a position", "reserve")
        if self.aboard and (self.at or self.reserve):
            raise BadValueError("a passenger is wherever its transport is", "aboard")
        if not self.at and (self.hovering or self.heading is not None):
            raise BadValueError("this needs `at`", "hovering" if self.hovering else "heading")
        check_heading(self.heading)
        return self


class PositionSpec(Spec):
    """A serialised game state. Each rule set adds its keys for progress through the round, and narrows `units`."""

    version: Version = 1
    scenario: Any
    round: Integer = Field(ge=0, le=100)
    over: StrictBool = False
    score: Annotated[tuple[Score, Score], expect_items("side A's score", "side B's score")] | None = None
    units: dict[str, UnitState] = Field(default_factory=dict, max_length=MAX_UNITS)
    seed: Seed | None = None
    dice: Annotated[int, BeforeValidator(_parse_rng_state)] | None = None
    scripted_dice: DieFaces = ()

    @model_validator(mode="after")
    def _check_rng_source(self) -> Self:
        if self.seed is not None and self.dice is not None:
            raise BadValueError("give either `seed` for a new RNG state or `dice` to restore one, not both", "seed")
        return self
