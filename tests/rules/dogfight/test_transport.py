"""Loading, unloading and passenger casualties."""

import pytest
from helpers.dogfight import (
    FIVE_CM,
    FULL_SPEED,
    LOAD,
    STAND_STILL,
    UNLOAD,
    DogfightGame,
    encode_leg,
    make_air_transport,
    make_fighter,
    make_flak,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import approx_position, make_circle

CENTRE = [100, 100]
TRANSPORT_TRAITS = ["transport (2)"]


def test_d14_three_transports_move_15_cm_load_and_move_5_cm_more_then_die_with_their_passengers():
    army = {"lifters": make_air_transport(CENTRE, models=3), "troops": make_infantry([100, 115], models=10, assault=9)}
    play = DogfightGame(army, {"jets": make_fighter([100, 150], models=5)}).fly_unit("lifters", (0, 3))
    assert play["lifters"].position == (100, 115)
    play.choose_load().step(encode_leg(0, FIVE_CM)).end_flight()
    assert (play["lifters"].position, play["troops"].carrier) == ((100, 120), play.ids["lifters"])

    play.fly_unit("jets", (0, FIVE_CM)).end_flight().fly_unit("jets", (0, FIVE_CM)).roll(
        3, 3, 2, 2, 2, 1, 1
    ).end_flight()
    assert (play.get_effect_amounts("assault", "jets"), play.get_effect_amounts("assault", "lifters")) == ([20], [3])
    assert play.get_effect_amounts("wins", "jets") == [4]
    assert (play["lifters"].models, play["troops"].models, play["jets"].models) == (0, 0, 5)
    assert not play.get_events("save_roll")


def test_d12_loading_costs_a_flyer_10_cm():
    play = DogfightGame({"lifter": make_air_transport(CENTRE), "troops": make_infantry([100, 105])}, {}).advance_until(
        "leg", "lifter"
    )
    assert play.choose_load().step(encode_leg(0, FULL_SPEED))["lifter"].position == (100, 125)


def test_d12_unloading_costs_a_flyer_10_cm_and_the_passengers_have_no_move_but_may_fire():
    army = {"lifter": make_air_transport(CENTRE, firepower=0), "troops": make_infantry(aboard="lifter", firepower=1)}
    play = (
        DogfightGame(army, {"tank": make_vehicle([115, 100])})
        .advance_until("leg", "lifter")
        .choose_unload()
        .choose(to=(102.5, 100))
    )
    assert play.step(encode_leg(0, FULL_SPEED)).end_flight()["lifter"].position == (100, 125)
    assert "troops" not in play.offered_units
    assert play.finish_round().get_shots() == [("troops", "tank", "shooting")]


def test_d12_unloading_requires_10_cm_of_movement():
    for distance, is_legal in ((5, True), (6, False)):
        play = DogfightGame({"lifter": make_air_transport(CENTRE), "troops": make_infantry(aboard="lifter")}, {})
        assert (UNLOAD["leg"] in play.fly_unit("lifter", (0, distance)).actions) == is_legal


@pytest.mark.parametrize(
    ("passenger", "is_legal"),
    [
        (make_infantry([100, 107.5]), True),
        (make_infantry([100, 107.6]), False),
        (make_infantry([100, 105], models=5), False),
        (make_infantry([100, 105], order="overwatch"), False),
        (make_vehicle([100, 105]), False),
    ],
)
def test_d12_loading_requires_infantry_within_5_cm_that_fit_and_are_not_on_overwatch(passenger, is_legal):
    play = DogfightGame({"lifter": make_air_transport(CENTRE), "passenger": passenger}, {}).advance_until(
        "leg", "lifter"
    )
    assert (LOAD["leg"] in play.actions) == is_legal


def test_d12_the_player_selects_the_detachment_to_load_and_unload():
    army = {
        "lifter": make_air_transport(CENTRE, speed=55),
        "left": make_infantry([96, 100]),
        "right": make_infantry([104, 100]),
    }
    play = DogfightGame(army, {}).advance_until("leg", "lifter").choose_load()
    assert (play.game.decision, play.offered_units) == ("load", ["left", "right"])
    play.choose(unit="right").choose_load().choose_unload().choose(unit="left").step_default()
    assert (play["left"].carrier, play["right"].carrier) == (None, play.ids["lifter"])


def test_d12_passengers_over_capacity_die_with_no_save():
    enemies = {
        "lifters": make_air_transport([100, 115], models=2, firepower=0),
        "troops": make_infantry(aboard="lifters", models=6),
    }
    play = DogfightGame({"guns": make_flak(CENTRE)}, enemies, "shooting", [6])
    assert (play["troops"].models, play["troops"].carrier) == (4, play.ids["lifters"])
    assert (play.get_events("save_roll"), play.game.score[0]) == ([], approx_position(50 + 100 / 3))


def test_dg_the_passengers_of_a_ground_transport_save_on_4_and_disembark():
    enemies = {
        "truck": make_vehicle([100, 115], traits=TRANSPORT_TRAITS),
        "troops": make_infantry(aboard="truck", models=2),
    }
    play = DogfightGame({"guns": make_flak(CENTRE)}, enemies, "shooting", [6, 3, 4])
    assert (play.get_needed_rolls("save"), play["troops"].models) == ([4, 4], 1)
    assert play["troops"].position == approx_position((100, 118.25))


def test_dg_ground_transport_costs_5_cm():
    army = {"truck": make_vehicle(CENTRE, traits=TRANSPORT_TRAITS), "troops": make_infantry([105, 100])}
    assert DogfightGame(army, {}).advance_until("move", "truck").choose_load().get_max_move("truck") == approx_position(
        25
    )


def test_dg_a_ground_transport_may_unload_after_a_move_that_leaves_it_5_cm():
    army = {"truck": make_vehicle(CENTRE, traits=TRANSPORT_TRAITS), "troops": make_infantry(aboard="truck")}
    assert DogfightGame(army, {}).move_unit("truck", (100, 120)).actions == [STAND_STILL, UNLOAD["move"]]
    assert "truck" not in DogfightGame(army, {}).move_unit("truck", (100, 130)).offered_units
    terrain = [make_circle("difficult", *CENTRE, 50)]
    assert "truck" not in DogfightGame(army, {}, terrain=terrain).move_unit("truck", (100, 115)).offered_units


def test_db_flak_fires_before_any_unloading_and_not_again_after():
    army = {"lifters": make_air_transport(CENTRE, models=2), "troops": make_infantry(aboard="lifters", models=8)}
    play = (
        DogfightGame(army, {"guns": make_flak([120, 100], order="flak")})
        .advance_until("leg", "lifters")
        .roll(6)
        .choose_unload()
    )
    assert (play.game.decision, play["troops"].models) == ("exit", 4)
    assert play.finish_round().get_shots("guns") == [("guns", "lifters", "flak")]


@pytest.mark.parametrize(("order", "shot"), [("flak", "flak"), ("normal", "snap-fire")])
@pytest.mark.parametrize(("rules_version", "expected_models"), [(1, 0), (2, 4)])
def test_db_fire_along_the_path_spares_infantry_that_would_board_later(order, shot, rules_version, expected_models):
    army = {"lifter": make_air_transport(CENTRE), "troops": make_infantry([100, 115], models=4)}
    play = DogfightGame(army, {"guns": make_flak([112, 110], range=10, order=order)}, rules_version=rules_version)
    play.fly_unit("lifter", (0, 3)).roll(6).choose_load().finish_round()
    assert play.get_shots()[0] == ("guns", "lifter", shot)
    assert (play["lifter"].models, play["troops"].models) == (0, expected_models)


@pytest.mark.parametrize(("passenger_count", "boards"), [(4, True), (5, False)])
def test_db_a_detachment_boards_only_if_it_fits_after_the_flak(passenger_count, boards):
    army = {
        "lifters": make_air_transport(CENTRE, models=2),
        "troops": make_infantry([100, 105], models=passenger_count),
    }
    play = (
        DogfightGame(army, {"guns": make_flak([120, 100], order="flak")})
        .advance_until("leg", "lifters")
        .roll(6)
        .choose_load()
    )
    assert (play["lifters"].models, play["troops"].models) == (1, passenger_count)
    assert (play["troops"].carrier is not None) == boards
    assert play.finish_round().get_shots("guns") == [("guns", "lifters", "flak")]


def test_db_flak_further_along_the_path_kills_the_passengers_that_have_boarded():
    army = {"lifter": make_air_transport(CENTRE), "troops": make_infantry([100, 105])}
    play = (
        DogfightGame(army, {"guns": make_flak([100, 135], range=10, order="flak")})
        .advance_until("leg", "lifter")
        .choose_load()
    )
    assert play.step(encode_leg(0, FULL_SPEED)).roll(6).end_flight()["troops"].models == 0


def test_ch_passengers_with_no_legal_exit_stay_aboard():
    army = {"lifter": make_air_transport(CENTRE), "troops": make_infantry(aboard="lifter")}
    play = DogfightGame(army, {}, terrain=[make_circle("impassable", *CENTRE, 10)]).advance_until("leg", "lifter")
    assert UNLOAD["leg"] not in play.actions
    assert UNLOAD["leg"] in play.step(encode_leg(0, 3)).actions
