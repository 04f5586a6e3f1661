"""Drawing primitives. Coordinates are pixels from the top left, and bearings are degrees clockwise from up."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flyer_env.rules.interface import Point

Box = tuple[float, float, float, float]  # Left, top, right, bottom.
LETTER_WIDTH = 0.62  # The mean, as a fraction of the font size.


class Style(NamedTuple):
    """Fill and stroke settings. Colours are `#rrggbb` or `#rrggbbaa`."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    dash: tuple[float, float] | None = None


class Line(NamedTuple):
    """A polyline, which is closed if `style` has a fill."""

    points: tuple[Point, ...]
    style: Style


class Sector(NamedTuple):
    """A circular sector of `width` degrees, centred on `bearing`."""

    centre: Point
    radius: float
    style: Style
    bearing: float = 0
    width: float = 360


class Text(NamedTuple):
    """A string, anchored at `position` on its baseline."""

    position: Point
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False

    @property
    def style(self) -> Style:
        """The style that fills the glyphs with `colour`."""
        return Style(self.colour)


Shape = Line | Sector | Text


@dataclass(frozen=True, eq=False)
class Figure:
    """A group of shapes. It hashes by identity and its builders are memoised, so backends can cache their output."""

    layer: str
    shapes: tuple[Shape, ...]
    unit: int | None = None
    title: str = ""
    clip: Box | None = None


def build_box(left: float, top: float, right: float, bottom: float, style: Style) -> Line:
    """Build a rectangle as a closed `Line`."""
    return Line(((left, top), (right, top), (right, bottom), (left, bottom), (left, top)), style)


def offset_point(point: Point, bearing: float, distance: float) -> Point:
    """Return the point at `distance` from `point` along `bearing`."""
    angle = math.radians(bearing)
    return point[0] + distance * math.sin(angle), point[1] - distance * math.cos(angle)


def compute_bearing(start: Point, end: Point) -> float:
    """Return the bearing from `start` to `end`."""
    return math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))


def transform_points(points: Iterable[Point], centre: Point, size: float, bearing: float = 0) -> tuple[Point, ...]:
    """Scale, rotate and translate `points` from a local frame, in which y points forward, to pixels."""
    sin, cos = size * math.sin(math.radians(bearing)), size * math.cos(math.radians(bearing))
    return tuple((centre[0] + x * cos + y * sin, centre[1] + x * sin - y * cos) for x, y in points)


def truncate_text(text: str, size: float, width: float) -> str:
    """Truncate `text` with an ellipsis to fit `width` pixels at font size `size`."""
    max_length = max(int(width / size / LETTER_WIDTH), 2)
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
