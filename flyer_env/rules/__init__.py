"""The rule sets. Each is a package that exports `RULES`, and is imported only when it is used."""

from importlib import import_module

from .common.features import ROLES, Role
from .interface import RuleSet, Skills

__all__ = ["ROLES", "RULE_SETS", "Role", "RuleSet", "Skills", "get_rule_set"]

RULE_SETS = ("sortie", "zoom", "dogfight")


def get_rule_set(name: str) -> RuleSet:
    """Import the rule set `name`, one of `RULE_SETS`, and return its `RULES`."""
    return import_module(f"{__name__}.{name}").RULES
