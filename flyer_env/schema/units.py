"""Unit stat line fields that the rule sets share."""

from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from flyer_env.core.formations import compute_formation
from flyer_env.core.limits import MAX_MODELS, MAX_WEAPONS, MAX_WOUNDS

from .spec import Spec
from .text import LIST_OR_DELIMITED, Name
from .values import Integer

UNIT_TYPE_ALIASES = {"flier": "flyer"}

ModelCount = Annotated[Integer, Field(ge=1, le=MAX_MODELS)]
WoundCount = Annotated[Integer, Field(ge=1, le=MAX_WOUNDS)]
WeaponNames = Annotated[tuple[Name, ...], Field(max_length=MAX_WEAPONS), LIST_OR_DELIMITED]


class BaseUnitSpec(Spec):
    """Base of each rule set's unit stat line. A subclass narrows `type` to the keys of `base_radii`.

    Attributes:
        base_radii: Radius of one model's base, by unit type.
        points: Cost of the whole detachment.
        transport: Number of infantry models that each model can carry.
    """

    base_radii: ClassVar[dict[str, float]]

    type: str
    points: Integer = Field(ge=1, le=10_000)

    if TYPE_CHECKING:  # Each subclass declares these, as a field in its own key order or as a property.
        models: int

        @property
        def transport(self) -> int: ...  # noqa: D102

    @property
    def is_flyer(self) -> bool:
        """Whether the unit's type is `flyer`."""
        return self.type == "flyer"

    @property
    def base_radius(self) -> float:
        """The radius of one model's base."""
        return self.base_radii[self.type]

    @property
    def radius(self) -> float:
        """The radius of the disc that encloses the whole detachment."""
        return compute_formation(self.models, self.base_radius)[1]
