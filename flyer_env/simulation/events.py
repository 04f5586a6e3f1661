"""Conversion of event log records to `Event` objects."""

from dataclasses import dataclass
from typing import Any

from flyer_env.core import event_log
from flyer_env.core.event_log import EventKind
from flyer_env.core.limits import HEADING_COUNT
from flyer_env.core.unit_ids import get_side
from flyer_env.scenario import Scenario

_ROLL_PURPOSES = {
    EventKind.HIT_ROLL: "to hit",
    EventKind.SAVE_ROLL: "to save",
    EventKind.SCATTER_ROLL: "to scatter",
    EventKind.FIGHT_ROLL: "to fight",
    EventKind.WOUND_ROLL: "to wound",
    EventKind.ARMOUR_ROLL: "against armour",
    EventKind.DAMAGE_ROLL: "for damage",
    EventKind.RESERVE_ROLL: "to arrive",
    EventKind.MOVE_ROLL: "to move",
    EventKind.MORALE_ROLL: "for Leadership",
    EventKind.RALLY_ROLL: "to rally",
}


@dataclass(frozen=True, slots=True)
class Event:
    """One recorded event. `kind` determines which other fields are set; see docs/environment.md.

    `unit`, `target` and `source` are unit ids.
    """

    kind: str
    text: str
    side: int | None = None
    unit: int | None = None
    target: int | None = None
    source: int | None = None
    shot: str | None = None
    value: int | str | None = None
    need: int | None = None
    point: tuple[float, float] | None = None
    heading: float | None = None
    amount: int | None = None


def read_event(scenario: Scenario, record: tuple[Any, ...]) -> Event:
    """Convert one event log `record` to an `Event` with readable text."""
    code, subject, other, value, detail, x, y = record
    kind, rules, unit_names = event_log.EVENT_KINDS[code], scenario.rule_set, scenario.unit_names
    if code == EventKind.ROUND:
        return Event(kind, f"round {value}", value=value)
    if code == EventKind.END:
        return Event(kind, "a draw") if value < 0 else Event(kind, f"side {'AB'[value]} wins", value)
    if code == EventKind.ROLL_OFF:
        return Event(kind, f"side {'AB'[subject]} rolls {value}", subject, value=value)
    if code == EventKind.ROUND_ROLL:
        return Event(kind, f"{value} is rolled for another round, needing {detail}", value=value, need=detail)
    if code == EventKind.PHASE:
        phase = rules.phases[value]
        if subject < 0:
            return Event(kind, f"the {phase} phase", value=phase)
        return Event(kind, f"side {'AB'[subject]}'s {phase} phase", subject, value=phase)
    if code == EventKind.OBJECTIVE:
        objective = scenario.spec.objectives[value]
        text = f"side {'AB'[subject]} scores the objective at ({objective[0]:g}, {objective[1]:g})"
        return Event(kind, text, subject, value=value, point=objective)

    name, other_name, point = unit_names.names[subject], unit_names.names.get(other), unit_names.to_file_frame(x, y)
    point_text = f"({point[0]:.1f}, {point[1]:.1f})"

    def build_unit_event(text: str, **fields: Any) -> Event:
        return Event(kind, f"{name} {text}", get_side(subject), subject, **fields)

    if code in (EventKind.PLACE, EventKind.MOVE, EventKind.HOVER):
        verb = {EventKind.PLACE: "is placed at", EventKind.MOVE: "moves to", EventKind.HOVER: "hovers at"}[code]
        return build_unit_event(f"{verb} {point_text}", point=point, heading=value * 360 / HEADING_COUNT)
    if code == EventKind.ORDER:
        return build_unit_event(f"has the order {rules.orders[value]}", value=rules.orders[value])
    if code == EventKind.RESERVE:
        return build_unit_event("is in Reserve")
    if code == EventKind.FIRE:
        weapon, shot = unit_names.weapons[subject][value], rules.shots[detail]
        return build_unit_event(f"fires {weapon} at {other_name} ({shot})", target=other, value=weapon, shot=shot)
    if code == EventKind.TEMPLATE and value == event_log.NO_WEAPON:
        return build_unit_event(f"comes down at {point_text}", point=point)
    if code == EventKind.TEMPLATE:
        weapon = unit_names.weapons[subject][value]
        return build_unit_event(f"lands a template at {point_text}", value=weapon, point=point)
    if code == EventKind.EFFECT:
        effect, template = [*rules.effects.items()][value]
        target = other if "{target}" in template else None
        text = template.format(amount=detail, target=other_name)
        return build_unit_event(text, target=target, value=effect, amount=detail if "{amount}" in template else None)
    if code in (EventKind.EMBARK, EventKind.DISEMBARK):
        verb = "boards" if code == EventKind.EMBARK else "gets out of"
        return build_unit_event(f"{verb} {other_name}", target=other)
    if code == EventKind.FIGHT:
        return build_unit_event(f"fights {other_name}", target=other)
    if code == EventKind.WOUND:
        return build_unit_event(f"takes a wound, leaving {value}", source=other, value=value)
    if code == EventKind.DESTROYED:
        return build_unit_event("is destroyed", source=other)
    need_text = f", needing {detail}" if detail else ""
    return build_unit_event(f"rolls {value} {_ROLL_PURPOSES[code]}{need_text}", value=value, need=detail or None)
