"""Validation of the arguments of `train`."""

import pytest

from flyer_agents import train
from flyer_env import FlyerError


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"start": "scripted"}, "start must be a trained policy, got scripted"),
        ({"start": "champoin"}, "did you mean 'champion'"),
        ({"start": "tests/stored/data/run-v1", "scenario": "zoom/duel"}, "cannot play zoom"),
        ({"opponent": "tests/stored/data/run-v1", "scenario": "zoom/duel"}, "cannot play zoom"),
        ({"teacher": "scriptd"}, "did you mean 'scripted'"),
        ({"teacher": "tests/stored/data/run-v1", "scenario": "zoom/duel"}, "cannot play zoom"),
        ({"teacher": "scripted", "start": "champion"}, "either start or teacher"),
        ({"opponent": "scriptd"}, "did you mean 'scripted'"),
        ({"other_scenarios": ["zoom/duel"]}, "one rule set"),
        ({"sparring": 0.5}, "needs an opponent"),
        ({"hesitation": 0.5, "previews": False}, "needs previews"),
        ({"hesitation": 0.5, "scenario": "zoom/duel"}, "hesitation must be 0 in zoom"),
        ({"generated": 2}, "generated"),
    ],
)
def test_incompatible_settings_are_rejected_before_anything_is_written(
    tmp_path, monkeypatch, request, settings, message
):
    monkeypatch.chdir(request.config.rootpath)
    with pytest.raises(FlyerError, match=message):
        train(out=tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"minutes": -1}, "minutes"),
        ({"minutes": float("nan")}, "minutes"),
        ({"minutes": 1, "steps": 5}, "not both"),
        ({"games": 60_000, "rollout": 100}, "at most 524,288"),
        ({"learnin_rate": 1}, "did you mean 'learning_rate'"),
        ({"scenario": "sortie/skirmsh"}, "did you mean 'sortie/skirmish'"),
        ({"device": "abacus"}, "device 'abacus'"),
        ({"resume": True}, "no run in"),
    ],
)
def test_invalid_settings_are_rejected_before_anything_is_written(tmp_path, settings, message):
    with pytest.raises(FlyerError, match=message):
        train(out=tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
