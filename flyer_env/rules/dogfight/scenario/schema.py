"""Schema of `dogfight` scenario files."""

from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from flyer_env.core.limits import MAX_MODELS
from flyer_env.schema import BadValueError, ScenarioSpec, Spec
from flyer_env.schema.placement_validation import check_armies_fit
from flyer_env.schema.spec import KEYED_BY_NAME, SORTED
from flyer_env.schema.text import LIST_OR_DELIMITED, match_keyword
from flyer_env.schema.units import UNIT_TYPE_ALIASES, BaseUnitSpec, ModelCount
from flyer_env.schema.values import DASH_IS_ZERO, Integer, Length, Roll

from ..state import MIN_FLIGHT_LENGTH

BASE_RADII = {"flyer": 1.5, "vehicle": 1.25, "infantry": 1.0, "war engine": 3.0}
TRANSPORT_CAPACITIES = {f"transport ({models})": models for models in range(1, MAX_MODELS + 1)}
MAX_SPEED = 200  # In centimetres. Bounds the number of legs in one flight.

Trait = Annotated[str, match_keyword("unit trait", ("flak", *TRANSPORT_CAPACITIES))]
Stat = Annotated[Integer, Field(ge=0, le=50), DASH_IS_ZERO]


class StatLineSpec(Spec):
    """The stats of one kind of model in a detachment."""

    models: ModelCount = 1
    speed: Annotated[Length, DASH_IS_ZERO]
    range: Annotated[Length, DASH_IS_ZERO]
    firepower: Stat
    assault: Stat
    armour: Roll
    traits: Annotated[frozenset[Trait], LIST_OR_DELIMITED, SORTED] = frozenset()

    @model_validator(mode="after")
    def _check_stats(self) -> Self:
        if self.speed > MAX_SPEED:
            raise BadValueError(f"must be at most {MAX_SPEED} cm, got {self.speed:g}", "speed")
        if self.firepower and not self.range:
            raise BadValueError("a model with firepower needs a range above 0", "range")
        if self.is_flak and not self.firepower:
            raise BadValueError("flak needs firepower above 0", "firepower")
        if len(self.traits & TRANSPORT_CAPACITIES.keys()) > 1:
            raise BadValueError("give one transport capacity", "traits")
        return self

    @property
    def is_flak(self) -> bool:
        """Whether these models have the `flak` trait."""
        return "flak" in self.traits

    @property
    def transport(self) -> int:
        """The number of infantry models that each model can carry."""
        return next((TRANSPORT_CAPACITIES[trait] for trait in self.traits if trait in TRANSPORT_CAPACITIES), 0)


class UnitSpec(BaseUnitSpec, StatLineSpec):
    """A detachment's stat line. `including` gives some of its `models` a second stat line."""

    base_radii = BASE_RADII

    type: Annotated[str, match_keyword("unit type", BASE_RADII, UNIT_TYPE_ALIASES)]
    including: StatLineSpec | None = None

    @model_validator(mode="after")
    def _check_type_constraints(self) -> Self:
        if self.is_flyer and self.speed < MIN_FLIGHT_LENGTH:
            raise BadValueError(f"a flyer must fly {MIN_FLIGHT_LENGTH:g} cm, so needs at least that speed", "speed")
        if self.is_flyer and self.is_flak:
            raise BadValueError("'flak' is for ground units only: flyers attack flyers by dogfight", "traits")
        if self.type == "infantry" and self.transport:
            raise BadValueError("infantry cannot be a transport", "traits")
        return self

    @model_validator(mode="after")
    def _check_second_stat_line(self) -> Self:
        if not self.including:
            return self
        if self.is_flyer or self.transport or self.including.transport:
            raise BadValueError("flyers and transports have only one kind of model", "including")
        if self.is_flak and self.including.is_flak:
            raise BadValueError("only one of a detachment's two kinds of model may be flak", "including", "traits")
        if self.including.models >= self.models:
            message = f"these count among the detachment's `models`, so must be fewer than {self.models}"
            raise BadValueError(message, "including", "models")
        return self

    @property
    def stat_lines(self) -> tuple[StatLineSpec, ...]:
        """The main stat line, followed by `including` if there is one."""
        return (self, self.including) if self.including else (self,)

    @property
    def weapons(self) -> tuple[str, ...]:
        """A weapon name for each stat line, used in labels and events."""
        names = ["flak" if line.is_flak else "guns" for line in self.stat_lines]
        return names[0], *(f"attached {name}" for name in names[1:])

    @property
    def wounds(self) -> int:
        """Wounds per model, which is always 1."""
        return 1


class DogfightSpec(ScenarioSpec):
    """A `dogfight` scenario."""

    length_unit: ClassVar[str] = "centimetres"
    enemy_gap: ClassVar[float] = 2.0

    rules: Annotated[str, match_keyword("rule set", ["dogfight"])]
    rounds: Integer = Field(default=4, ge=1, le=20)
    units: Annotated[dict[str, UnitSpec], KEYED_BY_NAME]

    @model_validator(mode="after")
    def _check_armies(self) -> Self:
        check_armies_fit(self, self.units)
        return self
