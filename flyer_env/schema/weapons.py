"""Fields and validators shared by the rule sets that have named weapons."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from .spec import BadValueError, Spec, check_exclusive_traits
from .text import format_unknown_name, is_blank
from .values import Length, parse_length

DEFAULT_TEMPLATE_RANGE = 8.0


class BaseWeaponSpec(Spec):
    """Base of a weapon stat line. A subclass narrows `traits` to its own keywords.

    Attributes:
        template_trait: The trait that makes `range` default to `DEFAULT_TEMPLATE_RANGE`.
        bomb_trait: The trait of weapons that have no range. Every other weapon needs one.
        exclusive_traits: Groups of traits; a weapon has at most one trait from each.
    """

    template_trait: ClassVar[str]
    bomb_trait: ClassVar[str]
    exclusive_traits: ClassVar[tuple[tuple[str, ...], ...]]

    traits: frozenset[str] = frozenset()  # Declared first, because the validator of `range` reads it.
    range: Length = Field(None, validate_default=True)

    @field_validator("range", mode="before")
    @classmethod
    def _parse_range(cls, value: Any, info: ValidationInfo) -> float:
        traits = info.data.get("traits", ())
        length = DEFAULT_TEMPLATE_RANGE * (cls.template_trait in traits) if is_blank(value) else parse_length(value)
        if length and cls.bomb_trait in traits:
            raise ValueError('a bombing run takes no range; leave it out or write "-"')
        if not length and cls.bomb_trait not in traits:
            raise ValueError("this weapon needs a range above 0")
        return length

    @model_validator(mode="after")
    def _check_trait_groups(self) -> Self:
        for group in self.exclusive_traits:
            check_exclusive_traits(group, self.traits)
        return self


def iterate_carried_weapons(
    units: Mapping[str, Any], weapons: Mapping[str, Any]
) -> Iterator[tuple[tuple[str, str, str, int], Any, Any]]:
    """Yield `(key_path, unit, weapon)` for each weapon slot. Raise `BadValueError` for a name not in `weapons`."""
    for name, unit in units.items():
        for slot, weapon in enumerate(unit.weapons):
            key_path = ("units", name, "weapons", slot)
            if weapon not in weapons:
                raise BadValueError(format_unknown_name("weapon", weapon, weapons), *key_path)
            yield key_path, unit, weapons[weapon]
