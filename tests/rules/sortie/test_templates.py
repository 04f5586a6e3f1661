"""Blast and Flame. A blast stays on target on 5+, and otherwise rolls one die for distance and two for direction."""

import pytest
from helpers.sortie import FIRST_FIRE, SortieGame, make_flyer, make_gun, make_infantry, make_vehicle, play_shooting
from helpers.tabletop import DECLINE, approx_position, make_circle

START, ENEMY_START = (24, 10), (24, 16)
ON_TARGET = 6
AHEAD, RIGHT, BACK, LEFT = (1, 1), (2, 4), (4, 1), (5, 4)
TEMPLATES = [("blast (3)", [ON_TARGET]), ("blast (5)", [ON_TARGET]), ("flame", [])]


def get_template_points(play):
    return [template.point for template in play.get_events("template")]


@pytest.mark.parametrize("blast", ["blast (3)", "blast (5)"])
@pytest.mark.parametrize("face", range(1, 7))
def test_sf_a_blast_does_not_scatter_on_a_third_of_rolls(blast, face):
    assert (
        get_template_points(play_shooting(make_vehicle(START, make_gun(blast)), make_vehicle(ENEMY_START), [face]))
        == [ENEMY_START]
    ) == (face >= 5)


@pytest.mark.parametrize(("blast", "distances"), [("blast (3)", [2, 2, 3, 3, 4, 4]), ("blast (5)", [2, 3, 4, 5, 6, 7])])
def test_sf_a_small_blast_scatters_d3_plus_1_and_a_large_one_d6_plus_1(blast, distances):
    for face, distance in enumerate(distances, 1):
        play = play_shooting(make_vehicle(START, make_gun(blast)), make_vehicle(ENEMY_START), [1, face, *AHEAD])
        assert get_template_points(play) == [approx_position((24, 16 + distance))]


@pytest.mark.parametrize(
    ("direction_dice", "point"), [(AHEAD, (24, 18)), (RIGHT, (26, 16)), (BACK, (24, 14)), (LEFT, (22, 16))]
)
def test_sf_a_blast_scatters_in_any_direction(direction_dice, point):
    assert get_template_points(
        play_shooting(make_vehicle(START, make_gun("blast (3)")), make_vehicle(ENEMY_START), [1, 1, *direction_dice])
    ) == [approx_position(point)]


@pytest.mark.parametrize(("blast", "radius"), [("blast (3)", 1.5), ("blast (5)", 2.5)])
@pytest.mark.parametrize(("extra_distance", "wounds"), [(-0.01, 1), (0.01, 0)])
def test_sf_a_blast_covers_any_base_that_it_touches(blast, radius, extra_distance, wounds):
    other = {"other": make_infantry((24 + radius + 0.5 + extra_distance, 16))}
    play = play_shooting(
        make_vehicle(START, make_gun(blast)), make_vehicle(ENEMY_START), [ON_TARGET, 6, 6], enemies=other
    )
    assert (play.count_wounds("target"), play.count_wounds("other")) == (1, wounds)


@pytest.mark.parametrize(("scatter", "covered_count"), [([ON_TARGET], 6), ([1, 1, *AHEAD], 3), ([1, 5, *AHEAD], 0)])
def test_cb_a_template_rolls_its_dice_for_each_model_under_it(scatter, covered_count):
    # Six stand in a ring 1" from the centre. From 2" ahead they are 1", 1.7" (two), 2.6" (two) and 3" away.
    play = play_shooting(
        make_vehicle(START, make_gun("blast (3)", dice=2)), make_infantry(ENEMY_START, models=6), scatter
    )
    assert len(play.get_needed_rolls("hit")) == 2 * covered_count


def test_cb_the_models_turn_with_their_detachment():
    # Two stand one behind the other, 0.5" from the centre: side-on, both are 2.06" from the blast.
    for heading, covered_count in [(0, 1), (90, 0)]:
        target = make_infantry(ENEMY_START, models=2, heading=heading)
        assert (
            len(
                play_shooting(make_vehicle(START, make_gun("blast (3)")), target, [1, 1, *AHEAD]).get_needed_rolls(
                    "hit"
                )
            )
            == covered_count
        )


def test_cb_a_template_does_not_count_destroyed_models():
    play = play_shooting(
        make_vehicle(START, make_gun(dice=2), make_gun("blast (5)", hit=3)),
        make_infantry(ENEMY_START, models=6),
        [6, 6, ON_TARGET],
    )
    assert play.get_needed_rolls("hit") == [4, 4, 3, 3, 3, 3]


def test_cb_each_model_that_fires_lays_a_template_of_its_own():
    play = play_shooting(
        make_vehicle(START, make_gun("blast (3)"), models=2), make_vehicle(ENEMY_START), [ON_TARGET, 1, 6, *LEFT]
    )
    assert (get_template_points(play), len(play.get_needed_rolls("hit"))) == (
        [ENEMY_START, approx_position((20, 16))],
        1,
    )


def test_sf_a_scattered_blast_hits_friends_and_the_enemy_scores_for_them():
    friends = {"friend": make_vehicle((28, 16), points=40)}
    play = play_shooting(
        make_vehicle(START, make_gun("blast (3)")), make_vehicle(ENEMY_START), [1, 6, *RIGHT, 6], friends=friends
    )
    assert (play.get_event_units("destroyed"), play.game.score) == (["friend"], (0, 40))


def test_sf_a_template_weapon_may_hold_its_fire():
    play = SortieGame(
        {"firer": make_vehicle(START, make_gun("flame"))}, {"target": make_vehicle(ENEMY_START)}
    ).give_orders(firer=FIRST_FIRE)
    assert play.advance_until("target").step(DECLINE).finish_round().get_shots() == []


@pytest.mark.parametrize(
    ("at", "is_covered"),
    [
        ((24, 13), True),
        ((25.49, 13), True),
        ((25.51, 13), False),
        ((24, 19.09), True),
        ((24, 19.11), False),
        ((24, 7.8), False),
    ],
)
def test_sf_flame_covers_a_strip_2_wide_and_8_long_from_the_firer(at, is_covered):
    play = play_shooting(
        make_vehicle(START, make_gun("flame", range="-")),
        make_vehicle(ENEMY_START),
        [6, 6],
        enemies={"other": make_infantry(at)},
    )
    assert play.get_event_units("wound") == ["target", "other"][: 1 + is_covered]
    assert play.get_events("scatter_roll") == []


@pytest.mark.parametrize(("template", "scatter"), TEMPLATES)
def test_sf_template_hits_take_the_ordinary_penalties_and_saves(template, scatter):
    terrain = [make_circle("obstructing", *ENEMY_START, 2)]
    play = play_shooting(
        make_vehicle(START, make_gun(template, hit=3)), make_vehicle(ENEMY_START), [*scatter, 4], terrain=terrain
    )
    assert (play.get_needed_rolls("hit"), play.get_needed_rolls("save")) == ([4], [5])


@pytest.mark.parametrize(("template", "scatter"), TEMPLATES)
def test_sf_a_light_template_passes_over_vehicles(template, scatter):
    other = {"other": make_vehicle((24, 17.5))}
    play = play_shooting(
        make_vehicle(START, make_gun(template, "light", range=8)),
        make_infantry(ENEMY_START),
        [*scatter, 6, 6],
        enemies=other,
    )
    assert play.get_event_units("wound") == ["target"]


@pytest.mark.parametrize(("template", "scatter"), TEMPLATES)
@pytest.mark.parametrize(
    ("kind", "traits", "wounds"), [(make_flyer, [], 0), (make_flyer, ["skyfire"], 1), (make_vehicle, [], 1)]
)
class TestS13:
    def test_s13_a_template_ignores_a_flyer_under_it_unless_it_has_skyfire(
        self, template, scatter, kind, traits, wounds
    ):
        firer, other = make_vehicle(START, make_gun(template, *traits, range=8)), {"other": kind((24, 17.5))}
        play = play_shooting(firer, make_vehicle(ENEMY_START), [*scatter, 6, 6], enemies=other)
        assert (play.count_wounds("target"), play.count_wounds("other")) == (1, wounds)

    def test_s13_a_template_is_not_aimed_at_a_flyer_unless_it_has_skyfire(
        self, template, scatter, kind, traits, wounds
    ):
        play = play_shooting(
            make_vehicle(START, make_gun(template, *traits, range=8)), kind(ENEMY_START), [*scatter, 4]
        )
        assert (len(play.get_shots()), play.count_wounds("target")) == (wounds, wounds)
