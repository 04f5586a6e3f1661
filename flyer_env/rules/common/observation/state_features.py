"""The game, unit and objective features, in the deciding side's frame."""

from collections.abc import Sequence

from flyer_env.core.board import get_alive_mask
from flyer_env.core.geometry import HEADING_X, HEADING_Y, get_side_sign
from flyer_env.core.unit_ids import get_side_mask, get_slot, get_unit_id
from flyer_env.jit import (
    HALF,
    ONE,
    compiled,
    copy_record,
    f32,
    get_bit_float,
    has_bit,
    inlined,
    iterate_bits,
    make_bit,
    zero_record,
)

from ..features import GameFeatures, ObjectiveFeatures, Role, UnitFeatures
from ..mechanics.objectives import count_strength, get_control_margin
from ..state import ScenarioData, State
from ..workspace import Workspace
from .values import get_health

STRENGTH_SCALE = f32(1 / 20)


@inlined
def get_role(game: State, scenario: ScenarioData, unit_id: int) -> int:
    """Return the unit's current `Role`. A hovering flyer is a vehicle."""
    return Role.VEHICLE if has_bit(scenario.flyers & ~game.airborne, unit_id) else scenario.profiles[unit_id].role


@inlined
def normalize_position(scenario: ScenarioData, side: int, x: float, y: float) -> tuple[float, float]:
    """Convert (x, y) to the frame of `side`, scaled to [-1, 1]."""
    return x * (get_side_sign(side) * scenario.per_half_width), y * (get_side_sign(side) * scenario.per_half_depth)


@inlined
def observe_army(game: State, scenario: ScenarioData, side: int, acting: int, rows: Sequence[UnitFeatures]) -> None:
    """Write the unit features of `side` to `rows`, by slot. `acting` is a bitset of at most one unit."""
    for slot in iterate_bits(~get_alive_mask(game) >> get_unit_id(side, 0) & make_bit(len(rows)) - 1):
        zero_record(rows[slot])
    side_sign = get_side_sign(game.current_frame.side)
    for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(side)):
        unit, profile = game.units[unit_id], scenario.profiles[unit_id]
        row, on_board = rows[get_slot(unit_id)], get_bit_float(game.on_table, unit_id)
        copy_record(row, profile.features)
        row.on_table, row.in_reserve = on_board, get_bit_float(game.in_reserve, unit_id)
        row.airborne = get_bit_float(game.airborne, unit_id)
        row.x, row.y = normalize_position(scenario, game.current_frame.side, unit.x * on_board, unit.y * on_board)
        row.heading_x = HEADING_X[unit.heading] * on_board * side_sign
        row.heading_y = HEADING_Y[unit.heading] * on_board * side_sign
        row.health = get_health(game, scenario, unit_id)
        row.order[min(unit.order, len(row.order) - 1)] = get_bit_float(make_bit(len(row.order)) - 1, unit.order)
        row.waiting, row.may_fire = get_bit_float(game.waiting, unit_id), get_bit_float(game.may_fire, unit_id)
        row.may_overwatch, row.cover = get_bit_float(game.may_overwatch, unit_id), f32(unit.cover) * HALF * on_board
    for unit_id in iterate_bits(get_alive_mask(game) & get_side_mask(side) & (game.pinned | acting)):
        row = rows[get_slot(unit_id)]
        row.pinned, row.acting = get_bit_float(game.pinned, unit_id), get_bit_float(acting, unit_id)


@compiled
def observe_board(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    features: Sequence[GameFeatures],
    units: Sequence[Sequence[UnitFeatures]],
    objectives: list[ObjectiveFeatures],
    actor_steps: int,
    scorings_left: int,
) -> None:
    """Write the game, unit and objective features, leaving `move_left` and `weapon` at 0.

    `actor_steps` is the bitset of steps that have an actor.
    """
    side, step = game.current_frame.side, game.current_frame.step
    acting = make_bit(game.current_frame.actor) if has_bit(actor_steps, step) and not game.over else 0
    for seat in range(2):
        observe_army(game, scenario, side ^ seat, acting, units[seat])
    count_strength(game, scenario, workspace)
    control_margin = 0
    for rank in iterate_bits(scenario.objectives):
        objective, objective_row = scenario.objective_order[side][rank], objectives[rank]
        own, enemy = workspace.strength[side][objective], workspace.strength[1 - side][objective]
        objective_row.x, objective_row.y = normalize_position(
            scenario, side, scenario.objective_x[objective], scenario.objective_y[objective]
        )
        objective_row.own_strength = f32(own) * STRENGTH_SCALE
        objective_row.enemy_strength = f32(enemy) * STRENGTH_SCALE
        control_margin += get_control_margin(workspace, side, objective)
    zero_record(features[0])
    row, lead = features[0], game.score[side] - game.score[1 - side]
    if not game.over:
        row.decision[step] = ONE
    row.progress, row.rounds_left = game.round / scenario.rounds, (scenario.rounds - game.round) / 5
    row.last_round, row.initiative = game.round == scenario.rounds, game.initiative == side
    row.lead, row.objective_lead = 4 * lead / scenario.stake, control_margin / len(objectives)
    row.projected_lead = 4 * (lead + control_margin * scenario.objective_score * scorings_left) / scenario.stake
    row.objective_weight = scenario.objective_weight
