"""Builds the fields of a `ScenarioData` that the core defines."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from flyer_env.core.formations import compute_formation
from flyer_env.core.geometry import TerrainKind, get_side_heading
from flyer_env.core.limits import MAX_UNITS
from flyer_env.core.state import ScenarioData
from flyer_env.core.unit_ids import get_side, get_unit_id
from flyer_env.schema.placement_validation import assign_starting_carriers
from flyer_env.schema.scenario import HEADING_STEP, ArmyEntry, ScenarioSpec


def build_bitset(indices: Iterable[int]) -> int:
    """Return the signed int64 that has the bits at `indices` set."""
    return sum(-(1 << index) if index == MAX_UNITS - 1 else 1 << index for index in indices)


def iterate_detachments(spec: ScenarioSpec) -> Iterator[tuple[int, ArmyEntry]]:
    """Yield (unit id, army entry) for every detachment of both armies."""
    for side, army in enumerate(spec.armies):
        for slot, entry in enumerate(army):
            yield get_unit_id(side, slot), entry


def _fill_board(scenario: ScenarioData, spec: ScenarioSpec) -> None:
    """Set the board size, round count, objectives and terrain."""
    scenario.half_width, scenario.half_depth = spec.table[0] / 2, spec.table[1] / 2
    scenario.per_half_width, scenario.per_half_depth = 1 / scenario.half_width, 1 / scenario.half_depth
    scenario.zone_depth, scenario.rounds = spec.deployment_depth, spec.rounds
    points = [spec.to_centred(*point) for point in spec.objectives]
    scenario.objectives = build_bitset(range(len(points)))
    for index, (x, y) in enumerate(points):
        scenario.objective_x[index], scenario.objective_y[index] = x, y
    left_to_right = sorted(range(len(points)), key=points.__getitem__)
    scenario.objective_order[0][: len(points)] = left_to_right
    scenario.objective_order[1][: len(points)] = left_to_right[::-1]
    terrain: Any = spec.build_terrain_records()
    scenario.terrain[: len(terrain)] = terrain
    scenario.difficult, scenario.obstructing, scenario.impassable = (
        build_bitset(index for index, piece in enumerate(terrain) if piece.kind == kind)
        for kind in (TerrainKind.DIFFICULT, TerrainKind.OBSTRUCTING, TerrainKind.IMPASSABLE)
    )


def fill_core_fields(
    scenario: ScenarioData, spec: ScenarioSpec, units: Mapping[str, Any], objective_range: float, scoring_count: int
) -> None:
    """Set every field of the core's `ScenarioData`. Objectives are scored `scoring_count` times in a game."""
    _fill_board(scenario, spec)
    entries = dict(iterate_detachments(spec))
    scenario.all_units = build_bitset(entries)
    scenario.flyers = build_bitset(unit_id for unit_id, entry in entries.items() if units[entry.unit].is_flyer)
    scenario.placed = build_bitset(unit_id for unit_id, entry in entries.items() if entry.at)
    scenario.reserved = build_bitset(unit_id for unit_id, entry in entries.items() if entry.reserve)
    scenario.loaded = build_bitset(unit_id for unit_id, entry in entries.items() if entry.aboard)
    scenario.transports = build_bitset(unit_id for unit_id, entry in entries.items() if units[entry.unit].transport)
    for (side, slot), carrier in assign_starting_carriers(spec, units).items():
        scenario.profiles[get_unit_id(side, slot)].first_carrier = get_unit_id(side, carrier)
    for unit_id, entry in entries.items():
        profile, unit = scenario.profiles[unit_id], units[entry.unit]
        profile.points, profile.models, profile.wounds = unit.points, unit.models, unit.wounds
        offsets, profile.radius = compute_formation(unit.models, unit.base_radius)
        profile.base_radius, profile.capacity = unit.base_radius, unit.transport
        for model, (right, ahead) in enumerate(offsets):
            profile.offset_right[model], profile.offset_ahead[model] = right, ahead
        if entry.at:
            profile.pinned_x, profile.pinned_y = spec.to_centred(*entry.at)
            has_default_heading = entry.heading is None
            heading = (
                get_side_heading(get_side(unit_id), 0)
                if has_default_heading
                else round((entry.heading or 0) / HEADING_STEP)
            )
            profile.pinned_heading = get_side_heading(0, heading)
    scoring, points = spec.scoring, sum(units[entry.unit].points for entry in entries.values())
    scenario.objective_range = objective_range
    scenario.objective_score, scenario.destroyed_score = scoring.objective, scoring.destroyed
    scenario.stake = scoring.objective * len(spec.objectives) * scoring_count + scoring.destroyed * points / 2 or 1
