"""Resolution of one weapon's fire, which the target's `evade` decision can interrupt."""

from flyer_env.core.board import get_ground_mask, get_score_per_wound
from flyer_env.core.decisions import push_step
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event, record_event_at
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import ONE, compiled, f32, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.dice import ON_TARGET, roll_direction
from flyer_env.rules.common.mechanics.templates import add_models_under, get_flame_line
from flyer_env.rules.common.state import Template

from ..state import Effect, ScenarioData, Shot, State, Step, Workspace
from .damage import get_effect_duration, record_effect, resolve_hits, roll_2d6
from .odds import compute_expected_wounds, get_hit_probability, get_hit_roll, get_scatter_distance
from .targeting import build_shot_hit, get_zooming_mask, is_snap_shot
from .wrecks import clear_template_hits, resolve_wrecks

EVADE_ACTION = 0


@inlined
def can_evade(game: State, flyer: int) -> bool:
    """Return whether `flyer` is zooming, is not under Locked Velocity and is not already evading."""
    return has_bit(get_zooming_mask(game) & ~game.locked, flyer) and not game.units[flyer].evading


@inlined
def push_evade_step(game: State, firer: int, slot: int, flyer: int, hits: int) -> None:
    """Push the `evade` decision of `flyer`, deferring `hits` from the firer's weapon in `slot`."""
    frame = push_step(game, Step.EVADE, get_side(flyer), flyer)
    frame.target, frame.weapon, game.pending_hits = firer, slot, hits


@inlined
def mark_weapon_fired(game: State, scenario: ScenarioData, firer: int, slot: int) -> None:
    """Mark `slot` as fired and used, and as spent if it holds a missile or a bomb."""
    unit, profile = game.units[firer], scenario.profiles[firer]
    unit.fired |= make_bit(slot)
    unit.used |= make_bit(slot)
    unit.spent |= make_bit(slot) & (profile.missiles | profile.bombs)


@compiled
def resolve_weapon_hits(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    firer: int,
    slot: int,
    target: int,
    hits: int,
) -> None:
    """Resolve `hits` on `target` from the firer's weapon in `slot`."""
    hit = build_shot_hit(game, scenario, firer, slot, target)
    resolve_hits(game, scenario, log, workspace, firer, target, hits, hit)


@compiled
def fire_shots(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    firer: int,
    slot: int,
    target: int,
    is_snap: bool,
) -> None:
    """Roll to hit with a non-template weapon, then resolve the hits or defer them to an `evade` decision."""
    profile, hits = scenario.profiles[firer], 0
    weapon, needed_roll = profile.weapons[slot], get_hit_roll(profile, is_snap)
    shots, remaining_wounds = game.units[firer].models * weapon.shots, game.units[target].wounds
    for _ in range(shots):
        face = roll_die(game, log, EventKind.HIT_ROLL, firer, needed_roll)
        if face < needed_roll and weapon.twin_linked:
            face = roll_die(game, log, EventKind.HIT_ROLL, firer, needed_roll)
        hits += face >= needed_roll
    # The residual has zero mean, since its scale depends only on the state before the rolls.
    expected_hits = f32(shots) * get_hit_probability(weapon, needed_roll)
    hit = build_shot_hit(game, scenario, firer, slot, target)
    wounds_per_hit = compute_expected_wounds(scenario.profiles[target], remaining_wounds, hit)
    overkill_scale = min(f32(remaining_wounds) / (expected_hits * wounds_per_hit + ONE), ONE)
    wound_residual = (f32(hits) - expected_hits) * wounds_per_hit * overkill_scale
    workspace.dice_residual += wound_residual * get_score_per_wound(scenario, target)
    if hits and can_evade(game, target):
        push_evade_step(game, firer, slot, target, hits)
    else:
        resolve_weapon_hits(game, scenario, log, workspace, firer, slot, target, hits)


@compiled
def place_template(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, firer: int, slot: int, target: int
) -> int:
    """Place one template, add its hits to `workspace.template_hits`, and return the bitset of units hit."""
    profile, exposed_units = scenario.profiles[firer], get_ground_mask(game)
    weapon = profile.weapons[slot]
    x0 = x1 = game.units[target].x
    y0 = y1 = game.units[target].y
    if weapon.template == Template.FLAME:
        x0, y0, x1, y1 = get_flame_line(game, scenario, weapon, firer, target)
        exposed_units &= ~make_bit(firer)
    else:
        scatters = roll_die(game, log, EventKind.SCATTER_ROLL, firer, ON_TARGET) < ON_TARGET
        if scatters and weapon.twin_linked:
            scatters = roll_die(game, log, EventKind.SCATTER_ROLL, firer, ON_TARGET) < ON_TARGET
        if scatters:
            if has_bit(profile.bombs, slot):
                distance = f32(roll_die(game, log, EventKind.SCATTER_ROLL, firer, 0))
            else:
                distance = get_scatter_distance(profile, roll_2d6(game, log, EventKind.SCATTER_ROLL, firer))
            dx, dy = roll_direction(game, log, firer)
            x0 = x1 = x0 + distance * dx
            y0 = y1 = y0 + distance * dy
    record_event_at(log, EventKind.TEMPLATE, firer, slot, x1, y1)
    return add_models_under(game, scenario, workspace.template_hits, exposed_units, weapon.template, x0, y0, x1, y1)


@compiled
def fire_weapon(
    game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, firer: int, slot: int, target: int
) -> None:
    """Fire the weapon in `slot` with every living model. All templates are placed before any hit is resolved."""
    unit, profile, on_board_before = game.units[firer], scenario.profiles[firer], game.on_table
    weapon, is_snap = profile.weapons[slot], is_snap_shot(game, scenario, firer, slot, target, game.skyfire)
    mark_weapon_fired(game, scenario, firer, slot)
    shot = Shot.INTERCEPT if get_side(firer) != game.active_side else Shot.SNAP_SHOT if is_snap else Shot.AIMED
    record_event(log, EventKind.FIRE, firer, target, slot, Shot.BOMB if has_bit(profile.bombs, slot) else shot)
    if weapon.template == Template.NONE:
        fire_shots(game, scenario, log, workspace, firer, slot, target, is_snap)
    else:
        clear_template_hits(workspace)
        targets = 0
        for _ in range(unit.models * weapon.shots):
            targets |= place_template(game, scenario, log, workspace, firer, slot, target)
        for side in (1 - get_side(firer), get_side(firer)):
            for unit_id in iterate_bits(targets & get_side_mask(side)):
                hits = workspace.template_hits[unit_id]
                resolve_weapon_hits(game, scenario, log, workspace, firer, slot, unit_id, hits)
    resolve_wrecks(game, scenario, log, workspace, on_board_before)


@compiled
def choose_evasion(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, action: int) -> None:
    """Apply the `evade` decision `action`, and resolve the pending hits."""
    flyer, on_board_before = game.current_frame.actor, game.on_table
    if action == EVADE_ACTION:
        game.units[flyer].evading = get_effect_duration(game, flyer)
        game.weakened |= make_bit(flyer)
        record_effect(log, flyer, Effect.EVADED)
    firer, slot = game.current_frame.target, game.current_frame.weapon
    resolve_weapon_hits(game, scenario, log, workspace, firer, slot, flyer, game.pending_hits)
    resolve_wrecks(game, scenario, log, workspace, on_board_before)
