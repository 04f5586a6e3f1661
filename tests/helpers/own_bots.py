"""Bots as a user would write them, most with a deliberate fault."""

import os
import sys

import numpy as np


class First:
    def act(self, view):
        return view.options()[0].action


class Raises(First):
    """Fails at its first order of round 2."""

    def act(self, view):
        if view.round == 2 and view.decision == "order":
            return self.misbehave(view)
        return super().act(view)

    def misbehave(self, view):
        return int(np.argmax([]))  # raises


class Illegal(Raises):
    def misbehave(self, view):
        return 77


class ReturnsTheOption(Raises):
    def misbehave(self, view):
        return view.options()[0]


class Exits(Raises):
    def misbehave(self, view):
        sys.exit(3)  # exits


class Noisy(First):
    def __init__(self):
        print("noise: loading")
        self.moves = 0

    def act(self, view):
        self.moves += 1
        print(f"noise: move {self.moves}, read {sys.stdin.read()!r}")
        os.write(1, b"noise: beneath Python\n")
        return super().act(view)


def find_line_number(marker):
    with open(__file__, encoding="utf-8") as file:
        return next(number for number, line in enumerate(file, 1) if line.rstrip().endswith(marker))
