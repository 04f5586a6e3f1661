"""Previews of options that have a destination, and of the choice of flight mode."""

from flyer_env.core.board import get_ground_mask
from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import compute_length
from flyer_env.core.transport import get_passengers
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import (
    ONE,
    ZERO,
    compiled,
    copy_record,
    f32,
    get_bit_float,
    has_bit,
    inlined,
    iterate_bits,
    simd_range,
)
from flyer_env.rules.common.mechanics.dice import get_roll_probability
from flyer_env.rules.common.mechanics.ground_moves import CHARGE_AT, STAND_STILL
from flyer_env.rules.common.observation.attack_runs import evaluate_approaches, evaluate_attack_runs
from flyer_env.rules.common.observation.preview_rows import (
    begin_row,
    clear_damage,
    copy_candidate_features,
    copy_destination,
    set_candidate,
    set_candidate_to_unit,
)
from flyer_env.rules.common.observation.values import compute_wound_value, get_health, get_remaining_value
from flyer_env.rules.common.workspace import reset_candidates

from ..features import Preview
from ..mechanics.assault import build_ram_hits
from ..mechanics.flight import MAX_SPEED_INDEX, SPEEDS, deduct_entry_distance, get_flight_pace, is_leave_option
from ..mechanics.movement import EMBARK, FlightMode, get_ground_move, get_move_pace
from ..mechanics.odds import TAIL_PROBABILITIES, compute_expected_wounds
from ..mechanics.targeting import get_weapon_limit, is_snap_only
from ..mechanics.turns import START_ABOARD, decode_transport, get_next_round_roll
from ..state import FAST_MOVE, CandidateFeatures, Pace, ScenarioData, State, Step, Workspace
from .candidates import evaluate_bombs, evaluate_destinations, evaluate_objective_control


@inlined
def get_end_probability(scenario: ScenarioData, round_number: int) -> float:
    """Return the probability that the game ends after round `round_number`."""
    return ONE - get_roll_probability(get_next_round_roll(scenario, round_number))


@compiled
def begin_unit_row(game: State, scenario: ScenarioData, rows: list[Preview], option: int, unit_id: int) -> None:
    """Initialise `rows[option]` with the features of `unit_id`, including the value of its passengers."""
    begin_row(game, scenario, rows, option, unit_id, game.units[unit_id].order)
    for passenger in iterate_bits(get_passengers(game, unit_id) if has_bit(scenario.transports, unit_id) else 0):
        rows[option].cargo += get_remaining_value(game, scenario, passenger)


@inlined
def compute_late_weight(game: State, scenario: ScenarioData) -> float:
    """Return the square of the game's progress, from 0 to 1."""
    progress = min(f32(game.round) / f32(scenario.rounds), ONE)
    return progress * progress


@inlined
def copy_move_features(
    scenario: ScenarioData, row: Preview, candidates: CandidateFeatures, index: int, value: float, late_weight: float
) -> None:
    """Copy the features of candidate `index` to `row`, and scale its late objective features by `late_weight`."""
    copy_candidate_features(scenario, row, candidates, index, value)
    row.late_gain, row.late_distance = row.objective_gain * late_weight, row.objective_distance * late_weight


@inlined
def write_pace(row: Preview, pace: int) -> None:
    """One-hot encode `pace` in `row.order`. `Pace.NONE` gives all zeros."""
    for index in range(Pace.NONE):
        row.order[index] = f32(index == pace)


@inlined
def get_firing_limits(game: State, scenario: ScenarioData, pace: int, is_zooming: bool) -> tuple[float, float]:
    """Return the actor's `weapon_limit` and `snap_only` candidate features at `pace`."""
    actor = game.current_frame.actor
    is_snap = is_snap_only(game, scenario, actor, pace) & (not has_bit(game.weakened, actor))
    return f32(get_weapon_limit(scenario, actor, pace, is_zooming)), f32(is_snap)


@compiled
def evaluate_pending_flight(game: State, scenario: ScenarioData, workspace: Workspace, on_course: bool) -> None:
    """Write the attack-run and objective features of a flyer that has yet to make its flight."""
    flyer = game.current_frame.actor
    slots = (scenario.profiles[flyer].guns | scenario.profiles[flyer].bombs) & ~game.units[flyer].used
    evaluate_approaches(game, scenario, workspace, flyer, get_ground_mask(game))
    evaluate_attack_runs(game, scenario, workspace, flyer, slots, 0, on_course)
    evaluate_objective_control(game, scenario, workspace, flyer)


@compiled
def preview_modes(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of a `mode` decision."""
    candidates, actor = workspace.candidates, game.current_frame.actor
    for mode in range(2):
        begin_unit_row(game, scenario, rows, mode, actor)
        move = FAST_MOVE if mode == FlightMode.HOVER else SPEEDS[MAX_SPEED_INDEX]
        set_candidate_to_unit(game, scenario, candidates, 0, actor, move)
        reset_candidates(candidates, 1)
        if mode == FlightMode.HOVER:
            limits = get_firing_limits(game, scenario, Pace.CRUISING_SPEED, False)
            candidates.weapon_limit[0], candidates.snap_only[0] = limits
            evaluate_destinations(game, scenario, workspace, actor, False, True)
        else:
            evaluate_pending_flight(game, scenario, workspace, has_bit(game.on_table, actor))
        copy_move_features(scenario, rows[mode], candidates, 0, rows[mode].value, compute_late_weight(game, scenario))
        rows[mode].hovers = mode == FlightMode.HOVER
        rows[mode].overwatch_risk *= get_bit_float(game.in_reserve, actor)
    row = rows[FlightMode.ZOOM]
    row.objective_gain = row.late_gain = row.at_objective = ZERO  # Passengers cannot disembark.


@inlined
def write_flight_features(
    game: State, scenario: ScenarioData, row: Preview, candidates: CandidateFeatures, candidate: int, is_leaving: bool
) -> None:
    """Write a zooming flyer's features. One that leaves takes only Interceptor fire and uses only its bombs."""
    total_value = row.value + row.cargo
    if is_leaving:
        clear_damage(row)
        row.later_damage = row.threat = row.later_threat = row.danger = ZERO
        row.objective_gain = row.late_gain = row.at_objective = ZERO
        row.leaves, row.forfeit = ONE, total_value * get_end_probability(scenario, game.round)
    else:
        row.room = min(candidates.edge_distance[candidate], SPEEDS[MAX_SPEED_INDEX]) * scenario.per_length
        row.hunted = candidates.pursuit_threat[candidate]
        if candidates.edge_distance[candidate] < SPEEDS[0] and not has_bit(scenario.hoverers, game.current_frame.actor):
            continue_probability = ONE - get_end_probability(scenario, game.round)
            row.forfeit = total_value * continue_probability * get_end_probability(scenario, game.round + 1)


@compiled
def write_collision_features(game: State, scenario: ScenarioData, row: Preview, target: int) -> None:
    """Write a tank shock's expected objective gain, or a ram's expected value traded."""
    tank = game.current_frame.actor
    if has_bit(scenario.infantry, target):
        fall_back_probability = TAIL_PROBABILITIES[1][scenario.profiles[target].leadership + 1]
        row.objective_gain += fall_back_probability * f32(game.units[target].near_objectives != 0)
    else:
        on_target, on_tank = build_ram_hits(game, scenario, tank, target)
        wounds_dealt = compute_expected_wounds(scenario.profiles[target], game.units[target].wounds, on_target)
        wounds_taken = compute_expected_wounds(scenario.profiles[tank], game.units[tank].wounds, on_tank)
        value_dealt = compute_wound_value(game, scenario, target, wounds_dealt)
        row.fight = value_dealt - compute_wound_value(game, scenario, tank, wounds_taken)


@compiled
def write_embark_features(game: State, scenario: ScenarioData, row: Preview, carrier: int) -> None:
    """Write the type and health of `carrier` to `row`."""
    row.boards, row.health = ONE + get_bit_float(scenario.flyers, carrier), get_health(game, scenario, carrier)


@compiled
def init_destinations(
    game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview], is_zooming: bool
) -> None:
    """Initialise each option's preview row and its SIMD lane of `workspace.candidates`."""
    options, candidates, step = game.options, workspace.candidates, game.current_frame.step
    actor = game.current_frame.actor
    unit, sets_pace = game.units[actor], step in (Step.FLIGHT, Step.MOVE)
    full_move = SPEEDS[MAX_SPEED_INDEX] if is_zooming else get_ground_move(scenario, actor)
    radius = scenario.profiles[actor].radius
    remaining_move = deduct_entry_distance(full_move, radius) * f32(step == Step.ENTRY)
    begin_unit_row(game, scenario, workspace.row, 0, actor)
    write_pace(workspace.row[0], Pace.NONE)
    for option in range(options.count):
        set_candidate(candidates, option, options.x[option], options.y[option], options.heading[option], remaining_move)
    reset_candidates(candidates, options.count)
    for candidate in simd_range(options.count):
        dx, dy = candidates.x[candidate] - unit.x, candidates.y[candidate] - unit.y
        candidates.move_distance[candidate] = compute_length(dx, dy)
    last_pace, weapon_limit, is_snap = -1, ZERO, ZERO
    for option in range(options.count):
        pace = Pace.FLAT_OUT if step == Step.STANCE else unit.order + 0
        if sets_pace:
            distance = candidates.move_distance[option]
            pace = get_flight_pace(game, scenario, distance) if is_zooming else get_move_pace(game, scenario, distance)
        if pace != last_pace:  # Rare, since options are sorted by distance.
            last_pace, (weapon_limit, is_snap) = pace, get_firing_limits(game, scenario, pace, is_zooming)
            write_pace(workspace.row[0], pace)
        copy_record(rows[option], workspace.row[0])
        candidates.weapon_limit[option], candidates.snap_only[option] = weapon_limit, is_snap


@compiled
def write_special_option(
    game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview], option: int
) -> None:
    """Write the preview of a ground option that declines, stands still, embarks or collides."""
    row, action, step = rows[option], game.options.actions[option], game.current_frame.step
    side = game.current_frame.side
    if step != Step.MOVE and action == DECLINE:
        begin_unit_row(game, scenario, rows, option, game.current_frame.actor)
        row.declines = ONE
    elif step == Step.DEPLOY and action >= START_ABOARD:
        begin_unit_row(game, scenario, rows, option, game.current_frame.actor)
        write_embark_features(game, scenario, row, decode_transport(scenario, side, action))
    elif step == Step.MOVE and action == STAND_STILL:
        row.declines = ONE
    elif step == Step.MOVE and has_bit(scenario.infantry, game.current_frame.actor):
        begin_unit_row(game, scenario, rows, option, game.current_frame.actor)
        write_pace(row, Pace.NONE)
        write_embark_features(game, scenario, row, get_unit_id(side, action - EMBARK))
    elif step == Step.MOVE:
        write_collision_features(game, scenario, row, get_unit_id(1 - side, action - CHARGE_AT))


@compiled
def preview_destinations(game: State, scenario: ScenarioData, workspace: Workspace, rows: list[Preview]) -> None:
    """Write the previews of a `deploy`, `entry`, `flight`, `move`, `exit` or `stance` decision."""
    options, candidates, step = game.options, workspace.candidates, game.current_frame.step
    side, actor = game.current_frame.side, game.current_frame.actor
    is_zooming = has_bit(game.airborne, actor) and step != Step.MOVE and game.current_frame.mode == FlightMode.ZOOM
    init_destinations(game, scenario, workspace, rows, is_zooming)
    if is_zooming and step == Step.ENTRY:
        evaluate_pending_flight(game, scenario, workspace, True)
    else:
        evaluate_destinations(game, scenario, workspace, actor, is_zooming, step != Step.STANCE)
    if step == Step.FLIGHT:
        evaluate_bombs(game, scenario, candidates, actor)
    per_length = scenario.per_length * get_bit_float(game.on_table, actor)
    late_weight = compute_late_weight(game, scenario)
    arriving_unit = game.units[actor].carrier if step == Step.EXIT else actor
    value, is_exposed = workspace.row[0].value, f32(step == Step.ENTRY or has_bit(game.arrived, arriving_unit))
    for option in range(options.count):
        row = rows[option]
        copy_move_features(scenario, row, candidates, option, value, late_weight)
        copy_destination(scenario, row, side, candidates, option)
        row.distance = candidates.move_distance[option] * per_length
        row.overwatch_risk = candidates.overwatch_risk[option] * is_exposed
    if is_zooming and step != Step.ENTRY:
        for option in range(options.count):
            write_flight_features(game, scenario, rows[option], candidates, option, is_leave_option(game, option))
    elif step != Step.STANCE:
        option = options.count - 1
        while option >= 0 and options.actions[option] >= (START_ABOARD if step == Step.DEPLOY else STAND_STILL):
            write_special_option(game, scenario, workspace, rows, option)
            option -= 1
