"""The panels around the board: header, rosters and caption."""

from dataclasses import replace
from functools import lru_cache

from flyer_env.simulation.game import Detachment

from ..event_text import format_points
from .counters import abbreviate_order, build_wound_bar, describe_unit, list_statuses
from .layout import FOOTER_HEIGHT, HEADER_HEIGHT, HEIGHT, ROSTER_WIDTH, WIDTH, Layout
from .shapes import Box, Figure, Sector, Shape, Style, Text, build_box, truncate_text
from .silhouettes import build_silhouette
from .theme import BACKGROUND, BORDER, FOREGROUND, MUTED, PALETTES, PANEL

_MAX_ROW_HEIGHT, _TWO_LINE_HEIGHT = 46, 36


@lru_cache(maxsize=256)
def build_header(players: tuple[str, str], score: tuple[float, float], title: str, subtitle: str) -> Figure:
    """Build the header: player names, scores, `title` and `subtitle`."""
    shapes: list[Shape] = [build_box(0, 0, WIDTH, HEADER_HEIGHT, Style(BACKGROUND))]
    for side, palette in enumerate(PALETTES):
        edge, direction = (WIDTH, -1) if side else (0, 1)
        score_x = WIDTH / 2 - direction * 150
        name = players[side] if len(players[side]) <= 30 else "…" + players[side][-29:]
        shapes += [
            Sector((edge + direction * 28, 28), 17, Style(palette.fill, FOREGROUND, 1.2)),
            Text((edge + direction * 28, 35), "AB"[side], 19, palette.symbol, "middle", bold=True),
            Text((edge + direction * 56, 34), name, 16, FOREGROUND, "end" if side else "start"),
            Text((score_x, 39), format_points(score[side]), 30, palette.accent, "start" if side else "end", True),
        ]
    shapes += [
        Text((WIDTH / 2, 27), truncate_text(title.upper(), 17, 250), 17, FOREGROUND, "middle", bold=True),
        Text((WIDTH / 2, 45), truncate_text(subtitle, 12, 280), 12, MUTED, "middle"),
    ]
    return Figure("panel", tuple(shapes))


@lru_cache(maxsize=256)
def build_caption(text: str) -> Figure:
    """Build the caption strip below the board."""
    strip = build_box(0, HEIGHT - FOOTER_HEIGHT + 2, WIDTH, HEIGHT, Style(PANEL))
    label = Text((WIDTH / 2, HEIGHT - 13), truncate_text(text, 15, WIDTH), 15, FOREGROUND, "middle")
    return Figure("panel", (strip, label))


def get_row_box(layout: Layout, unit: int) -> Box:
    """Return the bounding box of the roster row of `unit`."""
    pieces = layout.board.pieces
    armies = [[key for key, piece in pieces.items() if piece.side == side] for side in (0, 1)]
    height = min((HEIGHT - HEADER_HEIGHT - FOOTER_HEIGHT) // max(map(len, armies)), _MAX_ROW_HEIGHT)
    side = pieces[unit].side
    left, top = WIDTH - ROSTER_WIDTH + 4 if side else 6, HEADER_HEIGHT + 2 + height * armies[side].index(unit)
    return left, top, left + ROSTER_WIDTH - 10, top + height - 2


def build_roster_row(layout: Layout, unit: Detachment, is_actor: bool) -> Figure:
    """Build the roster row of `unit`. Position and heading are normalised, so that a move reuses the cached row."""
    return _build_row(layout, replace(unit, position=unit.position and (0, 0), heading=None), is_actor)


@lru_cache(maxsize=4096)
def _build_row(layout: Layout, unit: Detachment, is_actor: bool) -> Figure:
    board, row = layout.board, get_row_box(layout, unit.id)
    left, top, right, bottom = row
    piece, height, status = board.pieces[unit.id], bottom - top, ", ".join(list_statuses(board, unit))
    accent, colour = (PALETTES[piece.side].accent, FOREGROUND) if unit.models else (BORDER, "#66747f")
    size = min(height * 0.42, 13)
    icon_style = Style(accent) if unit.position or not unit.models else Style(MUTED)
    shapes: list[Shape] = [
        build_box(left, top, right, bottom, Style(BORDER if is_actor else PANEL if unit.models else BACKGROUND)),
        *build_silhouette(piece.shape, (left + size + 6, top + height / 2), size, icon_style),
    ]
    left, right = left + 2 * size + 13, right - 6
    if height >= _TWO_LINE_HEIGHT:
        shapes += [
            Text((left, top + height / 2 - 5), truncate_text(unit.name, 12, right - left + 8), 12, colour, bold=True),
            Text((left, top + height / 2 + 9), truncate_text(status, 10.5, right - left + 16), 10.5, MUTED),
        ]
    else:
        order, baseline = abbreviate_order(unit.order or "") if unit.models else "", top + height / 2 + 2
        shapes += [
            Text((left, baseline), truncate_text(unit.name, 11, right - left - 12), 11, colour),
            Text((right, baseline), order, 10, accent, "end"),
        ]
    if unit.models:
        width = min(right - left, 14 * piece.wounds)
        bar_top = bottom - (7 if height >= _TWO_LINE_HEIGHT else 4)
        shapes += build_wound_bar(left, bar_top, width, unit.wounds, piece.wounds, accent)
    return Figure("panel", tuple(shapes), unit.id, describe_unit(board, unit), row)
