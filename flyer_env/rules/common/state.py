"""The records that the common code reads. A rule set subclasses each one, and maintains these fields."""

from enum import IntEnum
from typing import Annotated

from flyer_env.core import state as core
from flyer_env.core.limits import MAX_ARMY, MAX_UNITS, MAX_WEAPONS
from flyer_env.jit import Byte, Long, Record

from .features import UnitFeatures


class CommonStep(IntEnum):
    """The first two steps of every rule set."""

    DEPLOY_UNIT = 0
    DEPLOY = 1


class ShotQuality(IntEnum):
    """The first index of `ExpectedWoundsTable.wounds`."""

    AIMED = 0
    REACTING = 1
    WEAKENED = 2


AIRBORNE = 3  # A target's posture is its cover (0 to 2), or this value.


class Template(IntEnum):
    """The shape of a weapon's area of effect."""

    NONE = 0
    SMALL_BLAST = 1
    LARGE_BLAST = 2
    FLAME = 3


class Weapon(Record):
    """The constant data of one weapon."""

    range: float
    arc: float  # 1 for the front, -1 for the rear, 0 all round.
    cone: float  # The cosine of half the arc's width, so 0 for 180°; and 0 all round.
    template: Byte


class Profile(core.Profile):
    """The constant data of one detachment."""

    move: float
    role: Byte
    strength: int  # Per model. A side holds an objective if its `strength` exceeds the enemy's `blocking`.
    blocking: int
    first_identical: Byte  # The lowest id with the same unit name.
    # Bitsets of weapon slots:
    guns: Byte  # All but bombs.
    bombs: Byte
    weapons: Annotated[list[Weapon], MAX_WEAPONS]
    per_wound: float  # The reciprocal of the detachment's total wounds.
    # For previews. Values are in units of an average detachment's points:
    model_value: float
    ground_punch: float  # The value that one model's fire destroys, averaged over the enemies.
    air_punch: float
    air_range: float
    shortest_range: float
    longest_range: float
    features: UnitFeatures


class ExpectedWoundsTable(Record):
    """Expected wounds from one model's weapon, by `ShotQuality` and the target's posture.

    For a template weapon, the entries are per model of the target.
    """

    wounds: Annotated[list[Annotated[list[float], 4]], 3]


class ScenarioData(core.ScenarioData):
    """The constant data of one scenario."""

    profiles: Annotated[list[Profile], MAX_UNITS]  # type: ignore[assignment]
    infantry: Long
    flak: Long
    hoverers: Long
    flyers_always_in_sight: bool
    one_reaction: bool  # Only one detachment may react to a move.
    used_guns_miss_next_turn: bool  # An enemy's `used` slots do not count toward `later_threat`.
    move_parts: Annotated[list[float], 3]  # The relative lengths of the compass moves. The last is a full move.
    enemy_gap: float  # The minimum distance from enemies during a ground move.
    bomb_range: float  # From the path flown to a target's edge.
    inch: float  # One inch, in the rule set's unit of length.
    per_length: float  # Multiplies a distance to give a feature.
    objective_weight: float
    objective_share: float
    army_share: float
    expected_wounds: Annotated[
        list[Annotated[list[Annotated[list[ExpectedWoundsTable], MAX_ARMY]], MAX_WEAPONS]], MAX_UNITS
    ]


class Unit(core.Unit):
    """The mutable state of one detachment."""

    order: Byte  # The value after the rule set's last order means no order.
    used: Byte  # The bitset of weapon slots that currently cannot fire.


class State(core.State):
    """The mutable state of one game. `Long` fields are bitsets of unit ids."""

    units: Annotated[list[Unit], MAX_UNITS]  # type: ignore[assignment]
    may_fire: Long
    may_overwatch: Long  # May react to an enemy's move.
    weakened: Long  # Fires `ShotQuality.WEAKENED` shots, not `ShotQuality.AIMED` ones.
    pinned: Long  # Cannot fire at all.
    just_landed: Long  # Does not count for objectives yet.
    initiative: Byte
    move_left: float  # Of the flight in progress.
