"""Targeting: the weapons that a unit can fire at a target, and the hit profile of each."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.geometry import (
    HEADING_X,
    HEADING_Y,
    TOLERANCE,
    TerrainKind,
    compute_length,
    get_offset_to_segment,
    measure_to_segment,
)
from flyer_env.core.ground_paths import find_units_within
from flyer_env.core.limits import MAX_WEAPONS
from flyer_env.core.unit_ids import get_enemy_mask, get_side
from flyer_env.jit import HALF, compiled, count_bits, has_bit, i64, inlined, iterate_bits, make_bit, where
from flyer_env.rules.common.mechanics.sight import get_unused_guns, is_hidden, is_in_arc
from flyer_env.rules.common.state import Template

from ..state import IMPOSSIBLE_ROLL, Pace, Profile, ScenarioData, State, Weapon, is_version_1
from .odds import HitProfile, build_hit, get_cover_roll, get_wound_roll, is_wrong_target_type

ZOOMING_WEAPON_LIMIT = 4
MISSILES_PER_TURN = 2


@inlined
def get_zooming_mask(game: State) -> int:
    """Return the bitset of zooming flyers on the board."""
    return game.on_table & game.airborne


@inlined
def get_skimmer_mask(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of fast skimmers on the board, including hovering flyers."""
    return scenario.hoverers & get_ground_mask(game)


@inlined
def get_weapon_limit(scenario: ScenarioData, unit_id: int, pace: int, is_zooming: bool) -> int:
    """Return the number of weapons that `unit_id` can fire in a turn at `pace`."""
    bonus = int(scenario.profiles[unit_id].machine_spirit)
    if is_zooming:
        return ZOOMING_WEAPON_LIMIT + bonus
    if has_bit(scenario.tanks, unit_id) and pace == Pace.COMBAT_SPEED:
        return 1 + bonus
    if has_bit(scenario.hoverers, unit_id) and pace == Pace.CRUISING_SPEED:
        return 2 + bonus
    return MAX_WEAPONS


@inlined
def is_snap_only(game: State, scenario: ScenarioData, unit_id: int, pace: int) -> bool:
    """Return whether `unit_id` can fire only snap shots after moving at `pace`."""
    return has_bit(game.weakened, unit_id) | (has_bit(scenario.tanks, unit_id) & (pace == Pace.CRUISING_SPEED))


@inlined
def get_firing_pace(game: State, unit_id: int) -> int:
    """Return the pace that limits the unit's fire: `STATIONARY` for Interceptor fire in the enemy's turn."""
    return game.units[unit_id].order if get_side(unit_id) == game.active_side else Pace.STATIONARY


@inlined
def count_allowed_weapons(game: State, scenario: ScenarioData, firer: int) -> int:
    """Return the number of further weapons that `firer` can fire in this turn."""
    allowed = get_weapon_limit(scenario, firer, get_firing_pace(game, firer), has_bit(game.airborne, firer))
    return allowed - count_bits(i64(game.units[firer].fired))


@inlined
def has_bombed(game: State, scenario: ScenarioData, flyer: int) -> bool:
    """Return whether `flyer` dropped a bomb in this turn, which counts as shooting."""
    return game.units[flyer].fired & scenario.profiles[flyer].bombs != 0 and not is_version_1(scenario)


@inlined
def is_snap_shot(game: State, scenario: ScenarioData, firer: int, slot: int, target: int, skyfire: bool) -> bool:
    """Return whether the weapon in `slot` fires snap shots at `target`."""
    weapon = scenario.profiles[firer].weapons[slot]
    is_wrong_type = is_wrong_target_type(weapon, skyfire, has_bit(game.airborne, target))
    return is_snap_only(game, scenario, firer, get_firing_pace(game, firer)) | is_wrong_type


@inlined
def get_available_guns(game: State, scenario: ScenarioData, firer: int) -> int:
    """Return the bitset of gun slots that `firer` can still fire: only Interceptors in the enemy's turn."""
    profile, slots = scenario.profiles[firer], get_unused_guns(game, scenario, firer)
    if count_bits(i64(game.units[firer].fired & profile.missiles)) >= MISSILES_PER_TURN:
        slots &= ~profile.missiles
    if get_side(firer) != game.active_side:
        slots &= profile.interceptors
    return slots if count_allowed_weapons(game, scenario, firer) > 0 else 0


@compiled
def deduplicate_slots(profile: Profile, slots: int) -> int:
    """Return the bitset `slots` with only the lowest slot of each weapon name."""
    unique_slots = 0
    for slot in iterate_bits(slots):
        unique_slots |= (not unique_slots & profile.weapons[slot].same_name_slots) << slot
    return unique_slots


@inlined
def select_by_face(front: float, side: float, rear: float, heading: int, dx: float, dy: float) -> float:
    """Return `front`, `side` or `rear` for a shot from offset (dx, dy) to the target. Each face spans 90°."""
    forward = dx * HEADING_X[heading] + dy * HEADING_Y[heading]
    lateral = abs(dx * HEADING_Y[heading] - dy * HEADING_X[heading])
    return where(forward >= lateral - TOLERANCE, front, where(-forward > lateral + TOLERANCE, rear, side))


@inlined
def get_target_offset(game: State, firer: int, target: int) -> tuple[float, float]:
    """Return the offset from `firer` to `target` or, if `target` is leaving, to the closest point of its path."""
    x, y = game.units[firer].x, game.units[firer].y
    dx, dy = game.units[target].x - x, game.units[target].y - y
    if has_bit(game.leaving, target):
        return get_offset_to_segment(x, y, game.start_x, game.start_y, game.units[target].x, game.units[target].y)
    return dx, dy


@inlined
def get_cover_save(game: State, scenario: ScenarioData, target: int) -> int:
    """Return the needed roll of the target's best terrain or Jink save."""
    unit = game.units[target]
    has_jink = unit.evading > 0 if has_bit(game.airborne, target) else has_bit(scenario.hoverers, target)
    return get_cover_roll(unit.cover != TerrainKind.OPEN, has_jink, unit.order == Pace.FLAT_OUT)


@inlined
def build_weapon_hit(weapon: Weapon, armour: float, gap: float, cover: int) -> HitProfile:
    """Return the hit profile of `weapon` against `armour` at distance `gap`. A flame template ignores `cover`."""
    is_melta_range = weapon.melta & (gap <= weapon.range * HALF + TOLERANCE)
    cover_roll = IMPOSSIBLE_ROLL if weapon.template == Template.FLAME else cover
    return build_hit(weapon.strength, weapon.ap, armour, is_melta_range, cover_roll)


@compiled
def build_shot_hit(game: State, scenario: ScenarioData, firer: int, slot: int, target: int) -> HitProfile:
    """Return the hit profile of the weapon in `slot` against `target`. Bombs hit side armour."""
    profile, (dx, dy) = scenario.profiles[target], get_target_offset(game, firer, target)
    armour = select_by_face(profile.front, profile.side, profile.rear, game.units[target].heading, -dx, -dy)
    if has_bit(scenario.profiles[firer].bombs, slot):
        armour = profile.side
    gap = compute_length(dx, dy) - profile.radius - scenario.profiles[firer].radius
    return build_weapon_hit(scenario.profiles[firer].weapons[slot], armour, gap, get_cover_save(game, scenario, target))


@inlined
def can_damage(game: State, scenario: ScenarioData, firer: int, slot: int, target: int) -> bool:
    """Return whether the weapon in `slot` can wound `target` or remove a hull point from it."""
    weapon, profile = scenario.profiles[firer].weapons[slot], scenario.profiles[target]
    if profile.toughness:
        return get_wound_roll(weapon.strength, profile.toughness) < IMPOSSIBLE_ROLL
    if weapon.strength + 6 >= max(profile.front, profile.side, profile.rear):  # Fast path: any face can be damaged.
        return True
    hit = build_shot_hit(game, scenario, firer, slot, target)
    return hit.strength + 6 * hit.dice >= hit.armour


@compiled
def filter_usable_guns(game: State, scenario: ScenarioData, firer: int, slots: int, target: int, skyfire: bool) -> int:
    """Return the subset of `slots` that can fire at `target` and can damage it."""
    profile, heading = scenario.profiles[firer], game.units[firer].heading
    (dx, dy) = get_target_offset(game, firer, target)
    distance, forward = compute_length(dx, dy), dx * HEADING_X[heading] + dy * HEADING_Y[heading]
    gap, usable_slots = distance - profile.radius - scenario.profiles[target].radius, 0
    for slot in iterate_bits(slots):
        weapon = profile.weapons[slot]
        if (gap <= weapon.range + TOLERANCE) & is_in_arc(weapon, forward, distance):
            bars_templates = has_bit(game.airborne, target) | is_snap_shot(game, scenario, firer, slot, target, skyfire)
            if not (bars_templates and weapon.template != Template.NONE):
                usable_slots |= can_damage(game, scenario, firer, slot, target) << slot
    return 0 if usable_slots and is_hidden(game, scenario, firer, target) else usable_slots


@inlined
def get_potential_targets(game: State, firer: int) -> int:
    """Return the bitset of enemies on the board or, in the enemy's turn, the leaving flyer or else the arrivals."""
    if get_side(firer) == game.active_side:
        return game.on_table & get_enemy_mask(firer)
    return game.on_table & (game.leaving if game.leaving else game.arrived)


@inlined
def find_targets_in_range(game: State, scenario: ScenarioData, firer: int) -> int:
    """Return the potential targets within the firer's longest range, plus any leaving flyer among them."""
    unit, profile, targets = game.units[firer], scenario.profiles[firer], get_potential_targets(game, firer)
    max_distance = profile.radius + profile.longest_range + TOLERANCE + TOLERANCE
    return find_units_within(game, scenario, targets, unit.x, unit.y, max_distance) | targets & game.leaving


@compiled
def find_targets(game: State, scenario: ScenarioData, firer: int, skyfire: bool, first_only: bool) -> int:
    """Return the bitset of legal targets of `firer`, stopping at the first if `first_only`."""
    slots, targets = get_available_guns(game, scenario, firer), 0
    for target in iterate_bits(find_targets_in_range(game, scenario, firer) if slots else 0):
        if filter_usable_guns(game, scenario, firer, slots, target, skyfire):
            targets |= make_bit(target)
            if first_only:
                break
    return targets


@inlined
def is_flown_over(game: State, scenario: ScenarioData, target: int, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Return whether `target` is within `bomb_range` of the segment from (x0, y0) to (x1, y1)."""
    unit, max_distance = game.units[target], scenario.profiles[target].radius + scenario.bomb_range + TOLERANCE
    return measure_to_segment(unit.x, unit.y, x0, y0, x1, y1) <= max_distance


@inlined
def get_available_bombs(game: State, scenario: ScenarioData, flyer: int) -> int:
    """Return the bitset of bomb slots that `flyer` can drop: none if it is limited to snap shots."""
    can_drop = not has_bit(game.weakened, flyer) and count_allowed_weapons(game, scenario, flyer) > 0
    return scenario.profiles[flyer].bombs & ~game.units[flyer].used if can_drop else 0


@compiled
def find_bomb_targets(game: State, scenario: ScenarioData, flyer: int, slot: int) -> int:
    """Return the bitset of enemies under the flight in progress that the bomb in `slot` can damage."""
    unit, targets = game.units[flyer], 0
    for target in iterate_bits(get_ground_mask(game) & get_enemy_mask(flyer)):
        if is_flown_over(game, scenario, target, game.start_x, game.start_y, unit.x, unit.y):
            targets |= can_damage(game, scenario, flyer, slot, target) << target
    return targets
