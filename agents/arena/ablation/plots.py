"""Plots of an army's flyer timing, flyer routes and flak placement."""

import io
from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, Rectangle
from matplotlib.ticker import PercentFormatter

from flyer_env import Scenario

from ..outputs import replace_unprintable
from ..reporting.plots import create_figure
from .behaviour import BehaviourLog, MoveTiming

TIMING_STYLES = {
    MoveTiming.EARLY: ("before most ground units", "#e08a1e"),
    MoveTiming.LATE: ("after them", "#2a6fb0"),
    MoveTiming.ABSENT: ("not at all", "#d0d0d0"),
}
FLYER_COLOURS = ("#1f5fa8", "#111111", "#1a8a4a", "#7a3fb0", "#0aa0b0", "#8a6a10")
MAX_ROUTE_GAMES = 25
HEAT_MAP_COLUMNS = 24


def _draw_legend(axes: Axes, offset: float, column_count: int) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -offset), ncols=column_count, frameon=False, columnspacing=1)


def _draw_timing(axes: Axes, behaviour: BehaviourLog) -> None:
    counts = Counter((round_, timing) for (_, round_, _), timing in behaviour.sorties.items())
    rounds = sorted({round_ for round_, _ in counts})
    shares = np.array([[counts[round_, timing] for round_ in rounds] for timing in TIMING_STYLES], float)
    shares /= shares.sum(axis=0)
    bottoms = shares.cumsum(axis=0) - shares
    for share, bottom, (label, colour) in zip(shares, bottoms, TIMING_STYLES.values(), strict=True):
        axes.bar(rounds, share, bottom=bottom, color=colour, label=label)
    axes.set(xlabel="round", ylabel="share of living flyers", xticks=rounds, ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    _draw_legend(axes, 0.14, 2)


def _draw_board(axes: Axes, scenario: Scenario) -> tuple[float, float, float, float]:
    """Draw the terrain and objectives, and return the extent (left, right, bottom, top) around the centre."""
    width, depth = scenario.spec.table
    centre = np.array([width, depth]) / 2
    for piece in scenario.spec.terrain:
        if piece.circle:
            shape: Circle | Rectangle = Circle(piece.circle[:2] - centre, piece.circle[2])
        else:
            corners = np.reshape(piece.rectangle or (), (2, 2))
            shape = Rectangle(corners[0] - centre, *(corners[1] - corners[0]))
        shape.set(fill=False, edgecolor="#777777", linewidth=0.8, linestyle="--", zorder=2)
        axes.add_patch(shape)
    axes.plot(*(np.reshape(scenario.spec.objectives, (-1, 2)) - centre).T, "*", color="#555555", markersize=9)
    axes.set(xlim=(-width / 2, width / 2), ylim=(-depth / 2, depth / 2), xticks=[], yticks=[], aspect=1)
    return -width / 2, width / 2, -depth / 2, depth / 2


def _draw_routes(axes: Axes, behaviour: BehaviourLog, scenario: Scenario) -> None:
    edges, games = _draw_board(axes, scenario), sorted({leg.game for leg in behaviour.legs})[:MAX_ROUTE_GAMES]
    legs = [leg for leg in behaviour.get_first_flights() if leg.game in games]
    x, y = np.meshgrid(np.linspace(*edges[:2], 200), np.linspace(*edges[2:], 200))
    coverage = np.zeros_like(x)
    for (flak_x, flak_y, flak_range), count in Counter(flak for leg in legs for flak in leg.flak).items():
        coverage += (np.hypot(x - flak_x, y - flak_y) <= flak_range) * count / len(legs)
    max_coverage = max(1.4 * coverage.max(), 1)
    image = axes.imshow(coverage, "Reds", extent=edges, origin="lower", vmin=0, vmax=max_coverage, alpha=0.6)
    axes.figure.colorbar(image, label="enemy flak detachments in range", shrink=0.8)
    kinds = scenario.unit_names.kinds
    for index, kind in enumerate(dict.fromkeys(kinds[unit] for unit in sorted({leg.unit for leg in legs}))):
        kind_legs = [leg for leg in legs if kinds[leg.unit] == kind]
        colour = FLYER_COLOURS[index % len(FLYER_COLOURS)]
        lines = LineCollection([(leg.start, leg.end) for leg in kind_legs], colors=colour, linewidths=0.9, alpha=0.35)
        axes.add_collection(lines)
        ends = {(leg.game, leg.unit): leg.end for leg in kind_legs}
        axes.plot(
            *zip(*ends.values(), strict=True), "o", color=colour, markersize=3.5, label=replace_unprintable(kind)[:16]
        )
    axes.set_xlabel(f"{len(games)} games; a dot is where a flight ends")
    _draw_legend(axes, 0.07, 3)


def _draw_flak(axes: Axes, behaviour: BehaviourLog, scenario: Scenario) -> None:
    edges = _draw_board(axes, scenario)
    bins = HEAT_MAP_COLUMNS, max(round(HEAT_MAP_COLUMNS * edges[3] / edges[1]), 1)
    x, y = np.transpose(behaviour.flak)
    counts = np.histogram2d(x, y, bins, (edges[:2], edges[2:]))[0]
    image = axes.imshow(counts.T / behaviour.games, "Blues", extent=edges, origin="lower", vmin=0)
    axes.figure.colorbar(image, label="flak detachments a game", shrink=0.8)
    axes.set_xlabel(f"{behaviour.games} games; dashes: terrain, stars: objectives")


def render_behaviour_plot(title: str, scenario: Scenario, by_seat: Sequence[BehaviourLog]) -> bytes:
    """Render a PNG with a row of three plots per distinct army. Army A's edge is at the bottom."""
    seats = range(1 + (scenario.spec.armies[0] != scenario.spec.armies[1]))
    with create_figure(png_buffer := io.BytesIO(), (13, 0.3 + 3.7 * len(seats)), title, font_size=9) as figure:
        rows = figure.subplots(len(seats), 3, squeeze=False, width_ratios=(3, 4, 4))
        for seat, (timing, routes, flak) in zip(seats, rows, strict=True):
            behaviour, name = by_seat[seat], f"army {'AB'[seat]}"
            timing.set_title(f"When {name}'s flyers move")
            routes.set_title(f"Their first flights, from the {('bottom', 'top')[seat]}")
            flak.set_title(f"Where {name}'s flak deploys")
            if behaviour.sorties:
                _draw_timing(timing, behaviour)
            if behaviour.legs:
                _draw_routes(routes, behaviour, scenario)
            if behaviour.flak:
                _draw_flak(flak, behaviour, scenario)
            for axes in (timing, routes, flak):
                if not axes.has_data():
                    axes.set_axis_off()
                    axes.text(0.5, 0.5, "none", ha="center")
    return png_buffer.getvalue()
