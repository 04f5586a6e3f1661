"""The `zoom` part of a position."""

from typing import Any

from flyer_env.core.board import fits_on_board, get_alive_mask
from flyer_env.core.decisions import push_step
from flyer_env.core.geometry import compute_length
from flyer_env.jit import find_lowest_bit, make_bit
from flyer_env.rules.common.serialization.fields import check_round
from flyer_env.rules.position_format import POSITION_TOLERANCE, Notation, PositionFormat
from flyer_env.schema import BadValueError

from ..mechanics.flight import MAX_SPEED_INDEX, SPEEDS
from ..mechanics.turns import EXTRA_ROUND_ROLLS
from ..state import PHASES, Phase, ScenarioData, State, Step
from .schema import ZoomPosition
from .steps import get_acting_mask, read_step, write_step
from .units import Entries, read_units, read_waiting_units, write_units


def write_position(
    game: State, scenario: ScenarioData, notation: Notation, entries: dict[int, dict[str, Any]]
) -> dict[str, Any]:
    """Add the `zoom` keys to the unit `entries`, and return the position's top-level `zoom` keys."""
    acting = get_acting_mask(game)
    write_units(game, scenario, notation, acting, entries)
    deploying = game.phase == Phase.DEPLOYMENT
    in_flight = game.leaving & game.on_table or (acting and game.current_frame.step == Step.BOMB)
    return {
        "phase": PHASES[game.phase],
        "first_side": int(game.initiative),
        "active_side": int(game.next_side if deploying else game.active_side),
        **({"flown_from": notation.write_point(game.start_x, game.start_y)} if in_flight else {}),
        **({"in_progress": write_step(game, notation)} if acting else {}),
    }


def read_position(
    game: State, scenario: ScenarioData, notation: Notation, position: ZoomPosition, entries: Entries
) -> None:
    """Validate `position` and its unit `entries`, and load them into `game`."""
    check_round(game, position, scenario.rounds, scenario.rounds + len(EXTRA_ROUND_ROLLS) - 1)
    game.phase, game.initiative = PHASES.index(position.effective_phase), position.first_side
    game.next_side = position.first_side if position.active_side is None else position.active_side
    game.active_side = game.next_side if position.round else game.initiative
    read_units(game, scenario, notation, entries)
    step, acting = position.in_progress, 0
    if step:
        key = "firer" if step.firer else "unit"
        acting = make_bit(notation.parse_unit_id(getattr(step, key), "in_progress", key))
    read_waiting_units(game, scenario, notation, acting, entries)

    flyer = game.units[find_lowest_bit(game.leaving or acting or get_alive_mask(game) or 1)]
    start = position.flown_from
    game.start_x, game.start_y = notation.spec.to_centred(*start) if start else (flyer.x, flyer.y)
    max_distance = SPEEDS[MAX_SPEED_INDEX] + POSITION_TOLERANCE
    if start and not (
        fits_on_board(scenario, game.start_x, game.start_y, 0)
        and compute_length(flyer.x - game.start_x, flyer.y - game.start_y) <= max_distance
    ):
        raise BadValueError(f"must be on the table and within one flight of the flyer, got {list(start)}", "flown_from")
    push_step(game, Step.NEXT, 0, 0)
    if step:
        read_step(game, scenario, notation, step, notation.parse_unit_id(step.unit, "in_progress", "unit"))
    elif not position.round:
        push_step(game, Step.DEPLOY_UNIT, 0, 0)


POSITION_FORMAT = PositionFormat(ZoomPosition, read_position, write_position)
