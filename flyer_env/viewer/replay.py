"""Recording and loading of replays. A replay is self-contained, so it still renders after the rules change."""

import copy
import gzip
import os
import zlib
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, ValidationInfo, field_validator, model_validator

from flyer_env.scenario import ScenarioSource
from flyer_env.schema.scenario import limit_format_version
from flyer_env.simulation.events import Event
from flyer_env.simulation.game import Detachment, Game
from flyer_env.simulation.seeds import create_rng_states, validate_seed
from flyer_env.support.errors import FlyerError
from flyer_env.support.files import write_atomically
from flyer_env.support.outputs import write_new_file

from .board import MAX_COORDINATE, Board, StoredModel, build_board

FORMAT_VERSION = 1
PACKAGE_VERSION = version("flyer-env")
REPLAY_SUFFIX = ".replay"
MAX_BYTES = 64 * 2**20  # After decompression.


class Step(StoredModel):
    """The public results of one decision: its events, the detachments that changed, and the score."""

    events: tuple[Event, ...] = ()
    changed: tuple[Detachment, ...] = ()
    score: tuple[float, float]


class Replay(StoredModel):
    """A recorded game. Only a finished game has `seed` and `actions`, which reveal dice and secret orders."""

    format_version: Annotated[int, Field(ge=1), limit_format_version(FORMAT_VERSION)]
    flyer_env_version: str
    rules_version: int
    scenario: dict[str, Any]
    scenario_hash: str
    players: tuple[str, str]
    over: bool
    winner: Literal[0, 1] | None
    seed: int | None
    actions: tuple[int, ...]
    board: Board
    steps: tuple[Step, ...] = Field(min_length=1)

    @property
    def score(self) -> tuple[float, float]:
        """The score of each side after the last step."""
        return self.steps[-1].score

    @property
    def events(self) -> list[Event]:
        """The events of all steps, in order."""
        return [event for step in self.steps for event in step.events]

    @field_validator("board", mode="before")
    @classmethod
    def _add_missing_scores(cls, board: Any, info: ValidationInfo) -> Any:
        """Read the scoring values from `scenario` if the stored board predates them."""
        if not isinstance(board, dict) or "objective_score" in board:
            return board
        try:
            scoring, units = info.data["scenario"]["scoring"], info.data["scenario"]["units"]
            pieces = {
                key: piece | {"destroyed_score": float(scoring["destroyed"]) * units[piece["kind"]]["points"]}
                for key, piece in board["pieces"].items()
            }
            return board | {"objective_score": scoring["objective"], "pieces": pieces}
        except (AttributeError, KeyError, OverflowError, TypeError):
            raise ValueError("scenario lacks `scoring` or the `points` of a detachment") from None

    @model_validator(mode="after")
    def _validate_against_board(self) -> Self:
        pieces, events = self.board.pieces, self.events
        units = [unit for step in self.steps for unit in step.changed]
        unit_ids = {unit for event in events for unit in (event.unit, event.target)} | {unit.id for unit in units}
        if not {unit.id for unit in self.steps[0].changed} == unit_ids - {None} == pieces.keys():
            raise ValueError(f"unit ids in steps must match board.pieces, which has {sorted(pieces)}")
        if sides := {event.side for event in events} - {None, 0, 1}:
            raise ValueError(f"event side must be 0 or 1, got {sides.pop()}")
        for unit in units:
            if not 0 <= unit.wounds <= pieces[unit.id].wounds:
                raise ValueError(f"unit {unit.id} must have 0 to {pieces[unit.id].wounds} wounds, got {unit.wounds}")
        points = [*(event.point for event in events), *(unit.position for unit in units)]
        if outlier := next((point for point in points if point and max(map(abs, point)) > MAX_COORDINATE), None):
            raise ValueError(f"coordinates must be at most {MAX_COORDINATE:g} in magnitude, got {outlier}")
        return self

    def to_bytes(self) -> bytes:
        """Serialise the replay as gzipped JSON."""
        return gzip.compress(self.model_dump_json(exclude_defaults=True).encode(), 6, mtime=0)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write the replay to `path`. Raise `FlyerError` if the file exists, unless `overwrite` is true."""
        write = write_atomically if overwrite else write_new_file
        write(Path(path).expanduser(), self.to_bytes())


class Recorder:
    """A new game that records a `Step` for each action that produces events."""

    def __init__(self, scenario: ScenarioSource, seed: int | None) -> None:
        self.game, self.seed = Game(scenario, seed, record=True), validate_seed(seed)
        self.actions: list[int] = []
        self.steps: list[Step] = []
        self._units: dict[int, Detachment] = {}
        self._record_step()

    def step(self, action: int) -> None:
        """Apply `action` and record its results."""
        self.game.step(action)
        self.actions.append(int(action))
        if self.game.events:
            self._record_step()

    def _record_step(self) -> None:
        game, units = self.game, self.game.units
        changed = tuple(unit for unit in units.values() if unit != self._units.get(unit.id))
        self.steps.append(Step(events=tuple(game.events or ()), changed=changed, score=game.score))
        game.events, self._units = [], units

    def copy(self) -> "Recorder":
        """Return an independent copy of the game and the recording."""
        clone = copy.copy(self)
        clone.game, clone.actions, clone.steps = self.game.clone(), self.actions.copy(), self.steps.copy()
        return clone

    def reseed_dice(self) -> None:
        """Reseed the dice from system entropy. No seed reproduces the game afterwards."""
        self.game._state["rng_state"], self.seed = create_rng_states(None, 1), None

    @property
    def has_hidden_state(self) -> bool:
        """Whether any state is hidden from either side."""
        state = self.game.clone()._state
        unmasked_bytes = state.tobytes()
        for side in (0, 1):
            self.game.scenario.rule_set.mask_hidden_state(state, side)
        return state.tobytes() != unmasked_bytes

    def build_replay(self, players: tuple[str, str]) -> Replay:
        """Return the game so far as a `Replay`. `players` holds the names by seat."""
        game, scenario = self.game, self.game.scenario
        reproducible = game.over and self.seed is not None
        return Replay.model_validate(
            {
                "format_version": FORMAT_VERSION,
                "flyer_env_version": PACKAGE_VERSION,
                "rules_version": scenario.rules_version,
                "scenario": scenario.to_dict(),
                "scenario_hash": scenario.hash,
                "players": players,
                "over": game.over,
                "winner": game.winner,
                "seed": self.seed if reproducible else None,
                "actions": self.actions if reproducible else (),
                "board": build_board(scenario),
                "steps": self.steps,
            }
        )


def record_replay(
    scenario: ScenarioSource, seed: int, actions: Iterable[int], players: tuple[str, str] = ("A", "B")
) -> Replay:
    """Record `Game(scenario, seed)` while applying `actions`. `players` holds the names by seat."""
    recorder = Recorder(scenario, seed)
    for action in actions:
        recorder.step(action)
    return recorder.build_replay(players)


def load_replay(path: str | os.PathLike[str]) -> Replay:
    """Read and validate the replay at `path`. Raise `FlyerError` if it is unreadable or invalid."""
    try:
        with gzip.open(Path(path).expanduser()) as file:
            content = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FlyerError(f"{path} is not a replay, or is damaged: {error}") from None
    except OSError as error:
        raise FlyerError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise FlyerError(f"{path} is too large for a replay: it decompresses to over {MAX_BYTES >> 20} MB")
    try:
        return Replay.model_validate_json(content)
    except ValidationError as errors:
        first_error = errors.errors()[0]
        location, reason = ".".join(map(str, first_error["loc"])), first_error["msg"].removeprefix("Value error, ")
        if location == "format_version" and first_error["type"] == "value_error":
            raise FlyerError(f"{path}: replay format {reason}") from None
        raise FlyerError(f"{path} is not a replay, or is damaged: {reason}{location and f' at {location!r}'}") from None
