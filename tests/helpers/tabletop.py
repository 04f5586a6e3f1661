"""A rule-neutral wrapper that plays a game by unit name, with every die scripted."""

import math
from typing import ClassVar

import pytest

from flyer_env import Game

DECLINE = 95
ENTRY_KEYS = ("at", "heading", "reserve")
PADDING_DICE = (1,) * 500


def build_scenario(first_army, second_army, **keys):
    """Return scenario data. An army maps names to stat lines, which include weapon stat lines and entry keys."""
    units, weapons, armies = {}, {}, []
    for army in (first_army, second_army):
        armies.append([])
        for name, stat_line in army.items():
            assert name not in units, f"duplicate unit name {name!r}"
            carried = {f"{name}_{slot}": weapon for slot, weapon in enumerate(stat_line.get("weapons", ()))}
            weapons |= carried
            units[name] = {key: stat_line[key] for key in stat_line if key not in ENTRY_KEYS}
            units[name]["weapons"] = list(carried)
            armies[-1].append(
                {"unit": name} | {key: stat_line[key] for key in ENTRY_KEYS if stat_line.get(key) is not None}
            )
    return {"units": units, "weapons": weapons, "armies": armies, **keys}


def make_circle(kind, x, y, radius):
    return {"kind": kind, "circle": [x, y, radius]}


def make_rectangle(kind, *corners):
    return {"kind": kind, "rectangle": list(corners)}


def approx_position(expected):
    """Return `pytest.approx` with a tolerance for positions, which are reported to 3 decimals."""
    return pytest.approx(expected, abs=0.005)


def script_roll_off(winner):
    return [1, 6] if winner else [6, 1]


class ScriptedGame:
    """A game whose dice come from `roll`. Once those are used up, every die shows 1.

    A rule set's subclass defines the default action of each decision, so a test names only the relevant ones.
    """

    default_actions: ClassVar[dict[str, int]] = {}  # By decision. The fallback is to decline, or else the first option.
    unit_selection_decisions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, scenario, dice=()):
        self.game = Game(scenario, seed=0, record=True, dice=dice)
        self.names = {unit.id: unit.name.split(" ", 1)[1] for unit in self.game.units.values()}
        self.ids = {name: unit_id for unit_id, name in self.names.items()}
        self.dice = []
        self.decision_history = []  # The name of every decision played so far.
        self.round = self.game.round  # Of the last decision played: forced decisions may advance `game.round`.

    def __getitem__(self, name):
        return self.game.units[self.ids[name]]

    def roll(self, *faces):
        self.dice += faces
        return self

    # Options

    @property
    def actions(self):
        return [option.action for option in self.game.options()]

    @property
    def offered_units(self):
        return [self.names[option.unit] for option in self.game.options() if option.unit is not None]

    @property
    def offered_targets(self):
        return [self.names[option.target] for option in self.game.options() if option.target is not None]

    @property
    def destinations(self):
        return {option.action: option.path[-1] for option in self.game.options() if option.path}

    def can_reach(self, point):
        return any(math.dist(end, point) < 0.005 for end in self.destinations.values())

    def find_option(self, unit=None, target=None, to=None):
        """Return the first legal option that matches all of the given arguments."""
        for option in self.game.options():
            if (
                (unit is None or option.unit == self.ids[unit])
                and (target is None or option.target == self.ids[target])
                and (to is None or (option.path and math.dist(option.path[-1], to) < 0.005))
            ):
                return option
        raise AssertionError(f"no such option among {[option.label for option in self.game.options()]}")

    # Playing

    def step(self, action):
        # A trial on a clone counts the dice, so that no padding dice remain in the game's script.
        script, trial = (*self.dice, *PADDING_DICE), self.game.clone()
        trial.script_dice(script)
        trial.step(action)
        assert trial.scripted_dice, "this step ran out of scripted dice"
        roll_count = len(script) - len(trial.scripted_dice)
        del self.dice[:roll_count]
        self.decision_history.append(self.game.decision)
        self.round = self.game.round
        self.game.script_dice(script[:roll_count])
        self.game.step(action)
        return self

    def choose(self, **criteria):
        return self.step(self.find_option(**criteria).action)

    def step_default(self):
        mask = self.game.mask
        action = self.default_actions.get(self.game.decision, DECLINE)
        return self.step(action if mask[action] else mask.argmax())

    def advance_until(self, decision, unit=None):
        """Play default actions until `decision` comes up, for `unit` if given. Fail if the round ends first."""
        start_round = self.game.round
        while not self.game.over and self.game.round == start_round:
            is_offered = unit in self.offered_units
            if self.game.decision == decision and (unit is None or is_offered):
                return self
            if self.game.decision in self.unit_selection_decisions and is_offered:
                self.choose(unit=unit)
            else:
                self.step_default()
        raise AssertionError(f"round {start_round} ended with no {decision!r} decision for {unit or 'anyone'}")

    def finish_round(self):
        while not self.game.over and self.game.round == self.round:
            self.step_default()
        return self

    # Events

    def get_events(self, kind, unit=None):
        return [
            event for event in self.game.events if event.kind == kind and (unit is None or event.unit == self.ids[unit])
        ]

    def get_event_units(self, kind):
        return [self.names[event.unit] for event in self.get_events(kind)]

    def get_needed_rolls(self, roll, unit=None):
        """Return the needed face of each die of kind `roll`, such as "hit" or "save"."""
        return [event.need for event in self.get_events(f"{roll}_roll", unit)]

    def get_shots(self, unit=None):
        """Return (firer, target, kind of shot) for each weapon fired."""
        return [(self.names[shot.unit], self.names[shot.target], shot.shot) for shot in self.get_events("fire", unit)]

    def get_weapons_fired(self, unit):
        """Return (slot, kind of shot) for each weapon that `unit` fired."""
        return [(int(shot.value.rpartition("_")[2]), shot.shot) for shot in self.get_events("fire", unit)]

    def count_wounds(self, unit):
        return len(self.get_events("wound", unit))
