"""Random dice and previews against probabilities derived independently from the rules.

Seeds are fixed, and each frequency has a tolerance of four standard errors.
"""

import math
from collections import Counter
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    STAND_STILL,
    STRAIGHT_ON,
    SortieGame,
    build_sortie_scenario,
    make_bomb,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import DECLINE, make_circle

from flyer_env import Batch, Game

GAME_COUNT = 6000
START, MIDPOINT, ENEMY_START = (24, 10), (24, 15), (24, 20)
DEFAULT_ACTIONS = {
    "order": ADVANCE,
    "move": STAND_STILL,
    "turn": STRAIGHT_ON,
    "overwatch": DECLINE,
    "intercept": DECLINE,
}


def assert_mean(samples, expected):
    assert abs(np.mean(samples) - expected) <= 4 * np.std(samples) / math.sqrt(len(samples))


def assert_frequencies(samples, probabilities):
    counts, trials = Counter(samples), len(samples)
    assert counts.keys() <= probabilities.keys()
    for outcome, probability in probabilities.items():
        assert abs(counts[outcome] - trials * probability) <= 4 * math.sqrt(trials * probability * (1 - probability)), (
            outcome
        )


def simulate_scores(first, second, actions_by_side=({}, {}), **keys):
    """Return the scores of `GAME_COUNT` one-round games.

    Each side plays its entry of `actions_by_side`, or else the default action, or else the first legal one.
    """
    batch = Batch(
        build_sortie_scenario(first, second, rounds=1, **keys), GAME_COUNT, seed=1, previews=False, restart=False
    )
    names = batch.scenario.rule_set.decisions
    preferred_actions = np.array([[(DEFAULT_ACTIONS | own).get(name, 0) for name in names] for own in actions_by_side])
    while batch.mask.any():
        actions = preferred_actions[batch.side, batch.decision * batch.mask.any(axis=1)]
        batch.step(np.where(batch.mask[np.arange(GAME_COUNT), actions], actions, batch.mask.argmax(axis=1)))
    return batch.score


def make_target(kind, **stats):
    """Return 12 models worth one point each, so that the score counts wounds."""
    return kind(ENEMY_START, models=12, points=12, **stats)


def iterate_barrage_events(weapon, games):
    """Yield the events of 12 models firing six of `weapon` for five rounds, at a target that survives."""
    armies = (
        {"firer": make_infantry(START, *[weapon] * 6, models=12, move=0)},
        {"target": make_infantry((24, 40), models=12, wounds=20, save=2)},
    )
    loaded = Game(build_sortie_scenario(*armies)).scenario
    for seed in range(games):
        game = Game(loaded, seed, previews=False, record=True)
        while not game.over:
            game.step(0)
        yield from game.events


def test_a_d6_is_fair_and_does_not_depend_on_the_last_one():
    events = iterate_barrage_events(make_gun(range=48, dice=12, hit=6), games=8)
    faces = [event.value for event in events if event.kind.endswith("_roll")]
    assert len(faces) > 30_000
    assert_frequencies(faces, dict.fromkeys(range(1, 7), 1 / 6))
    pairs = list(zip(faces[::2], faces[1::2], strict=False))
    assert_frequencies(pairs, dict.fromkeys(product(range(1, 7), repeat=2), 1 / 36))


@pytest.mark.parametrize(("blast", "distances"), [("blast (3)", range(2, 5)), ("blast (5)", range(2, 8))])
def test_sf_blasts_scatter_evenly_in_distance_and_direction(blast, distances):
    events = iterate_barrage_events(make_gun(blast, range=48, hit=6), games=10)
    offsets = [(event.point[0] - 24, event.point[1] - 40) for event in events if event.kind == "template"]
    assert len(offsets) > 3000
    probabilities = {0: 1 / 3} | dict.fromkeys(distances, 2 / 3 / len(distances))
    assert_frequencies([round(math.hypot(*offset), 2) for offset in offsets], probabilities)
    directions = [round(math.degrees(math.atan2(*offset))) % 360 // 30 for offset in offsets if any(offset)]
    assert_frequencies(directions, dict.fromkeys(range(12), 1 / 12))


def test_sd_the_wounds_from_a_volley_are_binomial():
    wounds = simulate_scores(
        {"firer": make_vehicle(START, make_gun(dice=3, hit=3))}, {"target": make_target(make_vehicle, save=4)}
    )[:, 0]
    assert_frequencies(wounds.round(), {0: 8 / 27, 1: 12 / 27, 2: 6 / 27, 3: 1 / 27})  # Each die: 2/3 × 1/2.


def test_sf_a_rerolled_rapid_fire_die_makes_no_hit_or_one_or_two():
    wounds = simulate_scores(
        {"firer": make_vehicle(START, make_gun("rapid fire", "accurate"))}, {"target": make_target(make_vehicle)}
    )[:, 0]
    assert_frequencies(wounds.round(), {0: 1 / 4, 1: 1 / 2, 2: 1 / 4})  # Two: 1/6 + 1/2 × 1/6.


def compute_mean_coverage(radius, distances, models):
    """Return the mean number of infantry in a ring of touching bases under a blast aimed at its centre."""
    ring = 0.5 / math.sin(math.pi / models)
    reach = radius + 0.5
    # By the cosine rule, a blast this far off covers a model over this fraction of all directions.
    cosines = [(ring**2 + distance**2 - reach**2) / (2 * ring * distance) for distance in distances]
    return models * (1 / 3 + 2 / 3 * np.mean(np.arccos(np.clip(cosines, -1, 1)) / math.pi))


TARGET_IN_COVER = [make_circle("obstructing", *ENEMY_START, 3)]
TARGET_OBSCURED = [make_circle("difficult", *MIDPOINT, 1)]
# The firer, the target, terrain, and the expected wounds: dice × hits a die × the probability of no save.
VOLLEYS = {
    "plain": (make_vehicle(START, make_gun(dice=2), models=3), make_target(make_vehicle), [], 6 * F(1, 2)),
    "armour and ap": (
        make_vehicle(START, make_gun(dice=6, hit=3, ap=-1)),
        make_target(make_vehicle, save=3),
        [],
        6 * F(2, 3) * F(1, 2),
    ),
    "cover": (
        make_vehicle(START, make_gun(dice=6, ap=-3)),
        make_target(make_vehicle, save=3),
        TARGET_IN_COVER,
        6 * F(1, 3) * F(2, 3),
    ),
    "obscured": (make_vehicle(START, make_gun(dice=6, hit=2)), make_target(make_vehicle), TARGET_OBSCURED, 6 * F(2, 3)),
    "from the air": (
        make_flyer(START, make_gun(dice=6, hit=2)),
        make_target(make_vehicle),
        TARGET_OBSCURED,
        6 * F(5, 6),
    ),
    "always a 6": (
        make_vehicle(START, make_gun(dice=6, hit=6)),
        make_target(make_vehicle),
        TARGET_IN_COVER + TARGET_OBSCURED,
        6 * F(1, 6) * F(2, 3),
    ),
    "accurate": (make_vehicle(START, make_gun("accurate", dice=6, hit=5)), make_target(make_vehicle), [], 6 * F(5, 9)),
    "rapid fire": (
        make_vehicle(START, make_gun("rapid fire", dice=6)),
        make_target(make_vehicle, save=5),
        [],
        6 * F(2, 3) * F(2, 3),
    ),
    "both": (
        make_vehicle(START, make_gun("rapid fire", "accurate", dice=6, hit=5)),
        make_target(make_vehicle),
        [],
        6 * F(1, 2) * F(5, 3),
    ),
    "light at": (
        make_vehicle(START, make_gun("light at", dice=6, ap=-2)),
        make_target(make_vehicle, save=3),
        [],
        6 * F(1, 2) * F(1, 3),
    ),
    "anti-tank": (
        make_vehicle(START, make_gun("anti-tank", dice=6, ap=-2)),
        make_target(make_infantry, save=5),
        [],
        6 * F(1, 2) * F(2, 3),
    ),
    "at a flyer": (make_vehicle(START, make_gun(dice=6, hit=2)), make_target(make_flyer), TARGET_IN_COVER, 6 * F(1, 6)),
    "tracking": (make_vehicle(START, make_gun("tracking", dice=6)), make_target(make_flyer), [], 6 * F(11, 36)),
    "tracking the ground": (
        make_vehicle(START, make_gun("tracking", dice=6)),
        make_target(make_vehicle),
        [],
        6 * F(1, 2),
    ),
    "flak and jink": (
        make_vehicle(START, make_gun("skyfire", "tracking", dice=6, ap=-3)),
        make_target(make_flyer, save=3, traits=["jink (5+)"]),
        [],
        6 * F(3, 4) * F(2, 3),
    ),
    "air point defence": (
        make_flyer(START, make_gun("point defence", dice=6, hit=3)),
        make_target(make_flyer),
        [],
        6 * F(2, 3),
    ),
    "flame": (
        make_vehicle(START, make_gun("flame", range=12)),
        make_infantry(ENEMY_START, models=6, points=6),
        [],
        6 * F(1, 2),
    ),
}
BLASTS = {
    "small blast": (make_gun("blast (3)"), compute_mean_coverage(1.5, range(2, 5), 6) / 2),
    "large blast": (make_gun("blast (5)", hit=3), compute_mean_coverage(2.5, range(2, 8), 6) * 2 / 3),
}
SECOND_TARGET = {"decoy": make_infantry((12, 10))}  # A second target, so that there is a decision to preview.


def assert_preview(option, target, expected, feature, tolerance=1e-5):
    """Assert the previewed damage. Values are in average detachments, and all but the target cost 100."""
    assert option.preview["kill"] * target["models"] == pytest.approx(float(expected), rel=tolerance)
    assert option.preview[feature] == pytest.approx(float(expected) / ((200 + target["points"]) / 3), rel=tolerance)


def find_target_option(firer, target, terrain):
    play = SortieGame({"firer": firer}, {"target": target, **SECOND_TARGET}, terrain=terrain).give_orders(
        firer=FIRST_FIRE
    )
    return play.advance_until("target").find_option(target="target")


@pytest.mark.parametrize(("firer", "target", "terrain", "expected"), VOLLEYS.values(), ids=VOLLEYS)
def test_sd_dice_and_the_target_preview_agree_with_the_exact_odds(firer, target, terrain, expected):
    assert_mean(simulate_scores({"firer": firer}, {"target": target}, terrain=terrain)[:, 0], expected)
    feature = "air_damage" if target["type"] == "flyer" else "ground_damage"
    assert_preview(find_target_option(firer, target, terrain), target, expected, feature)


@pytest.mark.parametrize(("weapon", "expected"), BLASTS.values(), ids=BLASTS)
def test_sf_blast_dice_and_previews_agree_with_the_geometry(weapon, expected):
    firer, target = make_vehicle((24, 4), weapon), make_infantry(ENEMY_START, models=6, points=6)
    assert_mean(simulate_scores({"firer": firer}, {"target": target})[:, 0], expected)
    # The rules scatter in steps of 10°, which the geometry above does not.
    assert_preview(find_target_option(firer, target, []), target, expected, "ground_damage", tolerance=0.03)


def test_s15_dice_and_previews_drop_jink_under_first_fire():
    firer, target = make_vehicle(START, make_gun(dice=6)), make_target(make_vehicle, traits=["jink (2+)"])
    assert_mean(simulate_scores({"firer": firer}, {"target": target}, ({}, {"order": FIRST_FIRE}))[:, 0], 3)
    play = SortieGame({"firer": firer}, {"target": target, **SECOND_TARGET}).give_orders(target=FIRST_FIRE)
    assert_preview(play.advance_until("target").find_option(target="target"), target, 3, "ground_damage")


def test_se_overwatch_dice_and_previews_agree_with_the_exact_odds():
    firer, target = make_vehicle(START, make_gun("skyfire", dice=6, hit=3), make_gun(dice=6)), make_target(make_flyer)
    expected = 6 * F(1, 2) + 6 * F(1, 6)
    assert_mean(simulate_scores({"firer": firer}, {"target": target}, ({"overwatch": 0}, {}))[:, 0], expected)
    play = (
        SortieGame({"firer": firer}, {"target": target, **SECOND_TARGET}).give_orders(initiative=1).fly_unit("target")
    )
    assert_preview(play.find_option(unit="firer"), target, expected, "air_damage")


def test_s14_interceptor_dice_and_previews_agree_with_the_exact_odds():
    firer, target = (
        make_flyer(START, make_gun("skyfire", dice=6, hit=3), traits=["interceptor"]),
        make_target(make_flyer),
    )
    assert_mean(simulate_scores({"firer": firer}, {"target": target}, ({"order": 2, "intercept": 0}, {}))[:, 0], 2)
    play = SortieGame({"firer": firer}, {"target": target, **SECOND_TARGET}).give_orders().fly_unit("firer")
    assert_preview(play.game.options()[0], target, 2, "air_damage")


def test_sf_bombing_dice_and_previews_agree_with_the_exact_odds():
    firer, target = make_flyer((24, 16), make_bomb(dice=6, hit=3)), make_target(make_vehicle)
    expected = 6 * F(1, 2) * F(2, 3)
    assert_mean(simulate_scores({"firer": firer}, {"target": target}, terrain=TARGET_IN_COVER)[:, 0], expected)
    play = SortieGame({"firer": firer}, {"target": target, "decoy": make_infantry((24, 14))}, terrain=TARGET_IN_COVER)
    assert_preview(play.give_orders().fly_unit("firer").find_option(target="target"), target, expected, "bomb_damage")


# Of the 1,296 ways for four dice to fall, 146 tie, and 140, 125 and 104 differ by 1, 2 and 3 each way.
@pytest.mark.parametrize(("caf", "wins", "ties"), [(-1, 575, 146), (0, 721, 140), (2, 986, 104), (-3, 310, 125)])
def test_sg_fight_dice_and_previews_agree_with_the_exact_odds(caf, wins, ties):
    armies = {"charger": make_infantry(START, caf=caf)}, {"defender": make_infantry(ENEMY_START)}
    results = simulate_scores(*armies, ({"order": CHARGE, "move": 64}, {"order": FIRST_FIRE})) @ [1, -1]
    losses = 1296 - wins - ties
    assert_frequencies(results, {100: wins / 1296, 0: ties / 1296, -100: losses / 1296})
    charge = SortieGame(*armies).give_orders(charger=CHARGE).find_option(target="defender")
    assert charge.preview["fight"] == pytest.approx((wins - losses) / 1296, abs=1e-5)
