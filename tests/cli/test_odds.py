import json

import numpy as np
import pytest
from helpers.sortie import build_sortie_scenario, make_flyer, make_gun, make_infantry, make_vehicle

from flyer_agents.cli import main
from flyer_env import Batch, FlyerError, odds


def run_odds_as_json(capsys, *arguments):
    assert main(["odds", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("arguments", "wound_probability", "dice", "wounds"),
    [
        # Four guns hit on 4+, and a 3+ save at AP -1 fails half the time.
        ("sortie/skirmish tanks tanks", 1 / 4, 4, 4),
        ("sortie/skirmish TANKS b7 --cover", 1 / 3 / 2, 4, 4),
        ("sortie/skirmish tanks tanks --overwatch", 1 / 6 / 2, 4, 4),
        ("sortie/skirmish tanks tanks --range 16.1", 0, 4, 4),
        # 5+ with a re-roll, then Jink 5+.
        ("sortie/skirmish flak bomber", 5 / 9 * 2 / 3, 4, 3),
        # Seven rifles hit on 3+ and wound on 4+, against a 3+ save.
        ("zoom/skirmish troopers troopers", 2 / 3 / 2 / 3, 7, 7),
        ("zoom/skirmish troopers tank", 0, 7, 3),
    ],
)
def test_odds_match_the_binomial_distribution(capsys, arguments, wound_probability, dice, wounds):
    expected = np.ones(1)
    for _ in range(dice):
        expected = np.convolve(expected, [1 - wound_probability, wound_probability])
    expected = np.append(expected[:wounds], expected[wounds:].sum())
    result = run_odds_as_json(capsys, *arguments.split())
    assert result["distribution"] == pytest.approx(expected, abs=1e-6)
    assert result["expected_wounds"] == pytest.approx(expected @ np.arange(wounds + 1), abs=1e-5)
    assert result["kill_probability"] == pytest.approx(expected[-1], abs=1e-6)


@pytest.mark.parametrize(
    ("weapons", "target"),
    [
        (
            [make_gun("rapid fire", "accurate", dice=2), make_gun(ap=-2)],
            make_vehicle([24, 30], models=3, wounds=2, save=3),
        ),
        ([make_gun("blast (3)"), make_gun("blast (5)", hit=3)], make_infantry([24, 30], models=9, save=5)),
        ([make_gun("flame", range=19), make_gun("flame", range=18)], make_infantry([24, 30], models=7, wounds=2)),
        ([make_gun("skyfire", "tracking", dice=2), make_gun(dice=3)], make_flyer([24, 30], wounds=4, save=5)),
    ],
)
def test_sortie_odds_match_simulated_dice(weapons, target):
    flyer_rules = {"reserve_orders": ["first fire"]}
    data = build_sortie_scenario(
        {"firer": make_vehicle([24, 10], *weapons, models=2)}, {"target": target}, rounds=1, flyer_rules=flyer_rules
    )
    batch = Batch(data, 20_000, seed=0, previews=False, restart=False)
    while not batch.done.all():
        batch.step(batch.mask.argmax(axis=1))
    gap = 20 - sum(unit.radius for unit in batch.scenario.spec.units.values())
    exact = np.array(odds(data, "firer", "target", range=gap).distribution)
    observed = np.bincount(len(exact) - 1 - batch.states["units"]["wounds"][:, 32], minlength=len(exact))
    assert exact[0] < 0.7
    assert (abs(observed - exact * batch.games) <= 4 * np.sqrt(exact * batch.games) + 1).all()


def test_the_table_gives_each_number_of_wounds_that_can_happen(capsys):
    assert main(["odds", "sortie/skirmish", "tanks", "infantry"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:-1]]
    assert [row[0] for row in rows] == ["0", "1", "2", "3", "4"]
    assert rows[0][1:] == [f"{(7 / 12) ** 4:.2%}", "100.00%"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("sortie/skirmish tnaks flak", "did you mean 'tanks'"),
        ("sortie/skirmish tanks flak --range nan", "from 0 to 1,000"),
        ("sortie/skirmish tanks flak --range -1", "from 0 to 1,000"),
        ("sortie/skirmish tanks bomber --evading", "no evading"),
        ("zoom/skirmish tank tank --evading", "only a flyer"),
    ],
)
def test_invalid_arguments_print_an_error(capsys, arguments, message):
    assert main(["odds", *arguments.split()]) == 1
    assert message in capsys.readouterr().err


def test_unknown_cover_is_rejected_in_python_too():
    with pytest.raises(FlyerError, match="unknown cover"):
        odds("sortie/skirmish", "tanks", "tanks", cover="forest")
