"""The order of a round, and what each order allows."""

from itertools import groupby

import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    MARCH,
    ORDERS,
    SortieGame,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import approx_position

from flyer_env import IllegalActionError

ENEMY = {"enemy": make_vehicle((44, 44))}


def test_s2_a_flyer_in_reserve_may_only_advance_or_march():
    play = SortieGame({"jet": make_flyer(), "tank": make_vehicle((10, 5))}, ENEMY)
    assert play.get_legal_orders("jet") == [ADVANCE, MARCH]
    for order in (FIRST_FIRE, CHARGE):
        with pytest.raises(IllegalActionError):
            play.game.step(order)
    assert play.get_legal_orders("tank") == list(ORDERS)


def test_s2_does_not_restrict_a_flyer_on_the_board_though_it_cannot_charge():
    assert SortieGame({"jet": make_flyer((24, 10))}, ENEMY).get_legal_orders("jet") == [FIRST_FIRE, ADVANCE, MARCH]


def test_s2_is_overridden_by_a_scenario_that_allows_first_fire():
    rules = {"reserve_orders": ["first fire", "advance"]}
    play = SortieGame(
        {"jet": make_flyer(None, make_gun())}, {"tank": make_vehicle((24, 20), make_gun())}, flyer_rules=rules
    )
    assert play.get_legal_orders("jet") == [FIRST_FIRE, ADVANCE]
    play.give_orders(initiative=1, jet=FIRST_FIRE).advance_until("entry").step(7).finish_round()
    assert {move.point for move in play.get_events("move", "jet")} <= {(24, 0.75)}
    assert play.get_event_units("fire") == ["jet", "tank"]


@pytest.mark.parametrize(("keys", "rounds"), [({}, 5), ({"rounds": 2}, 2)])
def test_sa_a_game_has_five_rounds_unless_the_scenario_says_otherwise(keys, rounds):
    play = SortieGame({"tank": make_vehicle((10, 5))}, ENEMY, **keys)
    for _ in range(rounds):
        assert not play.game.over
        play.give_orders().finish_round()
    assert (play.game.over, play.game.round) == (True, rounds)


def test_sa_orders_are_hidden_until_both_sides_have_given_all_of_theirs():
    play = SortieGame({"a": make_vehicle((10, 5))}, {"b1": make_vehicle((10, 40)), "b2": make_vehicle((20, 40))})
    play.step(MARCH).step(CHARGE)
    assert (play["a"].order, play["b1"].order, play.get_events("order")) == (None, None, [])
    play.roll(6, 1).step(FIRST_FIRE)
    assert [play[name].order for name in ("a", "b1", "b2")] == ["march", "charge", "first fire"]


def test_sa_last_rounds_orders_are_gone_when_new_ones_are_given():
    play = SortieGame({"tank": make_vehicle((10, 5))}, ENEMY).give_orders(tank=MARCH).finish_round()
    assert (play.game.decision, play["tank"].order) == ("order", None)


def test_sa_a_round_runs_orders_initiative_movement_combat_end():
    ours = {
        "late": make_vehicle((4, 10), make_gun(range=48)),
        "charger": make_infantry((24, 20), caf=-1),
        "early": make_vehicle((10, 10), make_gun(range=48)),
        "jet": make_flyer(),
        "skimmer": make_flyer((40, 10), traits=["hover"]),
    }
    play = SortieGame(ours, {"enemy": make_infantry((24, 26))}, objectives=[[4, 10]])
    start = len(play.game.events)
    play.give_orders(early=FIRST_FIRE, charger=CHARGE, enemy=FIRST_FIRE)
    play.charge_unit("charger", "enemy").fly_unit("jet").choose_hover("skimmer")
    sequence = [
        play.names[event.unit] if event.kind == "fire" else event.kind
        for event in play.game.events[start:]
        if event.kind not in ("place", "hit_roll", "fight_roll")
    ]
    assert [kind for kind, _ in groupby(sequence)] == (
        ["order", "roll_off", "move", "early", "fight", "late", "hover", "reserve", "objective", "round"]
    )


def test_sa_initiative_is_rolled_again_each_round():
    play = SortieGame({"tank": make_vehicle((10, 5))}, ENEMY)
    for winner in (1, 0, 0, 1):
        assert play.give_orders(initiative=winner).game.side == winner
        play.finish_round()


def create_three_against_two():
    ours = {f"a{n}": make_vehicle((10 * n, 10), make_gun(range=48)) for n in (1, 2, 3)}
    return SortieGame(ours, {f"b{n}": make_vehicle((10 * n, 30), make_gun(range=48)) for n in (1, 2)})


TURNS = [(0, ["a3", "b2", "a1", "b1", "a2"]), (1, ["b2", "a2", "b1", "a3", "a1"])]


@pytest.mark.parametrize(("initiative", "turns"), TURNS)
def test_sa_the_sides_alternate_in_movement_with_detachments_of_their_choice(initiative, turns):
    play = create_three_against_two().give_orders(initiative)
    for name in turns:
        assert play.game.side == play[name].side
        play.advance_until("move", name).step(0).step_default()
    assert play.get_event_units("move") == turns


@pytest.mark.parametrize("order", [FIRST_FIRE, ADVANCE])
@pytest.mark.parametrize(("initiative", "turns"), TURNS)
def test_sa_the_sides_alternate_in_each_firing_stage(order, initiative, turns):
    play = create_three_against_two().give_orders(initiative, **dict.fromkeys(turns, order)).advance_until("firer")
    for name in turns:
        assert play.game.side == play[name].side
        play.advance_until("target", name).step_default()
    assert play.get_event_units("fire") == turns


def test_sb_first_fire_does_not_move():
    play = SortieGame({"still": make_vehicle((10, 5)), "a": make_vehicle((20, 5)), "b": make_vehicle((30, 5))}, ENEMY)
    assert play.give_orders(still=FIRST_FIRE).offered_units == ["a", "b"]
    assert play.finish_round().decision_history.count("move") == 3


def test_sb_first_fire_comes_before_advancing_fire_whoever_has_the_initiative():
    play = SortieGame({"late": make_vehicle((24, 10), make_gun())}, {"early": make_vehicle((24, 20), make_gun())})
    play.roll(6).give_orders(initiative=0, early=FIRST_FIRE).finish_round()
    assert (play.get_shots(), play["late"].models) == ([("early", "late", "combat")], 0)


@pytest.mark.parametrize(
    ("kind", "order", "distance"),
    [(make_vehicle, ADVANCE, 6), (make_infantry, ADVANCE, 6), (make_vehicle, MARCH, 12), (make_infantry, MARCH, 18)],
)
def test_sb_advance_is_one_move_and_march_two_or_three_for_infantry(kind, order, distance):
    play = SortieGame({"mover": kind((24, 10))}, ENEMY).give_orders(mover=order).advance_until("move", "mover")
    assert max(y for _, y in play.destinations.values()) == approx_position(10 + distance)


@pytest.mark.parametrize(("order", "distance"), [(ADVANCE, 20), (MARCH, 40)])
def test_sb_a_marching_flyer_flies_double(order, distance):
    play = SortieGame({"jet": make_flyer(move=20)}, ENEMY).give_orders(jet=order).fly_unit("jet", leg=12)
    assert play["jet"].position == approx_position((24, 0.75 + distance))


@pytest.mark.parametrize("kind", [make_vehicle, make_infantry])
@pytest.mark.parametrize(("order", "shots"), [(ADVANCE, 1), (MARCH, 0), (CHARGE, 0)])
def test_sb_advance_fires_after_moving_and_march_and_charge_do_not(kind, order, shots):
    play = SortieGame({"mover": kind((24, 10), make_gun())}, {"enemy": make_vehicle((24, 30))}).give_orders(mover=order)
    assert len(play.advance_until("move", "mover").step(0).finish_round().get_shots()) == shots


@pytest.mark.parametrize(("order", "shots"), [(ADVANCE, 1), (MARCH, 0)])
def test_sb_a_marching_flyer_does_not_fire_in_combat(order, shots):
    play = SortieGame({"jet": make_flyer(None, make_gun())}, {"enemy": make_vehicle((24, 20))}).give_orders(jet=order)
    assert len(play.fly_unit("jet", leg=2).finish_round().get_shots()) == shots


@pytest.mark.parametrize(("kind", "radius"), [(make_vehicle, 0.6), (make_infantry, 0.5)])
def test_sb_a_charge_is_a_double_move_into_contact(kind, radius):
    enemies = {"in_reach": make_vehicle((24, 10 + radius + 12.6)), "too_far": make_vehicle((24 + radius + 12.61, 10))}
    play = SortieGame({"mover": kind((24, 10))}, enemies).give_orders(mover=CHARGE).advance_until("move", "mover")
    assert play.offered_targets == ["in_reach"]
    assert play.choose(target="in_reach")["mover"].position == approx_position((24, 22))


def test_sb_a_charge_that_makes_no_contact_is_a_single_move():
    play = SortieGame({"mover": make_vehicle((24, 10))}, ENEMY).give_orders(mover=CHARGE).advance_until("move", "mover")
    assert max(y for _, y in play.destinations.values()) == approx_position(16)
