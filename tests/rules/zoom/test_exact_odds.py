"""Exact odds, compared with analytic values, simulated dice and the previews."""

import numpy as np
import pytest
from helpers.tabletop import make_circle
from helpers.zoom import (
    build_position,
    build_zoom_scenario,
    make_bomb,
    make_flyer,
    make_gun,
    make_infantry,
    make_skimmer,
    make_vehicle,
)

from flyer_env import FlyerError, Game, load_scenario
from flyer_env.core.geometry import TerrainKind
from flyer_env.rules.interface import ShotConditions

FIRER_POSITION, TARGET_POSITION = [60, 40], [60, 53]
HIT_PROBABILITY = 2 / 3
DAMAGE_PROBABILITY, EXPLODE_PROBABILITY = 1 / 2, 1 / 3 * 1 / 6  # Strength 6 against armour 10.


def compute_odds(firer, target, range=0, cover=TerrainKind.OPEN, overwatch=False, evading=False):
    loaded = load_scenario(build_zoom_scenario({"firer": firer}, {"target": target}))
    return loaded.rule_set.compute_wound_distribution(loaded.data[0], ShotConditions(range, cover, overwatch, evading))


def build_vehicle_distribution(
    hit_probability, damage_probability=DAMAGE_PROBABILITY, explode_probability=EXPLODE_PROBABILITY
):
    return [
        1 - hit_probability * damage_probability,
        hit_probability * (damage_probability - explode_probability),
        0,
        hit_probability * explode_probability,
    ]


@pytest.mark.parametrize(
    ("firer", "target", "conditions", "expected"),
    [
        (make_vehicle(None, make_gun()), make_infantry(), {}, [4 / 9, 5 / 9]),
        (make_vehicle(None, make_gun(shots=2)), make_infantry(models=2), {}, [16 / 81, 40 / 81, 25 / 81]),
        (make_vehicle(None, make_gun()), make_infantry(save=3), {"cover": TerrainKind.DIFFICULT}, [22 / 27, 5 / 27]),
        (
            make_vehicle(None, make_gun(ap=3)),
            make_infantry(save=3),
            {"cover": TerrainKind.DIFFICULT},
            [17 / 27, 10 / 27],
        ),
        (make_vehicle(None, make_gun()), make_infantry(), {"range": 48.1}, [1, 0]),
        (make_vehicle(None, make_gun()), make_vehicle(), {}, build_vehicle_distribution(HIT_PROBABILITY)),
        (make_vehicle(None, make_gun("twin-linked")), make_vehicle(), {}, build_vehicle_distribution(8 / 9)),
        (
            make_vehicle(None, make_gun(ap=1)),
            make_vehicle(),
            {},
            build_vehicle_distribution(HIT_PROBABILITY, explode_probability=1 / 3 * 1 / 2),
        ),
        (
            make_vehicle(None, make_gun("melta")),
            make_vehicle(),
            {},
            build_vehicle_distribution(HIT_PROBABILITY, 33 / 36, 30 / 36 / 6),
        ),
        (
            make_vehicle(None, make_gun("melta")),
            make_vehicle(),
            {"range": 25},
            build_vehicle_distribution(HIT_PROBABILITY),
        ),
        (make_vehicle(None, make_gun()), make_skimmer(), {}, build_vehicle_distribution(HIT_PROBABILITY * 2 / 3)),
        (make_vehicle(None, make_gun()), make_flyer(), {}, build_vehicle_distribution(1 / 6)),
        (make_vehicle(None, make_gun("blast")), make_flyer(), {}, [1, 0, 0, 0]),
        (
            make_vehicle(None, make_gun("skyfire")),
            make_flyer(),
            {"cover": TerrainKind.DIFFICULT},
            build_vehicle_distribution(HIT_PROBABILITY),
        ),
        (
            make_vehicle(None, make_gun("skyfire")),
            make_flyer(),
            {"evading": True},
            build_vehicle_distribution(HIT_PROBABILITY * 2 / 3),
        ),
        (make_vehicle(None, make_gun("skyfire")), make_vehicle(), {}, build_vehicle_distribution(1 / 6)),
        (
            make_vehicle(None, make_gun(), make_gun("interceptor")),
            make_vehicle(),
            {"overwatch": True},
            build_vehicle_distribution(HIT_PROBABILITY),
        ),
        (make_flyer(None, make_gun()), make_flyer(), {}, build_vehicle_distribution(HIT_PROBABILITY)),
        (make_flyer(None, *[make_gun()] * 6), make_infantry(), {}, [(4 / 9) ** 4, 1 - (4 / 9) ** 4]),
        (make_flyer(None, *[make_gun("missile")] * 3), make_infantry(), {}, [(4 / 9) ** 2, 1 - (4 / 9) ** 2]),
    ],
)
def test_distribution_matches_analytic_values(firer, target, conditions, expected):
    assert compute_odds(firer, target, **conditions) == pytest.approx(expected, abs=1e-6)


def test_only_a_flyer_can_evade():
    with pytest.raises(FlyerError, match="only a flyer can evade"):
        compute_odds(make_vehicle(None, make_gun()), make_vehicle(), evading=True)


def test_a_bomb_hits_side_armour():
    assert compute_odds(make_flyer(None, make_bomb()), make_vehicle(armour=[10, 13, 10]))[0] == pytest.approx(1)
    assert compute_odds(make_flyer(None, make_bomb()), make_vehicle(armour=[13, 10, 13]))[0] < 0.9


@pytest.mark.parametrize(
    ("weapons", "target"),
    [
        ((make_gun("twin-linked", shots=3, ap=2), make_gun("melta")), make_vehicle(TARGET_POSITION, hull_points=4)),
        ((make_gun(shots=4, strength=4),), make_infantry(TARGET_POSITION, models=3, save=4, traits=["feel no pain"])),
        ((make_gun("large blast"),), make_infantry(TARGET_POSITION, models=5)),
    ],
)
def test_distribution_matches_simulation_and_its_mean_is_near_the_preview(weapons, target):
    firer, enemies = make_vehicle(FIRER_POSITION, *weapons), {"target": target, "decoy": make_vehicle([90, 40])}
    terrain = [make_circle("difficult", *TARGET_POSITION, 6)]
    game = Game.from_dict(build_position({"firer": firer}, enemies, "shooting", terrain=terrain))
    gap = (
        TARGET_POSITION[1]
        - FIRER_POSITION[1]
        - sum(game.scenario.spec.units[name].radius for name in ("firer", "target"))
    )
    expected, wounds_lost = compute_odds(firer, target, gap, TerrainKind.DIFFICULT), []
    for seed in range(3000):
        trial = game.imagine(seed)
        trial.step(0)
        wounds_lost.append(game.units[32].wounds - trial.units[32].wounds)
    assert np.bincount(wounds_lost, minlength=len(expected)) / 3000 == pytest.approx(expected, abs=0.03)
    wound_fraction = expected @ np.linspace(0, 1, len(expected))
    assert (
        wound_fraction - 1e-4 <= game.options()[0].preview["kill"] < 1.4 * wound_fraction
    )  # Previews ignore overkill.
