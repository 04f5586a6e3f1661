"""Exact odds, compared with analytic results and with simulation."""

import numpy as np
import pytest
from helpers.dogfight import build_dogfight_scenario, build_position, make_flak, make_flyer, make_vehicle
from helpers.tabletop import make_circle

from flyer_env import FlyerError, Game, load_scenario
from flyer_env.core.geometry import TerrainKind
from flyer_env.rules.interface import ShotConditions

CENTRE, TARGET_POSITION = [100, 100], [100, 125]
ARMOURED_LINE = {"speed": 30, "range": 0, "firepower": 0, "assault": 0, "armour": 6}


def compute_distribution(firer, target, range=0, cover=TerrainKind.OPEN, overwatch=False, evading=False):
    loaded = load_scenario(build_dogfight_scenario({"firer": firer}, {"target": target}))
    return loaded.rule_set.compute_wound_distribution(loaded.data[0], ShotConditions(range, cover, overwatch, evading))


@pytest.mark.parametrize(
    ("firer", "target", "conditions", "expected"),
    [
        (make_vehicle(firepower=4), make_vehicle(models=3), {}, [1 / 4, 1 / 2, 1 / 4, 0]),
        (make_vehicle(firepower=4), make_vehicle(), {}, [1 / 4, 3 / 4]),
        (make_vehicle(firepower=4), make_vehicle(armour=6), {"cover": TerrainKind.DIFFICULT}, [5 / 6, 1 / 6]),
        (make_vehicle(firepower=2), make_vehicle(armour=5), {"overwatch": True}, [4 / 9, 5 / 9]),
        (make_vehicle(firepower=4), make_vehicle(models=2, including=ARMOURED_LINE), {}, [1 / 4, 2 / 3, 1 / 12]),
        (make_vehicle(firepower=4), make_vehicle(), {"range": 30.1}, [1, 0]),
        (make_vehicle(models=2, firepower=2), make_vehicle(), {"range": 28}, [1 / 2, 1 / 2]),
        (make_flak(firepower=4), make_flyer(), {"cover": TerrainKind.DIFFICULT}, [1 / 4, 3 / 4]),
        (make_vehicle(firepower=4), make_flyer(), {}, [1, 0]),
        (make_flyer(firepower=4), make_flyer(), {}, [1, 0]),
    ],
)
def test_the_distribution_matches_analytic_results(firer, target, conditions, expected):
    assert compute_distribution(firer, target, **conditions) == pytest.approx(expected, abs=1e-6)


def test_unsupported_shot_conditions_raise_an_error():
    with pytest.raises(FlyerError, match="no evading"):
        compute_distribution(make_flak(), make_flyer(), evading=True)
    with pytest.raises(FlyerError, match="cannot go on overwatch"):
        compute_distribution(make_flyer(firepower=1), make_vehicle(), overwatch=True)


def simulate_losses(position, action, game_count=3000):
    """Return the models that B1 loses to `action` in each of `game_count` games from `position`."""
    game, lost_counts = Game.from_dict(position), []
    for seed in range(game_count):
        trial = game.imagine(seed)
        trial.step(action)
        lost_counts.append(trial.score[0] / 100 * trial.scenario.spec.units["target"].models)
    return np.round(lost_counts).astype(int)


def test_the_distribution_matches_simulation():
    firer, target = (
        make_vehicle(CENTRE, models=3, firepower=4),
        make_vehicle(TARGET_POSITION, models=4, including=ARMOURED_LINE | {"models": 2}),
    )
    enemies = {"target": target, "decoy": make_vehicle([110, 100])}
    start = build_position(
        {"firer": firer | {"order": "overwatch"}},
        enemies,
        "shooting",
        terrain=[make_circle("difficult", *TARGET_POSITION, 9)],
    )
    expected = compute_distribution(firer, target, cover=TerrainKind.DIFFICULT, overwatch=True)
    assert np.bincount(simulate_losses(start, 0), minlength=5) / 3000 == pytest.approx(expected, abs=0.03)


def test_the_fight_preview_matches_the_simulated_mean():
    enemies = {"target": make_flyer([100, 105], models=3, assault=2), "decoy": make_flyer([105, 100], points=1)}
    start = build_position({"jet": make_flyer(CENTRE, models=5)}, enemies, "close combat")
    assert simulate_losses(start, 0).mean() / 3 == pytest.approx(
        Game.from_dict(start).options()[0].preview["kill"], abs=0.02
    )
