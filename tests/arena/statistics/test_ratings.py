from itertools import combinations

import numpy as np
import pytest

from flyer_agents.arena.statistics.ratings import BradleyTerryModel, PairResults
from flyer_agents.arena.statistics.scores import Change


def compute_expected_score(elo_difference):
    return 1 / (1 + 10 ** (-elo_difference / 400))


def simulate_points(rng, probability, seeds, correlation):
    """Simulate paired games, whose random samples are equal with a `correlation` of 1 and antithetic with -1."""
    uniform_samples = rng.random((seeds, 2))
    is_correlated = rng.random(seeds) < abs(correlation)
    uniform_samples[is_correlated, 1] = (
        uniform_samples[is_correlated, 0] if correlation > 0 else 1 - uniform_samples[is_correlated, 0]
    )
    return (uniform_samples < probability).astype(float)


def build_points(wins, losses):
    return np.array([1.0] * wins + [0.0] * losses).reshape(-1, 2)


def test_exact_odds_give_the_matching_elo_differences():
    pair_results = [PairResults(1, 0, build_points(30000, 3000)), PairResults(2, 1, build_points(30000, 10000))]
    model = BradleyTerryModel(3, pair_results)
    assert model.estimate_difference(1, 0).elo == pytest.approx(400, abs=0.1)
    assert model.estimate_difference(0, 2).elo == pytest.approx(-400 - 190.85, abs=0.1)


def test_duplicated_games_do_not_narrow_the_interval():
    games = np.array([1.0] * 600 + [0.0] * 400)
    once, twice = (
        BradleyTerryModel(2, [PairResults(0, 1, np.tile(games[:, None], n))]).estimate_difference(0, 1) for n in (1, 2)
    )
    assert once == pytest.approx((70.4, 48.5, 92.5), abs=0.2)  # The binomial's profile interval.
    assert twice == pytest.approx(once, abs=0.2)


@pytest.mark.parametrize(
    ("elo", "seeds", "correlation"),
    [((0, 50, -120), 200, 0), ((0, 50, -120), 100, 0.9), ((0, 10, -30, 20), 200, -0.8), ((0, 200, -450), 25, 0.3)],
)
def test_rating_intervals_have_nominal_coverage(elo, seeds, correlation):
    rng, covered = np.random.default_rng(0), []
    for _ in range(500):
        pair_results = [
            PairResults(a, b, simulate_points(rng, compute_expected_score(elo[a] - elo[b]), seeds, correlation))
            for a, b in combinations(range(len(elo)), 2)
        ]
        model = BradleyTerryModel(len(elo), pair_results)
        for a, b in ((1, 0), (2, 1)):
            _, low, high = model.estimate_difference(a, b)
            covered.append((low is None or low <= elo[a] - elo[b]) and (high is None or elo[a] - elo[b] <= high))
    assert 0.93 <= np.mean(covered) <= 0.975


@pytest.mark.parametrize("games", [20, 2_000_000])
def test_a_winless_player_has_only_an_upper_bound_and_leaves_other_ratings_unchanged(games):
    close_pair = PairResults(0, 1, build_points(120, 80))
    model = BradleyTerryModel(
        3, [close_pair, PairResults(2, 0, build_points(0, games)), PairResults(1, 2, build_points(games, 0))]
    )
    elo, low, high = model.estimate_difference(2, 0)
    assert low is None
    assert -np.inf < elo < high < -200
    assert model.estimate_difference(0, 2) == pytest.approx((-elo, -high, None))
    assert model.estimate_difference(0, 1) == pytest.approx(
        BradleyTerryModel(2, [close_pair]).estimate_difference(0, 1), abs=2
    )


@pytest.mark.parametrize("correlation", [0, 0.8])
def test_change_intervals_have_nominal_coverage(correlation):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        points = simulate_points(rng, np.array([0.6, 0.5]), 300, correlation)
        low, high = Change.from_points(points[:, 0], points[:, 1]).interval
        covered += low <= 0.1 <= high
    assert 0.935 <= covered / 2000 <= 0.975
