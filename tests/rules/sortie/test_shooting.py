"""Hits, saves, sight and the weapon traits that change them."""

import pytest
from helpers.sortie import (
    ADVANCE,
    FIRST_FIRE,
    MARCH,
    SortieGame,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
    play_shooting,
)
from helpers.tabletop import make_circle

START, MIDPOINT, ENEMY_START = (24, 10), (24, 15), (24, 20)


def make_terrain_at(point, *kinds):
    return [make_circle(kind, *point, 2) for kind in kinds]


def test_sd_a_weapon_rolls_its_dice_for_each_model():
    assert (
        play_shooting(
            make_vehicle(START, make_gun(dice=2, hit=3), models=3), make_vehicle(ENEMY_START)
        ).get_needed_rolls("hit")
        == [3] * 6
    )


@pytest.mark.parametrize("hit", range(2, 7))
def test_sd_a_die_hits_at_or_above_to_hit_so_a_1_always_misses(hit):
    for face in range(1, 7):
        assert play_shooting(make_vehicle(START, make_gun(hit=hit)), make_vehicle(ENEMY_START), [face]).count_wounds(
            "target"
        ) == (face >= hit)


def test_sd_a_6_hits_whatever_the_penalties():
    terrain = make_terrain_at(ENEMY_START, "difficult") + make_terrain_at(MIDPOINT, "difficult")
    play = play_shooting(
        make_vehicle(START, make_gun(hit=6, dice=2)), make_vehicle(ENEMY_START, wounds=5), [5, 6], terrain=terrain
    )
    assert play.count_wounds("target") == 1


def test_sd_each_weapon_chooses_its_own_target():
    play = SortieGame(
        {"firer": make_vehicle(START, make_gun(), make_gun())},
        {"left": make_vehicle((20, 20)), "right": make_vehicle((28, 20))},
    )
    play.give_orders().advance_until("target").choose(target="right").choose(target="left")
    assert play.get_shots() == [("firer", "right", "combat"), ("firer", "left", "combat")]


def test_sd_a_destroyed_detachment_leaves_the_board_and_is_not_fired_at_again():
    play = play_shooting(
        make_vehicle(START, make_gun(dice=3), make_gun()),
        make_vehicle(ENEMY_START),
        [6, 6, 6],
        enemies={"other": make_vehicle((30, 20))},
    )
    assert (play["target"].position, play["target"].wounds) == (None, 0)
    assert play.get_shots() == [("firer", "target", "combat"), ("firer", "other", "combat")]


def test_sd_there_is_one_save_a_hit_and_a_failed_one_is_a_wound():
    target = make_vehicle(ENEMY_START, save=4, wounds=5, traits=["jink (5+)"])
    play = play_shooting(
        make_vehicle(START, make_gun(dice=4)),
        target,
        [6, 6, 1, 6, 3, 4, 1],
        terrain=make_terrain_at(ENEMY_START, "difficult"),
    )
    assert (play.get_needed_rolls("save"), play.count_wounds("target")) == ([4, 4, 4], 2)


@pytest.mark.parametrize(
    ("save", "ap", "cover", "traits", "needs"),
    [
        (3, 0, [], [], [3]),
        (3, -2, [], [], [5]),
        (3, -3, [], [], [6]),
        (3, -4, [], [], []),
        (6, -6, [], [], []),
        ("-", 0, [], [], []),
        ("-", 0, ["difficult"], [], [6]),
        ("-", 0, ["obstructing"], [], [5]),
        ("-", 0, ["difficult", "obstructing"], [], [5]),
        (3, -4, ["difficult"], [], [6]),
        (3, -4, ["obstructing"], [], [5]),
        (3, -1, ["obstructing"], [], [4]),
        (3, -4, ["obstructing"], ["jink (4+)"], [4]),
        (3, -4, ["obstructing"], ["jink (6+)"], [5]),
    ],
)
def test_sd_the_save_is_the_best_of_armour_after_ap_cover_and_jink(save, ap, cover, traits, needs):
    target = make_vehicle(ENEMY_START, save=save, traits=traits)
    play = play_shooting(
        make_vehicle(START, make_gun(ap=ap)), target, [6], terrain=make_terrain_at(ENEMY_START, *cover)
    )
    assert (play.get_needed_rolls("save"), play.count_wounds("target")) == (needs, 1)


@pytest.mark.parametrize(
    ("terrain", "need"),
    [
        ([], 3),
        (make_terrain_at(ENEMY_START, "difficult"), 4),
        (make_terrain_at(ENEMY_START, "obstructing"), 4),
        (make_terrain_at(ENEMY_START, "difficult", "obstructing"), 4),
        (make_terrain_at(MIDPOINT, "difficult"), 4),
        (make_terrain_at(MIDPOINT, "impassable"), 4),
        (make_terrain_at(MIDPOINT, "difficult", "impassable"), 4),
        (make_terrain_at(MIDPOINT, "difficult") + make_terrain_at(ENEMY_START, "difficult"), 5),
        (make_terrain_at(START, "difficult"), 3),
        (make_terrain_at((24, 25), "difficult"), 3),
    ],
)
def test_sd_inside_terrain_and_obscured_by_terrain_are_each_minus_1(terrain, need):
    assert play_shooting(
        make_vehicle(START, make_gun(hit=3)), make_vehicle(ENEMY_START), terrain=terrain
    ).get_needed_rolls("hit") == [need]


@pytest.mark.parametrize("screen_side", ["friends", "enemies"])
@pytest.mark.parametrize(("at", "need"), [(MIDPOINT, 4), ((25, 15), 3), ((24, 25), 3), ((24, 5), 3)])
def test_sd_a_ground_detachment_in_between_obscures(screen_side, at, need):
    play = play_shooting(
        make_vehicle(START, make_gun(hit=3)), make_vehicle(ENEMY_START), **{screen_side: {"screen": make_infantry(at)}}
    )
    assert play.get_needed_rolls("hit") == [need]


def test_sd_cover_is_updated_as_the_target_moves():
    play = SortieGame(
        {"firer": make_vehicle(START, make_gun())},
        {"target": make_vehicle((30, 20))},
        terrain=make_terrain_at(ENEMY_START, "obstructing"),
    )
    play.give_orders().move_unit("target", ENEMY_START).finish_round().give_orders().move_unit(
        "target", (18, 20)
    ).finish_round()
    assert play.get_needed_rolls("hit") == [5, 4]


@pytest.mark.parametrize(("kind", "hit", "saves"), [(make_flyer, 3, []), (make_vehicle, 5, [5])])
def test_sd_an_airborne_flyer_gets_nothing_from_terrain(kind, hit, saves):
    terrain = make_terrain_at(ENEMY_START, "obstructing") + make_terrain_at(MIDPOINT, "difficult")
    play = play_shooting(make_vehicle(START, make_gun("skyfire", hit=3)), kind(ENEMY_START), [6], terrain=terrain)
    assert (play.get_needed_rolls("hit"), play.get_needed_rolls("save")) == ([hit], saves)


@pytest.mark.parametrize("kind", [make_vehicle, make_flyer])
@pytest.mark.parametrize(
    ("heading", "at", "slots"),
    [
        (0, (24, 34), [0, 2]),
        (0, (34, 24.1), [0, 2]),
        (0, (14, 24.1), [0, 2]),
        (0, (34, 24), [0, 1, 2]),
        (0, (34, 23.9), [1, 2]),
        (0, (24, 14), [1, 2]),
        (90, (24.1, 14), [0, 2]),
        (90, (23.9, 34), [1, 2]),
    ],
)
def test_sd_front_and_rear_arcs_are_180_degrees(kind, heading, at, slots):
    firer = kind((24, 24), make_gun("front arc"), make_gun("rear arc"), make_gun(), heading=heading)
    assert [slot for slot, _ in play_shooting(firer, make_vehicle(at)).get_weapons_fired("firer")] == slots


@pytest.mark.parametrize(
    ("kind", "traits", "need"),
    [(make_flyer, ["point defence"], 3), (make_vehicle, ["point defence"], 6), (make_flyer, [], 6)],
)
def test_s3_only_a_flyers_point_defence_counts_as_skyfire(kind, traits, need):
    assert play_shooting(kind(START, make_gun(*traits, hit=3)), make_flyer(ENEMY_START)).get_needed_rolls("hit") == [
        need
    ]


def test_s7_a_flyer_shoots_by_the_ordinary_rules():
    firer = make_flyer(START, make_gun(dice=2, hit=3, ap=-1), make_gun(range=5), models=2)
    play = play_shooting(firer, make_vehicle(ENEMY_START, save=4, wounds=5), [3, 2, 6, 1, 5, 4])
    assert (play.get_needed_rolls("hit"), play.get_needed_rolls("save"), play.count_wounds("target")) == (
        [3] * 4,
        [5, 5],
        1,
    )


@pytest.mark.parametrize(
    ("first", "second", "firers"),
    [
        (make_flyer, make_vehicle, ["firer", "target"]),
        (make_vehicle, make_flyer, ["firer", "target"]),
        (make_flyer, make_flyer, ["firer", "target"]),
        (make_vehicle, make_vehicle, []),
    ],
)
def test_s7_a_flyer_sees_everything_and_everything_sees_it(first, second, firers):
    play = play_shooting(
        first(START, make_gun()), second(ENEMY_START, make_gun()), terrain=make_terrain_at(MIDPOINT, "obstructing")
    )
    assert play.get_event_units("fire") == firers


@pytest.mark.parametrize(
    ("terrain", "firers"), [(make_terrain_at(MIDPOINT, "obstructing"), []), ([], ["firer", "target"])]
)
def test_s7_is_overridden_by_a_scenario_where_terrain_hides_flyers(terrain, firers):
    play = play_shooting(
        make_flyer(START, make_gun()),
        make_vehicle(ENEMY_START, make_gun()),
        terrain=terrain,
        flyer_rules={"always_in_sight": False},
    )
    assert play.get_event_units("fire") == firers


@pytest.mark.parametrize(("kind", "need"), [(make_flyer, 3), (make_vehicle, 4)])
@pytest.mark.parametrize(
    "screen", [{"terrain": make_terrain_at(MIDPOINT, "difficult")}, {"enemies": {"screen": make_vehicle(MIDPOINT)}}]
)
def test_s8_a_flyer_takes_no_penalty_for_an_obscured_target(kind, need, screen):
    assert play_shooting(kind(START, make_gun(hit=3)), make_vehicle(ENEMY_START), **screen).get_needed_rolls("hit") == [
        need
    ]


@pytest.mark.parametrize(("cover", "save"), [("difficult", 6), ("obstructing", 5)])
def test_s8_a_flyer_takes_the_penalty_for_a_target_inside_terrain(cover, save):
    play = play_shooting(
        make_flyer(START, make_gun(hit=3)), make_vehicle(ENEMY_START), [4], terrain=make_terrain_at(ENEMY_START, cover)
    )
    assert (play.get_needed_rolls("hit"), play.get_needed_rolls("save")) == ([4], [save])


@pytest.mark.parametrize("firer", [make_vehicle, make_flyer])
@pytest.mark.parametrize(("kind", "wounds"), [(make_flyer, 1), (make_vehicle, 5)])
def test_s12_a_flyer_is_hit_only_on_a_natural_6(firer, kind, wounds):
    play = play_shooting(firer(START, make_gun(hit=2, dice=6)), kind(ENEMY_START, wounds=9), [1, 2, 3, 4, 5, 6])
    assert play.count_wounds("target") == wounds


def test_s12_a_natural_6_hits_a_flyer_whatever_the_modifiers():
    play = SortieGame(
        {"jet": make_flyer(wounds=5)}, {"tank": make_vehicle(ENEMY_START, make_gun(hit=6, dice=2))}
    ).give_orders()
    assert play.fly_unit("jet", leg=3).roll(5, 6).fire_overwatch("tank").count_wounds("jet") == 1


def test_s12_is_overridden_by_a_scenario_that_sets_another_roll():
    play = play_shooting(
        make_vehicle(START, make_gun(hit=2, dice=3)),
        make_flyer(ENEMY_START, wounds=5),
        [4, 5, 6],
        flyer_rules={"hit_on": 5},
    )
    assert (play.get_needed_rolls("hit"), play.count_wounds("target")) == ([5, 5, 5], 2)


@pytest.mark.parametrize("kind", [make_flyer, make_vehicle])
@pytest.mark.parametrize(("save", "ap", "need"), [("-", 0, 5), (3, 0, 3), (3, -3, 5), (3, -6, 5)])
def test_s15_jink_is_an_extra_save_that_ap_does_not_modify(kind, save, ap, need):
    target = kind(ENEMY_START, save=save, wounds=5, traits=["jink (5+)"])
    play = play_shooting(make_vehicle(START, make_gun(ap=ap, dice=2)), target, [6, 6, need, need - 1])
    assert (play.get_needed_rolls("save"), play.count_wounds("target")) == ([need, need], 1)


@pytest.mark.parametrize("kind", [make_flyer, make_vehicle])
@pytest.mark.parametrize(("order", "need"), [(FIRST_FIRE, 6), (ADVANCE, 3), (MARCH, 3)])
def test_s15_jink_is_lost_under_first_fire(kind, order, need):
    play = play_shooting(
        make_vehicle(START, make_gun()), kind(ENEMY_START, save=6, traits=["jink (3+)"]), [6], order=order
    )
    assert play.get_needed_rolls("save") == [need]


@pytest.mark.parametrize("kind", [make_flyer, make_vehicle])
def test_sf_skyfire_hits_flyers_and_the_ground_on_its_ordinary_roll(kind):
    play = play_shooting(make_vehicle(START, make_gun("skyfire", hit=3, dice=2)), kind(ENEMY_START, wounds=5), [2, 3])
    assert (play.get_needed_rolls("hit"), play.count_wounds("target")) == ([3, 3], 1)


@pytest.mark.parametrize(
    ("traits", "kind", "rerolls"),
    [
        (["tracking"], make_flyer, True),
        (["tracking"], make_vehicle, False),
        (["accurate"], make_flyer, True),
        (["accurate"], make_vehicle, True),
        ([], make_flyer, False),
    ],
)
def test_sf_accurate_rerolls_misses_and_tracking_does_against_flyers(traits, kind, rerolls):
    assert (
        play_shooting(make_vehicle(START, make_gun(*traits)), kind(ENEMY_START), [1, 6]).count_wounds("target")
        == rerolls
    )


@pytest.mark.parametrize(("dice", "roll_count"), [([6], 1), ([1, 1, 6], 2)])
def test_sf_a_hit_is_not_rerolled_and_a_miss_only_once(dice, roll_count):
    assert (
        len(
            play_shooting(
                make_vehicle(START, make_gun("tracking", "accurate")), make_flyer(ENEMY_START), dice
            ).get_needed_rolls("hit")
        )
        == roll_count
    )


@pytest.mark.parametrize(
    ("traits", "kind", "dice", "hits"),
    [
        (["rapid fire"], make_vehicle, [6], 2),
        (["rapid fire"], make_vehicle, [5], 1),
        (["rapid fire"], make_flyer, [6], 2),
        (["rapid fire", "accurate"], make_vehicle, [1, 6], 2),
        ([], make_vehicle, [6], 1),
    ],
)
def test_sf_rapid_fire_makes_a_natural_6_two_hits_with_a_save_each(traits, kind, dice, hits):
    assert (
        len(
            play_shooting(
                make_vehicle(START, make_gun(*traits)), kind(ENEMY_START, save=4, wounds=5), dice
            ).get_needed_rolls("save")
        )
        == hits
    )


@pytest.mark.parametrize(("kind", "wounds"), [(make_infantry, 1), (make_vehicle, 0), (make_flyer, 0)])
def test_sf_light_cannot_hurt_vehicles_and_flyers_count_as_vehicles(kind, wounds):
    assert (
        play_shooting(make_vehicle(START, make_gun("light", "skyfire")), kind(ENEMY_START), [6]).count_wounds("target")
        == wounds
    )


@pytest.mark.parametrize(("kind", "need"), [(make_infantry, 5), (make_vehicle, 3), (make_flyer, 3)])
def test_sf_light_at_has_ap_0_against_vehicles_and_flyers(kind, need):
    assert play_shooting(
        make_vehicle(START, make_gun("light at", ap=-2)), kind(ENEMY_START, save=3), [6]
    ).get_needed_rolls("save") == [need]


@pytest.mark.parametrize(("kind", "need"), [(make_infantry, 3), (make_vehicle, 5), (make_flyer, 5)])
def test_sf_anti_tank_has_ap_0_against_infantry(kind, need):
    assert play_shooting(
        make_vehicle(START, make_gun("anti-tank", ap=-2)), kind(ENEMY_START, save=3), [6]
    ).get_needed_rolls("save") == [need]
