"""What follows a move: Overwatch, the Interceptor shot, Point Defence and the Bombing Run."""

import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    MARCH,
    STAND_STILL,
    SortieGame,
    make_bomb,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import DECLINE, make_circle

from flyer_env import Game

START, DESTINATION, ENEMY_START = (24, 10), (24, 16), (24, 26)


def move_past_watcher(watcher, order=ADVANCE, mover=make_vehicle, **keys):
    """Return a game in which `mover` has just moved from HERE to MOVED."""
    play = SortieGame({"mover": mover(START, wounds=5)}, {"watcher": watcher}, **keys).give_orders(watcher=order)
    return play.fly_unit("mover", leg=3) if mover is make_flyer else play.move_unit("mover", DESTINATION)


@pytest.mark.parametrize(
    ("order", "is_offered"), [(FIRST_FIRE, True), (ADVANCE, True), (MARCH, False), (CHARGE, False)]
)
def test_se_overwatch_needs_a_first_fire_or_advance_order(order, is_offered):
    assert (move_past_watcher(make_vehicle(ENEMY_START, make_gun()), order).game.decision == "overwatch") == is_offered


@pytest.mark.parametrize(
    ("weapon", "terrain", "is_offered"),
    [
        (make_gun(range=8.8), [], True),
        (make_gun(range=8.7), [], False),
        (make_gun("rear arc"), [], False),
        (make_gun(), [make_circle("obstructing", 24, 21, 1)], False),
    ],
)
def test_se_overwatch_needs_range_arc_and_sight_where_the_move_ends(weapon, terrain, is_offered):
    assert (
        move_past_watcher(make_vehicle(ENEMY_START, weapon), terrain=terrain).game.decision == "overwatch"
    ) == is_offered


def test_se_a_flyer_that_only_passes_through_range_draws_no_overwatch():
    play = SortieGame(
        {"jet": make_flyer()}, {"flak": make_vehicle((26, 12), make_gun("skyfire", range=6))}
    ).give_orders()
    assert "overwatch" not in play.fly_unit("jet", leg=6, second_leg=6).finish_round().decision_history


def test_se_standing_still_draws_no_overwatch():
    play = (
        SortieGame({"mover": make_vehicle(START)}, {"watcher": make_vehicle(ENEMY_START, make_gun())})
        .give_orders()
        .step(STAND_STILL)
    )
    assert "overwatch" not in play.finish_round().decision_history


def test_se_one_detachment_of_the_enemys_choice_fires_all_its_guns_at_the_mover():
    watchers = {"left": make_vehicle((20, 26), make_gun()), "right": make_vehicle((28, 26), make_gun(), make_gun())}
    play = (
        SortieGame({"mover": make_vehicle(START), "bystander": make_vehicle((30, 20))}, watchers)
        .give_orders()
        .move_unit("mover", DESTINATION)
    )
    assert (play.game.side, play.offered_units) == (1, ["left", "right"])
    play.fire_overwatch("right")
    assert play.get_shots() == [("right", "mover", "overwatch")] * 2
    assert (play.game.decision, set(play.offered_units)) == ("move", {"left"})


@pytest.mark.parametrize("order", [FIRST_FIRE, ADVANCE])
def test_se_the_firer_gives_up_its_move_and_fire_for_that_round_only(order):
    play = move_past_watcher(make_vehicle(ENEMY_START, make_gun(), make_gun("blast (3)")), order).fire_overwatch(
        "watcher"
    )
    assert (play.game.round, play.get_weapons_fired("watcher")) == (2, [(0, "overwatch")])
    assert play.give_orders().move_unit("watcher", (24, 32)).finish_round().get_weapons_fired("watcher")[1] == (
        0,
        "combat",
    )


def test_se_a_firer_that_declines_keeps_its_move_and_fire():
    play = (
        move_past_watcher(make_vehicle(ENEMY_START, make_gun()))
        .step(DECLINE)
        .move_unit("watcher", (24, 32))
        .finish_round()
    )
    assert play.get_shots() == [("watcher", "mover", "combat")]


@pytest.mark.parametrize(("fires", "is_offered_again"), [(True, False), (False, True)])
def test_se_an_order_spent_on_overwatch_gives_no_second_one(fires, is_offered_again):
    movers = {"first": make_vehicle(START), "second": make_vehicle((30, 10))}
    play = SortieGame(movers, {"watcher": make_vehicle(ENEMY_START, make_gun(), make_gun(range=9))}).give_orders(
        watcher=FIRST_FIRE
    )
    play.move_unit("second", (30, 16)).step(0 if fires else DECLINE).move_unit("first", DESTINATION)
    assert (play.game.decision == "overwatch") == is_offered_again


def test_se_a_detachment_that_has_advanced_but_not_fired_may_overwatch():
    play = SortieGame({"mover": make_vehicle(START)}, {"watcher": make_vehicle(ENEMY_START, make_gun())}).give_orders(
        initiative=1
    )
    play.move_unit("watcher", (24, 32)).move_unit("mover", DESTINATION).fire_overwatch("watcher").finish_round()
    assert play.get_shots() == [("watcher", "mover", "overwatch")]


@pytest.mark.parametrize(
    ("watcher", "traits", "mover", "need"),
    [
        (make_vehicle, [], make_vehicle, 4),
        (make_vehicle, ["skyfire"], make_vehicle, 3),
        (make_vehicle, ["skyfire"], make_flyer, 3),
        (make_vehicle, ["point defence"], make_vehicle, 2),
        (make_vehicle, ["point defence", "skyfire"], make_flyer, 2),
        (make_vehicle, ["point defence"], make_flyer, 6),
        (make_flyer, ["point defence"], make_flyer, 2),
        (make_vehicle, [], make_flyer, 6),
    ],
)
def test_se_overwatch_is_minus_2_or_minus_1_with_skyfire_or_nothing_with_point_defence(watcher, traits, mover, need):
    play = move_past_watcher(watcher(ENEMY_START, make_gun(*traits, hit=2)), mover=mover).fire_overwatch("watcher")
    assert play.get_needed_rolls("hit") == [need]


def test_se_the_overwatch_penalty_adds_to_that_for_terrain():
    play = move_past_watcher(
        make_vehicle(ENEMY_START, make_gun(hit=2)), terrain=[make_circle("obstructing", *DESTINATION, 2)]
    )
    assert play.fire_overwatch("watcher").get_needed_rolls("hit") == [5]


@pytest.mark.parametrize("template", ["blast (3)", "blast (5)", "flame"])
def test_se_templates_do_not_fire_overwatch(template):
    play = move_past_watcher(make_vehicle(ENEMY_START, make_gun(template))).advance_until("target", "watcher")
    assert "overwatch" not in play.decision_history


@pytest.mark.parametrize(("enters", "is_offered"), [(True, True), (False, False)])
def test_se_a_flyer_may_overwatch_once_it_is_on_the_board(enters, is_offered):
    play = SortieGame({"jet": make_flyer(None, make_gun(range=99))}, {"mover": make_vehicle(ENEMY_START)}).give_orders()
    play = play.fly_unit("jet", leg=3) if enters else play.step(DECLINE)
    assert (play.move_unit("mover", (24, 32)).game.decision == "overwatch") == is_offered


@pytest.mark.parametrize("allowed", [True, False])
def test_se_flyer_rules_can_forbid_overwatch_by_flyers_only(allowed):
    watchers = {"jet": make_flyer(START, make_gun(range=99)), "tank": make_vehicle((4, 4), make_gun(range=99))}
    play = SortieGame(watchers, {"mover": make_vehicle(ENEMY_START)}, flyer_rules={"overwatch": allowed})
    play.give_orders(initiative=1)
    assert Game.from_dict(play.game.to_dict()).to_dict() == play.game.to_dict()
    play.move_unit("mover", (24, 32))
    assert (play.game.decision, play.offered_units) == ("overwatch", ["jet"] * allowed + ["tank"])


def test_se_a_hovering_flyer_may_overwatch_when_flyer_rules_forbid_it_in_the_air():
    jet = make_flyer(START, make_gun(range=99), traits=["hover"])
    play = SortieGame({"jet": jet}, {"mover": make_vehicle(ENEMY_START)}, flyer_rules={"overwatch": False})
    play.give_orders().choose_hover("jet").give_orders(initiative=1).move_unit("mover", (24, 32))
    assert play.game.decision == "overwatch"


def test_se_a_ground_unit_that_enters_from_reserve_draws_overwatch_even_if_it_stops_there():
    play = SortieGame(
        {"mover": make_vehicle(reserve=True)}, {"watcher": make_vehicle(DESTINATION, make_gun())}
    ).give_orders()
    assert play.step(7).step(STAND_STILL).game.decision == "overwatch"


def fly_with_all_reactions():
    ace = make_flyer(START, make_bomb(), make_gun("point defence", range=5), make_gun(), traits=["interceptor"])
    enemies = {"flak": make_vehicle((26, 14), make_gun("skyfire")), "bandit": make_flyer((24, 30))}
    return SortieGame({"ace": ace, "spare": make_vehicle((4, 4))}, enemies).give_orders().fly_unit("ace", leg=3)


def test_se_after_overwatch_come_the_interceptor_shot_point_defence_and_bombs():
    play = fly_with_all_reactions().fire_overwatch("flak").step(2).choose(target="flak")
    assert [shot for *_, shot in play.get_shots()] == ["overwatch", "intercept", "point defence", "bombing run"]


def test_se_a_mover_killed_by_overwatch_fires_nothing():
    play = fly_with_all_reactions().roll(6).fire_overwatch("flak").finish_round()
    assert (play.get_event_units("destroyed"), play.get_shots()) == (["ace"], [("flak", "ace", "overwatch")])


def fly_interceptor(*weapons, order=ADVANCE, traits=("interceptor",), enemies=None):
    ace = make_flyer(START, *weapons, traits=list(traits))
    return (
        SortieGame({"ace": ace}, enemies or {"bandit": make_flyer(ENEMY_START)})
        .give_orders(ace=order)
        .fly_unit("ace", leg=1)
    )


@pytest.mark.parametrize("order", [ADVANCE, MARCH])
@pytest.mark.parametrize(("traits", "is_offered"), [(["interceptor"], True), ([], False)])
def test_s14_only_an_interceptor_may_fire_straight_after_moving(order, traits, is_offered):
    assert (fly_interceptor(make_gun(), order=order, traits=traits).game.decision == "intercept") == is_offered


def test_s14_an_interceptor_fires_one_weapon_of_its_choice_that_is_not_point_defence():
    play = fly_interceptor(make_gun(), make_gun("point defence"), make_gun(), make_gun(range=2), make_bomb())
    assert play.actions == [0, 2, DECLINE]
    assert play.step(2).advance_until("leg", "bandit").get_weapons_fired("ace") == [(2, "intercept")]


def test_s14_an_interceptor_fires_at_flyers_only():
    enemies = {
        "tank": make_vehicle((20, 20)),
        "left": make_flyer((20, 26)),
        "right": make_flyer((28, 26)),
        "away": make_flyer(),
    }
    assert fly_interceptor(make_gun(), enemies=enemies).step(0).offered_targets == ["left", "right"]
    assert fly_interceptor(make_gun(), enemies={"tank": make_vehicle(ENEMY_START)}).game.decision == "move"


@pytest.mark.parametrize(
    ("weapon", "need"), [(make_gun("skyfire", hit=2), 4), (make_gun("skyfire", hit=5), 6), (make_gun(hit=2), 6)]
)
def test_s14_the_shot_is_at_minus_2(weapon, need):
    assert fly_interceptor(weapon).step(0).get_needed_rolls("hit") == [need]


def test_s14_an_interceptor_still_fires_in_combat_with_that_weapon_too_and_no_penalty():
    play = fly_interceptor(make_gun("skyfire", hit=2), make_gun("skyfire", hit=3)).step(0).finish_round()
    assert play.get_weapons_fired("ace") == [(0, "intercept"), (0, "combat"), (1, "combat")]
    assert play.get_needed_rolls("hit") == [4, 2, 3]


@pytest.mark.parametrize(("action", "is_offered"), [(0, False), (DECLINE, True)])
def test_s14_taking_the_shot_gives_up_overwatch(action, is_offered):
    assert (
        fly_interceptor(make_gun()).step(action).fly_unit("bandit", leg=1).game.decision == "overwatch"
    ) == is_offered


def move_with_point_defence(kind, order):
    play = SortieGame(
        {"mover": kind(START, make_gun(), make_gun("point defence"), move=6)}, {"enemy": make_vehicle(ENEMY_START)}
    )
    play.give_orders(mover=order)
    return play.fly_unit("mover", leg=3) if kind is make_flyer else play.step(0)


@pytest.mark.parametrize("kind", [make_vehicle, make_infantry, make_flyer])
@pytest.mark.parametrize(
    ("order", "action", "fired"),
    [
        (ADVANCE, 0, [(1, "point defence"), (0, "combat")]),
        (ADVANCE, DECLINE, [(0, "combat"), (1, "combat")]),
        (MARCH, 0, [(1, "point defence")]),
        (MARCH, DECLINE, []),
    ],
)
def test_sf_point_defence_fires_once_a_round_after_the_move_or_in_combat(kind, order, action, fired):
    play = move_with_point_defence(kind, order)
    assert play.game.decision == "point_defence"
    assert play.step(action).finish_round().get_weapons_fired("mover") == fired


def test_sf_point_defence_does_not_fire_under_a_charge_order():
    play = move_with_point_defence(make_vehicle, CHARGE).finish_round()
    assert ("point_defence" in play.decision_history, play.get_shots()) == (False, [])


def test_sf_point_defence_has_no_penalty_and_is_ready_again_next_round():
    play = move_with_point_defence(make_vehicle, MARCH).step(0).finish_round().give_orders(mover=MARCH).step(0).step(0)
    assert (play.get_weapons_fired("mover"), play.get_needed_rolls("hit")) == ([(1, "point defence")] * 2, [4, 4])


def test_sf_point_defence_that_has_fired_does_not_join_in_overwatch():
    play = move_with_point_defence(make_vehicle, ADVANCE).step(0).move_unit("enemy", (24, 20)).fire_overwatch("mover")
    assert play.get_weapons_fired("mover") == [(1, "point defence"), (0, "overwatch")]


def fly_bombing_run(enemies, order=ADVANCE, **keys):
    """Fly from (24, 10) to (24, 22) and on to (36, 22)."""
    play = SortieGame(
        {"bomber": make_flyer(START, make_bomb(hit=3), move=24 if order == ADVANCE else 12)}, enemies, **keys
    )
    return play.give_orders(bomber=order).fly_unit("bomber", leg=6, turn=90, second_leg=6)


@pytest.mark.parametrize(
    ("at", "bombed"),
    [
        ((24, 16), True),
        ((20.4, 16), True),
        ((20.39, 16), False),
        ((30, 25.6), True),
        ((30, 25.61), False),
        ((39.6, 22), True),
        ((24, 6.4), True),
        ((30, 16), False),
        ((24, 30), False),
    ],
)
def test_sf_a_bombing_run_hits_a_target_within_3_of_the_path_flown(at, bombed):
    assert fly_bombing_run({"tank": make_vehicle(at)}).get_shots() == [("bomber", "tank", "bombing run")] * bombed


@pytest.mark.parametrize(("order", "shots"), [(ADVANCE, 1), (MARCH, 0)])
def test_sf_a_bombing_run_is_on_advance_only(order, shots):
    assert len(fly_bombing_run({"tank": make_vehicle(DESTINATION)}, order).finish_round().get_shots()) == shots


def test_sf_a_bombing_run_is_at_one_ground_target_once_a_round():
    play = fly_bombing_run(
        {"tank": make_vehicle(DESTINATION), "bandit": make_flyer((24, 20)), "squad": make_infantry((35, 22))}
    )
    assert (play.game.decision, play.offered_targets) == ("bombing_run", ["tank", "squad"])
    play.choose(target="squad").move_unit("tank", (30, 16)).finish_round()
    assert (play.get_shots(), "overwatch" in play.decision_history) == ([("bomber", "squad", "bombing run")], False)
    assert len(play.give_orders().fly_unit("bomber", leg=8, turn=90, second_leg=5).get_shots()) == 2


def test_sf_bombs_roll_to_hit_like_other_weapons():
    assert fly_bombing_run({"tank": make_vehicle(DESTINATION)}).get_needed_rolls("hit") == [3]
    assert fly_bombing_run(
        {"tank": make_vehicle(DESTINATION)}, terrain=[make_circle("difficult", *DESTINATION, 2)]
    ).get_needed_rolls("hit") == [4]
