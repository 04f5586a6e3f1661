"""A game state as plain text."""

import numpy as np

from flyer_env.core.geometry import TerrainKind, measure_to_terrain
from flyer_env.schema import ScenarioSpec
from flyer_env.simulation.game import Detachment, GameBase

from ..escaping import replace_unprintable

COLUMN_COUNT = 72
TERRAIN_SYMBOLS = {TerrainKind.DIFFICULT: ":", TerrainKind.OBSTRUCTING: "%", TerrainKind.IMPASSABLE: "#"}
LEGEND = "* objective   : difficult   % obstructing   # impassable   lower case: airborne"


def _build_terrain_grid(spec: ScenarioSpec, row_count: int) -> list[list[str]]:
    width, depth = spec.table
    grid = [["."] * COLUMN_COUNT for _ in range(row_count)]
    for piece in np.sort(spec.build_terrain_records(), order="kind"):
        for row, column in np.ndindex(row_count, COLUMN_COUNT):
            x, y = spec.to_centred((column + 0.5) * width / COLUMN_COUNT, (row + 0.5) * depth / row_count)
            if measure_to_terrain(piece, x, y) <= 0:
                grid[row][column] = TERRAIN_SYMBOLS[piece.kind]
    return grid


def _describe_unit(unit: Detachment) -> str:
    if not unit.models:
        return f"{unit.name}: destroyed"
    location = "in Reserve" if unit.position is None else f"at ({unit.position[0]:.1f}, {unit.position[1]:.1f})"
    order = f", {unit.order}" if unit.order else ""
    return f"{unit.name}: {location}, models {unit.models}, wounds {unit.wounds}{order}"


def render_text(game: GameBase) -> str:
    """Render `game` as a character map, with side A's edge at the bottom, and a list of detachments."""
    spec, units = game.scenario.spec, game.units.values()
    width, depth = spec.table
    row_count = min(max(round(COLUMN_COUNT * depth / width / 2), 4), COLUMN_COUNT)  # Characters are 1:2 in aspect.
    grid = _build_terrain_grid(spec, row_count)

    def write_label(point: tuple[float, float], text: str) -> None:
        column = min(int(point[0] / width * COLUMN_COUNT), COLUMN_COUNT - len(text))
        grid[min(int(point[1] / depth * row_count), row_count - 1)][column : column + len(text)] = text

    for objective in spec.objectives:
        write_label(objective, "*")
    for unit in sorted(units, key=lambda unit: unit.airborne):
        if unit.position:
            tag = game.scenario.unit_names.tags[unit.id]
            write_label(unit.position, tag.lower() if unit.airborne else tag)
    if game.over:
        state = "a draw" if game.winner is None else f"{'AB'[game.winner]} wins"
    else:
        state = f"{'AB'[game.side]} to decide: {game.decision}"
    heading = f"Round {game.round} of {spec.rounds}. A {game.score[0]:.0f}, B {game.score[1]:.0f}. {state}"
    lines = [heading, *("".join(row) for row in reversed(grid)), LEGEND, *map(_describe_unit, units)]
    return "\n".join(map(replace_unprintable, lines))
