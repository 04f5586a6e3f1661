"""The records, enums and constants of `zoom`."""

from enum import IntEnum
from typing import Annotated

from flyer_env.core.limits import MAX_ARMY, MAX_UNITS, MAX_WEAPONS
from flyer_env.jit import Byte, Long, f32, inlined, list_labels

from ..common import state as common
from ..common import workspace as common_workspace
from ..common.workspace import CandidateArray
from .features import Preview, UnitFeatures


class Step(IntEnum):
    """The kinds of frame on the step stack. All but `NEXT` are decisions."""

    DEPLOY_UNIT = 0
    DEPLOY = 1
    ACTIVATE = 2
    MODE = 3
    ENTRY = 4
    FLIGHT = 5
    MOVE = 6
    EXIT = 7
    BOMB = 8
    INTERCEPT = 9
    FIRER = 10
    STANCE = 11
    TARGET = 12
    WEAPON = 13
    EVADE = 14
    CHARGE = 15
    NEXT = 16


class Phase(IntEnum):
    """The phases of the game. All but `DEPLOYMENT` repeat in each turn."""

    DEPLOYMENT = 0
    MOVEMENT = 1
    INTERCEPTION = 2
    SHOOTING = 3
    ASSAULT = 4


class Pace(IntEnum):
    """The speed band of a unit's last move. `zoom` has no orders, so `Unit.order` stores this."""

    STATIONARY = 0
    COMBAT_SPEED = 1
    CRUISING_SPEED = 2
    FLAT_OUT = 3
    NONE = 4


class Shot(IntEnum):
    """The kinds of shot that a fire event reports."""

    AIMED = 0
    INTERCEPT = 1
    SNAP_SHOT = 2
    BOMB = 3


DECISIONS = list_labels(Step, Step.NEXT, "_")
PHASES = list_labels(Phase)
PACES = list_labels(Pace, Pace.NONE)
SHOTS = list_labels(Shot)
# The event value and text template of each `Effect`, in order.
EFFECTS = {
    "skyfire": "chooses Skyfire",
    "flat out": "goes flat out",
    "evade": "evades",
    "leave": "leaves the table",
    "shaken": "is shaken",
    "stunned": "is stunned",
    "weapon destroyed": "loses weapon number {amount}",
    "immobilised": "is immobilised",
    "locked velocity": "has Locked Velocity",
    "explodes": "explodes",
    "no room": "has nowhere to go",
    "crash": "crashes and burns",
    "ram": "rams {target}",
    "tank shock": "tank shocks {target}",
    "fall back": 'falls back up to {amount}"',
    "failed charge": "fails to reach {target}",
    "off the table": "is off the table at the end",
}


class Effect(IntEnum):
    """The values of effect events, as indices into `EFFECTS`."""

    CHOSE_SKYFIRE = 0
    WENT_FLAT_OUT = 1
    EVADED = 2
    LEFT = 3
    SHAKEN = 4
    STUNNED = 5
    WEAPON_DESTROYED = 6
    IMMOBILISED = 7
    LOCKED = 8
    EXPLODED = 9
    NO_ROOM = 10
    CRASHED = 11
    RAMMED = 12
    SHOCKED = 13
    FELL_BACK = 14
    FAILED_CHARGE = 15
    FORFEITED = 16


FIRST_ARRIVAL_ROUND, LAST_ARRIVAL_ROUND, ARRIVAL_ROLL = 2, 4, 3
IMPOSSIBLE_ROLL = 7  # A needed roll that no D6 reaches.
NO_AP = 7
ENEMY_GAP = f32(1)
EXIT_RANGE = f32(6)
FAST_MOVE = f32(12)
OBJECTIVE_RANGE = 3.0


class Weapon(common.Weapon):
    """The stat line of one weapon slot."""

    strength: Byte
    ap: Byte
    shots: Byte
    same_name_slots: Byte  # Bitset of the slots that hold a weapon of this name.
    twin_linked: bool
    skyfire: bool
    interceptor: bool
    melta: bool
    coverage: Annotated[list[float], MAX_ARMY]  # By enemy slot: the mean fraction of models under a template.


class Profile(common.Profile):
    """The stat line of one unit. `front`, `side` and `rear` are armour values; `toughness` is 0 for vehicles."""

    weapons: Annotated[list[Weapon], MAX_WEAPONS]  # type: ignore[assignment]
    features: UnitFeatures
    front: float
    side: float
    rear: float
    bs: Byte
    toughness: Byte
    melee_strength: Byte
    attacks: Byte
    leadership: Byte
    save: Byte
    invulnerable: Byte
    feel_no_pain: bool
    machine_spirit: bool
    # Bitsets of weapon slots:
    missiles: Byte
    templates: Byte  # Includes blasts.
    interceptors: Byte


class ScenarioData(common.ScenarioData):
    """The constant data of a scenario. The added fields are unit bitsets, except for `nexus`."""

    profiles: Annotated[list[Profile], MAX_UNITS]  # type: ignore[assignment]
    tanks: Long
    walkers: Long
    tall: Long
    interceptors: Long
    nexus: Long  # Bitset of the objectives that grant Skyfire.


class Unit(common.Unit):
    """The mutable state of one unit."""

    spent: Byte  # The subset of `used` that is expended or destroyed.
    fired: Byte  # The subset of `used` that counts against this turn's limits.
    # Timers, decremented at the end of each of the unit's own turns:
    shaken: Byte
    stunned: Byte
    evading: Byte


class State(common.State):
    """The mutable state of a game. The `Long` fields are unit bitsets."""

    units: Annotated[list[Unit], MAX_UNITS]  # type: ignore[assignment]
    returning: Long  # In ongoing reserves.
    arrived: Long  # Entered from reserve in this turn's Movement phase.
    leaving: Long  # A flyer at the board edge, with Interceptor fire or its bombs pending.
    must_hover: Long  # Has loaded or unloaded in this Movement phase, before choosing its flight mode.
    immobilised: Long
    locked: Long  # Under Locked Velocity.
    cruised: Long  # Last zoomed at cruising speed in Movement, which Locked Velocity then enforces.
    active_side: Byte
    phase: Byte
    skyfire: bool  # Chosen by the unit that is firing.
    pending_hits: int  # Unresolved hits on the flyer that is deciding whether to evade.
    # The start of the flight in progress:
    start_x: float
    start_y: float


class CandidateFeatures(common_workspace.CandidateFeatures):
    """The features of candidate destinations, one SIMD lane per candidate."""

    weapon_limit: CandidateArray  # The number of weapons that the unit could fire after the move.
    snap_only: CandidateArray  # 1 if the move's pace restricts the unit to snap shots.
    move_distance: CandidateArray
    gun_value: CandidateArray
    best_gun_value: CandidateArray
    edge_distance: CandidateArray  # The longest next flight, ahead or to a side, that stays on the board.
    pursuit_threat: CandidateArray  # The expected value lost to zooming enemies behind the candidate.


class Workspace(common_workspace.Workspace):
    """Per-thread scratch memory, with the preview and candidate records of `zoom`."""

    row: Annotated[list[Preview], 1]  # type: ignore[assignment]
    candidates: CandidateFeatures
    approaches: CandidateFeatures


@inlined
def is_version_1(scenario: ScenarioData) -> bool:
    """Return whether the game uses rules version 1. docs/zoom.md lists the differences."""
    return scenario.rules_version == 1
