"""Transports, charges, tank shock and ramming."""

import math

import pytest
from helpers.tabletop import DECLINE, approx_position, make_circle
from helpers.zoom import (
    CENTRE,
    FULL_MOVE_AHEAD,
    HALF_MOVE_AHEAD,
    STAND_STILL,
    START_ABOARD,
    DeploymentGame,
    ZoomGame,
    make_gun,
    make_gunship,
    make_hovering_gunship,
    make_infantry,
    make_skimmer,
    make_vehicle,
    make_walker,
)

PASSENGERS = {"passengers": make_infantry(aboard="carrier")}


def make_truck(at, **stats):
    return make_vehicle(at, transport=10, **stats)


def test_zi_infantry_can_start_aboard_a_transport_with_enough_capacity():
    army = {"small": make_gunship(transport=4), "large": make_gunship(transport=5), "squad": make_infantry(models=5)}
    play = DeploymentGame(army, {"enemy": make_infantry()})
    assert play.offered_targets == ["large"]
    assert play.step(START_ABOARD + 1)["squad"].carrier == play.ids["large"]


@pytest.mark.parametrize(
    ("carrier", "boards"),
    [
        (make_truck([60, 70]), True),
        (make_truck([60, 70.1]), False),
        (make_hovering_gunship([60, 70]), True),
        (make_gunship([60, 63]), False),
        (make_vehicle([60, 64], transport=0), False),
    ],
)
def test_zi_infantry_embark_if_their_move_brings_them_within_2_inches(carrier, boards):
    play = ZoomGame({"squad": make_infantry(CENTRE), "carrier": carrier}, {}).advance_until("move", "squad")
    assert play.offered_targets == ["carrier"] * boards
    if boards:
        assert play.choose(target="carrier")["squad"].carrier == play.ids["carrier"]


def test_zi_a_walker_cannot_embark():
    play = ZoomGame({"unit": make_walker(CENTRE), "carrier": make_truck([60, 64])}, {}).advance_until("move", "unit")
    assert not play.offered_targets


def test_zi_passengers_disembark_wholly_within_6_inches_or_stay_aboard():
    play = ZoomGame({"carrier": make_truck(CENTRE)} | PASSENGERS, {}).advance_until("exit", "passengers")
    distances = {round(math.dist(end, CENTRE), 2) for action, end in play.destinations.items() if action < 32}
    assert distances == {1.5 + 0.5, 1.5 + 6 - 0.5}
    assert DECLINE in play.actions
    assert (play.step(16)["passengers"].position, play["passengers"].carrier) == ((60, 67), None)


@pytest.mark.parametrize(
    ("carrier", "is_allowed"), [(make_gunship, False), (make_hovering_gunship, True), (make_truck, True)]
)
def test_zi_passengers_can_disembark_from_any_transport_except_a_zooming_flyer(carrier, is_allowed):
    play = ZoomGame({"carrier": carrier(CENTRE)} | PASSENGERS, {})
    assert ("passengers" in play.offered_units) == is_allowed


def test_zi_passengers_cannot_disembark_after_the_transport_zooms():
    play = ZoomGame({"carrier": make_hovering_gunship(CENTRE)} | PASSENGERS, {}).fly_unit("carrier").finish_round()
    assert "exit" not in play.decision_history


@pytest.mark.parametrize(
    ("move", "is_allowed"), [(STAND_STILL, True), (HALF_MOVE_AHEAD, True), (FULL_MOVE_AHEAD, False)]
)
def test_zi_passengers_can_disembark_after_a_move_below_cruising_speed(move, is_allowed):
    flown = ZoomGame({"carrier": make_gunship(CENTRE)} | PASSENGERS, {}).choose_hover("carrier").step(move)
    driven = ZoomGame({"carrier": make_truck(CENTRE)} | PASSENGERS, {}).move_unit("carrier", move)
    assert ["exit" in play.finish_round().decision_history for play in (flown, driven)] == [is_allowed, is_allowed]


@pytest.mark.parametrize(("action", "shots"), [(0, 1), (DECLINE, 0)])
def test_zi_passengers_fire_only_after_disembarking(action, shots):
    army = {"carrier": make_truck(CENTRE), "passengers": make_infantry(None, make_gun(), aboard="carrier")}
    play = ZoomGame(army, {"enemy": make_vehicle([60, 90])}).advance_until("exit", "passengers").step(action)
    assert len(play.finish_round().get_shots()) == shots


def test_zi_wreck_passengers_with_no_free_exit_are_destroyed():
    enemies = {"carrier": make_gunship(CENTRE, hull_points=1, locked=True)} | PASSENGERS
    terrain = [make_circle("impassable", *CENTRE, 12)]
    play = ZoomGame({"flak": make_vehicle([60, 30], make_gun("skyfire"))}, enemies, "shooting", [6, 4], terrain=terrain)
    assert (play.get_effects("passengers"), play["passengers"].models) == (["no room"], 0)


def play_charge(charger, target, dice):
    play = ZoomGame({"charger": charger}, {"target": target}, "assault")
    return play.roll(*dice).choose(target="target")


@pytest.mark.parametrize(("dice", "y", "fights"), [([3, 4], 66, 1), ([3, 3], 60, 0)])
def test_zj_a_charge_needs_the_gap_on_two_dice_and_ends_an_inch_away(dice, y, fights):
    play = play_charge(make_infantry(CENTRE), make_infantry([60, 68]), dice)
    assert (play["charger"].position, len(play.get_events("fight"))) == ((60, y), fights)


@pytest.mark.parametrize(
    ("charger", "y", "is_allowed"),
    [(make_infantry, 73, True), (make_infantry, 73.1, False), (make_walker, 66, True), (make_vehicle, 66, False)],
)
def test_zj_infantry_and_walkers_charge_from_up_to_12_inches(charger, y, is_allowed):
    play = ZoomGame({"charger": charger(CENTRE)}, {"target": make_infantry([60, y])}, "assault")
    assert (play.game.decision == "charge") == is_allowed


def test_zj_every_attack_hits_on_4_and_wounds_and_is_saved_as_a_shot_is():
    own_unit, enemy_unit = (
        make_infantry(CENTRE, models=2, attacks=2, strength=5),
        make_infantry([60, 65], models=3, save=4),
    )
    play = play_charge(own_unit, enemy_unit, [6, 6, 4, 4, 4, 3, 1, 1, 1, 3, 3, 3, 4, 2])
    assert (play.get_needed_rolls("hit", "charger"), play.get_needed_rolls("hit", "target")) == ([4] * 4, [4] * 3)
    assert (play.get_needed_rolls("wound"), play.get_needed_rolls("save"), play["target"].models) == (
        [3] * 3,
        [4, 4],
        2,
    )


@pytest.mark.parametrize("target", [make_vehicle, make_hovering_gunship])
def test_zj_a_vehicle_is_hit_on_3_in_its_rear_armour_and_neither_jinks_nor_strikes_back(target):
    play = play_charge(make_infantry(CENTRE), target([60, 65], armour=[14, 14, 10]), [6, 6, 3, 6])
    assert (play.get_needed_rolls("hit"), play.get_needed_rolls("armour"), play.get_needed_rolls("save")) == (
        [3],
        [6],
        [],
    )
    assert play["target"].wounds == 2


def test_zj_melee_attacks_are_simultaneous():
    assert play_charge(make_infantry(CENTRE), make_infantry([60, 65]), [6] * 6).get_event_units("destroyed") == [
        "target",
        "charger",
    ]


def test_zj_a_unit_can_move_after_a_fight():
    play = play_charge(make_infantry(CENTRE), make_infantry([60, 65]), [6, 6])
    assert play.move_unit("target", FULL_MOVE_AHEAD + 8)["target"].position == (60, 71)


@pytest.mark.parametrize(("dice", "y"), [([3, 4], 66), ([4, 4, 2, 3], 71)])
def test_zj_tank_shock_drives_through_infantry_who_fall_back_unless_they_pass_leadership(dice, y):
    play = ZoomGame({"tank": make_vehicle([54, 66])}, {"squad": make_infantry([60, 66])}).advance_until("move", "tank")
    play.roll(*dice).choose(target="squad")
    assert (play["tank"].position, play["squad"].position) == ((63, 66), (60, y))
    assert play["squad"].models == 1


@pytest.mark.parametrize(
    ("mover", "y", "is_allowed"),
    [(make_vehicle, 69, True), (make_vehicle, 69.1, False), (make_skimmer, 66, False), (make_walker, 63, False)],
)
def test_zj_tank_shock_requires_a_tank_that_can_end_beyond_the_target(mover, y, is_allowed):
    play = ZoomGame({"unit": mover(CENTRE)}, {"squad": make_infantry([60, y])}).advance_until("move", "unit")
    assert play.offered_targets == ["squad"] * is_allowed


@pytest.mark.parametrize(("gap", "speed"), [(8.9, 2), (9, 3), (12, 4)])
def test_zj_ram_strength_is_1_per_3_inches_plus_opposing_front_armour_over_10(gap, speed):
    tank, other = (
        make_vehicle(CENTRE, armour=[13, 10, 10]),
        make_vehicle([60, 63 + gap], armour=[12, 11, 10], heading=90),
    )
    play = (
        ZoomGame({"tank": tank}, {"other": other}).advance_until("move", "tank").roll(8 - speed).choose(target="other")
    )
    assert (play.get_needed_rolls("armour", "tank"), play.get_needed_rolls("armour", "other")) == (
        [8 - speed],
        [11 - speed],
    )
    assert (play["other"].wounds, play["tank"].position) == (2, approx_position((60, 59 + gap)))
