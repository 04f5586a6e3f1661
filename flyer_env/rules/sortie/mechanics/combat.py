"""The sequence of fire: Overwatch, Interceptor, Point Defence, bombs, and the two firing stages."""

from flyer_env.core.decisions import DECLINE, add_action, add_unit_actions, push_step, select_next_side
from flyer_env.core.event_log import EventLog
from flyer_env.core.unit_ids import get_side_mask, get_unit_id
from flyer_env.jit import compiled, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.sight import filter_able_to_fire, get_unused_guns
from flyer_env.rules.common.workspace import Workspace

from ..state import ScenarioData, Shot, State, Step
from .shooting import fire_weapon
from .sight import find_bomb_targets, find_targets


@inlined
def get_overwatch_guns(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of the unit's slots that can fire Overwatch."""
    return get_unused_guns(game, scenario, unit_id) & ~scenario.profiles[unit_id].templates


@inlined
def get_interceptor_guns(scenario: ScenarioData, unit_id: int) -> int:
    """Return the bitset of the unit's slots that are eligible for an Interceptor shot."""
    return scenario.profiles[unit_id].guns & ~scenario.profiles[unit_id].point_defence


@compiled
def offer_overwatch(game: State, scenario: ScenarioData) -> None:
    """Offer the units that can fire Overwatch at the mover, and declining."""
    mover, firers = game.current_frame.actor, 0
    for firer in iterate_bits(filter_able_to_fire(game, game.may_overwatch) & get_side_mask(game.current_frame.side)):
        if find_targets(game, scenario, firer, get_overwatch_guns(game, scenario, firer), make_bit(mover)):
            firers |= make_bit(firer)
    if firers:
        add_unit_actions(game.options, firers)
        add_action(game.options, DECLINE)


@compiled
def declare_overwatch(game: State, slot: int) -> None:
    """Spend the order of the unit in `slot`, and push its fire at the mover."""
    firer = get_unit_id(game.current_frame.side, slot)
    game.may_fire &= ~make_bit(firer)
    game.may_overwatch &= ~make_bit(firer)
    game.waiting &= ~make_bit(firer)
    frame = push_step(game, Step.TARGET, game.current_frame.side, firer)
    frame.mode, frame.target = Shot.OVERWATCH, game.current_frame.actor


@compiled
def offer_interception(game: State, scenario: ScenarioData) -> None:
    """Offer the actor's guns that have an airborne target, and declining."""
    actor = game.current_frame.actor
    if filter_able_to_fire(game, make_bit(actor)):
        for slot in iterate_bits(get_interceptor_guns(scenario, actor)):
            if find_targets(game, scenario, actor, make_bit(slot), game.airborne):
                add_action(game.options, slot)
        add_action(game.options, DECLINE)


@compiled
def declare_interception(game: State, slot: int) -> None:
    """Push the Interceptor shot of the weapon in `slot`, which forfeits the actor's Overwatch."""
    game.may_overwatch &= ~make_bit(game.current_frame.actor)
    frame = push_step(game, Step.TARGET, game.current_frame.side, game.current_frame.actor)
    frame.mode, frame.weapon = Shot.INTERCEPT, slot


@compiled
def begin_firing_stage(game: State, scenario: ScenarioData) -> None:
    """Start the stage of the order in the frame's `mode`. No unit moves during it, so targets are found once."""
    game.waiting, game.next_side = 0, game.initiative
    for unit_id in iterate_bits(game.may_fire & game.on_table):
        unit = game.units[unit_id]
        if unit.order == game.current_frame.mode:
            unit.targets = find_targets(
                game, scenario, unit_id, get_unused_guns(game, scenario, unit_id), game.on_table
            )
            game.waiting |= make_bit(unit_id)
    game.may_overwatch = 0
    push_step(game, Step.FIRER, 0, 0)


@compiled
def offer_firers(game: State) -> None:
    """Offer the next side's waiting units that have a target. If neither side has any, the stage ends."""
    ready = 0
    for unit_id in iterate_bits(filter_able_to_fire(game, game.waiting)):
        ready |= (game.units[unit_id].targets & game.on_table != 0) << unit_id
    if not ready:
        game.may_fire &= ~game.waiting
    add_unit_actions(game.options, select_next_side(game, ready))


@compiled
def choose_firer(game: State, slot: int) -> None:
    """Push the Combat fire of the unit in `slot`, and pass the next selection to the other side."""
    side = game.current_frame.side
    firer = get_unit_id(side, slot)
    game.waiting &= ~make_bit(firer)
    game.may_fire &= ~make_bit(firer)
    game.next_side = 1 - side
    push_step(game, Step.FIRER, 0, 0)
    push_step(game, Step.TARGET, side, firer).mode = Shot.COMBAT


@compiled
def offer_targets(game: State, scenario: ScenarioData) -> None:
    """Offer the targets of the first weapon that has any, starting from the frame's `weapon`."""
    frame = game.current_frame
    profile = scenario.profiles[frame.actor]
    slots, candidates = get_unused_guns(game, scenario, frame.actor), game.on_table
    if frame.step == Step.BOMBING_RUN:
        frame.mode, slots = Shot.BOMBING_RUN, profile.bombs
    elif frame.step == Step.POINT_DEFENCE:
        frame.mode, slots = Shot.POINT_DEFENCE, slots & profile.point_defence
    elif frame.mode == Shot.OVERWATCH:
        slots, candidates = get_overwatch_guns(game, scenario, frame.actor), make_bit(frame.target)
    elif frame.mode == Shot.INTERCEPT:
        slots, candidates = make_bit(frame.weapon), game.airborne
    if not filter_able_to_fire(game, make_bit(frame.actor)):
        return
    for slot in iterate_bits(slots >> frame.weapon << frame.weapon):
        if frame.mode == Shot.BOMBING_RUN:
            targets = find_bomb_targets(game, scenario, frame.actor, slot)
        else:
            targets = find_targets(game, scenario, frame.actor, make_bit(slot), candidates)
        if targets:
            frame.weapon = slot
            add_unit_actions(game.options, targets)
            # Holding fire is offered only if the weapon can fire later, or could hit friendly units.
            if frame.mode == Shot.POINT_DEFENCE or (frame.mode == Shot.COMBAT and has_bit(profile.templates, slot)):
                add_action(game.options, DECLINE)
            return


@compiled
def choose_target(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, action: int) -> None:
    """Fire the current weapon at the enemy in slot `action`, or hold fire, and push the next weapon."""
    frame = game.current_frame
    if frame.mode != Shot.INTERCEPT:
        next_frame = push_step(game, frame.step, frame.side, frame.actor)
        next_frame.mode, next_frame.target, next_frame.weapon = frame.mode, frame.target, frame.weapon + 1
    if action != DECLINE:
        if frame.mode != Shot.INTERCEPT:
            game.units[frame.actor].used |= make_bit(frame.weapon)
        fire_weapon(
            game, scenario, log, workspace, frame.actor, frame.weapon, get_unit_id(1 - frame.side, action), frame.mode
        )
