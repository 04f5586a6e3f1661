"""Many games of one scenario, stepped together."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from flyer_env.core.driver import Command
from flyer_env.core.state import NOBODY
from flyer_env.scenario import ScenarioSource
from flyer_env.support.errors import FlyerError, IllegalActionError
from flyer_env.support.names import DEFAULT_SCENARIO

from .actions import validate_actions
from .buffers import Observation
from .game import Game, PositionSource, View, determinise_states, load_position
from .runner import Runner
from .seeds import create_imagined_rng_states, create_rng_states

GameSelection = ArrayLike | slice


class Batch:
    """Many games of one scenario. Each step overwrites its arrays, so copy any that you keep.

    With one `seed`, game 0 equals `Game(scenario, seed)`. With a seed for each game, game i equals
    `Game(scenario, seed[i])`. Finished games restart if `restart` is true, and otherwise keep an empty mask.
    """

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        games: int = 1024,
        seed: int | Iterable[int] | None = None,
        previews: bool = True,
        threads: int = 1,
        restart: bool = True,
    ) -> None:
        self._attach_runner(Runner(scenario, games, previews, threads, restart))
        self.reset(seed)

    @classmethod
    def from_position(
        cls,
        position: PositionSource,
        games: int = 1024,
        seed: int | Iterable[int] | None = None,
        previews: bool = True,
        threads: int = 1,
    ) -> Self:
        """Create a batch for rollouts from `position`, as `fill` does. Its finished games do not restart."""
        position = load_position(position)
        batch = cls(position.scenario, games, 0, previews, threads, restart=False)
        batch.fill(position, seed)
        return batch

    def _attach_runner(self, runner: Runner) -> None:
        """Expose the runner's outputs. The runner is private because its methods validate nothing."""
        self._runner = runner
        self.scenario, self.games, self.previews = runner.scenario, runner.games, runner.previews
        self.threads, self.restart = runner.threads, runner.restart
        self.buffers = buffers = runner.buffers
        self.mask, self.side, self.decision = buffers.mask, buffers.side, buffers.decision
        self.reward, self.done, self.winner = buffers.reward, buffers.done, buffers.winner
        self.states = runner.states.view()
        self.states.flags.writeable = False
        self._dense_previews: np.ndarray | None = None
        self._observation: Observation | None = None

    def _run_commands(self) -> None:
        self._observation = None
        self._runner.run()

    def reset(self, seed: int | Iterable[int] | None = None) -> None:
        """Restart every game, with one `seed` or one for each game."""
        self._runner.states["rng_state"] = create_rng_states(seed, self.games)
        self._runner.commands[:] = Command.START
        self._run_commands()

    def fill(self, position: PositionSource, seed: int | Iterable[int] | None = None) -> None:
        """Replace every game with an independent `position.imagine(...)`. `seed` is as for `reset`."""
        runner, position = self._runner, load_position(position, self.scenario)
        rng_states = create_imagined_rng_states(seed, self.games)
        runner.put(position, slice(None))
        determinise_states(position, runner.states, rng_states)
        runner.commands[:] = Command.OBSERVE
        self._run_commands()

    def put(self, position: PositionSource, games: GameSelection) -> None:
        """Replace `games` (a boolean mask or indices) with exact copies of `position`, dice included."""
        runner, position = self._runner, load_position(position, self.scenario)
        if isinstance(position, View):
            raise FlyerError("position is a View, which has no dice or hidden state; pass view.imagine(seed)")
        indices = self._select_games("games", games)
        runner.put(position, indices)
        runner.commands[:] = Command.SKIP
        runner.commands[indices] = Command.OBSERVE
        self._run_commands()

    def step(self, actions: ArrayLike, where: GameSelection | None = None) -> None:
        """Play one action in each game. If any action is illegal, no game changes.

        Args:
            actions: One action for each selected game.
            where: A boolean mask or distinct indices. The default selects every game.
        """
        runner = self._runner
        games = runner.all_games if where is None else self._select_games("where", where)
        actions = validate_actions(actions, len(games))
        if runner.submit(games, actions):
            raise IllegalActionError(runner.find_illegal_actions(games, actions)[1])
        if len(games) < self.games:
            self._clear_skipped_results()
        self._run_commands()

    def _select_games(self, parameter_name: str, selection: Any) -> np.ndarray:
        """Convert a boolean mask, a slice or distinct indices to contiguous, non-negative indices."""
        expected = f"{parameter_name} must be a boolean mask of length {self.games}, or distinct indices"
        try:
            indices = self._runner.all_games[selection].ravel()
        except (IndexError, TypeError, ValueError, OverflowError) as error:
            raise FlyerError(f"{expected}: {error}") from None
        counts = np.bincount(indices, minlength=1)
        if counts.max() > 1:
            raise FlyerError(
                f"{expected}, got index {counts.argmax()} {counts.max()} times; convert a 0/1 mask with .astype(bool)"
            )
        return indices

    def _clear_skipped_results(self) -> None:
        """Clear the previous step's results of the games in progress that have no action in this step."""
        statuses = self.buffers.statuses
        skipped = (self._runner.commands == Command.SKIP) & (self.buffers.count > 0)
        statuses["winner"][skipped] = NOBODY
        for field in ("done", "reward", "lead_change", "dice_residual"):
            statuses[field][skipped] = 0

    def remove_previews(self) -> None:
        """Stop computing previews. The arrays are replaced, so earlier references to them are stale."""
        self._runner.remove_previews()
        self._attach_runner(self._runner)

    def game(self, index: int) -> Game:
        """Return a copy of one game."""
        return self._runner.copy_game(index)

    @property
    def observation(self) -> Observation:
        """`Game.observe` with a leading axis. Previews are expanded to one row for each action on first access."""
        if self._observation is None:
            self._observation = self.buffers.arrays | {"terrain": self.buffers.terrain[self.side]}
            if self.previews:
                self._observation["previews"] = self._dense_previews = self.buffers.build_dense_previews(
                    self._dense_previews
                )
        return self._observation

    @property
    def score(self) -> np.ndarray:
        """(games, 2) scores of the games in progress."""
        return self.states["score"].copy()

    def __getstate__(self) -> dict[str, Any]:
        return self._runner.__getstate__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        runner = Runner.__new__(Runner)
        runner.__setstate__(state)
        self._attach_runner(runner)
