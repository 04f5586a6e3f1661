"""Image dimensions, and the transform from board coordinates to pixels."""

from flyer_env.rules.interface import Point

from ..board import Board
from .shapes import Box

WIDTH, HEIGHT = 1280, 768  # Video encoders require multiples of 16.
HEADER_HEIGHT, FOOTER_HEIGHT, ROSTER_WIDTH = 56, 38, 196
_MARGIN = 22  # Around the board, for the axis labels.
_MAX_PIXELS = 4000  # Clamps coordinates and lengths, because long dashed lines are slow to draw.


class Layout:
    """The transform that fits `board` in the image, with the edge of `bottom_side` at the bottom."""

    def __init__(self, board: Board, bottom_side: int = 0) -> None:
        self.board, self.bottom_side = board, bottom_side
        width, depth = board.table
        viewport = WIDTH - 2 * (ROSTER_WIDTH + _MARGIN), HEIGHT - HEADER_HEIGHT - FOOTER_HEIGHT - _MARGIN - 4
        self.scale = min(viewport[0] / width, viewport[1] / depth)
        x, y = self._centre = WIDTH / 2, HEADER_HEIGHT + 6 + viewport[1] / 2
        half_x, half_y = self.scale * width / 2, self.scale * depth / 2
        self.board_box: Box = (x - half_x, y - half_y, x + half_x, y + half_y)

    def to_pixels(self, point: Point) -> Point:
        """Convert a board point (y up) to pixel coordinates (y down)."""
        scale, (width, depth) = -self.scale if self.bottom_side else self.scale, self.board.table
        x, y = self._centre[0] + scale * (point[0] - width / 2), self._centre[1] - scale * (point[1] - depth / 2)
        return min(max(x, -_MAX_PIXELS), _MAX_PIXELS), min(max(y, -_MAX_PIXELS), _MAX_PIXELS)

    def scale_length(self, length: float) -> float:
        """Convert a board length to pixels."""
        return min(self.scale * length, _MAX_PIXELS)

    def to_bearing(self, heading: float | None) -> float:
        """Convert a board heading to degrees clockwise from the top of the image."""
        return (heading or 0) + 180 * self.bottom_side

    def get_radius(self, unit: int) -> float:
        """Return the counter radius of `unit` in pixels: true to scale, but at least a legible minimum."""
        piece = self.board.pieces[unit]
        return max(self.scale_length(piece.radius), 19 if piece.flies else 12)
