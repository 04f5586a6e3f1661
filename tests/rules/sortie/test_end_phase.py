"""Hovering, removing flyers, objectives and victory."""

import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    MARCH,
    ORDERS,
    SortieGame,
    make_bomb,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position, make_circle

START, ENEMY_START = (24, 10), (24, 20)
ENEMY = {"enemy": make_vehicle((44, 44))}
EXTRA_FRIEND = {"spare": make_vehicle((4, 4))}


def test_s9_all_flyers_go_back_to_reserve_for_no_points_and_ground_units_stay():
    play = SortieGame({"ours": make_flyer(), "tank": make_vehicle(START)}, {"theirs": make_flyer(ENEMY_START)})
    play.give_orders().fly_unit("ours", leg=3).finish_round()
    assert [(play[name].in_reserve, play[name].position) for name in ("ours", "theirs", "tank")] == [
        (True, None),
        (True, None),
        (False, START),
    ]
    assert (play.game.score, play.get_events("destroyed"), play.game.over) == ((0, 0), [], False)


def test_s9_flyers_in_reserve_at_the_end_of_the_game_concede_nothing():
    play = SortieGame({"jet": make_flyer(START)}, ENEMY, rounds=1).give_orders().finish_round()
    assert (play.game.over, play.game.score, play.game.winner) == (True, (0, 0), None)


def test_s9_damage_carries_over_and_the_flyer_enters_again_next_round():
    play = play_shooting(make_vehicle(START, make_gun(dice=3)), make_flyer(ENEMY_START, models=2, wounds=2), [6, 6, 6])
    assert play.get_legal_orders("target") == [ADVANCE, MARCH]
    play.give_orders(initiative=1).fly_unit("target", entry=0)
    assert (play["target"].position, play["target"].models, play["target"].wounds) == ((46.5, 46.5), 1, 1)


def test_s9_a_destroyed_flyer_scores_and_does_not_come_back():
    play = (
        play_shooting(make_vehicle(START, make_gun()), make_flyer(ENEMY_START), [6], enemies=ENEMY)
        .give_orders()
        .finish_round()
    )
    assert (play["target"].in_reserve, play.game.score, "entry" in play.decision_history) == (False, (100, 0), False)


@pytest.mark.parametrize(("kind", "score"), [(make_flyer, (0, 0)), (make_vehicle, (10, 0))])
def test_s10_a_flyer_holds_no_objective(kind, score):
    assert SortieGame({"unit": kind(START)}, ENEMY, objectives=[START]).give_orders().finish_round().game.score == score


@pytest.mark.parametrize(("kind", "score"), [(make_flyer, (0, 10)), (make_vehicle, (0, 0))])
def test_s10_a_flyer_contests_no_objective(kind, score):
    play = SortieGame({"unit": kind(START)}, {"enemy": make_vehicle((24, 13))}, objectives=[START])
    assert play.give_orders().finish_round().game.score == score


def start_with_skimmer(*weapons, enemies=ENEMY, friends=None, **keys):
    """Return a game at the start of round 2, with `skimmer` hovering at HERE."""
    skimmer = make_flyer(START, *weapons, traits=["hover"], move=6, wounds=3)
    return SortieGame({"skimmer": skimmer, **(friends or {})}, enemies, **keys).give_orders().choose_hover("skimmer")


def test_sh_a_hover_flyer_may_stay_on_the_board():
    skimmer = start_with_skimmer()["skimmer"]
    assert (skimmer.position, skimmer.airborne, skimmer.in_reserve) == (START, False, False)


def test_sh_a_hover_flyer_may_leave_instead_and_other_flyers_have_no_choice():
    play = SortieGame(
        {"skimmer": make_flyer(START, traits=["hover"]), "jet": make_flyer(ENEMY_START)}, ENEMY
    ).give_orders()
    play.advance_until("hover", "skimmer").step(DECLINE)
    assert (play.game.round, play["skimmer"].in_reserve, play["jet"].in_reserve) == (2, True, True)


def test_sh_a_flyer_that_stayed_in_reserve_does_not_hover():
    assert (
        "hover"
        not in SortieGame({"skimmer": make_flyer(traits=["hover"])}, ENEMY)
        .give_orders()
        .finish_round()
        .decision_history
    )


@pytest.mark.parametrize(
    ("obstacle", "models", "score"), [((24, 10), 0, 100), ((26.7, 10), 0, 100), ((26.8, 10), 1, 0)]
)
def test_sh_hovering_over_impassable_terrain_destroys_it(obstacle, models, score):
    play = start_with_skimmer(friends=EXTRA_FRIEND, terrain=[make_circle("impassable", *obstacle, 2)])
    assert (play["skimmer"].models, play.game.score) == (models, (0, score))


@pytest.mark.parametrize(
    ("side", "gap", "is_offered"), [(0, -0.1, False), (0, 0.1, True), (1, 0.9, False), (1, 1.1, True)]
)
def test_sh_a_hover_flyer_does_not_land_on_a_friend_or_in_an_engagement_zone(side, gap, is_offered):
    armies = [{"skimmer": make_flyer(START, traits=["hover"])}, dict(ENEMY)]
    armies[side]["other"] = make_vehicle((24, 11.35 + gap))
    assert ("hover" in SortieGame(*armies).give_orders().finish_round().decision_history) == is_offered


def test_sh_any_order_is_legal_for_a_skimmer():
    assert start_with_skimmer().get_legal_orders("skimmer") == list(ORDERS)


def test_sh_a_skimmer_moves_on_the_ground_in_any_direction_and_drops_no_bombs():
    play = (
        start_with_skimmer(make_bomb(), enemies={"enemy": make_vehicle((27, 4))})
        .give_orders()
        .move_unit("skimmer", (24, 4))
    )
    assert (play["skimmer"].position, play.finish_round().get_shots()) == (approx_position((24, 4)), [])


def test_sh_a_skimmer_is_stopped_by_impassable_terrain_and_not_slowed_by_difficult():
    play = start_with_skimmer(
        terrain=[make_circle("impassable", 24, 13, 1), make_circle("difficult", 24, 5, 4)]
    ).give_orders()
    assert (play.can_reach((24, 16)), play.can_reach((24, 4))) == (False, True)


def test_sh_a_skimmer_is_shot_at_as_a_ground_vehicle():
    enemies = {"enemy": make_vehicle(ENEMY_START, make_gun("tracking", hit=3))}
    play = start_with_skimmer(enemies=enemies, terrain=[make_circle("difficult", *START, 2)])
    assert play.get_needed_rolls("hit") == [6, 6]
    assert play.give_orders().finish_round().get_needed_rolls("hit")[2:] == [4]


def test_sh_a_skimmer_neither_sees_nor_is_seen_through_obstructing_terrain():
    play = start_with_skimmer(
        make_gun(),
        enemies={"enemy": make_vehicle(ENEMY_START, make_gun())},
        terrain=[make_circle("obstructing", 24, 15, 2)],
    )
    assert len(play.get_shots()) == 2
    assert len(play.give_orders().finish_round().get_shots()) == 2


@pytest.mark.parametrize(("kind", "takes_off"), [(make_vehicle, False), (make_infantry, True)])
def test_sh_a_skimmer_can_be_charged_and_does_not_take_off_while_pinned(kind, takes_off):
    play = start_with_skimmer(enemies={"enemy": kind(ENEMY_START)}).give_orders(initiative=1, enemy=CHARGE)
    play.charge_unit("enemy", "skimmer").finish_round()
    assert (len(play.get_events("fight")), play["skimmer"].in_reserve) == (1, takes_off)
    assert len(play.give_orders().finish_round().get_events("fight")) == (1 if takes_off else 2)


def test_sh_a_skimmer_counts_for_objectives_from_the_next_round():
    play = start_with_skimmer(objectives=[START])
    assert play.game.score == (0, 0)
    assert play.give_orders().choose_hover("skimmer").game.score == (10, 0)


def test_sh_a_skimmer_takes_off_in_a_later_end_phase_before_objectives_are_scored():
    play = start_with_skimmer(objectives=[START]).give_orders().advance_until("hover").step(DECLINE)
    assert (play["skimmer"].in_reserve, play["skimmer"].airborne, play.game.score) == (True, True, (0, 0))
    assert play.get_legal_orders("skimmer") == [ADVANCE, MARCH]


@pytest.mark.parametrize(
    ("ours", "theirs", "score"),
    [
        (make_infantry((24, 21)), make_vehicle((24, 27), models=2), (10, 0)),
        (make_infantry((24, 21)), make_vehicle((24, 27), models=3), (0, 10)),
        (make_infantry((24, 21), models=2), make_vehicle((24, 27), models=5), (0, 0)),
        (make_vehicle((24, 21), wounds=9), make_vehicle((24, 27), models=2), (0, 10)),
    ],
)
def test_si_the_higher_strength_takes_an_objective_at_5_for_infantry_and_2_for_others(ours, theirs, score):
    play = SortieGame({"ours": ours}, {"theirs": theirs}, objectives=[[24, 24]])
    assert play.give_orders().finish_round().game.score == score


def test_si_a_skimmer_has_a_strength_of_2():
    play = start_with_skimmer(enemies={"enemy": make_vehicle((24, 13))}, objectives=[START])
    assert play.give_orders().choose_hover("skimmer").game.score == (0, 10)  # Lost in round 1, tied in round 2.


@pytest.mark.parametrize(("gap", "score"), [(3, 10), (3.01, 0)])
def test_si_a_detachment_counts_within_3_of_the_objective(gap, score):
    play = SortieGame({"squad": make_infantry(START, models=6)}, ENEMY, objectives=[[24, 11.5 + gap]])
    assert play.give_orders().finish_round().game.score == (score, 0)


def test_si_detachments_add_up():
    ours = {"left": make_vehicle((21, 24)), "right": make_vehicle((27, 24)), "near": make_vehicle((24, 21))}
    play = SortieGame(ours, {"squad": make_infantry((24, 27))}, objectives=[[24, 24]])
    assert play.give_orders().finish_round().game.score == (10, 0)


@pytest.mark.parametrize(("die", "holder"), [(1, 1), (6, 0)])
def test_si_only_living_models_count(die, holder):
    play = play_shooting(
        make_infantry((24, 21), make_gun()), make_vehicle((24, 27), models=3), [die], objectives=[[24, 24]]
    )
    assert [event.side for event in play.get_events("objective")] == [holder]


def test_si_objectives_score_every_end_phase_for_whoever_is_there_then():
    play = SortieGame({"tank": make_vehicle(START)}, ENEMY, objectives=[[23, 10], [25, 10], [44, 44]])
    assert play.give_orders().finish_round().game.score == (20, 10)
    assert play.give_orders().finish_round().game.score == (40, 20)
    assert play.give_orders().move_unit("tank", (24, 16)).finish_round().game.score == (40, 30)


def test_ce_the_scenario_sets_the_score_for_objectives_and_for_points_destroyed():
    scoring = {"objective": 7, "destroyed": 0.5}
    play = play_shooting(
        make_vehicle(START, make_gun()),
        make_vehicle(ENEMY_START, points=60),
        [6],
        enemies=ENEMY,
        objectives=[START],
        scoring=scoring,
    )
    assert play.game.score == (7 + 30, 0)


@pytest.mark.parametrize(("wounds", "score"), [(1, 0), (2, 30), (3, 30), (4, 60), (6, 90)])
def test_ce_points_score_pro_rata_for_each_model_destroyed(wounds, score):
    play = play_shooting(
        make_vehicle(START, make_gun(dice=6)), make_vehicle(ENEMY_START, points=90, models=3, wounds=2), [6] * wounds
    )
    assert play.game.score == (score, 0)


def test_ce_a_tied_objective_scores_nothing():
    play = SortieGame({"ours": make_vehicle((24, 21))}, {"theirs": make_vehicle((24, 27))}, objectives=[[24, 24]])
    assert (play.give_orders().finish_round().game.score, play.get_events("objective")) == ((0, 0), [])


@pytest.mark.parametrize(
    ("objectives", "winner"), [([START], 0), ([(44, 44)], 1), ([START, (44, 44)], None), ([], None)]
)
def test_ce_the_higher_total_after_the_last_round_wins_and_equal_is_a_draw(objectives, winner):
    play = (
        SortieGame({"tank": make_vehicle(START)}, ENEMY, objectives=objectives, rounds=2).give_orders().finish_round()
    )
    assert (play.game.over, play.game.winner) == (False, None)
    assert (play.give_orders().finish_round().game.over, play.game.winner) == (True, winner)


def test_ce_equal_totals_draw_however_the_fractions_add_up():
    ours = {"gunner": make_vehicle(START, make_gun(dice=7)), "bait": make_vehicle((30, 20), points=100)}
    theirs = {
        "squad": make_infantry(ENEMY_START, models=7, points=100),
        "sniper": make_vehicle((40, 20), make_gun(range=10)),
    }
    play = SortieGame(ours, theirs, rounds=1).roll(*[6] * 8).give_orders().finish_round()
    assert (play.get_event_units("destroyed"), play.game.winner) == (["squad", "bait"], None)


def test_ce_a_side_with_nothing_left_loses_at_once_even_when_ahead():
    play = SortieGame(
        {"firer": make_vehicle(START, make_gun(), make_gun())},
        {"target": make_vehicle(ENEMY_START, points=1)},
        objectives=[ENEMY_START, START, ENEMY_START],
    )
    play.give_orders().finish_round().roll(6).give_orders(firer=FIRST_FIRE).finish_round()
    assert (play.game.over, play.game.round, play.game.score, play.game.winner) == (True, 2, (11, 20), 0)
    assert [event.kind for event in play.game.events[-2:]] == ["destroyed", "end"]


@pytest.mark.parametrize("reserve", [make_flyer(), make_vehicle(reserve=True)])
def test_ce_a_side_with_only_reserves_left_continues(reserve):
    play = play_shooting(make_vehicle(START, make_gun()), make_vehicle(ENEMY_START), [6], enemies={"reserve": reserve})
    assert (play.get_event_units("destroyed"), play.game.over) == (["target"], False)


def test_ce_it_is_a_draw_if_both_sides_are_wiped_out_together():
    play = play_shooting(make_vehicle(START, make_gun("blast (5)"), points=1), make_vehicle((24, 13)), [6, 6, 6])
    assert (play.get_event_units("destroyed"), play.game.over, play.game.winner) == (["target", "firer"], True, None)
