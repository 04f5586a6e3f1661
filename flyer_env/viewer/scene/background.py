"""The background: board, grid, deployment zones, terrain and objectives."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from ..board import TerrainPiece
from .layout import HEIGHT, WIDTH, Layout
from .shapes import Figure, Line, Sector, Shape, Style, Text, build_box, offset_point, transform_points
from .theme import BACKGROUND, BLACK, BOARD_FILL, GRID, MUTED, PALETTES, TERRAIN_COLOURS, WHITE, add_alpha

_GRID_STEPS = {"inches": (1, 3, 6, 12, 24, 48, 120), "centimetres": (1, 5, 10, 20, 50, 100)}
_HATCH_SPACING = 13
_HATCH_GLYPHS = {  # These distinguish the terrain kinds without colour.
    "difficult": ((-1, 0.5), (-0.5, -0.5), (0, 1), (0.5, -0.5), (1, 0.5)),
    "obstructing": ((1, -0.8), (-0.9, -0.8), (-0.9, 0.8), (0.2, 0.8), (0.2, 0), (1, 0), (1, -0.8)),
    "impassable": ((-1.3, -0.8), (0, 1.1), (1.3, -0.8)),
}
_STAR = tuple(offset_point((0, 0), 180 + 36 * corner, 0.42 if corner % 2 else 1) for corner in range(10))


def _build_grid(layout: Layout) -> Iterator[Shape]:
    (left, top, right, bottom), board = layout.board_box, layout.board
    steps = _GRID_STEPS[board.length_unit]
    step = next((step for step in steps if layout.scale * step >= 48), steps[-1])
    suffix, style = '"' if board.length_unit == "inches" else " cm", Style(stroke=GRID)
    for board_x in range(0, int(board.table[0]) + 1, step):
        x = layout.to_pixels((board_x, 0))[0]
        yield Line(((x, top), (x, bottom)), style)
        yield Text((x, bottom + 15), f"{board_x}{suffix}", 9.5, MUTED, "middle")
    for board_y in range(0, int(board.table[1]) + 1, step):
        y = layout.to_pixels((0, board_y))[1]
        yield Line(((left, y), (right, y)), style)
        yield Text((left - 4, y + 3), str(board_y), 9.5, MUTED, "end")


def _build_deployment_zones(layout: Layout) -> Iterator[Shape]:
    (left, _, right, _), depth, zone_depth = layout.board_box, layout.board.table[1], layout.board.deployment_depth
    for palette, ends in zip(PALETTES, ((0, zone_depth), (depth, depth - zone_depth)), strict=True):
        edge, front = (layout.to_pixels((0, y))[1] for y in ends)
        yield build_box(left, edge, right, front, Style(add_alpha(palette.fill, 0.07)))
        yield Line(((left, edge), (right, edge)), Style(stroke=palette.fill, width=5))


def _build_terrain(layout: Layout, piece: TerrainPiece) -> Iterator[Shape]:
    (x, y), radius = layout.to_pixels(piece.centre), layout.scale_length(piece.radius)
    fill, stroke = TERRAIN_COLOURS[piece.kind]
    half_x, half_y = (radius or layout.scale_length(half) for half in piece.half_size)
    style, hatch_style = Style(fill, stroke, 1.2), Style(stroke=add_alpha(stroke, 0.65))
    yield Sector((x, y), radius, style) if radius else build_box(x - half_x, y - half_y, x + half_x, y + half_y, style)
    spacing, objectives = max(_HATCH_SPACING, half_x / 8, half_y / 8), map(layout.to_pixels, layout.board.objectives)
    has_label = half_x > 30 and all(math.dist((x, y), objective) > 36 for objective in objectives)
    for column, row in product(range(-8, 9), repeat=2):
        dx, dy = spacing * (column + row % 2 / 2), spacing * row
        inside = math.hypot(dx, dy) < radius - 6 if radius else abs(dx) < half_x - 5 and abs(dy) < half_y - 5
        if inside and not (has_label and row == 0 and abs(dx) < 36):
            yield Line(transform_points(_HATCH_GLYPHS[piece.kind], (x + dx, y + dy), 2.8), hatch_style)
    if has_label:
        colour = BOARD_FILL if piece.kind == "impassable" else add_alpha(BLACK, 0.6)
        yield Text((x, y + 3), piece.kind, 9.5, colour, "middle")


@lru_cache(maxsize=16)
def build_background(layout: Layout) -> tuple[Figure, Figure]:
    """Build the static figures: the board with its grid and deployment zones, then the terrain."""
    fills = (build_box(0, 0, WIDTH, HEIGHT, Style(BACKGROUND)), build_box(*layout.board_box, Style(BOARD_FILL)))
    terrain = (shape for piece in layout.board.terrain for shape in _build_terrain(layout, piece))
    return (
        Figure("background", (*fills, *_build_grid(layout), *_build_deployment_zones(layout))),
        Figure("background", tuple(terrain), clip=layout.board_box),
    )


@lru_cache(maxsize=256)
def build_objective(layout: Layout, index: int, holder: int | None) -> Figure:
    """Build the figure for objective `index` and its range, in the colours of the side `holder`."""
    centre, radius = layout.to_pixels(layout.board.objectives[index]), layout.scale_length(layout.board.objective_range)
    fill, symbol, stroke = (WHITE, BLACK, BLACK) if holder is None else PALETTES[holder][:3]
    shapes = (
        Sector(centre, radius, Style(add_alpha(fill, 0.22), add_alpha(stroke, 0.75), 1.2)),
        Line(transform_points(((0, 1), (1, 0), (0, -1), (-1, 0)), centre, 13), Style(fill, BLACK, 1.3)),
        Line(transform_points(_STAR, centre, 7.5), Style(symbol)),
    )
    title = "Objective" if holder is None else f"Objective, last scored by side {'AB'[holder]}"
    return Figure("objective", shapes, title=title, clip=layout.board_box)
