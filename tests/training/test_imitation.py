import shutil
from types import SimpleNamespace

import pytest
from helpers.training import TINY_RECIPE

from flyer_agents import match, train
from flyer_agents.cli import main
from flyer_agents.training import env_groups, imitation
from flyer_agents.training.collector import Collector
from flyer_agents.training.run_directory import RunDirectory

IMITATION_SETTINGS = {"games": 256, "imitation": 60_000, "steps": 1, "learning_rate": 1e-6}


@pytest.mark.slow
def test_imitation_reaches_the_teachers_strength(tmp_path):
    scores = {}
    for teacher in ("scripted", "random"):
        run = train(TINY_RECIPE, out=tmp_path / teacher, teacher=teacher, **IMITATION_SETTINGS)
        scores[teacher] = match(run, "scripted", "sortie/duel", 400).score
    assert scores["scripted"] > 0.4
    assert scores["random"] < 0.25


def test_imitated_policy_joins_the_league_and_resuming_needs_no_teacher(tmp_path):
    teacher = train(TINY_RECIPE, out=tmp_path / "teacher")
    run = train(TINY_RECIPE, out=tmp_path / "run", teacher=teacher, imitation=64, league=0.5)
    assert RunDirectory(run.folder).load()[1]["league_steps"][0] == 0
    shutil.rmtree(teacher.folder)
    assert train(out=run.folder, resume=True, steps=2048).steps == 2048


@pytest.mark.parametrize(("budget", "expected_calls"), [({"minutes": 0.01}, 3), ({"steps": 1}, 10)])
def test_imitation_times_out_only_with_a_time_budget(tmp_path, monkeypatch, budget, expected_calls):
    calls, request_actions = [], env_groups.request_actions
    monkeypatch.setattr(
        env_groups, "request_actions", lambda *arguments: calls.append(1) or request_actions(*arguments)
    )
    monkeypatch.setattr(imitation, "time", SimpleNamespace(monotonic=lambda: 0.025 * len(calls)))
    train(TINY_RECIPE, out=tmp_path, teacher="greedy", imitation=10 * TINY_RECIPE.games, **budget)
    assert len(calls) == expected_calls


@pytest.mark.parametrize(("opponent", "expected"), [(None, False), ("greedy", True)])
def test_previews_are_disabled_after_imitation_unless_the_opponent_needs_them(
    tmp_path, monkeypatch, opponent, expected
):
    previews, collect = set(), Collector.collect_rollout

    def record_previews(collector, *arguments):
        collect(collector, *arguments)
        previews.update((group.batch.previews, group.matchups.previews) for group in collector.groups)

    monkeypatch.setattr(Collector, "collect_rollout", record_previews)
    train(TINY_RECIPE, out=tmp_path, previews=False, teacher="scripted", imitation=64, opponent=opponent)
    assert previews == {(expected, expected)}


@pytest.mark.slow
def test_network_without_previews_imitates_a_teacher_that_uses_them(tmp_path):
    (tmp_path / "no-previews.yaml").write_text(
        "scenario: sortie/duel\npreviews: false\nimitation: 60000\nsteps: 1\nrollout: 8\nevaluations: 1\n"
    )
    flags = f"{tmp_path}/no-previews.yaml --teacher scripted --threads 1 --out {tmp_path}/run"
    assert main(["train", *flags.split()]) == 0
    assert match(tmp_path / "run", "random", "sortie/duel", 400).score > 0.7
