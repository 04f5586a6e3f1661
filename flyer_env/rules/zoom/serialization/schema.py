"""Schema of `zoom` positions. This is a stored format: keys may be added, but never changed."""

from typing import Annotated, override

from pydantic import Field, StrictBool

from flyer_env.core.limits import MAX_WEAPONS
from flyer_env.rules.common.serialization.schema import BaseInProgress, BasePosition, UnitDecisions
from flyer_env.rules.interface import Point
from flyer_env.schema.position import Side, UnitState
from flyer_env.schema.text import Name, match_keyword
from flyer_env.schema.values import Integer

from ..state import PACES, PHASES

_FIRING_PHASES = ("movement", "interception", "shooting")
UNIT_DECISIONS: UnitDecisions = {
    "deploy": (("deployment",), ()),
    **dict.fromkeys(("mode", "flight", "move", "exit"), (("movement",), ())),
    "entry": (("movement",), ("hovering",)),
    "bomb": (("movement",), ("weapon",)),
    "intercept": (("movement", "interception"), ()),
    "stance": (("shooting",), ()),
    "target": (("shooting",), ("skyfire",)),
    "weapon": (_FIRING_PHASES, ("target", "skyfire")),
    "evade": (_FIRING_PHASES, ("firer", "weapon", "hits", "skyfire")),
    "charge": (("assault",), ()),
}

TurnCount = Annotated[Integer, Field(ge=0, le=2)]
WeaponList = Annotated[tuple[Name, ...], Field(max_length=MAX_WEAPONS)]


class ZoomUnit(UnitState):
    """A detachment's entry in a position. docs/zoom.md defines the keys."""

    pace: Annotated[str, match_keyword("pace", PACES)] | None = None
    returning: StrictBool | None = None
    arrived: StrictBool | None = None
    leaving: StrictBool | None = None
    must_hover: StrictBool | None = None
    cruised: StrictBool | None = None
    immobilised: StrictBool | None = None
    locked: StrictBool | None = None
    shaken: TurnCount = 0
    stunned: TurnCount = 0
    evading: TurnCount = 0
    spent: WeaponList = ()
    fired: WeaponList = ()
    resting: WeaponList = ()


class InProgress(BaseInProgress):
    """The pending decision of an activation. For `evade`, `unit` is the flyer that was hit."""

    decisions = UNIT_DECISIONS

    decision: Annotated[str, match_keyword("decision", UNIT_DECISIONS)]
    target: Name | None = None
    firer: Name | None = None
    weapon: Name | None = None
    hits: Annotated[Integer, Field(ge=1)] = 1
    hovering: StrictBool = False
    skyfire: StrictBool = False


class ZoomPosition(BasePosition[ZoomUnit, InProgress]):
    """A `zoom` position."""

    phase: Annotated[str, match_keyword("phase", PHASES)] | None = None
    first_side: Side = 0
    active_side: Side | None = None
    flown_from: Point | None = None

    @property
    @override
    def effective_phase(self) -> str:
        return self.phase or ("movement" if self.round else "deployment")
