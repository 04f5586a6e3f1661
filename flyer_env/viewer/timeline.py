"""A game split into keyframes, one for each move, volley or fight."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flyer_env.rules.interface import Point
from flyer_env.simulation.events import Event
from flyer_env.simulation.game import Detachment, GameBase

from .board import Board, build_board
from .replay import Step

_MOVEMENT_KINDS = ("place", "move", "hover", "embark", "disembark", "move_roll", "reserve_roll")
_GROUPED_KINDS = ("order", "reserve", "objective", "rally_roll", "round_roll", "end")


class Attack(NamedTuple):
    """A shot, fight or template. For a template, `end` is the impact point."""

    kind: str
    unit: int
    target: int | None
    start: Point
    end: Point


@dataclass
class Keyframe:
    """The state after a group of events, and the paths, attacks and losses that those events produced."""

    units: dict[int, Detachment]
    score: tuple[float, float]
    round: int = 0
    phase: str = ""
    result: str = ""
    objective_holders: dict[int, int] = field(default_factory=dict)  # Objective index to side, at the last scoring.
    last_positions: dict[int, Point] = field(default_factory=dict)  # Ordered by time of last move.
    trails: dict[int, tuple[Point, ...]] = field(default_factory=dict)  # Each flyer's latest path.

    group_key: tuple[Any, ...] = ()
    events: list[Event] = field(default_factory=list)
    paths: dict[int, tuple[Point, ...]] = field(default_factory=dict)
    attacks: list[Attack] = field(default_factory=list)
    losses: dict[int, int] = field(default_factory=dict)  # Wounds lost, by unit id.

    @property
    def actor(self) -> int | None:
        """The id of the unit that moves, fires or fights, if any."""
        return self.group_key[1] if self.group_key and self.group_key[0] in ("move", "fire", "fight") else None

    @property
    def duration_ms(self) -> int:
        """The display time in milliseconds."""
        if self.result or self.losses:
            return 3000 if self.result else 1100
        if self.actor is None or self.attacks or self.actor in self.trails:
            return 700
        return 350 if self.round else 200

    def add_score(self, side: int, points: float) -> None:
        """Add `points` to the score of `side`."""
        first, second = self.score
        self.score = (first, second + points) if side else (first + points, second)

    def copy(self) -> "Keyframe":
        """Return a copy with its own containers."""
        return Keyframe(*map(copy.copy, vars(self).values()))

    def create_next(self, group_key: tuple[Any, ...] = ()) -> "Keyframe":
        """Return a keyframe with the same state and no events."""
        return replace(self, group_key=group_key, events=[], paths={}, attacks=[], losses={}).copy()


def _get_group_key(event: Event, keyframe: Keyframe) -> tuple[Any, ...]:
    """Return the group key of `event`. A key other than that of `keyframe` starts a new keyframe."""
    kind, move_key = event.kind, ("move", event.unit)
    if kind in _MOVEMENT_KINDS or (kind == "reserve" and keyframe.group_key == move_key):
        return move_key
    if kind in ("fire", "fight"):
        return kind, event.unit, event.target, event.value
    if kind in ("round", "phase"):
        return kind, event.value, event.side
    if kind in _GROUPED_KINDS:
        return (kind,)
    if kind == "effect" and not any(event.unit in (previous.unit, previous.target) for previous in keyframe.events):
        return move_key
    return keyframe.group_key


def _compute_unit_changes(event: Event, unit: Detachment, board: Board) -> dict[str, Any]:
    piece = board.pieces[unit.id]
    match event.kind, event.value:
        case "place" | "move" | "hover", _:
            airborne = unit.airborne and event.kind != "hover"
            return {"position": event.point, "heading": event.heading, "in_reserve": False, "airborne": airborne}
        case "reserve", _:
            return {"position": None, "in_reserve": True}
        case "embark", _:
            return {"position": None, "carrier": event.target}
        case "disembark", _:
            return {"carrier": None}
        case "order", str(order):
            return {"order": order}
        case "wound", int(remaining) if 0 <= remaining <= piece.wounds:
            return {"wounds": remaining, "models": math.ceil(remaining * piece.models / piece.wounds)}
        case "destroyed", _:
            return {"position": None, "wounds": 0, "models": 0}
    return {}


def _apply_to_unit(event: Event, unit: Detachment, keyframe: Keyframe, board: Board) -> None:
    positions = keyframe.last_positions
    if changes := _compute_unit_changes(event, unit, board):
        keyframe.units[unit.id] = updated = replace(unit, **changes)
        if updated.wounds < unit.wounds:
            keyframe.losses[unit.id] = keyframe.losses.get(unit.id, 0) + unit.wounds - updated.wounds
        if lost_models := unit.models - updated.models:
            piece = board.pieces[unit.id]
            keyframe.add_score(1 - piece.side, piece.destroyed_score * lost_models / piece.models)
        if updated.position is None:
            keyframe.trails.pop(unit.id, None)
    if event.kind in ("place", "move") and event.point:
        path = keyframe.paths.get(unit.id) or ((unit.position,) if unit.position else ())
        keyframe.paths[unit.id] = path if event.point in path[-1:] else (*path, event.point)
        positions.pop(unit.id, None)
        positions[unit.id] = event.point
        if board.pieces[unit.id].flies:
            keyframe.trails[unit.id] = keyframe.paths[unit.id]
    end = event.point if event.target is None else positions.get(event.target)
    if event.kind in ("fire", "fight", "template") and unit.id in positions and end:
        keyframe.attacks.append(Attack(event.kind, unit.id, event.target, positions[unit.id], end))


def _apply_event(event: Event, keyframe: Keyframe, board: Board) -> None:
    match event.kind, event.value, event.side:
        case "round", int(number), _:
            keyframe.round, keyframe.phase = number, ""
            keyframe.units = {key: replace(unit, order=None) for key, unit in keyframe.units.items()}
        case "phase", _, _:
            keyframe.phase = event.text
        case "objective", int(index), int(side):
            if not any(previous.kind == "objective" for previous in keyframe.events):
                keyframe.objective_holders = {}
            keyframe.objective_holders[index] = side
            keyframe.add_score(side, board.objective_score)
        case "end", _, _:
            keyframe.result = event.text
    if event.unit is not None:
        _apply_to_unit(event, keyframe.units[event.unit], keyframe, board)
    keyframe.events.append(event)


class Timeline:
    """The keyframes of a game.

    Within a step, units and score are derived from events. At its end, the step's stored values replace them.
    """

    def __init__(self, board: Board, steps: Iterable[Step]) -> None:
        self.board = board
        self.keyframes: list[Keyframe] = []
        self._units: dict[int, Detachment] = {}
        for step in steps:
            self.add_step(step)

    def add_step(self, step: Step) -> None:
        """Append the keyframes of `step`. The last existing keyframe is replaced by a copy, never mutated."""
        is_first_step = not self.keyframes
        self._units = self._units | {unit.id: unit for unit in step.changed}
        keyframe = Keyframe(self._units.copy(), step.score) if is_first_step else self.keyframes.pop().copy()
        for event in step.events:
            if not is_first_step and (group_key := _get_group_key(event, keyframe)) != keyframe.group_key:
                self.keyframes.append(keyframe)
                keyframe = keyframe.create_next(group_key)
            _apply_event(event, keyframe, self.board)
        keyframe.units, keyframe.score = self._units.copy(), step.score
        keyframe.last_positions |= {unit.id: unit.position for unit in step.changed if unit.position}
        if is_first_step:
            keyframe.paths, keyframe.trails, keyframe.attacks, keyframe.losses = {}, {}, [], {}
        self.keyframes.append(keyframe)

    def copy(self) -> "Timeline":
        """Return a copy that shares the existing keyframes."""
        clone = copy.copy(self)
        clone.keyframes = self.keyframes.copy()
        return clone

    def merge_since(self, earlier: "Timeline") -> Keyframe:
        """Return the last keyframe with all paths, attacks and losses since `earlier`, a prefix of this timeline."""
        last = len(earlier.keyframes) - 1
        new_keyframes = self.keyframes[last + (self.keyframes[last].events == earlier.keyframes[last].events) :]
        merged = replace(self.keyframes[-1], paths={}, attacks=[], losses={})
        for keyframe in new_keyframes:
            merged.paths |= keyframe.paths
            merged.attacks += keyframe.attacks
            merged.losses |= {unit: merged.losses.get(unit, 0) + wounds for unit, wounds in keyframe.losses.items()}
        return merged


def build_step(game: GameBase, events: Iterable[Event] = ()) -> Step:
    """Return a `Step` with `events` and the current units and score of `game`."""
    return Step(events=tuple(events), changed=tuple(game.units.values()), score=game.score)


def build_timeline(game: GameBase) -> Timeline:
    """Return a timeline whose only keyframe is the current state of `game`."""
    timeline = Timeline(build_board(game.scenario), [build_step(game)])
    timeline.keyframes[0].round = game.round
    if game.over:
        timeline.keyframes[0].result = "a draw" if game.winner is None else f"side {'AB'[game.winner]} wins"
    return timeline
