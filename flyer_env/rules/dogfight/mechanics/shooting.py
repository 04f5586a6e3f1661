"""The Shooting phase: flyers fire first and war engines last, and the sides alternate."""

from flyer_env.core.decisions import add_action, push_step, select_next_side
from flyer_env.core.event_log import EventLog
from flyer_env.core.unit_ids import get_enemy_mask, get_slot, get_unit_id
from flyer_env.jit import compiled, inlined, iterate_bits, make_bit

from ..state import ScenarioData, State, Step, Workspace
from .odds import get_shot_kind
from .sight import compute_firepower_at, find_firing_models
from .volleys import fire_volley


@compiled
def has_target(game: State, scenario: ScenarioData, firer: int) -> bool:
    """Return whether `firer` has firepower against any enemy."""
    for enemy in iterate_bits(game.on_table & get_enemy_mask(firer)):
        if compute_firepower_at(game, scenario, firer, enemy):
            return True
    return False


@inlined
def find_next_firers(game: State, scenario: ScenarioData) -> int:
    """Return the bitset of waiting detachments in the earliest firing group: flyers, others, then war engines."""
    waiting = game.waiting & game.on_table
    return waiting & scenario.flyers or waiting & ~scenario.war_engines or waiting


@compiled
def offer_firers(game: State, scenario: ScenarioData) -> None:
    """Add the detachments that may fire next. One that has no target at this point forfeits its shot."""
    while find_next_firers(game, scenario) and not game.options.count:
        for firer in iterate_bits(select_next_side(game, find_next_firers(game, scenario))):
            if has_target(game, scenario, firer):
                add_action(game.options, get_slot(firer))
            else:
                game.waiting &= ~make_bit(firer)
    game.may_fire = game.waiting


@compiled
def choose_firer(game: State, slot: int) -> None:
    """Mark the detachment in `slot` as having fired, and push its `TARGET` step."""
    side = game.current_frame.side
    game.waiting &= ~make_bit(get_unit_id(side, slot))
    game.may_fire, game.next_side = game.waiting, 1 - side
    push_step(game, Step.FIRER, 0, 0)
    push_step(game, Step.TARGET, side, get_unit_id(side, slot))


@compiled
def offer_targets(game: State, scenario: ScenarioData) -> None:
    """Add the enemies against which the actor has firepower."""
    for enemy in iterate_bits(game.on_table & get_enemy_mask(game.current_frame.actor)):
        if compute_firepower_at(game, scenario, game.current_frame.actor, enemy):
            add_action(game.options, get_slot(enemy))


@inlined
def apply_target(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace, slot: int) -> None:
    """Fire the actor's volley at the enemy in `slot`."""
    firer, target = game.current_frame.actor, get_unit_id(1 - game.current_frame.side, slot)
    models = find_firing_models(game, scenario, firer, target)
    fire_volley(game, scenario, log, workspace, firer, models, target, get_shot_kind(game, firer))
