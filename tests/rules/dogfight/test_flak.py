"""Flak, flak orders and snap-fire."""

import pytest
from helpers.dogfight import (
    FIVE_CM,
    FLAK,
    FULL_SPEED,
    DogfightGame,
    make_air_transport,
    make_fighter,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position

FLAK_LINE = {"models": 2, "speed": 30, "range": 30, "firepower": 3, "assault": 0, "armour": 6, "traits": ["flak"]}


def fly_past(guns, **stats):
    """Fly from (100, 50) to (100, 105), without ending the move."""
    play = DogfightGame({"jet": make_fighter([100, 50], models=1) | stats}, {"guns": guns})
    return play.fly_unit("jet", (0, FULL_SPEED))


@pytest.mark.parametrize(("x", "shots"), [(117.75, 1), (117.85, 0)])
def test_d13_flak_fires_at_a_path_that_comes_in_range_though_neither_end_does(x, shots):
    play = fly_past(make_flak([x, 77], range=15, order="flak")).end_flight()
    assert play.get_shots() == [("guns", "jet", "flak")] * shots


def test_d13_flak_does_not_fire_at_the_path_without_flak_orders():
    assert not fly_past(make_flak([115, 77], range=15)).end_flight().get_shots()


def test_d13_every_leg_counts_and_the_straight_line_between_the_ends_does_not():
    for at, shots in (([95, 85], 1), ([112, 62], 0)):
        play = DogfightGame({"jet": make_fighter([100, 50], speed=65)}, {"guns": make_flak(at, range=5, order="flak")})
        play.fly_unit("jet", (0, 4), (90, FULL_SPEED))
        assert (play["jet"].position, len(play.get_shots())) == ((120, 85), shots)


def test_d13_flak_fires_once_per_turn_at_every_detachment():
    jets = {name: make_flyer([100, 100]) for name in ("one", "two", "three")}
    play = DogfightGame(jets, {"guns": make_flak([105, 115], order="flak")}).finish_round()
    assert play.get_shots() == [("guns", name, "flak") for name in jets]
    play.advance_until("order", "guns").step(FLAK).finish_round()
    assert play.get_shots() == [("guns", name, "flak") for name in jets] * 2


@pytest.mark.parametrize(("rules_version", "expected_firepower"), [(1, []), (2, [2])])
def test_db_a_volley_of_no_firepower_does_not_use_up_the_shot(rules_version, expected_firepower):
    """The markers cancel the one model in range of the first move. Both are in range of the second."""
    guns = make_flak([100, 130], models=2, range=20, order="flak", markers=2)
    play = DogfightGame({"jet": make_flyer([100, 102])}, {"guns": guns}, rules_version=rules_version)
    assert not play.fly_unit("jet", (0, FIVE_CM)).end_flight().get_shots()
    assert play.fly_unit("jet", (0, FIVE_CM)).end_flight().get_effect_amounts("firepower") == expected_firepower


def test_d13_flak_orders_reach_a_flyer_in_the_assault_phase():
    play = DogfightGame({"jet": make_flyer([100, 100])}, {"guns": make_flak([100, 120], order="flak")}, "assault")
    assert play.fly_unit("jet", (0, FIVE_CM)).end_flight().get_shots() == [("guns", "jet", "flak")]


@pytest.mark.parametrize(("order", "can_act"), [("flak", False), ("normal", True)])
def test_d13_flak_orders_forfeit_its_move_and_its_ordinary_shooting(order, can_act):
    play = DogfightGame({"guns": make_flak([100, 100], order=order)}, {"tank": make_vehicle([100, 120])})
    assert ("guns" in play.offered_units) == can_act
    assert bool(play.finish_round().get_shots()) == can_act


def test_d13_only_flak_may_take_flak_orders():
    play = DogfightGame({"guns": make_flak([100, 100]), "tank": make_vehicle([50, 50], firepower=2)}, {}, "orders")
    assert FLAK in play.get_legal_orders("guns")
    assert FLAK not in play.get_legal_orders("tank")


def test_d13_flak_on_overwatch_shoots_a_flyer_in_the_shooting_phase_and_rerolls():
    play = play_shooting(make_flak([100, 100], order="overwatch"), make_flyer([100, 120]), [3, 4])
    assert (play.get_shots(), play["target"].models) == ([("firer", "target", "overwatch")], 0)


def test_d13_the_other_models_of_a_detachment_on_flak_orders_are_on_overwatch():
    column = make_vehicle([100, 120], models=4, firepower=1, including=FLAK_LINE, order="flak")
    play = DogfightGame({"jet": make_flyer([100, 100]), "tank": make_vehicle([110, 100])}, {"column": column})
    play.finish_round()
    assert play.get_shots() == [("column", "jet", "flak"), ("column", "tank", "overwatch")]
    assert play.get_effect_amounts("firepower") == [6, 2]
    assert play.get_needed_rolls("hit") == [4] * (3 + 2)


def test_db_without_flak_orders_both_kinds_fire_at_the_ground_and_only_the_flak_at_a_flyer():
    column = make_vehicle([100, 100], models=4, firepower=1, including=FLAK_LINE)
    assert play_shooting(column, make_vehicle([100, 115])).get_effect_amounts("firepower") == [8]
    assert play_shooting(column, make_flyer([100, 115])).get_effect_amounts("firepower") == [6]


def test_db_attached_models_are_lost_last_and_have_their_own_armour():
    column = make_vehicle([100, 115], models=4, including=FLAK_LINE)
    play = play_shooting(make_vehicle([100, 100], firepower=8), column, [4, 4, 5, 6])
    assert (play.get_needed_rolls("hit", "firer"), play["target"].models) == ([4, 4, 6, 6], 1)


def test_d14_five_of_eight_flak_models_fire_10_firepower_at_each_of_two_detachments():
    wagons = make_flak([129.4, 77], models=8, range=25, order="flak", heading=0)
    army = {"lifters": make_air_transport([100, 60], models=3), "jets": make_fighter([100, 50], models=3)}
    play = DogfightGame(army, {"wagons": wagons}).fly_unit("lifters", (0, FULL_SPEED)).end_flight()
    play.fly_unit("jets", (0, FULL_SPEED)).end_flight()
    assert play.get_shots() == [("wagons", "lifters", "flak"), ("wagons", "jets", "flak")]
    assert play.get_effect_amounts("firepower") == [10, 10]


def test_d13_each_leg_previews_the_flak_that_the_whole_path_draws():
    guns, dice_counts = make_flak([124, 60], models=3, range=20, order="flak"), set()
    for first_leg in (1, 3, 4):
        start = DogfightGame({"jet": make_fighter([100, 30], models=4)}, {"guns": guns}).fly_unit("jet", (0, first_leg))
        for option in start.game.options():
            game = start.game.clone()
            game.script_dice([1] * 6)
            game.step(option.action)
            if game.decision == "leg":
                game.step(DECLINE)
            dice_count = sum(event.kind == "hit_roll" for event in game.events)
            assert option.preview["overwatch_risk"] == approx_position(dice_count / 2 * option.preview["value"] / 4)
            dice_counts.add(dice_count)
    assert dice_counts == {0, 1, 2, 3}


def test_d8_snap_fire_does_not_stop_a_flyer():
    play = fly_past(make_flak([100, 77], models=3)).end_flight()
    assert play.get_shots()[0] == ("guns", "jet", "snap-fire")
    assert play["jet"].position == (100, 105)


def test_df_snap_fire_stops_a_ground_mover_at_10_cm_with_a_die_a_model_and_no_markers():
    guards = make_infantry([100, 125], models=2, firepower=9)
    play = DogfightGame({"tank": make_vehicle([100, 100], armour=5)}, {"guards": guards}).advance_until("move", "tank")
    assert not play.can_reach((100, 120))
    option = play.find_option(to=(100, 125 - 2 - 10 - 1.25))
    assert option.preview["overwatch_risk"] == approx_position(5 / 9 * option.preview["value"])
    play.roll(4, 4).step(option.action)
    assert (play.get_shots(), play.get_needed_rolls("hit")) == ([("guards", "tank", "snap-fire")], [5, 5])
    assert (len(play.get_effect_amounts("stopped")), play["tank"].conditions) == (1, ())


@pytest.mark.parametrize(
    "enemy",
    [
        make_infantry([100, 125]),
        make_infantry([100, 125], firepower=1, order="march"),
        make_infantry([100, 125], firepower=1, markers=1, broken=True),
        make_flyer([100, 125], firepower=1),
    ],
    ids=["unarmed", "marching", "broken", "flyer"],
)
def test_df_an_enemy_that_may_not_shoot_the_mover_neither_fires_nor_stops_it(enemy):
    assert (
        not DogfightGame({"tank": make_vehicle([100, 100])}, {"enemy": enemy}).move_unit("tank", (100, 120)).get_shots()
    )


def test_df_only_flak_snap_fires_at_a_flyer_and_only_within_10_cm():
    assert not fly_past(make_vehicle([100, 77], firepower=2)).end_flight().get_shots()
    assert not fly_past(make_flak([112.85, 77])).end_flight().get_shots()
    assert fly_past(make_flak([112.75, 77])).end_flight().get_shots()


def test_df_a_move_that_starts_within_10_cm_draws_no_snap_fire():
    play = DogfightGame({"tank": make_vehicle([100, 100])}, {"guards": make_infantry([108, 100], firepower=1)})
    assert not play.move_unit("tank", (100, 130)).get_shots()


def test_d13_flak_orders_never_fire_twice_so_add_no_snap_fire():
    assert fly_past(make_flak([100, 77], order="flak")).end_flight().get_shots() == [("guns", "jet", "flak")]
