"""Partial steps of a `Batch`, and the replacement of its games."""

import copy
import pickle

import numpy as np
import pytest
from helpers.envs import DUEL, assert_equal, create_game_at, sample_legal_actions

from flyer_env import Batch, FlyerError, Game


@pytest.mark.parametrize("where", [[1, 0, 1, 0], [1, 1, 1, 1], [2, 2], [3, -1], "all", [[0], [1, 2]]], ids=str)
def test_step_rejects_an_integer_mask_and_repeated_indices(where):
    batch = Batch(DUEL, 4, [0] * 4)
    before = pickle.dumps(batch)
    with pytest.raises(FlyerError, match="where must be a boolean mask of length 4, or distinct indices"):
        batch.step(batch.mask.argmax(axis=1)[: len(where)], where)
    assert pickle.dumps(batch) == before


@pytest.mark.parametrize("where", [[False, True, False, True], [1, 3], [-1, 1], slice(1, None, 2)], ids=str)
def test_step_changes_only_the_selected_games(where):
    batch, game = Batch(DUEL, 4, [0] * 4), Game(DUEL, 0)
    before, action = game.to_dict(), game.mask.argmax()
    game.step(action)
    batch.step([action, action], where)
    assert [batch.game(index).to_dict() for index in range(4)] == [before, game.to_dict()] * 2


def test_a_result_is_reported_once_when_later_steps_skip_its_game():
    batch, rng, finished_count = Batch(DUEL, 16, seed=0, previews=False), np.random.default_rng(0), 0
    while finished_count < 32:
        selected = rng.random(batch.games) < 0.5
        batch.step(sample_legal_actions(rng, batch.mask)[selected], selected)
        finished_count += batch.done.sum()
        for array in (
            batch.done,
            batch.reward,
            batch.winner + 1,
            batch.buffers.lead_change,
            batch.buffers.dice_residual,
        ):
            assert not array[~selected].any()


def test_without_restart_a_skipped_game_keeps_its_result():
    batch, rng = Batch(DUEL, 16, seed=0, previews=False, restart=False), np.random.default_rng(0)
    while (selected := batch.mask.any(axis=1)).any():
        batch.step(sample_legal_actions(rng, batch.mask)[selected], selected)
    winners = [batch.game(index).winner for index in range(batch.games)]
    assert batch.done.all()
    assert batch.reward[:, 0].tolist() == [{0: 1, 1: -1, None: 0}[winner] for winner in winners]


def test_put_updates_the_masks_and_observations_of_its_games():
    batch, game = Batch(DUEL, 3, [0] * 3), create_game_at("activate")
    assert batch.observation
    batch.put(game, [0, 2])
    for index, expected in enumerate([game, Game(DUEL, 0), game]):
        assert batch.game(index).to_dict() == expected.to_dict()
        assert_equal(batch.mask[index], expected.mask)
        assert_equal({key: array[index] for key, array in batch.observation.items()}, expected.observe())


def test_put_rejects_a_view_another_scenario_and_a_missing_game():
    batch, game = Batch(DUEL, 3, seed=0), Game(DUEL, 0)
    before = pickle.dumps(batch)
    for position, games in ((game.view(), 0), (Game("sortie/raid"), 0), (game, 3)):
        with pytest.raises(FlyerError):
            batch.put(position, games)
    assert pickle.dumps(batch) == before


def test_a_batch_exposes_no_unchecked_method_or_writable_state():
    batch = Batch(DUEL, 2, seed=0)
    public = {name: getattr(batch, name) for name in dir(batch) if not name.startswith("_")}
    methods = {name for name, value in public.items() if callable(value)}
    assert methods == {"fill", "from_position", "game", "put", "remove_previews", "reset", "step"}
    arrays = {name: value for name, value in public.items() if isinstance(value, np.ndarray)}
    assert {name for name, array in arrays.items() if array.flags.writeable} == {"score"}  # A copy.


def test_remove_previews_keeps_the_games_and_updates_the_arrays():
    batch, expected = Batch(DUEL, 3, seed=0), Batch(DUEL, 3, seed=0, previews=False)
    batch.remove_previews()
    for _ in range(5):
        assert_equal((batch.mask, batch.observation), (expected.mask, expected.observation))
        batch.step(actions := batch.mask.argmax(axis=1))
        expected.step(actions)


def test_a_shallow_copy_is_independent():
    batch = Batch(DUEL, 2, seed=0)
    before = pickle.dumps(batch)
    copy.copy(batch).step(batch.mask.argmax(axis=1))
    assert pickle.dumps(batch) == before
