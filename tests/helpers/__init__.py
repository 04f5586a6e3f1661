"""Shared by the rule tests. `tabletop` and `random_games` suit any rule set."""
