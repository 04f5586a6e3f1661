"""The compiled driver's output arrays, and the observations built from them."""

import numpy as np

from flyer_env.core.driver import DriverFlag, DriverOutputs, StepResult
from flyer_env.core.limits import ACTION_COUNT
from flyer_env.jit import get_entry_point, kernel
from flyer_env.scenario import Scenario

Observation = dict[str, np.ndarray]


def get_observation_flags(previews: bool) -> int:
    """Return the driver flags that request an observation, with or without `previews`."""
    return DriverFlag.OBSERVE | DriverFlag.PREVIEW if previews else DriverFlag.OBSERVE


@kernel()
def _scatter_previews(rows: np.ndarray, statuses: np.ndarray, first_game: int, dense: np.ndarray) -> None:
    """Copy each legal option's row to its action's row of `dense`, one game at a time for cache locality."""
    width = rows.shape[2]
    for offset in range(len(dense)):
        status, source, target = statuses[first_game + offset], rows[first_game + offset].ravel(), dense[offset].ravel()
        for index in range(len(target)):
            target[index] = 0
        for option in range(status.count):
            row, target_row = source[option * width :], target[status.actions[option] * width :]
            for feature in range(width):
                target_row[feature] = row[feature]


class Buffers:
    """The driver's outputs for a batch of games.

    Previews are compact: `arrays["previews"][game, k]` belongs to the k-th legal action, `actions[game, k]`,
    for k < `count[game]`.
    """

    def __init__(self, scenario: Scenario, games: int, previews: bool) -> None:
        spec, features = scenario.spec, scenario.rule_set.features
        shapes = {
            "game": (1,),
            "units": (2, max(map(len, spec.armies))),
            "objectives": (max(len(spec.objectives), 1),),
            "summary": (2,),
            "previews": (ACTION_COUNT if previews else 0,),
        }
        records = {key: features[key].record.zeros(games, *shape) for key, shape in shapes.items()}
        status = StepResult.zeros(games)
        self.statuses = status
        self.outputs = DriverOutputs(status, **records)
        widths = {key: len(features[key].names) for key in shapes}
        self.arrays = {key: array.view(np.float32).reshape(*array.shape, widths[key]) for key, array in records.items()}
        self.arrays["game"] = self.arrays["game"][:, 0]
        self.arrays["units"] = self.arrays["units"].reshape(games, -1, widths["units"])
        rows = self.arrays["previews"]
        self._scatter_previews = get_entry_point(_scatter_previews, rows, status, 0, rows)
        if not previews:
            del self.arrays["summary"], self.arrays["previews"]
        self.terrain, data = scenario.terrain_features, scenario.data[0]
        # Scale factors from the features `x` and `y` to the unit of the other length features.
        self.half_board = data.half_width * data.per_length, data.half_depth * data.per_length
        # Read-only, since the next step's actions are validated against these.
        status = status.view()
        status.flags.writeable = False
        self.side, self.decision, self.count = status["side"], status["decision"], status["count"]
        self.mask, self.actions = status["mask"].view(bool), status["actions"]
        self.reward, self.lead_change = status["reward"], status["lead_change"]
        self.dice_residual = status["dice_residual"]
        self.done, self.winner = status["done"], status["winner"]

    def build_dense_previews(self, out: np.ndarray | None = None) -> np.ndarray:
        """Return (games, actions, features) previews, in `out` if given. Illegal actions have zero rows."""
        rows = self.arrays["previews"]
        dense = np.empty_like(rows) if out is None else out
        _scatter_previews(rows, self.statuses, 0, dense)
        return dense

    def observe_all(self, previews: bool) -> Observation:
        """Return the observations of all games, as new arrays with a leading axis."""
        observation = {key: self.arrays[key].copy() for key in ("game", "objectives", "units")}
        observation["terrain"] = self.terrain[self.side]
        if previews:
            observation["summary"] = self.arrays["summary"].copy()
            observation["previews"] = self.build_dense_previews()
        return observation

    def observe_one(self, game: int, previews: bool) -> Observation:
        """Return the observation of one game, as new arrays."""
        arrays = self.arrays
        observation = {
            "game": arrays["game"][game].copy(),
            "units": arrays["units"][game].copy(),
            "objectives": arrays["objectives"][game].copy(),
            "terrain": self.terrain[self.side.item(game)].copy(),
        }
        if previews:
            rows = arrays["previews"]
            dense = np.empty((1, *rows.shape[1:]), np.float32)
            self._scatter_previews(rows, self.statuses, game % len(rows), dense)
            observation["summary"], observation["previews"] = arrays["summary"][game].copy(), dense[0]
        return observation
