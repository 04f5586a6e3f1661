"""Six-sided dice, scripted or drawn from the game's RNG."""

import numpy as np

from flyer_env.jit import compiled, i64

from .event_log import EventKind, EventLog, record_event
from .rng import RNG_INCREMENT, mix_splitmix64
from .state import State

_6, _32 = np.uint64(6), np.uint64(32)


@compiled
def roll_die(game: State, log: EventLog, kind: int, subject: int, need: int) -> int:
    """Roll a D6, and record it as an event of `kind` that needed `need` (0 for no threshold)."""
    if log.scripted:
        log.scripted -= 1
        face = i64(log.script[log.scripted])
    else:
        game.rng_state += RNG_INCREMENT
        face = i64((mix_splitmix64(game.rng_state) * _6) >> _32) + 1
    record_event(log, kind, subject, 0, face, need)
    return face


@compiled
def roll_off(game: State, log: EventLog) -> int:
    """Return the side that rolls higher, re-rolling ties."""
    while True:
        first, second = roll_die(game, log, EventKind.ROLL_OFF, 0, 0), roll_die(game, log, EventKind.ROLL_OFF, 1, 0)
        if first != second:
            return 0 if first > second else 1
