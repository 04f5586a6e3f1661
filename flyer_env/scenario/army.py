"""Armies as standalone objects, loaded from army files or extracted from scenarios."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self, override

from pydantic import BeforeValidator, Field

from flyer_env.rules import RULE_SETS
from flyer_env.schema import Spec
from flyer_env.schema.scenario import Version
from flyer_env.schema.spec import KEYED_BY_NAME
from flyer_env.schema.text import LIST_OR_DELIMITED, format_value, match_keyword
from flyer_env.support.names import BuiltinName

from .document import Document, KeyPath, ScenarioError
from .loader import SCENARIOS, is_builtin_name, load_scenario
from .reader import read_document
from .scenario import Scenario

# An army file has no board, so it is validated on the skirmish board scaled by this factor.
VALIDATION_BOARD_SCALE = 4


@dataclass(frozen=True, repr=False)
class Army:
    """One side's army list and the stat lines that it uses, as JSON data in the format of `Scenario.to_dict`."""

    name: str
    rules: str
    entries: tuple[dict[str, Any], ...]
    units: dict[str, Any]
    weapons: dict[str, Any]
    scenario: Scenario | None = field(default=None, compare=False)  # The scenario that it was defined in, if any.

    @classmethod
    def from_scenario(cls, scenario: Scenario, seat: int, name: str | None = None) -> Self:
        """Extract the army of `seat`. `name` defaults to `SCENARIO:A` or `SCENARIO:B`."""
        data = scenario.to_dict()
        entries = tuple(data["armies"][seat])
        units = {entry["unit"]: data["units"][entry["unit"]] for entry in entries}
        weapons = {weapon: data["weapons"][weapon] for unit in units.values() for weapon in unit.get("weapons", ())}
        return cls(name or f"{scenario.name}:{'AB'[seat]}", data["rules"], entries, units, weapons, scenario)

    @property
    def points(self) -> int:
        """The total cost of all detachments."""
        return sum(self.units[entry["unit"]]["points"] for entry in self.entries)

    @property
    def hash(self) -> str:
        """A digest of the rule set name, entries and stat lines, as 12 hexadecimal digits."""
        content = json.dumps([self.rules, self.entries, self.units, self.weapons], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    def remove_pins(self) -> Self:
        """Return a copy whose entries have no `at` or `heading`."""
        return replace(self, entries=tuple(entry | {"at": None, "heading": None} for entry in self.entries))

    def _rename_conflicts(self, other: "Army") -> Self:
        """Return a copy that appends ` (b)` to the name of each stat line that `other` defines differently."""

        def build_name_map(definitions: Mapping[str, Any], other_definitions: Mapping[str, Any]) -> dict[str, str]:
            names = {name: name for name in definitions}
            for name in definitions:
                if other_definitions.get(name, definitions[name]) != definitions[name]:
                    while names[name] in definitions or names[name] in other_definitions:
                        names[name] += " (b)"
            return names

        weapon_names = build_name_map(self.weapons, other.weapons)
        units = {
            name: unit | {"weapons": [weapon_names[weapon] for weapon in unit["weapons"]]} if weapon_names else unit
            for name, unit in self.units.items()
        }
        unit_names = build_name_map(units, other.units)
        return replace(
            self,
            entries=tuple(
                entry | {key: unit_names[entry[key]] for key in ("unit", "aboard") if entry.get(key)}
                for entry in self.entries
            ),
            units={unit_names[name]: unit for name, unit in units.items()},
            weapons={weapon_names[name]: weapon for name, weapon in self.weapons.items()},
        )

    def __repr__(self) -> str:
        return f"Army({self.name!r}, hash={self.hash!r})"


ArmySource = str | os.PathLike[str] | Mapping[str, Any] | Army


def _build_optional_section(key: str, content: dict[str, Any]) -> dict[str, Any]:
    """Return `{key: content}`, or `{}` if `content` is empty, since not every rule set accepts every key."""
    return {key: content} if content else {}


def replace_armies(scenario: Scenario, first: Army, second: Army) -> Scenario:
    """Return a copy of `scenario` with `first` in seat 0 and `second` in seat 1, each keeping its stat lines."""
    for army in (first, second):
        if army.rules != scenario.spec.rules:
            raise ScenarioError(f"{army.name} is for the {army.rules} rules, and {scenario.name} is not")
    second = second._rename_conflicts(first)
    data = scenario.to_dict() | {
        "armies": [first.entries, second.entries],
        "units": first.units | second.units,
        **_build_optional_section("weapons", first.weapons | second.weapons),
    }
    document = Document(f"{first.name} against {second.name} on {scenario.name}", data)
    return Scenario(scenario.name, document.validate(scenario.rule_set.schema), scenario.stored_rules_version)


class _ArmyFile(Spec):
    """The top-level keys of an army file. The rule set's schema validates the stat lines and entries afterwards."""

    version: Version = 1
    description: Any = None
    rules: Annotated[str, match_keyword("rule set", RULE_SETS)] | None = None
    stat_lines: Annotated[str | None, BeforeValidator(lambda name: name or None)] = None
    weapons: Annotated[dict[str, Any], KEYED_BY_NAME] = Field(default_factory=dict)
    units: Annotated[dict[str, Any], KEYED_BY_NAME] = Field(default_factory=dict)
    army: Annotated[tuple[Any, ...], LIST_OR_DELIMITED]


class _ArmyDocument(Document):
    """A scenario built around an army file. Errors under `armies` are reported at the file's `army` key."""

    @override
    def build_error(self, message: str, keys: KeyPath = (), line: int | None = None) -> ScenarioError:
        return super().build_error(message, ("army", *keys[2:]) if keys[:1] == ("armies",) else keys, line)


def _load_base_scenario(document: Document, army_file: _ArmyFile, directory: Path) -> Scenario:
    """Load the scenario that `stat_lines` names, resolving a relative path against `directory`."""
    assert army_file.stat_lines
    path = directory / os.path.expanduser(army_file.stat_lines)
    try:
        if name := SCENARIOS.find_builtin(army_file.stat_lines, directory):
            base_scenario = load_scenario(BuiltinName(name))
        else:
            base_scenario = load_scenario(path if path.suffix or path.is_file() else army_file.stat_lines)
    except ScenarioError as error:
        raise document.build_error(str(error), ("stat_lines",)) from None
    if army_file.rules not in (None, base_scenario.spec.rules):
        message = f"{base_scenario.name} is for the {base_scenario.spec.rules} rules, but `rules` is {army_file.rules}"
        raise document.build_error(message, ("stat_lines",))
    return base_scenario


def _parse_army(name: str, document: Document, directory: Path) -> Army:
    if isinstance(document.data, Mapping) and "armies" in document.data:
        raise document.build_error(f"this is a scenario; name one of its armies, as in {document.source}:A")
    army_file = document.validate(_ArmyFile)
    if not (army_file.rules or army_file.stat_lines):
        raise document.build_error("give `rules`, or a scenario to take `stat_lines` from")
    base_scenario = _load_base_scenario(document, army_file, directory) if army_file.stat_lines else None
    inherited: dict[str, Any] = base_scenario.to_dict() if base_scenario else {"rules": army_file.rules}
    skirmish = load_scenario(BuiltinName(f"{inherited['rules']}/skirmish"))
    data = {
        "rules": inherited["rules"],
        "table": [VALIDATION_BOARD_SCALE * length for length in skirmish.spec.table],
        "deployment_depth": VALIDATION_BOARD_SCALE * skirmish.spec.deployment_depth,
        "scoring": skirmish.spec.scoring.model_dump(),
        **_build_optional_section("weapons", inherited.get("weapons", {}) | army_file.weapons),
        "units": inherited.get("units", {}) | army_file.units,
        "armies": [army_file.army, army_file.army],
    }
    for index, entry in enumerate(army_file.army):
        if isinstance(entry, Mapping) and any(str(key).lower() == "at" for key in entry):
            raise document.build_error("an army plays from either edge, so it pins no unit", ("army", index, "at"))
    spec = _ArmyDocument(document.source, data, document.line_numbers).validate(skirmish.rule_set.schema)
    # A built-in scenario supplies only stat lines. A user's scenario is kept, because it may change `flyer_rules`.
    user_scenario = None if is_builtin_name(army_file.stat_lines or "") else base_scenario
    return replace(Army.from_scenario(Scenario(name, spec), 0, name), scenario=user_scenario)


def load_army(source: ArmySource) -> Army:
    """Load an army from a path, a mapping, `SCENARIO:A` or `SCENARIO:B`. Raise `ScenarioError` if it is invalid."""
    if isinstance(source, Army):
        return source
    if isinstance(source, Mapping):
        return _parse_army("custom", Document("army", source), Path())
    if not isinstance(source, str | os.PathLike):
        raise ScenarioError(f"army must be a path, SCENARIO:A, SCENARIO:B or a mapping, got {format_value(source)}")
    text = os.fspath(source)
    if match := re.fullmatch(r"(.+):([AB])", text, re.IGNORECASE):
        return Army.from_scenario(load_scenario(match[1]), "AB".index(match[2].upper())).remove_pins()
    if is_builtin_name(text):
        raise ScenarioError(f"{text} is a scenario; name one of its armies, as in {text}:A")
    return _parse_army(Path(text).stem, read_document(source), Path(text).expanduser().parent)
