"""Events as log text, with consecutive dice of one kind merged into one line."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flyer_env.simulation.events import Event

from .escaping import replace_unprintable
from .replay import Replay
from .timeline import Keyframe, Timeline


class LogEntry(NamedTuple):
    """One log line: `text`, then `dice`, then `suffix`. A die of at least `need` is a success."""

    side: int | None
    text: str
    dice: tuple[int, ...] = ()
    need: int | None = None
    suffix: str = ""

    def __str__(self) -> str:
        return replace_unprintable(" ".join(filter(None, (self.text, *map(str, self.dice), self.suffix))))


def _group_events(events: list[Event]) -> Iterator[list[Event]]:
    """Group events by kind, unit and target number. Hits, saves and wounds interleave, so groups span one attack."""
    groups: dict[Any, list[Event]] = {}
    for previous, event in zip([None, *events], events, strict=False):
        if event.kind == "move" and previous and (previous.unit, previous.point) == (event.unit, event.point):
            continue  # A rotation without displacement.
        if event.kind in ("fire", "fight", "template"):
            yield from groups.values()
            groups = {}
        is_grouped = event.kind in ("wound", "move") or (event.kind.endswith("_roll") and event.unit is not None)
        groups.setdefault((event.kind, event.unit, event.need) if is_grouped else len(groups), []).append(event)
    yield from groups.values()


def _build_entry(group: list[Event]) -> LogEntry:
    first, last = group[0], group[-1]
    prefix, separator, suffix = first.text.rpartition(f" rolls {first.value}")
    if separator and "roll" in first.kind:
        dice = tuple(event.value for event in group if isinstance(event.value, int))
        need = None if first.kind == "morale_roll" else first.need  # Morale tests pass on low rolls.
        return LogEntry(first.side, f"{prefix} rolls", dice, need, suffix.strip())
    if first.kind == "wound" and len(group) > 1:
        return LogEntry(first.side, f"{len(group)} wounds".join(last.text.rsplit("a wound", 1)))
    return LogEntry(first.side, ", then ".join([first.text, *(leg.text.rpartition(" to ")[2] for leg in group[1:])]))


def build_log_entries(keyframe: Keyframe) -> list[LogEntry]:
    """Return the log lines for the events of `keyframe`."""
    return [_build_entry(group) for group in _group_events(keyframe.events)]


def format_headline(keyframe: Keyframe) -> str:
    """Summarise `keyframe` in one line."""
    entries = build_log_entries(keyframe)
    match keyframe.group_key[:1]:
        case ():
            return ""
        case ("order",) if len(entries) > 1:
            return "Both sides' orders" if len({entry.side for entry in entries}) > 1 else "Orders are given"
        case ("reserve",) if len(entries) > 1:
            return f"{len(entries)} detachments are in Reserve"
        case ("objective",):
            objective_counts = [sum(entry.side == side for entry in entries) for side in (0, 1)]
            return f"Objectives are scored: {objective_counts[0]} to side A, {objective_counts[1]} to side B"
        case ("fire" | "fight",):
            loss_texts = [
                f"{keyframe.units[unit].name} "
                + (f"takes {count} wound{'s' * (count > 1)}" if keyframe.units[unit].models else "is destroyed")
                for unit, count in keyframe.losses.items()
            ]
            return f"{entries[0]}: {', '.join(loss_texts) or 'no wounds'}"
    text = str(entries[-1] if keyframe.paths and not entries[-1].dice else entries[0])
    return text[:1].upper() + text[1:]


def format_points(score: float) -> str:
    """Format `score` with at most one decimal."""
    return f"{round(score, 1):g}"


def format_game_log(replay: Replay) -> str:
    """Return the log of the entire game as text."""
    name_a, name_b = replay.players
    seed = "" if replay.seed is None else f", seed {replay.seed}"
    lines = [replace_unprintable(f"{name_a} (side A) against {name_b} (side B) on {replay.board.name}{seed}"), ""]
    score = ("0", "0")
    for keyframe in Timeline(replay.board, replay.steps).keyframes:
        entries = [str(entry) for entry in build_log_entries(keyframe)]
        if keyframe.group_key[:1] in (("round",), ("end",)):
            lines += ["", entries[0][:1].upper() + entries[0][1:], *(f"  {line}" for line in entries[1:])]
        else:
            indent = "  " if keyframe.actor is None else "    "
            lines += [(indent if index else "  ") + line for index, line in enumerate(entries)]
        if (new_score := (format_points(keyframe.score[0]), format_points(keyframe.score[1]))) != score:
            score = new_score
            lines.append(f"  Score: A {score[0]}, B {score[1]}")
    score_label = "Final score" if replay.over else "The game is unfinished. Score"
    return "\n".join([*lines, f"{score_label}: A {format_points(replay.score[0])}, B {format_points(replay.score[1])}"])
