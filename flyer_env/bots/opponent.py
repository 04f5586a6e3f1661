"""The opponent's turn, as both the environments and the arena play it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from flyer_env.core.linear_policy import select_best_option
from flyer_env.core.rng import sample_uniform
from flyer_env.jit import get_entry_point, kernel
from flyer_env.simulation import ACTION_COUNT, Runner

from .invocation import GameOrigin, request_actions
from .player import Player
from .weighted import get_linear_policy_weights


@kernel()
def _find_pending_games(statuses: Any, policy_states: Any, seats: Any, pending: Any, draws: Any, games: Any) -> int:
    """Write to `pending` the `games` in which the opponent of `seats` acts, and return their number.

    Each gets a draw from the RNG that the driver's linear policy uses. `games` may be a prefix of `pending`.
    """
    count = 0
    for game in games:
        if statuses[game].count and statuses[game].side != seats[game]:
            policy_states[game].rng_state, draws[count] = sample_uniform(policy_states[game].rng_state)
            pending[count] = game
            count += 1
    return count


class Opponent:
    """Plays against seat `seats[i]` in game i of a runner. The games are the same in the driver as in Python.

    Attributes:
        players: The distinct players that are assigned to games.
        in_driver: Whether `runner.run` plays its turns, as a linear policy.
        in_python: Whether its turns need `submit_actions`.
    """

    def __init__(self, runner: Runner, seats: np.ndarray) -> None:
        self._runner = runner
        self.players: list[Player] = []
        self._player_indices = np.zeros(runner.games, np.int64)  # Into `players`, by game.
        self.in_driver = self.in_python = False
        self.bind_arrays(seats)

    def bind_arrays(self, seats: np.ndarray) -> None:
        """Refer to `seats` and the runner's arrays. Call it again after copying, or after the runner reallocates."""
        runner, self._seats = self._runner, seats
        self._pending, self._draws = np.zeros(runner.games, np.int64), np.zeros(runner.games)
        arguments = (runner.buffers.statuses, runner.policy_states, seats, self._pending, self._draws)
        self._find_pending = partial(get_entry_point(_find_pending_games, *arguments, runner.all_games), *arguments)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_find_pending": None}

    def get_players(self, games: Sequence[int] | np.ndarray) -> list[Player]:
        """Return the distinct players that are assigned to `games`."""
        return [self.players[index] for index in set(self._player_indices[games].tolist()) if self.players]

    def assign_player(self, player: Player, games: Sequence[int] | None = None, *, allow_driver: bool) -> None:
        """Assign `player` to `games`, by default all. With `allow_driver`, a sole linear policy runs in the driver."""
        runner, candidates, indices = self._runner, [*self.players, player], self._player_indices
        indices[slice(None) if games is None else list(games)] = [*map(id, candidates)].index(id(player))
        used_indices, self._player_indices = np.unique(indices, return_inverse=True)
        self.players = [candidates[index] for index in used_indices]
        weights = get_linear_policy_weights(self.players[0], runner.scenario.rule_set)
        self.in_driver = allow_driver and len(self.players) == 1 and weights is not None
        self.in_python = not self.in_driver
        if self.in_driver:
            runner.policy_weights[:] = weights
        sides = runner.policy_states["sides"]
        sides[:] = sides & (1 << self._seats) | self.in_driver << (1 - self._seats)

    def submit_actions(self, games: np.ndarray, get_origin: Callable[[int], GameOrigin]) -> np.ndarray:
        """Submit an action in each of `games` (contiguous int64) where it is the opponent's turn.

        Each player is called once for all its games. Return those games, in an array that the next call overwrites.
        """
        runner, count = self._runner, self._find_pending(games)
        games, draws = self._pending[:count], self._draws[:count]
        if count and len(self.players) == 1:
            request_actions(self.players[0], runner, games, get_origin, draws)
        elif count:
            actions, indices = np.empty_like(games), self._player_indices[games]
            for index in np.unique(indices).tolist():
                rows = indices == index
                actions[rows] = request_actions(self.players[index], runner, games[rows], get_origin, draws[rows])
            runner.submit(games, actions)
        return games


@kernel(error_model="numpy")
def _select_actions(
    statuses: Any, policy_states: Any, rows: Any, role_column: int, seats: Any, weights: Any, actions: Any
) -> None:
    scores = np.empty(ACTION_COUNT, np.float32)
    for game, seat in enumerate(seats):
        status, policy_state = statuses[game], policy_states[game]
        if status.count:
            policy_state.rng_state, draw = sample_uniform(policy_state.rng_state)
            decision_weights = weights[status.side ^ seat, status.decision]
            option = select_best_option(rows[game], status.count, decision_weights, role_column, scores, draw)
            actions[game] = status.actions[option]


def select_linear_policy_actions(runner: Runner, seats: np.ndarray, weights: np.ndarray, actions: np.ndarray) -> None:
    """Write to `actions` the next action of each unfinished game between two linear policies.

    `weights[0]` has seat `seats[i]` in game i. This equals two `Opponent.submit_actions` calls, but is one kernel
    call, so that threads seldom contend for the GIL.
    """
    buffers, role_column = runner.buffers, runner.scenario.rule_set.role_column
    rows = buffers.arrays["previews"]
    _select_actions(buffers.statuses, runner.policy_states, rows, role_column, seats, weights, actions)
