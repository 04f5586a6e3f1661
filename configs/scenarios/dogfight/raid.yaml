description: An air landing against a defended valley, with flak, armour and one flight of fighters.
rules: dogfight
table: [120, 150]
rounds: 4
deployment_depth: 40
objectives: [[25, 95], [60, 80], [95, 95]]
scoring: {objective: 25, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [42, 105, 8]}
  - {kind: obstructing, circle: [80, 62, 9]}
  - {kind: difficult, circle: [95, 95, 10]}
  - {kind: difficult, rectangle: [15, 60, 40, 78]}
  - {kind: impassable, rectangle: [0, 45, 14, 55]}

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
  - - fighters
    - bombers
    - bombers
    - bombers
    - lifters
    - lifters
    - tanks
    - tanks
    - {unit: infantry, aboard: lifters}
    - {unit: infantry, aboard: lifters}
  - [fighters, flak, flak, column, striders, carriers, {unit: infantry, aboard: carriers}, infantry]
