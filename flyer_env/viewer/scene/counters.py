"""Figures for detachments: counters, tags, wrecks and firing arcs."""

from collections.abc import Iterator
from functools import lru_cache

from flyer_env.rules.interface import Point
from flyer_env.simulation.game import Detachment

from ..board import Board
from .layout import Layout
from .shapes import LETTER_WIDTH, Figure, Line, Sector, Shape, Style, Text, build_box, offset_point, transform_points
from .silhouettes import build_silhouette
from .theme import BLACK, PALETTES, WHITE, add_alpha

_FONT_SIZE = 9.5
_POINTER = ((-1, -0.6), (0, 0.9), (1, -0.6))
_SHADOW_STYLE = Style(add_alpha(BLACK, 0.25))
_MAX_UNITS_WITH_ORDERS = 28  # With more units, only the rosters show orders.
_DEFAULT_ORDERS = ("stationary", "normal")  # A zooming flyer is "stationary" until it has moved in its turn.
_ABBREVIATIONS = {"combat speed": "Cbt", "cruising speed": "Crs", "assault": "Aslt", "flak": "Flak"}


def abbreviate_order(order: str) -> str:
    """Return the abbreviation of `order`, or an empty string for a default order."""
    words = order.split()
    initials = "".join(word[0] for word in words[:3]).upper() if len(words) > 1 else order[:3].title()
    return "" if order in _DEFAULT_ORDERS else _ABBREVIATIONS.get(order, initials)


def list_statuses(board: Board, unit: Detachment) -> list[str]:
    """Return the status labels of `unit`: its location if off the board, its order and its conditions."""
    if not unit.models:
        return ["destroyed"]
    words = [unit.order or "", *unit.conditions]
    if unit.carrier in board.pieces:
        words.insert(0, f"aboard {board.pieces[unit.carrier].tag}")
    elif unit.position is None:
        words.insert(0, "reserve")
    return [word for word in words if word not in ("", *_DEFAULT_ORDERS)]


def describe_unit(board: Board, unit: Detachment) -> str:
    """Return the tooltip text of `unit`: its name, strength and statuses."""
    piece = board.pieces[unit.id]
    strength = [f"{unit.models} of {piece.models} models"] * (piece.models > 1)
    strength += [f"{unit.wounds} of {piece.wounds} wounds"] * (piece.wounds > piece.models)
    return f"{unit.name}: {', '.join([*strength, *list_statuses(board, unit)])}"


def build_wound_bar(left: float, top: float, width: float, wounds: int, total: int, colour: str) -> Iterator[Shape]:
    """Yield a bar filled to `wounds / total`, with one cell per wound if cells are at least 3.5 pixels wide."""
    yield build_box(left, top, left + width, top + 3, Style(add_alpha(colour, 0.22) if wounds < total else colour))
    if 0 < wounds < total:
        yield build_box(left, top, left + width * wounds / total, top + 3, Style(colour))
    for cell in range(1, total if width / total >= 3.5 else 0):
        x = left + width * cell / total
        yield Line(((x, top), (x, top + 3)), Style(stroke=BLACK))


@lru_cache(maxsize=4096)
def build_counter(layout: Layout, unit: Detachment, centre: Point) -> Figure:
    """Build the counter of `unit` at `centre`. A displaced flyer gets a leader line to its true position."""
    piece, radius, bearing = (layout.board.pieces[unit.id], layout.get_radius(unit.id), layout.to_bearing(unit.heading))
    palette = PALETTES[piece.side]
    if piece.flies and unit.airborne:
        size = min(radius, 28)
        origin = layout.to_pixels(unit.position) if unit.position else centre
        leader = [Line((origin, centre), Style(None, BLACK, 1.3)), Sector(origin, 2.6, Style(palette.fill, BLACK))]
        shapes: list[Shape] = [
            *(leader if origin != centre else ()),
            *build_silhouette(piece.shape, (centre[0] + 4, centre[1] + 6), size, _SHADOW_STYLE, bearing),
            *build_silhouette(piece.shape, centre, size, Style(palette.fill, palette.symbol, 1.3), bearing),
        ]
    else:
        pointer = transform_points(_POINTER, offset_point(centre, bearing, radius + 1), 5, bearing)
        size = min(0.72 * radius, 16)
        shapes = [
            Line(pointer, Style(BLACK)),
            Sector(centre, radius, Style(palette.fill, BLACK, 1.2)),
            *build_silhouette(piece.shape, centre, size, Style(palette.symbol), bearing if piece.flies else 0),
        ]
    return Figure("counter", tuple(shapes), unit.id, describe_unit(layout.board, unit))


def _format_tag_suffix(layout: Layout, unit: Detachment) -> str:
    """Return the abbreviated order of `unit`, and `!` if it has a condition."""
    order = abbreviate_order(unit.order) if unit.order and len(layout.board.pieces) <= _MAX_UNITS_WITH_ORDERS else ""
    return order + "!" * bool(unit.conditions)


def measure_tag(layout: Layout, unit: Detachment) -> Point:
    """Return the width and height of the tag of `unit`, in pixels."""
    name, suffix = layout.board.pieces[unit.id].tag, _format_tag_suffix(layout, unit)
    return _FONT_SIZE * (0.74 * len(name) + LETTER_WIDTH * len(suffix)) + (7 if suffix else 4), 13


@lru_cache(maxsize=4096)
def build_tag(layout: Layout, unit: Detachment, centre: Point) -> Figure:
    """Build the tag of `unit`: its name and suffix, and a wound bar if it has lost wounds."""
    piece, suffix = layout.board.pieces[unit.id], _format_tag_suffix(layout, unit)
    width, height = measure_tag(layout, unit)
    palette, left, top = PALETTES[piece.side], centre[0] - width / 2, centre[1] - height / 2
    shapes: list[Shape] = [
        build_box(left, top, left + width, top + 11, Style(palette.fill, BLACK, 0.8)),
        Text((left + 2, top + 9), piece.tag, _FONT_SIZE, palette.symbol, bold=True),
    ]
    if suffix:
        shapes.append(Text((left + width - 2, top + 9), suffix, _FONT_SIZE - 0.5, palette.symbol, "end"))
    if unit.wounds < piece.wounds:
        shapes.append(build_box(left, top + 11, left + width, top + 15, Style(BLACK, BLACK, 0.8)))
        shapes += build_wound_bar(left + 0.5, top + 11.5, width - 1, unit.wounds, piece.wounds, WHITE)
    return Figure("tag", tuple(shapes), unit.id, describe_unit(layout.board, unit))


@lru_cache(maxsize=1024)
def build_wreck(layout: Layout, unit: Detachment, centre: Point) -> Figure:
    """Build the cross that marks where `unit` was destroyed."""
    style = Style(stroke=add_alpha(PALETTES[layout.board.pieces[unit.id].side].stroke, 0.55), width=2.5)
    cross = (Line((offset_point(centre, angle, 7), offset_point(centre, angle, -7)), style) for angle in (45, 135))
    return Figure("wreck", tuple(cross), title=describe_unit(layout.board, unit))


@lru_cache(maxsize=4096)
def build_arcs(layout: Layout, unit: int, centre: Point, heading: float | None, layer: str) -> Figure:
    """Build the firing arcs of `unit`: the longest anti-air arc if `layer` is `flak`, otherwise all of them."""
    piece = layout.board.pieces[unit]
    colour, arcs = PALETTES[piece.side].stroke, sorted({(arc.range, arc.bearing, arc.width) for arc in piece.arcs})
    style = Style(add_alpha(colour, 0.07), add_alpha(colour, 0.6))
    if layer == "flak":
        arcs = sorted((arc.range, arc.bearing, arc.width) for arc in piece.arcs if arc.anti_air)[-1:]
        style = Style(None, add_alpha(colour, 0.6), 1.2, (6, 5))
    shapes = (
        Sector(centre, layout.scale_length(distance + piece.radius), style, layout.to_bearing(heading) + bearing, width)
        for distance, bearing, width in arcs
    )
    return Figure(layer, tuple(shapes), unit, clip=layout.board_box)
