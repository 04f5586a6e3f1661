import pytest

from flyer_agents import match, tournament
from flyer_env import FlyerError
from flyer_env.viewer.replay import load_replay

DUEL = "sortie/duel"


def test_replays_are_the_games_that_were_counted_and_overwrite_nothing(tmp_path):
    result = match("greedy", "random", DUEL, 12, replays=tmp_path, max_replays=50)
    assert result == match("greedy", "random", DUEL, 12)
    replays = [*map(load_replay, sorted(tmp_path.iterdir()))]
    winners = [replay.players[replay.winner] for replay in replays if replay.winner is not None]
    assert (len(replays), winners.count("greedy"), winners.count("random")) == (12, result.wins, result.losses)
    with pytest.raises(FlyerError, match="already exists"):
        match("greedy", "random", DUEL, 2, replays=tmp_path)
    with pytest.raises(FlyerError, match="at most 1,000, got 1,001"):
        match("greedy", "random", DUEL, 2000, replays=tmp_path / "more", max_replays=1001)


def test_a_tournament_saves_the_first_games_of_every_pairing(tmp_path):
    tournament(["greedy", "random"], DUEL, 6, replays=tmp_path, max_replays=2)
    seat_orders = [load_replay(path).players for path in tmp_path.iterdir()]
    assert len(seat_orders) == len(set(seat_orders)) == 6
