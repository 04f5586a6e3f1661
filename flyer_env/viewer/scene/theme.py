"""Colours. The sides differ in lightness as well as hue, so they are distinguishable in greyscale."""

from typing import NamedTuple

BACKGROUND, PANEL, BORDER = "#121a22", "#1c2732", "#33424f"
FOREGROUND, MUTED = "#ece7d8", "#93a1ad"
BOARD_FILL, GRID, BLACK, WHITE = "#e9e0c6", "#d6cba9", "#26241f", "#ffffff"
RED, YELLOW = "#b3202c", "#ffe680"


class SidePalette(NamedTuple):
    """The colours of one side."""

    fill: str  # Counter background.
    symbol: str  # Symbols and text on `fill`.
    stroke: str  # Lines on the board.
    accent: str  # Symbols and text in the panels.


PALETTES = (
    SidePalette("#1c4e94", WHITE, "#1c4e94", "#7fb5f7"),
    SidePalette("#f7a934", "#2e1a02", "#b35900", "#f7a934"),
)
TERRAIN_COLOURS = {  # Fill and stroke.
    "difficult": ("#cfd0a0", "#8d9460"),
    "obstructing": ("#bdb6a2", "#7c7563"),
    "impassable": ("#857c6c", "#4d463b"),
}


def add_alpha(colour: str, opacity: float) -> str:
    """Return the `#rrggbb` value `colour` as `#rrggbbaa`, with `opacity` from 0 to 1."""
    return f"{colour}{round(255 * opacity):02x}"
