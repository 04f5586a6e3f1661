"""Shooting decisions: the firer, its stance, the target, the weapons and bombs."""

from flyer_env.core.decisions import DECLINE, add_action, add_move_action, add_unit_actions, push_step
from flyer_env.core.event_log import EventLog
from flyer_env.core.unit_ids import get_enemy_mask, get_side, get_side_mask, get_unit_id
from flyer_env.jit import compiled, count_bits, find_lowest_bit, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.objectives import count_strength, get_control_margin

from ..state import Effect, ScenarioData, State, Step, Workspace, is_version_1
from .damage import record_effect
from .flight import apply_flat_out, can_go_flat_out, leave_board, offer_flat_out
from .shooting import fire_weapon
from .targeting import (
    count_allowed_weapons,
    deduplicate_slots,
    filter_usable_guns,
    find_bomb_targets,
    find_targets,
    get_available_bombs,
    get_available_guns,
    get_zooming_mask,
    has_bombed,
)

FIRE_NORMALLY, FIRE_SKYFIRE = 64, 65  # `stance` actions; lower ones are flat-out moves.


@compiled
def can_choose_skyfire(game: State, scenario: ScenarioData, workspace: Workspace, unit_id: int) -> bool:
    """Return whether `unit_id` is a zooming flyer that has not bombed, or infantry that holds a nexus."""
    if has_bit(game.airborne, unit_id):
        return not has_bombed(game, scenario, unit_id)
    nexus_mask = game.units[unit_id].near_objectives & scenario.nexus if has_bit(scenario.infantry, unit_id) else 0
    for objective in iterate_bits(nexus_mask):
        count_strength(game, scenario, workspace)
        if get_control_margin(workspace, get_side(unit_id), objective) > 0:
            return True
    return False


@compiled
def find_firers(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of waiting units that can fire or go flat out. Skyfire never adds a target."""
    ready = 0
    for unit_id in iterate_bits(game.waiting & game.on_table & get_side_mask(game.active_side)):
        if can_go_flat_out(game, scenario, unit_id) or find_targets(game, scenario, unit_id, False, True):
            ready |= make_bit(unit_id)
    return ready


@compiled
def choose_firer(game: State, slot: int) -> None:
    """Push the stance step of the acting side's unit in `slot`."""
    firer = get_unit_id(game.current_frame.side, slot)
    game.waiting &= ~make_bit(firer)
    game.may_fire &= ~make_bit(firer)
    push_step(game, Step.STANCE, game.current_frame.side, firer)


@compiled
def offer_stances(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Add the actor's flat-out moves and firing stances. Skyfire requires a zooming enemy as a legal target."""
    firer, unit = game.current_frame.actor, game.units[game.current_frame.actor]
    if can_go_flat_out(game, scenario, firer):
        offer_flat_out(game, scenario, workspace)
    has_target = find_targets(game, scenario, firer, False, True) != 0
    add_move_action(game.options, FIRE_NORMALLY if has_target else DECLINE, unit.x, unit.y, unit.heading, True)
    zooming_enemies = get_zooming_mask(game) & get_enemy_mask(firer)
    if has_target and zooming_enemies and can_choose_skyfire(game, scenario, workspace, firer):
        flyers = find_targets(game, scenario, firer, True, False) & game.airborne
        add_move_action(game.options, FIRE_SKYFIRE, unit.x, unit.y, unit.heading, flyers != 0)


@compiled
def choose_stance(game: State, scenario: ScenarioData, log: EventLog, option: int) -> None:
    """Apply the stance `option`: go flat out, push the target step, or do nothing."""
    action, firer = game.options.actions[option], game.current_frame.actor
    if action < FIRE_NORMALLY:
        apply_flat_out(game, scenario, log, option)
    elif action != DECLINE:
        game.skyfire = action == FIRE_SKYFIRE
        if game.skyfire:
            record_effect(log, firer, Effect.CHOSE_SKYFIRE)
        push_step(game, Step.TARGET, game.current_frame.side, firer)


@compiled
def offer_targets(game: State, scenario: ScenarioData) -> None:
    """Add the actor's targets, and `DECLINE` for Interceptor fire or if a template could hit friendly units."""
    firer = game.current_frame.actor
    add_unit_actions(game.options, find_targets(game, scenario, firer, game.skyfire, False))
    templates = get_available_guns(game, scenario, firer) & scenario.profiles[firer].templates
    if game.options.count and (templates or game.current_frame.step == Step.INTERCEPT):
        add_action(game.options, DECLINE)


@inlined
def push_weapon_step(game: State, firer: int, target: int) -> None:
    """Push the step in which `firer` selects its next weapon against `target`."""
    push_step(game, Step.WEAPON, get_side(firer), firer).target = target


@compiled
def offer_weapons(game: State, scenario: ScenarioData) -> None:
    """Add the weapons that the actor can fire next at the frame's target.

    If the weapon limit covers all usable weapons, the next gun is the only action. Missiles and templates can be
    withheld, except for a template as the first shot: the `target` decision has just offered to hold fire.
    """
    firer, target = game.current_frame.actor, game.current_frame.target
    profile = scenario.profiles[firer]
    if not (has_bit(game.on_table, firer) and has_bit(game.on_table, target)):
        return
    slots = filter_usable_guns(game, scenario, firer, get_available_guns(game, scenario, firer), target, game.skyfire)
    templates = 0 if is_version_1(scenario) else slots & profile.templates
    guns = slots & ~profile.missiles & ~templates
    if guns and count_bits(slots) <= count_allowed_weapons(game, scenario, firer):
        add_action(game.options, find_lowest_bit(guns))
    elif slots:
        for slot in iterate_bits(deduplicate_slots(profile, slots)):
            add_action(game.options, slot)
        if slots & profile.missiles or (templates and game.units[firer].fired & profile.guns):
            add_action(game.options, DECLINE)


@compiled
def choose_weapon(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, action: int) -> None:
    """Fire the weapon in slot `action` and push another weapon step, unless `action` is `DECLINE`."""
    if action != DECLINE:
        push_weapon_step(game, game.current_frame.actor, game.current_frame.target)
        fire_weapon(game, scenario, log, workspace, game.current_frame.actor, action, game.current_frame.target)


@compiled
def offer_bomb_targets(game: State, scenario: ScenarioData, log: EventLog) -> None:
    """Add the targets of the first bomb, from slot `frame.weapon`, that has any. With none, a leaving flyer exits."""
    frame = game.current_frame
    for slot in iterate_bits(get_available_bombs(game, scenario, frame.actor) >> frame.weapon << frame.weapon):
        targets = find_bomb_targets(game, scenario, frame.actor, slot)
        if targets:
            frame.weapon = slot
            add_unit_actions(game.options, targets)
            add_action(game.options, DECLINE)
            return
    if game.leaving:
        leave_board(game, log, frame.actor)


@compiled
def choose_bomb_target(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, action: int) -> None:
    """Drop the current bomb on the enemy in slot `action`. `DECLINE` also skips the identical bombs that follow."""
    frame, next_slot = game.current_frame, game.current_frame.weapon + 1
    weapon = scenario.profiles[frame.actor].weapons[frame.weapon]
    while action == DECLINE and has_bit(weapon.same_name_slots, next_slot):
        next_slot += 1
    push_step(game, Step.BOMB, frame.side, frame.actor).weapon = next_slot
    if action != DECLINE:
        fire_weapon(game, scenario, log, workspace, frame.actor, frame.weapon, get_unit_id(1 - frame.side, action))
