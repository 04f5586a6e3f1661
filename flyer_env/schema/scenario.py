"""Models of the scenario keys that all rule sets share."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ModelWrapValidatorHandler, field_validator, model_validator

from flyer_env.core.geometry import TERRAIN_KINDS, Terrain
from flyer_env.core.limits import HEADING_COUNT, MAX_ARMY, MAX_OBJECTIVES, MAX_TERRAIN

from .spec import BadValueError, Spec
from .text import BLANK_IS_EMPTY, Name, match_keyword
from .values import Coordinate, Degrees, Integer, Number, Point, Size, expect_items, use_length_unit

FORMAT_VERSION = 1
HEADING_STEP = 360 / HEADING_COUNT


def limit_format_version(max_version: int) -> AfterValidator:
    """Build a validator that rejects a format version above `max_version`."""

    def check_version(version: int) -> int:
        if version > max_version:
            raise ValueError(f"version {version} needs a newer flyer-env; this one reads up to {max_version}")
        return version

    return AfterValidator(check_version)


def check_heading(heading: float | None) -> None:
    """Raise `BadValueError` unless `heading`, in degrees, is None or a multiple of `HEADING_STEP`."""
    if heading and heading % HEADING_STEP:
        raise BadValueError(f"{heading:g} is not a multiple of {HEADING_STEP}", "heading")


Version = Annotated[Integer, Field(ge=1), limit_format_version(FORMAT_VERSION)]
Circle = Annotated[tuple[Coordinate, Coordinate, Size], expect_items("x", "y", "radius")]
Rectangle = Annotated[tuple[Coordinate, Coordinate, Coordinate, Coordinate], expect_items("x0", "y0", "x1", "y1")]


class ScoringSpec(Spec):
    """The score for each objective held, and for each enemy point destroyed."""

    objective: Number = Field(ge=0, le=10_000)
    destroyed: Number = Field(ge=0, le=10_000)


class TerrainSpec(Spec):
    """One terrain piece: a circle or an axis-aligned rectangle."""

    kind: Annotated[str, match_keyword("terrain kind", TERRAIN_KINDS)]
    circle: Circle | None = None
    rectangle: Rectangle | None = None

    @field_validator("rectangle")
    @classmethod
    def _sort_corners(cls, corners: Rectangle | None) -> Rectangle | None:
        if corners is None:
            return None
        x0, y0, x1, y1 = corners
        if x0 == x1 or y0 == y1:
            raise ValueError("the rectangle has no area; give two opposite corners, [x0, y0, x1, y1]")
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if (self.circle is None) == (self.rectangle is None):
            raise ValueError("give either a circle or a rectangle")
        return self

    @property
    def rounded_box(self) -> tuple[float, float, float, float, float]:
        """The shape as `(x, y, half_width, half_depth, radius)`, the fields of a `Terrain` record."""
        if self.rectangle:
            x0, y0, x1, y1 = self.rectangle
            return (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2, 0
        assert self.circle
        x, y, radius = self.circle
        return x, y, 0, 0, radius


class ArmyEntry(Spec):
    """One detachment in an army list. With a `heading` of None, it faces the enemy's edge."""

    unit: Name
    at: Point | None = None
    heading: Degrees | None = None
    reserve: bool = False
    aboard: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_bare_name(cls, data: Any) -> Any:
        return data if isinstance(data, Mapping | cls) else {"unit": data}

    @model_validator(mode="after")
    def _check_start_location(self) -> Self:
        if self.at and self.reserve:
            raise BadValueError("a unit starts either in reserve or `at` a position", "reserve")
        if self.aboard and (self.at or self.reserve):
            raise BadValueError("a passenger starts wherever its transport does", "aboard")
        if self.heading is not None and not self.at:
            raise BadValueError("only a unit pinned with `at` takes a heading", "heading")
        check_heading(self.heading)
        return self


Army = Annotated[tuple[ArmyEntry, ...], Field(min_length=1, max_length=MAX_ARMY)]
_NONE_IS_EMPTY = BeforeValidator(lambda text: "" if text is None else text)
_SPLIT_DIMENSIONS = BeforeValidator(lambda value: re.split("[xX×]", value) if isinstance(value, str) else value)


class ScenarioSpec(Spec):
    """A validated scenario file, to which each rule set adds its `units` and `weapons`.

    Coordinates are in `length_unit`, with the origin at the left corner of seat 0's edge.
    """

    length_unit: ClassVar[str] = "inches"
    enemy_gap: ClassVar[float] = 1.0  # Enemy ground units start further apart than this.

    version: Version = 1
    rules: Name
    description: Annotated[str, _NONE_IS_EMPTY] = Field(default="", coerce_numbers_to_str=True)
    table: Annotated[tuple[Size, Size], expect_items("width", "depth"), _SPLIT_DIMENSIONS]
    rounds: Integer = Field(default=5, ge=1, le=20)
    deployment_depth: Size
    objectives: Annotated[tuple[Point, ...], Field(max_length=MAX_OBJECTIVES), BLANK_IS_EMPTY] = ()
    scoring: ScoringSpec
    terrain: Annotated[tuple[TerrainSpec, ...], Field(max_length=MAX_TERRAIN), BLANK_IS_EMPTY] = ()
    armies: Annotated[tuple[Army, Army], expect_items("seat 0's army", "seat 1's army")]

    @model_validator(mode="wrap")
    @classmethod
    def _validate_in_length_unit(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        with use_length_unit(cls.length_unit):
            return validate(data)

    @model_validator(mode="after")
    def _check_board_layout(self) -> Self:
        width, depth = self.table
        board_description = f"the {width:g} by {depth:g} table"
        if depth - 2 * self.deployment_depth <= self.enemy_gap:
            raise BadValueError(
                f"the two deployment zones overlap or come within {self.enemy_gap:g} of each other; "
                f"on {board_description} this must be less than {(depth - self.enemy_gap) / 2:g}",
                "deployment_depth",
            )
        for index, (x, y) in enumerate(self.objectives):
            if not (0 <= x <= width and 0 <= y <= depth):
                raise BadValueError(f"[{x:g}, {y:g}] is off {board_description}", "objectives", index)
        for index, piece in enumerate(self.terrain):
            x, y, half_width, half_depth, radius = piece.rounded_box
            gaps = np.abs(self.to_centred(x, y)) - (width / 2 + half_width, depth / 2 + half_depth)
            if gaps.max() >= 0 and np.hypot(*gaps.clip(0)) >= radius:
                raise BadValueError(f"this piece lies wholly off {board_description}", "terrain", index)
        return self

    def to_centred(self, x: float, y: float) -> tuple[float, float]:
        """Convert a point from file coordinates to the core's, whose origin is the board's centre."""
        return x - self.table[0] / 2, y - self.table[1] / 2

    def build_terrain_records(self) -> np.ndarray:
        """Build one `Terrain` record for each piece, in centred coordinates."""
        records = Terrain.zeros(len(self.terrain))
        for index, piece in enumerate(self.terrain):
            x, y, *sizes = piece.rounded_box
            records[index] = (TERRAIN_KINDS[piece.kind], *self.to_centred(x, y), *sizes)
        return records
