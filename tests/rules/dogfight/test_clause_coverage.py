"""The built-in scenarios exercise every flyer clause, and never violate the prohibitions of D2, D3 and D5."""

import math
import random
from collections import defaultdict

from helpers.dogfight import LOAD

from flyer_env import Game, builtin_scenarios, load_player

EXPECTED_CLAUSES = {
    *("D1 flies", "D1 transports", "D2 over terrain", "D3 movement", "D3 assault"),
    *("D4 flyer before ground", "D4 war engine after ground", "D5 exactly 5 cm", "D6 free", "D6 paid"),
    *("D7 fires", "D8 flies through snap-fire", "D9 open rate", "D10 kills", "D11 dogfight", "D11 loses"),
    *("D12 embark", "D12 disembark", "D12 passengers die"),
    *("D13 shooting", "D13 overwatch", "D13 flak", "D13 second flyer", "D13 others on overwatch"),
    "D14 some wagons in range",
}


class ClauseChecker:
    """Checks the events of one game. Each `on_<kind>` handler yields the clauses that its event exercises."""

    def __init__(self, scenario):
        self.spec = scenario.spec
        self.stats = {unit: scenario.spec.units[kind] for unit, kind in scenario.unit_names.kinds.items()}
        self.positions, self.headings, self.orders, self.carriers = {}, {}, {}, {}
        self.models = {unit: stats.models for unit, stats in self.stats.items()}
        self.distances_flown, self.flak_targets, self.markers = defaultdict(float), defaultdict(set), defaultdict(int)
        self.phase, self.firing_ranks, self.has_paid_turn, self.last_shot, self.pending_dice = None, [], False, None, 0

    def collect_clauses(self, events):
        clauses = set()
        for event in events:
            if handler := getattr(self, f"on_{event.kind}", None):
                clauses.update(handler(event) or ())
        return clauses

    def is_flyer(self, unit):
        return self.stats[unit].is_flyer

    def on_round(self, _):
        self.flak_targets.clear()

    def on_phase(self, event):
        assert all(distance > 4.99 or not self.models[unit] for unit, distance in self.distances_flown.items())
        yield from ["D5 exactly 5 cm"] * any(distance < 5.01 for distance in self.distances_flown.values())
        self.phase, self.firing_ranks = event.value, []
        self.distances_flown.clear()

    def on_order(self, event):
        assert event.value == "normal" or not self.is_flyer(event.unit)
        self.orders[event.unit] = event.value

    def on_place(self, event):
        self.positions[event.unit], self.headings[event.unit] = event.point, event.heading

    def on_move(self, event):
        if self.is_flyer(event.unit):
            self.distances_flown[event.unit] += math.dist(self.positions[event.unit], event.point)
            yield from ("D1 flies", f"D3 {self.phase}")
            if event.heading != self.headings[event.unit]:
                yield "D6 paid" if self.has_paid_turn else "D6 free"
            for x, y, radius in (piece.circle for piece in self.spec.terrain if piece.circle):
                yield from ["D2 over terrain"] * (math.dist((x, y), event.point) < radius)
        self.has_paid_turn = False
        self.on_place(event)

    def on_fire(self, event):
        firer, self.last_shot = self.stats[event.unit], event
        if self.phase == "shooting":
            rank = 0 if firer.is_flyer else 2 if firer.type == "war engine" else 1
            assert rank >= max(self.firing_ranks, default=0)
            if rank - 1 in self.firing_ranks:
                yield "D4 flyer before ground" if rank == 1 else "D4 war engine after ground"
            self.firing_ranks.append(rank)
        if firer.is_flyer:
            (x, y), (to_x, to_y) = self.positions[event.unit], self.positions[event.target]
            bearing = (math.degrees(math.atan2(to_x - x, to_y - y)) - self.headings[event.unit] + 180) % 360 - 180
            assert abs(bearing) < 45.5 or math.dist((x, y), (to_x, to_y)) < 0.5
            yield "D7 fires"
        if self.is_flyer(event.target):
            assert any(line.is_flak for line in firer.stat_lines)
            yield from self.check_shot_at_flyer(event)
        elif event.shot == "overwatch" and self.orders[event.unit] == "flak":
            yield "D13 others on overwatch"

    def check_shot_at_flyer(self, event):
        if event.shot != "snap-fire":
            yield f"D13 {event.shot}"
        elif math.dist(self.positions[event.unit], self.positions[event.target]) > 25:
            yield "D8 flies through snap-fire"
        if event.shot == "flak":
            assert event.target not in self.flak_targets[event.unit]
            yield from ["D13 second flyer"] * bool(self.flak_targets[event.unit])
            self.flak_targets[event.unit].add(event.target)

    def on_effect(self, event):
        stats, self.has_paid_turn = self.stats[event.unit], event.value == "paid turn"
        assert not (stats.is_flyer and event.value in ("broken", "stopped"))
        if event.value in ("markers", "rallies"):
            self.markers[event.unit] = event.amount
        if event.value == "wins" and stats.is_flyer:
            yield "D11 loses"
        if event.value == "firepower" and self.last_shot.shot == "flak":
            self.pending_dice = (event.amount + 1) // 2
            full_firepower = stats.firepower * self.models[event.unit] - self.markers[event.unit]
            yield from ["D14 some wagons in range"] * (stats.is_flak and event.amount < full_firepower)

    def on_hit_roll(self, _):
        if self.pending_dice and self.last_shot.shot == "flak":
            self.pending_dice -= 1
            yield from ["D9 open rate"] * (not self.pending_dice)

    def on_fight(self, event):
        assert self.is_flyer(event.unit) == self.is_flyer(event.target)
        self.pending_dice = 0
        yield from ["D11 dogfight"] * self.is_flyer(event.unit)

    def on_embark(self, event):
        self.carriers[event.unit] = event.target
        yield from ["D1 transports", "D12 embark"] * (self.is_flyer(event.target) and self.phase is not None)

    def on_disembark(self, event):
        yield from ["D12 disembark"] * self.is_flyer(self.carriers.pop(event.unit))

    def on_wound(self, event):
        self.models[event.unit] = event.value
        yield from ["D10 kills"] * (self.is_flyer(event.source) and self.phase == "shooting")
        if event.unit in self.carriers and self.is_flyer(self.carriers[event.unit]):
            yield "D12 passengers die"


def test_the_built_in_scenarios_exercise_every_numbered_clause():
    """The scripted bot plays, but with probability 0.2 it loads infantry if it can, or else acts at random."""
    observed_clauses = set()
    for name in (name for name in builtin_scenarios() if name.startswith("dogfight/")):
        for seed in range(2 if name.endswith("battle") else 10):
            game, bot, rng = (Game(name, seed, record=True), load_player("scripted", seed), random.Random(seed))
            while not game.over:
                action = bot.act(game.view())
                if rng.random() < 0.2:
                    can_load = game.decision == "leg" and game.mask[LOAD["leg"]]
                    action = LOAD["leg"] if can_load else rng.choice(game.mask.nonzero()[0])
                game.step(action)
            observed_clauses |= ClauseChecker(game.scenario).collect_clauses(game.events)
    assert observed_clauses == EXPECTED_CLAUSES
