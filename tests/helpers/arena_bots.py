"""User-defined bots for the arena's tests, importable by worker processes."""

import os
import random
import signal
import sys
import threading

import numpy as np


class RandomBot:
    """A bot that is seeded only by its constructor, so its RNG state carries over between games."""

    games_at_once = 4

    def __init__(self, seed=None):
        self.rng = random.Random(seed)

    def act(self, view):
        return self.rng.choice(np.flatnonzero(view.mask).tolist())


class TorchFreeBot(RandomBot):
    def act(self, view):
        assert "torch" not in sys.modules
        return super().act(view)


class ProcessKillingBot(RandomBot):
    def act(self, view):
        os.kill(os.getpid(), signal.SIGKILL)


class UnpicklableBot(RandomBot):
    def __init__(self, seed=None):
        super().__init__(seed)
        self.lock = threading.Lock()


class NamedBot(RandomBot):
    def __init__(self, name):
        super().__init__(0)
        self.name = name


class RulesVersion1Bot(RandomBot):
    def act(self, view):
        version = view.scenario.data[0]["rules_version"]
        assert version == 1, f"rules version {version}"
        return super().act(view)
