"""Measure and plot a player's timing, routing and flak placement."""

import argparse

from . import arena_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `flyer skills`."""
    parser.add_argument("player", metavar="PLAYER", help=arena_options.PLAYER_HELP)
    parser.add_argument(
        "--scenario", help=f"default: skirmish in a policy's own rules, or {arena_options.DEFAULT_SCENARIO}"
    )
    arena_options.add_games_option(parser, 2000, "per skill and substitute")
    arena_options.add_run_options(parser)
    arena_options.add_out_option(parser)


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer skills`."""
    from ..arena.ablation.report import SkillsResult, skills

    arena_options.run_report(skills, SkillsResult, arguments)
