"""Schema of `zoom` scenario files."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from flyer_env.core.limits import MAX_OBJECTIVES
from flyer_env.rules.interface import Point
from flyer_env.schema import BadValueError, ScenarioSpec
from flyer_env.schema.placement_validation import check_armies_fit, reject_reserved_flyers
from flyer_env.schema.spec import KEYED_BY_NAME, SORTED
from flyer_env.schema.text import BLANK_IS_EMPTY, LIST_OR_DELIMITED, match_keyword, normalize_key
from flyer_env.schema.units import UNIT_TYPE_ALIASES, BaseUnitSpec, ModelCount, WeaponNames, WoundCount
from flyer_env.schema.values import BLANK_IS_NONE, BLANK_IS_ZERO, Integer, Roll, expect_items
from flyer_env.schema.weapons import BaseWeaponSpec, iterate_carried_weapons

from ..state import LAST_ARRIVAL_ROUND

BASE_RADII = {"flyer": 1.5, "vehicle": 1.5, "skimmer": 1.25, "walker": 1.0, "infantry": 0.5}
TEMPLATES = ("blast", "large blast", "template")
WEAPON_TRAITS = ("front arc", "twin-linked", "skyfire", "interceptor", "melta", "missile", "bomb", *TEMPLATES)
# The unit types that may have each trait.
UNIT_TRAITS = {
    "hover": ("flyer",),
    "machine spirit": ("flyer", "vehicle", "skimmer"),
    "feel no pain": ("infantry",),
    "tall": ("vehicle", "skimmer", "walker", "infantry"),
}
_VEHICLE_TYPES = ("flyer", "vehicle", "skimmer", "walker")
# For each key that only some unit types have: (those types, whether it is required for them).
_TYPE_SPECIFIC_KEYS = {
    "armour": (_VEHICLE_TYPES, True),
    "toughness": (("infantry",), True),
    "leadership": (("infantry",), True),
    "strength": (("infantry", "walker"), True),
    "attacks": (("infantry", "walker"), False),
    "save": (("infantry",), False),
    "transport": (("flyer", "vehicle", "skimmer"), False),
}
_TRAIT_ALIASES = {"flame": "template", "small blast": "blast"}
_TYPE_ALIASES = UNIT_TYPE_ALIASES | {"tank": "vehicle", "fast skimmer": "skimmer"}

Stat = Annotated[Integer, Field(ge=1, le=10)]
ArmourValue = Annotated[Integer, Field(ge=1, le=15)]
Armour = Annotated[
    tuple[ArmourValue, ArmourValue, ArmourValue],
    expect_items("front", "side", "rear"),
    BeforeValidator(lambda value: value.split("/") if isinstance(value, str) else value),
]
WeaponTrait = Annotated[str, match_keyword("weapon trait", WEAPON_TRAITS, _TRAIT_ALIASES)]
UnitTrait = Annotated[str, match_keyword("unit trait", UNIT_TRAITS)]


class WeaponSpec(BaseWeaponSpec):
    """A weapon's stat line. An `ap` of None ignores no armour save."""

    template_trait = "template"
    bomb_trait = "bomb"
    exclusive_traits = (
        TEMPLATES,
        *(("bomb", other) for other in ("missile", "template", "front arc", "skyfire", "interceptor", "melta")),
    )

    traits: Annotated[frozenset[WeaponTrait], LIST_OR_DELIMITED, SORTED] = frozenset()
    strength: Stat
    ap: Annotated[Annotated[Integer, Field(ge=1, le=6)] | None, BLANK_IS_NONE] = None
    shots: Integer = Field(default=1, ge=1, le=12)

    @model_validator(mode="after")
    def _check_bomb_template(self) -> Self:
        if "bomb" in self.traits and self.traits.isdisjoint(TEMPLATES):
            raise BadValueError("a bomb also needs 'blast' or 'large blast'", "traits")
        return self


class UnitSpec(BaseUnitSpec):
    """A unit's stat line. `bs` is its ballistic skill, and `wounds` is per model, or a vehicle's hull points."""

    base_radii = BASE_RADII

    type: Annotated[str, match_keyword("unit type", BASE_RADII, _TYPE_ALIASES)]
    bs: Stat
    models: ModelCount = 1
    wounds: WoundCount = 1
    armour: Annotated[Armour | None, BLANK_IS_NONE] = None
    toughness: Annotated[Stat | None, BLANK_IS_NONE] = None
    strength: Annotated[Stat | None, BLANK_IS_NONE] = None
    attacks: Annotated[Stat | None, BLANK_IS_NONE] = None
    leadership: Annotated[Annotated[Integer, Field(ge=2, le=12)] | None, BLANK_IS_NONE] = None
    save: Annotated[Roll | None, BLANK_IS_NONE] = None
    invulnerable: Annotated[Roll | None, BLANK_IS_NONE] = None
    transport: Annotated[Integer, BLANK_IS_ZERO] = Field(default=0, ge=0, le=48)
    traits: Annotated[frozenset[UnitTrait], LIST_OR_DELIMITED, SORTED] = frozenset()
    weapons: WeaponNames = ()

    @model_validator(mode="before")
    @classmethod
    def _rename_hull_points(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        if {"hull_points", "wounds"} <= set(map(normalize_key, data)):
            raise BadValueError("`hull_points` is another name for `wounds`; give only one", "hull_points")
        return {"wounds" if normalize_key(key) == "hull_points" else key: value for key, value in data.items()}

    @model_validator(mode="after")
    def _check_type_constraints(self) -> Self:
        for key, (types, is_required) in _TYPE_SPECIFIC_KEYS.items():
            if getattr(self, key) and self.type not in types:
                raise BadValueError(f"this is only for the types {', '.join(types)}", key)
            if is_required and self.type in types and not getattr(self, key):
                raise BadValueError(f"a unit of the type {self.type} needs `{key}`")
        for trait in sorted(self.traits):
            if self.type not in UNIT_TRAITS[trait]:
                raise BadValueError(f"{trait!r} is only for the types {', '.join(UNIT_TRAITS[trait])}", "traits")
        if self.armour and self.models > 1:
            raise BadValueError("a vehicle is one model; list it again in the army for more", "models")
        return self


class ZoomSpec(ScenarioSpec):
    """A `zoom` scenario. `nexus` lists the objectives whose holder may choose Skyfire."""

    rules: Annotated[str, match_keyword("rule set", ["zoom"])]
    weapons: Annotated[dict[str, WeaponSpec], KEYED_BY_NAME] = Field(default_factory=dict)
    units: Annotated[dict[str, UnitSpec], KEYED_BY_NAME]
    nexus: Annotated[tuple[Point, ...], Field(max_length=MAX_OBJECTIVES), BLANK_IS_EMPTY] = ()

    @model_validator(mode="after")
    def _check_weapons_and_armies(self) -> Self:
        for key_path, unit, weapon in iterate_carried_weapons(self.units, self.weapons):
            if "bomb" in weapon.traits and not unit.is_flyer:
                raise BadValueError("only a flyer carries bombs", *key_path)
            if "interceptor" in weapon.traits and unit.is_flyer:
                raise BadValueError("a flyer's weapons cannot have 'interceptor'", *key_path)
        for index, (x, y) in enumerate(self.nexus):
            if (x, y) not in self.objectives:
                raise BadValueError(f"[{x:g}, {y:g}] is not one of the objectives", "nexus", index)
        check_armies_fit(self, self.units)
        reject_reserved_flyers(self, self.units)
        entries = [entry for army in self.armies for entry in army]
        starts_in_reserve = (
            entry.reserve or entry.aboard or (self.units[entry.unit].is_flyer and not entry.at) for entry in entries
        )
        if self.rounds < LAST_ARRIVAL_ROUND and all(starts_in_reserve):
            message = f"with every unit in reserve, none is sure to arrive before round {LAST_ARRIVAL_ROUND}"
            raise BadValueError(message, "rounds")
        return self
