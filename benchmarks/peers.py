"""Reference steppers: C++ backgammon from other libraries, the fastest masked two-player dice games we found."""

import envpool
import numpy as np
import pyspiel
from timing import Stepper, build_stepper, sample_legal_actions


def create_envpool_stepper(envs: int = 1024) -> Stepper:
    """Return a stepper for `envs` EnvPool games on one thread."""
    pool = envpool.make("Backgammon-v1", env_type="gymnasium", num_envs=envs, num_threads=1, seed=0)
    rng, info = np.random.default_rng(0), pool.reset()[1]

    def step(actions: np.ndarray) -> None:
        nonlocal info
        info = pool.step(actions)[-1]

    return build_stepper(envs, lambda: sample_legal_actions(info["legal_action_mask"], rng).astype(np.int32), step)


def create_openspiel_stepper() -> Stepper:
    """Return a stepper for one OpenSpiel game. A step covers a move, dice, observation and legal actions."""
    game, rng = pyspiel.load_game("backgammon"), np.random.default_rng(0)
    state, legal = game.new_initial_state(), [0]

    def step(uniform_samples: list[float]) -> list[float]:
        nonlocal state, legal
        state.apply_action(legal[int(uniform_samples[0] * len(legal))])
        if state.is_terminal():
            state = game.new_initial_state()
        while state.is_chance_node():
            rolls = state.legal_actions()
            state.apply_action(rolls[int(uniform_samples[1] * len(rolls))])
        legal = state.legal_actions()
        return state.observation_tensor()

    return build_stepper(1, lambda: rng.random(2).tolist(), step)
