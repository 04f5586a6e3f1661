import csv
import json
from pathlib import Path

import pytest
from helpers.arena_bots import NamedBot

from flyer_agents import tournament

DUEL = "sortie/duel"
PNG_SIGNATURE = b"\x89PNG"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_csv_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_tournament_ranks_players_and_flags_insignificant_differences():
    result = tournament(["random", "scripted-v1", "greedy", "scripted"], [DUEL, "sortie/raid"], 100, workers=1)
    ratings = {rating.player: rating for rating in result.ratings}
    assert [*ratings][2:] == ["greedy", "random"]
    assert (ratings["scripted"].elo, ratings["scripted"].score.games) == (0, 600)
    assert [set(pair.players) for pair in result.differences if pair.within_noise] == [{"scripted", "scripted-v1"}]
    assert str(result).count("are within noise") == 1
    scores = {pair.players: pair.score for pair in result.pairings}
    assert scores["greedy", "random"].wins == scores["random", "greedy"].losses > 150


def test_scripted_is_the_default_anchor_and_a_winless_player_has_no_lower_bound():
    result = tournament("random", games=40)
    assert [(rating.player, rating.score.wins) for rating in result.ratings] == [("scripted", 40), ("random", 0)]
    assert result.ratings[1].interval[0] is None
    assert "at most -" in str(result)
    result.save("out")
    assert json.loads(Path("out/tournament.json").read_text())["ratings"][1]["interval"][0] is None


def test_names_stay_text_in_tables_files_and_plots():
    names = ['=HYPERLINK("x")', r"$\broken{$", "[bold]x[/red]\x1b[2J"]
    result = tournament([*map(NamedBot, names)], DUEL, 2, workers=1)
    result.save("out")
    assert {row["player"] for row in read_csv_rows("out/ratings.csv")} == {f"'{names[0]}", *names[1:], "scripted"}
    assert Path("out/tournament.png").read_bytes().startswith(PNG_SIGNATURE)
    assert "[bold]x[/red]?[2J" in str(result)
