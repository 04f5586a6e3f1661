"""A player cannot generate a real game's dice or hidden state by guessing its seed."""

import json

import numpy as np
import pytest
from helpers.envs import DUEL, create_game_at, make_env

from flyer_agents.servers.stdio import Server
from flyer_env import Batch, Game, load_player
from flyer_env.bots import search
from flyer_env.core.rng import RNG_INCREMENT
from flyer_env.simulation.seeds import create_imagined_rng_states, create_rng_states

POSITION = {"scenario": DUEL, "round": 2, "units": {"A3": {"at": [18, 15]}}}
# SeedSequence gives the last three the same entropy as seed 0 with a spawn key of (1,), (0, 1) or (1, 1).
SEEDS = [*range(8), 2**64 - 1, 1 << 128, 1 << 160, (1 << 128) + (1 << 160)]


def get_rng_state(game):
    return int(game.to_dict()["dice"], 16)


def assert_disjoint_sequences(first_states, second_states):
    """Assert that no RNG state reaches a state of the other group within a million draws."""
    inverse_stride = pow(int(RNG_INCREMENT), -1, 2**64)
    for first in first_states:
        for second in second_states:
            assert 10**6 < (int(first) - int(second)) * inverse_stride % 2**64 < 2**64 - 10**6


def create_real_games(seed):
    env, server = make_env(), Server()
    env.reset(seed=seed)
    games = [Game(DUEL, seed), *map(Batch(DUEL, 3, seed).game, range(3)), env.unwrapped.game]
    if seed < 2**64:
        assert server.handle_request(json.dumps({"command": "new", "scenario": DUEL, "seed": seed}).encode())["ok"]
        games += [server.game, Game.from_dict(POSITION | {"seed": seed})]
    return games


def test_imagined_dice_are_independent_of_real_games_with_any_seed():
    view = Game.from_dict(POSITION | {"seed": 0}).view()
    imagined = [view.imagine(seed) for seed in SEEDS]
    for seed in (0, 1, [0, 1, 2]):
        imagined += map(Batch.from_position(view, 3, seed).game, range(3))
    real = [game for seed in SEEDS for game in create_real_games(seed)]
    assert_disjoint_sequences([*map(get_rng_state, imagined)], [*map(get_rng_state, real)])


def test_search_rollouts_are_independent_of_real_games_with_the_same_seed(monkeypatch):
    recorded_states, compute_leads = [], search.compute_rollout_leads

    def record_rng_states(view, actions, rng_states, *arguments):
        recorded_states.extend(rng_states)
        return compute_leads(view, actions, rng_states, *arguments)

    monkeypatch.setattr(search, "compute_rollout_leads", record_rng_states)
    load_player("search", seed=0).act(Game.from_dict(POSITION | {"seed": 0}).view())
    assert recorded_states
    assert_disjoint_sequences(recorded_states, [*map(get_rng_state, create_real_games(0))])


def test_imagine_cannot_reproduce_the_hidden_state_that_an_env_samples_for_a_view():
    view, env = create_game_at("order", min_round=2, skip=3).view(), make_env()
    match_count = 0
    for seed in range(20):
        env.reset(seed=seed, options={"position": view})
        game_seed = env.unwrapped._episodes._origins[0].seed
        match_count += view.imagine(game_seed).to_dict()["units"] == env.unwrapped.game.to_dict()["units"]
    assert match_count < 15


@pytest.mark.parametrize("seed", [0, 7, 2**70])
def test_a_seed_gives_a_real_game_the_same_dice_as_in_stored_datasets(seed):
    expected = np.random.SeedSequence(seed).generate_state(3, np.uint64)
    assert create_rng_states(seed, 3).tolist() == expected.tolist()
    assert not set(create_imagined_rng_states(seed, 3)) & set(expected)
