"""Previews of every decision against the mean of simulated outcomes.

The positions are those in which the estimates are exact: a vehicle takes at most one hit, infantry cannot be
overkilled, only one side fires, and the continuation is the best one.
"""

import math
from functools import partial

import numpy as np
import pytest
from helpers.preview_cases import (
    PreviewCase,
    check_preview_case,
    measure_at_objective,
    measure_final_value,
    measure_final_y,
    measure_value_lost,
    measure_value_traded,
    measure_wound_fraction_lost,
)
from helpers.preview_simulation import select_first_legal
from helpers.tabletop import DECLINE
from helpers.zoom import (
    CENTRE_ENTRY,
    EVADE,
    FULL_MOVE_AHEAD,
    HALF_MOVE_AHEAD,
    HOVER,
    LEAVE,
    NO_SKYFIRE,
    SKYFIRE,
    STAND_STILL,
    ZOOM,
    DeploymentGame,
    ZoomGame,
    encode_flight,
    make_bomb,
    make_flyer,
    make_gun,
    make_gunship,
    make_infantry,
    make_vehicle,
)

from flyer_env import Game
from flyer_env.rules.zoom.state import DECISIONS

make_squad = partial(make_infantry, models=10)
LEAVE_TO_THE_LEFT = LEAVE - 4
START, NEAR, FAR = [60, 30], [60, 40], [60, 66]
DEFAULT_CONTINUATION = {
    "mode": [ZOOM],
    "entry": [CENTRE_ENTRY],
    "flight": [encode_flight(18), encode_flight(19), encode_flight(22)],
    "move": [STAND_STILL],
    "stance": [NO_SKYFIRE, DECLINE],
    "evade": [DECLINE],
    "charge": [DECLINE],
} | dict.fromkeys(
    ("deploy_unit", "deploy", "activate", "bomb", "intercept", "firer", "target", "weapon"), select_first_legal
)
measure_own_loss, measure_enemy_loss = measure_value_lost("own"), measure_value_lost("enemy")


def create_game(own, enemy, phase="movement", friend=None, other=None, **keys):
    """Return seat 0's turn at `phase`. `friend` joins seat 0, and `other` seat 1."""
    first, second = {"own": own, "friend": friend}, {"enemy": enemy, "other": other}
    armies = ({name: unit for name, unit in army.items() if unit} for army in (first, second))
    return ZoomGame(*armies, phase, **keys)


def create_arrival_game(enemy, *weapons, **keys):
    """Return the entry of a flyer in round 2."""
    own = make_flyer(None, *weapons, returning=True, waiting=True)
    return create_game(own, enemy, round=2, **keys).advance_until("entry", "own")


def create_firer_game(own, enemy):
    """Return the choice between `own` and a friend that can only go flat out."""
    return create_game(own, enemy, "shooting", friend=make_flyer([10, 10], pace="combat speed"))


def create_evade_game(*weapons):
    """Return the choice to evade one hit from the first of `weapons`."""
    own, enemy = make_vehicle(START, *weapons), make_flyer(FAR, pace="combat speed")
    return create_game(own, enemy, "shooting", dice=[6])


def create_missile_game():
    """Return the stance of a flyer with four identical missiles."""
    play = create_game(make_flyer(START, *[make_gun("missile")] * 4, pace="combat speed"), make_squad(FAR), "shooting")
    return play.advance_until("stance", "own")


CASES = [
    PreviewCase(
        "deploy_unit",
        "value",
        lambda: DeploymentGame({"own": make_vehicle(points=40), "friend": make_vehicle()}, {"enemy": make_squad(FAR)}),
        {"unit": "own"},
        {"value": measure_final_value("own")},
    ),
    PreviewCase(
        "deploy",
        "in_range",
        lambda: DeploymentGame({"own": make_vehicle(None, make_gun(shots=3))}, {"enemy": make_squad(NEAR)}),
        70,
        {"y": measure_final_y("own"), "ground_damage": measure_enemy_loss, "overwatch_risk": 0},
    ),
    PreviewCase(
        "activate",
        "value",
        lambda: create_game(make_vehicle(START, points=40), make_squad(FAR)),
        {"unit": "own"},
        {"value": measure_final_value("own"), "y": measure_final_y("own")},
    ),
    *(
        PreviewCase(
            "mode",
            name,
            lambda: create_game(make_gunship(START, make_gun(shots=3)), make_squad(FAR)).advance_until("mode", "own"),
            mode,
            {"ground_damage": measure_enemy_loss},
        )
        for name, mode in (("zoom", ZOOM), ("hover", HOVER))
    ),
    PreviewCase(
        "mode",
        "zoom_past_a_target_behind",
        lambda: create_game(make_gunship(NEAR, make_gun(shots=3)), make_squad(START)).advance_until("mode", "own"),
        ZOOM,
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "entry",
        "attack_run",
        lambda: create_arrival_game(make_squad(NEAR), make_gun(shots=3)),
        CENTRE_ENTRY,
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "entry",
        "interceptor_fire",
        lambda: create_arrival_game(
            make_vehicle(NEAR, make_gun("skyfire", "interceptor")), make_gun(strength=4, range=24)
        ),
        CENTRE_ENTRY,
        {"overwatch_risk": measure_own_loss},
    ),
    PreviewCase(
        "flight",
        "guns",
        lambda: create_game(make_flyer(START, make_gun("front arc", shots=3)), make_squad(FAR)).advance_until(
            "flight", "own"
        ),
        encode_flight(22),
        {"y": measure_final_y("own"), "ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "flight",
        "two_missiles_a_turn",
        lambda: create_game(make_flyer(START, *[make_gun("missile")] * 4), make_squad(FAR)).advance_until(
            "flight", "own"
        ),
        encode_flight(22),
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "flight",
        "bomb",
        lambda: create_game(make_flyer(START, make_bomb()), make_squad(NEAR)).advance_until("flight", "own"),
        encode_flight(22),
        {"bomb_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "flight",
        "flak",
        lambda: create_game(make_flyer(START), make_vehicle(FAR, make_gun("skyfire"))).advance_until("flight", "own"),
        encode_flight(22),
        {"threat": measure_own_loss, "later_threat": measure_own_loss, "danger": measure_wound_fraction_lost("own")},
    ),
    PreviewCase(
        "flight",
        "leaving_on_arrival_is_intercepted_at_the_closest_point",
        lambda: create_arrival_game(make_vehicle([14, 8], make_gun("skyfire", "interceptor", range=6))).step(3),
        LEAVE_TO_THE_LEFT,
        {"overwatch_risk": measure_own_loss},
    ),
    PreviewCase(
        "move",
        "one_weapon_at_combat_speed",
        lambda: create_game(make_vehicle(START, make_gun(shots=3), make_gun()), make_squad(FAR)).advance_until(
            "move", "own"
        ),
        HALF_MOVE_AHEAD,
        {"y": measure_final_y("own"), "ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "move",
        "snap_shots_at_cruising_speed",
        lambda: create_game(make_vehicle(START, make_gun(shots=3), make_gun()), make_squad(FAR)).advance_until(
            "move", "own"
        ),
        FULL_MOVE_AHEAD,
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "move",
        "onto_an_objective_under_fire",
        lambda: create_game(make_squad(START), make_vehicle(FAR, make_gun(shots=3)), objectives=[NEAR]).advance_until(
            "move", "own"
        ),
        FULL_MOVE_AHEAD,
        {"at_objective": measure_at_objective("own"), "threat": measure_own_loss},
    ),
    PreviewCase(
        "move",
        "ram",
        lambda: create_game(make_vehicle(START, armour=[14, 10, 10]), make_vehicle(NEAR)).advance_until("move", "own"),
        {"target": "enemy"},
        {"fight": measure_value_traded("own", "enemy")},
    ),
    PreviewCase(
        "exit",
        "fires_once_out",
        lambda: create_game(
            make_infantry(None, make_gun(), models=5, aboard="friend"),
            make_squad(FAR),
            friend=make_vehicle(START, transport=10),
        ).advance_until("exit", "own"),
        16,
        {"y": measure_final_y("own"), "ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "bomb",
        "scatter",
        lambda: create_game(make_flyer(START, make_bomb()), make_squad(NEAR)).fly_unit("own", 22),
        {"target": "enemy"},
        {"bomb_damage": measure_enemy_loss, "kill": measure_wound_fraction_lost("enemy"), "ground_damage": 0},
    ),
    PreviewCase(
        "intercept",
        "arrival",
        lambda: create_arrival_game(make_vehicle(NEAR, make_gun("skyfire", "interceptor"))).advance_until("intercept"),
        {"target": "own"},
        {"air_damage": measure_own_loss},
    ),
    PreviewCase(
        "firer",
        "only_guns_in_range",
        lambda: create_firer_game(make_vehicle(START, make_gun(shots=2), make_gun(shots=3, range=12)), make_squad(FAR)),
        {"unit": "own"},
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "firer",
        "target_outside_the_arc",
        lambda: create_firer_game(make_flyer(FAR, make_gun("front arc"), pace="combat speed"), make_squad(START)),
        {"unit": "own"},
        {"ground_damage": measure_enemy_loss},
        zero_features=("ground_damage",),
    ),
    PreviewCase(
        "firer",
        "skyfire",
        lambda: create_firer_game(
            make_flyer(START, make_gun(), pace="combat speed"), make_flyer(FAR, pace="combat speed")
        ),
        {"unit": "own"},
        {"air_damage": measure_enemy_loss},
        {"stance": [SKYFIRE, DECLINE]},
    ),
    *(
        PreviewCase(
            "stance",
            name,
            lambda: create_game(make_flyer(START, make_gun(), pace="combat speed"), make_flyer(FAR), "shooting"),
            stance,
            {"air_damage": measure_enemy_loss, "kill": measure_wound_fraction_lost("enemy")},
        )
        for name, stance in (("snap_shots", NO_SKYFIRE), ("skyfire", SKYFIRE))
    ),
    PreviewCase(
        "stance", "two_missiles_a_turn", create_missile_game, NO_SKYFIRE, {"ground_damage": measure_enemy_loss}
    ),
    PreviewCase(
        "stance",
        "four_best_weapons",
        lambda: create_game(
            make_flyer(START, make_gun(shots=4), *[make_gun()] * 4, pace="combat speed"), make_squad(FAR), "shooting"
        ),
        NO_SKYFIRE,
        {"ground_damage": measure_enemy_loss},
    ),
    PreviewCase(
        "target",
        "saves",
        lambda: create_game(
            make_vehicle(START, make_gun("twin-linked", shots=3), make_gun(ap=2)),
            make_squad(FAR, save=3),
            "shooting",
            other=make_squad(NEAR),
        ),
        {"target": "enemy"},
        {"ground_damage": measure_enemy_loss, "kill": measure_wound_fraction_lost("enemy")},
    ),
    PreviewCase(
        "weapon",
        "missile",
        lambda: create_game(make_vehicle(START, make_gun("missile", ap=1)), make_vehicle(FAR), "shooting"),
        0,
        {"ground_damage": measure_enemy_loss},
    ),
    *(
        PreviewCase(
            "evade",
            name,
            lambda: create_evade_game(make_gun("skyfire")),
            action,
            {"threat": measure_enemy_loss, "later_threat": 0},
        )
        for name, action in (("jink", EVADE), ("no_jink", DECLINE))
    ),
    PreviewCase(
        "charge",
        "both_strike",
        lambda: create_game(make_infantry(START, models=6), make_infantry(NEAR, models=6, strength=3), "assault"),
        {"target": "enemy"},
        {
            "fight": measure_value_traded("own", "enemy"),
            "threat": measure_own_loss,
            "kill": measure_wound_fraction_lost("enemy"),
        },
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_preview_matches_the_simulated_mean(case):
    check_preview_case(case, DEFAULT_CONTINUATION)


def test_every_decision_has_a_case():
    assert {case.decision for case in CASES} == set(DECISIONS)


def test_no_entry_point_in_a_duel_is_at_the_objective():
    rng, entry_count = np.random.default_rng(0), 0
    for seed in range(5):
        game = Game("zoom/duel", seed)
        while not game.over:
            for option in game.options() if game.decision == "entry" else ():
                assert math.dist(option.path[-1], (30, 24)) > 12
                assert option.preview["at_objective"] == 0
                entry_count += 1
            game.step(rng.choice(np.flatnonzero(game.mask)))
    assert entry_count > 100
