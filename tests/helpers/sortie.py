"""Stat lines and moves for tests of `sortie`. The board is 48" square by default.

One model's base has a radius of 0.5" for infantry, 0.6" for a vehicle and 0.75" for a flyer.
"""

from typing import ClassVar

from .tabletop import ScriptedGame, build_scenario, script_roll_off

ORDERS = FIRST_FIRE, ADVANCE, MARCH, CHARGE = 0, 1, 2, 3
MID_EDGE = 7  # The entry in the middle of a side's own edge.
STRAIGHT_ON = 4
TO_OBJECTIVE = 48
STAND_STILL = 56
HOVER_ACTION = 0


def make_gun(*traits, range=24, dice=1, hit=4, ap=0):
    return {"range": range, "dice": dice, "hit": hit, "ap": ap, "traits": list(traits)}


def make_bomb(*traits, **stats):
    return make_gun("bombing run", *traits, range="-", **stats)


def _make_unit_factory(kind, move):
    def make_unit(at=None, *weapons, **stats):
        return {"type": kind, "points": 100, "move": move, "save": "-", "at": at, "weapons": weapons} | stats

    make_unit.__name__ = kind
    return make_unit


make_infantry, make_vehicle = _make_unit_factory("infantry", 6), _make_unit_factory("vehicle", 6)
make_flyer = _make_unit_factory("flyer", 24)


def build_sortie_scenario(first_army, second_army, **keys):
    defaults = {
        "rules": "sortie",
        "table": [48, 48],
        "deployment_depth": 9,
        "scoring": {"objective": 10, "destroyed": 1},
    }
    return build_scenario(first_army, second_army, **defaults | keys)


class SortieGame(ScriptedGame):
    default_actions: ClassVar = {"order": ADVANCE, "turn": STRAIGHT_ON, "move": STAND_STILL}
    unit_selection_decisions = ("activate", "firer")

    def __init__(self, first_army, second_army, deploys_first=0, **keys):
        super().__init__(build_sortie_scenario(first_army, second_army, **keys), script_roll_off(deploys_first))

    def give_orders(self, initiative=0, **orders):
        """Play the Orders phase. Units that are not named in `orders` Advance."""
        self.dice[:0] = script_roll_off(initiative)
        start_round = self.game.round
        while self.game.decision == "order" and self.game.round == start_round:
            self.step(orders.get(self.offered_units[0], ADVANCE))
        return self

    def get_legal_orders(self, unit):
        return self.advance_until("order", unit).actions

    def move_unit(self, unit, to):
        return self.advance_until("move", unit).choose(to=to)

    def charge_unit(self, unit, target):
        return self.advance_until("move", unit).choose(target=target)

    def fly_unit(self, unit, leg=0, turn=0, second_leg=0, entry=MID_EDGE):
        """Fly `leg` twelfths of the move, turn `turn` degrees to the right, and fly `second_leg` sixths of the rest."""
        if self[unit].in_reserve:
            self.advance_until("entry", unit).step(entry)
        return self.advance_until("leg", unit).step(leg).step(9 * second_leg + STRAIGHT_ON + round(turn / 22.5))

    def choose_hover(self, unit):
        return self.advance_until("hover", unit).step(HOVER_ACTION)

    def fire_overwatch(self, unit):
        assert self.game.decision == "overwatch"
        return self.choose(unit=unit)


def play_shooting(firer, target, dice=(), order=ADVANCE, friends=None, enemies=None, **keys):
    """Play one round in which `firer` has First Fire and aims at `target` if it can, and no unit moves."""
    play = SortieGame({"firer": firer, **(friends or {})}, {"target": target, **(enemies or {})}, **keys)
    play.roll(*dice).give_orders(firer=FIRST_FIRE, target=order)
    while play.game.round == 1 and not play.game.over:
        if play.game.decision == "target" and "target" in play.offered_targets:
            play.choose(target="target")
        else:
            play.step_default()
    return play
