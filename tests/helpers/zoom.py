"""Stat lines and positions for tests of `zoom`. The board is 120" square.

A base's radius is 0.5" for infantry, 1" for a walker, 1.25" for a skimmer and 1.5" for a vehicle or a flyer.
By default, every unit hits on 3+, and a gun wounds on 2+, glances on 4 and penetrates on 5.
"""

import math
from typing import ClassVar

from flyer_env import Game, load_scenario

from .tabletop import DECLINE, ENTRY_KEYS, PADDING_DICE, ScriptedGame, build_scenario, script_roll_off

CENTRE = [60, 60]
ZOOM, HOVER = range(2)
CENTRE_ENTRY = 7
SPEEDS = (18, 19, 22, 25, 28, 32, 36)
LEAVE = 67  # Straight ahead.
STAND_STILL, FLAT_OUT_LEAVE = 56, 63
HALF_MOVE_AHEAD, FULL_MOVE_AHEAD = 16, 32
NO_SKYFIRE, SKYFIRE = 64, 65
EVADE = 0
START_ABOARD = 80
# Scatter dice: a direct hit, and the die pairs for two directions as seen from the firer's edge.
ON_TARGET, AHEAD, RIGHT = 5, (1, 1), (2, 4)
STATE_KEYS = (
    *("hovering", "pace", "waiting", "returning", "arrived", "cruised", "immobilised", "locked"),
    *("shaken", "stunned", "evading", "must_hover"),
)


def _make_unit_factory(unit_type, **defaults):
    def make_unit(at=None, *weapons, **stats):
        return {"type": unit_type, "points": 100, "bs": 4} | defaults | {"at": at, "weapons": weapons} | stats

    return make_unit


_VEHICLE_STATS = {"armour": [10, 10, 10], "hull_points": 3}
make_flyer, make_vehicle, make_skimmer = (
    _make_unit_factory(unit_type, **_VEHICLE_STATS) for unit_type in ("flyer", "vehicle", "skimmer")
)
make_gunship = _make_unit_factory("flyer", traits=["hover"], transport=10, **_VEHICLE_STATS)
make_walker = _make_unit_factory("walker", strength=6, **_VEHICLE_STATS)
make_infantry = _make_unit_factory("infantry", strength=4, toughness=4, leadership=7)


def make_hovering_gunship(at, *weapons, **stats):
    return make_gunship(at, *weapons, hovering=True, **stats)


def make_gun(*traits, **stats):
    return {"range": 48, "strength": 6, "traits": list(traits)} | stats


def make_bomb(**stats):
    return {"strength": 6, "traits": ["bomb", "blast"]} | stats


def build_zoom_scenario(first_army, second_army, **keys):
    """Return a scenario. Each army maps names to stat lines, which include weapons and army-entry keys."""
    defaults = {"table": [120, 120], "deployment_depth": 12, "scoring": {"objective": 10, "destroyed": 1}}
    scenario = build_scenario(first_army, second_army, rules="zoom", **defaults | keys)
    for entry in (*scenario["armies"][0], *scenario["armies"][1]):
        if carrier := scenario["units"][entry["unit"]].pop("aboard", None):
            entry["aboard"] = carrier
    return scenario


def build_position(first_army, second_army, phase, round=1, side=0, **keys):
    """Return a position in which seat 0 is the first side. Stat lines can include the unit's position keys."""
    position_keys = (*ENTRY_KEYS, *STATE_KEYS)
    entries = {
        f"{letter}{slot + 1}": {key: stat_line[key] for key in position_keys if stat_line.get(key) is not None}
        for letter, army in zip("AB", (first_army, second_army), strict=True)
        for slot, stat_line in enumerate(army.values())
    }
    armies = (
        {
            name: {key: stat_line[key] for key in stat_line if key not in position_keys}
            for name, stat_line in army.items()
        }
        for army in (first_army, second_army)
    )
    turn_state = {"round": round, "phase": phase, "active_side": side, "seed": 0}
    return {"scenario": load_scenario(build_zoom_scenario(*armies, **keys)), "units": entries} | turn_state


class ZoomGame(ScriptedGame):
    """A scripted game that starts at `phase` of `side`'s turn, with a sentinel unit in each side's corner.

    The sentinels prevent a wipe-out, and guarantee a move decision in every turn. A unit with a single target
    fires automatically on load, so pass those rolls in `dice`.
    """

    default_actions: ClassVar = {"mode": ZOOM, "entry": CENTRE_ENTRY, "flight": 4, "move": STAND_STILL}
    unit_selection_decisions = ("deploy_unit", "activate", "firer")

    def __init__(self, first_army, second_army, phase="movement", dice=(), **keys):
        first_army, second_army = (
            first_army | {"sentinel": make_infantry([1, 1])},
            second_army | {"far_sentinel": make_infantry([119, 119])},
        )
        start_position = build_position(first_army, second_army, phase, **keys)
        super().__init__(start_position["scenario"])
        script = [*dice, *PADDING_DICE]
        roll_count = len(script) - len(Game.from_dict(start_position | {"scripted_dice": script}).scripted_dice)
        self.game = Game.from_dict(start_position | {"scripted_dice": script[:roll_count]}, record=True)
        self.dice, self.round = list(dice[roll_count:]), start_position["round"]

    def step_default(self):
        """Take the default action: a flyer zooms 18" straight ahead, and never goes flat out."""
        if self.game.decision == "stance" and self.game.mask[NO_SKYFIRE]:
            return self.step(NO_SKYFIRE)
        return super().step_default()

    def advance_to_round(self, round_number):
        while not self.game.over and self.game.round < round_number:
            self.step_default()
        return self

    def fly_unit(self, unit, inches=18, pivot_degrees=0):
        return self.advance_until("flight", unit).step(encode_flight(inches, pivot_degrees))

    def choose_hover(self, unit):
        return self.advance_until("mode", unit).step(HOVER)

    def move_unit(self, unit, action):
        return self.advance_until("move", unit).step(action)

    def fire_all_weapons(self, stance=NO_SKYFIRE):
        """Fire every legal weapon of the acting unit at its first legal target."""
        if self.game.decision == "stance":
            self.step(stance)
        while self.game.decision in ("target", "weapon"):
            self.step(self.actions[0])
        return self

    def get_move_distances(self, unit):
        """Return the set of distances from `unit` to the legal destinations."""
        start_position = self[unit].position
        return {round(math.dist(start_position, end), 2) for end in self.destinations.values()}

    def get_effects(self, unit=None):
        return [event.value for event in self.get_events("effect", unit)]

    def get_fired_slots(self, unit):
        return [slot for slot, _ in self.get_weapons_fired(unit)]

    def get_shot_kinds(self, unit):
        return [shot for _, shot in self.get_weapons_fired(unit)]


class DeploymentGame(ZoomGame):
    """A game from deployment, with no sentinels. Seat 0 deploys first, and side `first_turn` moves first."""

    def __init__(self, first_army, second_army, first_turn=0, **keys):
        ScriptedGame.__init__(self, build_zoom_scenario(first_army, second_army, **keys), script_roll_off(0))
        self.roll(*script_roll_off(first_turn))

    def can_reserve(self, unit):
        return DECLINE in self.advance_until("deploy", unit).actions


def encode_flight(inches, pivot_degrees=0):
    """Return the flight action for a distance of `inches` after a clockwise pivot of `pivot_degrees`."""
    return 9 * SPEEDS.index(inches) + 4 + round(pivot_degrees / 22.5)


def play_shooting(firer, target, dice=(), stance=NO_SKYFIRE, **keys):
    """Play seat 0's Shooting phase until the target's `evade` decision or the last weapon."""
    play = ZoomGame({"firer": firer}, {"target": target}, "shooting", dice, **keys)
    return play.fire_all_weapons(stance) if play.game.side == 0 else play
