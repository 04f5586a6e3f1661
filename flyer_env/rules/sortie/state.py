"""The records, steps and constants of `sortie`."""

from enum import IntEnum
from typing import Annotated

from flyer_env.core.limits import MAX_UNITS, MAX_WEAPONS
from flyer_env.jit import Byte, Long, f32, list_labels

from ..common import state as common


class Step(IntEnum):
    """The steps of a game. Those before `NEW_ROUND` are decisions, and the rest are automatic."""

    DEPLOY_UNIT = 0
    DEPLOY = 1
    ORDER = 2
    ACTIVATE = 3
    ENTRY = 4
    LEG = 5
    TURN = 6
    MOVE = 7
    OVERWATCH = 8
    INTERCEPT = 9
    POINT_DEFENCE = 10
    BOMBING_RUN = 11
    FIRER = 12
    TARGET = 13
    HOVER = 14
    NEW_ROUND = 15
    REVEAL = 16
    ENGAGE = 17
    FIRING_STAGE = 18
    FIGHTS = 19
    END_PHASE = 20
    SCORE = 21


class Order(IntEnum):
    """A detachment's order for the round."""

    FIRST_FIRE = 0
    ADVANCE = 1
    MARCH = 2
    CHARGE = 3
    NONE = 4


class Shot(IntEnum):
    """The kinds of shot. The first three have the values of `ShotQuality`, and index `ExpectedWoundsTable`."""

    COMBAT = 0
    OVERWATCH = 1
    INTERCEPT = 2
    POINT_DEFENCE = 3
    BOMBING_RUN = 4


DECISIONS = list_labels(Step, Step.NEW_ROUND, "_")
ORDERS = list_labels(Order, Order.NONE)
SHOTS = list_labels(Shot)


NO_SAVE = 7
ENGAGEMENT_ZONE = f32(1)
OBJECTIVE_RANGE = 3.0
BOMB_RANGE = f32(3)


class Weapon(common.Weapon):
    """A weapon's stat line and traits."""

    dice: Byte
    hit: Byte
    ap: Byte
    skyfire: bool
    tracking: bool
    accurate: bool
    rapid_fire: bool
    light: bool
    light_at: bool
    anti_tank: bool
    point_defence: bool


class Profile(common.Profile):
    """A detachment's stat line."""

    weapons: Annotated[list[Weapon], MAX_WEAPONS]  # type: ignore[assignment]
    save: Byte
    jink: Byte
    caf: Byte
    # Bitsets of weapon slots:
    point_defence: Byte
    templates: Byte
    coverage: Annotated[list[float], 4]  # The fraction of its models that each template covers, on average.


class ScenarioData(common.ScenarioData):
    """The constant data of a `sortie` scenario, including its `flyer_rules`."""

    profiles: Annotated[list[Profile], MAX_UNITS]  # type: ignore[assignment]
    interceptors: Long
    flyers_hit_on: Byte
    reserve_orders: Byte
    flyers_may_overwatch: bool


class Unit(common.Unit):
    """The mutable state of one detachment. `Long` fields are bitsets of unit ids."""

    hidden_order: Byte  # Copied to `order` once both sides have given all of theirs.
    engaged_with: Long
    targets: Long  # Its legal targets at the start of this firing stage.


class State(common.State):
    """The mutable state of one game. `Long` fields are bitsets of unit ids."""

    units: Annotated[list[Unit], MAX_UNITS]  # type: ignore[assignment]
    engaged: Long
    charged: Long
    # The flight in progress:
    start_x: float
    start_y: float
    turn_x: float
    turn_y: float
