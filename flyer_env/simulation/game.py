"""One game, stepped one decision at a time."""

import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from flyer_env.core.driver import Command, DriverContext
from flyer_env.core.event_log import MAX_EVENTS, MAX_SCRIPT, EventLog
from flyer_env.core.limits import HEADING_COUNT, MAX_ARMY
from flyer_env.core.linear_policy import PolicyState
from flyer_env.core.state import NOBODY
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import get_entry_point, has_bit
from flyer_env.rules.interface import Point
from flyer_env.scenario import Scenario, ScenarioSource, load_scenario
from flyer_env.schema.text import format_value
from flyer_env.support.errors import FlyerError, IllegalActionError
from flyer_env.support.names import DEFAULT_SCENARIO

from .actions import format_illegal_action, validate_action
from .buffers import Buffers, Observation, get_observation_flags
from .events import Event, read_event
from .seeds import create_imagined_rng_states, create_rng_states, sample_auxiliary_uniforms, validate_seed
from .serialization import read_position, write_position


@dataclass(frozen=True, slots=True)
class Option:
    """A legal action. `unit` and `target` are unit ids, and `path` lists points on the board."""

    action: int
    label: str
    unit: int | None
    target: int | None
    path: tuple[Point, ...]
    preview: dict[str, float]


@dataclass(frozen=True, slots=True)
class Detachment:
    """A detachment's public state. `position` and `heading` are None while it is off the board."""

    id: int
    name: str
    side: int
    models: int
    wounds: int
    in_reserve: bool
    airborne: bool
    position: Point | None
    heading: float | None
    order: str | None
    carrier: int | None  # The transport that it is aboard.
    conditions: tuple[str, ...]  # Labels, such as "pinned".


def _copy_state(state: np.ndarray) -> np.ndarray:
    """Copy `state` as bytes, since numpy copies a record field by field."""
    return np.frombuffer(bytearray(state.view(np.uint8)), state.dtype)


class _DriverContext:
    """The driver's arguments for one scenario on one thread, shared so that a game stores only its state."""

    def __init__(self, scenario: Scenario) -> None:
        self.buffers = Buffers(scenario, 1, previews=True)
        self.action = np.zeros(1, np.int64)
        self.event_log = EventLog.zeros(1)
        rules = scenario.rule_set
        policy = rules.create_linear_policy(PolicyState.zeros(1), rules.create_zero_weights())
        context = DriverContext(scenario.data, self.event_log, rules.workspace.zeros(1), policy)
        self.arguments = (self.action, context, self.buffers.outputs, 0, 1)
        self.driver = get_entry_point(rules.driver, rules.state.zeros(1), *self.arguments, 0)

    def run(self, state: np.ndarray, action: int, flags: int) -> int:
        """Run the driver on `state` with an action or a `Command`. Return nonzero if the action is illegal."""
        self.action[0] = action
        return self.driver(state, *self.arguments, flags)


class GameBase:
    """The read-only interface that `Game` and `View` share."""

    scenario: Scenario
    previews: bool
    _state: np.ndarray
    _thread_local: threading.local
    _repr_svg_: ClassVar[Callable[["GameBase"], str]]  # For notebooks. The package root binds it to the viewer.

    @property
    def _context(self) -> _DriverContext:
        try:
            return self._thread_local.driver_context
        except AttributeError:
            self._thread_local.driver_context = _DriverContext(self.scenario)
            return self._thread_local.driver_context

    @property
    def side(self) -> int:
        """The acting side: 0 or 1."""
        return int(self._state["current_frame"]["side"][0])

    @property
    def decision(self) -> str | None:
        """The name of the current decision, or None once the game is over."""
        return None if self.over else self.scenario.rule_set.decisions[self._state["current_frame"]["step"][0]]

    @property
    def round(self) -> int:
        """The current round, which is 0 during deployment."""
        return int(self._state["round"][0])

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._state["over"][0])

    @property
    def winner(self) -> int | None:
        """The winning side, or None for a draw or a game in progress."""
        winner = int(self._state["winner"][0])
        return None if winner == NOBODY else winner

    @property
    def score(self) -> tuple[float, float]:
        """The score by seat, to 6 decimals."""
        first, second = self._state["score"][0].tolist()
        return round(first, 6), round(second, 6)

    @property
    def mask(self) -> np.ndarray:
        """A new boolean array that is true for each legal action."""
        self._context.run(self._state, Command.OBSERVE, 0)
        return self._context.buffers.mask[0].copy()

    @property
    def units(self) -> dict[int, Detachment]:
        """The detachments by id, including destroyed ones."""
        state, unit_names, rules = self._state[0], self.scenario.unit_names, self.scenario.rule_set
        # Read in bulk: a record's fields are slow to get one by one.
        keys = ("models", "wounds", "x", "y", "heading", "order", "carrier")
        rows = [*zip(*(state["units"][key].tolist() for key in keys), strict=True)]
        on_board, in_reserve, airborne, aboard = (
            int(state[key]) for key in ("on_table", "in_reserve", "airborne", "aboard")
        )
        units = {}
        for unit_id, name in unit_names.names.items():
            (models, wounds, x, y, heading, order, carrier), is_on_board = rows[unit_id], has_bit(on_board, unit_id)
            units[unit_id] = Detachment(
                id=unit_id,
                name=name,
                side=get_side(unit_id),
                models=models,
                wounds=wounds,
                in_reserve=has_bit(in_reserve, unit_id),
                airborne=bool(models) and has_bit(airborne, unit_id),
                position=unit_names.to_file_frame(x, y) if is_on_board else None,
                heading=heading * 360 / HEADING_COUNT if is_on_board else None,
                order=rules.orders[order] if models and order < len(rules.orders) else None,
                carrier=carrier if has_bit(aboard, unit_id) else None,
                conditions=rules.list_conditions(state, unit_id) if models else (),
            )
        return units

    def observe_into_buffers(self, previews: bool = True, side: int | None = None) -> Buffers:
        """Observe the position as a batch of one, in buffers that this thread's next call overwrites."""
        context, state = self._context, self._state
        if side is not None and side != self.side:
            if not (isinstance(side, int | np.integer) and side in (0, 1)):
                raise FlyerError(f"side must be 0 or 1, got {side!r}")
            if not self.over:
                raise FlyerError(f"side must be the deciding side, {self.side}, until the game is over, got {side}")
            state = _copy_state(state)
            state["current_frame"]["side"] = side
        context.run(state, Command.OBSERVE, get_observation_flags(previews))
        return context.buffers

    def observe(self, side: int | None = None) -> Observation:
        """Return new observation arrays for the acting side. Either `side` can observe a finished game."""
        return self.observe_into_buffers(self.previews, side).observe_one(0, self.previews)

    def options(self) -> list[Option]:
        """Return the legal options, with their labels and previews."""
        buffers, rules, state = self.observe_into_buffers(self.previews), self.scenario.rule_set, self._state[0]
        names = rules.features["previews"].names if self.previews else ()
        return [
            Option(
                action,
                *rules.describe_option(state, self.scenario.data[0], self.scenario.unit_names, option),
                dict(zip(names, buffers.arrays["previews"][0, option].tolist(), strict=False)),
            )
            for option, action in enumerate(buffers.actions[0, : buffers.count[0]].tolist())
        ]

    def imagine(self, seed: int | None = None) -> "Game":
        """Return a determinisation: a copy with new dice and the other side's hidden state resampled."""
        game = self._copy_as(Game)
        determinise_states(self, game._state, create_imagined_rng_states(validate_seed(seed), 1))
        return game

    def _copy_as(self, game_class: Any) -> Any:
        duplicate = game_class.__new__(game_class)
        duplicate.scenario, duplicate.previews, duplicate._thread_local = (
            self.scenario,
            self.previews,
            self._thread_local,
        )
        duplicate._state = _copy_state(self._state)
        return duplicate

    def __getstate__(self) -> dict[str, Any]:
        attributes = {key: value for key, value in vars(self).items() if key != "_thread_local"}
        return attributes | {"_state": self._state.tobytes()}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._state = np.frombuffer(bytearray(attributes["_state"]), self.scenario.rule_set.state.dtype)
        self._thread_local = self.scenario.thread_local


class View(GameBase):
    """The acting side's information: a game without its RNG state or the other side's hidden state."""


class Game(GameBase):
    """One game, in which the caller plays both sides.

    With `record`, `events` lists every event so far. `dice` are D6 results that precede any random ones.
    """

    events: list[Event] | None = None
    _script: tuple[int, ...] = ()

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        seed: int | None = None,
        previews: bool = True,
        record: bool = False,
        dice: Iterable[int] = (),
    ) -> None:
        self.scenario, self.previews = load_scenario(scenario), previews
        self._thread_local = self.scenario.thread_local
        self._state = self.scenario.rule_set.state.zeros(1)
        self._state["rng_state"] = create_rng_states(validate_seed(seed), 1)
        self.events = [] if record else None
        self.script_dice(dice)
        self._run_command(Command.START)

    @classmethod
    def _from_state(cls, scenario: Scenario, state: np.ndarray, previews: bool) -> Self:
        game = cls.__new__(cls)
        game.__setstate__({"scenario": scenario, "previews": previews, "_state": state.tobytes()})
        return game

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], previews: bool = True, record: bool = False) -> Self:
        """Create a game from a position in the format of docs/own-game.md. An invalid position raises."""
        scenario, state, script = read_position(data)
        game = cls._from_state(scenario, state, previews)
        game.events, game._script = [] if record else None, script
        if not game.over:
            game._run_command(Command.RESUME)
        return game

    def to_dict(self) -> dict[str, Any]:
        """Return the position as JSON data. It includes hidden orders and the RNG state, so show it to no player."""
        return write_position(self.scenario, self._state[0], self._script)

    def script_dice(self, faces: Iterable[int]) -> None:
        """Queue D6 results, which are used before any more random ones."""
        script = (*self._script, *faces)
        if len(script) > MAX_SCRIPT or any(face not in range(1, 7) for face in script):
            raise FlyerError(
                f"scripted dice must be at most {MAX_SCRIPT} integers from 1 to 6, got {format_value(script)}"
            )
        self._script = script

    @property
    def scripted_dice(self) -> tuple[int, ...]:
        """The queued D6 results that have not been used."""
        return self._script

    def step(self, action: int) -> None:
        """Play `action`, and advance to the next decision with more than one option.

        An illegal action raises `IllegalActionError` and changes nothing.
        """
        if self._run_command(validate_action(action)):
            raise IllegalActionError(
                "the game is over" if self.over else format_illegal_action(action, self.decision, self.mask)
            )

    def _run_command(self, action: int) -> int:
        """Run the driver with the scripted dice, and record events. Return nonzero if `action` is illegal."""
        context = self._context
        if self.events is None and not self._script:
            return context.run(self._state, action, 0)
        log, previous_state = context.event_log[0], self._state.view(np.uint8).copy()
        try:
            log.recording, log.written, log.scripted = self.events is not None, 0, len(self._script)
            log.script[: len(self._script)] = self._script[::-1]
            outcome = context.run(self._state, action, 0)
            if log.written > MAX_EVENTS:
                self._state.view(np.uint8)[:] = previous_state
                raise FlyerError(f"this step has over {MAX_EVENTS:,} events, which is too many to record")
            self._script = self._script[len(self._script) - log.scripted :]
        finally:
            log.recording, log.scripted = False, 0
        if self.events is not None:
            self.events += [read_event(self.scenario, record) for record in log.events[: log.written].tolist()]
        return outcome

    def view(self) -> View:
        """Return a read-only copy without the RNG state or the other side's hidden state."""
        view = self._copy_as(View)
        view._state["rng_state"] = 0
        self.scenario.rule_set.mask_hidden_state(view._state, self.side)
        return view

    def observe_waiting(self) -> Observation:
        """Return the observation of the side that is not acting, with its own hidden state and no options."""
        context, state = self._context, _copy_state(self._state)
        state["current_frame"]["side"], state["options"]["count"] = 1 - self.side, 0
        context.run(state, Command.OBSERVE, get_observation_flags(self.previews))
        return context.buffers.observe_one(0, self.previews)

    def clone(self) -> "Game":
        """Return an exact copy, including the RNG state."""
        game = self._copy_as(Game)
        game._script, game.events = self._script, None if self.events is None else self.events.copy()
        return game

    def __copy__(self) -> "Game":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.clone()


PositionSource = GameBase | Mapping[str, Any]


def load_position(source: PositionSource, scenario: Scenario | None = None) -> GameBase:
    """Return `source` as a game in progress, and check that it belongs to `scenario` if one is given."""
    position = Game.from_dict(source) if isinstance(source, Mapping) else source
    if not isinstance(position, GameBase):
        raise FlyerError(f"position must be a Game, a View or a dict from `Game.to_dict`, got {source!r}")
    actual = position.scenario
    if scenario is not None and (actual.hash, actual.rules_version) != (scenario.hash, scenario.rules_version):
        raise FlyerError(f"position must be from {scenario!r}, got one from {actual!r}")
    if position.over:
        raise FlyerError("position must be a game in progress, got one that is over")
    return position


def determinise_states(position: GameBase, states: np.ndarray, rng_states: np.ndarray) -> None:
    """Give each of `states`, copies of `position`, an RNG state and a sample of the other side's hidden state."""
    scenario, states["rng_state"] = position.scenario, rng_states
    scenario.rule_set.resample_hidden_state(
        states, scenario.data[0], position.side, sample_auxiliary_uniforms(rng_states, MAX_ARMY)
    )
