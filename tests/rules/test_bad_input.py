"""Compiled code does not validate its input, so `Game` and `Batch` must reject invalid arguments."""

import pickle

import numpy as np
import pytest
from helpers.random_games import assert_same_arrays, generate_random_scenario, iterate_decisions

from flyer_env import Batch, FlyerError, Game, IllegalActionError
from flyer_env.rules import RULE_SETS

OUT_OF_RANGE = [-1, -2, -3, -96, 96, 127, 128, 256, 2**16, 2**32, 2**63 - 1, -(2**63)]
BAD_SEEDS = [-1, 1.0, float("nan"), "7", object()]


@pytest.fixture(params=RULE_SETS)
def scenario(request):
    return generate_random_scenario(request.param, 0)


@pytest.fixture
def game(scenario):
    game = Game(scenario, seed=0, record=True)
    game.script_dice([1, 2, 3])
    return game


@pytest.fixture
def batch(scenario):
    return Batch(scenario, games=4, seed=0, threads=2)


def assert_rejected(instance, call, error=FlyerError):
    before = pickle.dumps(instance)
    with pytest.raises(error):
        call()
    assert pickle.dumps(instance) == before


@pytest.mark.parametrize("action", [*OUT_OF_RANGE, 2**70, np.uint64(2**64 - 2), np.int8(-2)])
def test_game_rejects_an_action_out_of_range(game, action):
    assert_rejected(game, lambda: game.step(action), IllegalActionError)


@pytest.mark.parametrize(
    "convert",
    [
        float,
        str,
        np.float32,
        complex,
        lambda a: [a],
        lambda a: np.array([a]),
        lambda a: (a, a),
        lambda a: None,
        lambda a: {a},
        lambda a: [[a], [a, a]],
    ],
    ids=["float", "str", "float32", "complex", "list", "array", "pair", "none", "set", "ragged"],
)
def test_game_rejects_an_action_that_is_not_a_scalar_integer(game, convert):
    action = convert(int(game.mask.argmax()))
    assert_rejected(game, lambda: game.step(action), IllegalActionError)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int64, np.uint64, np.array])
def test_game_accepts_any_integer_type(game, kind):
    action, other = int(game.mask.argmax()), game.clone()
    game.step(action)
    other.step(kind(action))
    assert pickle.dumps(other.view()) == pickle.dumps(game.view())


def test_the_error_names_the_decision_and_the_legal_actions(game):
    with pytest.raises(IllegalActionError) as error_info:
        game.step(game.mask.argmin())
    assert game.decision in str(error_info.value)
    assert str(np.flatnonzero(game.mask).tolist()) in str(error_info.value)


@pytest.mark.parametrize("seed", [*BAD_SEEDS, [1], np.array([1])], ids=lambda seed: type(seed).__name__)
def test_game_rejects_an_invalid_seed(scenario, game, seed):
    with pytest.raises(FlyerError, match="seed"):
        Game(scenario, seed)
    assert_rejected(game, lambda: game.imagine(seed))


def test_a_seed_may_be_a_large_integer_or_a_numpy_integer(scenario):
    assert pickle.dumps(Game(scenario, np.uint8(7))) == pickle.dumps(Game(scenario, 7))
    assert pickle.dumps(Game(scenario, 2**200)) != pickle.dumps(Game(scenario, 0))


@pytest.mark.parametrize(
    "dice", [[0], [7], [-1], [1, 2.5], ["3"], [None], "123", [1] * 1025], ids=lambda dice: repr(dice)[:12]
)
def test_game_rejects_invalid_dice(scenario, game, dice):
    with pytest.raises(FlyerError, match="dice"):
        Game(scenario, dice=dice)
    assert_rejected(game, lambda: game.script_dice(dice))


@pytest.mark.parametrize("constructor", [Game, Batch])
@pytest.mark.parametrize("source", [None, 3, "no/such", {}, ["sortie/skirmish"]], ids=repr)
def test_an_invalid_scenario_is_rejected(constructor, source):
    with pytest.raises(FlyerError):
        constructor(source)


def test_only_the_deciding_side_observes_a_game_in_progress(game):
    assert_same_arrays(game.observe(game.side), game.observe())
    assert_rejected(game, lambda: game.observe(1 - game.side))


@pytest.mark.parametrize("side", [2, -1, 100, 0.5, "0"])
def test_a_finished_game_is_observed_only_by_side_0_or_1(game, side):
    list(iterate_decisions(game))
    assert game.observe(0).keys() == game.observe(1).keys()
    assert_rejected(game, lambda: game.observe(side))


def test_changing_what_a_game_returns_does_not_change_the_game(game):
    before, mask = game.observe(), game.mask
    for array in (*game.observe().values(), game.mask):
        array[...] = 1
    assert_same_arrays(game.observe() | {"mask": game.mask}, before | {"mask": mask})
    assert not game.mask.all()


@pytest.mark.parametrize("key", ["games", "threads"])
@pytest.mark.parametrize("count", [0, -1, 2.0, "2", None, 10**9])
def test_batch_rejects_an_invalid_count(scenario, key, count):
    with pytest.raises(FlyerError, match=key):
        Batch(scenario, **{"games": 4, key: count})


@pytest.mark.parametrize(
    "seed",
    [*BAD_SEEDS, [], [1, 2, 3], [1, 2, 3, -4], [1, 2, 3, 4.0], [[1, 2, 3, 4]] * 4],
    ids=lambda seed: type(seed).__name__,
)
def test_batch_rejects_an_invalid_seed(scenario, batch, seed):
    with pytest.raises(FlyerError, match="seed"):
        Batch(scenario, 4, seed)
    assert_rejected(batch, lambda: batch.reset(seed))


@pytest.mark.parametrize("index", [0, 3])
@pytest.mark.parametrize("action", [*OUT_OF_RANGE, "masked"])
def test_one_illegal_action_changes_no_game_in_a_batch(batch, index, action):
    reference, legal = pickle.loads(pickle.dumps(batch)), batch.mask.argmax(axis=1)
    actions = legal.copy()
    actions[index] = batch.mask[index].argmin() if action == "masked" else action
    assert_rejected(batch, lambda: batch.step(actions), IllegalActionError)
    assert_rejected(batch, lambda: batch.step(actions[[index]], where=np.arange(4) == index), IllegalActionError)
    batch.step(legal)
    reference.step(legal)
    assert_same_arrays(batch.observation, reference.observation)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.uint8, np.uint64])
@pytest.mark.parametrize("action", [-1, -2, -3])
def test_batch_rejects_negative_actions_however_they_wrap(batch, dtype, action):
    assert_rejected(batch, lambda: batch.step(np.full(4, action).astype(dtype)), IllegalActionError)


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a[:3],
        lambda a: np.tile(a, 2),
        lambda a: a[:, None],
        lambda a: a[None],
        lambda a: a[0],
        lambda a: [],
        lambda a: a.astype(float),
        lambda a: a.astype(bool),
        lambda a: a.astype(str),
        lambda a: None,
        lambda a: [*a[:3], [0, 1]],
    ],
    ids=["short", "long", "column", "row", "scalar", "empty", "float", "bool", "str", "none", "ragged"],
)
def test_batch_rejects_actions_of_the_wrong_shape_or_type(batch, convert):
    assert_rejected(batch, lambda: batch.step(convert(batch.mask.argmax(axis=1))))


@pytest.mark.parametrize("where", [np.ones(3, bool), np.array([4]), np.array([0.0])], ids=["short", "beyond", "float"])
def test_batch_rejects_a_where_that_does_not_select_games(batch, where):
    assert_rejected(batch, lambda: batch.step(batch.mask.argmax(axis=1)[: len(where)], where))


@pytest.mark.parametrize(
    "convert",
    [list, lambda a: a.astype(np.uint8), lambda a: a.astype(">i4"), lambda a: a.repeat(2)[::2]],
    ids=["list", "uint8", "big-endian", "strided"],
)
def test_batch_accepts_any_integer_array_and_does_not_modify_it(batch, convert):
    reference, legal = pickle.loads(pickle.dumps(batch)), batch.mask.argmax(axis=1)
    actions = convert(legal.copy())
    batch.step(actions)
    reference.step(legal.copy())
    assert_same_arrays(batch.observation, reference.observation)
    assert list(actions) == list(legal)


def test_the_mask_of_a_batch_cannot_be_written_to(batch):
    with pytest.raises(ValueError, match="read-only"):
        batch.mask[:] = True
