"""A scene as SVG."""

from functools import lru_cache
from html import escape

from flyer_env.rules.interface import Point
from flyer_env.simulation.game import GameBase

from ..escaping import replace_unprintable
from ..scene.composition import compose_scene
from ..scene.layout import HEIGHT, WIDTH, Layout
from ..scene.shapes import Figure, Line, Shape, Style, Text, offset_point
from ..timeline import build_timeline

SVG_START_TAG = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
    'aria-label="The table" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round">'
)


def _format_number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _format_point(point: Point) -> str:
    return f"{_format_number(point[0])},{_format_number(point[1])}"


@lru_cache(maxsize=256)
def _format_style(style: Style) -> str:
    stroke = f' stroke="{style.stroke}" stroke-width="{style.width:g}"' if style.stroke else ""
    dash = f' stroke-dasharray="{_format_point(style.dash)}"' if style.dash else ""
    return f'fill="{style.fill or "none"}"{stroke}{dash}'


def _render_shape(shape: Shape) -> str:
    if isinstance(shape, Text):
        x, y = map(_format_number, shape.position)
        font = f'font-size="{shape.size:g}"' + ' font-weight="bold"' * shape.bold
        text = escape(replace_unprintable(shape.text))
        return f'<text x="{x}" y="{y}" {font} fill="{shape.colour}" text-anchor="{shape.anchor}">{text}</text>'
    style = _format_style(shape.style)
    if isinstance(shape, Line):
        return f'<path d="M{" ".join(map(_format_point, shape.points))}{"Z" * bool(shape.style.fill)}" {style}/>'
    (x, y), radius = map(_format_number, shape.centre), _format_number(shape.radius)
    if shape.width >= 360:
        return f'<circle cx="{x}" cy="{y}" r="{radius}" {style}/>'
    bearings = shape.bearing - shape.width / 2, shape.bearing + shape.width / 2
    first, last = (_format_point(offset_point(shape.centre, bearing, shape.radius)) for bearing in bearings)
    return f'<path d="M{x},{y} {first}A{radius},{radius} 0 {shape.width > 180:d} 1 {last}Z" {style}/>'


@lru_cache(maxsize=8192)
def render_fragment(figure: Figure) -> str:
    """Render `figure` as an SVG group."""
    body = "".join(map(_render_shape, figure.shapes))
    if figure.clip:  # A nested viewport clips without ids, which would collide between notebook cells.
        left, top, right, bottom = figure.clip
        x, y, width, height = map(_format_number, (left, top, right - left, bottom - top))
        geometry = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        body = f'<svg {geometry} viewBox="{x} {y} {width} {height}">{body}</svg>'
    unit = "" if figure.unit is None else f' data-unit="{figure.unit}"'
    title = f"<title>{escape(replace_unprintable(figure.title))}</title>" if figure.title else ""
    return f'<g class="{figure.layer}"{unit}>{title}{body}</g>'


def render_svg(game: GameBase) -> str:
    """Render the current state of `game` as an SVG document."""
    timeline = build_timeline(game)
    scene = compose_scene(Layout(timeline.board), timeline.keyframes[0])
    return f"{SVG_START_TAG}{''.join(map(render_fragment, scene))}</svg>"
