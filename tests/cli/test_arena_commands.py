"""The `tournament`, `compare` and `sweep` commands: output files and error messages."""

import csv
import json
from pathlib import Path

import pytest

from flyer_agents import compare, sweep, tournament
from flyer_agents.cli import main
from flyer_env import load_scenario
from flyer_env.rules import RULE_SETS

DUEL = "sortie/duel"
PNG_SIGNATURE = b"\x89PNG"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_csv_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_tournament_compare_and_sweep_support_every_rule_set(rules):
    name = f"{rules}/skirmish"
    assert tournament("random", name, 20).ratings[0].player == "scripted"
    assert compare(f"{name}:A", f"{name}:B", games=2, workers=1).score.games == 4
    unit = load_scenario(name).spec.armies[0][0].unit
    cheap, expensive = sweep(f"units.{unit}.points", [1, 900], name, 2).results
    assert cheap.points[0] < expensive.points[0]
    assert cheap.points[1] == expensive.points[1]


@pytest.mark.parametrize(
    ("command", "table", "row_count"),
    [
        ("tournament greedy random", "pairings", 6),
        ("compare sortie/duel:A sortie/duel:B --pilot greedy --pilot random", "units", 6),
        ("sweep weapons.rifles.ap 0 -1 -2", "sweep", 3),
        ("sweep player.rollouts 12 24 --player search --opponent random", "sweep", 2),
    ],
)
def test_a_command_prints_only_json_and_never_overwrites_its_files(command, table, row_count, capsys):
    name, arguments = (command.split()[0], f"{command} --scenario {DUEL} --games 2 --seed 7 --workers 1".split())
    assert main([*arguments, "--json"]) == 0
    printed, directory = json.loads(capsys.readouterr().out), Path(f"results/{name}-1")
    assert printed == json.loads((directory / f"{name}.json").read_text())
    assert (printed["seed"], printed["format_version"]) == (7, 1)
    assert "rules_version" in printed.get("scenario", printed.get("scenarios", [0])[0])
    assert len(read_csv_rows(directory / f"{table}.csv")) == row_count
    assert (directory / f"{name}.png").read_bytes().startswith(PNG_SIGNATURE)
    assert main([*arguments, "--out", str(directory)]) == 1
    assert "already exists" in capsys.readouterr().err
    assert main(arguments) == 0
    assert "95% interval" in capsys.readouterr().out
    assert Path(f"results/{name}-2/{name}.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tournament scripted", "needs a player besides scripted"),
        ("tournament greedy greedy", "unique names, got 'greedy' 2 times"),
        ("tournament greedy --games 5", "even number"),
        ("tournament greedy random --games 9000000", "at most 10,000,000 over all matches, got 27,000,000"),
        (f"tournament {'random ' * 33}", "players must have 1 to 32 items, got 33"),
        ("tournament greedy,route=round", "unknown route doctrine"),
        ("tournament greedy --replays here --max-replays 0", "max_replays"),
        ("compare sortie/raid sortie/raid:B", "as in sortie/raid:A"),
        ("compare missing.yaml sortie/raid:B", "missing.yaml: cannot read"),
        ("compare sortie/raid:A sortie/raid:B --pilot nobody", "unknown player"),
        ("sweep cont.flak 1", "did you mean 'count'"),
        ("sweep count 1", "as in count.flak"),
        ("sweep count.flack 1", "did you mean 'flak'"),
        ("sweep count.flak 1 1000000000", "count.flak must be an integer from 0 to 32, got 1000000000"),
        ("sweep count.flak 30", "at most 32"),
        ("sweep count.flak 1 --army C", "unknown army"),
        ("sweep rounds 3 3", "unique names, got '3' 2 times"),
        ("sweep rounds 3 99", "rounds = 99"),
        ("sweep rounds.x 3", "unknown key 'x'"),
        ("sweep table [60,", "not valid YAML"),
        ("sweep units.flak.wounds 1 --scenario sortie/raid", "army A has no 'flak'"),
        ("sweep player.depth 1 2", "unknown setting 'depth'"),
        ("sweep entry soon", "entry must be early, late, never or a round"),
    ],
)
def test_invalid_input_prints_one_error_line_and_writes_no_files(arguments, message, capsys):
    assert main(arguments.split()) == 1
    output = capsys.readouterr()
    assert message in output.err
    assert (output.out, output.err.count("\n"), [*Path().iterdir()]) == ("", 1, [])
