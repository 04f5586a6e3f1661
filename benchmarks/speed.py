"""Measures every interface on each scenario size, against other libraries. `make benchmark`, on idle Linux."""

import argparse
import tempfile
from collections.abc import Callable

import peers
import processes
import torch
from steppers import StepperFactory
from timing import Stepper, measure_median_rates

from flyer_env.rules import RULE_SETS

SCENARIOS = ("duel", "skirmish", "battle", "generated-1", "generated-2x20")
PARTS = ("stepping", "adapters", "training", "players", "start-up")
Row = dict[str, str]


def format_thousands(rate: float) -> str:
    """Format `rate` in thousands."""
    return f"{rate / 1000:,.0f}" if rate >= 10_000 else f"{rate / 1000:.1f}"


class ScenarioBenchmark:
    """Measures one scenario. Each `measure_` method returns its row of one results table."""

    def __init__(self, scenario: str, directory: str, settings: argparse.Namespace, peer: Stepper) -> None:
        self.scenario, self.directory, self.settings, self.peer = scenario, directory, settings, peer
        self.is_headline = scenario.endswith("/skirmish")
        self.factory = StepperFactory(scenario)

    def _measure_rates(self, steppers: dict[str, Stepper]) -> dict[str, float]:
        return measure_median_rates(steppers, 5 if self.is_headline else 3, self.settings.seconds)

    def _compare_with_peer(self, steppers: dict[str, Stepper], *compared: str) -> tuple[dict[str, float], Row]:
        rates = self._measure_rates({"EnvPool": self.peer} | steppers)
        ratios = {name: f" ({rates[name] / rates['EnvPool']:.1f}×)" for name in compared}
        return rates, {name: format_thousands(rate) + ratios.get(name, "") for name, rate in rates.items()}

    def measure_stepping(self) -> Row:
        """Measure the throughput of `Game` and `Batch`."""
        factory = self.factory
        steppers = {
            "`Game`": factory.build_game(),
            **{f"{games:,}": factory.build_batch(games) for games in (1, 64, 1024, 16_384)},
            "dense": factory.build_batch(1024, dense=True),
            "two threads": factory.build_batch(1024, threads=2),
            "no previews": factory.build_batch(1024, previews=False),
        }
        rates, row = self._compare_with_peer(steppers, "1,024", "no previews")
        return row | {"games/s": f"{rates['1,024'] / factory.game_length:,.0f}"}

    def measure_adapters(self) -> Row:
        """Measure the throughput of the environment adapters, and the time to copy a game."""
        factory = self.factory
        steppers = {
            "`make`": factory.build_single_env(),
            "`make_vec`": factory.build_vector_env(),
            "`FlyerVecEnv`": factory.build_sb3_env(),
            "PettingZoo": factory.build_pettingzoo_env(),
        }
        copies = self._measure_rates({method: factory.build_copies(method) for method in ("clone", "imagine")})
        row = self._compare_with_peer(steppers, "`make_vec`")[1]
        return row | {f"`{method}`, µs": f"{1e6 / rate:.1f}" for method, rate in copies.items()}

    def measure_training(self) -> Row:
        """Measure training throughput and memory. This also trains the policy that `measure_players` times."""
        seconds = str(20 if self.is_headline else 6)
        flyer_rate, peak = processes.measure_rate_and_memory(
            processes.FLYER_TRAINING_SCRIPT, self.scenario, self.directory, seconds
        )
        row = {"`flyer train`": format_thousands(flyer_rate), "its peak, MB": f"{peak:,.0f}"}
        for settings in ("default", "tuned") * self.is_headline:
            stock_rate = processes.measure_rate_and_memory(processes.STOCK_TRAINING_SCRIPT, self.scenario, settings)[0]
            row[f"stock, {settings}"] = f"{format_thousands(stock_rate)} (1/{flyer_rate / stock_rate:.1f})"
        return row

    def measure_players(self) -> Row:
        """Measure the throughput of matches and self-play, and each player's time per move."""
        factory = self.factory
        games = measure_median_rates({"match": factory.build_match(), "selfplay": factory.build_selfplay()}, 3, 0.01)
        moves = {"one": factory.build_single_move(self.directory), "many": factory.build_batched_moves(self.directory)}
        policy = self._measure_rates(moves)
        search = measure_median_rates({"search": factory.build_single_move("search")}, 1, 2)
        return {
            **{f"`{name}`, games/s": f"{rate:,.0f}" for name, rate in games.items()},
            "`search`, ms": f"{1e3 / search['search']:.1f}",
            "policy, ms": f"{1e3 / policy['one']:.2f}",
            "policy in a batch, µs": f"{1e6 / policy['many']:.1f}",
        }

    def measure_start_up(self) -> Row:
        """Measure start-up times and the memory of a large batch, on `skirmish` only."""
        if not self.is_headline:
            return {}
        first, later = processes.measure_startup(self.scenario)
        return {
            "first step with compiling, s": f"{first:.0f}",
            "after that, s": f"{later:.2f}",
            "`flyer --help`, s": f"{processes.measure_help_seconds():.2f}",
            "16,384 games, MB": f"{processes.measure_rate_and_memory(processes.BATCH_SCRIPT, self.scenario)[1]:,.0f}",
        }


def print_table(title: str, rows: dict[str, Row]) -> None:
    """Print `rows`, keyed by scenario, as a Markdown table."""
    columns = [*dict.fromkeys(column for row in rows.values() for column in row)]
    print(f"\n{title}\n\n| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for scenario, row in rows.items():
        if row:
            print(f"| `{scenario}` | {' | '.join(row.get(column, '') for column in columns)} |", flush=True)


def main(settings: argparse.Namespace) -> None:
    """Run the selected parts on each scenario."""
    torch.set_num_threads(1)
    parts = [part for part in PARTS if part in settings.only or (part == "training" and "players" in settings.only)]
    peer = peers.create_envpool_stepper()
    rates = measure_median_rates({"EnvPool": peer, "OpenSpiel": peers.create_openspiel_stepper()}, 5, settings.seconds)
    print(
        "Backgammon, in thousands of steps/s:", ", ".join(f"{name} {format_thousands(rates[name])}" for name in rates)
    )
    with tempfile.TemporaryDirectory() as temporary_directory:
        benchmarks = [
            ScenarioBenchmark(scenario, f"{temporary_directory}/{number}", settings, peer)
            for number, scenario in enumerate(settings.scenarios)
        ]
        for part in parts:
            measure: Callable[[ScenarioBenchmark], Row] = getattr(
                ScenarioBenchmark, "measure_" + part.replace("-", "_")
            )
            print_table(part, {benchmark.scenario: measure(benchmark) for benchmark in benchmarks})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", default=[f"{rules}/{size}" for rules in RULE_SETS for size in SCENARIOS]
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each stepper in each round")
    main(parser.parse_args())
