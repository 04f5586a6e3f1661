"""Calls to players, which turn an exception or an illegal action into a reproducible `PlayerError`."""

import inspect
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from flyer_env.schema.text import format_value
from flyer_env.simulation import ACTION_COUNT, Game, Runner
from flyer_env.simulation.actions import format_illegal_action, validate_action, validate_actions
from flyer_env.support.errors import FlyerError, IllegalActionError, PlayerError

from .player import DecisionBatch, Player, get_player_name, unwrap_player

PLAYER_EXCEPTIONS = (Exception, SystemExit)  # A bot must not end its host's process, but Ctrl-C still may.


class GameOrigin(NamedTuple):
    """How a game started: as `Game(scenario, seed)`, or from a position with dice seeded by `seed`."""

    seed: int | None
    from_position: bool = False
    actions: Sequence[int] = ()  # The actions played since the start, if they were recorded.


def describe_failure(error: BaseException, file: str | None) -> str:
    """Format `error` with the innermost line of `file` in its traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in reversed(frames) if frame.filename == file), None)
    location = f" ({frame.filename}, line {frame.lineno})" if frame else ""
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg} ({error.filename}, line {error.lineno})"
    if isinstance(error, FlyerError):
        return f"{error}{location}"
    return ": ".join(filter(None, (type(error).__name__, str(error)))) + location


def get_code_object(function: Any) -> Any:
    """Return the code object of `function` without its decorators, or None if it is not written in Python."""
    return getattr(inspect.unwrap(function), "__code__", None)


def _build_player_error(
    player: Player, method: str, game: Game, origin: GameOrigin, fault: BaseException | str
) -> PlayerError:
    """Build the error for `fault`, which is an exception from `method` or a description of an illegal action."""
    code = get_code_object(getattr(unwrap_player(player), method))
    if isinstance(fault, str):
        location = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
        summary = f"played an illegal move: {fault}{location}"
    else:
        summary = f"failed: {describe_failure(fault, code and code.co_filename)}"
    origin_parts = ["from a position"] * origin.from_position + [f"seed {origin.seed}"] * (origin.seed is not None)
    message = (
        f"the player {get_player_name(player)} {summary}\n"
        f"It was side {'AB'[game.side]}'s decision {game.decision!r} in round {game.round} "
        f"of {', '.join([game.scenario.name, *origin_parts])}."
    )
    if len(origin.actions):
        message += f"\nTo get there, step Game(scenario, seed={origin.seed}) through {list(origin.actions)}"
    error = PlayerError(message)
    error.seed, error.game = origin.seed, game.clone()
    return error


def request_action(player: Player, game: Game, get_origin: Callable[[], GameOrigin]) -> int:
    """Return a legal action from `player`, or raise `PlayerError`. `game` is not modified."""
    if game.over:
        raise IllegalActionError("the game is over")
    try:
        returned = player.act(game.view())
    except PLAYER_EXCEPTIONS as error:
        raise _build_player_error(player, "act", game, get_origin(), error) from error
    try:
        action, mask = validate_action(returned), game.mask
    except IllegalActionError:
        fault = f"it returned {format_value(returned)}, not an option's `action`"
    else:
        if action < ACTION_COUNT and mask[action]:
            return action
        fault = format_illegal_action(returned, game.decision, mask)
    raise _build_player_error(player, "act", game, get_origin(), fault)


def request_actions(
    player: Player,
    runner: Runner,
    games: np.ndarray,
    get_origin: Callable[[int], GameOrigin],
    draws: np.ndarray | None = None,
) -> np.ndarray:
    """Request an action for each of `games`, submit the actions to `runner`, and return them.

    A player with `act_batch` is called once, with `draws` as `DecisionBatch.draws`.
    """
    act_batch = getattr(player, "act_batch", None)
    if act_batch is None:
        requests = (request_action(player, runner.copy_game(i), partial(get_origin, i)) for i in games.tolist())
        runner.submit(games, actions := np.array([*requests], np.int64))
        return actions

    def call_player(rows: slice) -> np.ndarray:
        indices, row_draws = games[rows], None if draws is None else draws[rows]
        choices = DecisionBatch(runner.scenario, runner.buffers, indices, row_draws, runner.states["round"][indices])
        return validate_actions(act_batch(choices), len(choices.games))

    def build_error(game: int, fault: BaseException | str) -> PlayerError:
        return _build_player_error(player, "act_batch", runner.copy_game(game), get_origin(game), fault)

    try:
        actions = call_player(slice(None))
    except PLAYER_EXCEPTIONS as error:
        for row, game in enumerate(games.tolist()):  # Retry each game alone, to find the one that fails.
            try:
                call_player(slice(row, row + 1))
            except PLAYER_EXCEPTIONS as game_error:
                raise build_error(game, game_error) from game_error
        raise build_error(int(games[0]), error) from error
    if runner.submit(games, actions):
        game = int(runner.find_illegal_actions(games, actions)[0][0])
        action, decision = actions[games == game][0], runner.copy_game(game).decision
        raise build_error(game, format_illegal_action(action, decision, runner.buffers.mask[game]))
    return actions


def reseed_player(player: Player, seed: int) -> None:
    """Call the player's `seed` method, if it has one, so that an episode or a set of games is reproducible."""
    if callable(method := getattr(player, "seed", None)):
        try:
            method(seed)
        except PLAYER_EXCEPTIONS as error:
            code = get_code_object(method)
            failure = describe_failure(error, code and code.co_filename)
            raise PlayerError(f"the player {get_player_name(player)} failed in seed({seed}): {failure}") from error
