"""Unit outlines, about 2 wide. Flyers are in top view with the nose at +y, and other units in side view."""

from flyer_env.rules.interface import Point

from .shapes import Line, Style, offset_point, transform_points

Outline = tuple[Point, ...]


def _parse_outline(points: str) -> Outline:
    """Parse `x,y x,y` pairs, given in hundredths."""
    return tuple((int(x) / 100, int(y) / 100) for x, y in (point.split(",") for point in points.split()))


def _mirror_outline(right_half: str) -> Outline:
    half = _parse_outline(right_half)
    return (*half, *((-x, y) for x, y in reversed(half)))


def _build_circle(x: float, y: float, radius: float) -> Outline:
    return tuple(offset_point((x, y), bearing, radius) for bearing in range(0, 360, 30))


_OUTLINES: dict[str, tuple[Outline, ...]] = {
    "fighter": (_mirror_outline("0,112 10,74 15,30 80,-36 80,-54 18,-42 16,-58 44,-86 44,-100 9,-88 0,-94"),),
    "bomber": (
        _mirror_outline(
            "0,92 11,80 15,36 30,33 31,54 43,54 44,30 58,27 59,46 71,46 72,23 120,10 120,-10 15,-18 9,-62 "
            "48,-72 48,-90 0,-90"
        ),
    ),
    "gunship": (
        _build_circle(0.66, 0.14, 0.36),
        _build_circle(-0.66, 0.14, 0.36),
        _mirror_outline("0,92 16,82 25,50 26,24 68,21 68,6 26,0 22,-28 8,-46 7,-76 36,-80 36,-96 0,-96"),
    ),
    "tank": (
        _parse_outline("-95,-14 95,-14 98,-30 70,-60 -70,-60 -98,-30"),
        _parse_outline("-84,-7 -76,10 -52,10 -44,44 12,44 24,35 104,35 104,22 28,22 32,10 66,10 88,-7"),
    ),
    "flak": (
        _parse_outline("-80,-42 80,-42 80,-56 60,-78 -60,-78 -80,-56"),
        _parse_outline("-56,-34 -56,-4 -34,16 8,16 36,-10 36,-34"),
        _parse_outline("-40,4 14,96 29,87 -25,-5"),
        _parse_outline("-8,-10 46,82 61,73 7,-19"),
    ),
    "walker": (
        _parse_outline("-40,82 30,82 50,58 96,58 96,40 50,40 36,12 -40,12 -54,44"),
        _parse_outline("-30,14 -4,14 -34,-30 -24,-72 -6,-72 -6,-88 -48,-88 -62,-28"),
        _parse_outline("0,14 26,14 50,-28 40,-72 64,-72 64,-88 16,-88 24,-30"),
    ),
    "infantry": (
        _build_circle(-0.04, 0.7, 0.22),
        _parse_outline(
            "-30,44 16,44 30,28 88,46 92,33 26,6 16,-14 44,-48 44,-92 18,-92 18,-56 -6,-30 -24,-58 -42,-94 "
            "-66,-86 -46,-46 -32,-12 -44,10"
        ),
    ),
}


def build_silhouette(shape: str, centre: Point, size: float, style: Style, bearing: float = 0) -> list[Line]:
    """Build the polygons of `shape`, scaled by `size` and rotated to `bearing`."""
    return [Line(transform_points(outline, centre, size, bearing), style) for outline in _OUTLINES[shape]]
