import numpy as np
import pytest

from flyer_agents.arena.statistics.scores import Score


def test_unpaired_games_give_the_agresti_coull_interval():
    assert Score.from_points(np.array([1.0] * 60 + [0.0] * 40)).interval == pytest.approx((0.5019, 0.6907), abs=1e-4)


@pytest.mark.parametrize(("probability", "seeds", "correlation"), [(0.5, 200, 0), (0.6, 200, 0.8), (0.97, 50, 0.5)])
def test_score_intervals_have_nominal_coverage(probability, seeds, correlation):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        points = (rng.random((seeds, 2)) < probability).astype(float)
        is_correlated = rng.random(seeds) < correlation
        points[is_correlated, 1] = points[is_correlated, 0]
        low, high = Score.from_points(points).interval
        covered += low <= probability <= high
    assert 0.935 <= covered / 2000 <= 0.995
