"""The records, enums and constants of `dogfight`. Lengths are in centimetres."""

from enum import IntEnum
from typing import Annotated

from flyer_env.core.limits import HEADING_COUNT, MAX_MODELS, MAX_UNITS, MAX_WEAPONS
from flyer_env.jit import Byte, Long, f32, inlined, list_labels

from ..common import state as common
from ..common import workspace as common_workspace
from ..common.workspace import CandidateArray
from .features import Preview, UnitFeatures


class Step(IntEnum):
    """The kinds of frame on the step stack. Every one but `NEXT_PHASE` is a decision."""

    DEPLOY_UNIT = 0
    DEPLOY = 1
    ORDER = 2
    ACTIVATE = 3
    ENTRY = 4
    LEG = 5
    MOVE = 6
    LOAD = 7
    UNLOAD = 8
    EXIT = 9
    FIRER = 10
    TARGET = 11
    OPPONENT = 12
    NEXT_PHASE = 13


class Phase(IntEnum):
    """Deployment, then the phases of a turn in order."""

    DEPLOYMENT = 0
    ORDERS = 1
    MOVEMENT = 2
    SHOOTING = 3
    ASSAULT = 4
    CLOSE_COMBAT = 5
    RALLY = 6


class Order(IntEnum):
    """A detachment's order for the turn. `NONE` means that it has not received one yet."""

    NORMAL = 0
    OVERWATCH = 1
    ASSAULT = 2
    MARCH = 3
    FLAK = 4
    NONE = 5


class Shot(IntEnum):
    """The kinds of volley. `SHOOTING` is fire in the Shooting phase without re-rolls."""

    SHOOTING = 0
    OVERWATCH = 1
    FLAK = 2
    SNAP_FIRE = 3


DECISIONS = list_labels(Step, Step.NEXT_PHASE, separator="_")
PHASES = list_labels(Phase)
ORDERS = list_labels(Order, Order.NONE)
SHOTS = list_labels(Shot, separator="-")
EFFECTS = {
    "firepower": "brings {amount} firepower to bear on {target}",
    "markers": "has its blast markers raised to {amount}",
    "paid turn": "pays {amount} cm to turn",
    "held": "is held in place by its blast markers",
    "stopped": "is stopped by snap-fire",
    "flies off": "has no legal move, and flies off the table",
    "assault": "brings {amount} assault against {target}",
    "wins": "beats {target} by {amount}",
    "broken": "is broken",
    "rallies": "has its blast markers lowered to {amount}",
}


class Effect(IntEnum):
    """The events specific to `dogfight`, in the order of `EFFECTS`."""

    FIREPOWER = 0
    MARKED = 1
    PAID_TURN = 2
    HELD = 3
    STOPPED = 4
    FLIES_OFF = 5
    TOTAL_ASSAULT = 6
    WINS = 7
    BROKEN = 8
    RALLIES = 9


class Component(IntEnum):
    """The indices of a detachment's stat lines in `Profile.weapons`."""

    MAIN = 0
    ATTACHED = 1


MAX_MARKERS = 99
OBJECTIVE_RANGE = 15.0
MIN_FLIGHT_LENGTH = f32(5)
SNAP_RANGE = f32(10)
DOGFIGHT_RANGE = f32(10)

TurnArray = Annotated[list[float], HEADING_COUNT]


class StatLine(common.Weapon):
    """The stats of one kind of model."""

    firepower: int
    assault: int
    armour: int


class Profile(common.Profile):
    """The constant data of one detachment."""

    weapons: Annotated[list[StatLine], MAX_WEAPONS]  # type: ignore[assignment]
    features: UnitFeatures
    # Bitsets of models:
    attached: Long  # Have the second stat line. They have the lowest indices, so they are removed last.
    armed: Long  # Have firepower above 0.
    flak_models: Long
    overwatch_multiplier: float  # For previews: the factor by which re-rolls increase hits on an average enemy.


class ScenarioData(common.ScenarioData):
    """The constant data of a scenario. `war_engines` is a bitset of unit ids."""

    profiles: Annotated[list[Profile], MAX_UNITS]  # type: ignore[assignment]
    war_engines: Long


class Unit(common.Unit):
    """The mutable state of one detachment."""

    markers: Byte  # Blast markers.
    returns: Byte  # The first round in which the detachment may enter from Reserve.
    tracking: int  # Bitset of its flak models that have had the current flight in range.
    shot_by: Long  # Bitset of the enemies on flak orders that have fired at it this turn.


class State(common.State):
    """The mutable state of a game.

    The bitset `pinned` holds the broken detachments, and `may_overwatch` those on flak orders.
    """

    units: Annotated[list[Unit], MAX_UNITS]  # type: ignore[assignment]
    phase: Byte
    # The move in progress:
    has_moved: bool
    has_turned: bool  # The free turn is used.
    must_turn: bool  # Set after a flown leg, since a second straight leg would duplicate one longer leg.
    provoked: Long  # Bitset of the flak whose snap-fire range the flight has entered.
    fought: Annotated[list[Long], MAX_UNITS]  # By unit id: bitset of the enemies that it has fought this turn.


class Workspace(common_workspace.Workspace):
    """Per-thread scratch arrays. Their contents are valid only within one step."""

    row: Annotated[list[Preview], 1]  # type: ignore[assignment]
    volley_table: Annotated[list[float], MAX_MODELS + 1]  # Dice or expected value, by models in range.
    haul: Annotated[list[float], MAX_UNITS]  # The `haul` feature, by the unit id of a possible passenger.
    # By turn index, for the next leg:
    leg_budget: TurnArray  # Movement left after the cost of the turn.
    ahead_x: TurnArray
    ahead_y: TurnArray
    legal_distances: Annotated[list[int], HEADING_COUNT]  # Bitsets of distance indices.
    # By candidate:
    count_on_path: CandidateArray  # Firing models in range of any point of the path.
    count_at_end: CandidateArray  # Firing models in range of the destination.
    distance_flown: CandidateArray
    move_left: CandidateArray
    future_move: CandidateArray  # Movement left this turn, including any Assault move.
    free_turns: CandidateArray
    fight: CandidateArray
    later_fight: CandidateArray
    fight_risk: CandidateArray
    pickup: CandidateArray


@inlined
def is_version_1(scenario: ScenarioData) -> bool:
    """Return whether the game uses rules version 1. docs/dogfight.md lists the differences."""
    return scenario.rules_version == 1
