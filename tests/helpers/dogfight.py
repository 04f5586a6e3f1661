"""Unit factories and scripted games for tests of `dogfight`. The board is 200 cm square.

The base radius is 1 cm for infantry, 1.25 for a vehicle, 1.5 for a flyer and 3 for a war engine.
"""

from typing import ClassVar

from flyer_env import Game, load_scenario

from .tabletop import DECLINE, ENTRY_KEYS, PADDING_DICE, ScriptedGame, script_roll_off

NORMAL, OVERWATCH, ASSAULT, MARCH, FLAK = 0, 1, 2, 3, 4  # The documented actions of the `order` decision.
MID_EDGE = 7
STAND_STILL = 56
LOAD, UNLOAD = {"leg": 72, "move": 57}, {"leg": 73, "move": 58}
NO_DISTANCE, FIVE_CM, FULL_SPEED = 0, 1, 7
POSITION_KEYS = (*ENTRY_KEYS, "aboard", "order", "markers", "broken", "waiting")


def _make_unit_factory(unit_type, **defaults):
    def make_unit(at=None, **stats):
        base_stats = {"type": unit_type, "points": 100, "range": 30, "firepower": 0, "assault": 1, "armour": 4}
        return base_stats | defaults | {"at": at} | stats

    return make_unit


make_infantry = _make_unit_factory("infantry", speed=15)
make_vehicle = _make_unit_factory("vehicle", speed=30)
make_war_engine = _make_unit_factory("war engine", speed=15)
make_flyer = _make_unit_factory("flyer", speed=35)
make_flak = _make_unit_factory("vehicle", speed=30, firepower=2, traits=["flak"])
# The two example aircraft of clause D1.
make_fighter = _make_unit_factory("flyer", speed=55, range=30, firepower=1, assault=4, armour=4)
make_air_transport = _make_unit_factory(
    "flyer", speed=35, range=15, firepower=5, assault=1, armour=6, traits=["transport (4)"]
)


def _select_keys(stats, keys):
    return {key: stats[key] for key in keys if stats.get(key) is not None}


def build_dogfight_scenario(first_army, second_army, entry_keys=(*ENTRY_KEYS, "aboard"), **keys):
    """Return scenario data. An army maps names to stat lines, which also hold the keys of their army entries."""
    units = {
        name: _select_keys(stats, stats.keys() - POSITION_KEYS) for name, stats in (first_army | second_army).items()
    }
    armies = [
        [{"unit": name} | _select_keys(stats, entry_keys) for name, stats in army.items()]
        for army in (first_army, second_army)
    ]
    defaults = {"table": [200, 200], "deployment_depth": 30, "scoring": {"objective": 10, "destroyed": 1}}
    return {"rules": "dogfight", "units": units, "armies": armies} | defaults | keys


def build_position(first_army, second_army, phase, **keys):
    """Return a position in round 1 with seat 0 to act. A stat line may also hold an order and blast markers."""
    entries = {
        f"{letter}{slot + 1}": _select_keys(stats, set(POSITION_KEYS) - {"aboard"})
        for letter, army in zip("AB", (first_army, second_army), strict=True)
        for slot, stats in enumerate(army.values())
    }
    return {
        "scenario": build_dogfight_scenario(first_army, second_army, ("aboard",), **keys),
        "round": 1,
        "phase": phase,
        "units": entries,
        "seed": 0,
    }


class DogfightGame(ScriptedGame):
    """A scripted game that starts at a phase of round 1.

    Each side has an extra detachment (`post`, `far_post`) in its corner, so that the game does not end early and every
    turn has an `order` decision. Seat 0 wins every roll-off that `dice` and `roll` do not cover.
    """

    default_actions: ClassVar = {"order": NORMAL, "move": STAND_STILL}
    unit_selection_decisions = ("activate", "firer")

    def __init__(self, first_army, second_army, phase="movement", dice=(), rules_version=None, **keys):
        armies = first_army | {"post": make_infantry([2, 2])}, second_army | {"far_post": make_infantry([198, 198])}
        start_position = None if phase == "deployment" else build_position(*armies, phase, **keys)
        scenario = start_position["scenario"] if start_position else build_dogfight_scenario(*armies, **keys)
        super().__init__(scenario, script_roll_off(0))
        if start_position:
            if rules_version:
                start_position["scenario"] = load_scenario(scenario).with_rules_version(rules_version)
            self.dice = list(dice)
            self._run_scripted(lambda script: Game.from_dict(start_position | {"scripted_dice": script}, record=True))
            self.round = 1

    def _run_scripted(self, run):
        """Set `self.game` to `run(script)`, scripting each roll-off, since default dice of 1 would tie forever."""
        script, event_count = [*self.dice], len(self.game.events) if self.decision_history else 0
        while True:
            game = run([*script, *PADDING_DICE])
            rolls = [event for event in game.events[event_count:] if event.kind == "roll_off" or "_roll" in event.kind]
            unscripted_roll_offs = [
                index for index in range(len(script), len(rolls)) if rolls[index].kind == "roll_off"
            ]
            if not unscripted_roll_offs:
                break
            script += [1] * (unscripted_roll_offs[0] - len(script)) + script_roll_off(0)
        assert game.scripted_dice, "this step ran out of scripted dice"
        del self.dice[: len(rolls)]
        self.game = run([*script, *PADDING_DICE][: len(rolls)])

    def step(self, action):
        def step_clone(script):
            game = self.game.clone()
            game.script_dice(script)
            game.step(action)
            return game

        self.decision_history.append(self.game.decision)
        self.round = self.game.round
        self._run_scripted(step_clone)
        return self

    def step_default(self):
        """Take the passive action. A flyer makes its minimum move."""
        if self.game.decision == "leg" and not self.game.mask[DECLINE] and self.game.mask[encode_leg(0, FIVE_CM)]:
            return self.step(encode_leg(0, FIVE_CM))
        return super().step_default()

    def fly_unit(self, unit, *legs):
        """Fly `legs`, each (degrees clockwise, distance index), without ending the move."""
        self.advance_until("leg", unit)
        for turn, distance in legs:
            self.step(encode_leg(turn, distance))
        return self

    def end_flight(self):
        assert self.game.decision == "leg"
        return self.step(DECLINE)

    def move_unit(self, unit, to):
        return self.advance_until("move", unit).choose(to=to)

    def get_max_move(self, unit):
        """Return the maximum distance that `unit` can move straight ahead."""
        return self.advance_until("move", unit).destinations[32][1] - self[unit].position[1]

    def choose_load(self):
        return self.step(LOAD[self.game.decision])

    def choose_unload(self):
        return self.step(UNLOAD[self.game.decision])

    def get_legal_orders(self, unit):
        return self.advance_until("order", unit).actions

    def get_effect_amounts(self, effect, unit=None):
        return [event.amount for event in self.get_events("effect", unit) if event.value == effect]

    def get_fight_pairs(self):
        """Return the names of the attacker and the defender of each fight so far."""
        return [(self.names[event.unit], self.names[event.target]) for event in self.get_events("fight")]

    def get_rolled_faces(self, roll, unit=None):
        return [event.value for event in self.get_events(f"{roll}_roll", unit)]

    def get_preview(self, action):
        return next(option.preview for option in self.game.options() if option.action == action)

    def get_event_phases(self, kind, unit):
        """Return the phase of each event of `kind` for `unit`."""
        phase, phases = None, []
        for event in self.game.events:
            phase = event.value if event.kind == "phase" else phase
            phases += [phase] * (event.kind == kind and event.unit == self.ids[unit])
        return phases


def encode_leg(degrees, distance_index):
    """Return the action of a leg that turns `degrees` clockwise."""
    return 9 * distance_index + 4 + round(degrees / 22.5)


def play_shooting(firer, target, dice=(), **keys):
    """Start a Shooting phase in which `firer` acts first."""
    return DogfightGame({"firer": firer}, {"target": target}, "shooting", dice, **keys)


def play_close_combat(ours, theirs, dice, **keys):
    """Start a close combat between the detachments `ours` and `theirs`."""
    return DogfightGame({"ours": ours}, {"theirs": theirs}, "close combat", dice, **keys)
