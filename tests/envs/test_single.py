"""`Flyer-v0`: the libraries' checkers, rewards, forfeits and bad input."""

import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from helpers.envs import DUEL, ENV_ID, OPPONENTS, assert_equal, make_env, play_to_end, sample_legal_actions
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from flyer_env import FlyerError, IllegalActionError, load_player, load_scenario
from flyer_env.bots.random import RandomPlayer


@pytest.mark.filterwarnings("ignore:an illegal action forfeits", "ignore:Your observation .* unconventional")
@pytest.mark.filterwarnings("error::UserWarning:gymnasium")
@pytest.mark.parametrize("settings", [{}, {"previews": False, "reward": "score", "opponent": "random"}])
@pytest.mark.parametrize("check", [check_env, sb3_check_env])
def test_the_env_passes_the_library_checkers(check, settings):
    check(gymnasium.make(ENV_ID, **settings).unwrapped)


@pytest.mark.slow
def test_the_plain_env_imports_neither_torch_nor_pettingzoo(tmp_path):
    program = f"""
import sys, gymnasium
gymnasium.make({ENV_ID!r}).reset()
gymnasium.make_vec({ENV_ID!r}, 2).reset()
assert not {{"torch", "pettingzoo"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=100, cwd=tmp_path)


@pytest.mark.parametrize("previews", [True, False])
@pytest.mark.parametrize("opponent", OPPONENTS)
def test_observations_and_masks_equal_those_of_the_game(opponent, previews):
    env, rng = make_env(opponent=OPPONENTS[opponent](), previews=previews), np.random.default_rng(0)
    for seed in range(3):
        (observation, info), over = env.reset(seed=seed), False
        while True:
            game = env.unwrapped.game
            assert over == game.over
            assert_equal(observation, game.observe(info["seat"]))
            expected_mask = np.arange(96) == 0 if over else game.mask
            assert_equal(info["action_mask"], expected_mask.astype(np.int8))
            assert_equal(env.unwrapped.action_masks(), expected_mask)
            assert observation in env.observation_space
            assert ("previews" in observation) == previews
            if over:
                break
            observation, _, over, _, info = env.step(sample_legal_actions(rng, game.mask))


@pytest.mark.parametrize("opponent", OPPONENTS)
def test_a_seed_determines_an_episode_and_the_next_one(opponent):
    def play_two_episodes(seed):
        env = make_env(opponent=OPPONENTS[opponent]())
        return [env.reset(seed=seed), *play_to_end(env), env.reset(), *play_to_end(env)]

    assert_equal(play_two_episodes(3), play_two_episodes(3))
    with pytest.raises((AssertionError, ValueError)):
        assert_equal(play_two_episodes(3), play_two_episodes(4))


def test_the_seat_is_sampled_unless_it_is_given():
    drawn, fixed = make_env(), make_env(seat=1)
    assert {drawn.reset(seed=seed)[1]["seat"] for seed in range(20)} == {0, 1}
    assert {fixed.reset(seed=seed)[1]["seat"] for seed in range(20)} == {1}
    assert fixed.reset(options={"seat": 0})[1]["seat"] == fixed.unwrapped.seat == 0


@pytest.mark.parametrize("seat", [0, 1])
def test_the_learner_gets_the_final_reward_whichever_side_acts_last(seat):
    class CountingPlayer(RandomPlayer):
        calls = 0

        def act_batch(self, choices):
            self.calls += 1
            return super().act_batch(choices)

    opponent, seen = CountingPlayer(), set()
    env = make_env(opponent=opponent, seat=seat)
    for seed in range(200):
        rng, over = np.random.default_rng(seed), False
        env.reset(seed=seed)
        while not over:
            calls = opponent.calls
            _, reward, over, truncated, info = env.step(sample_legal_actions(rng, env.unwrapped.action_masks()))
            assert not truncated
            assert over or reward == 0
        game = env.unwrapped.game
        assert reward == {seat: 1, 1 - seat: -1, None: 0}[game.winner]
        assert info["winner"] == (-1 if game.winner is None else game.winner)
        assert (tuple(info["score"]), info["illegal_action"]) == (game.score, False)
        if game.round == game.scenario.spec.rounds:
            seen.add((reward, opponent.calls > calls))
    assert seen >= {(reward, opponent_moved) for reward in (1, -1) for opponent_moved in (True, False)}


@pytest.mark.parametrize("seat", [0, 1])
def test_shaped_rewards_add_up_to_the_result_and_the_lead(seat):
    env = make_env(reward="score", seat=seat)
    env.reset(seed=0)
    rewards, game = [step[1] for step in play_to_end(env)], env.unwrapped.game
    lead = (game.score[seat] - game.score[1 - seat]) / game.scenario.stake
    assert any(rewards[:-1])
    assert sum(rewards) == pytest.approx(lead + np.sign(lead))


@pytest.mark.parametrize(("reward", "total"), [("result", -1), ("score", -2)])
def test_an_illegal_action_forfeits_with_one_warning(reward, total):
    env, rng = make_env(on_illegal="forfeit", reward=reward), np.random.default_rng(0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for action in (None, -1, -2, 96, 2**70):
            info, reward_sum = env.reset(seed=1)[1], 0
            while env.unwrapped.game.score == (0, 0):
                _, step_reward, _, _, info = env.step(sample_legal_actions(rng, info["action_mask"]))
                reward_sum += step_reward
            _, last, terminated, truncated, info = env.step(action or info["action_mask"].argmin())
            assert (terminated, truncated, info["illegal_action"]) == (True, False, True)
            assert (reward_sum + last, info["winner"]) == (pytest.approx(total), 1 - info["seat"])
            assert np.flatnonzero(info["action_mask"]).tolist() == [0]
    assert sum("forfeits" in str(warning.message) for warning in caught) == 1


@pytest.mark.parametrize(
    ("on_illegal", "action"), [("raise", 95), ("raise", -2), ("forfeit", 0.0), ("forfeit", None), ("forfeit", [0])]
)
def test_a_rejected_action_changes_nothing(on_illegal, action):
    env, duplicate = make_env(on_illegal=on_illegal).unwrapped, make_env()
    env.reset(seed=0)
    duplicate.reset(seed=0)
    with pytest.raises(IllegalActionError):
        env.step(action)
    assert_equal(play_to_end(env), play_to_end(duplicate))


def test_reset_is_required_before_and_after_an_episode():
    env = make_env().unwrapped
    for call in (lambda: env.step(0), lambda: env.game):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=0)
    play_to_end(env)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    "settings",
    [
        {"seat": 2},
        {"seat": "0"},
        {"seat": np.arange(2)},
        {"reward": "scores"},
        {"on_illegal": "ignore"},
        {"previews": "no"},
        {"opponent": "nobody"},
        {"opponent": None},
        {"scenario": "sortie/none"},
        {"render_mode": "film"},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_invalid_settings_are_rejected(settings):
    with pytest.raises(FlyerError):
        make_env(**settings)


@pytest.mark.parametrize("arguments", [{"seed": -1}, {"options": {"seat": 3}}, {"options": 5}], ids=str)
def test_an_invalid_reset_is_rejected(arguments):
    with pytest.raises(FlyerError):
        make_env().unwrapped.reset(**arguments)


def test_a_scenario_may_be_a_dict():
    env = make_env(scenario=load_scenario(DUEL).to_dict() | {"rounds": 1})
    env.reset(seed=0)
    play_to_end(env)
    assert env.unwrapped.game.round == 1


def test_ansi_rendering_follows_the_game():
    env, player = make_env(render_mode="ansi"), load_player("random", seed=0)
    env.reset(seed=0)
    assert "to decide: deploy" in env.render()
    while env.unwrapped.game.round < 1:
        env.step(player.act(env.unwrapped.game.view()))
    text = env.render()
    assert text.startswith("Round 1 of 3")
    assert text.count("A2") == text.count("B2") == 2  # On the map, and in the list.
