"""Schema of `sortie` positions. This is a stored format: keys may be added, but never changed."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from flyer_env.core.limits import MAX_ARMY, MAX_WEAPONS
from flyer_env.rules.common.serialization.schema import BaseInProgress, BasePosition, UnitDecisions
from flyer_env.schema import BadValueError
from flyer_env.schema.position import Side, UnitState
from flyer_env.schema.text import Name, match_keyword
from flyer_env.schema.values import Number, Point

from ..state import ORDERS, Order

PHASES = ("deployment", "orders", "movement", "first fire", "advancing fire", "end")
GAME_OVER_PHASE = "over"  # The effective phase of a finished game.
FIRING_ORDER = {"first fire": Order.FIRST_FIRE, "advancing fire": Order.ADVANCE}

_PATH_KEYS = ("flown_from", "turned_at")
UNIT_DECISIONS: UnitDecisions = {
    "deploy": (("deployment",), ()),
    "entry": (("movement",), ()),
    "leg": (("movement",), ()),
    "turn": (("movement",), ("flown_from", "move_left")),
    "move": (("movement",), ("just_entered",)),
    "overwatch": (("movement",), (*_PATH_KEYS, "charging")),
    "intercept": (("movement",), _PATH_KEYS),
    "point_defence": (("movement",), (*_PATH_KEYS, "weapon")),
    "bombing_run": (("movement",), (*_PATH_KEYS, "weapon")),
    "target": (("movement", *FIRING_ORDER), (*_PATH_KEYS, "weapon")),
}


class SortieUnit(UnitState):
    """A detachment's entry in a position. docs/own-game.md defines the keys."""

    order: Annotated[str, match_keyword("order", ORDERS)] | None = None
    may_fire: StrictBool | None = None
    may_overwatch: StrictBool | None = None
    charged: StrictBool | None = None
    just_landed: StrictBool | None = None
    fired: Annotated[tuple[Name, ...], Field(max_length=MAX_WEAPONS)] | None = None
    engaged_with: Annotated[tuple[Name, ...], Field(max_length=MAX_ARMY)] | None = None


class InProgress(BaseInProgress):
    """The pending decision of an activation. For Overwatch, `unit` is the detachment that moved."""

    decisions = UNIT_DECISIONS

    decision: Annotated[str, match_keyword("decision", UNIT_DECISIONS)]
    weapon: Name | None = None
    flown_from: Point | None = None
    turned_at: Point | None = None
    move_left: Annotated[Number, Field(ge=0)] | None = None
    just_entered: StrictBool = False
    charging: StrictBool = False


class SortiePosition(BasePosition[SortieUnit, InProgress]):
    """A `sortie` position."""

    phase: Annotated[str, match_keyword("phase", PHASES)] | None = None
    initiative: Side = 0
    next_side: Side | None = None

    @property
    def effective_phase(self) -> str:
        """`GAME_OVER_PHASE` in a finished game; otherwise `phase`, which defaults to the round's first."""
        return GAME_OVER_PHASE if self.over else self.phase or ("orders" if self.round else "deployment")

    @model_validator(mode="after")
    def _reject_phase_when_over(self) -> Self:
        if self.over and self.phase:
            raise BadValueError("the game is over", "phase")
        return self
