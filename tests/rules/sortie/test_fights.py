"""Charges, pinning and fights. In each pair, the side with the Initiative rolls its two dice first."""

import math

import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    MARCH,
    TO_OBJECTIVE,
    SortieGame,
    make_gun,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import approx_position, make_circle

START, ENEMY_START = (24, 10), (24, 18)
WIN, LOSE = (6, 6, 1, 1), (1, 1, 6, 6)
TIE = (3, 3, 3, 4)  # With the charger's +1.


def play_charge(charger, defender, dice=(), order=ADVANCE, **keys):
    play = SortieGame({"charger": charger}, {"defender": defender}, **keys).give_orders(charger=CHARGE, defender=order)
    return play.roll(*dice).charge_unit("charger", "defender")


@pytest.mark.parametrize("order", [ADVANCE, MARCH, CHARGE])
def test_sg_only_a_charge_into_contact_enters_an_engagement_zone(order):
    play = SortieGame(
        {"mover": make_vehicle(START)}, {"enemy": make_vehicle((24, 16))}, objectives=[[24, 16]]
    ).give_orders(mover=order)
    gaps = {action: math.dist(end, (24, 16)) - 1.2 for action, end in play.destinations.items()}
    assert gaps[TO_OBJECTIVE] == approx_position(1)
    assert [gap for gap in gaps.values() if gap < 0.995] == ([approx_position(0)] if order == CHARGE else [])


@pytest.mark.parametrize(("lateral_offset", "passes"), [(2.1, False), (2.3, True)])
def test_sg_an_ordinary_move_does_not_cut_through_an_engagement_zone(lateral_offset, passes):
    play = SortieGame(
        {"mover": make_vehicle(START, move=12)}, {"enemy": make_vehicle((24 + lateral_offset, 16))}
    ).give_orders()
    assert play.can_reach((24, 22)) == passes


@pytest.mark.parametrize(("gap", "fights"), [(0.9, 2), (1.1, 1)])
def test_sg_a_charge_engages_every_enemy_within_1(gap, fights):
    enemies = {"defender": make_vehicle(ENEMY_START, wounds=5), "other": make_vehicle((25.2 + gap, 16.8), wounds=5)}
    play = (
        SortieGame({"charger": make_vehicle(START)}, enemies)
        .give_orders(charger=CHARGE)
        .charge_unit("charger", "defender")
    )
    assert len(play.finish_round().get_events("fight")) == fights


@pytest.mark.parametrize(
    ("charger", "defender", "pinned"),
    [
        (make_infantry, make_infantry, True),
        (make_vehicle, make_infantry, True),
        (make_vehicle, make_vehicle, True),
        (make_infantry, make_vehicle, False),
    ],
)
class TestPinning:
    def test_sg_a_pinned_detachment_does_not_move_but_infantry_do_not_pin_vehicles(self, charger, defender, pinned):
        play = play_charge(charger(START), defender(ENEMY_START), TIE).finish_round()
        assert play.decision_history.count("move") == (1 if pinned else 2)

    @pytest.mark.parametrize("order", [FIRST_FIRE, ADVANCE])
    def test_sg_a_pinned_detachment_does_not_fire(self, charger, defender, pinned, order):
        play = play_charge(
            charger(START, wounds=5), defender(ENEMY_START, make_gun(), wounds=5), order=order
        ).finish_round()
        assert bool(play.get_shots()) != pinned

    def test_sg_a_pinned_detachment_does_not_fire_overwatch(self, charger, defender, pinned):
        play = SortieGame(
            {"charger": charger(START), "mover": make_vehicle((30, 10))},
            {"defender": defender(ENEMY_START, make_gun())},
        )
        play.give_orders(charger=CHARGE, defender=FIRST_FIRE).charge_unit("charger", "defender").move_unit(
            "mover", (30, 16)
        )
        assert (play.game.decision == "overwatch") != pinned


def test_sg_both_stay_pinned_and_fight_on_next_round_with_no_bonus_for_charging():
    play = play_charge(make_infantry(START, make_gun()), make_infantry(ENEMY_START), TIE).finish_round()
    play.roll(3, 3, 3, 3).give_orders(defender=CHARGE)
    assert (play.game.round, len(play.get_events("fight"))) == (3, 2)
    assert (play.get_events("wound"), play.get_shots(), play.decision_history.count("move")) == ([], [], 1)


def test_sg_a_vehicle_drives_away_from_infantry_but_not_through_them_and_frees_them():
    play = play_charge(make_infantry(START), make_vehicle(ENEMY_START))
    assert not play.can_reach((24, 12))
    play.move_unit("defender", (24, 24)).finish_round()
    assert play.get_events("fight") == []
    assert play.give_orders().advance_until("move", "charger").can_reach((24, 10.9))


def test_sg_the_survivor_of_a_fight_is_free_to_fire_in_the_same_round():
    ours = {"charger": make_infantry(START), "other": make_vehicle((30, 10))}
    play = SortieGame(ours, {"defender": make_infantry(ENEMY_START, make_gun())}).give_orders(charger=CHARGE)
    play.roll(*LOSE).charge_unit("charger", "defender").finish_round()
    assert play.get_shots() == [("defender", "other", "combat")]


def test_sg_shooting_one_side_of_a_fight_dead_frees_the_other():
    ours = {"charger": make_infantry(START), "gunner": make_vehicle((30, 18), make_gun(range=10))}
    play = SortieGame(ours, {"defender": make_infantry(ENEMY_START), "far_off": make_vehicle((44, 44))})
    play.give_orders(charger=CHARGE, gunner=FIRST_FIRE).roll(6).charge_unit("charger", "defender").finish_round()
    assert (play.get_event_units("destroyed"), play.get_events("fight")) == (["defender"], [])
    play.give_orders().advance_until("move", "charger")


@pytest.mark.parametrize(("face", "fights"), [(6, 0), (1, 1)])
def test_sg_the_target_of_a_charge_may_overwatch_and_a_dead_charger_starts_no_fight(face, fights):
    play = SortieGame(
        {"charger": make_infantry(START), "spare": make_vehicle((4, 4))},
        {"defender": make_infantry(ENEMY_START, make_gun())},
    )
    play.give_orders(charger=CHARGE).charge_unit("charger", "defender").roll(face).fire_overwatch("defender")
    assert len(play.finish_round().get_events("fight")) == fights


@pytest.mark.parametrize(
    ("cafs", "dice", "wounded"),
    [
        ((0, 0), (3, 4, 2, 5), ["defender"]),
        ((0, 0), (3, 4, 2, 6), []),
        ((0, 0), (3, 4, 3, 6), ["charger"]),
        ((3, 0), (1, 2, 3, 3), ["defender"]),
        ((3, 0), (1, 2, 3, 4), []),
        ((-1, 2), (4, 4, 3, 3), []),
        ((-1, 2), (4, 4, 3, 4), ["charger"]),
    ],
)
def test_sg_a_pair_rolls_2d6_plus_caf_plus_1_for_charging_and_a_tie_causes_no_wound(cafs, dice, wounded):
    play = play_charge(make_infantry(START, caf=cafs[0]), make_infantry(ENEMY_START, caf=cafs[1]), dice).finish_round()
    assert play.get_event_units("wound") == wounded


def test_sg_the_bonus_for_charging_goes_to_the_charger_whoever_has_the_initiative():
    play = SortieGame({"charger": make_infantry(START)}, {"defender": make_infantry(ENEMY_START)})
    play.give_orders(initiative=1, charger=CHARGE, defender=FIRST_FIRE).roll(3, 3, 3, 3).charge_unit(
        "charger", "defender"
    )
    assert play.get_event_units("wound") == ["defender"]


def test_sg_the_loser_takes_one_wound_with_no_save_of_any_kind():
    defender = make_vehicle(ENEMY_START, save=2, wounds=3, traits=["jink (2+)"])
    play = play_charge(
        make_vehicle(START), defender, [*WIN, 6], terrain=[make_circle("obstructing", *ENEMY_START, 3)]
    ).finish_round()
    assert (play["defender"].wounds, play.get_needed_rolls("save")) == (2, [])


def test_sg_models_pair_off_and_each_pair_rolls():
    play = play_charge(
        make_infantry(START, models=3), make_infantry(ENEMY_START, models=3), [*WIN, *LOSE, *WIN]
    ).finish_round()
    assert (play["charger"].models, play["defender"].models, len(play.get_events("fight_roll"))) == (2, 1, 12)


@pytest.mark.parametrize(("ours", "theirs"), [(5, 2), (2, 5)])
def test_sg_extra_models_join_existing_pairs(ours, theirs):
    play = play_charge(
        make_infantry(START, models=ours), make_infantry(ENEMY_START, models=theirs), TIE * 9
    ).finish_round()
    assert len(play.get_events("fight_roll")) == 5 * 4


def test_sg_a_fight_stops_when_one_side_is_dead():
    play = play_charge(make_infantry(START, models=5), make_infantry(ENEMY_START), [*TIE, *WIN, *LOSE]).finish_round()
    assert (play["charger"].models, play.get_event_units("destroyed")) == (5, ["defender"])
