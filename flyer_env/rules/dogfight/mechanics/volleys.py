"""Resolution of one detachment's volley."""

from flyer_env.core.board import apply_wound, get_score_per_wound
from flyer_env.core.dice import roll_die
from flyer_env.core.event_log import EventKind, EventLog, record_event
from flyer_env.jit import ZERO, compiled, count_bits, f32, has_bit

from ..state import MAX_MARKERS, Component, Effect, ScenarioData, Shot, State, Workspace
from .odds import compute_firepower, compute_kill_probability, count_dice, count_markers, get_casualty_armour
from .transport import resolve_passenger_losses


@compiled
def add_markers(game: State, log: EventLog, unit_id: int, markers: int) -> None:
    """Add `markers` blast markers to `unit_id` if it is alive, up to `MAX_MARKERS`."""
    unit = game.units[unit_id]
    if markers and unit.models:
        unit.markers = min(unit.markers + markers, MAX_MARKERS)
        record_event(log, EventKind.EFFECT, unit_id, 0, Effect.MARKED, unit.markers)


@compiled
def fire_volley(
    game: State,
    scenario: ScenarioData,
    log: EventLog,
    workspace: Workspace,
    firer: int,
    models: int,
    target: int,
    shot: int,
) -> None:
    """Resolve the fire of the bitset `models` of `firer` at `target`.

    Snap-fire rolls one die per model and places no markers. Every other `shot` converts firepower to dice.
    """
    target_unit = game.units[target]
    firepower = 0 if shot == Shot.SNAP_FIRE else compute_firepower(game, scenario, firer, models)
    dice = count_bits(models) if shot == Shot.SNAP_FIRE else count_dice(game, firepower, target)
    initial_count = target_unit.models
    if not (dice and initial_count):
        return
    component = Component.MAIN if models & ~scenario.profiles[firer].attached else Component.ATTACHED
    record_event(log, EventKind.FIRE, firer, target, component, shot)
    if firepower:
        record_event(log, EventKind.EFFECT, firer, target, Effect.FIREPOWER, firepower)
    residual = ZERO
    while dice and target_unit.models:
        dice -= 1
        required_roll = get_casualty_armour(scenario, target, target_unit.models)
        is_kill = roll_die(game, log, EventKind.HIT_ROLL, firer, required_roll) >= required_roll
        if not is_kill and shot == Shot.OVERWATCH:
            is_kill = roll_die(game, log, EventKind.HIT_ROLL, firer, required_roll) >= required_roll
        residual += f32(is_kill) - compute_kill_probability(required_roll, shot)
        if is_kill:
            apply_wound(game, scenario, log, firer, target)
    workspace.dice_residual += residual * get_score_per_wound(scenario, target)
    if firepower:
        add_markers(game, log, target, count_markers(firepower, target_unit.models < initial_count))
    if has_bit(scenario.transports, target):
        resolve_passenger_losses(game, scenario, log, workspace, firer, target)
