"""Clickable markers and hover overlays for the legal options."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flyer_env.core.limits import HEADING_COUNT
from flyer_env.rules.interface import Point
from flyer_env.simulation.game import Detachment, GameBase, Option

from ..timeline import Attack, Keyframe
from .composition import Scene, compute_counter_centres
from .counters import build_arcs, build_counter
from .event_figures import build_attack, build_trail
from .layout import Layout
from .panels import get_row_box
from .shapes import Figure, Line, Sector, Style, build_box
from .theme import BLACK, PALETTES, RED, WHITE, YELLOW, add_alpha

_MERGE_DISTANCE = 4  # Pixels. Options that end closer than this share a marker.
_DAMAGE_FEATURES = ("ground_damage", "air_damage", "bomb_damage", "fight")


@dataclass
class Marker:
    """The click target of `options`: a point, or the counter and roster row of `unit`."""

    centre: Point
    unit: int | None
    options: list[Option]


def build_markers(layout: Layout, keyframe: Keyframe, options: list[Option]) -> list[Marker]:
    """Group `options` by click target: the end of the path, or else the unit that distinguishes the option."""
    centres, markers = compute_counter_centres(layout, keyframe), list[Marker]()
    pathless = [option for option in options if not option.path and not option.preview["declines"]]
    by_unit = len({option.unit for option in pathless}) > 1 and len({option.target for option in pathless}) == 1
    for option in options:
        unit = option.unit if by_unit or option.target is None else option.target
        if option.path:
            unit, centre = None, layout.to_pixels(option.path[-1])
        elif unit is not None and not option.preview["declines"]:
            left, top, right, bottom = get_row_box(layout, unit)
            centre = centres.get(unit, ((left + right) / 2, (top + bottom) / 2))
        else:
            continue
        nearby = (marker for marker in markers if math.dist(marker.centre, centre) < _MERGE_DISTANCE)
        if marker := next((marker for marker in nearby if marker.unit == unit), None):
            marker.options.append(option)
        else:
            markers.append(Marker(centre, unit, [option]))
    return markers


def _compute_max_damage(marker: Marker) -> float:
    return max(sum(option.preview[name] for name in _DAMAGE_FEATURES) for option in marker.options)


def _build_dot(marker: Marker, side: int, max_damage: float) -> Figure:
    damage_ratio = max(_compute_max_damage(marker), 0) / max_damage
    style = Style(YELLOW, BLACK, 1.3) if damage_ratio > 0.05 else Style(WHITE, PALETTES[side].stroke, 1.5)
    return Figure("marker", (Sector(marker.centre, 4 + 3.5 * damage_ratio, style),))


def _build_ring(layout: Layout, unit: Detachment, centre: Point, side: int) -> Figure:
    colour, radius = YELLOW if unit.side == side else RED, layout.get_radius(unit.id) + 4
    styles = (Style(None, BLACK, 5.5), Style(None, colour, 3.5)) if unit.position else ()
    row = build_box(*get_row_box(layout, unit.id), Style(stroke=colour, width=1.5))
    return Figure("marker", (row, *(Sector(centre, radius, style) for style in styles)))


def add_markers(scene: Scene, layout: Layout, keyframe: Keyframe, side: int, markers: list[Marker]) -> Scene:
    """Return `scene` with the option paths and `markers`. A dot's colour and radius show its expected damage."""
    legs = {option.path[-2:] for marker in markers for option in marker.options if len(option.path) > 1}
    style = Style(stroke=add_alpha(PALETTES[side].stroke, 0.16))
    units, max_damage = keyframe.units, max([0.01, *map(_compute_max_damage, markers)])
    return [
        *(figure for figure in scene if figure.layer != "tag"),
        Figure("option-paths", tuple(Line(tuple(map(layout.to_pixels, leg)), style) for leg in legs)),
        *(_build_ring(layout, units[ring.unit], ring.centre, side) for ring in markers if ring.unit is not None),
        *(figure for figure in scene if figure.layer == "tag"),
        *(_build_dot(marker, side, max_damage) for marker in markers if marker.unit is None),
    ]


def build_option_overlays(layout: Layout, game: GameBase, keyframe: Keyframe, options: list[Option]) -> Iterator[Scene]:
    """Yield each option's overlay: its unit at the destination, or its line of fire."""
    centres = compute_counter_centres(layout, keyframe)
    for option, heading in zip(options, game._state["options"]["heading"][0].tolist(), strict=False):
        unit, target, path = option.unit, option.target, option.path
        if unit is not None and path:
            moved = replace(keyframe.units[unit], position=path[-1], heading=heading * 360 / HEADING_COUNT)
            centre = layout.to_pixels(path[-1])
            yield [
                build_arcs(layout, unit, centre, moved.heading, "arcs"),
                build_trail(layout, unit, path, True),
                build_counter(layout, moved, centre),
            ]
        elif unit in centres and target in centres and not option.preview["declines"]:
            yield [build_attack(layout, Attack("fire", unit, target, centres[unit], centres[target]))]
        else:
            yield []
