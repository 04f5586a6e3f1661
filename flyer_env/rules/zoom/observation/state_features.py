"""The state features that `zoom` adds to the common observation."""

from flyer_env.core.board import get_alive_mask
from flyer_env.core.limits import MAX_WEAPONS
from flyer_env.core.unit_ids import get_side_mask, get_slot
from flyer_env.jit import compiled, count_bits, f32, get_bit_float, i64, inlined, iterate_bits, make_bit
from flyer_env.rules.common.features import ObjectiveFeatures
from flyer_env.rules.common.observation.state_features import observe_board

from ..features import GameFeatures, UnitFeatures
from ..state import ScenarioData, State, Step, Workspace
from .move_previews import get_end_probability

STEPS_WITH_ACTOR = ~sum(make_bit(step) for step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER))
WEAPON_COUNT_SCALE = f32(1 / MAX_WEAPONS)


@inlined
def observe_damage(game: State, scenario: ScenarioData, unit_mask: int, rows: list[UnitFeatures]) -> None:
    """Write the weapon, transport and damage features of the units in `unit_mask` to the zeroed `rows`."""
    for unit_id in iterate_bits(unit_mask):
        profile, spent = scenario.profiles[unit_id], game.units[unit_id].spent
        weapon_count = count_bits(i64((profile.guns | profile.bombs) & ~spent))
        rows[get_slot(unit_id)].weapons_left = f32(weapon_count) * WEAPON_COUNT_SCALE
    crippled = game.immobilised | game.locked
    for unit_id in iterate_bits(unit_mask & (game.aboard | game.weakened | crippled)):
        row = rows[get_slot(unit_id)]
        row.aboard, row.snap_shots = get_bit_float(game.aboard, unit_id), get_bit_float(game.weakened, unit_id)
        row.evading, row.crippled = game.units[unit_id].evading > 0, get_bit_float(crippled, unit_id)


@compiled
def observe_state(
    game: State,
    scenario: ScenarioData,
    workspace: Workspace,
    features: list[GameFeatures],
    units: list[list[UnitFeatures]],
    objectives: list[ObjectiveFeatures],
) -> None:
    """Write the game, unit and objective features from the acting side's perspective."""
    observe_board(game, scenario, workspace, features, units, objectives, STEPS_WITH_ACTOR, int(not game.over))
    side, row = game.current_frame.side, features[0]
    row.own_turn, row.ending = game.active_side == side, get_end_probability(scenario, game.round)
    row.last_round = game.round >= scenario.rounds
    if game.current_frame.step in (Step.BOMB, Step.EVADE):
        row.weapon = game.current_frame.weapon / MAX_WEAPONS
    for seat in range(2):
        observe_damage(game, scenario, get_alive_mask(game) & get_side_mask(side ^ seat), units[seat])
