"""Dogfights and assaults. A fight's dice are the two opposed rolls, the winner's kill rolls, then the loser's."""

import pytest
from helpers.dogfight import (
    FIVE_CM,
    FULL_SPEED,
    DogfightGame,
    encode_leg,
    make_fighter,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    play_close_combat,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position, make_circle

CENTRE, CONTACT_POSITION = [100, 100], [100, 102]


@pytest.mark.parametrize(("y", "fights"), [(113, 1), (113.1, 0)])
def test_d11_flyers_within_10_cm_dogfight_whichever_way_they_face(y, fights):
    assert (
        len(
            play_close_combat(make_flyer(CENTRE, heading=180), make_flyer([100, y], heading=0), [6, 1]).get_events(
                "fight"
            )
        )
        == fights
    )


def test_d11_a_flyer_cannot_shoot_a_flyer_but_can_a_vehicle():
    assert not play_shooting(make_flyer(CENTRE, firepower=9), make_flyer([100, 120])).get_shots()
    assert play_shooting(make_flyer(CENTRE, firepower=9), make_vehicle([100, 120])).get_shots()


def test_d11_a_losing_flyer_only_takes_markers_but_infantry_are_broken_and_retreat_20_cm():
    play = play_close_combat(make_flyer(CENTRE), make_flyer(CONTACT_POSITION), [5, 2])
    assert (play["theirs"].position, play["theirs"].conditions) == ((100, 102), ("3 blast markers",))
    play = play_close_combat(make_infantry(CENTRE), make_infantry(CONTACT_POSITION), [5, 2])
    assert (play["theirs"].position, play["theirs"].conditions) == ((100, 122), ("3 blast markers", "broken"))


def test_d11_a_flyer_selects_one_of_two_enemies_in_range_and_then_fights_the_other():
    play = DogfightGame(
        {"jet": make_flyer(CENTRE)}, {"left": make_flyer([95, 100]), "right": make_flyer([105, 100])}, "close combat"
    )
    assert (play.game.decision, play.offered_targets) == ("opponent", ["left", "right"])
    play.roll(2, 1, 1, 1, 2, 1).choose(target="right")
    assert play.get_fight_pairs() == [("jet", "right"), ("left", "jet")]


@pytest.mark.parametrize(("rules_version", "expected_phases"), [(1, []), (2, ["assault"])])
def test_de_the_second_mover_cannot_fly_out_of_a_dogfight(rules_version, expected_phases):
    enemies = {"target": make_flyer([100, 116], heading=0)}
    play = DogfightGame({"jet": make_flyer(CENTRE)}, enemies, "orders", rules_version=rules_version)
    play.fly_unit("jet", (0, FIVE_CM)).end_flight().fly_unit("target", (0, FIVE_CM)).end_flight().fly_unit(
        "jet", (0, FIVE_CM)
    )
    play.roll(6, 1).end_flight().fly_unit("target", (0, FULL_SPEED)).finish_round()
    assert play["target"].position == (100, 156)
    assert play.get_event_phases("fight", "jet") == expected_phases


def test_de_a_pair_of_flyers_fights_once_in_each_turn_and_never_in_the_movement_phase():
    play = DogfightGame({"jet": make_flyer(CENTRE, assault=9)}, {"target": make_flyer([100, 105], heading=0)}, "orders")
    assert play.finish_round().get_event_phases("fight", "jet") == ["assault"]
    assert play.step_default().finish_round().get_event_phases("fight", "jet") == ["assault"] * 2
    assert play.get_fight_pairs() == [("jet", "target")] * 2


@pytest.mark.parametrize(("y", "expected_count"), [(118, 1), (118.1, 0)])
def test_de_only_the_end_of_an_assault_move_starts_a_dogfight(y, expected_count):
    enemies = {"ahead": make_flyer([100, y]), "behind": make_flyer([100, 90])}
    play = DogfightGame({"jet": make_flyer(CENTRE)}, enemies, "assault").fly_unit("jet", (0, FIVE_CM))
    assert not play.get_events("fight")
    assert play.roll(6, 1).end_flight().get_fight_pairs() == [("jet", "ahead")] * expected_count


def test_de_a_flyer_fights_every_enemy_in_range_in_the_selected_order():
    enemies = {"left": make_flyer([95, 105]), "right": make_flyer([105, 105])}
    play = DogfightGame({"jet": make_flyer(CENTRE)}, enemies, "assault").fly_unit("jet", (0, FIVE_CM)).end_flight()
    assert (play.game.side, play.game.decision, play.offered_targets) == (0, "opponent", ["left", "right"])
    play.roll(2, 1, 1, 1, 2, 1).choose(target="right")
    assert play.get_fight_pairs() == [("jet", "right"), ("jet", "left")]


def test_de_a_flyer_that_is_destroyed_in_its_first_dogfight_fights_no_other():
    enemies = {"left": make_flyer([95, 105]), "right": make_flyer([105, 105])}
    play = DogfightGame({"jet": make_flyer(CENTRE)}, enemies, "assault").fly_unit("jet", (0, FIVE_CM)).end_flight()
    assert play.roll(1, 6, 6, 1).choose(target="right").get_fight_pairs() == [("jet", "right")]


def test_de_a_flyer_that_was_attacked_still_moves_and_fights_another_enemy():
    army = {"jet": make_flyer(CENTRE), "bomber": make_flyer([100, 150], waiting=False)}
    play = DogfightGame(army, {"target": make_flyer([100, 110], heading=0)}, "assault")
    play.fly_unit("jet", (0, FIVE_CM)).roll(2, 1).end_flight().fly_unit("target", (0, FULL_SPEED)).roll(
        6, 1
    ).end_flight()
    assert play.get_fight_pairs() == [("jet", "target"), ("target", "bomber")]


def test_de_a_dogfight_does_not_pass_the_move_to_the_enemy_and_a_destroyed_flyer_has_no_move():
    army = {"jet": make_flyer(CENTRE), "second": make_flyer([20, 100])}
    enemies = {"target": make_flyer([100, 110]), "east": make_flyer([180, 100]), "north": make_flyer([100, 180])}
    play = DogfightGame(army, enemies, "assault").fly_unit("jet", (0, FIVE_CM)).roll(6, 1, 6, 1).end_flight()
    assert (play["target"].models, set(play.offered_units)) == (0, {"second"})
    assert play.fly_unit("second", (0, FIVE_CM)).end_flight().offered_units == ["east", "north"]


@pytest.mark.parametrize(("flak_die", "expected_count"), [(1, 1), (6, 0)])
def test_de_flak_fires_before_the_dogfight(flak_die, expected_count):
    enemies = {"target": make_flyer([100, 110]), "guns": make_flak([120, 100], order="flak")}
    play = DogfightGame({"jet": make_flyer(CENTRE)}, enemies, "assault").fly_unit("jet", (0, FIVE_CM))
    assert len(play.roll(flak_die, 6, 1).end_flight().get_events("fight")) == expected_count


@pytest.mark.parametrize(("rules_version", "expected_last"), [(1, []), (2, [("first", "middle")])])
def test_de_two_detachments_in_contact_fight_although_each_has_fought_another(rules_version, expected_last):
    army = {"first": make_infantry(CENTRE), "second": make_infantry([100, 104])}
    enemies = {"rear": make_infantry([100, 98]), "middle": make_infantry(CONTACT_POSITION)}
    play = DogfightGame(army, enemies, "close combat", rules_version=rules_version)
    play.roll(2, 1).choose(target="rear").roll(2, 1, 1, 1, 2, 1).choose(target="second")
    assert play.get_fight_pairs() == [("first", "rear"), ("middle", "second"), *expected_last]


def test_de_ground_close_combat_follows_all_the_assault_moves():
    army, enemies = (
        {"troops": make_infantry(CENTRE, order="assault")},
        {"tank": make_vehicle([100, 110], order="assault")},
    )
    play = DogfightGame(army, enemies, "assault").choose(target="tank")
    assert not play.get_events("fight")
    assert play.roll(6, 1).step_default().get_event_phases("fight", "troops") == ["close combat"]


@pytest.mark.parametrize(
    ("ours", "theirs", "bonus"),
    [(3, 3, 0), (5, 3, 1), (6, 3, 2), (9, 3, 3), (12, 3, 4), (50, 3, 4), (1, 0, 4), (0, 0, 0)],
)
def test_de_higher_double_triple_and_quadruple_assault_add_one_to_four(ours, theirs, bonus):
    play = play_close_combat(make_flyer(CENTRE, assault=ours), make_flyer(CONTACT_POSITION, assault=theirs), [2, 1])
    assert play.get_effect_amounts("wins", "ours") == [1 + bonus]


def test_de_the_side_with_fewer_markers_adds_one_and_ties_are_rolled_again():
    play = play_close_combat(make_flyer(CENTRE, markers=1), make_flyer(CONTACT_POSITION, markers=4), [3, 4, 3, 3])
    assert (play.get_rolled_faces("fight"), play.get_effect_amounts("wins", "ours")) == ([3, 4, 3, 3], [1])


@pytest.mark.parametrize(
    ("margin", "winner", "loser"), [(1, 4, 4), (2, 3, 4), (3, 3, 5), (4, 2, 5), (5, 2, 6), (6, 2, 6)]
)
def test_de_the_margin_sets_the_kill_rolls_and_the_losers_markers(margin, winner, loser):
    dice = [margin, 1, winner, winner - 1, 1, loser, loser - 1, 1]
    play = play_close_combat(
        make_flyer(CENTRE, models=3, assault=3), make_flyer(CONTACT_POSITION, models=3, assault=2), dice
    )
    assert (play.get_needed_rolls("hit", "ours"), play.get_needed_rolls("hit", "theirs")) == ([winner] * 3, [loser] * 3)
    assert (play["ours"].models, play["theirs"].models, play.get_effect_amounts("markers")) == (2, 2, [margin])


def test_de_both_sides_roll_kills_simultaneously():
    play = play_close_combat(make_infantry(CENTRE), make_infantry(CONTACT_POSITION), [2, 1, 6, 6])
    assert play["ours"].models == play["theirs"].models == 0


def test_de_a_broken_detachment_does_not_fire():
    for broken in (False, True):
        play = play_shooting(make_vehicle(CENTRE, firepower=5, markers=1, broken=broken), make_vehicle([100, 120]))
        assert bool(play.get_shots()) != broken


def test_de_an_assault_move_ends_in_contact_and_the_movement_phase_has_none():
    armies = {"troops": make_infantry(CENTRE, order="assault")}, {"tank": make_vehicle([100, 110], firepower=1)}
    assert not DogfightGame(*armies).advance_until("move", "troops").offered_targets
    play = DogfightGame(*armies, "assault").roll(6, 1).choose(target="tank")
    assert (play["troops"].position, play.get_event_units("fight")) == ((100, 107.75), ["troops"])


def test_df_snap_fire_stops_an_assault_from_beyond_10_cm():
    for firepower, targets in ((0, ["tank"]), (1, [])):
        enemy = {"tank": make_vehicle([100, 115], firepower=firepower)}
        assert (
            DogfightGame({"troops": make_infantry(CENTRE, order="assault")}, enemy, "assault").offered_targets
            == targets
        )


def test_df_a_flyer_does_not_assault_the_ground_unit_beneath_it():
    assert not play_close_combat(make_flyer(CENTRE), make_infantry(CONTACT_POSITION), [6, 1]).get_events("fight")


def test_ch_a_blocked_retreat_stops_short():
    terrain = [make_circle("impassable", 100, 115, 5)]
    play = play_close_combat(make_infantry(CENTRE), make_infantry(CONTACT_POSITION), [6, 1], terrain=terrain)
    assert play["theirs"].position == approx_position((100, 109))
    enemies = {
        "theirs": make_infantry(CONTACT_POSITION),
        "first": make_infantry([100, 119.5]),
        "second": make_infantry([100, 122]),
    }
    play = DogfightGame({"ours": make_infantry(CENTRE)}, enemies, "close combat", [6, 1])
    assert play["theirs"].position == approx_position((100, 117.5))


def test_leg_preview_has_the_exact_value_of_the_dogfight_at_its_destination():
    """At +4, it wins by 1 to 9 in 3, 4, 5, 6, 5, 4, 3, 2, 1 rolls of 36, ties in 2, and loses by 1 in one."""
    play = DogfightGame({"jet": make_fighter(CENTRE)}, {"prey": make_flyer([100, 140], waiting=False)}, "assault")
    kills = (3 * 3 + (4 + 5) * 4 + 21 * 5 + 3) / 6 / 34
    losses = ((3 + 4) * 3 + (5 + 6) * 2 + 15 * 1 + 3) / 6 / 34
    in_range, out_of_range = play.get_preview(encode_leg(0, 5)), play.get_preview(encode_leg(0, FIVE_CM))
    assert in_range["fight"] == approx_position((kills - losses) * in_range["value"])
    assert (out_of_range["fight"], out_of_range["later_fight"]) == (0, in_range["fight"])
    assert play.step(encode_leg(0, FIVE_CM)).get_preview(DECLINE)["later_fight"] == 0
