"""Figures for a keyframe's events: paths, attacks and losses."""

import math
from functools import lru_cache

from flyer_env.rules.interface import Point

from ..timeline import Attack
from .layout import Layout
from .shapes import Figure, Line, Sector, Shape, Style, Text, compute_bearing, offset_point, transform_points
from .theme import BLACK, PALETTES, RED, WHITE, YELLOW, add_alpha

_ARROWHEAD = ((-0.55, -1), (0, 0.2), (0.55, -1), (0, -0.7))
_BURST = tuple(offset_point((0, 0), 18 * corner, 0.66 if corner % 2 else 1) for corner in range(20))


@lru_cache(maxsize=1024)
def build_trail(layout: Layout, unit: int, path: tuple[Point, ...], is_current: bool) -> Figure:
    """Build the figure for `path`, in board coordinates, with a ring at each turn. Older paths are fainter."""
    piece, points = layout.board.pieces[unit], tuple(map(layout.to_pixels, path))
    colour = add_alpha(PALETTES[piece.side].stroke, 0.9 if is_current else 0.35)
    width = (3.5 if is_current else 2) if piece.flies else 2
    shapes: list[Shape] = [Line(points, Style(None, colour, width, None if piece.flies else (2, 4)))]
    shapes.append(Sector(points[0], 3, Style(colour)))
    shapes += [Sector(turn, width + 1, Style(WHITE, colour, 2)) for turn in points[1:-1]]
    return Figure("trail", tuple(shapes), unit, clip=layout.board_box)


@lru_cache(maxsize=1024)
def build_attack(layout: Layout, attack: Attack) -> Figure:
    """Build the figure for `attack`, whose `start` and `end` are in pixels."""
    start, end = attack.start, attack.end
    if attack.target is None:
        blast = Line(transform_points(_BURST, end, 26), Style(add_alpha(YELLOW, 0.6), RED, 1.2))
        return Figure("shot", (blast,), clip=layout.board_box)
    bearing, radius = compute_bearing(start, end), layout.get_radius(attack.target) + 4
    shapes: list[Shape] = [Sector(end, radius, Style(stroke=RED, width=2))]
    if attack.kind == "fight":
        shapes.append(Sector(start, layout.get_radius(attack.unit) + 4, Style(stroke=RED, width=2)))
    elif math.dist(start, end) > radius + layout.get_radius(attack.unit):
        tip = offset_point(end, bearing, -radius - 2)
        shaft = (offset_point(start, bearing, layout.get_radius(attack.unit)), offset_point(tip, bearing, -6))
        shapes += [
            Line(shaft, Style(stroke=RED, width=4)),
            Line(shaft, Style(None, YELLOW, 1.6, (7, 6))),
            Line(transform_points(_ARROWHEAD, tip, 13, bearing), Style(RED)),
        ]
    return Figure("shot", tuple(shapes))


@lru_cache(maxsize=1024)
def build_loss_marker(layout: Layout, unit: int, centre: Point, wounds: int, destroyed: bool) -> Figure:
    """Build a burst that shows `wounds`, or the unit's tag if it is `destroyed`."""
    position = centre if destroyed else offset_point(centre, 45, layout.get_radius(unit) + 6)
    text = layout.board.pieces[unit].tag if destroyed else f"−{wounds}"
    size, fill, text_colour = (25, BLACK, YELLOW) if destroyed else (16, YELLOW, RED)
    burst = Line(transform_points(_BURST, position, size), Style(fill, RED, 2))
    return Figure("loss", (burst, Text((position[0], position[1] + 4), text, 12, text_colour, "middle", bold=True)))
