import csv
import json

import pytest
from helpers.own_bots import First

from flyer_agents import skills
from flyer_agents.arena.ablation.swaps import SKILLS, SUBSTITUTES
from flyer_agents.cli import main
from flyer_env import FlyerError


@pytest.mark.slow
def test_the_command_prints_json_and_saves_csv_and_png_files(tmp_path, capsys):
    assert main(["skills", "champion", "--games", "100", "--workers", "1", "--json", "--out", str(tmp_path)]) == 0
    swaps = {(swap["skill"], swap["stand_in"]): swap for swap in json.loads(capsys.readouterr().out)["swaps"]}
    assert [*swaps] == [(skill, substitute) for skill in SKILLS for substitute in SUBSTITUTES]
    timing = swaps["timing", "naive"]
    assert timing["loss"]["change"] == pytest.approx(0.5 - timing["score"]["score"])
    assert 0.1 < timing["loss"]["interval"][0] < timing["loss"]["change"] < timing["loss"]["interval"][1]
    assert len([*csv.DictReader((tmp_path / "skills.csv").read_text().splitlines())]) == 6
    assert (tmp_path / "skills.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["sortie/duel", "dogfight/raid"])
def test_skills_supports_user_bots_and_armies_without_flak(scenario):
    result = skills(First(), scenario, games=2, workers=1)
    assert "placement  scripted" in str(result)
    assert result.plot().startswith(b"\x89PNG")


def test_an_odd_game_count_is_rejected():
    with pytest.raises(FlyerError, match="even number"):
        skills("scripted", games=3)
