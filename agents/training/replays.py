"""Replays recorded at each evaluation of a run."""

from pathlib import Path

from flyer_env import Scenario, load_player
from flyer_env.bots import get_player_name
from flyer_env.support import BuiltinName
from flyer_env.viewer import REPLAY_SUFFIX, Recorder

from ..policy.network import OptionNetwork
from ..policy.player import PolicyPlayer


def save_replays(run_directory: Path, network: OptionNetwork, scenario: Scenario, steps: int, seed: int) -> None:
    """Save one game against `scripted` from each seat, both with `seed`."""
    (run_directory / "replays").mkdir(exist_ok=True)
    policy = PolicyPlayer(network, f"policy at {steps:,}", seed)
    scripted = load_player(BuiltinName("scripted"), seed)
    for side, players in (("A", (policy, scripted)), ("B", (scripted, policy))):
        recorder = Recorder(scenario, seed)
        while not (game := recorder.game).over:
            recorder.step(players[game.side].act(game.view()))
        replay = recorder.build_replay((get_player_name(players[0]), get_player_name(players[1])))
        replay.save(run_directory / "replays" / f"{steps:011d}-{side}{REPLAY_SUFFIX}", overwrite=True)
