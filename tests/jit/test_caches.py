"""Rule sets share their compiled helpers' names, so numba's cache could mix them up."""

import subprocess
import sys

import pytest

from flyer_env.rules import RULE_SETS

PLAY = """
import sys, flyer_env
for rules in sys.argv[1:]:
    game = flyer_env.Game(f"{rules}/duel", seed=0, record=True)
    total = 0.0
    while not game.over:
        total += sum(float(array.sum()) for array in game.observe().values())
        game.step(int(game.mask.argmax()))
    print(rules, len(game.events), game.score, total)
"""


def play(*rules):
    command = [sys.executable, "-c", PLAY, *rules]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


@pytest.mark.slow
def test_rule_sets_cached_by_separate_processes_keep_their_own_rules_in_one():
    alone = [line for rules in RULE_SETS for line in play(rules)]
    assert len({line.split(" ", 1)[1] for line in alone}) == len(RULE_SETS)
    assert play(*RULE_SETS) == alone
    assert play(*RULE_SETS[::-1]) == alone[::-1]
