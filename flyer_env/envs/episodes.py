"""Games as episodes: the seats, seeds, opponent, rewards and forfeits of every adapter."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding

from flyer_env.bots import (
    GameOrigin,
    Opponent,
    Player,
    PlayerSource,
    get_linear_policy_weights,
    load_player,
    needs_previews,
    reseed_player,
)
from flyer_env.core.driver import Command
from flyer_env.core.event_log import MAX_EVENTS
from flyer_env.core.state import NOBODY
from flyer_env.jit import get_entry_point
from flyer_env.scenario import ScenarioSource
from flyer_env.simulation.actions import validate_action, validate_actions
from flyer_env.simulation.buffers import Observation
from flyer_env.simulation.events import Event, read_event
from flyer_env.simulation.game import Game, GameBase, View, determinise_states, load_position
from flyer_env.simulation.runner import Runner
from flyer_env.simulation.seeds import create_rng_states, validate_seed
from flyer_env.support.errors import FlyerError, IllegalActionError

from .rewards import EpisodeState, compute_rewards
from .settings import ON_ILLEGAL, RESET_OPTIONS, REWARDS, validate_choice, validate_options, validate_seat

MAX_RESET_ATTEMPTS = 100
PLACEHOLDER_ACTION = 0  # The only action in the mask of a game that has no decision.
MIN_GAMES_FOR_THREADS = 128  # A smaller batch finishes before another thread wakes.


class Episodes:
    """A batch of episodes. Between calls, each game is either at a decision of the learner or `over`.

    Each step overwrites `rewards`. Without an opponent the learner plays both sides, and `rewards` are
    those of `seats`.
    """

    def __init__(
        self,
        scenario: ScenarioSource,
        games: int,
        seat: int | None,
        previews: bool,
        reward: str,
        on_illegal: str,
        threads: int = 1,
    ) -> None:
        self.previews = validate_choice("previews", previews, (True, False))
        self._seat = validate_seat(seat)
        self._shaped = validate_choice("reward", reward, REWARDS) == "score"
        self._raises_on_illegal = validate_choice("on_illegal", on_illegal, ON_ILLEGAL) == "raise"
        self._runner = Runner(scenario, games, previews, threads, restart=False)
        self.scenario, self.games = self._runner.scenario, self._runner.games
        self.rngs: dict[int, np.random.Generator] = {}
        self.seeds: dict[int, int] = {}  # Of `rngs`.
        self._episode_states = EpisodeState.zeros(games)
        self._opponent = Opponent(self._runner, self._episode_states["seat"])
        self._origins: dict[int, GameOrigin] = {}
        self._opponent_seed = 0
        self._has_warned = self.ready = self._has_complete_log = False
        self.records_events = False  # For `take_events`.
        self._bind_arrays()

    def _bind_arrays(self) -> None:
        """Bind the views and kernels that refer to other arrays, which copying does not preserve."""
        runner, episode_states = self._runner, self._episode_states
        self.rewards, self.over, self.seats = episode_states["reward"], episode_states["over"], episode_states["seat"]
        self.all_games, self.sides, self._masks = runner.all_games, runner.buffers.side, runner.buffers.mask
        self._scores, self._winners = episode_states["score"], episode_states["winner"]
        self._forfeited, self._option_counts = episode_states["forfeited"], runner.buffers.count
        self._one_action = np.zeros(1, np.int64)
        arguments = (episode_states, runner.buffers.statuses, runner.states["score"], self.scenario.stake, self._shaped)
        self._compute_rewards = partial(get_entry_point(compute_rewards, *arguments, self.all_games), *arguments)
        self._opponent.bind_arrays(self.seats)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_compute_rewards": None, "_episode_states": self._episode_states.tobytes()}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._episode_states = np.frombuffer(bytearray(attributes["_episode_states"]), EpisodeState.dtype)
        self._bind_arrays()

    def get_opponent(self, game: int) -> Player | None:
        """Return the opponent in `game`, or None if the learner plays both sides."""
        return next(iter(self._opponent.get_players([game])), None)

    def set_opponent(self, source: PlayerSource, games: Sequence[int] | None = None) -> None:
        """Load one opponent for `games`, by default all. The driver can play it only if it is the sole opponent."""
        opponent, player = self._opponent, load_player(source)
        get_linear_policy_weights(player, self.scenario.rule_set)  # Raises before any change if it has no weights.
        reseed_player(player, self._opponent_seed)
        opponent.assign_player(player, games, allow_driver=True)
        if opponent.in_python and any(map(needs_previews, opponent.players)) and not self._runner.previews:
            self._runner.add_previews()
            self._bind_arrays()

    def reset(
        self,
        games: np.ndarray,
        seeds: Sequence[int | None] | None = None,
        options: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    ) -> None:
        """Start new episodes in `games`. A sequence of `seeds` or `options` has an item for every game of the batch."""
        if len(games) < self.games:
            self._check_ready()
        if isinstance(options, Sequence):
            starts = dict(enumerate(map(self._parse_options, self._check_length("options", options))))
        else:
            starts = dict.fromkeys(games.tolist(), self._parse_options(options))
        if seeds is not None:
            seeds = [validate_seed(seed) for seed in self._check_length("seed", seeds)]
        for game in games.tolist():
            seed = None if seeds is None else seeds[game]
            if seed is not None or game not in self.rngs:
                self.rngs[game], self.seeds[game] = seeding.np_random(seed)
        self._has_complete_log = False
        for _ in range(MAX_RESET_ATTEMPTS):
            self._runner.commands[:] = Command.SKIP
            for game in games.tolist():
                self._start_game(game, *starts[game])
            if self._opponent.in_python:
                for player in self._opponent.get_players(games):
                    reseed_player(player, self._opponent_seed)
            self._advance_games(games)
            games = games[self.over[games]]
            if not len(games):
                return
        self.ready = False
        raise FlyerError(f"{self.scenario.name} ended {MAX_RESET_ATTEMPTS} times before the learner's first decision")

    def _check_length(self, name: str, values: Sequence[Any]) -> Sequence[Any]:
        if len(values) != self.games:
            raise FlyerError(f"{name} must be one value or {self.games}, one for each game, got {len(values)}")
        return values

    def _parse_options(self, options: Any) -> tuple[int | None, GameBase | None]:
        """Return the seat and the position that reset `options` specify."""
        options = validate_options(options, RESET_OPTIONS)
        seat = validate_seat(options.get("seat", self._seat))
        if options.get("position") is None:
            return seat, None
        position = load_position(options["position"], self.scenario)
        return position.side if seat is None else seat, position

    def _start_game(self, game: int, seat: int | None, position: GameBase | None) -> None:
        """Seed `game`, and set the command that starts it. A `seat` of None is sampled."""
        runner = self._runner
        seat_bits, game_seed, policy_rng_state, opponent_seed = self.rngs[game].bit_generator.random_raw(4).tolist()
        self._opponent_seed = opponent_seed % 2**32  # Some generators accept only 32-bit seeds.
        seat = seat_bits % 2 if seat is None else seat
        self._episode_states[game] = (0, 0, (0, 0), seat, NOBODY, False, False)
        runner.policy_states[game] = (policy_rng_state, self._opponent.in_driver << (1 - seat))
        rng_states = create_rng_states(game_seed, 1)  # As in `Game(scenario, game_seed)`.
        if position is not None:
            runner.put(position, game)
        if isinstance(position, View):  # Not `imagine`, whose RNG states a player can reproduce.
            determinise_states(position, runner.states[game : game + 1], rng_states)
        self._origins[game] = GameOrigin(game_seed, from_position=position is not None)
        runner.states["rng_state"][game] = rng_states[0]
        runner.commands[game] = Command.START if position is None else Command.OBSERVE

    def step(self, actions: Any) -> None:
        """Play an action in every game. A game that is over ignores its action, and gets a reward of 0."""
        self._check_ready()
        games = np.flatnonzero(~self.over)
        self.rewards[:] = 0
        self._step(games, validate_actions(actions, self.games)[games])

    def step_one(self, action: Any, game: int = 0) -> None:
        """Play `action` in one game."""
        if self.over.item(game) or not self.ready:
            raise ResetNeeded("no game is in progress: call reset()")
        self._one_action[0] = validate_action(action)
        self._step(self.all_games[game : game + 1], self._one_action)

    def _check_ready(self) -> None:
        if not self.ready:
            raise ResetNeeded("no games are in progress: call reset()")

    def _step(self, games: np.ndarray, actions: np.ndarray) -> None:
        if self._runner.submit(games, actions):
            illegal_games, message = self._runner.find_illegal_actions(games, actions)
            if self._raises_on_illegal:
                raise IllegalActionError(message)
            if not self._has_warned:
                warnings.warn(f"an illegal action forfeits the game; use the action mask. {message}", stacklevel=4)
                self._has_warned = True
            self._forfeit(illegal_games)
            games = np.setdiff1d(games, illegal_games)
        self._advance_games(games)

    def _forfeit(self, games: np.ndarray) -> None:
        """End `games` as losses for the acting side. This is the default, since library checkers ignore the mask."""
        episode_states, losers = self._episode_states, self.sides[games]
        result = np.where(losers == self.seats[games], -1, 1)
        # A shaped forfeit also loses the whole stake, so that its return never exceeds that of continuing.
        self.rewards[games] = result + self._shaped * (result - episode_states["lead"][games])
        episode_states["winner"][games] = 1 - losers
        episode_states["forfeited"][games] = self.over[games] = True

    def _advance_games(self, games: np.ndarray) -> None:
        """Execute the commands of `games`, play the opponent's turns, and compute the rewards."""
        runner, opponent, pending = self._runner, self._opponent, games
        # If the opponent raises, its decision stays pending, and the learner must not take it.
        self.ready = False
        while True:
            if len(pending) >= MIN_GAMES_FOR_THREADS:
                runner.run()
            else:
                runner.run_on_this_thread()
            if not (opponent.in_python and len(pending := opponent.submit_actions(pending, self._origins.__getitem__))):
                break
        if self._compute_rewards(games):
            self._observe_final_states(np.flatnonzero(self.over & ~self._episode_states["forfeited"]))
        self.ready = True

    def _observe_final_states(self, finished: np.ndarray) -> None:
        """Observe the `finished` games from the learner's side, whichever side acted last."""
        runner = self._runner
        runner.states["current_frame"]["side"][finished] = self.seats[finished]
        runner.commands[:] = Command.SKIP
        runner.commands[finished] = Command.OBSERVE
        runner.run_on_this_thread()

    def observe_all(self) -> Observation:
        """Return the observations of all games, as new arrays with a leading axis."""
        return self._runner.buffers.observe_all(self.previews)

    def observe_one(self, game: int) -> Observation:
        """Return the observation of one game, as new arrays."""
        return self._runner.buffers.observe_one(game, self.previews)

    def get_masks(self) -> np.ndarray:
        """Return a new (games, actions) array of each game's `get_mask`."""
        masks = self._masks & ~self.over[:, None]
        masks[:, PLACEHOLDER_ACTION] |= self.over | (self._option_counts == 0)
        return masks

    def get_mask(self, game: int) -> np.ndarray:
        """Return a new mask that is never empty, since a softmax over an empty mask is NaN."""
        if self.over.item(game) or not self._option_counts.item(game):
            return np.arange(self._masks.shape[1]) == PLACEHOLDER_ACTION
        return self._masks[game].copy()

    def get_info(self, game: int) -> dict[str, Any]:
        """Return one game's `info`, which has the same keys, types and shapes at every step."""
        return {
            "action_mask": self.get_mask(game).view(np.int8),
            "seat": self.seats.item(game),
            "winner": self._winners.item(game),
            "score": self._scores[game].copy(),
            "illegal_action": self._forfeited.item(game),
        }

    def get_batched_info(self) -> dict[str, np.ndarray]:
        """Return the `info` of all games, as new arrays with a leading axis."""
        return {
            "action_mask": self.get_masks().view(np.int8),
            "seat": self.seats.astype(int),
            "winner": self._winners.astype(int),
            "score": self._scores.copy(),
            "illegal_action": self._forfeited.copy(),
        }

    def take_events(self) -> list[Event] | None:
        """Return the events since the previous call, or None if they were not recorded, as after a reset."""
        log = self._runner.event_log[0]
        is_complete = self._has_complete_log and log.recording and log.written <= MAX_EVENTS
        records = log.events[: log.written].tolist() if is_complete else None
        log.recording, log.written, self._has_complete_log = self.records_events, 0, True
        return None if records is None else [read_event(self.scenario, event) for event in records]

    def copy_game(self, index: int) -> Game:
        """Return a copy of the game at `index`."""
        if not self.rngs:
            raise ResetNeeded("there is no game yet: call reset()")
        game = self._runner.copy_game(index)
        game.previews = self.previews
        return game
