description: Mirrored, with the full 32 detachments a side.
rules: dogfight
table: [240, 150]
rounds: 4
deployment_depth: 35
objectives: [[30, 75], [75, 60], [120, 75], [165, 90], [210, 75]]
scoring: {objective: 50, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [55, 88, 10]}
  - {kind: obstructing, circle: [185, 62, 10]}
  - {kind: obstructing, rectangle: [132, 45, 150, 57]}
  - {kind: obstructing, rectangle: [90, 93, 108, 105]}
  - {kind: difficult, rectangle: [108, 66, 132, 84]}
  - {kind: difficult, circle: [30, 50, 11]}
  - {kind: difficult, circle: [210, 100, 11]}
  - {kind: impassable, circle: [98, 50, 6]}
  - {kind: impassable, circle: [142, 100, 6]}

units:
  fighters: {type: flyer, points: 90, models: 3, speed: 55, range: 30, firepower: 1, assault: 4, armour: 4+}
  bombers: {type: flyer, points: 120, models: 3, speed: 45, range: 25, firepower: 5, assault: 2, armour: 5+}
  lifters: {type: flyer, points: 90, models: 2, speed: 35, range: 15, firepower: 5, assault: 1, armour: 6+, traits: [transport (4)]}
  flak: {type: vehicle, points: 80, models: 4, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}
  tanks: {type: vehicle, points: 90, models: 4, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+}
  column:
    {type: vehicle, points: 110, models: 5, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+,
     including: {models: 2, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}}
  striders: {type: war engine, points: 120, models: 2, speed: 15, range: 35, firepower: 5, assault: 6, armour: 6+}
  carriers: {type: vehicle, points: 40, models: 3, speed: 25, range: 15, firepower: 1, assault: 0, armour: 5+, traits: [transport (2)]}
  infantry: {type: infantry, points: 50, models: 6, speed: 10, range: 20, firepower: 1, assault: 2, armour: 4+}

armies:
  - [fighters, fighters, fighters, fighters, bombers, bombers, bombers, bombers, bombers, bombers,
     lifters, lifters, flak, flak, flak, flak, flak, tanks, tanks, tanks, column, column, striders,
     carriers, carriers, infantry, infantry, infantry,
     {unit: infantry, aboard: lifters}, {unit: infantry, aboard: lifters},
     {unit: infantry, aboard: carriers}, {unit: infantry, aboard: carriers}]
  - [fighters, fighters, fighters, fighters, bombers, bombers, bombers, bombers, bombers, bombers,
     lifters, lifters, flak, flak, flak, flak, flak, tanks, tanks, tanks, column, column, striders,
     carriers, carriers, infantry, infantry, infantry,
     {unit: infantry, aboard: lifters}, {unit: infantry, aboard: lifters},
     {unit: infantry, aboard: carriers}, {unit: infantry, aboard: carriers}]
