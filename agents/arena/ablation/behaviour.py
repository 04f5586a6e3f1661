"""Flyer moves and flak placements, extracted from the event logs of self-play games."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from flyer_env.jit import count_bits, has_bit, iterate_bits
from flyer_env.simulation import EventKind, get_side, get_side_mask

from ..execution.match_spec import Chunk


class MoveTiming(IntEnum):
    """When a flyer moved in a round. `EARLY` is before most of its side's ground detachments; `ABSENT` is never."""

    EARLY = 0
    LATE = 1
    ABSENT = 2


class Leg(NamedTuple):
    """One straight flyer move. Coordinates are relative to the board's centre."""

    game: int
    round: int
    unit: int
    start: tuple[float, float]
    end: tuple[float, float]
    flak: tuple[tuple[float, float, float], ...]  # The (x, y, range) of each enemy flak detachment.


@dataclass
class BehaviourLog:
    """One army's flyer moves and flak placements over `games` games."""

    games: int = 0
    sorties: dict[tuple[int, int, int], int] = field(default_factory=dict)  # MoveTiming by (game, round, flyer).
    legs: list[Leg] = field(default_factory=list)
    flak: list[tuple[float, float]] = field(default_factory=list)  # Deployment positions.

    def extend(self, other: "BehaviourLog") -> None:
        """Append the games of `other`."""
        self.games += other.games
        self.sorties |= other.sorties
        self.legs += other.legs
        self.flak += other.flak

    def get_first_flights(self) -> list[Leg]:
        """Return each flyer's legs in the first round in which it moved, which is later if it waited in Reserve."""
        first_rounds = {(leg.game, leg.unit): leg.round for leg in reversed(self.legs)}
        return [leg for leg in self.legs if leg.round == first_rounds[leg.game, leg.unit]]


def _classify_timing(state: np.void, side: int) -> int:
    ground = int(state["on_table"] & ~state["airborne"]) & get_side_mask(side)
    return MoveTiming.EARLY if 2 * count_bits(ground & int(state["waiting"])) > count_bits(ground) else MoveTiming.LATE


def _list_enemy_flak(state: np.void, scenario_data: np.void, side: int) -> tuple[tuple[float, float, float], ...]:
    units, profiles = state["units"], scenario_data["profiles"]
    enemy_flak = int(state["on_table"] & scenario_data["flak"]) & get_side_mask(1 - side)
    x, y, ranges = units["x"], units["y"], profiles["air_range"] + profiles["radius"]
    return tuple((float(x[unit]), float(y[unit]), float(ranges[unit])) for unit in iterate_bits(enemy_flak))


def play_and_log_behaviour(chunk: Chunk) -> tuple[BehaviourLog, BehaviourLog]:
    """Play `chunk`, and return each seat's behaviour log."""
    games, scenario_data = chunk.start_games(keep_actions=True), chunk.spec.scenario.data[0]
    flyers, flak, states = int(scenario_data["flyers"]), int(scenario_data["flak"]), games.runner.states
    behaviour = BehaviourLog(len(chunk.games)), BehaviourLog(len(chunk.games))
    while games.submit_actions():
        previous_states = states.view(np.uint8).copy().view(states.dtype)
        events, event_rows = games.runner.run_recorded()
        is_tracked = (flyers | flak) >> events["subject"].clip(0).astype(np.int64) & 1 > 0
        is_tracked &= np.isin(events["kind"], (EventKind.PLACE, EventKind.MOVE, EventKind.DESTROYED))
        selected = is_tracked | (events["kind"] == EventKind.ROUND)
        last_positions: dict[tuple[int, int], tuple[float, float]] = {}
        for (kind, unit, _, value, _, x, y), row in zip(events[selected].tolist(), event_rows[selected], strict=True):
            game, state, log = chunk.games[row], previous_states[row], behaviour[get_side(unit)]
            if kind == EventKind.ROUND:
                for flyer in iterate_bits(flyers):
                    if states["units"]["models"][row, flyer]:
                        behaviour[get_side(flyer)].sorties[game, value, flyer] = MoveTiming.ABSENT
            elif has_bit(flak, unit):
                log.flak += [(x, y)] * (kind == EventKind.PLACE and not state["round"])
            elif kind == EventKind.DESTROYED:
                if log.sorties.get(sortie := (game, int(state["round"]), unit)) == MoveTiming.ABSENT:
                    del log.sorties[sortie]  # It may have been destroyed before its turn.
            else:
                start = last_positions.get((game, unit), tuple(state["units"][["x", "y"]][unit].tolist()))
                last_positions[game, unit], sortie = (x, y), (game, int(state["round"]), unit)
                if kind == EventKind.MOVE:
                    log.legs.append(Leg(*sortie, start, (x, y), _list_enemy_flak(state, scenario_data, get_side(unit))))
                    if log.sorties.get(sortie) == MoveTiming.ABSENT:
                        log.sorties[sortie] = _classify_timing(state, get_side(unit))
    return behaviour
