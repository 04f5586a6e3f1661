"""The Shooting phase, orders and blast markers."""

import math

import pytest
from helpers.dogfight import (
    FIVE_CM,
    DogfightGame,
    encode_leg,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    make_war_engine,
    play_close_combat,
    play_shooting,
)
from helpers.tabletop import approx_position, make_circle, script_roll_off

CENTRE, TARGET_POSITION = [100, 100], [100, 120]
COVER = {"terrain": [make_circle("difficult", *TARGET_POSITION, 8)]}


def test_d4_flyers_fire_first_and_war_engines_last_whoever_has_the_initiative():
    ours = {"titan": make_war_engine(CENTRE, firepower=1), "tank": make_vehicle([110, 100], firepower=1)}
    theirs = {"gun": make_vehicle(TARGET_POSITION, firepower=1), "jet": make_flyer([110, 120], firepower=1)}
    assert DogfightGame(ours, theirs, "shooting").finish_round().get_event_units("fire") == [
        "jet",
        "tank",
        "gun",
        "titan",
    ]


@pytest.mark.parametrize(("bearing", "in_arc"), [(0, True), (45, True), (-45, True), (46, False), (180, False)])
def test_d7_a_flyer_fires_within_45_degrees_of_its_heading_and_a_vehicle_all_round(bearing, in_arc):
    at = [100 + 20 * math.sin(math.radians(bearing)), 100 + 20 * math.cos(math.radians(bearing))]
    assert bool(play_shooting(make_flyer(CENTRE, firepower=1), make_vehicle(at)).get_shots()) == in_arc
    assert play_shooting(make_vehicle(CENTRE, firepower=1), make_vehicle(at)).get_shots()


def test_d9_a_flyer_over_cover_is_shot_at_as_a_vehicle_in_the_open():
    guns = make_flak(CENTRE, firepower=12)
    assert len(play_shooting(guns, make_flyer(TARGET_POSITION), **COVER).get_needed_rolls("hit")) == 6
    assert len(play_shooting(guns, make_vehicle(TARGET_POSITION)).get_needed_rolls("hit")) == 6
    assert len(play_shooting(guns, make_vehicle(TARGET_POSITION), **COVER).get_needed_rolls("hit")) == 4


def test_d10_a_ground_attack_is_ordinary_shooting_with_cover_and_markers():
    play = play_shooting(
        make_flyer(CENTRE, models=2, firepower=5, markers=1),
        make_infantry(TARGET_POSITION, models=4),
        [4, 3, 6],
        **COVER,
    )
    assert (play.get_effect_amounts("firepower"), play.get_needed_rolls("hit")) == ([9], [4, 4, 4])
    assert (play["target"].models, play.get_effect_amounts("markers")) == (2, [1])


def test_d10_each_leg_previews_the_ground_attack_from_its_end():
    army = {"jet": make_flyer([100, 80], models=3, firepower=2, range=15)}
    start = DogfightGame(army, {"target": make_vehicle([105, 115], models=6)}).advance_until("leg", "jet")
    model_value, dice_counts = start.get_preview(encode_leg(0, FIVE_CM))["value"] / 6, set()
    for option in start.game.options()[2:]:  # The first two are turns with no distance.
        end = make_flyer(list(option.path[-1]), heading=(option.action % 9 - 4) * 22.5)
        play = play_shooting(end | {"models": 3, "firepower": 2, "range": 15}, make_vehicle([105, 115], models=6))
        dice = len(play.get_needed_rolls("hit"))
        assert option.preview["ground_damage"] == approx_position(dice / 2 * model_value)
        dice_counts.add(dice)
    assert len(dice_counts) > 2


@pytest.mark.parametrize(
    ("firepower", "cover_dice", "open_dice", "marching_dice"),
    [(1, 1, 1, 1), (2, 1, 1, 2), (5, 2, 3, 4), (6, 2, 3, 5), (13, 4, 7, 10)],
)
def test_dc_firepower_becomes_dice_rounded_half_up_and_at_least_one(firepower, cover_dice, open_dice, marching_dice):
    firer = make_vehicle(CENTRE, firepower=firepower)
    assert len(play_shooting(firer, make_vehicle(TARGET_POSITION), **COVER).get_needed_rolls("hit")) == cover_dice
    assert len(play_shooting(firer, make_vehicle(TARGET_POSITION)).get_needed_rolls("hit")) == open_dice
    assert (
        len(play_shooting(firer, make_vehicle(TARGET_POSITION, order="march")).get_needed_rolls("hit")) == marching_dice
    )


def test_dc_each_own_marker_takes_one_off_firepower_and_with_none_left_it_cannot_fire():
    assert play_shooting(
        make_vehicle(CENTRE, firepower=3, markers=2), make_vehicle(TARGET_POSITION)
    ).get_effect_amounts("firepower") == [1]
    assert not play_shooting(make_vehicle(CENTRE, firepower=3, markers=3), make_vehicle(TARGET_POSITION)).get_shots()


def test_dc_a_die_at_or_above_armour_kills_a_model():
    play = play_shooting(
        make_vehicle(CENTRE, firepower=6), make_vehicle(TARGET_POSITION, models=4, armour=5), [4, 5, 6]
    )
    assert play["target"].models == 2


@pytest.mark.parametrize(("reach", "firepower"), [(16.7, []), (17, [1]), (20, [3])])
def test_cb_only_the_models_that_are_themselves_in_range_fire(reach, firepower):
    """Three bases in a ring: one is 1.15 cm ahead of the centre, and two are 0.58 cm behind it."""
    play = play_shooting(make_infantry(CENTRE, models=3, firepower=1, range=reach), make_infantry(TARGET_POSITION))
    assert play.get_effect_amounts("firepower") == firepower


@pytest.mark.parametrize(
    ("firepower", "miss_markers", "hit_markers"),
    [(1, 0, 1), (7, 0, 1), (8, 1, 1), (15, 1, 1), (16, 2, 2), (23, 2, 2), (24, 3, 3), (50, 3, 3)],
)
def test_dd_firepower_places_blast_markers(firepower, miss_markers, hit_markers):
    for die, markers in ((1, miss_markers), (6, hit_markers)):
        play = play_shooting(make_vehicle(CENTRE, firepower=firepower), make_vehicle(TARGET_POSITION, models=2), [die])
        assert sum(play.get_effect_amounts("markers")) == markers


@pytest.mark.parametrize(("markers", "die", "moves"), [(2, 2, False), (2, 3, True), (9, 5, False), (9, 6, True)])
def test_dd_a_marked_ground_detachment_must_roll_above_its_markers_to_move(markers, die, moves):
    play = DogfightGame({"tank": make_vehicle(CENTRE, markers=markers)}, {}).roll(die).choose(unit="tank")
    assert (play.offered_units[0] == "tank", bool(play.get_effect_amounts("held"))) == (moves, not moves)


def test_dd_a_marked_flyer_moves_without_a_roll():
    assert (
        not DogfightGame({"jet": make_flyer(CENTRE, markers=5)}, {})
        .fly_unit("jet", (0, FIVE_CM))
        .get_events("move_roll")
    )


@pytest.mark.parametrize(
    ("die", "expected_conditions"),
    [(1, ("3 blast markers", "broken")), (3, ("1 blast marker", "broken")), (4, ()), (6, ())],
)
def test_dd_rally_removes_d6_minus_1_markers_and_a_detachment_with_none_recovers(die, expected_conditions):
    play = play_close_combat(
        make_vehicle(CENTRE, markers=3, broken=True), make_vehicle(TARGET_POSITION), [*script_roll_off(0), die]
    )
    assert play["ours"].conditions == expected_conditions


@pytest.mark.parametrize(("order", "reach"), [("normal", 30), ("overwatch", 5), ("assault", 30), ("march", 90)])
def test_db_the_order_sets_the_move_distance(order, reach):
    assert DogfightGame({"tank": make_vehicle(CENTRE, order=order)}, {}).get_max_move("tank") == approx_position(reach)


def test_db_overwatch_rerolls_each_miss_once():
    play = play_shooting(
        make_vehicle(CENTRE, firepower=6, order="overwatch"), make_vehicle(TARGET_POSITION, models=4), [4, 3, 4, 3, 3]
    )
    assert (play.get_rolled_faces("hit"), play["target"].models) == ([4, 3, 4, 3, 3], 2)


def test_db_assault_halves_firepower_and_gives_a_second_move():
    play = play_shooting(make_vehicle(CENTRE, firepower=7, order="assault"), make_vehicle([120, 100]))
    assert (play.get_effect_amounts("firepower"), play.get_max_move("firer")) == ([4], approx_position(30))


def test_db_marchers_do_not_fire():
    assert not play_shooting(
        make_vehicle(CENTRE, firepower=7, order="march"), make_vehicle(TARGET_POSITION)
    ).get_shots()


def test_db_a_detachment_moves_at_the_speed_of_its_slower_kind():
    slow_line = {"speed": 12, "range": 0, "firepower": 0, "assault": 0, "armour": 4}
    assert DogfightGame({"column": make_vehicle(CENTRE, models=2, including=slow_line)}, {}).get_max_move(
        "column"
    ) == approx_position(12)


def test_da_the_sides_take_turns_to_fire():
    ours = {name: make_vehicle([x, 100], firepower=1) for name, x in (("a", 100), ("b", 110))}
    theirs = {name: make_vehicle([x, 120], firepower=1) for name, x in (("c", 100), ("d", 110))}
    assert DogfightGame(ours, theirs, "shooting").finish_round().get_event_units("fire") == ["a", "c", "b", "d"]


def test_the_target_preview_matches_the_analytic_odds():
    enemies = {"near": make_vehicle(TARGET_POSITION, models=4, armour=5), "other": make_vehicle([120, 100])}
    preview = DogfightGame(
        {"tank": make_vehicle(CENTRE, firepower=6, order="overwatch")}, enemies, "shooting"
    ).get_preview(0)
    assert (preview["kill"], preview["suppression"]) == approx_position((3 * 5 / 9 / 4, 1 - (4 / 9) ** 3))
