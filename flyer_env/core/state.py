"""The game state and the scenario's constants. Rule sets subclass these records to add fields."""

from typing import Annotated

import numpy as np

from flyer_env.jit import Byte, Double, Long, Record

from .geometry import Terrain
from .limits import ACTION_COUNT, MAX_MODELS, MAX_OBJECTIVES, MAX_TERRAIN, MAX_UNITS

NOBODY = -1  # No side or unit. Never use it as an index.
STACK_DEPTH = 16


class Unit(Record):
    """The mutable state of one detachment."""

    x: float
    y: float
    wounds: int  # Remaining, over all its models.
    near_objectives: int  # Bitset of the objectives in range.
    heading: Byte
    models: Byte
    cover: Byte
    carrier: Byte  # Valid only while it is in `State.aboard`.


class Frame(Record):
    """A pending step of the rules. `side` makes its decision, and `actor` may belong to either side."""

    step: Byte
    side: Byte
    actor: Byte
    target: Byte
    weapon: Byte
    mode: Byte


class LegalActions(Record):
    """The legal options in action order, with the actor's destination for each."""

    count: int
    actions: Annotated[list[Byte], ACTION_COUNT]
    heading: Annotated[list[Byte], ACTION_COUNT]
    x: Annotated[list[float], ACTION_COUNT]
    y: Annotated[list[float], ACTION_COUNT]


class State(Record):
    """A whole game in one record, so that a copy is a memcpy. Each `Long` is a bitset of unit ids."""

    rng_state: Annotated[int, np.uint64]
    score: Annotated[list[Double], 2]
    on_table: Long
    in_reserve: Long
    aboard: Long  # Passengers, who are neither on the board nor in reserve themselves.
    airborne: Long  # Flyers that are not hovering, in reserve or not.
    waiting: Long  # Yet to act in this phase.
    round: Byte
    over: bool
    winner: Byte  # `NOBODY` until the game is over, and for a draw.
    next_side: Byte
    depth: Byte  # The number of frames on `stack`.
    current_frame: Frame
    stack: Annotated[list[Frame], STACK_DEPTH]
    options: LegalActions
    units: Annotated[list[Unit], MAX_UNITS]


class Profile(Record):
    """The constants of one detachment."""

    points: float
    radius: float
    base_radius: float
    models: int
    wounds: int  # Per model.
    pinned_x: float
    pinned_y: float
    pinned_heading: int
    capacity: int  # Infantry models that each of its own can carry.
    first_carrier: int
    offset_right: Annotated[list[float], MAX_MODELS]
    offset_ahead: Annotated[list[float], MAX_MODELS]


class ScenarioData(Record):
    """A scenario's constants, which all its games share. Each `Long` is a bitset, of unit ids unless noted."""

    half_width: float
    half_depth: float
    per_half_width: float  # Reciprocals, for features.
    per_half_depth: float
    zone_depth: float
    rounds: int
    rules_version: int  # Below the rule set's `version` only for a stored game.
    objective_score: Double
    destroyed_score: Double
    stake: Double  # Every objective at every scoring, and one army: the scale of rewards.
    all_units: Long
    flyers: Long
    placed: Long  # Starts where the scenario says.
    reserved: Long
    loaded: Long  # Starts aboard its `first_carrier`.
    transports: Long
    objectives: Long  # Bitset of objective indices.
    objective_range: float
    objective_x: Annotated[list[float], MAX_OBJECTIVES]
    objective_y: Annotated[list[float], MAX_OBJECTIVES]
    objective_order: Annotated[list[Annotated[list[Byte], MAX_OBJECTIVES]], 2]  # Left to right, by seat.
    difficult: Long  # This and the next two are bitsets of terrain pieces.
    obstructing: Long
    impassable: Long
    terrain: Annotated[list[Terrain], MAX_TERRAIN]
    profiles: Annotated[list[Profile], MAX_UNITS]
