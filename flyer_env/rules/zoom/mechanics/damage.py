"""Hit resolution: wounds, armour penetration and the damage table."""

from flyer_env.core.board import apply_wound, get_score_per_wound
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.unit_ids import get_side
from flyer_env.jit import compiled, count_bits, f32, find_lowest_bit, has_bit, i64, inlined, make_bit

from ..state import IMPOSSIBLE_ROLL, Effect, ScenarioData, State, Workspace, is_version_1
from .odds import (
    EXPLOSION_ROLL,
    FEEL_NO_PAIN,
    HitProfile,
    compute_expected_wounds,
    get_damage_bonus,
    get_save_roll,
    get_wound_roll,
)


@inlined
def record_effect(log: EventLog, unit_id: int, effect: int) -> None:
    """Log an `Effect` event for `unit_id`."""
    record_event(log, EventKind.EFFECT, unit_id, 0, effect, 0)


@inlined
def get_effect_duration(game: State, unit_id: int) -> int:
    """Return the timer value of an effect that lasts until the end of the unit's next turn."""
    return 1 + int(get_side(unit_id) == game.active_side)


@compiled
def roll_2d6(game: State, log: EventLog, kind: int, unit_id: int) -> int:
    """Roll two dice, log them as events of `kind`, and return their sum."""
    return roll_die(game, log, kind, unit_id, 0) + roll_die(game, log, kind, unit_id, 0)


@compiled
def destroy_unit(game: State, scenario: ScenarioData, log: EventLog, source: int, unit_id: int) -> None:
    """Remove all remaining wounds of `unit_id`, crediting `source`."""
    while game.units[unit_id].wounds:
        apply_wound(game, scenario, log, source, unit_id)


@compiled
def immobilise_vehicle(game: State, log: EventLog, target: int) -> None:
    """Immobilise `target`, or apply Locked Velocity if it is zooming."""
    if not has_bit(game.airborne, target):
        game.immobilised |= make_bit(target)
        record_effect(log, target, Effect.IMMOBILISED)
    elif not has_bit(game.locked, target):
        game.locked |= make_bit(target)
        record_effect(log, target, Effect.LOCKED)


@compiled
def roll_weapon_index(game: State, scenario: ScenarioData, log: EventLog, source: int, weapon_count: int) -> int:
    """Return a uniform index below `weapon_count`, by rejection sampling on a D6."""
    face_count = 6 if is_version_1(scenario) else 6 - 6 % weapon_count
    while True:
        face = roll_die(game, log, EventKind.DAMAGE_ROLL, source, 0)
        if face <= face_count:
            return (face - 1) % weapon_count


@compiled
def roll_damage(game: State, scenario: ScenarioData, log: EventLog, source: int, target: int, ap: int) -> None:
    """Roll on the damage table for a penetrating hit, and apply the result to `target`."""
    unit, profile = game.units[target], scenario.profiles[target]
    result = roll_die(game, log, EventKind.DAMAGE_ROLL, source, 0) + get_damage_bonus(ap)
    working_slots = (profile.guns | profile.bombs) & ~unit.spent
    if result >= EXPLOSION_ROLL:
        record_effect(log, target, Effect.EXPLODED)
        destroy_unit(game, scenario, log, source, target)
    elif result <= 3:
        unit.shaken = get_effect_duration(game, target)
        unit.stunned = unit.shaken if result == 3 else unit.stunned
        game.weakened |= make_bit(target)
        record_effect(log, target, Effect.STUNNED if result == 3 else Effect.SHAKEN)
    elif result == 4 and working_slots:
        for _ in range(roll_weapon_index(game, scenario, log, source, count_bits(i64(working_slots)))):
            working_slots &= working_slots - 1
        slot = find_lowest_bit(working_slots)
        unit.spent |= make_bit(slot)
        unit.used |= make_bit(slot)
        record_event(log, EventKind.EFFECT, target, 0, Effect.WEAPON_DESTROYED, slot + 1)
    else:
        immobilise_vehicle(game, log, target)


@inlined
def roll_test(game: State, log: EventLog, kind: int, unit_id: int, needed_roll: int) -> bool:
    """Return whether a D6, logged as `kind`, rolls `needed_roll` or more. No die is rolled for `IMPOSSIBLE_ROLL`."""
    return needed_roll < IMPOSSIBLE_ROLL and roll_die(game, log, kind, unit_id, needed_roll) >= needed_roll


@compiled
def resolve_hit(game: State, scenario: ScenarioData, log: EventLog, source: int, target: int, hit: HitProfile) -> None:
    """Roll to wound or penetrate, roll the saves, and apply the damage of one hit."""
    profile = scenario.profiles[target]
    if profile.toughness:
        needed_roll = get_wound_roll(hit.strength, profile.toughness)
        margin = 0 if roll_test(game, log, EventKind.WOUND_ROLL, source, needed_roll) else -1
    else:
        margin = hit.strength - hit.armour
        for _ in range(hit.dice):
            needed_roll = max(hit.armour - hit.strength, 1) if hit.dice == 1 else 0
            margin += roll_die(game, log, EventKind.ARMOUR_ROLL, source, needed_roll)
    if margin < 0 or roll_test(game, log, EventKind.SAVE_ROLL, target, get_save_roll(profile, hit)):
        return
    if not (profile.feel_no_pain and roll_test(game, log, EventKind.SAVE_ROLL, target, FEEL_NO_PAIN)):
        apply_wound(game, scenario, log, source, target)
        if margin > 0 and game.units[target].wounds:
            roll_damage(game, scenario, log, source, target, hit.ap)


@compiled
def resolve_hits(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    source: int,
    target: int,
    hits: int,
    hit: HitProfile,
) -> None:
    """Resolve `hits` in sequence and accumulate the dice residual. The caller must then call `resolve_wrecks`."""
    unit = game.units[target]
    for _ in range(hits):
        wounds_before = unit.wounds + 0
        if not wounds_before:
            break
        expected_wounds = compute_expected_wounds(scenario.profiles[target], wounds_before, hit)
        resolve_hit(game, scenario, log, source, target, hit)
        wound_residual = f32(wounds_before - unit.wounds) - expected_wounds
        workspace.dice_residual += wound_residual * get_score_per_wound(scenario, target)
