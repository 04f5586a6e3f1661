"""The End phase: hovering, removing flyers, and scoring."""

from flyer_env.core.board import apply_wound, find_touched_terrain, finish_game, get_ground_mask, place_unit
from flyer_env.core.decisions import DECLINE, add_action, push_step
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.core.geometry import FAR, TOLERANCE, TerrainKind
from flyer_env.core.ground_paths import check_endpoints
from flyer_env.jit import ZERO, compiled, has_bit, inlined, iterate_bits, make_bit
from flyer_env.rules.common.mechanics.objectives import score_objectives
from flyer_env.rules.common.mechanics.orders import select_next_actor
from flyer_env.rules.common.workspace import Workspace

from ..state import ENGAGEMENT_ZONE, ScenarioData, State, Step
from .fights import disengage_unit

HOVER_ACTION = 0


@compiled
def begin_end_phase(game: State, scenario: ScenarioData) -> None:
    """Push the hover decisions, followed by scoring."""
    game.waiting = scenario.hoverers & game.on_table & ~game.pinned
    game.next_side = game.initiative
    push_step(game, Step.SCORE, 0, 0)
    push_step(game, Step.HOVER, 0, 0)


@inlined
def is_over_impassable(game: State, scenario: ScenarioData, unit_id: int) -> bool:
    """Return whether the unit is airborne with part of its disc above impassable terrain."""
    unit, radius = game.units[unit_id], scenario.profiles[unit_id].radius
    return (
        has_bit(game.airborne, unit_id)
        and find_touched_terrain(scenario, scenario.impassable, unit.x, unit.y, radius - TOLERANCE) != 0
    )


@compiled
def offer_hover(game: State, scenario: ScenarioData, workspace: Workspace) -> None:
    """Offer the next unit's hover decision. A flyer can land only where a ground detachment could end a move."""
    if select_next_actor(game):
        endpoints, unit_id = workspace.endpoints, game.current_frame.actor
        endpoints.count, endpoints.margin[0] = 1, FAR
        endpoints.x[0], endpoints.y[0] = game.units[unit_id].x, game.units[unit_id].y
        if has_bit(game.airborne, unit_id):
            check_endpoints(game, scenario, endpoints, unit_id, get_ground_mask(game), 0, ENGAGEMENT_ZONE)
        if endpoints.margin[0] >= ZERO:
            add_action(game.options, HOVER_ACTION)
        add_action(game.options, DECLINE)


@compiled
def choose_hover(game: State, scenario: ScenarioData, log: EventLog, action: int) -> None:
    """Land the actor or keep it on the ground, or make it airborne on `DECLINE`."""
    actor = game.current_frame.actor
    unit = game.units[actor]
    game.waiting &= ~make_bit(actor)
    game.next_side = 1 - game.current_frame.side
    push_step(game, Step.HOVER, 0, 0)
    if action == DECLINE:
        game.airborne |= make_bit(actor)
        unit.cover, unit.near_objectives = TerrainKind.OPEN, 0
        disengage_unit(game, scenario, actor)
    elif has_bit(game.airborne, actor):
        crashes = is_over_impassable(game, scenario, actor)
        game.airborne &= ~make_bit(actor)
        game.just_landed |= make_bit(actor)
        place_unit(game, scenario, log, EventKind.HOVER, actor, unit.x, unit.y, unit.heading)
        while crashes and unit.wounds:
            apply_wound(game, scenario, log, actor, actor)


@compiled
def end_round(game: State, scenario: ScenarioData, log: EventLog, workspace: Workspace) -> None:
    """Return airborne flyers to Reserve, score objectives, and start the next round or finish the game."""
    flyers = game.on_table & game.airborne
    game.on_table &= ~flyers
    game.in_reserve |= flyers
    for flyer in iterate_bits(flyers):
        record_event(log, EventKind.RESERVE, flyer, 0, 0, 0)
    score_objectives(game, scenario, log, workspace)
    if game.round == scenario.rounds:
        finish_game(game, log, game.score[0] - game.score[1])
    else:
        push_step(game, Step.NEW_ROUND, 0, 0)
