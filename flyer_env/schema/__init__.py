"""Pydantic models of the scenario and position keys that all rule sets share."""

from .position import DieFaces, Seed
from .scenario import ArmyEntry, ScenarioSpec, ScoringSpec, TerrainSpec, Version, limit_format_version
from .spec import BadValueError, Spec
from .text import format_unknown_name, format_value, is_blank, match_keyword, normalize_key

__all__ = [
    "ArmyEntry",
    "BadValueError",
    "DieFaces",
    "ScenarioSpec",
    "ScoringSpec",
    "Seed",
    "Spec",
    "TerrainSpec",
    "Version",
    "format_unknown_name",
    "format_value",
    "is_blank",
    "limit_format_version",
    "match_keyword",
    "normalize_key",
]
