"""Opponents and comparisons for the tests of the adapters."""

import gymnasium
import numpy as np
import torch

from flyer_agents.policy.network import NetworkShape, OptionNetwork
from flyer_agents.policy.player import PolicyPlayer
from flyer_env import Game, load_player
from flyer_env.rules import get_rule_set

ENV_ID = "flyer_env:Flyer-v0"
DUEL = "sortie/duel"


class LastOption:
    """A deterministic player with `act` but no `act_batch`."""

    def __init__(self):
        self.calls = 0

    def act(self, view):
        self.calls += 1
        return view.options()[-1].action


def create_untrained_policy(temperature=1.0, width=16):
    with torch.random.fork_rng():
        torch.manual_seed(0)
        rules = get_rule_set("sortie")
        network = OptionNetwork(NetworkShape.for_rules(rules, width, width), rules)
    return PolicyPlayer(network, temperature=temperature)


OPPONENTS = {
    "random": lambda: "random",
    "scripted": lambda: "scripted",
    "policy": create_untrained_policy,
    "act only": LastOption,
}


def make_env(**settings):
    return gymnasium.make(ENV_ID, **{"scenario": DUEL, "on_illegal": "raise"} | settings)


def make_vector_env(games, **settings):
    return gymnasium.make_vec(ENV_ID, games, **{"scenario": DUEL, "on_illegal": "raise"} | settings)


def sample_legal_actions(rng, masks):
    return (rng.random(masks.shape) + masks).argmax(axis=-1)


def play_to_end(env, seed=0):
    """Play random legal actions to the end of the episode, and return each step's results."""
    rng, steps = np.random.default_rng(seed), []
    while not (steps and steps[-1][2]):
        steps.append(env.step(sample_legal_actions(rng, env.unwrapped.action_masks())))
    return steps


def create_game_at(decision, min_round=1, scenario=DUEL, skip=0):
    """Return a game at the first `decision` in or after `min_round`, or `skip` decisions later."""
    game, player = Game(scenario, seed=0), load_player("random", seed=0)
    while game.round < min_round or game.decision != decision:
        game.step(player.act(game.view()))
    for _ in range(skip):
        game.step(player.act(game.view()))
    return game


def assert_equal(first, second, path=""):
    """Assert equal values and dtypes, recursing into dicts, sequences and object arrays."""
    if isinstance(first, dict):
        assert first.keys() == second.keys(), path
        for key in first:
            assert_equal(first[key], second[key], f"{path}/{key}")
    elif isinstance(first, list | tuple) or getattr(first, "dtype", None) == np.dtype(object):
        for index, pair in enumerate(zip(first, second, strict=True)):
            assert_equal(*pair, f"{path}/{index}")
    else:
        assert np.asarray(first).dtype == np.asarray(second).dtype, path
        assert np.array_equal(first, second), path


def find_arrays(value):
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value]
    parts = value.values() if isinstance(value, dict) else value if np.iterable(value) else ()
    return [array for part in parts for array in find_arrays(part)]
