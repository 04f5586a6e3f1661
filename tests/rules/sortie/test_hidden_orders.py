"""Until orders are revealed, nothing that the other side can observe depends on them."""

import pickle
import random
from itertools import product

import pytest
from helpers.random_games import assert_same_arrays, generate_random_scenario, iterate_decisions
from helpers.sortie import FIRST_FIRE, MARCH, SortieGame, make_flyer, make_vehicle

from flyer_env import Batch, Game


def assert_indistinguishable(game, other):
    assert_same_arrays(game.observe(), other.observe())
    assert game.mask.tolist() == other.mask.tolist()
    assert (game.options(), game.units, game.score) == (other.options(), other.units, other.score)


@pytest.mark.parametrize("seed", range(20))
def test_sa_hidden_orders_change_nothing_that_the_other_side_sees(seed):
    game, rng = Game(generate_random_scenario("sortie", seed), seed, record=True), random.Random(seed)
    other = first_side = this_round = None
    for action in iterate_decisions(game, seed):
        if game.decision != "order":
            continue
        if game.round != this_round:
            other, first_side, this_round = game.clone(), game.side, game.round
        if game.side == first_side:
            other.step(rng.choice([option.action for option in other.options() if option.action != action]))
            continue
        assert_indistinguishable(game, other)
        assert_indistinguishable(game, other.view())
        assert game.events == other.events
        assert pickle.dumps(game.view()) == pickle.dumps(other.view())
        assert pickle.dumps(game.imagine(seed)) == pickle.dumps(other.imagine(seed))
        assert_indistinguishable(game, other.view().imagine(seed))
        other.step(action)


def start_with_hidden_orders():
    ours = {"tank": make_vehicle((10, 5)), "jet": make_flyer()}
    play = SortieGame(ours, {"first": make_vehicle((10, 40)), "second": make_vehicle((20, 40))})
    return play.step(FIRST_FIRE).step(MARCH).step(MARCH)


def test_sa_a_side_does_see_its_own_hidden_orders():
    play = SortieGame({"tank": make_vehicle((10, 5)), "jet": make_flyer()}, {"enemy": make_vehicle((10, 40))}).step(
        MARCH
    )
    column = play.game.scenario.rule_set.features["units"].names.index("order_march")
    assert play.game.view().observe()["units"][:, column].tolist() == [1, 0, 0, 0]


def test_sa_a_batch_shows_no_hidden_orders():
    batch = Batch(start_with_hidden_orders().game.scenario, 4, [0] * 4)
    batch.step([0, 1, 2, 3])
    batch.step([1, 2, 1, 2])
    assert batch.side.tolist() == [1 - Game(batch.scenario, 0).side] * 4
    for key, array in batch.observation.items():
        assert (array == array[0]).all(), key


def test_sa_an_imagined_game_resamples_every_legal_hidden_order_and_keeps_its_own():
    play, sampled_orders = start_with_hidden_orders(), set()
    for seed in range(100):
        game = play.game.imagine(seed)
        game.script_dice([6, 1])
        game.step(FIRST_FIRE)
        sampled_orders.add(tuple(unit.order for unit in game.units.values()))
    tank_orders = ["first fire", "advance", "march", "charge"]
    assert sampled_orders == set(product(tank_orders, ["advance", "march"], ["march"], ["first fire"]))


def test_sa_an_imagined_game_keeps_orders_that_have_been_revealed():
    game = start_with_hidden_orders().roll(6, 1).step(FIRST_FIRE).game
    for seed in range(10):
        assert_indistinguishable(game, game.imagine(seed))


def test_a_view_and_an_imagined_game_do_not_depend_on_future_dice():
    scenario = start_with_hidden_orders().game.scenario
    games = Game(scenario, 1, dice=[6, 1]), Game(scenario, 2, dice=[6, 1, 4, 4, 4])
    assert pickle.dumps(games[0].view()) == pickle.dumps(games[1].view())
    assert pickle.dumps(games[0].imagine(5)) == pickle.dumps(games[1].imagine(5))
    assert pickle.dumps(games[0].imagine(5)) != pickle.dumps(games[0].imagine(6))
