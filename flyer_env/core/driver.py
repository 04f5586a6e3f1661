"""The compiled loop that steps a batch of games of any rule set."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

import numpy as np

from flyer_env.jit import (
    JIT_OPTIONS,
    Byte,
    NoAliasCompiler,
    Record,
    announce_compilation,
    build_kernel,
    expanded,
    has_bit,
    prefetch_record,
)

from .board import finish_if_wiped_out
from .event_log import EventLog
from .limits import ACTION_COUNT
from .linear_policy import LinearPolicy, PolicyState, select_best_option
from .rng import sample_uniform
from .state import NOBODY, LegalActions, ScenarioData, State

ILLEGAL_ACTION = 1  # The driver's return code; otherwise it returns 0.


class Command(IntEnum):
    """What the driver accepts in place of an action."""

    SKIP = -1  # Leave the game and its outputs unchanged.
    START = -2  # Start a new game from the current RNG state.
    OBSERVE = -3  # Write the outputs without advancing the game.
    RESUME = -4  # With no legal actions listed, continue from the top of the step stack.


class DriverFlag(IntEnum):
    """The bits of the driver's `flags`."""

    OBSERVE = 1  # Write the game, unit and objective features.
    PREVIEW = 2  # Write the army summaries and the previews.
    RESTART = 4  # Start a new game as soon as one ends.


class StepResult(Record):
    """The outcome of one game's step, and its next decision."""

    reward: Annotated[list[float], 2]
    lead_change: float  # Change in side 0's lead, as a fraction of the stake.
    dice_residual: float  # Side 0's gain from the dice minus its expectation, on the same scale.
    count: int
    side: Byte
    decision: Byte
    winner: Byte
    done: bool
    mask: Annotated[list[Byte], ACTION_COUNT]
    actions: Annotated[list[Byte], ACTION_COUNT]  # The first `count` are the legal actions.


class RuleKernels(NamedTuple):
    """A rule set's compiled functions. Each takes `game` and `scenario`, and then the arguments noted."""

    start_game: Callable[..., None]  # (log): resets the state and pushes the first step.
    execute_step: Callable[..., None]  # (log, workspace): resolves `game.current_frame`, or lists its options.
    apply_action: Callable[..., None]  # (log, workspace, option index)
    observe_state: Callable[..., None]  # (workspace, game features, unit features, objective features)
    summarise_armies: Callable[..., None]  # (workspace, summary): called after `observe_state`.
    write_previews: Callable[..., None]  # (workspace, rows): called only when there are options.


class DriverContext(NamedTuple):
    """What all the games of one driver call share. Each array holds one record."""

    scenario: np.ndarray
    log: np.ndarray
    workspace: np.ndarray
    policy: LinearPolicy


class DriverOutputs(NamedTuple):
    """The record arrays that the driver writes, each indexed by game."""

    results: np.ndarray
    game: np.ndarray
    units: np.ndarray
    objectives: np.ndarray
    summary: np.ndarray
    previews: np.ndarray


@expanded
def _find_option(options: LegalActions, action: int) -> int:
    """Return the index of `action` among the options, or their count if it is illegal."""
    option = 0
    while option < options.count and options.actions[option] != action:
        option += 1
    return option


@expanded
def _pop_step(game: State) -> None:
    game.depth -= 1
    top, frame = game.stack[game.depth], game.current_frame
    frame.step, frame.side, frame.actor = top.step, top.side, top.actor
    frame.target, frame.weapon, frame.mode = top.target, top.weapon, top.mode


@expanded
def _write_decision(game: State, result: StepResult) -> None:
    options, frame = game.options, game.current_frame
    result.side, result.decision, result.count = frame.side, frame.step if options.count else 0, options.count
    for action in range(ACTION_COUNT):
        result.mask[action] = False
    for option in range(options.count):
        result.mask[options.actions[option]], result.actions[option] = True, options.actions[option]


def _build_rule_kernel(function: Callable[..., Any], rules: str, *callees: Callable[..., None]) -> Any:
    # Without the rule set's name, two rule sets cached by separate processes would share their symbols.
    function.__qualname__ = f"{function.__name__}_{rules}"
    return build_kernel(function, [callee.__module__ for callee in callees], NoAliasCompiler, **JIT_OPTIONS)


def build_preparer(rules: str, fill_data: Callable[..., None]) -> Callable[[np.ndarray], None]:
    """Build a kernel that calls `fill_data` on the one `ScenarioData` record of an array."""

    def prepare_scenario(scenario_array: np.ndarray) -> None:
        fill_data(scenario_array[0])

    return _build_rule_kernel(prepare_scenario, rules, fill_data)


def build_driver(rules: str, kernels: RuleKernels) -> Callable[..., int]:
    """Build `step_games` for the rule set named `rules`. It compiles on its first call."""
    start_game, execute_step, apply_action, observe_state, summarise_armies, write_previews = kernels

    @expanded
    def advance_game(
        game: State, context: DriverContext, result: StepResult, action: int, option: int, flags: int
    ) -> None:
        """Apply `option` or a command, and then every forced decision, up to the next with two or more options."""
        scenario: ScenarioData = context.scenario[0]
        log: EventLog = context.log[0]
        workspace, options = context.workspace[0], game.options
        result.done, result.winner = False, NOBODY
        result.reward[0] = result.reward[1] = result.lead_change = 0
        is_starting, next_option, lead = action == Command.START, option, game.score[0] - game.score[1]
        while action != Command.OBSERVE:
            if is_starting:
                start_game(game, scenario, log)
                is_starting = False
            elif options.count:
                apply_action(game, scenario, log, workspace, next_option)
            else:
                _pop_step(game)
                execute_step(game, scenario, log, workspace)
                if options.count > 1:
                    break
                if options.count == 1:
                    next_option = 0
                    continue
            options.count = 0
            if not game.over:
                finish_if_wiped_out(game, log)
            if game.over:
                if result.done:  # The restarted game ended before its first decision.
                    break
                result.done, result.winner = True, game.winner
                result.lead_change = (game.score[0] - game.score[1] - lead) / scenario.stake
                if game.winner != NOBODY:
                    result.reward[game.winner], result.reward[1 - game.winner] = 1, -1
                if not flags & DriverFlag.RESTART:
                    break
                is_starting = True
        if action >= 0 and not result.done:
            result.lead_change = (game.score[0] - game.score[1] - lead) / scenario.stake

    @expanded
    def select_policy_option(game: State, context: DriverContext, state: PolicyState) -> int:
        """Return the index of the option that the linear policy scores highest."""
        policy = context.policy
        write_previews(game, context.scenario[0], context.workspace[0], policy.rows)
        state.rng_state, tie_break = sample_uniform(state.rng_state)
        weights, count = policy.weights[game.current_frame.step], game.options.count
        return select_best_option(policy.features, count, weights, policy.role_column, policy.scores, tie_break)

    @expanded
    def write_outputs(game: State, context: DriverContext, outputs: DriverOutputs, index: int, flags: int) -> None:
        """Write the next decision of game `index`, and the features that `flags` select."""
        scenario, workspace, result = context.scenario[0], context.workspace[0], outputs.results[index]
        for option in range(game.options.count if flags & DriverFlag.PREVIEW else 0):
            prefetch_record(outputs.previews[index][option])
        _write_decision(game, result)
        result.dice_residual, workspace.dice_residual = workspace.dice_residual / scenario.stake, 0
        if flags & DriverFlag.OBSERVE:
            observe_state(
                game, scenario, workspace, outputs.game[index], outputs.units[index], outputs.objectives[index]
            )
        if flags & DriverFlag.PREVIEW:
            summarise_armies(game, scenario, workspace, outputs.summary[index])
            if game.options.count:
                write_previews(game, scenario, workspace, outputs.previews[index])

    def step_games(
        games: np.ndarray,
        actions: np.ndarray,
        context: DriverContext,
        outputs: DriverOutputs,
        start: int,
        stop: int,
        flags: int,
    ) -> int:
        """Step `games[start:stop]`, each to its next decision that the linear policy does not take.

        Returns `ILLEGAL_ACTION` at the first illegal action, leaving that game and the later ones unchanged.
        """
        for index in range(start, stop):
            game, action, policy_state = games[index], actions[index], context.policy.policy_states[index]
            if action == Command.SKIP:
                continue
            if index + 1 < stop:
                prefetch_record(games[index + 1])
            option = _find_option(game.options, action) if action >= 0 else 0
            if action >= 0 and option == game.options.count:
                return ILLEGAL_ACTION
            while True:
                advance_game(game, context, outputs.results[index], action, option, flags)
                if not (game.options.count and has_bit(policy_state.sides, game.current_frame.side)):
                    break
                option = select_policy_option(game, context, policy_state)
                action = game.options.actions[option]
            write_outputs(game, context, outputs, index, flags)
        return 0

    driver = _build_rule_kernel(step_games, rules, *kernels)
    announce_compilation(driver, f"the {rules} rules")
    return driver
