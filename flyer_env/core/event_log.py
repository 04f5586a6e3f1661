"""The event log and scripted dice. The caller owns the log, so an unrecorded game costs one branch per event."""

from enum import IntEnum
from typing import Annotated

from flyer_env.jit import Byte, Long, Record, compiled, inlined, list_labels

MAX_EVENTS = 2**18
MAX_SCRIPT = 1024


class EventKind(IntEnum):
    """The kinds of event. docs/environment.md lists the fields of each."""

    ROUND = 0
    ORDER = 1
    PLACE = 2
    MOVE = 3
    RESERVE = 4
    HOVER = 5
    FIRE = 6
    TEMPLATE = 7
    FIGHT = 8
    WOUND = 9
    DESTROYED = 10
    OBJECTIVE = 11
    END = 12
    PHASE = 13
    EFFECT = 14
    EMBARK = 15
    DISEMBARK = 16
    ROLL_OFF = 17
    HIT_ROLL = 18
    SAVE_ROLL = 19
    SCATTER_ROLL = 20
    FIGHT_ROLL = 21
    WOUND_ROLL = 22
    ARMOUR_ROLL = 23
    DAMAGE_ROLL = 24
    RESERVE_ROLL = 25
    MOVE_ROLL = 26
    MORALE_ROLL = 27
    RALLY_ROLL = 28
    ROUND_ROLL = 29


EVENT_KINDS = list_labels(EventKind, separator="_")
NO_WEAPON = -1  # The weapon slot of a crashing flyer's template.


class RawEvent(Record):
    """An event as compiled code records it. `kind` determines what the other fields mean."""

    kind: Byte
    subject: Byte
    target: Byte
    value: int
    detail: int
    x: float
    y: float


class EventLog(Record):
    """The events of the current driver call, and the die faces to use before any random ones."""

    recording: bool
    written: Long  # Past MAX_EVENTS, events are counted but not kept.
    scripted: Long  # How many dice of `script` remain.
    script: Annotated[list[Byte], MAX_SCRIPT]  # Read from the end.
    events: Annotated[list[RawEvent], MAX_EVENTS]


@compiled
def _append_event(
    log: EventLog, kind: int, subject: int, target: int, value: int, detail: int, x: float, y: float
) -> None:
    if log.written < MAX_EVENTS:
        event = log.events[log.written]
        event.kind, event.subject, event.target = kind, subject, target
        event.value, event.detail, event.x, event.y = value, detail, x, y
    log.written += 1


@inlined
def record_event(log: EventLog, kind: int, subject: int, target: int, value: int, detail: int) -> None:
    """Append an event if the log is recording."""
    if log.recording:
        _append_event(log, kind, subject, target, value, detail, 0, 0)


@inlined
def record_event_at(log: EventLog, kind: int, subject: int, value: int, x: float, y: float) -> None:
    """Append an event with a point if the log is recording."""
    if log.recording:
        _append_event(log, kind, subject, 0, value, 0, x, y)
