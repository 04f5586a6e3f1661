"""Weapon limits, targeting and needed rolls."""

import pytest
from helpers.tabletop import DECLINE, approx_position, make_circle
from helpers.zoom import (
    AHEAD,
    CENTRE,
    FULL_MOVE_AHEAD,
    HALF_MOVE_AHEAD,
    NO_SKYFIRE,
    ON_TARGET,
    RIGHT,
    SKYFIRE,
    STAND_STILL,
    ZoomGame,
    make_bomb,
    make_flyer,
    make_gun,
    make_hovering_gunship,
    make_infantry,
    make_skimmer,
    make_vehicle,
    make_walker,
    play_shooting,
)

FAR, NEAR = [60, 90], [60, 66]
TEMPLATES = [make_gun("blast"), make_gun("large blast"), make_gun("template", range=8)]
NEXUS = {"objectives": [CENTRE], "nexus": [CENTRE]}


@pytest.mark.parametrize(
    ("firer", "traits", "shots"), [(make_flyer, [], 4), (make_flyer, ["machine spirit"], 5), (make_vehicle, [], 6)]
)
def test_z6_a_zooming_flyer_fires_four_weapons_or_five_with_machine_spirit(firer, traits, shots):
    assert len(play_shooting(firer(CENTRE, *[make_gun()] * 6, traits=traits), make_vehicle(FAR)).get_shots()) == shots


def test_z6_the_player_selects_the_weapons_and_missiles_count_towards_the_limit():
    jet = make_flyer(CENTRE, *[make_gun()] * 4, make_gun("missile"), make_gun("missile"))
    play = ZoomGame({"jet": jet}, {"tank": make_vehicle(FAR)}, "shooting").step(NO_SKYFIRE)
    assert play.step(5).step(4).step(3).step(1).finish_round().get_fired_slots("jet") == [5, 4, 3, 1]


@pytest.mark.parametrize(("action", "guns"), [(0, 2), (DECLINE, 4)])
def test_z6_bombs_dropped_in_movement_count_for_that_turn_only(action, guns):
    play = ZoomGame(
        {"jet": make_flyer(CENTRE, make_bomb(), make_bomb(), *[make_gun()] * 4)}, {"tank": make_vehicle(NEAR)}
    ).fly_unit("jet")
    play.step(action).step(action).advance_to_round(2)
    assert play.get_shot_kinds("jet") == ["bomb"] * (4 - guns) + ["aimed"] * guns
    assert play.advance_until("stance", "jet").fire_all_weapons().get_shot_kinds("jet")[4:] == ["aimed"] * 4


def test_z6_a_fifth_bomb_cannot_be_dropped():
    play = ZoomGame({"jet": make_flyer(CENTRE, *[make_bomb()] * 5)}, {"tank": make_vehicle(NEAR)}).fly_unit("jet")
    while play.game.decision == "bomb":
        play.step(0)
    assert len(play.get_shots()) == 4


@pytest.mark.parametrize(
    ("traits", "target", "needed_roll"), [([], make_flyer, 6), (["skyfire"], make_flyer, 3), ([], make_vehicle, 3)]
)
def test_z7_without_skyfire_only_snap_shots_hit_a_zooming_flyer(traits, target, needed_roll):
    for face in (needed_roll - 1, needed_roll):
        play = play_shooting(make_vehicle(CENTRE, make_gun(*traits)), target(FAR), [face, 4]).finish_round()
        assert (play.get_needed_rolls("hit"), play.count_wounds("target")) == ([needed_roll], face == needed_roll)


@pytest.mark.parametrize("weapon", TEMPLATES)
def test_z7_blasts_and_templates_cannot_be_fired_at_a_zooming_flyer_but_can_at_a_tank(weapon):
    assert play_shooting(make_vehicle(CENTRE, weapon), make_vehicle(NEAR)).get_events("armour_roll")
    for traits in ([], ["skyfire"], ["skyfire", "interceptor"]):
        armed = make_vehicle(CENTRE, weapon | {"traits": weapon["traits"] + traits})
        assert not play_shooting(armed, make_flyer(NEAR)).get_shots()


@pytest.mark.parametrize("weapon", TEMPLATES)
def test_z7_nexus_skyfire_does_not_allow_templates_against_a_zooming_flyer(weapon):
    play = play_shooting(make_infantry(CENTRE, weapon, make_gun()), make_flyer(NEAR), stance=SKYFIRE, **NEXUS)
    assert play.get_weapons_fired("firer") == [(1, "aimed")]


@pytest.mark.parametrize("weapon", TEMPLATES)
@pytest.mark.parametrize(("bystander", "wounds"), [(make_flyer, 0), (make_vehicle, 1)])
def test_z7_a_template_aimed_at_another_unit_never_hits_a_zooming_flyer(weapon, bystander, wounds):
    enemies = {"squad": make_infantry(NEAR), "bystander": bystander([60, 68])}
    dice = [ON_TARGET] * ("template" not in weapon["traits"]) + [2, 4]
    play = ZoomGame({"tank": make_vehicle(CENTRE, weapon)}, enemies, "shooting", dice).choose(target="squad")
    assert (play.count_wounds("squad"), play.count_wounds("bystander")) == (1, wounds)


@pytest.mark.parametrize(
    ("stance", "target", "needed_roll"),
    [(SKYFIRE, "enemy_jet", 3), (SKYFIRE, "tank", 6), (NO_SKYFIRE, "enemy_jet", 6), (NO_SKYFIRE, "tank", 3)],
)
def test_z14_skyfire_choice_selects_the_target_type_that_gets_full_bs(stance, target, needed_roll):
    enemies = {"enemy_jet": make_flyer(FAR), "tank": make_vehicle([70, 90])}
    play = ZoomGame({"jet": make_flyer(CENTRE, make_gun())}, enemies, "shooting").step(stance).choose(target=target)
    assert play.get_needed_rolls("hit") == [needed_roll]


def test_z14_each_flyer_chooses_skyfire_in_each_shooting_phase():
    army = {"jet": make_flyer([60, 30], make_gun()), "wingman": make_flyer([50, 30], make_gun())}
    play = ZoomGame(army, {"enemy": make_flyer([70, 70])}, "shooting")
    play.advance_until("stance", "jet").step(SKYFIRE).advance_until("stance", "wingman").step(NO_SKYFIRE)
    play.advance_to_round(2).advance_until("stance", "jet").step(NO_SKYFIRE)
    assert (play.get_needed_rolls("hit", "jet"), play.get_needed_rolls("hit", "wingman")) == ([3, 6], [6])


@pytest.mark.parametrize("weapon", TEMPLATES)
@pytest.mark.parametrize(("stance", "slots"), [(SKYFIRE, [0]), (NO_SKYFIRE, [0, 1])])
def test_z14_choosing_skyfire_disables_blasts_and_templates(weapon, stance, slots):
    enemies = {"enemy_jet": make_flyer(FAR), "tank": make_vehicle(NEAR)}
    play = ZoomGame({"jet": make_flyer(CENTRE, make_gun(), weapon)}, enemies, "shooting").step(stance)
    assert play.choose(target="tank").fire_all_weapons().get_fired_slots("jet") == slots


@pytest.mark.parametrize(
    ("defender", "intercepts"),
    [
        (make_flyer([60, 40], make_gun("skyfire")), False),
        (make_vehicle([60, 40], make_gun("skyfire", "interceptor")), True),
    ],
)
def test_z14_a_flyer_cannot_intercept_but_a_ground_gun_can(defender, intercepts):
    play = ZoomGame({"jet": make_flyer(waiting=True)}, {"defender": defender}, round=2).advance_to_round(3)
    assert ("intercept" in play.decision_history) == intercepts


def test_zc_missiles_are_single_use_and_limited_to_two_per_turn():
    play = play_shooting(make_flyer([60, 30], *[make_gun("missile")] * 3), make_vehicle([70, 70]))
    assert play.get_fired_slots("firer") == [0, 1]
    assert play.advance_to_round(2).advance_until("stance", "firer").fire_all_weapons().get_fired_slots("firer") == [
        0,
        1,
        2,
    ]
    assert NO_SKYFIRE not in play.advance_to_round(3).advance_until("stance", "firer").actions


def test_zc_a_missile_can_be_withheld():
    play = ZoomGame(
        {"jet": make_flyer(CENTRE, make_gun("missile"), make_gun())}, {"tank": make_vehicle(FAR)}, "shooting"
    )
    assert play.step(NO_SKYFIRE).actions == [0, DECLINE]
    assert play.step(DECLINE).get_fired_slots("jet") == [1]


def test_zc_a_bomb_is_aimed_at_a_ground_unit_flown_over():
    enemies = {"under": make_vehicle([63, 66]), "aside": make_vehicle([56.9, 66]), "beyond": make_vehicle([60, 84])}
    play = ZoomGame({"jet": make_flyer(CENTRE, make_bomb())}, enemies | {"enemy_jet": make_flyer([60, 72])}).fly_unit(
        "jet"
    )
    assert (play.game.decision, play.offered_targets) == ("bomb", ["under"])


@pytest.mark.parametrize(("dice", "point"), [([ON_TARGET], (60, 66)), ([4, 3, *RIGHT], (63, 66))])
def test_zc_a_bomb_scatters_one_die_regardless_of_bs(dice, point):
    play = (
        ZoomGame({"jet": make_flyer(CENTRE, make_bomb())}, {"tank": make_vehicle(NEAR)})
        .fly_unit("jet")
        .roll(*dice)
        .step(0)
    )
    assert play.get_events("template")[0].point == approx_position(point)


def test_zc_a_bomb_hits_side_armour_and_is_single_use():
    enemies = {"tank": make_vehicle(NEAR, armour=[12, 11, 10]), "next": make_vehicle([60, 86])}
    play = ZoomGame({"jet": make_flyer(CENTRE, make_bomb())}, enemies).fly_unit("jet").step(0)
    assert play.get_needed_rolls("armour") == [5]
    assert play.advance_to_round(3).decision_history.count("bomb") == 1


@pytest.mark.parametrize(("bs", "needed_roll"), [(1, 6), (2, 5), (3, 4), (4, 3), (5, 2), (6, 2), (10, 2)])
def test_zd_hit_roll_is_7_minus_bs_with_a_minimum_of_2(bs, needed_roll):
    play = play_shooting(
        make_infantry(CENTRE, make_gun(), bs=bs, models=2), make_infantry(FAR), [needed_roll - 1, needed_roll]
    )
    assert (play.get_needed_rolls("hit"), len(play.get_events("wound_roll"))) == ([needed_roll, needed_roll], 1)


@pytest.mark.parametrize(("dice", "rolls", "hits"), [([3], 1, 1), ([2, 3], 2, 1), ([2, 2], 2, 0)])
def test_zd_twin_linked_rerolls_a_miss_once(dice, rolls, hits):
    play = play_shooting(make_vehicle(CENTRE, make_gun("twin-linked")), make_infantry(FAR), dice)
    assert (len(play.get_events("hit_roll")), len(play.get_events("wound_roll"))) == (rolls, hits)


@pytest.mark.parametrize(("strength", "needed_roll"), [(10, 2), (7, 2), (6, 3), (5, 4), (4, 5), (3, 6), (2, 6)])
def test_zd_wound_roll_depends_on_strength_and_toughness(strength, needed_roll):
    firer = make_vehicle(CENTRE, make_gun(strength=strength, shots=2))
    play = play_shooting(firer, make_infantry(FAR, toughness=5, models=3), [6, 6, needed_roll - 1, needed_roll])
    assert (play.get_needed_rolls("wound"), play["target"].models) == ([needed_roll, needed_roll], 2)


def test_zd_strength_4_below_toughness_never_wounds():
    assert not play_shooting(
        make_vehicle(CENTRE, make_gun(strength=1)), make_infantry(FAR, toughness=5), [6, 6]
    ).get_shots()


@pytest.mark.parametrize(
    ("ap", "stats", "in_cover", "needed_rolls"),
    [
        (None, {"save": 3}, False, [3]),
        (4, {"save": 3}, False, [3]),
        (3, {"save": 3}, False, []),
        (2, {"save": 3}, False, []),
        (3, {"save": 3}, True, [5]),
        (4, {"save": 3}, True, [3]),
        (1, {"save": 3, "invulnerable": 4}, True, [4]),
        (1, {"traits": ["feel no pain"]}, False, [5]),
        (4, {"save": 3, "traits": ["feel no pain"]}, False, [3, 5]),
    ],
)
def test_zd_best_save_after_ap_is_rolled_before_feel_no_pain(ap, stats, in_cover, needed_rolls):
    firer, target = make_vehicle(CENTRE, make_gun(ap=ap)), make_infantry(FAR, **stats)
    terrain = [make_circle("difficult", *FAR, 3)] * in_cover
    failed = play_shooting(firer, target, [6, 6, *(needed_roll - 1 for needed_roll in needed_rolls)], terrain=terrain)
    assert (failed.get_needed_rolls("save"), failed["target"].models) == (needed_rolls, 0)
    if needed_rolls:
        saved = play_shooting(firer, target, [6, 6, *[1] * (len(needed_rolls) - 1), needed_rolls[-1]], terrain=terrain)
        assert saved["target"].models == 1


@pytest.mark.parametrize(("weapon", "needed_rolls"), [(make_gun(), [5]), (make_gun("template", range=8), [])])
def test_zd_cover_and_jink_save_on_5_except_against_a_template(weapon, needed_rolls):
    firer, terrain = make_vehicle(CENTRE, weapon), [make_circle("difficult", *NEAR, 3)]
    assert play_shooting(firer, make_skimmer(NEAR), [4, 4]).get_needed_rolls("save") == needed_rolls
    assert play_shooting(firer, make_vehicle(NEAR), [4, 4], terrain=terrain).get_needed_rolls("save") == needed_rolls


@pytest.mark.parametrize(
    ("dice", "point"),
    [([5], FAR), ([6], FAR), ([4, 6, 5, *AHEAD], [60, 97]), ([1, 3, 3, *RIGHT], [62, 90]), ([1, 2, 1], FAR)],
)
def test_zd_a_blast_scatters_2d6_minus_bs_on_a_roll_below_5(dice, point):
    play = play_shooting(make_vehicle(CENTRE, make_gun("blast")), make_infantry(FAR), dice)
    assert play.get_events("template")[0].point == approx_position(tuple(point))


@pytest.mark.parametrize(("size", "inches", "hits"), [("blast", 2, 1), ("blast", 3, 0), ("large blast", 3, 1)])
def test_zd_a_blast_hits_the_models_within_its_radius(size, inches, hits):
    play = play_shooting(make_vehicle(CENTRE, make_gun(size)), make_infantry(FAR), [1, 4, inches, *AHEAD])
    assert len(play.get_events("wound_roll")) == hits


@pytest.mark.parametrize(
    ("firer", "target", "shots"),
    [
        (make_vehicle, make_vehicle, 0),
        (make_vehicle, make_hovering_gunship, 0),
        (make_flyer, make_vehicle, 1),
        (make_vehicle, make_flyer, 1),
    ],
)
def test_zd_obstructing_terrain_never_blocks_sight_to_or_from_a_zooming_flyer(firer, target, shots):
    play = play_shooting(firer(CENTRE, make_gun()), target(FAR), terrain=[make_circle("obstructing", 60, 75, 3)])
    assert len(play.get_shots()) == shots


@pytest.mark.parametrize(("at", "shots"), [([70, 70], 1), ([71, 70], 0)])
def test_zd_the_front_arc_is_90_degrees_wide(at, shots):
    assert len(play_shooting(make_vehicle(CENTRE, make_gun("front arc")), make_vehicle(at)).get_shots()) == shots


def test_zd_a_unit_fires_all_its_weapons_at_one_target():
    enemies = {"near": make_vehicle(NEAR), "far": make_vehicle([70, 90])}
    play = ZoomGame({"tank": make_vehicle(CENTRE, make_gun(), make_gun(), make_gun(range=6))}, enemies, "shooting")
    assert play.choose(target="far").finish_round().get_shots() == [("tank", "far", "aimed")] * 2


@pytest.mark.parametrize(
    ("unit", "move", "inches", "shots"),
    [
        (make_vehicle, STAND_STILL, 0, ["aimed"] * 3),
        (make_vehicle, HALF_MOVE_AHEAD, 6, ["aimed"]),
        (make_vehicle, FULL_MOVE_AHEAD, 12, ["snap shot"] * 3),
        (make_skimmer, HALF_MOVE_AHEAD, 6, ["aimed"] * 3),
        (make_skimmer, FULL_MOVE_AHEAD, 12, ["aimed"] * 2),
        (make_walker, FULL_MOVE_AHEAD, 6, ["aimed"] * 3),
        (make_infantry, FULL_MOVE_AHEAD, 6, ["aimed"] * 3),
    ],
)
def test_zh_unit_type_and_pace_determine_move_distance_and_weapon_limit(unit, move, inches, shots):
    play = ZoomGame({"unit": unit(CENTRE, *[make_gun()] * 3)}, {"target": make_vehicle(FAR)}).move_unit("unit", move)
    assert play["unit"].position == (60, 60 + inches)
    assert play.finish_round().get_shot_kinds("unit") == shots


def test_zh_machine_spirit_adds_a_weapon_on_the_ground_too():
    tank = make_vehicle(CENTRE, *[make_gun()] * 3, traits=["machine spirit"], pace="combat speed")
    assert len(play_shooting(tank, make_vehicle(FAR)).get_shots()) == 2


def test_zh_a_skimmer_but_not_a_tank_can_go_flat_out_18_inches_instead_of_firing():
    play = ZoomGame({"unit": make_skimmer(CENTRE, make_gun())}, {"target": make_vehicle(FAR)}, "shooting").step(
        FULL_MOVE_AHEAD
    )
    assert (play["unit"].position, play.finish_round().get_shots()) == ((60, 78), [])
    assert ZoomGame({"unit": make_vehicle(CENTRE)}, {}, "shooting").game.side == 1


@pytest.mark.parametrize(("unit", "inches"), [(make_vehicle, 6), (make_skimmer, 12), (make_infantry, 6)])
def test_zh_difficult_terrain_halves_only_a_ground_vehicles_move(unit, inches):
    play = ZoomGame({"unit": unit(CENTRE)}, {}, terrain=[make_circle("difficult", *CENTRE, 20)])
    assert play.move_unit("unit", FULL_MOVE_AHEAD)["unit"].position == approx_position((60, 60 + inches))
