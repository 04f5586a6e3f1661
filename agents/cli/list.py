"""List the built-in scenarios, players and recipes."""

import argparse

from .terminal import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add nothing: `flyer list` takes no arguments."""


def run(arguments: argparse.Namespace) -> None:
    """Run `flyer list`."""
    from flyer_env import builtin_scenarios, load_scenario
    from flyer_env.bots import list_player_names
    from flyer_env.support import BuiltinName

    from ..training.recipe import list_builtin_recipes

    print_text("Scenarios")
    for name in builtin_scenarios():
        print_text(f"  {name:19}{load_scenario(BuiltinName(name)).spec.description}")
    print_text(f"  {'RULES/generated-N':19}Random armies, terrain and objectives, from the seed N.")
    print_text(f"Players\n  {', '.join(list_player_names())}\nRecipes\n  {', '.join(list_builtin_recipes())}")
