"""The interface through which a rule set saves and loads its part of a position."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from flyer_env.core.geometry import TOLERANCE
from flyer_env.schema import BadValueError
from flyer_env.schema.position import PositionSpec
from flyer_env.schema.text import format_unknown_name, normalize_text

POSITION_TOLERANCE = 3 * float(TOLERANCE)  # Discs may overlap by TOLERANCE, and rounding adds to that.


def _round_losslessly(value: float, origin: float) -> float:
    """Return `origin + value` with the fewest decimals that convert back to the same float32 `value`."""
    exact = origin + float(value)
    rounded = (round(exact, decimals) for decimals in range(16))
    return next((number for number in rounded if np.float32(number - origin) == value), exact)


class Notation:
    """Converts one scenario's unit ids, weapon slots and coordinates to and from their spelling in a position."""

    def __init__(self, spec: Any, unit_names: Any) -> None:
        self.spec, self.names = spec, unit_names.names
        self.kinds, self._weapons = unit_names.kinds, unit_names.weapons
        self._ids = {
            spelling: unit_id
            for unit_id, name in self.names.items()
            for spelling in (name.lower(), name.split()[0].lower())
        }

    def parse_unit_id(self, name: str, *key_path: str | int) -> int:
        """Return the id for a full name (`A3 flak`) or a tag (`A3`). `key_path` locates `name` in errors."""
        if normalize_text(name) not in self._ids:
            raise BadValueError(format_unknown_name("detachment", name, self.names.values()), *key_path)
        return self._ids[normalize_text(name)]

    def get_weapon_names(self, unit_id: int) -> list[str]:
        """Return the unit's unique weapon names, by slot. A second `cannon` is `cannon (2)`."""
        labels: list[str] = []
        for name in self._weapons[unit_id]:
            label, copy_number = name, 1
            while label in labels:
                copy_number += 1
                label = f"{name} ({copy_number})"
            labels.append(label)
        return labels

    def parse_slot(self, unit_id: int, weapon: str, *key_path: str | int) -> int:
        """Return the slot of the unit's `weapon`. `key_path` locates `weapon` in errors."""
        if weapon not in (labels := self.get_weapon_names(unit_id)):
            raise BadValueError(format_unknown_name("weapon", weapon, labels), *key_path)
        return labels.index(weapon)

    def write_point(self, x: float, y: float) -> list[float]:
        """Convert a point from the core's centred frame to the scenario file's, losslessly."""
        return [_round_losslessly(x, self.spec.table[0] / 2), _round_losslessly(y, self.spec.table[1] / 2)]

    @staticmethod
    def write_length(length: float) -> float:
        """Return the shortest decimal that converts back to the float32 `length`."""
        return _round_losslessly(length, 0)

    def build_error(self, unit_id: int, key: str, message: str) -> BadValueError:
        """Return a `BadValueError` located at `key` in the unit's entry."""
        return BadValueError(message, "units", self.names[unit_id], key)


class PositionFormat(NamedTuple):
    """A rule set's position schema, reader and writer.

    Both functions are plain Python, and receive the state record with its rule-neutral fields already set. `read`
    raises `BadValueError` for a position that the rules cannot continue from. Otherwise it leaves the pending steps
    on the stack, with the current decision on top for the core to execute again.
    """

    schema: type[PositionSpec]
    read: Callable[..., None]  # (game, scenario, notation, position, each unit's entry by id)
    write: Callable[..., dict[str, Any]]  # (game, scenario, notation, entries to update) -> top-level keys


def get_round(game: Any) -> int:
    """Return the round number. Outside compiled code, `game.round` is numpy's method of that name."""
    return int(game["round"])
