"""Scenario variants that differ in one value."""

from typing import Any

from flyer_env import FlyerError, Scenario
from flyer_env.scenario import Army, Document, parse_document, replace_armies
from flyer_env.schema import format_unknown_name, is_blank, normalize_key
from flyer_env.simulation import MAX_ARMY

STAT_LINE_SECTIONS = ("units", "weapons")
FIXED_KEYS = ("rules", "version", "description")


def parse_value(value: Any) -> Any:
    """Parse a string as YAML, as in a scenario file; "none" is None. Convert a NumPy scalar to Python's type."""
    if not isinstance(value, str):
        return value.item() if hasattr(value, "item") else value
    if is_blank(value) or value.lower() == "none":
        return None
    return parse_document(f"the value {value!r}", value.encode(errors="replace")).data


def _find_key(data: Any, segment: str, path: str) -> Any:
    """Return the key or index of `data` that matches `segment`. `path` is for the error message."""
    keys = [*data] if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else []
    known = {normalize_key(key): key for key in keys}
    if normalize_key(segment) not in known:
        raise FlyerError(f"{path}: {format_unknown_name('key', segment, known)}")
    return known[normalize_key(segment)]


def _set_unit_count(entries: list[dict[str, Any]], unit: str, count: Any) -> list[dict[str, Any]]:
    """Return `entries` with `count` detachments of `unit`, removing from or appending to the end."""
    if not (type(count) is int and 0 <= count <= MAX_ARMY):
        raise FlyerError(f"count.{unit} must be an integer from 0 to {MAX_ARMY}, got {count!r}")
    slots = [slot for slot, entry in enumerate(entries) if entry["unit"] == unit]
    kept = [entry for slot, entry in enumerate(entries) if slot not in slots[count:]]
    return kept + [{"unit": unit}] * (count - len(slots))


def vary_scenario(scenario: Scenario, key: str, value: Any, seats: tuple[int, ...]) -> Scenario:
    """Return `scenario` with `key` set to `value`.

    `key` is `count.UNIT` or a dotted path. Counts and stat lines change only for the armies in `seats`.
    """
    data, segments = scenario.to_dict(), key.split(".")
    section = _find_key({name: None for name in ("count", "player", *data) if name not in FIXED_KEYS}, segments[0], key)
    if section in ("count", *STAT_LINE_SECTIONS) and len(segments) < 2:
        raise FlyerError(f"{key}: key must have a name after a dot, as in count.flak or units.bomber.wounds")
    if section == "count":
        unit = _find_key(data["units"], ".".join(segments[1:]), key)
        for seat in seats:
            data["armies"][seat] = _set_unit_count(data["armies"][seat], unit, value)
    else:
        parent = data
        for segment in segments[:-1]:
            parent = parent[_find_key(parent, segment, key)]
        parent[_find_key(parent, segments[-1], key)] = value
    document = Document(f"{scenario.name} with {key} = {value!r}", data)
    changed = Scenario(scenario.name, document.validate(scenario.rule_set.schema), scenario.stored_rules_version)
    if section not in STAT_LINE_SECTIONS:
        return changed
    armies = [Army.from_scenario(changed if seat in seats else scenario, seat) for seat in (0, 1)]
    name = _find_key(data[section], segments[1], key)
    if not any(name in getattr(armies[seat], section) for seat in seats):
        army_names = " or ".join("AB"[seat] for seat in seats)
        raise FlyerError(f"{key}: army {army_names} has no {name!r}; choose the army with --army")
    return replace_armies(changed, *armies)
