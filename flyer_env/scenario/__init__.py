"""Loading, validation and generation of scenarios and armies."""

from .army import Army, ArmySource, load_army, replace_armies
from .document import Document, ScenarioError
from .generator import MAX_DEFAULT_ARMY_SIZE
from .loader import SCENARIOS, ScenarioSource, builtin_scenarios, generate_scenario, load_scenario, read_template
from .reader import parse_document, read_model
from .scenario import Scenario

__all__ = [
    "MAX_DEFAULT_ARMY_SIZE",
    "SCENARIOS",
    "Army",
    "ArmySource",
    "Document",
    "Scenario",
    "ScenarioError",
    "ScenarioSource",
    "builtin_scenarios",
    "generate_scenario",
    "load_army",
    "load_scenario",
    "parse_document",
    "read_model",
    "read_template",
    "replace_armies",
]
