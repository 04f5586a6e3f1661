"""Mutation fuzzing: a position is rejected or keeps the invariants. Bounds checks catch out-of-range indices."""

import copy
import itertools
import math
import os
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from helpers.random_games import generate_random_scenario, iterate_decisions

from flyer_env import FlyerError, Game
from flyer_env.rules import RULE_SETS, get_rule_set

MUTANT_COUNT = int(os.environ.get("FLYER_MUTANTS", 1200))
TOLERANCE = 0.005
ARBITRARY_VALUES = [None, True, False, 0, 1, -1, 2, 7, 64, 128, 2**15, 2**63, 10**30, 0.5, 1e39, math.nan, -math.inf]
ARBITRARY_VALUES += ["", "A1", "B33", "\ud800", [], [0], [1, 2, 3], [[]], {}, {"at": [1, 1]}]


def iterate_entries(data):
    """Yield every `(container, key)` in `data` recursively, without descending into the `Scenario` object."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from iterate_entries(value)


def mutate_position(rng, position, donor):
    """Apply one mutation in place, usually with a value from `donor`, since valid values pass the most checks."""
    container, key = rng.choice([*iterate_entries(position)])
    if rng.random() < 0.4:  # Oversample the top-level and `in_progress` keys, which are few.
        container = position.get("in_progress") if rng.random() < 0.6 else position
        container = container if container and isinstance(container, dict) else position
        key = rng.choice([*container])
    value, sample = container[key], rng.random()
    donor_entries = [(other, name) for other, name in iterate_entries(donor) if isinstance(other, dict)]
    donor_values = [other[name] for other, name in donor_entries if name == key]
    if sample < 0.15:
        container[key] = copy.deepcopy(rng.choice(ARBITRARY_VALUES))
    elif sample < 0.3:
        del container[key]
    elif sample < 0.5 and isinstance(container, dict):  # Copy a key from a similar container in `donor`.
        siblings = [(other, name) for other, name in donor_entries if key in other] or donor_entries
        other, name = rng.choice(siblings)
        container[name] = copy.deepcopy(other[name])
    elif isinstance(value, bool):
        container[key] = not value
    elif isinstance(value, int | float) and (sample < 0.8 or not donor_values):
        container[key] = value + rng.choice([-22.5, -2, -1, -0.002, 0.002, 1, 2, 22.5])
    elif key == "unit" and isinstance(donor["units"], dict):
        container[key] = rng.choice([*donor["units"]])
    else:
        container[key] = copy.deepcopy(rng.choice(donor_values or ARBITRARY_VALUES))


def assert_invariants(game):
    spec, kinds = game.scenario.spec, game.scenario.unit_names.kinds
    discs = []
    for unit in game.units.values():
        stats = spec.units[kinds[unit.id]]
        assert 0 <= unit.models == math.ceil(unit.wounds / stats.wounds) <= stats.models
        assert (unit.position is not None) + unit.in_reserve + (unit.carrier is not None) == (unit.models > 0)
        if unit.position:
            radius = stats.radius - TOLERANCE
            assert all(radius <= at <= size - radius for at, size in zip(unit.position, spec.table, strict=True))
            discs += [] if unit.airborne else [(unit.position, radius)]
    for (first, first_radius), (second, second_radius) in itertools.combinations(discs, 2):
        assert math.dist(first, second) >= first_radius + second_radius
    assert game.round <= spec.rounds + 2 * (spec.rules == "zoom")
    assert game.over or {unit.side for unit in game.units.values() if unit.models} == {0, 1}


def play_checking_invariants(game, seed):
    assert_invariants(game)
    game.options()
    reloaded = Game.from_dict(game.to_dict())
    assert (reloaded.decision, reloaded.to_dict()) == (game.decision, game.to_dict())
    max_decisions = 30 * (game.scenario.spec.rounds + 1) * len(game.scenario.unit_names.names)
    for decision_count, _ in enumerate(iterate_decisions(game, seed)):
        assert decision_count < max_decisions
        buffers = game.observe_into_buffers()
        assert buffers.count[0] >= 2
        assert all(np.isfinite(array).all() for array in buffers.arrays.values())
    assert_invariants(game)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_mutated_position_is_rejected_or_keeps_invariants(rules):
    by_decision = defaultdict(list)
    for seed in [*range(19), 25]:  # Seed 25 has a `bomb` decision in `zoom`.
        game = Game(generate_random_scenario(rules, seed), seed)
        if len(game.units) <= 16:
            history = [game.clone() for _ in iterate_decisions(game, seed)] + [game]
            for snapshot in history:
                by_decision[snapshot.decision].append((snapshot, history))
    assert by_decision.keys() == {*get_rule_set(rules).decisions, None}

    outcomes = Counter()
    for seed, decision in zip(range(MUTANT_COUNT), itertools.cycle(by_decision)):
        rng = random.Random(seed)
        original, history = rng.choice(by_decision[decision])
        position, donor = (game.to_dict() | {"scenario": game.scenario} for game in (original, rng.choice(history)))
        for _ in range(rng.choice([1, 1, 2, 3])):
            mutate_position(rng, position, donor)
        try:
            try:
                game = Game.from_dict(position)
            except FlyerError:
                outcomes["rejected"] += 1
                continue
            play_checking_invariants(game, seed)
            outcomes["played"] += 1
        except Exception as error:
            error.add_note(f"mutant {seed}: {position}")
            raise
    assert min(outcomes["rejected"], outcomes["played"]) > MUTANT_COUNT / 6, outcomes
