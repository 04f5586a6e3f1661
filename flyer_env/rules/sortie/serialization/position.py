"""The `sortie` part of a position."""

from typing import Any

from flyer_env.core.unit_ids import get_side
from flyer_env.jit import make_bit
from flyer_env.rules.common.serialization.fields import check_round
from flyer_env.rules.position_format import Notation, PositionFormat

from ..state import ScenarioData, State
from .schema import SortiePosition
from .steps import get_phase, read_phase, read_step, write_step
from .units import Entries, read_engagements, read_flags, read_units, write_units


def write_position(
    game: State, scenario: ScenarioData, notation: Notation, entries: dict[int, dict[str, Any]]
) -> dict[str, Any]:
    """Add the `sortie` keys to the unit `entries`, and return the top-level keys."""
    phase = get_phase(game)
    step = write_step(game, notation, phase)
    write_units(game, scenario, notation, phase, make_bit(game.current_frame.actor) if step else 0, entries)
    return {
        **({} if game.over else {"phase": phase}),
        "initiative": int(game.initiative),
        "next_side": int(game.next_side),
        **({"in_progress": step} if step else {}),
    }


def read_position(
    game: State, scenario: ScenarioData, notation: Notation, position: SortiePosition, entries: Entries
) -> None:
    """Validate `position`, and set the `sortie` fields and the step stack of `game` from it."""
    phase, step = position.effective_phase, position.in_progress
    check_round(game, position, scenario.rounds, scenario.rounds)
    actor = notation.parse_unit_id(step.unit, "in_progress", "unit") if step else None
    acting = 0 if actor is None else make_bit(actor)

    game.initiative = next_side = position.initiative
    if actor is not None:  # Selecting the actor used its side's turn.
        next_side = 1 - get_side(actor)
    game.next_side = next_side if position.next_side is None else position.next_side
    read_units(game, scenario, notation, phase, entries)
    read_engagements(game, scenario, notation, acting if step and step.decision == "overwatch" else 0, entries)
    read_flags(game, scenario, notation, phase, acting, entries)
    if not game.over:
        read_phase(game, scenario, phase)
    if step and actor is not None:
        read_step(game, scenario, notation, phase, step, actor)


POSITION_FORMAT = PositionFormat(SortiePosition, read_position, write_position)
