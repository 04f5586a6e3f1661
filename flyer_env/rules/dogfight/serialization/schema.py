"""Schema of `dogfight` positions. This is a stored format: keys may be added, but never changed."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from flyer_env.core.limits import MAX_ARMY, MAX_MODELS
from flyer_env.rules.common.serialization.schema import BaseInProgress, BasePosition, UnitDecisions
from flyer_env.schema import BadValueError
from flyer_env.schema.position import Side, UnitState
from flyer_env.schema.text import Name, match_keyword
from flyer_env.schema.values import Integer, Length

from ..state import MAX_MARKERS, ORDERS, PHASES

_MOVEMENT_PHASES = ("movement", "assault")
MOVE_FLAGS = ("has_moved", "has_turned", "must_turn")
UNIT_DECISIONS: UnitDecisions = {
    "deploy": (("deployment",), ()),
    "entry": (("movement",), ()),
    "leg": (_MOVEMENT_PHASES, ("move_left", *MOVE_FLAGS)),
    "move": (_MOVEMENT_PHASES, ("move_left", "has_moved")),
    **dict.fromkeys(("load", "unload", "exit"), (_MOVEMENT_PHASES, ("move_left", "has_moved", "has_turned"))),
    "target": (("shooting",), ()),
    "opponent": (("assault",), ()),  # In close combat, `waiting` determines the detachment.
}
ModelNumber = Annotated[Integer, Field(ge=1, le=MAX_MODELS)]


class DogfightUnit(UnitState):
    """A detachment's entry in a position. docs/dogfight.md defines the keys."""

    order: Annotated[str, match_keyword("order", ORDERS)] | None = None
    markers: Integer = Field(default=0, ge=0, le=MAX_MARKERS)
    broken: StrictBool = False
    returns: Annotated[Integer, Field(ge=1)] | None = None
    shot_by: Annotated[tuple[Name, ...], Field(max_length=MAX_ARMY)] = ()
    tracking: Annotated[tuple[ModelNumber, ...], Field(max_length=MAX_MODELS)] = ()
    provoked: StrictBool | None = None
    fought: Annotated[tuple[Name, ...], Field(max_length=MAX_ARMY)] = ()


class InProgress(BaseInProgress):
    """The pending decision of an activation. For `exit`, the movement keys describe the transport's move."""

    decisions = UNIT_DECISIONS

    decision: Annotated[str, match_keyword("decision", UNIT_DECISIONS)]
    move_left: Length | None = None
    has_moved: StrictBool = False
    has_turned: StrictBool = False
    must_turn: StrictBool = False

    @model_validator(mode="after")
    def _check_must_turn(self) -> Self:
        if self.must_turn and not self.has_moved:
            raise BadValueError("this follows a leg, so needs `has_moved`", "must_turn")
        return self


class DogfightPosition(BasePosition[DogfightUnit, InProgress]):
    """A `dogfight` position."""

    phase: Annotated[str, match_keyword("phase", PHASES)] | None = None
    initiative: Side = 0
    next_side: Side | None = None

    @property
    def effective_phase(self) -> str:
        """`phase`, which defaults to the round's first, or to `rally` in a finished game."""
        return self.phase or ("deployment" if not self.round else "rally" if self.over else "orders")

    @model_validator(mode="after")
    def _check_rally_phase(self) -> Self:
        if self.effective_phase == "rally" and not self.over:
            raise BadValueError("the rally phase has no decisions, so only a finished game is in it", "phase")
        return self
