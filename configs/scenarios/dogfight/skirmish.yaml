description: Mirrored combined arms, ten detachments a side.
rules: dogfight
table: [150, 120]
rounds: 4
deployment_depth: 25
objectives: [[25, 60], [75, 60], [125, 60]]
scoring: {objective: 30, destroyed: 1}
terrain:
  - {kind: obstructing, circle: [50, 45, 9]}
  - {kind: obstructing, circle: [100, 75, 9]}
  - {kind: difficult, rectangle: [65, 53, 85, 67]}
  - {kind: difficult, circle: [120, 30, 10]}
  - {kind: difficult, circle: [30, 90, 10]}

units:
  fighters: {type: flyer, points: 90, models: 3, speed: 55, range: 30, firepower: 1, assault: 4, armour: 4+}
  bombers: {type: flyer, points: 120, models: 3, speed: 45, range: 25, firepower: 5, assault: 2, armour: 5+}
  lifters: {type: flyer, points: 90, models: 2, speed: 35, range: 15, firepower: 5, assault: 1, armour: 6+, traits: [transport (4)]}
  flak: {type: vehicle, points: 80, models: 4, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}
  tanks: {type: vehicle, points: 90, models: 4, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+}
  column:
    {type: vehicle, points: 110, models: 5, speed: 20, range: 25, firepower: 2, assault: 1, armour: 5+,
     including: {models: 2, speed: 20, range: 30, firepower: 1, assault: 0, armour: 5+, traits: [flak]}}
  infantry: {type: infantry, points: 50, models: 6, speed: 10, range: 20, firepower: 1, assault: 2, armour: 4+}

armies:
  - [fighters, bombers, bombers, lifters, flak, flak, tanks, column, infantry, {unit: infantry, aboard: lifters}]
  - [fighters, bombers, bombers, lifters, flak, flak, tanks, column, infantry, {unit: infantry, aboard: lifters}]
