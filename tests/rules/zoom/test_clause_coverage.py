"""The built-in scenarios exercise every flyer clause, and never violate Z1 to Z7 or Z12."""

import math
import random
from collections import Counter

from flyer_env import Game, builtin_scenarios, load_player

EXPECTED_CLAUSES = {
    *("Z1 flyer arrives", "Z1 ground unit arrives", "Z2 over a friend", "Z3 ram", "Z3 tank shock"),
    *("Z4 hovering flyer charged", "Z5 combat speed", "Z5 cruising speed", "Z6 four weapons", "Z6 five weapons"),
    *("Z6 bomb", "Z7 snap shot", "Z7 aimed", "Z8 flat out", "Z8 4+ Jink", "Z9 Jink", "Z9 snap shot"),
    *("Z9 hovering Jink", "Z10 leaves", "Z10 leaves as it arrives", "Z10 returns", "Z11 arrives hovering"),
    *("Z12 flies locked", "Z13 crash", "Z13 debris", "Z13 passengers", "Z14 Skyfire", "Z14 no Skyfire"),
    *("Z15 hovers", "Z15 zooms again"),
}


class ClauseMonitor:
    """Checks one game's events. Each `on_<kind>` method asserts invariants and yields the clauses exercised."""

    def __init__(self, scenario):
        self.spec = scenario.spec
        self.stats = {unit: scenario.spec.units[kind] for unit, kind in scenario.unit_names.kinds.items()}
        self.positions, self.carriers, self.fired = {}, {}, Counter()
        self.hovering, self.locked, self.departed, self.arrived, self.flat_out = set(), set(), set(), set(), set()
        self.evaded, self.round, self.phase, self.skyfire, self.wreck = {}, 0, None, None, None

    def collect_clauses(self, events):
        return {clauses for event in events for clauses in getattr(self, f"on_{event.kind}", lambda _: ())(event) or ()}

    def is_zooming(self, unit):
        return self.stats[unit].is_flyer and unit not in self.hovering

    def on_round(self, event):
        self.round = event.value

    def on_phase(self, event):
        self.phase, self.skyfire, self.wreck = event.value, None, None
        if event.value == "movement":
            self.fired.clear()
            self.arrived.clear()
            self.flat_out = {unit for unit in self.flat_out if unit // 32 != event.side}

    def on_place(self, event):
        is_flyer = self.stats[event.unit].is_flyer
        assert self.round >= 2 or not is_flyer
        if self.round and self.carriers.pop(event.unit, None) is None:
            self.arrived.add(event.unit)
            self.hovering.discard(event.unit)
            yield (
                "Z10 returns" if event.unit in self.departed else f"Z1 {'flyer' if is_flyer else 'ground unit'} arrives"
            )
        self.positions[event.unit] = event.point

    def on_hover(self, event):
        assert self.round >= 2
        assert event.unit in self.positions or event.unit not in self.departed
        yield "Z15 hovers" if event.unit in self.positions else "Z11 arrives hovering"
        self.hovering.add(event.unit)
        self.positions[event.unit] = event.point

    def on_move(self, event):
        unit, distance = event.unit, math.dist(self.positions[event.unit], event.point)
        distance += 2 * self.stats[unit].radius * (unit in self.arrived)
        if self.stats[unit].is_flyer and self.phase == "movement" and distance > 17.99:
            assert distance < 36.01
            yield "Z5 combat speed" if distance < 18.01 else "Z5 cruising speed"
            yield from ["Z12 flies locked"] * (unit in self.locked)
            yield from ["Z15 zooms again"] * (unit in self.hovering)
            self.hovering.discard(unit)
            for other, position in self.positions.items():
                gap = math.dist(position, event.point) - self.stats[unit].radius - self.stats[other].radius
                friend = other // 32 == unit // 32 and not self.is_zooming(other)
                yield from ["Z2 over a friend"] * (friend and gap < 0)
        self.positions[unit] = event.point

    def on_effect(self, event):
        unit, effect = event.unit, event.value
        if effect in ("ram", "tank shock"):
            assert not (self.stats[unit].is_flyer)
            assert not (self.stats[event.target].is_flyer)
            yield f"Z3 {effect}"
        elif effect == "leave":
            yield "Z10 leaves as it arrives" if unit in self.arrived else "Z10 leaves"
            self.departed.add(unit)
            del self.positions[unit]
        elif effect == "flat out" and self.is_zooming(unit):
            assert unit not in self.locked
            self.flat_out.add(unit)
            yield "Z8 flat out"
        elif effect == "evade":
            assert unit not in self.locked
            self.evaded[unit] = self.round
        elif effect == "locked velocity":
            self.locked.add(unit)
        elif effect == "skyfire":
            self.skyfire = unit
        elif effect == "crash":
            self.wreck = unit
            yield "Z13 crash"

    def on_fire(self, event):
        firer, traits, self.wreck = event.unit, self.spec.weapons[event.value].traits, None
        self.fired[firer] += 1
        if self.is_zooming(firer):
            assert self.fired[firer] <= 4 + ("machine spirit" in self.stats[firer].traits)
            yield from ["Z6 four weapons", "Z6 five weapons"][: max(self.fired[firer] - 3, 0)]
            yield from ["Z6 bomb"] * (event.shot == "bomb")
            yield from ["Z9 snap shot"] * (event.shot == "snap shot" and self.evaded.get(firer) == self.round)
            if event.shot == "aimed":
                assert self.is_zooming(event.target) == (self.skyfire == firer)
                yield "Z14 Skyfire" if self.skyfire == firer else "Z14 no Skyfire"
        elif self.is_zooming(event.target) and event.shot != "intercept":
            assert event.shot == "snap shot" or "skyfire" in traits or self.skyfire == firer
            yield f"Z7 {event.shot}"

    def on_save_roll(self, event):
        if self.is_zooming(event.unit):
            assert event.unit in self.evaded
            assert event.need == 5 or event.unit in self.flat_out
            yield "Z9 Jink" if event.need == 5 else "Z8 4+ Jink"
        elif self.stats[event.unit].is_flyer and event.unit not in self.evaded:
            yield "Z9 hovering Jink"

    def on_fight(self, event):
        assert not self.is_zooming(event.target)
        yield from ["Z4 hovering flyer charged"] * self.stats[event.target].is_flyer

    def on_embark(self, event):
        self.carriers[event.unit] = event.target
        self.positions.pop(event.unit, None)

    def on_wound(self, event):
        if event.source == self.wreck:
            yield "Z13 passengers" if event.unit in self.carriers else "Z13 debris"

    def on_destroyed(self, event):
        self.positions.pop(event.unit, None)


def test_builtin_scenarios_cover_every_numbered_clause():
    """Play the scripted bot with epsilon-greedy exploration, epsilon = 0.25."""
    clauses = set()
    for name in (name for name in builtin_scenarios() if name.startswith("zoom/")):
        for seed in range(4 if name.endswith("battle") else 20):
            game, rng = Game(name, seed, record=True), random.Random(seed)
            bot = load_player("scripted", seed)
            while not game.over:
                is_random = rng.random() < 0.25
                game.step(rng.choice(game.mask.nonzero()[0]) if is_random else bot.act(game.view()))
            clauses |= ClauseMonitor(game.scenario).collect_clauses(game.events)
    assert clauses == EXPECTED_CLAUSES
