"""The `search` player: successive halving over the options that `scripted` scores highest."""

import numpy as np

from flyer_env.simulation import View
from flyer_env.support.errors import FlyerError, IllegalActionError

from .rollouts import compute_rollout_leads
from .weighted import BASELINE_NAME, compute_option_scores, load_shipped_weights

DEFAULT_ROLLOUTS, DEFAULT_OPTIONS, DEFAULT_HORIZON = 256, 6, 1
STAGE_COUNT = 3  # Each spends an equal share of the budget, on half as many challengers as the previous one.
PRUNE_THRESHOLD, ACCEPT_THRESHOLD = -2.0, 1.0  # A challenger's gain over the baseline, in standard errors.


def _parse_integer(setting: str, value: str | int, minimum: int, maximum: int) -> int:
    if not (str(value).isdecimal() and len(str(value)) < 10 and minimum <= int(value) <= maximum):
        raise FlyerError(f"search: {setting} must be an integer from {minimum} to {maximum:,}, got {value!r}")
    return int(value)


class SearchPlayer:
    """Spends at most `rollouts` rollouts of `horizon` rounds on the top `options` options of each decision."""

    games_at_once = 2  # Games are slow enough for each pair to be its own worker task.

    def __init__(
        self,
        seed: int | None = None,
        rollouts: str | int = DEFAULT_ROLLOUTS,
        options: str | int = DEFAULT_OPTIONS,
        horizon: str | int = DEFAULT_HORIZON,
    ) -> None:
        self.rollouts = _parse_integer("rollouts", rollouts, 4 * STAGE_COUNT, 65_536)
        self.options = _parse_integer("options", options, 2, 96)
        self.horizon = _parse_integer("horizon", horizon, 1, 20)
        defaults = {"rollouts": DEFAULT_ROLLOUTS, "options": DEFAULT_OPTIONS, "horizon": DEFAULT_HORIZON}
        changed = [f"{key}={vars(self)[key]}" for key in defaults if vars(self)[key] != defaults[key]]
        self.name = ",".join(["search-v1", *changed])
        self.seed(seed)

    def seed(self, seed: int | None) -> None:
        """Reseed the generator of rollout dice and tie-breaks."""
        self.rng = np.random.default_rng(seed)

    def act(self, view: View) -> int:
        """Return the baseline's action, unless another leads it by over `ACCEPT_THRESHOLD` standard errors."""
        budget = self.rollouts // STAGE_COUNT
        actions = self._rank_actions(view)[: min(self.options, budget // 2)]
        leads = np.empty((len(actions), 0))
        for _ in range(STAGE_COUNT):
            rng_states = self.rng.integers(2**64, size=budget // len(actions), dtype=np.uint64)
            leads = np.hstack([leads, compute_rollout_leads(view, actions, rng_states, self.horizon, budget)])
            gains = leads[1:] - leads[0]
            mean_gain, standard_error = gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(gains.shape[1])
            best = np.argsort(-mean_gain, kind="stable")[: max(len(mean_gain) // 2, 1)]
            challengers = best[mean_gain[best] > PRUNE_THRESHOLD * standard_error[best]]
            if not len(challengers):
                return int(actions[0])
            survivors = [0, *(challengers + 1)]
            actions, leads = actions[survivors], leads[survivors]
        return int(actions[int(mean_gain[challengers[0]] > ACCEPT_THRESHOLD * standard_error[challengers[0]])])

    def _rank_actions(self, view: View) -> np.ndarray:
        """Return the legal actions by descending baseline score, with ties in random order."""
        rules, buffers = view.scenario.rule_set, view.observe_into_buffers()
        count = buffers.count[0]
        if not count:
            raise IllegalActionError("the game is over")
        weights = load_shipped_weights(rules.name, BASELINE_NAME)[buffers.decision]
        scores = compute_option_scores(buffers.arrays["previews"][:, :count], weights, rules.role_column)[0]
        return buffers.actions[0, np.lexsort((self.rng.random(count), -scores))]
