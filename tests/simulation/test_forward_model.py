"""Starting batches and episodes from a position."""

import json
import pickle

import numpy as np
import pytest
from helpers.envs import DUEL, assert_equal, create_game_at, make_env, play_to_end, sample_legal_actions
from helpers.random_games import iterate_decisions

from flyer_env import Batch, FlyerError, Game


@pytest.fixture
def hidden_orders_game():
    """Return a game in which each side has given an order that the other has not seen."""
    game = create_game_at("order", min_round=2, skip=3)
    assert game.decision == "order"
    return game


def test_from_position_with_a_seed_list_equals_imagine(hidden_orders_game):
    seeds = [4, 9, 4]
    batch = Batch.from_position(hidden_orders_game.view(), 3, seeds)
    for index, seed in enumerate(seeds):
        assert pickle.dumps(batch.game(index)) == pickle.dumps(hidden_orders_game.view().imagine(seed))
        assert_equal({key: array[index] for key, array in batch.observation.items()}, hidden_orders_game.observe())


def test_each_game_has_its_own_dice_and_hidden_state(hidden_orders_game):
    batch, own_side = Batch.from_position(hidden_orders_game, 200, seed=0), hidden_orders_game.side
    while batch.decision[0] == hidden_orders_game.scenario.rule_set.decisions.index("order"):
        batch.step(batch.mask.argmax(axis=1))
    games = [batch.game(index) for index in range(batch.games)]
    orders = [
        {tuple(unit.order for unit in game.units.values() if unit.side == side) for game in games}
        for side in (own_side, 1 - own_side)
    ]
    assert len(orders[0]) == 1
    assert len(orders[1]) > 3
    initiative = hidden_orders_game.scenario.rule_set.features["game"].names.index("initiative")
    assert 70 < ((batch.observation["game"][:, initiative] == 1) == (batch.side == 0)).sum() < 130


def test_fill_reuses_the_buffers(hidden_orders_game):
    def play_rollouts():
        rng = np.random.default_rng(0)
        while not batch.done.all():
            batch.step(sample_legal_actions(rng, batch.mask))
        return batch.winner.copy(), batch.score

    before, batch = (
        pickle.dumps(hidden_orders_game),
        Batch.from_position(hidden_orders_game, 32, seed=1, previews=False),
    )
    mask, first = batch.mask, play_rollouts()
    batch.fill(hidden_orders_game, seed=1)
    assert not batch.done.any()
    assert (mask == hidden_orders_game.mask).all()
    assert_equal(play_rollouts(), first)
    batch.fill(hidden_orders_game, seed=2)
    assert not np.array_equal(play_rollouts()[1], first[1])
    assert pickle.dumps(hidden_orders_game) == before


@pytest.mark.parametrize("convert", [Game.clone, Game.view, lambda game: json.loads(json.dumps(game.to_dict()))])
def test_an_env_resets_to_a_position_with_new_dice(hidden_orders_game, convert):
    env, scores = make_env(), set()
    for seed in range(5):
        observation, info = env.reset(seed=seed, options={"position": convert(hidden_orders_game)})
        assert info["seat"] == hidden_orders_game.side
        assert_equal(observation, hidden_orders_game.observe())
        scores.add(tuple(play_to_end(env)[-1][4]["score"]))
    assert len(scores) > 1
    env.reset()
    assert env.unwrapped.game.round == 0


def test_from_the_other_seat_the_opponent_moves_first_and_the_initial_lead_is_not_rewarded():
    game = create_game_at("order", min_round=3, scenario="sortie/skirmish")
    seat, env = 1 - game.side, make_env(scenario=game.scenario, reward="score")
    env.reset(seed=0, options={"position": game, "seat": seat})
    assert (env.unwrapped.game.side, env.unwrapped.game.round) == (seat, 3)
    steps = play_to_end(env)
    before, after = (score[seat] - score[1 - seat] for score in (game.score, steps[-1][4]["score"]))
    assert before != 0
    assert sum(step[1] for step in steps) == pytest.approx((after - before) / game.scenario.stake + np.sign(after))


def test_an_unplayable_position_is_rejected():
    finished, env, batch = Game(DUEL, 0), make_env(), Batch(DUEL, 2)
    list(iterate_decisions(finished))
    for position, reason in ((finished, "over"), (Game("sortie/raid"), "sortie/raid"), (3, "position must be a Game")):
        with pytest.raises(FlyerError, match=reason):
            env.unwrapped.reset(options={"position": position})
        with pytest.raises(FlyerError, match=reason):
            batch.fill(position)


def test_a_position_without_a_learner_decision_is_rejected():
    game = Game(DUEL, 0)
    last = [game.clone() for _ in iterate_decisions(game)][-1]
    with pytest.raises(FlyerError, match="before the learner's first decision"):
        make_env().unwrapped.reset(seed=0, options={"position": last, "seat": 1 - last.side})
