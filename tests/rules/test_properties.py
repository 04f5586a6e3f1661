"""Invariants of every rule set, on random scenarios."""

import copy
import math
import pickle
import random
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import gymnasium
import numpy as np
import pytest
from helpers.random_games import assert_same_arrays, generate_random_scenario, iterate_decisions, sample_actions

from flyer_env import Batch, Game, IllegalActionError
from flyer_env.core.limits import ACTION_COUNT
from flyer_env.rules import RULE_SETS

pytestmark = pytest.mark.parametrize("rules", RULE_SETS)

POSITION_TOLERANCE = 0.005  # The rules allow 0.001 or 0.002 for rounding, and so do reported positions.
MANY_SEEDS, SOME_SEEDS, FEW_SEEDS = range(60), range(20), range(10)
COMMON_EVENTS = "round place move reserve fire fight wound destroyed objective end roll_off hit_roll save_roll"
RULE_SET_EVENTS = {
    "sortie": "order hover template scatter_roll fight_roll",
    "zoom": "phase effect embark disembark hover template scatter_roll wound_roll armour_roll damage_roll "
    "reserve_roll move_roll morale_roll round_roll",
    "dogfight": "order phase effect embark disembark fight_roll move_roll rally_roll",
}


def get_state(game):
    return game.__getstate__()["_state"]


def get_status(game):
    return game.side, game.decision, game.round, game.over, game.winner, game.score


def measure_to_terrain(piece, x, y):
    if piece.circle:
        return math.dist((x, y), piece.circle[:2]) - piece.circle[2]
    x0, y0, x1, y1 = piece.rectangle
    return math.hypot(max(x0 - x, 0, x - x1), max(y0 - y, 0, y - y1))


def assert_same_within_label_precision(game, first, second):
    """Assert that two options differ only by what their labels round away: 0.1 in position."""
    assert (first.unit, first.target) == (second.unit, second.target), first.label
    assert np.allclose(first.path, second.path, rtol=0, atol=0.101), first.label
    outcomes = []
    for option in (first, second):
        after = game.clone()
        after.step(option.action)
        outcomes.append([replace(event, text="", point=None) for event in after.events[len(game.events) :][:1]])
    assert outcomes[0] == outcomes[1], first.label


def test_the_random_games_cover_every_decision_event_kind_and_army_size(rules):
    decisions, event_kinds, army_sizes = set(), set(), set()
    for seed in SOME_SEEDS:
        game = Game(generate_random_scenario(rules, seed), seed, record=True)
        decisions |= {game.decision for _ in iterate_decisions(game, seed)}
        event_kinds |= {event.kind for event in game.events}
        army_sizes |= {len(army) for army in game.scenario.spec.armies}
    assert decisions == set(game.scenario.rule_set.decisions)
    assert event_kinds == {*COMMON_EVENTS.split(), *RULE_SET_EVENTS[rules].split()}
    assert {1, 32} <= army_sizes


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_the_mask_equals_the_set_of_accepted_actions(rules, seed):
    game, rng = Game(generate_random_scenario(rules, seed), seed, previews=False), random.Random(seed)
    for _ in iterate_decisions(game, seed):
        mask, before = game.mask, get_state(game)
        for action in np.flatnonzero(mask):
            game.clone().step(action)
        illegal = np.flatnonzero(~mask).tolist()
        for action in illegal if rng.random() < 0.2 else rng.sample(illegal, 3):
            with pytest.raises(IllegalActionError):
                game.step(action)
        assert get_state(game) == before


@pytest.mark.parametrize("seed", MANY_SEEDS)
def test_cf_every_game_terminates_and_each_decision_has_two_options_and_finite_features(rules, seed):
    batch = Batch(generate_random_scenario(rules, seed), 8, seed, restart=False)
    rng = np.random.default_rng(seed)
    spec, finished = batch.scenario.spec, np.zeros(batch.games, bool)
    # No detachment has more than 30 decisions a round.
    for _ in range(30 * (spec.rounds + 1) * sum(map(len, spec.armies))):
        options = batch.mask.sum(axis=1)
        assert np.where(finished, options == 0, options >= 2).all()
        for key, array in batch.observation.items():
            assert np.isfinite(array).all(), key
        if finished.all():
            return
        batch.step(sample_actions(rng, batch.mask))
        assert (batch.reward.sum(axis=1) == 0).all()
        assert batch.done[finished].all()
        finished = batch.done.copy()
    pytest.fail("a game did not end")


@pytest.mark.parametrize("seed", MANY_SEEDS)
def test_cc_nothing_leaves_the_board_and_ground_units_overlap_no_obstacle(rules, seed):
    game = Game(generate_random_scenario(rules, seed), seed, previews=False, record=True)
    spec, event_count = game.scenario.spec, 0
    radius = {unit: spec.units[kind].radius for unit, kind in game.scenario.unit_names.kinds.items()}
    impassable_pieces = [piece for piece in spec.terrain if piece.kind == "impassable"]

    def check_moved_units():
        nonlocal event_count
        moved = {event.unit for event in game.events[event_count:] if event.heading is not None}
        event_count = len(game.events)
        placed = [unit for unit in game.units.values() if unit.position] if moved else []
        for unit in (unit for unit in placed if unit.id in moved):
            size = radius[unit.id] - POSITION_TOLERANCE
            assert all(size <= at <= limit - size for at, limit in zip(unit.position, spec.table, strict=True))
            if not unit.airborne:
                assert all(measure_to_terrain(piece, *unit.position) >= size for piece in impassable_pieces)
                for other in placed:
                    if other is not unit and not other.airborne:
                        assert math.dist(unit.position, other.position) >= size + radius[other.id]

    for _ in iterate_decisions(game, seed):
        check_moved_units()
    check_moved_units()


@pytest.mark.parametrize("seed", MANY_SEEDS)
def test_ce_the_score_and_the_winner_follow_from_the_events(rules, seed):
    game = Game(generate_random_scenario(rules, seed), seed, record=True)
    list(iterate_decisions(game, seed))
    spec, score, has_survivors = game.scenario.spec, [0, 0], [False, False]
    for unit in game.units.values():
        stats = spec.units[game.scenario.unit_names.kinds[unit.id]]
        score[1 - unit.side] += spec.scoring.destroyed * stats.points * (1 - unit.models / stats.models)
        has_survivors[unit.side] |= unit.models > 0
    for event in game.events:
        if event.kind == "objective":
            score[event.side] += spec.scoring.objective
    assert game.score == pytest.approx(score, abs=1e-5)
    lead = round(score[0] - score[1], 4) if all(has_survivors) else has_survivors[0] - has_survivors[1]
    assert game.winner == (0 if lead > 0 else 1 if lead < 0 else None)


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_options_match_the_mask_and_differ_in_their_labels_and_previews(rules, seed):
    game = Game(generate_random_scenario(rules, seed), seed, record=True)
    for _ in iterate_decisions(game, seed):
        options = game.options()
        assert [option.action for option in options] == np.flatnonzero(game.mask).tolist()
        assert len({tuple(option.preview.values()) for option in options}) == len(options)
        by_label = defaultdict(list)
        for option in options:
            by_label[option.label].append(option)
        for same_label in by_label.values():
            for first, second in pairwise(same_label):
                assert_same_within_label_precision(game, first, second)


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_previews_recording_and_observing_do_not_change_the_game(rules, seed):
    scenario = generate_random_scenario(rules, seed)
    game, minimal_game = Game(scenario, seed, record=True), Game(scenario, seed, previews=False)
    for action in iterate_decisions(game, seed):
        observation = game.observe()
        del observation["previews"], observation["summary"]
        assert_same_arrays(observation, minimal_game.observe())
        assert get_state(minimal_game) == get_state(game)
        minimal_game.step(action)
    assert (get_status(minimal_game), minimal_game.units) == (get_status(game), game.units)


@pytest.mark.parametrize(
    "duplicate",
    [lambda game: pickle.loads(pickle.dumps(game)), Game.clone, copy.deepcopy],
    ids=["pickle", "clone", "deepcopy"],
)
@pytest.mark.parametrize("seed", FEW_SEEDS)
def test_a_copy_made_at_every_decision_continues_identically(rules, seed, duplicate):
    record = seed % 10 != 9
    game, other = (
        Game(generate_random_scenario(rules, seed), seed, record=record, dice=[3, 4, 5] * 9) for _ in range(2)
    )
    for action in iterate_decisions(game, seed):
        original, other = other, duplicate(other)
        assert_same_arrays(game.observe(), other.observe())
        other.step(action)
        assert (get_state(original), original.events) == (get_state(game), game.events)
    assert (get_status(other), other.units, other.events) == (get_status(game), game.units, game.events)


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_game_0_of_a_batch_is_the_game_with_that_seed_whatever_the_size_or_threads(rules, seed):
    scenario, rng = generate_random_scenario(rules, seed), np.random.default_rng(seed)
    game = Game(scenario, seed)
    batches = [Batch(scenario, 1, seed), Batch(scenario, 3, seed), Batch(scenario, 5, seed, threads=2)]
    for action in iterate_decisions(game, seed):
        observation, actions = game.observe(), sample_actions(rng, batches[-1].mask)
        actions[0] = action
        assert_same_arrays(batches[1].observation, {key: array[:3] for key, array in batches[2].observation.items()})
        for batch in batches:
            assert_same_arrays(observation, {key: array[0] for key, array in batch.observation.items()}, game.decision)
            assert (batch.mask[0].tolist(), batch.side[0]) == (game.mask.tolist(), game.side)
            assert not batch.done[0]
            batch.step(actions[: batch.games])
    for batch in batches:
        assert (batch.done[0], batch.winner[0]) == (True, -1 if game.winner is None else game.winner)
        assert batch.reward[0].tolist() == {0: [1, -1], 1: [-1, 1], None: [0, 0]}[game.winner]


def test_each_seed_and_each_game_of_a_batch_has_its_own_dice(rules):
    scenario = generate_random_scenario(rules, 0, mirrored=True)
    assert len({tuple(Batch(scenario, 64, seed).side) for seed in FEW_SEEDS}) == len(FEW_SEEDS)
    assert Batch(scenario, 64, range(64)).side.tolist() == [Game(scenario, seed).side for seed in range(64)]


@pytest.mark.parametrize("seed", SOME_SEEDS)
def test_a_restarted_game_keeps_no_state_from_the_previous_one(rules, seed):
    scenario, rng = generate_random_scenario(rules, seed), np.random.default_rng(seed)
    initial_games = {}
    for other_seed in range(40):
        fresh = Game(scenario, other_seed)
        initial_games[fresh.observe()["game"].tobytes(), fresh.side] = fresh
    batch, restart_count = Batch(scenario, 4, seed), 0
    while restart_count < 4:
        batch.step(sample_actions(rng, batch.mask))
        for index in np.flatnonzero(batch.done):
            observation = {key: array[index] for key, array in batch.observation.items()}
            fresh = initial_games[observation["game"].tobytes(), batch.side[index]]
            assert_same_arrays(fresh.observe(), observation)
            assert (batch.mask[index].tolist(), batch.game(index).units) == (fresh.mask.tolist(), fresh.units)
            restart_count += 1


@pytest.mark.parametrize("seed", FEW_SEEDS)
def test_a_batch_that_is_reset_or_unpickled_in_mid_game_plays_as_a_new_one_does(rules, seed):
    scenario, rng = generate_random_scenario(rules, seed), np.random.default_rng(seed)
    used, new = Batch(scenario, 4, seed + 1), Batch(scenario, 4, seed)
    for _ in range(100):
        used.step(sample_actions(rng, used.mask))
    used.reset(seed)
    for step in range(100):
        if step == 50:
            used = pickle.loads(pickle.dumps(used))
        assert_same_arrays(used.observation | {"mask": used.mask}, new.observation | {"mask": new.mask})
        assert (used.done.tolist(), used.reward.tolist()) == (new.done.tolist(), new.reward.tolist())
        actions = sample_actions(rng, new.mask)
        used.step(actions)
        new.step(actions)


def test_a_finished_game_has_no_options_and_rejects_every_action(rules):
    game = Game(generate_random_scenario(rules, 0), 0)
    list(iterate_decisions(game))
    assert (game.decision, game.options(), game.mask.any()) == (None, [], False)
    for action in range(ACTION_COUNT):
        with pytest.raises(IllegalActionError, match="over"):
            game.step(action)


def test_no_mask_is_stale_after_a_reset_or_a_restore(rules):
    name = f"{rules}/skirmish"
    game, batch, env = Game(name, 0), Batch(name, 2, 1), gymnasium.make("Flyer-v0", scenario=name)
    opening, masks = env.reset(seed=0)[1]["action_mask"].tolist(), set()
    for _ in iterate_decisions(game):
        expected = [option.action for option in game.options()]
        batch.fill(game)
        restored = (Game.from_dict(game.to_dict()), pickle.loads(pickle.dumps(game)), game.imagine(0))
        for mask in (*batch.mask, *(other.mask for other in restored)):
            assert np.flatnonzero(mask).tolist() == expected
        masks.add(tuple(expected))
    batch.reset(0)
    assert batch.mask[0].tolist() == Game(name, 0).mask.tolist()
    while env.unwrapped.action_masks().tolist() == opening:
        env.step(env.unwrapped.action_masks().argmax())
    assert env.reset(seed=0)[1]["action_mask"].tolist() == env.unwrapped.action_masks().tolist() == opening
    assert len(masks) > 20
