"""Base models for the position keys that describe progress through a round."""

from typing import ClassVar, Self

from pydantic import Field, model_validator

from flyer_env.core.limits import MAX_UNITS
from flyer_env.schema import BadValueError, Spec
from flyer_env.schema.position import PositionSpec, UnitState
from flyer_env.schema.text import Name

from .fields import check_keys, check_phase

# For each decision about one detachment: (phases in which it occurs, extra keys that `in_progress` may have).
UnitDecisions = dict[str, tuple[tuple[str, ...], tuple[str, ...]]]


class BaseInProgress(Spec):
    """The pending decision of a detachment's activation. A subclass narrows `decision` to the keys of `decisions`."""

    decisions: ClassVar[UnitDecisions]

    decision: str
    unit: Name

    @model_validator(mode="after")
    def _check_decision_keys(self) -> Self:
        check_keys(self, self.decisions[self.decision][1])
        return self


class BasePosition[Unit: UnitState, Step: BaseInProgress](PositionSpec):
    """A position within a round. A subclass narrows `phase` to its own phase names."""

    units: dict[str, Unit] = Field(default_factory=dict, max_length=MAX_UNITS)  # type: ignore[assignment]
    phase: str | None = None
    in_progress: Step | None = None

    @property
    def effective_phase(self) -> str:
        """The value of `phase` with the rule set's default applied."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _check_phase(self) -> Self:
        if self.over and self.in_progress:
            raise BadValueError("the game is over", "in_progress")
        check_phase(
            self.round, self.effective_phase, self.in_progress, self.in_progress.decisions if self.in_progress else {}
        )
        return self
