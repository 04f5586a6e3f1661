"""Validation that pinned units are at legal coordinates and that the others fit their deployment zones."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from flyer_env.core.formations import DEPLOY_CELLS, get_deployment_cell
from flyer_env.core.geometry import TOLERANCE, TerrainKind, measure_to_terrain

from .scenario import ArmyEntry, ScenarioSpec
from .spec import BadValueError
from .text import format_unknown_name
from .units import BaseUnitSpec


class _Disc(NamedTuple):
    seat: int
    name: str
    radius: float
    centre: tuple[float, float]


class PlacementValidator:
    """Places units one at a time, checking each against the board, the terrain and the ground units placed so far.

    Enemy ground units must be more than `enemy_gap` apart. Overlaps of up to `tolerance` are allowed.
    """

    def __init__(self, spec: ScenarioSpec, enemy_gap: float, tolerance: float) -> None:
        self.spec, self.enemy_gap, self.tolerance = spec, enemy_gap, tolerance
        self.impassable = [piece for piece in spec.build_terrain_records() if piece.kind == TerrainKind.IMPASSABLE]
        self.discs: list[_Disc] = []

    def find_conflict(self, disc: _Disc) -> str | None:
        """Describe the first unit or terrain piece that conflicts with `disc`, or return None."""
        for other in self.discs:
            gap = math.dist(disc.centre, other.centre) - disc.radius - other.radius
            if gap < -self.tolerance:
                return f"overlaps {other.name!r}"
            if other.seat != disc.seat and gap <= self.enemy_gap + self.tolerance:
                return f"is within {self.enemy_gap:g} of the enemy's {other.name!r}"
        if any(measure_to_terrain(piece, *disc.centre) < disc.radius - self.tolerance for piece in self.impassable):
            return "stands on impassable terrain"
        return None

    def pin_unit(self, seat: int, name: str, point: tuple[float, float], radius: float, airborne: bool) -> str | None:
        """Place a unit at `point`, in file coordinates. Return the violated constraint, or None."""
        disc = _Disc(seat, name, radius, self.spec.to_centred(*point))
        axes = zip(disc.centre, self.spec.table, strict=True)
        if any(abs(offset) + radius > size / 2 + self.tolerance for offset, size in axes):
            return "is not wholly on the table"
        if airborne:
            return None
        violation = self.find_conflict(disc)
        self.discs.append(disc)
        return violation

    def deploy_unit(self, seat: int, entry: ArmyEntry, unit: BaseUnitSpec) -> str | None:
        """Place `unit` on the first free cell of its deployment zone. Return the violated constraint, or None."""
        zone_depth = self.spec.deployment_depth
        if 2 * unit.radius > zone_depth + TOLERANCE:
            return f"does not fit a deployment zone {zone_depth:g} deep"
        for cell in range(DEPLOY_CELLS):
            x, y = get_deployment_cell(cell, unit.radius, *self.spec.table, zone_depth)
            disc = _Disc(seat, entry.unit, unit.radius, (-x, -y) if seat else (x, y))
            if not self.find_conflict(disc):
                self.discs.append(disc)
                return None
        return "does not fit in what is left of its deployment zone; deepen the zone or use `reserve: true`"


def assign_starting_carriers(spec: ScenarioSpec, units: Mapping[str, BaseUnitSpec]) -> dict[tuple[int, int], int]:
    """Map each passenger's `(seat, slot)` to the slot of the first transport of the named unit with enough capacity."""
    carriers = {}
    for seat, army in enumerate(spec.armies):
        free_capacity = [units[entry.unit].transport * units[entry.unit].models for entry in army]
        for slot, entry in enumerate(army):
            if not entry.aboard:
                continue
            key_path, unit = ("armies", seat, slot, "aboard"), units[entry.unit]
            transport_slots = [index for index, other in enumerate(army) if other.unit == entry.aboard]
            if not transport_slots:
                kinds = sorted({other.unit for other in army})
                raise BadValueError(f"in this army, {format_unknown_name('transport', entry.aboard, kinds)}", *key_path)
            if not units[entry.aboard].transport:
                raise BadValueError(f"{entry.aboard!r} is not a transport", *key_path)
            if unit.type != "infantry":
                raise BadValueError("only infantry ride in transports", *key_path)
            available_slots = [index for index in transport_slots if free_capacity[index] >= unit.models]
            if not available_slots:
                raise BadValueError(f"no {entry.aboard!r} has room left for {unit.models} models", *key_path)
            carriers[seat, slot] = available_slots[0]
            free_capacity[available_slots[0]] -= unit.models
    return carriers


def check_armies_fit(spec: ScenarioSpec, units: Mapping[str, BaseUnitSpec]) -> None:
    """Raise `BadValueError` for the first army entry that names an unknown unit or cannot be placed.

    Pinned units are placed first, then the others in descending order of radius.
    """
    for name, unit in units.items():
        if 2 * unit.radius > min(spec.table):
            raise BadValueError(f"at {2 * unit.radius:.3g} across it does not fit the table", "units", name)
    entries = {(seat, index): entry for seat in (0, 1) for index, entry in enumerate(spec.armies[seat])}
    for seat_and_slot, entry in entries.items():
        if entry.unit not in units:
            raise BadValueError(format_unknown_name("unit", entry.unit, units), "armies", *seat_and_slot)
    assign_starting_carriers(spec, units)

    validator = PlacementValidator(spec, spec.enemy_gap, TOLERANCE)
    placement_order = sorted(entries.items(), key=lambda item: (not item[1].at, -units[item[1].unit].radius))
    for (seat, index), entry in placement_order:
        unit = units[entry.unit]
        if not entry.at and (unit.is_flyer or entry.reserve or entry.aboard):
            continue
        if entry.at:
            violation = validator.pin_unit(seat, entry.unit, entry.at, unit.radius, unit.is_flyer)
        else:
            violation = validator.deploy_unit(seat, entry, unit)
        if violation:
            message = f"{entry.unit!r} ({2 * unit.radius:.3g} across) {violation}"
            raise BadValueError(message, "armies", seat, index)


def reject_reserved_flyers(spec: ScenarioSpec, units: Mapping[str, BaseUnitSpec]) -> None:
    """Raise `BadValueError` if a flyer's army entry sets `reserve`."""
    for seat, army in enumerate(spec.armies):
        for index, entry in enumerate(army):
            if entry.reserve and units[entry.unit].is_flyer:
                message = "flyers start in reserve unless pinned; this key is for ground units"
                raise BadValueError(message, "armies", seat, index, "reserve")
