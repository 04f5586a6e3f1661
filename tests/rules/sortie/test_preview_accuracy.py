"""Previews of every decision against the mean of simulated outcomes.

The positions are those in which the estimates are exact: no target can be overkilled, no firer loses a
model, and the continuation is the best one.
"""

from functools import partial

import numpy as np
import pytest
from helpers import sortie
from helpers.preview_cases import (
    PreviewCase,
    check_preview_case,
    measure_at_objective,
    measure_final_value,
    measure_final_y,
    measure_objectives_scored,
    measure_value_lost,
    measure_value_traded,
    measure_wound_fraction_lost,
)
from helpers.preview_simulation import select_first_legal
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    HOVER_ACTION,
    MARCH,
    MID_EDGE,
    STAND_STILL,
    STRAIGHT_ON,
    SortieGame,
    make_bomb,
    make_gun,
    make_infantry,
)
from helpers.tabletop import DECLINE, make_circle

from flyer_env import Game
from flyer_env.rules.sortie.state import DECISIONS

make_vehicle, make_flyer = partial(sortie.make_vehicle, wounds=6), partial(sortie.make_flyer, wounds=6)
START, NEAR, FAR = (24, 10), (24, 16), (24, 26)
FULL_MOVE_AHEAD, FULL_LEG, TURN_RIGHT = 32, 12, 8
DEFAULT_CONTINUATION = {
    "order": [ADVANCE],
    "entry": [DECLINE],
    "leg": [0],
    "turn": [STRAIGHT_ON],
    "move": [STAND_STILL],
    "overwatch": [DECLINE],
    "intercept": [DECLINE],
    "hover": [DECLINE],
} | dict.fromkeys(
    ("deploy_unit", "deploy", "activate", "point_defence", "bombing_run", "firer", "target"), select_first_legal
)
FIRES_OVERWATCH = {"overwatch": select_first_legal}
measure_own_loss, measure_enemy_loss = measure_value_lost("own"), measure_value_lost("enemy")


def create_game(own, enemy, friend=None, other=None, **keys):
    """Return a game at its first decision. `friend` joins seat 0, and `other` seat 1."""
    first, second = {"own": own, "friend": friend}, {"enemy": enemy, "other": other}
    return SortieGame(*({name: unit for name, unit in army.items() if unit} for army in (first, second)), **keys)


def select_own_move(batch):
    """Select the full move ahead for seat 0, and standing still for seat 1."""
    return np.where(batch.side == 0, FULL_MOVE_AHEAD, STAND_STILL)


def create_hover_game(**keys):
    """Return an End phase in which `own` has both a flyer and a vehicle in range."""
    own = make_flyer(START, make_gun("skyfire", dice=2), traits=["hover"])
    return (
        create_game(own, make_vehicle(FAR), other=make_flyer(NEAR, points=300), **keys)
        .give_orders()
        .advance_until("hover")
    )


def create_skimmer_game():
    """Return round 2's move of a hovering Interceptor, with an enemy flyer in range."""
    own = make_flyer(START, make_gun("skyfire", hit=2, range=99), traits=["hover", "interceptor"])
    play = create_game(own, make_flyer()).give_orders().choose_hover("own")
    return play.give_orders(initiative=1).fly_unit("enemy").advance_until("move", "own")


CASES = [
    PreviewCase(
        "deploy_unit",
        "value",
        lambda: create_game(make_vehicle(points=40), make_vehicle(FAR), friend=make_vehicle()),
        {"unit": "own"},
        {"value": measure_final_value("own")},
    ),
    PreviewCase(
        "deploy",
        "fire_exchanged_without_overwatch",
        lambda: create_game(make_vehicle(None, make_gun(range=99)), make_vehicle(FAR, make_gun(range=99, dice=2))),
        70,
        {
            "y": measure_final_y("own"),
            "ground_damage": measure_enemy_loss,
            "threat": measure_own_loss,
            "overwatch_risk": 0,
        },
    ),
    PreviewCase(
        "order",
        "advance_into_range",
        lambda: create_game(make_vehicle(START, make_gun(range=10, dice=2)), make_vehicle(FAR)),
        ADVANCE,
        {"ground_damage": measure_enemy_loss},
        {"move": select_own_move},
    ),
    PreviewCase(
        "order",
        "march_fires_only_point_defence",
        lambda: create_game(
            make_vehicle(START, make_gun(dice=3), make_gun("point defence", range=6)), make_vehicle(FAR)
        ),
        MARCH,
        {"ground_damage": measure_enemy_loss},
        {"move": select_own_move},
    ),
    PreviewCase(
        "order",
        "first_fire_draws_no_overwatch",
        lambda: create_game(make_vehicle(START, make_gun()), make_vehicle(FAR, make_gun(dice=2))),
        FIRST_FIRE,
        {"ground_damage": measure_enemy_loss, "threat": measure_own_loss, "overwatch_risk": 0},
    ),
    PreviewCase(
        "order",
        "first_fire_of_a_flyer",
        lambda: create_game(make_flyer(START, make_gun(dice=2), make_gun("rear arc"), make_bomb()), make_vehicle(FAR)),
        FIRST_FIRE,
        {"ground_damage": measure_enemy_loss, "bomb_damage": 0},
    ),
    PreviewCase(
        "order",
        "first_fire_from_reserve",
        lambda: create_game(
            make_flyer(None, make_gun(range=99)),
            make_vehicle(FAR),
            flyer_rules={"reserve_orders": ["first fire", "march"]},
        ),
        FIRST_FIRE,
        {"ground_damage": measure_enemy_loss},
        {"entry": [MID_EDGE]},
    ),
    PreviewCase(
        "order",
        "flyer_cannot_turn_back",
        lambda: create_game(make_flyer(FAR, make_bomb()), make_vehicle(START)),
        ADVANCE,
        {"bomb_damage": measure_enemy_loss},
        {"turn": [TURN_RIGHT]},
        zero_features=("bomb_damage",),
    ),
    PreviewCase(
        "activate",
        "bombing_run",
        lambda: create_game(
            make_flyer(START, make_bomb(dice=3)), make_vehicle(FAR), friend=make_vehicle((4, 4))
        ).give_orders(),
        {"unit": "own"},
        {"bomb_damage": measure_enemy_loss},
        {"leg": [FULL_LEG]},
    ),
    PreviewCase(
        "entry",
        "bombing_run_under_flak",
        lambda: create_game(
            make_flyer(None, make_bomb(dice=3)), make_vehicle(NEAR, make_gun("skyfire", range=99))
        ).give_orders(),
        MID_EDGE,
        {"bomb_damage": measure_enemy_loss, "threat": measure_own_loss},
        {"leg": [FULL_LEG]},
    ),
    PreviewCase(
        "entry",
        "out_of_range_of_a_reachable_objective",
        lambda: create_game(make_vehicle(reserve=True), make_vehicle(FAR), objectives=[[24, 9]]).give_orders(),
        MID_EDGE,
        {"at_objective": measure_at_objective("own")},
        zero_features=("at_objective",),
    ),
    PreviewCase(
        "leg",
        "bombs_a_target_ahead",
        lambda: create_game(make_flyer(START, make_bomb(dice=3)), make_vehicle(FAR)).give_orders(),
        2,
        {"bomb_damage": measure_enemy_loss},
        {"turn": [9 * 6 + STRAIGHT_ON]},
    ),
    PreviewCase(
        "leg",
        "bombs_a_passed_target",
        lambda: create_game(
            make_flyer(START, make_bomb(dice=3)), make_vehicle(NEAR, make_gun("skyfire", range=99))
        ).give_orders(),
        FULL_LEG,
        {"bomb_damage": measure_enemy_loss, "flak_damage": measure_enemy_loss, "threat": measure_own_loss},
    ),
    PreviewCase(
        "leg",
        "bombs_a_passed_target_and_shoots_another",
        lambda: create_game(
            make_flyer(START, make_bomb(), make_gun(range=8, dice=3)), make_vehicle(NEAR), other=make_vehicle((24, 42))
        ).give_orders(),
        FULL_LEG,
        {"bomb_damage": measure_enemy_loss, "ground_damage": measure_value_lost("other")},
    ),
    *(
        PreviewCase(
            "leg",
            f"shoots_a_passed_target_{'_'.join(arc).replace(' ', '_') or 'no_arc'}",
            lambda arc=arc: create_game(make_flyer(START, make_gun(*arc, dice=2)), make_vehicle(NEAR)).give_orders(),
            FULL_LEG,
            {"ground_damage": measure_enemy_loss},
            {"turn": [TURN_RIGHT]},
        )
        for arc in ((), ("rear arc",), ("front arc",))
    ),
    PreviewCase(
        "leg",
        "remaining_move_does_not_close_on_a_passed_target",
        lambda: create_game(make_flyer(START, make_gun(range=3)), make_vehicle(NEAR)).give_orders(),
        6,
        {"ground_damage": measure_enemy_loss},
        {"turn": [TURN_RIGHT]},
        zero_features=("ground_damage",),
    ),
    PreviewCase(
        "leg",
        "best_interceptor_gun",
        lambda: create_game(
            make_flyer(START, make_gun(), make_gun("skyfire", hit=2, dice=2), traits=["interceptor"]), make_flyer(FAR)
        ).give_orders(),
        0,
        {"air_damage": measure_enemy_loss},
        {"intercept": [1]},
    ),
    PreviewCase(
        "turn",
        "best_interceptor_gun",
        lambda: (
            create_game(
                make_flyer(START, make_gun(), make_gun("skyfire", hit=2, dice=2), traits=["interceptor"]),
                make_flyer(FAR),
            )
            .give_orders()
            .step(0)
        ),
        STRAIGHT_ON,
        {"air_damage": measure_enemy_loss},
        {"intercept": [1]},
    ),
    PreviewCase(
        "turn",
        "bombs_under_overwatch",
        lambda: (
            create_game(make_flyer(START, make_bomb(dice=3)), make_vehicle(NEAR, make_gun("skyfire", dice=2)))
            .give_orders()
            .step(6)
        ),
        TURN_RIGHT,
        {"bomb_damage": measure_enemy_loss, "overwatch_risk": measure_own_loss},
        FIRES_OVERWATCH,
    ),
    PreviewCase(
        "move",
        "into_cover",
        lambda: create_game(
            make_infantry(START, models=6),
            make_vehicle(FAR, make_gun(dice=3)),
            terrain=[make_circle("difficult", *NEAR, 3)],
        ).give_orders(),
        FULL_MOVE_AHEAD,
        {"y": measure_final_y("own"), "threat": measure_own_loss, "danger": measure_wound_fraction_lost("own")},
    ),
    PreviewCase(
        "move",
        "onto_an_objective",
        lambda: create_game(make_vehicle(START), make_vehicle(FAR), objectives=[[24, 18]]).give_orders(),
        FULL_MOVE_AHEAD,
        {"at_objective": measure_at_objective("own"), "objective_gain": measure_objectives_scored},
    ),
    PreviewCase(
        "move",
        "charge",
        lambda: create_game(make_infantry(START, models=4, caf=2), make_infantry(NEAR, models=4)).give_orders(
            own=CHARGE
        ),
        {"target": "enemy"},
        {"fight": measure_value_traded("own", "enemy")},
    ),
    PreviewCase(
        "move",
        "standing_still_under_march_fires_nothing",
        lambda: create_game(make_vehicle(START, make_gun("point defence")), make_vehicle(FAR)).give_orders(own=MARCH),
        STAND_STILL,
        {"ground_damage": measure_enemy_loss},
        zero_features=("ground_damage",),
    ),
    PreviewCase(
        "move",
        "standing_still_after_entering_draws_overwatch",
        lambda: (
            create_game(make_vehicle(reserve=True), make_vehicle(NEAR, make_gun(dice=3))).give_orders().step(MID_EDGE)
        ),
        STAND_STILL,
        {"overwatch_risk": measure_own_loss},
        FIRES_OVERWATCH,
    ),
    *(
        PreviewCase(
            "move",
            f"interceptor_{name}",
            create_skimmer_game,
            action,
            {"air_damage": measure_enemy_loss},
            {"intercept": [0]},
        )
        for name, action in (("standing_still", STAND_STILL), ("moving", FULL_MOVE_AHEAD))
    ),
    PreviewCase(
        "overwatch",
        "at_a_bomber",
        lambda: (
            create_game(
                make_flyer(START, make_bomb(dice=3), make_gun()), make_vehicle(NEAR, make_gun("skyfire", dice=2))
            )
            .give_orders()
            .fly_unit("own", leg=6)
        ),
        {"unit": "enemy"},
        {"air_damage": measure_own_loss, "kill": measure_wound_fraction_lost("own"), "threat": measure_enemy_loss},
    ),
    PreviewCase(
        "intercept",
        "under_march",
        lambda: (
            create_game(
                make_flyer(START, make_gun("skyfire", hit=2, dice=3), traits=["interceptor"]), make_flyer(FAR, save=4)
            )
            .give_orders(own=MARCH)
            .fly_unit("own")
        ),
        0,
        {"air_damage": measure_enemy_loss, "kill": measure_wound_fraction_lost("enemy")},
    ),
    PreviewCase(
        "point_defence",
        "at_a_flyer",
        lambda: (
            create_game(make_flyer(START, make_gun("point defence", dice=3)), make_flyer(FAR))
            .give_orders()
            .fly_unit("own")
        ),
        {"target": "enemy"},
        {"air_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "bombing_run",
        "second_target",
        lambda: (
            create_game(
                make_flyer(START, make_bomb(dice=4, ap=-1)), make_vehicle(FAR, save=4), other=make_vehicle(NEAR)
            )
            .give_orders()
            .fly_unit("own", leg=FULL_LEG)
        ),
        {"target": "enemy"},
        {"bomb_damage": measure_enemy_loss, "ground_damage": 0},
    ),
    PreviewCase(
        "firer",
        "two_guns",
        lambda: (
            create_game(
                make_vehicle(START, make_gun(dice=2), make_gun("accurate")),
                make_vehicle(FAR),
                friend=make_vehicle((4, 4), make_gun(range=9)),
                other=make_vehicle((4, 12), wounds=1, points=1, save=2),
            )
            .give_orders()
            .advance_until("firer")
        ),
        {"unit": "own"},
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "target",
        "obscured",
        lambda: (
            create_game(
                make_vehicle(START, make_gun("rapid fire", dice=3)), make_vehicle(FAR), other=make_vehicle(NEAR)
            )
            .give_orders()
            .advance_until("target")
        ),
        {"target": "enemy"},
        {"ground_damage": measure_enemy_loss, "kill": measure_wound_fraction_lost("enemy")},
    ),
    PreviewCase(
        "hover",
        "fires_nothing",
        create_hover_game,
        HOVER_ACTION,
        {"ground_damage": measure_enemy_loss, "air_damage": measure_value_lost("other"), "threat": measure_own_loss},
        zero_features=("ground_damage", "air_damage", "threat"),
    ),
    PreviewCase(
        "hover",
        "last_round_scores_nothing",
        lambda: create_hover_game(rounds=1, objectives=[list(START)]),
        HOVER_ACTION,
        {"objective_gain": measure_objectives_scored, "later_damage": 0},
        zero_features=("objective_gain",),
    ),
    PreviewCase(
        "hover",
        "crash",
        lambda: create_hover_game(terrain=[make_circle("impassable", *START, 2)]),
        HOVER_ACTION,
        {"threat": measure_own_loss, "danger": measure_wound_fraction_lost("own"), "later_damage": 0},
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_preview_matches_the_simulated_mean(case):
    check_preview_case(case, DEFAULT_CONTINUATION)


def test_every_decision_has_a_case():
    assert {case.decision for case in CASES} == set(DECISIONS)


def test_later_damage_of_hovering_equals_next_rounds_ground_damage():
    play = create_hover_game()
    later_damage = play.game.options()[HOVER_ACTION].preview["later_damage"]
    first_fire = play.step(HOVER_ACTION).advance_until("order", "own").game.options()[FIRST_FIRE]
    assert later_damage == pytest.approx(first_fire.preview["ground_damage"])
    assert later_damage > 0


def test_a_leg_in_a_duel_previews_at_least_the_bomb_damage_of_every_turn():
    rng, assured_count = np.random.default_rng(0), 0
    for seed in range(10):
        game = Game("sortie/duel", seed)
        while not game.over:
            for leg in game.options() if game.decision == "leg" else ():
                after_leg = game.clone()
                after_leg.step(leg.action)
                assured_damage = min(turn.preview["bomb_damage"] for turn in after_leg.options())
                assert leg.preview["bomb_damage"] >= assured_damage - 1e-6
                assured_count += assured_damage > 0
            game.step(rng.choice(np.flatnonzero(game.mask)))
    assert assured_count > 10
