"""Composition of a keyframe into a scene, which every graphical backend renders."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from flyer_env.rules.interface import Point

from ..event_text import format_headline
from ..timeline import Attack, Keyframe
from .background import build_background, build_objective
from .counters import build_arcs, build_counter, build_tag, build_wreck, measure_tag
from .event_figures import build_attack, build_loss_marker, build_trail
from .label_placement import Disc, compute_tag_centres, find_free_centre
from .layout import Layout
from .panels import build_caption, build_header, build_roster_row
from .shapes import Figure, compute_bearing

Scene = list[Figure]
DEFAULT_PLAYER_NAMES = ("Side A", "Side B")


def _format_title(layout: Layout, keyframe: Keyframe) -> str:
    if keyframe.result or not keyframe.round:
        return keyframe.result or "Deployment"
    return f"Round {keyframe.round}" + f" of {layout.board.rounds}" * (keyframe.round <= layout.board.rounds)


def compute_counter_centres(layout: Layout, keyframe: Keyframe) -> dict[int, Point]:
    """Return each counter's pixel centre in drawing order: ground units, then flyers by time of last move."""
    units = [keyframe.units[unit] for unit in keyframe.last_positions]
    discs: dict[int, Disc] = {}
    for unit in sorted(units, key=lambda unit: unit.airborne):
        if unit.position:
            centre, radius = layout.to_pixels(unit.position), layout.get_radius(unit.id)
            if unit.airborne:
                centre = find_free_centre((centre, radius), [*discs.values()], layout.board_box)
            discs[unit.id] = centre, radius
    return {unit: centre for unit, (centre, _) in discs.items()}


def _build_arc_layers(layout: Layout, keyframe: Keyframe, actor: int | None, hover: bool) -> Iterator[Figure]:
    for unit in keyframe.units.values():
        if unit.position:
            piece, centre = layout.board.pieces[unit.id], layout.to_pixels(unit.position)
            layers = {
                "flak": not piece.flies and any(arc.anti_air for arc in piece.arcs),
                "arcs": unit.id == actor and (piece.flies or keyframe.group_key[:1] == ("fire",)),
                "hover": hover,
            }
            yield from (build_arcs(layout, unit.id, centre, unit.heading, name) for name in layers if layers[name])


def _build_unit_layers(layout: Layout, keyframe: Keyframe) -> Iterator[Figure]:
    units, centres = keyframe.units, compute_counter_centres(layout, keyframe)
    pixels = {unit: layout.to_pixels(point) for unit, point in keyframe.last_positions.items()} | centres

    def get_endpoint(unit: int | None, point: Point) -> Point:
        return pixels[unit] if unit in pixels and keyframe.last_positions[unit] == point else layout.to_pixels(point)

    yield from (build_wreck(layout, units[unit], centre) for unit, centre in pixels.items() if not units[unit].models)
    for unit, path in (keyframe.trails | keyframe.paths).items():
        if len(path) > 1:
            yield build_trail(layout, unit, path, unit in keyframe.paths)
    yield from (build_counter(layout, units[unit], centre) for unit, centre in centres.items())
    for kind, unit, target, start, end in dict.fromkeys(keyframe.attacks):
        yield build_attack(layout, Attack(kind, unit, target, get_endpoint(unit, start), get_endpoint(target, end)))
    discs = tuple((centre, layout.get_radius(unit)) for unit, centre in centres.items())
    sizes = tuple(measure_tag(layout, units[unit]) for unit in centres)
    for unit, centre in zip(centres, compute_tag_centres(discs, sizes), strict=True):
        yield build_tag(layout, units[unit], centre)
    for unit, wounds in keyframe.losses.items():
        if unit in pixels:
            yield build_loss_marker(layout, unit, pixels[unit], wounds, not units[unit].models)


def compose_scene(
    layout: Layout,
    keyframe: Keyframe,
    players: tuple[str, str] = DEFAULT_PLAYER_NAMES,
    *,
    actor: int | None = None,
    caption: str = "",
    hover: bool = False,
) -> Scene:
    """Return the figures of `keyframe`, from back to front.

    `actor` and `caption` override the keyframe's own. `hover` adds every unit's arcs, for a page to show on hover.
    """
    board, holders, actor = layout.board, keyframe.objective_holders, keyframe.actor if actor is None else actor
    subtitle = keyframe.phase if keyframe.phase and not keyframe.result else board.name
    return [
        *build_background(layout),
        build_header(players, keyframe.score, _format_title(layout, keyframe), subtitle),
        *(build_roster_row(layout, unit, unit.id == actor) for unit in keyframe.units.values()),
        build_caption(caption or format_headline(keyframe)),
        *(build_objective(layout, index, holders.get(index)) for index in range(len(board.objectives))),
        *_build_arc_layers(layout, keyframe, actor, hover),
        *_build_unit_layers(layout, keyframe),
    ]


def build_flight_frames(layout: Layout, keyframe: Keyframe, step_pixels: float) -> list[Scene]:
    """Return the acting flyer's trail and counter every `step_pixels` along its path, to replace its figures."""
    if keyframe.actor not in keyframe.paths or not layout.board.pieces[keyframe.actor].flies:
        return []
    unit, path, frames = keyframe.units[keyframe.actor], keyframe.paths[keyframe.actor], []
    for leg, (start, end) in enumerate(pairwise(path), 1):
        step_count = max(round(math.dist(layout.to_pixels(start), layout.to_pixels(end)) / step_pixels), 1)
        heading = 180 - compute_bearing(start, end)  # The board's y axis points up.
        for step in range(step_count):
            x, y = (a + (b - a) * step / step_count for a, b in zip(start, end, strict=True))
            flyer = replace(unit, position=(x, y), heading=heading, airborne=True)
            trail = build_trail(layout, unit.id, (*path[:leg], (x, y)), True)
            frames.append([trail, build_counter(layout, flyer, layout.to_pixels((x, y)))])
    return frames
