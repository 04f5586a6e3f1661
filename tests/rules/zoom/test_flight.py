"""Flyer movement, zooming and hovering."""

import math

import pytest
from helpers.tabletop import DECLINE, approx_position, make_circle
from helpers.zoom import (
    CENTRE,
    FULL_MOVE_AHEAD,
    HALF_MOVE_AHEAD,
    HOVER,
    LEAVE,
    NO_SKYFIRE,
    SKYFIRE,
    SPEEDS,
    STAND_STILL,
    ZOOM,
    ZoomGame,
    encode_flight,
    make_flyer,
    make_gun,
    make_gunship,
    make_hovering_gunship,
    make_infantry,
    make_skimmer,
    make_vehicle,
    make_walker,
    play_shooting,
)

FLAK = make_gun("skyfire")
LOCK_DICE = [6, 5, 5]  # Hits, penetrates, immobilises.


@pytest.mark.parametrize(("traits", "fits"), [([], True), (["tall"], False)])
def test_z2_a_zooming_flyer_may_end_over_friends_that_fit(traits, fits):
    play = ZoomGame({"jet": make_flyer(CENTRE), "tank": make_vehicle([60, 78], traits=traits)}, {})
    assert play.advance_until("flight", "jet").can_reach((60, 78)) == fits


@pytest.mark.parametrize(
    ("above", "traits", "fits"),
    [
        (make_flyer, [], True),
        (make_flyer, ["tall"], False),
        (make_hovering_gunship, [], False),
        (make_vehicle, [], False),
    ],
)
def test_z2_friends_that_fit_may_end_under_a_zooming_flyer_and_nothing_else(above, traits, fits):
    play = ZoomGame({"above": above([60, 72]), "tank": make_vehicle(CENTRE, traits=traits)}, {})
    assert play.advance_until("move", "tank").can_reach((60, 72)) == fits


def test_z2_a_flyer_that_hovers_over_a_friend_must_move_clear():
    play = ZoomGame({"ship": make_gunship(CENTRE), "tank": make_vehicle([60, 61])}, {}).choose_hover("ship")
    assert STAND_STILL not in play.actions
    assert min(math.dist(end, (60, 61)) for end in play.destinations.values()) >= 3


def test_z2_a_flyer_can_hover_in_position_after_the_friend_moves_away():
    play = ZoomGame({"ship": make_gunship(CENTRE), "tank": make_vehicle([60, 61])}, {}).move_unit(
        "tank", HALF_MOVE_AHEAD
    )
    play.choose_hover("ship").step(STAND_STILL)
    assert (play["ship"].position, play["ship"].airborne) == ((60, 60), False)


@pytest.mark.parametrize("enemy", [make_vehicle, make_flyer])
@pytest.mark.parametrize(("y", "allowed"), [(82, True), (81.9, False), (78, False)])
def test_z2_a_flyer_never_ends_within_an_inch_of_an_enemy(enemy, y, allowed):
    play = ZoomGame({"jet": make_flyer(CENTRE)}, {"enemy": enemy([60, y])})
    assert play.advance_until("flight", "jet").can_reach((60, 78)) == allowed
    play = ZoomGame({"jet": make_flyer(CENTRE)}, {"enemy": enemy([60, y])}, "shooting")
    assert play.can_reach((60, 78)) == allowed


@pytest.mark.parametrize(("y", "allowed"), [(76, True), (75.9, False)])
def test_z2_an_enemy_never_ends_within_an_inch_of_a_flyer(y, allowed):
    play = ZoomGame({"tank": make_vehicle(CENTRE)}, {"jet": make_flyer([60, y])})
    assert play.advance_until("move", "tank").can_reach((60, 72)) == allowed


@pytest.mark.parametrize(("y", "shots"), [(83, 1), (83.1, 0)])
def test_z2_range_is_measured_to_and_from_the_hull(y, shots):
    assert len(play_shooting(make_vehicle(CENTRE, make_gun(range=20)), make_flyer([60, y])).get_shots()) == shots
    assert (
        len(play_shooting(make_flyer(CENTRE, make_gun(range=20), locked=True), make_vehicle([60, y])).get_shots())
        == shots
    )


@pytest.mark.parametrize(
    ("mover", "targets"),
    [(make_vehicle(CENTRE), ["squad", "truck"]), (make_gunship(CENTRE), []), (make_hovering_gunship(CENTRE), [])],
)
def test_z3_a_flyer_cannot_ram_or_tank_shock_but_a_tank_can(mover, targets):
    play = ZoomGame({"mover": mover}, {"squad": make_infantry([60, 66]), "truck": make_vehicle([68, 60])})
    play.choose(unit="mover")
    if play.game.decision == "mode":
        play.step(HOVER if mover.get("hovering") else ZOOM)
    assert play.game.decision in ("move", "flight")
    assert play.offered_targets == targets


@pytest.mark.parametrize(
    ("target", "rammed"), [(make_flyer, False), (make_hovering_gunship, False), (make_skimmer, True)]
)
def test_z3_a_flyer_cannot_be_rammed_but_a_skimmer_can(target, rammed):
    play = ZoomGame({"tank": make_vehicle(CENTRE)}, {"target": target([60, 68])}).advance_until("move", "tank")
    assert play.offered_targets == ["target"] * rammed


@pytest.mark.parametrize("charger", [make_infantry, make_walker])
@pytest.mark.parametrize(
    ("target", "charged"), [(make_flyer, False), (make_hovering_gunship, True), (make_vehicle, True)]
)
def test_z4_a_zooming_flyer_cannot_be_charged_but_a_hovering_one_or_a_tank_can(charger, target, charged):
    play = ZoomGame({"charger": charger(CENTRE)}, {"target": target([60, 65])}, "assault")
    assert (play.game.decision == "charge") == charged


def test_z5_a_flyer_zooms_from_18_to_36_inches_and_cannot_stand_still_as_a_tank_can():
    play = ZoomGame({"jet": make_flyer(CENTRE), "tank": make_vehicle([20, 20])}, {}).advance_until("flight", "jet")
    assert play.get_move_distances("jet") == set(SPEEDS)
    assert 0 in play.step_default().advance_until("move", "tank").get_move_distances("tank")


@pytest.mark.parametrize(("inches", "pace"), [(18, "combat speed"), (19, "cruising speed"), (36, "cruising speed")])
def test_z5_exactly_18_inches_is_combat_speed_and_more_is_cruising(inches, pace):
    jet = ZoomGame({"jet": make_flyer(CENTRE)}, {}).fly_unit("jet", inches)["jet"]
    assert (jet.position, jet.order) == ((60, 60 + inches), pace)


def test_z8_flat_out_adds_12_to_24_inches():
    play = ZoomGame({"jet": make_flyer([60, 20])}, {}).fly_unit("jet", 36).advance_until("stance", "jet")
    assert play.get_move_distances("jet") == {12, 15, 18, 21, 24}
    assert play.choose(to=(60, 80))["jet"].order == "flat out"


@pytest.mark.parametrize(("inches", "speeds"), [(18, {18}), (19, set(SPEEDS) - {18}), (36, set(SPEEDS) - {18})])
def test_z12_locked_velocity_fixes_the_speed_band(inches, speeds):
    play = ZoomGame({"jet": make_flyer([60, 5])}, {"flak": make_vehicle([40, 40], FLAK)}).fly_unit("jet", inches)
    play.roll(*LOCK_DICE).advance_until("evade", "jet").step(DECLINE)
    assert play["jet"].conditions == ("locked velocity",)
    for turn in (2, 3):
        play.advance_to_round(turn).advance_until("flight", "jet")
        ahead = {action: end for action, end in play.destinations.items() if action % 9 == 4}
        assert {end[1] - play["jet"].position[1] for end in ahead.values()} == speeds
        play.step(min(ahead))


def test_z12_a_locked_flyer_still_pivots_and_hovers():
    assert ZoomGame({"jet": make_flyer(CENTRE, locked=True)}, {}).fly_unit("jet", 18, 90)["jet"].position == (78, 60)
    assert (
        not ZoomGame({"ship": make_gunship(CENTRE, locked=True)}, {})
        .choose_hover("ship")
        .step_default()["ship"]
        .airborne
    )


@pytest.mark.parametrize("locked", [False, True])
def test_z12_a_locked_flyer_cannot_evade_or_go_flat_out(locked):
    play = play_shooting(make_vehicle([60, 40], FLAK), make_flyer(CENTRE, locked=locked), [6])
    assert (play.game.decision == "evade") != locked
    assert (ZoomGame({"jet": make_flyer(CENTRE, locked=locked)}, {}, "shooting").game.decision == "stance") != locked


def test_z12_damage_result_5_immobilises_a_hovering_flyer_or_a_tank():
    for target in (make_hovering_gunship(CENTRE), make_vehicle(CENTRE)):
        dice = [6, 5, 1, 5] if target.get("hovering") else LOCK_DICE  # The 1 fails the Jink save.
        assert play_shooting(make_vehicle([60, 40], make_gun()), target, dice)["target"].conditions == ("immobilised",)


def test_z12_a_stunned_flyer_locked_at_cruising_speed_flies_19_inches_straight():
    play = ZoomGame({"jet": make_flyer(CENTRE, locked=True, cruised=True, stunned=1)}, {}).finish_round()
    assert play["jet"].position == (60, 79)


def test_z12_locked_velocity_persists_after_leaving_the_board():
    play = (
        ZoomGame({"jet": make_flyer([60, 115], locked=True, cruised=True)}, {})
        .advance_until("flight", "jet")
        .step(LEAVE)
    )
    play.advance_to_round(2).advance_until("flight", "jet")
    assert {distance + 3 for distance in play.get_move_distances("jet")} == set(SPEEDS) - {18}  # Entry costs 3".


def test_z15_a_hovering_flyer_has_the_moves_of_a_fast_skimmer():
    ship, skimmer_game = (
        ZoomGame({"unit": make_gunship(CENTRE)}, {}).choose_hover("unit"),
        ZoomGame({"unit": make_skimmer(CENTRE)}, {}),
    )
    assert ship.destinations == skimmer_game.advance_until("move", "unit").destinations
    assert ship.get_move_distances("unit") == {0, 3, 6, 12}
    assert max(ship.step(STAND_STILL).advance_until("stance", "unit").get_move_distances("unit")) == 18


@pytest.mark.parametrize(("move", "shots"), [(STAND_STILL, 6), (HALF_MOVE_AHEAD, 6), (FULL_MOVE_AHEAD, 2)])
def test_z15_a_hovering_flyer_fires_as_a_fast_skimmer_and_not_four_weapons(move, shots):
    play = ZoomGame({"ship": make_gunship(CENTRE, *[make_gun()] * 6)}, {"tank": make_vehicle([60, 90])}).choose_hover(
        "ship"
    )
    assert (
        play.step(move).advance_until("stance", "ship").fire_all_weapons().get_shot_kinds("ship") == ["aimed"] * shots
    )


def test_z15_a_hovering_flyer_is_not_hard_to_hit():
    play = play_shooting(
        make_vehicle([60, 40], make_gun(), make_gun("blast")), make_hovering_gunship(CENTRE), [3, 4, 1, 5, 4, 1]
    )
    assert (play.get_needed_rolls("hit"), play.count_wounds("target")) == ([3], 2)


@pytest.mark.parametrize("ship", [make_gunship, make_hovering_gunship])
def test_z15_only_a_zooming_flyer_may_choose_skyfire(ship):
    play = ZoomGame({"ship": ship(CENTRE, make_gun())}, {"jet": make_flyer([60, 90])}, "shooting")
    assert NO_SKYFIRE in play.actions
    assert (SKYFIRE in play.actions) == (ship is make_gunship)


def test_z15_hovering_lasts_one_turn_and_locked_velocity_persists():
    play = (
        ZoomGame({"ship": make_gunship(CENTRE, locked=True, cruised=True)}, {}).choose_hover("ship").step(STAND_STILL)
    )
    play.advance_to_round(2).advance_until("mode", "ship").step(ZOOM)
    assert play.get_move_distances("ship") == set(SPEEDS) - {18}
    assert play.step(encode_flight(19))["ship"].airborne


def test_z15_a_flyer_cannot_hover_on_impassable_terrain():
    play = ZoomGame({"ship": make_gunship([60, 62])}, {}, terrain=[make_circle("impassable", *CENTRE, 8)]).choose_hover(
        "ship"
    )
    assert min(math.dist(end, CENTRE) for end in play.destinations.values()) >= 9.499


def test_z15_a_flyer_with_no_legal_hover_destination_must_zoom():
    play = ZoomGame({"ship": make_gunship([60, 62])}, {}, terrain=[make_circle("impassable", *CENTRE, 20)])
    assert play.choose(unit="ship").game.decision == "flight"


def test_zc_zooming_is_one_pivot_of_up_to_90_degrees_and_then_straight():
    play = ZoomGame({"jet": make_flyer(CENTRE, heading=90)}, {}).advance_until("flight", "jet")
    bearings = {round(math.degrees(math.atan2(x - 60, y - 60)), 1) for x, y in play.destinations.values()}
    assert {abs(bearing) for bearing in bearings} == {22.5 * step for step in range(9)}
    jet = play.step(encode_flight(22, -45))["jet"]
    assert (jet.heading, jet.position) == (45, approx_position((60 + 22 / 2**0.5, 60 + 22 / 2**0.5)))
    assert play.game.decision != "flight"


def test_zc_a_flyer_zooms_over_enemies_and_impassable_terrain_which_stop_a_tank():
    for enemies, terrain in (({"wall": make_vehicle([60, 66])}, []), ({}, [make_circle("impassable", 60, 66, 2)])):
        play = ZoomGame({"jet": make_flyer(CENTRE), "tank": make_vehicle(CENTRE)}, enemies, terrain=terrain)
        assert not play.advance_until("move", "tank").can_reach((60, 72))
        assert play.step_default().advance_until("flight", "jet").can_reach((60, 78))


@pytest.mark.parametrize(("y", "wrecked"), [(78, True), (90, False)])
def test_zc_a_flyer_that_can_neither_finish_a_move_nor_leave_is_wrecked(y, wrecked):
    play = ZoomGame({"jet": make_flyer(CENTRE, stunned=1)}, {"tank": make_vehicle([60, y])}).choose(unit="jet")
    assert play.get_effects("jet") == ["no room", "crash"] * wrecked
    assert play.game.score == (0, 100 * wrecked)


def test_zc_a_flyer_with_no_legal_destination_leaves_if_possible():
    play = ZoomGame({"jet": make_flyer([60, 110], stunned=1)}, {}).choose(unit="jet")
    assert play.get_effects("jet") == ["leave"]


def test_zc_flat_out_is_straight_and_replaces_shooting():
    play = ZoomGame({"jet": make_flyer(CENTRE, make_gun())}, {"tank": make_vehicle([70, 90])}, "shooting")
    assert {x for x, _ in play.destinations.values()} == {60}
    assert NO_SKYFIRE in play.actions
    assert not play.step(0).finish_round().get_shots()
