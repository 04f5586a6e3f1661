"""The states of many games, and the calls that run the compiled driver over them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from flyer_env.core.driver import Command, DriverContext, DriverFlag
from flyer_env.core.event_log import MAX_EVENTS, EventLog
from flyer_env.core.limits import ACTION_COUNT
from flyer_env.core.linear_policy import PolicyState
from flyer_env.jit import get_entry_point, kernel
from flyer_env.scenario import ScenarioSource, load_scenario
from flyer_env.support.errors import FlyerError

from .actions import format_illegal_action
from .buffers import Buffers, get_observation_flags
from .game import Game, GameBase

MAX_GAMES = 1_000_000
MAX_THREADS = 256


@cache
def _get_thread_pool(process_id: int) -> ThreadPoolExecutor:
    """Return the pool of this process. A forked process inherits its parent's pool but not the threads."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="flyer")


@kernel()
def _submit_actions(statuses: np.ndarray, commands: np.ndarray, games: np.ndarray, actions: np.ndarray) -> int:
    commands[:] = Command.SKIP
    illegal_count = 0
    for index, game in enumerate(games):
        if 0 <= actions[index] < ACTION_COUNT and statuses[game].mask[actions[index]]:
            commands[game] = actions[index]
        elif statuses[game].count:
            illegal_count += 1
    return illegal_count


class Runner:
    """The states and buffers of many games. Unlike `Batch`, it does not validate what it is given.

    Attributes:
        commands: Each game's next action, or a `Command`.
        submit: Takes contiguous int64 `games` and `actions`, sets the legal actions as commands, and sets every
            other game to `Command.SKIP`. Returns the number of illegal actions. A finished game ignores its action.
    """

    submit: Callable[[np.ndarray, np.ndarray], int]

    def __init__(self, scenario: ScenarioSource, games: int, previews: bool, threads: int, restart: bool) -> None:
        for name, count, limit in (("games", games, MAX_GAMES), ("threads", threads, MAX_THREADS)):
            if not (isinstance(count, int | np.integer) and 1 <= count <= limit):
                raise FlyerError(f"{name} must be an integer from 1 to {limit:,}, got {count!r}")
        self.scenario, self.games, self.previews = load_scenario(scenario), int(games), previews
        self.threads, self.restart = min(int(threads), self.games), restart
        self._allocate()

    def _allocate(self) -> None:
        rules = self.scenario.rule_set
        self.buffers = Buffers(self.scenario, self.games, self.previews)
        self.states, self.commands = rules.state.zeros(self.games), np.full(self.games, Command.SKIP)
        self.policy_states, self.policy_weights = PolicyState.zeros(self.games), rules.create_zero_weights()
        self.all_games = np.arange(self.games)
        flags = get_observation_flags(self.previews) | (DriverFlag.RESTART if self.restart else 0)
        self.event_log = EventLog.zeros(1)

        def bind_shard(first: int, last: int) -> partial[int]:
            policy = rules.create_linear_policy(self.policy_states, self.policy_weights)
            context = DriverContext(self.scenario.data, self.event_log, rules.workspace.zeros(1), policy)
            arguments = (self.states, self.commands, context, self.buffers.outputs, first, last, flags)
            return partial(get_entry_point(rules.driver, *arguments), *arguments)

        boundaries = np.linspace(0, self.games, self.threads + 1).astype(int).tolist()
        self._shards = [bind_shard(first, last) for first, last in pairwise(boundaries)]
        self.run_on_this_thread = bind_shard(0, self.games)
        arrays = (self.buffers.statuses, self.commands)
        self.submit = partial(get_entry_point(_submit_actions, *arrays, self.all_games, self.all_games), *arrays)

    def run(self) -> None:
        """Execute `commands`, with one shard of the games on each thread."""
        futures = [_get_thread_pool(os.getpid()).submit(shard) for shard in self._shards[1:]]
        self._shards[0]()
        for future in futures:
            future.result()

    def run_recorded(self) -> tuple[np.ndarray, np.ndarray]:
        """Execute `commands` on this thread, and return the event log records and the game index of each."""
        driver, (*arguments, _, _, flags) = self.run_on_this_thread.func, self.run_on_this_thread.args
        games, written = np.flatnonzero(self.commands != Command.SKIP), self.event_log["written"]
        ends = []
        self.event_log["recording"], written[0] = True, 0
        for game in games.tolist():
            driver(*arguments, game, game + 1, flags)
            ends.append(written.item(0))
        self.event_log["recording"] = False
        if written[0] > MAX_EVENTS:
            raise FlyerError(f"this step has over {MAX_EVENTS:,} events, which is too many to record")
        return self.event_log["events"][0, : written[0]], np.repeat(games, np.diff(ends, prepend=0))

    def find_illegal_actions(self, games: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, str]:
        """After `submit` rejects actions, return their game indices and an error message for the first."""
        illegal = (self.commands[games] == Command.SKIP) & (self.buffers.count[games] > 0)
        game, action = games[illegal][0], actions[illegal][0]
        decision = self.scenario.rule_set.decisions[self.buffers.decision[game]]
        prefix = f"game {game}: " if self.games > 1 else ""
        return games[illegal], prefix + format_illegal_action(action, decision, self.buffers.mask[game])

    def remove_previews(self) -> None:
        """Stop computing previews. The buffers are replaced."""
        self.previews = False
        self.__setstate__(self.__getstate__())

    def add_previews(self) -> None:
        """Start computing previews. The buffers are replaced."""
        self.previews = True
        self.__setstate__(self.__getstate__())

    def put(self, position: GameBase, games: int | slice | np.ndarray) -> None:
        """Copy a position of this scenario over the states of `games`, without updating the buffers."""
        self.states.view(np.uint8).reshape(self.games, -1)[games] = position._state.view(np.uint8)

    def copy_game(self, index: int) -> Game:
        """Return a copy of the game at `index`."""
        if not (isinstance(index, int | np.integer) and -self.games <= index < self.games):
            raise FlyerError(f"index must be an integer from {-self.games} to {self.games - 1}, got {index!r}")
        return Game._from_state(self.scenario, self.states[index:][:1], self.previews)

    def __getstate__(self) -> dict[str, Any]:
        settings = {key: vars(self)[key] for key in ("scenario", "games", "previews", "threads", "restart")}
        return {
            "settings": settings,
            "states": self.states.tobytes(),
            "status": self.buffers.statuses.tobytes(),
            "policy_states": self.policy_states.tobytes(),
            "policy_weights": self.policy_weights,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state["settings"])
        self._allocate()
        self.states.view(np.uint8)[:] = np.frombuffer(state["states"], np.uint8)
        # A game that has not started cannot be observed.
        has_started = self.states["over"] | (self.states["options"]["count"] > 0)
        self.commands[:] = np.where(has_started, Command.OBSERVE, Command.SKIP)
        self.run()
        self.buffers.statuses.view(np.uint8)[:] = np.frombuffer(state["status"], np.uint8)
        self.policy_states.view(np.uint8)[:] = np.frombuffer(state["policy_states"], np.uint8)
        self.policy_weights[:] = state["policy_weights"]
