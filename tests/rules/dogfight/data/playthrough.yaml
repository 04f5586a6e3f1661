rules: dogfight
table: [70, 60]
rounds: 2
deployment_depth: 20
objectives: [[35, 30]]
scoring: {objective: 20, destroyed: 1}
terrain:
  - {kind: difficult, circle: [15, 30, 8]}
  - {kind: obstructing, circle: [55, 30, 5]}

units:
  fighters: {type: flyer, points: 90, models: 3, speed: 55, range: 30, firepower: 1, assault: 4, armour: 4+}
  lifters: {type: flyer, points: 90, models: 3, speed: 35, range: 15, firepower: 5, assault: 1, armour: 6+, traits: [transport (4)]}
  column:
    {type: vehicle, points: 110, models: 4, speed: 20, range: 30, firepower: 2, assault: 1, armour: 5+,
     including: {models: 2, speed: 20, range: 30, firepower: 2, assault: 0, armour: 5+, traits: [flak]}}
  strider: {type: war engine, points: 60, speed: 15, range: 35, firepower: 5, assault: 6, armour: 6+}
  infantry: {type: infantry, points: 30, models: 3, speed: 10, range: 20, firepower: 1, assault: 2, armour: 4+}

armies:
  - [lifters, {unit: fighters, reserve: true}, column, {unit: infantry, aboard: lifters}, {unit: infantry, aboard: lifters}]
  - [fighters, column, strider, {unit: lifters, at: [35, 50]}, {unit: infantry, at: [31, 50]}, {unit: infantry, at: [39, 50]}]
