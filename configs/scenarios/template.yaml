# A starter scenario. Edit it, then run `flyer check` on it. docs/scenarios.md describes every key.
version: 1
rules: sortie
description: Two equal forces, each with a fighter, a bomber and some flak, contest three objectives.

# Lengths are in inches. The origin of [x, y] is the left corner of seat 0's edge (y = 0).
table: [48, 36]          # width, depth
rounds: 5
deployment_depth: 9      # how far each side's zone reaches from its own edge

# This layout is symmetric under a 180-degree rotation, so neither seat is favoured.
# To keep the symmetry, pair each item at [x, y] with a copy at [48 - x, 36 - y].
objectives: [[10, 18], [24, 18], [38, 18]]
scoring:
  objective: 30          # for each objective held, each round
  destroyed: 1           # for each enemy point destroyed
terrain:                 # difficult, obstructing or impassable
  - {kind: obstructing, circle: [16, 13, 3]}         # x, y, radius
  - {kind: obstructing, circle: [32, 23, 3]}
  - {kind: difficult, rectangle: [21, 16, 27, 20]}   # two opposite corners

# Each model rolls `dice` dice and hits on `hit`; `ap` is 0 or negative and worsens the armour save.
# Traits: front arc, rear arc, skyfire, tracking, accurate, rapid fire, light, light at, anti-tank,
# point defence, blast (3), blast (5), flame, bombing run.
weapons:
  air_cannon:  {range: 20, dice: 3, hit: 4+, ap: -1, traits: [front arc, skyfire]}
  tail_gun:    {range: 10, dice: 2, hit: 5+, traits: [rear arc, point defence]}
  bombs:       {dice: 4, hit: 4+, ap: -2, traits: [bombing run]}   # dropped along the flight path, so no range
  flak_gun:    {range: 24, dice: 1, hit: 4+, ap: -1, traits: [skyfire, tracking]}
  tank_gun:    {range: 18, dice: 2, hit: 4+, ap: -1}
  small_arms:  {range: 8, dice: 1, hit: 5+, traits: [light]}

# A unit is a detachment of identical models: a flyer, vehicle or infantry.
# `points` is for the whole detachment, `wounds` for each model, and `caf` is its bonus in a fight.
# Traits: jink (2+) to jink (6+), and for flyers interceptor and hover.
units:
  fighter:  {type: flyer, points: 90, move: 30, save: 5+, traits: [interceptor, jink (5+)], weapons: [air_cannon]}
  bomber:   {type: flyer, points: 110, move: 24, save: 4+, wounds: 2, weapons: [bombs, tail_gun]}
  flak:     {type: vehicle, points: 70, models: 2, move: 8, save: 4+, weapons: [flak_gun]}
  tanks:    {type: vehicle, points: 110, models: 3, move: 9, save: 3+, caf: 2, weapons: [tank_gun]}
  infantry: {type: infantry, points: 35, models: 4, move: 5, save: 5+, caf: 2, weapons: [small_arms]}

# Seat 0's army, then seat 1's. Players deploy their ground units, and flyers start in reserve.
# In place of a name, write {unit: flak, at: [24, 4]} to pin a unit,
# or {unit: tanks, reserve: true} to start it in reserve.
armies:
  - [fighter, bomber, flak, tanks, infantry, infantry]
  - [fighter, bomber, flak, tanks, infantry, infantry]

# Uncomment to change the flyer rules; these are the defaults.
# flyer_rules:
#   hit_on: 6                          # the natural roll that hits a flyer without skyfire
#   always_in_sight: true
#   overwatch: true                    # whether an airborne flyer may fire overwatch
#   reserve_orders: [advance, march]   # may also include first fire
