"""Rasterisation of scenes with matplotlib's Agg renderer and its bundled font."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

from ..escaping import replace_unprintable
from ..scene.composition import Scene
from ..scene.layout import HEIGHT, WIDTH
from ..scene.shapes import Box, Figure, Line, Shape, Style, Text

_Y_UP = Affine2D().scale(1, -1).translate(0, HEIGHT).frozen()
_ANCHOR_FRACTIONS = {"start": 0, "middle": 0.5, "end": 1}
_OPAQUE_LAYERS = ("background", "panel")


@lru_cache(maxsize=4096)
def _build_glyph_outlines(text: str, bold: bool) -> tuple[np.ndarray, Any]:
    """Return the path vertices and codes of `text` at font size 1, with y pointing down."""
    font = FontProperties(family="DejaVu Sans", style="normal", weight="bold" if bold else "normal")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # A missing glyph is drawn as a box.
        vertices, codes = text_to_path.get_text_path(font, replace_unprintable(text))
    return np.reshape(vertices, (-1, 2)) * (1, -1) / text_to_path.FONT_SCALE, np.asarray(codes, Path.code_type)


def _build_path(shape: Shape) -> Path:
    if isinstance(shape, Text):
        vertices, codes = _build_glyph_outlines(shape.text, shape.bold)
        shift = vertices[:, 0].max(initial=0) * _ANCHOR_FRACTIONS[shape.anchor]
        return Path((vertices - (shift, 0)) * shape.size + shape.position, codes)
    if isinstance(shape, Line):
        return Path((*shape.points, shape.points[0]), closed=True) if shape.style.fill else Path(shape.points)
    middle, half = shape.bearing - 90, shape.width / 2
    unit_path = Path.unit_circle() if shape.width >= 360 else Path.wedge(middle - half, middle + half)
    return Path(np.asarray(unit_path.vertices) * shape.radius + shape.centre, unit_path.codes)


@lru_cache(maxsize=512)
def _create_graphics_context(style: Style, clip: Box | None) -> tuple[GraphicsContextBase, Any]:
    context = GraphicsContextBase()
    context.set_snap(False)
    context.set_linewidth(style.width if style.stroke else 0)
    context.set_foreground(style.stroke or "none")
    if style.dash:
        context.set_dashes(0, style.dash)
    if clip:
        context.set_clip_rectangle(Bbox.from_extents(clip[0], HEIGHT - clip[3], clip[2], HEIGHT - clip[1]))
    return context, style.fill and to_rgba(style.fill)


@lru_cache(maxsize=4096)
def _build_draw_calls(figure: Figure) -> list[tuple[GraphicsContextBase, Any, Path]]:
    return [(*_create_graphics_context(shape.style, figure.clip), _build_path(shape)) for shape in figure.shapes]


class Rasterizer:
    """A rasteriser for scenes of one layout. It caches the background and redraws only the panels that change."""

    def __init__(self) -> None:
        self._background, self._canvas = RendererAgg(WIDTH, HEIGHT, 72), RendererAgg(WIDTH, HEIGHT, 72)
        self._cached_figures: set[Figure] = set()

    def rasterize(self, scene: Scene) -> np.ndarray:
        """Return `scene` as a new (height, width, 3) uint8 array."""
        background = [figure for figure in scene if figure.layer in _OPAQUE_LAYERS]
        if background[0] not in self._cached_figures:
            self._cached_figures.clear()
        _draw_figures(self._background, [figure for figure in background if figure not in self._cached_figures])
        self._cached_figures = set(background)
        pixels = np.asarray(self._canvas.buffer_rgba())
        pixels[:] = np.asarray(self._background.buffer_rgba())
        _draw_figures(self._canvas, [figure for figure in scene if figure.layer not in _OPAQUE_LAYERS])
        return np.stack([pixels[..., channel] for channel in range(3)], axis=-1)  # Faster than copying a slice.


def _draw_figures(renderer: RendererAgg, figures: list[Figure]) -> None:
    for figure in figures:
        for context, fill, path in _build_draw_calls(figure):
            renderer.draw_path(context, path, _Y_UP, fill)
