"""The state of a human's game against a player, with undo history."""

import secrets
from dataclasses import dataclass, field, replace

import numpy as np

from flyer_env import FlyerError, Game, IllegalActionError, Scenario, load_player
from flyer_env.bots import GameOrigin, PlayerSource, get_player_name, request_action
from flyer_env.simulation import validate_seed
from flyer_env.viewer import Keyframe, Layout, Recorder, Replay, Timeline, build_board

HUMAN_NAME = "You"


@dataclass
class _Snapshot:
    """The game at one of the human's decisions."""

    recorder: Recorder
    timeline: Timeline
    hidden_orders: dict[int, str] = field(default_factory=dict)  # The human's unrevealed orders, by unit id.
    orders_revealed: bool = False  # Whether secret orders were revealed since the previous snapshot.


class PlaySession:
    """A human's game against `opponent`. A method that raises leaves the game unchanged."""

    def __init__(self, scenario: Scenario, opponent: PlayerSource, side: int, seed: int | None) -> None:
        self.scenario = scenario
        # Hints use a second instance with its own RNG, because the opponent's state depends on its secret orders.
        seeds = np.random.SeedSequence(validate_seed(seed), spawn_key=(0,)).generate_state(2).tolist()
        self._opponent, self._hint_player = (load_player(opponent, player_seed) for player_seed in seeds)
        self.start_game(side, seed)
        if not self.game.over:
            self.suggest_action()  # Fail before the page opens if the player does not support the scenario.

    def start_game(self, side: int, seed: int | None = None) -> None:
        """Start a game with the human as `side`, and advance to their first decision."""
        recorder = Recorder(self.scenario, secrets.randbits(48) if seed is None else seed)
        snapshot = _Snapshot(recorder, Timeline(build_board(self.scenario), recorder.steps))
        self._play_opponent_turn(snapshot, side)
        self.side, self.layout, self._history = side, Layout(snapshot.timeline.board, side), [snapshot]
        name = get_player_name(self._opponent)
        self.players = (name, HUMAN_NAME) if side else (HUMAN_NAME, name)

    @property
    def game(self) -> Game:
        """The current game."""
        return self._history[-1].recorder.game

    @property
    def keyframes(self) -> list[Keyframe]:
        """The keyframes of the current game."""
        return self._history[-1].timeline.keyframes

    @property
    def has_history(self) -> bool:
        """Whether the human has made a decision in this game."""
        return len(self._history) > 1

    def build_current_keyframe(self) -> Keyframe:
        """Return the state visible to the human, with all paths, attacks and losses since their last decision."""
        snapshot = self._history[-1]
        keyframe = snapshot.timeline.merge_since(self._history[-2:][0].timeline)
        ordered = {unit: replace(keyframe.units[unit], order=order) for unit, order in snapshot.hidden_orders.items()}
        return replace(keyframe, units=keyframe.units | ordered, group_key=())

    def apply_action(self, action: int) -> None:
        """Apply the human's `action`, then the opponent's actions up to the human's next decision."""
        previous = self._history[-1]
        option = next((option for option in self.game.options() if option.action == action), None)
        if option is None:
            raise IllegalActionError("the game is over" if self.game.over else f"action {action} is not legal")
        snapshot = _Snapshot(previous.recorder.copy(), previous.timeline.copy(), previous.hidden_orders.copy())
        self._step_snapshot(snapshot, action)
        if option.unit is not None and snapshot.recorder.has_hidden_state:
            for order in self.scenario.rule_set.orders:
                if option.preview.get(f"order_{order.replace(' ', '_')}"):
                    snapshot.hidden_orders[option.unit] = order
        self._play_opponent_turn(snapshot, self.side)
        self._history.append(snapshot)

    def _step_snapshot(self, snapshot: _Snapshot, action: int) -> None:
        recorder = snapshot.recorder
        step_count, had_hidden_state = len(recorder.steps), recorder.has_hidden_state
        recorder.step(action)
        for step in recorder.steps[step_count:]:
            snapshot.timeline.add_step(step)
        if had_hidden_state and not recorder.has_hidden_state:
            snapshot.hidden_orders, snapshot.orders_revealed = {}, True

    def _play_opponent_turn(self, snapshot: _Snapshot, side: int) -> None:
        game = snapshot.recorder.game
        while not game.over and game.side != side:
            self._step_snapshot(snapshot, request_action(self._opponent, game, _get_redacted_origin))

    def suggest_action(self) -> int:
        """Return the action that the opponent's policy would choose for the human."""
        return request_action(self._hint_player, self.game, _get_redacted_origin)

    @property
    def undo_error(self) -> str:
        """The reason that undo is unavailable, or an empty string."""
        if not self.has_history:
            return "there is nothing to undo"
        return "revealed secret orders cannot be undone" if self._history[-1].orders_revealed else ""

    def undo_action(self) -> None:
        """Return to the human's previous decision, and reseed the dice so that the undone rolls predict nothing."""
        if self.undo_error:
            raise FlyerError(self.undo_error)
        self._history.pop()
        self._history[-1].recorder.reseed_dice()

    def build_replay(self) -> Replay:
        """Return the current game as a `Replay`."""
        return self._history[-1].recorder.build_replay(self.players)


def _get_redacted_origin() -> GameOrigin:
    """Return an origin without the seed, because player errors are shown on the page."""
    return GameOrigin(None)
