"""Plotting of the learning curve."""

import io
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter


def render_learning_curve(scores: list[dict[str, Any]], scenario: str) -> bytes:
    """Return a PNG of the evaluation `scores` and their 95% intervals against training steps."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    steps = [score["steps"] for score in scores]
    lows, highs = zip(*(score["interval"] for score in scores), strict=True)
    axes.fill_between(steps, lows, highs, alpha=0.2, linewidth=0, label="95% interval")
    axes.plot(steps, [score["score"] for score in scores], marker="o", label=f"{scores[-1]['games']} games")
    axes.axhline(0.5, color="grey", linewidth=1, linestyle="--")
    axes.set(xlabel="decisions trained on", ylabel="score against scripted", xlim=(0, None), ylim=(0, 1))
    axes.set_title(scenario, parse_math=False)
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
