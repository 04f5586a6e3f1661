"""A batch of games between two players."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flyer_env import Player, Scenario
from flyer_env.bots import (
    GameOrigin,
    Opponent,
    RandomPlayer,
    get_linear_policy_weights,
    has_shipped_weights,
    needs_previews,
    select_linear_policy_actions,
)
from flyer_env.simulation import Command, Runner, create_rng_states


class Outcomes(NamedTuple):
    """The result of each game, for the first player."""

    points: np.ndarray  # 1, 0.5 or 0.
    lead: np.ndarray  # In the game's own score.


def is_compiled(player: Player) -> bool:
    """Return whether `player` is a built-in that cannot fail and spends little time in Python."""
    return type(player) is RandomPlayer or has_shipped_weights(player)


class Games:
    """Games in which the first player has seat `seats[i]`, and the dice are those of `Game(scenario, seeds[i])`.

    Unless `keep_actions` is set, the driver plays a linear policy itself. The games are the same either way.
    """

    def __init__(
        self,
        scenario: Scenario,
        players: Sequence[Player],
        seats: np.ndarray,
        seeds: Sequence[int],
        keep_actions: bool = False,
        previews: bool = False,
    ) -> None:
        self.players, self.seats, self.seeds = players, np.asarray(seats, np.int64), seeds
        self._action_history: list[np.ndarray] = []
        # The error of a player that may fail lists every action, so the driver must not play any.
        allow_driver = not keep_actions and all(map(is_compiled, players))
        weights = [get_linear_policy_weights(player, scenario.rule_set) for player in players]
        linear_weights = [array for array in weights if array is not None]
        self._stacked_weights = np.stack(linear_weights) if len(linear_weights) == 2 else None
        # The driver holds one set of weights.
        in_driver = [allow_driver and array is not None and array is linear_weights[0] for array in weights]
        previews = previews or any(needs_previews(players[index]) and not in_driver[index] for index in range(2))
        self.runner = runner = Runner(scenario, len(seeds), previews, threads=1, restart=False)
        runner.states["rng_state"] = rng_states = create_rng_states(seeds, runner.games)
        runner.policy_states["rng_state"] = ~rng_states + self.seats.astype(np.uint64)
        self._opponents = Opponent(runner, 1 - self.seats), Opponent(runner, self.seats)
        for index, opponent in enumerate(self._opponents):
            opponent.assign_player(players[index], allow_driver=in_driver[index])
        runner.commands[:] = Command.START
        runner.run()

    def submit_actions(self) -> bool:
        """Set each unfinished game's next action as its command. Return False if all games are over."""
        runner, actions = self.runner, np.full(self.runner.games, Command.SKIP, np.int8)
        if not runner.buffers.count.any():
            return False
        if self._stacked_weights is not None:
            select_linear_policy_actions(runner, self.seats, self._stacked_weights, actions)
        else:
            for opponent in self._opponents:
                if opponent.in_python:
                    games = opponent.submit_actions(runner.all_games, self._get_origin)
                    actions[games] = runner.commands[games]
        runner.commands[:] = actions
        self._action_history.append(actions)
        return True

    def play_to_end(self) -> "Games":
        """Play every game to its end, and return self."""
        while self.submit_actions():
            self.runner.run()
        return self

    def _get_origin(self, game: int) -> GameOrigin:
        return GameOrigin(int(self.seeds[game]), actions=[int(step[game]) for step in self._action_history])

    def get_actions(self) -> list[np.ndarray]:
        """Return each game's actions. They omit those that the driver played, unless `keep_actions` is set."""
        by_game = np.array(self._action_history, np.int8).reshape(-1, self.runner.games).T
        return [actions[actions != Command.SKIP] for actions in by_game]

    def get_outcomes(self) -> Outcomes:
        """Return the results of the games, which must be over."""
        winner, score = self.runner.states["winner"], self.runner.states["score"]
        points = np.where(winner < 0, 0.5, winner == self.seats)
        return Outcomes(points, (score[:, 0] - score[:, 1]) * (1 - 2 * self.seats))


def play_games(scenario: Scenario, players: Sequence[Player], seats: np.ndarray, seeds: Sequence[int]) -> Outcomes:
    """Play `Games(scenario, players, seats, seeds)` to the end, and return the results."""
    return Games(scenario, players, seats, seeds).play_to_end().get_outcomes()
