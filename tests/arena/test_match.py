import numpy as np
import pytest

from flyer_agents import match
from flyer_agents.arena.execution.games import play_games
from flyer_env import FlyerError, Game, load_scenario


class FirstOption:
    def act(self, view):
        return view.options()[0].action


class LastOption:
    def act(self, view):
        return view.options()[-1].action


def test_batched_games_equal_single_games_with_the_same_seeds():
    scenario, players = load_scenario("sortie/duel"), (FirstOption(), LastOption())
    seats, seeds = np.array([0, 1, 1, 0]), [5, 5, 6, 7]
    outcomes = play_games(scenario, players, seats, seeds)
    for seat, seed, points, lead in zip(seats, seeds, *outcomes, strict=True):
        game = Game(scenario, seed)
        while not game.over:
            game.step(players[int(game.side != seat)].act(game.view()))
        assert points == {seat: 1, None: 0.5, 1 - seat: 0}[game.winner]
        assert lead == pytest.approx(game.score[seat] - game.score[1 - seat])


def test_the_seed_determines_the_result():
    first, again, other = (match("greedy", "random", "sortie/duel", 600, seed) for seed in (1, 1, 2))
    assert first == again
    assert first.by_army != other.by_army
    assert first.wins + first.draws + first.losses == first.games == 600
    assert first.score == (first.wins + first.draws / 2) / 600


def test_a_mirror_match_reports_unequal_armies():
    data = load_scenario("sortie/duel").to_dict()
    data["armies"][0] *= 3
    result = match("scripted", "scripted", data, 400)
    assert result.score == pytest.approx(0.5, abs=0.03)
    assert min(result.armies[0].score, result.by_army[0].score) > 0.95
    assert max(result.armies[1].score, result.by_army[1].score) < 0.05


@pytest.mark.parametrize("games", [0, -2, 7, 2.0, 10**9])
def test_an_invalid_game_count_is_rejected(games):
    with pytest.raises(FlyerError, match="even number"):
        match("random", "random", games=games)


def test_an_exception_in_seed_names_the_player():
    class Unseedable(FirstOption):
        def seed(self, seed):
            raise KeyError("bad seed")

    with pytest.raises(FlyerError, match=r"Unseedable failed in seed.*bad seed.*test_match\.py, line"):
        match(Unseedable(), "random", "sortie/duel", 2)
