"""The `random` player."""

from typing import override

import numpy as np

from .player import BatchPlayer, DecisionBatch


class RandomPlayer(BatchPlayer):
    """Samples uniformly from the legal actions."""

    name = "random"
    needs_previews = False

    @override
    def act_batch(self, choices: DecisionBatch) -> np.ndarray:
        counts = choices.buffers.count[choices.games]
        options = (self.draws(choices) * counts).astype(np.int64)
        return choices.buffers.actions[choices.games, options]
