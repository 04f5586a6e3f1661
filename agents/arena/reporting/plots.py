"""PNG plots of estimates with confidence intervals."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..outputs import replace_unprintable
from ..statistics.scores import Interval, Score

MAX_LABEL_LENGTH = 48
TITLE_CHARACTERS_PER_INCH = 11


def _shorten_label(label: str) -> str:
    half = MAX_LABEL_LENGTH // 2
    return replace_unprintable(label if len(label) <= MAX_LABEL_LENGTH else f"{label[:half]}…{label[-half:]}")


@contextmanager
def create_figure(
    png_buffer: io.BytesIO, size: tuple[float, float], title: str, font_size: int = 10
) -> Iterator[Figure]:
    """Yield a figure, and save it to `png_buffer` on exit. Text is never parsed as math or TeX."""
    with rc_context({"text.parse_math": False, "text.usetex": False, "font.size": font_size}):
        figure = Figure(figsize=size, layout="constrained")
        # matplotlib's own wrapping parses text between two dollar signs as math, despite text.parse_math.
        line_length = int(TITLE_CHARACTERS_PER_INCH * size[0])
        figure.suptitle(textwrap.fill(replace_unprintable(title), line_length, max_lines=3), fontsize=11)
        yield figure
        figure.savefig(png_buffer, format="png", dpi=110)


@contextmanager
def _create_axes(png_buffer: io.BytesIO, height: float, title: str) -> Iterator[Axes]:
    with create_figure(png_buffer, (7.5, height), title) as figure:
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes


def render_forest_plot(
    title: str, axis_label: str, rows: Sequence[tuple[str, float, Interval]], reference: float, percent: bool = False
) -> bytes:
    """Render (label, estimate, interval) `rows` as a PNG, with a dashed line at `reference`.

    An unbounded end of an interval is drawn as an arrow.
    """
    finite_values = [reference, *(end for _, value, ends in rows for end in (value, *ends) if end is not None)]
    margin = 0.12 * (max(finite_values) - min(finite_values)) or 1
    left, right = min(finite_values) - margin, max(finite_values) + margin
    with _create_axes(png_buffer := io.BytesIO(), 1.5 + 0.32 * len(rows), title) as axes:
        for index, (_, value, (low, high)) in enumerate(rows):
            axes.hlines(index, left if low is None else low, right if high is None else high, linewidth=2)
            axes.plot(value, index, "o", color="C0")
            for end, edge, arrow in ((low, left, "<"), (high, right, ">")):
                if end is None:
                    axes.plot(edge, index, arrow, color="C0", clip_on=False)
        axes.axvline(reference, color="grey", linewidth=1, linestyle="--")
        axes.set_yticks(range(len(rows)), [_shorten_label(row[0]) for row in rows])
        axes.set(xlabel=f"{_shorten_label(axis_label)}, with 95% intervals", ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlim((0, 1) if percent else (left, right))
        axes.grid(axis="x", alpha=0.25)
        if percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
    return png_buffer.getvalue()


def render_line_plot(title: str, key: str, values: Sequence[float], scores: Sequence[Score]) -> bytes:
    """Render `scores` against the numeric `values` of `key` as a PNG."""
    points = sorted(zip(values, scores, strict=True), key=lambda point: point[0])
    with _create_axes(png_buffer := io.BytesIO(), 4.2, title) as axes:
        for value, score in points:
            axes.vlines(value, *score.interval, linewidth=2)
        axes.plot([value for value, _ in points], [score.score for _, score in points], "o-", linewidth=1)
        axes.axhline(0.5, color="grey", linewidth=1, linestyle="--")
        axes.set(xlabel=_shorten_label(key), ylabel="score, with 95% intervals", ylim=(0, 1))
        if len(values) <= 12:
            axes.set_xticks(values, [f"{value:g}" for value in values])
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", alpha=0.25)
    return png_buffer.getvalue()
