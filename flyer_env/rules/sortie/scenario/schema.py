"""Schema of `sortie` scenario files."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from flyer_env.schema import BadValueError, ScenarioSpec, Spec
from flyer_env.schema.placement_validation import check_armies_fit, reject_reserved_flyers
from flyer_env.schema.spec import KEYED_BY_NAME, SORTED, check_exclusive_traits
from flyer_env.schema.text import LIST_OR_DELIMITED, is_blank, match_keyword
from flyer_env.schema.units import UNIT_TYPE_ALIASES, BaseUnitSpec, ModelCount, WeaponNames, WoundCount
from flyer_env.schema.values import BLANK_IS_NONE, BLANK_IS_ZERO, DASH_IS_ZERO, Integer, Length, Roll, parse_number
from flyer_env.schema.weapons import BaseWeaponSpec, iterate_carried_weapons

BASE_RADII = {"flyer": 0.75, "vehicle": 0.6, "infantry": 0.5}
ARCS = ("front arc", "rear arc")
TEMPLATES = ("blast (3)", "blast (5)", "flame")
WEAPON_TRAITS = (
    *ARCS,
    *("skyfire", "tracking", "accurate", "rapid fire", "light", "light at", "anti-tank", "point defence"),
    *TEMPLATES,
    "bombing run",
)
JINK_ROLLS = {f"jink ({roll}+)": roll for roll in range(2, 7)}
FLYER_TRAITS = ("interceptor", "hover")
RESERVE_ORDERS = ("first fire", "advance", "march")

_TRAIT_ALIASES = {
    "arc (front)": "front arc",
    "arc (rear)": "rear arc",
    "point defense": "point defence",
    "light anti-tank": "light at",
    **{alias: f"blast ({size})" for size in (3, 5) for alias in (f"blast {size} in", f"{size} blast")},
}

_NONE_IS_DEFAULT = BeforeValidator(lambda value: {} if value is None else value)
WeaponTrait = Annotated[str, match_keyword("weapon trait", WEAPON_TRAITS, _TRAIT_ALIASES)]
UnitTrait = Annotated[str, match_keyword("unit trait", (*FLYER_TRAITS, *JINK_ROLLS))]
ReserveOrder = Annotated[str, match_keyword("reserve order", RESERVE_ORDERS)]


class WeaponSpec(BaseWeaponSpec):
    """A weapon's stat line. Each model rolls `dice` dice that hit on `hit`, and `ap` modifies the target's save."""

    template_trait = "flame"
    bomb_trait = "bombing run"
    exclusive_traits = ((*ARCS, "bombing run"), (*TEMPLATES, "point defence", "bombing run"))

    traits: Annotated[frozenset[WeaponTrait], LIST_OR_DELIMITED, SORTED] = frozenset()
    dice: Integer = Field(ge=1, le=12)
    hit: Roll
    ap: int = Field(default=0, ge=-6)

    @field_validator("ap", mode="before")
    @classmethod
    def _parse_ap(cls, value: Any) -> float:
        ap = 0.0 if is_blank(value) else parse_number(value)
        if ap > 0:
            raise ValueError(f"AP worsens a save, so it is 0 or negative; write -{ap:g}")
        return ap


class UnitSpec(BaseUnitSpec):
    """A detachment of identical models. `wounds` is per model, and `caf` is its bonus in a fight."""

    base_radii = BASE_RADII

    type: Annotated[str, match_keyword("unit type", BASE_RADII, UNIT_TYPE_ALIASES)]
    models: ModelCount = 1
    move: Annotated[Length, DASH_IS_ZERO]
    save: Annotated[Roll | None, BLANK_IS_NONE]
    caf: Annotated[Integer, BLANK_IS_ZERO] = Field(default=0, ge=-20, le=20)
    wounds: WoundCount = 1
    traits: Annotated[frozenset[UnitTrait], LIST_OR_DELIMITED, SORTED] = frozenset()
    weapons: WeaponNames = ()

    @model_validator(mode="after")
    def _check_type_constraints(self) -> Self:
        check_exclusive_traits(tuple(JINK_ROLLS), self.traits)
        if self.is_flyer and not self.move:
            raise BadValueError("a flyer needs a move above 0", "move")
        for trait in FLYER_TRAITS:
            if trait in self.traits and not self.is_flyer:
                raise BadValueError(f"{trait!r} is for flyers only", "traits")
        return self

    @property
    def transport(self) -> int:
        """Always 0: `sortie` has no transports."""
        return 0

    @property
    def jink(self) -> int | None:
        """The roll of the Jink save, or None without that trait."""
        return next((JINK_ROLLS[trait] for trait in self.traits if trait in JINK_ROLLS), None)


class FlyerRulesSpec(Spec):
    """The flyer rules that a scenario may change."""

    hit_on: Roll = 6
    always_in_sight: bool = True
    overwatch: bool = True
    reserve_orders: Annotated[tuple[ReserveOrder, ...], Field(min_length=1), LIST_OR_DELIMITED] = ("advance", "march")

    @field_validator("reserve_orders")
    @classmethod
    def _sort_orders(cls, orders: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(order for order in RESERVE_ORDERS if order in orders)


class SortieSpec(ScenarioSpec):
    """A `sortie` scenario."""

    rules: Annotated[str, match_keyword("rule set", ["sortie"])]
    weapons: Annotated[dict[str, WeaponSpec], KEYED_BY_NAME] = Field(default_factory=dict)
    units: Annotated[dict[str, UnitSpec], KEYED_BY_NAME]
    flyer_rules: Annotated[FlyerRulesSpec, _NONE_IS_DEFAULT] = FlyerRulesSpec()

    @model_validator(mode="after")
    def _check_weapons_and_armies(self) -> Self:
        for key_path, unit, weapon in iterate_carried_weapons(self.units, self.weapons):
            if "bombing run" in weapon.traits and not unit.is_flyer:
                name = unit.weapons[key_path[-1]]
                raise BadValueError(f"{name!r} has bombing run, which is for flyers only", *key_path)
        check_armies_fit(self, self.units)
        reject_reserved_flyers(self, self.units)
        return self
