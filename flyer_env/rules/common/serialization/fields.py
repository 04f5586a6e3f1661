"""Position fields and checks that the rule sets share. A unit bitset is stored as a boolean key of each entry."""

from collections.abc import Mapping
from typing import Any

from flyer_env.core.board import get_alive_mask
from flyer_env.core.unit_ids import get_side_mask
from flyer_env.jit import has_bit, iterate_bits, make_bit
from flyer_env.rules.position_format import Notation
from flyer_env.rules.scenario_data import build_bitset
from flyer_env.schema import BadValueError
from flyer_env.schema.position import PositionSpec

from ..state import State


def write_unit_flags(game: State, entries: dict[int, dict[str, Any]], key: str, default: int = 0) -> None:
    """Write the bitset field `key` of `game` to the entries of the units where it differs from `default`."""
    for unit_id in iterate_bits((getattr(game, key) ^ default) & get_alive_mask(game)):
        entries[unit_id][key] = bool(has_bit(getattr(game, key), unit_id))


def read_unit_flags(
    game: State, notation: Notation, entries: Mapping[int, Any], key: str, allowed: int, default: int = 0
) -> None:
    """Set the bitset field `key` of `game` to `default`, overridden by `entries`. Only `allowed` units may be set."""
    flagged = default
    for unit_id, entry in entries.items():
        if (value := getattr(entry, key)) and not has_bit(allowed, unit_id):
            message = "it cannot be true with this phase, unit type, location, order and other flags"
            raise notation.build_error(unit_id, key, message)
        if value is not None:
            flagged = flagged | make_bit(unit_id) if value else flagged & ~make_bit(unit_id)
    setattr(game, key, flagged)


def get_weapon_names(notation: Notation, unit_id: int, slots: int) -> list[str]:
    """Return the names of the unit's weapons in the bitset `slots`."""
    return [notation.get_weapon_names(unit_id)[slot] for slot in iterate_bits(slots)]


def get_weapon_slots(notation: Notation, unit_id: int, names: tuple[str, ...] | None, key: str) -> int:
    """Return the bitset of slots for the weapon `names` that the unit's entry lists under `key`."""
    return build_bitset(
        {notation.parse_slot(unit_id, name, "units", notation.names[unit_id], key) for name in names or ()}
    )


def check_step(condition: Any, key: str, message: str) -> None:
    """Raise `BadValueError` at `in_progress.<key>` unless `condition` is true."""
    if not condition:
        raise BadValueError(message, "in_progress", key)


def check_keys(step: Any, allowed: tuple[str, ...]) -> None:
    """Raise `BadValueError` if `step` sets a key other than `decision`, `unit` and those `allowed`."""
    for key in sorted(step.model_fields_set - {"decision", "unit", *allowed}):
        raise BadValueError(f"this does not apply to the decision {step.decision!r}", key)


def check_phase(in_round: int, phase: str, step: Any, decisions: Mapping[str, tuple[tuple[str, ...], Any]]) -> None:
    """Check that round, phase and step are consistent. Each value of `decisions` starts with its valid phases."""
    if (phase == "deployment") != (in_round == 0):
        message = f"round 0 is deployment and other phases need round >= 1, got round {in_round} and phase {phase!r}"
        raise BadValueError(message, "round")
    if step and phase not in decisions[step.decision][0]:
        raise BadValueError(f"the {phase} phase has no {step.decision!r} decision", "in_progress", "decision")


def check_round(game: State, position: PositionSpec, earliest_end: int, latest_end: int) -> None:
    """Check the round against `latest_end`, and a finished game with survivors against `earliest_end`."""
    if position.round > latest_end:
        raise BadValueError(f"this scenario's last round is {latest_end}, got {position.round}", "round")
    both_sides_alive = all(get_alive_mask(game) & get_side_mask(side) for side in (0, 1))
    if position.over and position.round < earliest_end and both_sides_alive:
        message = f"while both sides have units, the game lasts until round {earliest_end}, got round {position.round}"
        raise BadValueError(message, "over")
