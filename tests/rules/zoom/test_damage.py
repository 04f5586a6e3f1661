"""Armour, the damage table, evading and crashes."""

import math

import pytest
from helpers.tabletop import DECLINE, approx_position, make_circle
from helpers.zoom import (
    AHEAD,
    CENTRE,
    EVADE,
    NO_SKYFIRE,
    RIGHT,
    SKYFIRE,
    ZoomGame,
    make_bomb,
    make_flyer,
    make_gun,
    make_gunship,
    make_hovering_gunship,
    make_infantry,
    make_skimmer,
    make_vehicle,
    play_shooting,
)

FIRER_POSITION = [60, 40]
FLAK_VEHICLE, GUN_VEHICLE = make_vehicle(FIRER_POSITION, make_gun("skyfire")), make_vehicle(FIRER_POSITION, make_gun())
GLANCE_DICE, PENETRATE_DICE = [6, 4], [6, 5]


@pytest.mark.parametrize(
    ("pace", "action", "needed_rolls"),
    [("cruising speed", EVADE, [5]), ("flat out", EVADE, [4]), ("flat out", DECLINE, [])],
)
def test_z8_flat_out_and_evading_together_give_a_4_up_jink(pace, action, needed_rolls):
    play = play_shooting(FLAK_VEHICLE, make_flyer(CENTRE, pace=pace), [*GLANCE_DICE, 4]).step(action)
    assert (play.get_needed_rolls("save"), play.count_wounds("target")) == (needed_rolls, needed_rolls != [4])


def test_z8_flat_out_jink_bonus_lasts_until_the_next_move():
    play = ZoomGame({"jet": make_flyer([60, 20])}, {"flak": FLAK_VEHICLE | {"at": [50, 40]}}, "shooting").step(0)
    play.roll(*GLANCE_DICE, 6).advance_until("evade", "jet").step(EVADE)
    play.advance_to_round(2).roll(*GLANCE_DICE, 6).advance_until("evade", "jet").step(EVADE)
    assert play.get_needed_rolls("save") == [4, 5]


@pytest.mark.parametrize(("action", "face", "wounds"), [(EVADE, 5, 0), (EVADE, 4, 1), (DECLINE, 5, 1)])
def test_z9_evading_gives_jink(action, face, wounds):
    assert (
        play_shooting(FLAK_VEHICLE, make_flyer(CENTRE), [*GLANCE_DICE, face]).step(action).count_wounds("target")
        == wounds
    )


@pytest.mark.parametrize(("action", "shots"), [(EVADE, ["snap shot"]), (DECLINE, ["aimed", "aimed"])])
def test_z9_a_flyer_that_evaded_fires_only_snap_shots(action, shots):
    play = (
        play_shooting(FLAK_VEHICLE, make_flyer([70, 70], make_gun(), make_gun("blast")), [6])
        .step(action)
        .advance_until("stance", "target")
    )
    assert play.fire_all_weapons().get_shot_kinds("target") == shots


def test_z9_an_evading_flyer_fires_snap_shots_even_with_skyfire():
    assert play_shooting(
        make_flyer(FIRER_POSITION, make_gun(), evading=1), make_flyer(CENTRE), stance=SKYFIRE
    ).get_needed_rolls("hit") == [6]


@pytest.mark.parametrize("evading", [0, 1])
def test_z9_an_evading_flyer_cannot_drop_bombs(evading):
    play = ZoomGame(
        {"jet": make_flyer(FIRER_POSITION, make_bomb(), evading=evading)}, {"tank": make_vehicle([60, 48])}
    ).fly_unit("jet")
    assert (play.game.decision == "bomb") != evading


@pytest.mark.parametrize(("target", "needed_rolls"), [(make_hovering_gunship, [5]), (make_vehicle, [])])
def test_z9_a_hovering_flyer_has_jink_without_evading_or_snap_shots(target, needed_rolls):
    play = play_shooting(GUN_VEHICLE, target(CENTRE), GLANCE_DICE)
    assert play.game.decision != "evade"
    assert (play.get_needed_rolls("save"), play["target"].conditions) == (needed_rolls, ())


def test_z9_a_zooming_flyer_gets_no_cover_from_terrain():
    play = play_shooting(
        FLAK_VEHICLE, make_flyer(CENTRE), GLANCE_DICE, terrain=[make_circle("difficult", *CENTRE, 5)]
    ).step(DECLINE)
    assert (play.get_needed_rolls("save"), play.count_wounds("target")) == ([], 1)


def test_zf_the_defender_decides_after_the_hits_and_before_penetration():
    play = play_shooting(make_vehicle(FIRER_POSITION, make_gun("skyfire", shots=3)), make_flyer(CENTRE), [6, 1, 6])
    assert (play.game.decision, play.game.side, play.actions) == ("evade", 1, [EVADE, DECLINE])
    assert (len(play.get_events("hit_roll")), play.get_events("armour_roll")) == (3, [])
    assert len(play.step(EVADE).get_events("armour_roll")) == 2


def test_zf_a_miss_triggers_no_evade_decision():
    assert "evade" not in play_shooting(FLAK_VEHICLE, make_flyer(CENTRE), [2]).finish_round().decision_history


@pytest.mark.parametrize(("action", "decision_count"), [(EVADE, 1), (DECLINE, 2)])
def test_zf_each_weapon_that_hits_triggers_a_decision_until_the_flyer_evades(action, decision_count):
    play = play_shooting(
        make_vehicle(FIRER_POSITION, *[make_gun("skyfire")] * 2), make_flyer(CENTRE), [6, 1, 6, 1]
    ).step(action)
    assert play.finish_round().decision_history.count("evade") == decision_count


def test_zf_evading_lasts_to_the_end_of_the_flyers_next_turn():
    play = (
        play_shooting(FLAK_VEHICLE, make_flyer([70, 90 - 10], make_gun()), [6])
        .step(EVADE)
        .advance_until("stance", "target")
    )
    assert play["target"].conditions == ("evading",)
    assert play.advance_to_round(2)["target"].conditions == ()
    assert play.advance_to_round(3).get_shot_kinds("target") == ["snap shot", "aimed"]


def test_zf_evading_interceptor_fire_forces_snap_shots_for_two_turns():
    interceptor = make_vehicle([70, 45], make_gun("skyfire", "interceptor"))
    play = ZoomGame({"jet": make_flyer(None, make_gun(), waiting=True)}, {"interceptor": interceptor}, round=2)
    play.advance_until("intercept").roll(6).choose(target="jet").step(EVADE)
    assert play.advance_to_round(5).get_shot_kinds("jet") == ["snap shot", "snap shot", "aimed"]


@pytest.mark.parametrize(
    ("heading", "needed_roll"), [(180, 6), (135, 6), (112.5, 5), (90, 5), (270, 5), (45, 5), (22.5, 4), (0, 4)]
)
def test_ze_a_shot_hits_the_armour_facing_the_firer(heading, needed_roll):
    assert play_shooting(GUN_VEHICLE, make_vehicle(CENTRE, armour=[12, 11, 10], heading=heading), [6]).get_needed_rolls(
        "armour"
    ) == [needed_roll]


@pytest.mark.parametrize(("face", "hull_points", "rolls"), [(3, 3, 0), (4, 2, 0), (5, 2, 1)])
def test_ze_a_total_equal_to_armour_glances_and_a_higher_total_penetrates(face, hull_points, rolls):
    play = play_shooting(GUN_VEHICLE, make_vehicle(CENTRE), [6, face])
    assert (play["target"].wounds, len(play.get_events("damage_roll"))) == (hull_points, rolls)


@pytest.mark.parametrize(("ap", "bonus"), [(None, 0), (3, 0), (2, 1), (1, 2)])
def test_ze_damage_result_depends_on_roll_and_ap(ap, bonus):
    results = ["shaken", "shaken", "stunned", "weapon destroyed", "immobilised", *["explodes"] * 3]
    for face in range(1, 7):
        play = play_shooting(
            make_vehicle(FIRER_POSITION, make_gun(ap=ap)), make_vehicle(CENTRE, make_gun()), [*PENETRATE_DICE, face]
        )
        assert play.get_effects("target") == [results[face - 1 + bonus]]
        assert play["target"].wounds == (0 if face + bonus >= 6 else 2)


@pytest.mark.parametrize(("face", "moves"), [(2, True), (3, False)])
def test_ze_shaken_forces_snap_shots_for_a_turn_and_stunned_also_prevents_movement(face, moves):
    play = play_shooting(GUN_VEHICLE, make_vehicle(CENTRE, make_gun()), [*PENETRATE_DICE, face])
    assert ("target" in play.offered_units) == moves
    play.advance_to_round(2).advance_until("move", "target")
    assert play.advance_to_round(3).get_shot_kinds("target") == ["snap shot", "aimed"]


def test_ze_a_stunned_flyer_zooms_18_inches_with_no_pivot():
    play = play_shooting(FLAK_VEHICLE, make_gunship([70, 70]), [*PENETRATE_DICE, 3]).step(DECLINE).finish_round()
    assert play["target"].position == (70, 52)
    assert not {"mode", "flight", "stance"} & {*play.decision_history}


@pytest.mark.parametrize(("face", "remaining_slots"), [(1, [1]), (2, [0])])
def test_ze_a_destroyed_weapon_never_fires_again(face, remaining_slots):
    play = play_shooting(GUN_VEHICLE, make_vehicle(CENTRE, make_gun(), make_gun()), [*PENETRATE_DICE, 4, face])
    assert play.advance_to_round(3).get_fired_slots("target") == remaining_slots * 2


def test_ze_weapon_destroyed_immobilises_an_unarmed_vehicle():
    assert play_shooting(GUN_VEHICLE, make_vehicle(CENTRE), [*PENETRATE_DICE, 4]).get_effects("target") == [
        "immobilised"
    ]


def test_ze_an_immobilised_vehicle_never_moves_again_but_still_fires():
    play = play_shooting(GUN_VEHICLE, make_skimmer(CENTRE, make_gun()), [*PENETRATE_DICE, 1, 5])
    while play.game.round < 3:
        assert "target" not in play.offered_units
        play.step_default()
    assert play.get_shot_kinds("target") == ["aimed"] * 2


def test_ze_a_vehicle_with_zero_hull_points_is_wrecked():
    play = play_shooting(make_vehicle(FIRER_POSITION, make_gun(shots=3)), make_vehicle(CENTRE), [6, 6, 6, 4, 4, 4])
    assert (play.get_event_units("destroyed"), play.game.score) == (["target"], (100, 0))


@pytest.mark.parametrize(("max_range", "dice", "hull_points"), [(34, 2, 2), (33.9, 1, 3)])
def test_ze_melta_rolls_two_dice_at_half_range(max_range, dice, hull_points):
    play = play_shooting(
        make_vehicle(FIRER_POSITION, make_gun("melta", range=max_range)), make_vehicle(CENTRE), [6, 2, 2]
    )
    assert (len(play.get_events("armour_roll")), play["target"].wounds) == (dice, hull_points)


def play_crash(others, dice, target=None, **keys):
    """Destroy a flyer of seat 1, for which `AHEAD` is towards y = 0, and resolve its crash with `dice`."""
    ship = target or make_gunship(CENTRE, hull_points=1, locked=True)
    play = ZoomGame({"flak": FLAK_VEHICLE}, {"ship": ship} | others, "shooting", [*GLANCE_DICE, *dice], **keys)
    return play.choose(target="ship") if play.game.decision == "target" else play


@pytest.mark.parametrize(("hull_points", "dice"), [(1, GLANCE_DICE), (3, [*PENETRATE_DICE, 6])])
def test_z13_a_wrecked_or_exploding_flyer_crashes_but_a_tank_does_not(hull_points, dice):
    for firer, target, crashes in (
        (FLAK_VEHICLE, make_flyer(CENTRE, locked=True), 1),
        (GUN_VEHICLE, make_vehicle(CENTRE), 0),
    ):
        play = play_shooting(firer, target | {"hull_points": hull_points}, dice)
        assert (play.get_event_units("destroyed"), len(play.get_events("template"))) == (["target"], crashes)


def test_z13_a_destroyed_hovering_flyer_crashes():
    assert play_shooting(GUN_VEHICLE, make_hovering_gunship(CENTRE, hull_points=1), GLANCE_DICE).get_effects(
        "target"
    ) == ["crash"]


@pytest.mark.parametrize(
    ("dice", "point"), [([6, 6, *AHEAD], (60, 48)), ([5, 2, *RIGHT], (53, 60)), ([1, 1, *AHEAD], (60, 58))]
)
def test_z13_crash_blast_always_scatters_the_full_2d6(dice, point):
    assert play_crash({}, dice).get_events("template")[0].point == approx_position(point)


@pytest.mark.parametrize(("x", "needed_rolls"), [(63, [4]), (63.1, [])])
def test_z13_crash_blast_has_diameter_5_and_strength_6(x, needed_rolls):
    assert (
        play_crash({"squad": make_infantry([x, 50], toughness=6)}, [5, 5, *AHEAD]).get_needed_rolls("wound")
        == needed_rolls
    )


def test_z13_debris_hits_each_model_of_either_side_and_a_vehicles_side_but_no_zooming_flyer():
    others = {"squad": make_infantry([60, 44], models=3, save=4), "jet": make_flyer([60, 45])}
    flak = make_vehicle(FIRER_POSITION, make_gun("skyfire"), armour=[12, 11, 10])
    ship = make_flyer([60, 52], hull_points=1, locked=True)
    dice = [*GLANCE_DICE, 5, 4, *AHEAD, 2, 3, 2, 4, 1, 5]
    play = ZoomGame({"flak": flak}, {"ship": ship} | others, "shooting", dice).choose(target="ship")
    assert (play.get_needed_rolls("wound"), play.get_needed_rolls("armour", "ship")) == ([2, 2, 2], [5])
    assert [play.count_wounds(name) for name in ("squad", "flak", "jet")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("stats", "in_cover", "needed_rolls"),
    [
        ({"save": 2}, False, []),
        ({"save": 2, "invulnerable": 4}, False, [4]),
        ({"save": 2, "traits": ["feel no pain"]}, False, [5]),
        ({"save": 2}, True, [5]),
    ],
)
def test_z13_passengers_lose_only_their_armour_save(stats, in_cover, needed_rolls):
    terrain = [make_circle("difficult", 60, 50, 3)] * in_cover
    play = play_crash({"passengers": make_infantry(aboard="ship", **stats)}, [5, 5, *AHEAD, 2, 6], terrain=terrain)
    assert (play.get_needed_rolls("save"), play["passengers"].models) == (needed_rolls, len(needed_rolls))


def test_z13_each_passenger_takes_a_strength_10_hit_and_survivors_disembark_at_the_wreck():
    play = play_crash({"passengers": make_infantry(aboard="ship", models=3, toughness=10)}, [5, 5, *AHEAD, 4, 3, 3])
    assert (play.get_needed_rolls("wound"), play["passengers"].models) == ([4, 4, 4], 2)
    assert math.dist(play["passengers"].position, (60, 50)) < 3


def test_z13_a_tanks_passengers_take_no_hits():
    enemies = {"truck": make_vehicle(CENTRE, hull_points=1, transport=5), "passengers": make_infantry(aboard="truck")}
    play = ZoomGame({"gun": GUN_VEHICLE}, enemies, "shooting", GLANCE_DICE)
    assert (play.get_needed_rolls("wound"), play["passengers"].position) == ([], (60, 62))


def test_z13_a_crash_can_cause_another_crash():
    play = play_crash({"low": make_hovering_gunship([60, 50], hull_points=1)}, [5, 5, *AHEAD, 4, 1])
    assert [play.get_effects(name) for name in ("ship", "low")] == [["crash"], ["crash"]]


def test_z13_a_flyer_destroyed_by_another_flyer_crashes():
    play = play_shooting(
        make_flyer(FIRER_POSITION, make_gun()), make_flyer(CENTRE, hull_points=1), GLANCE_DICE, NO_SKYFIRE
    ).step(DECLINE)
    assert play.get_effects("target") == ["crash"]
